"""Networks, and linear models on images or very many inputs: layers of rounded weights, a step for each.

Zeros cost almost nothing, and a unit that rounding has cut off is not sent at all.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, partial
from itertools import pairwise

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.monitor import Monitor
from mdlgui.engine.coding.codecs.frame import Frame, moments
from mdlgui.engine.coding.codecs.hypothesis import (
    Hypothesis,
    Measure,
    Quantiser,
    as_outputs,
    coarsest_step,
    quantise,
    read_present,
    write_present,
)
from mdlgui.engine.coding.exact import from_level, product
from mdlgui.engine.coding.integers import read_integers, write_integers
from mdlgui.engine.coding.labels import FARTHEST, descend
from mdlgui.engine.coding.stream import Reader, Writer
from mdlgui.engine.models.networks.strokes import PLACES, STROKES, strokes_of

PRECISIONS = range(33)
LATER_FINER = 16  # levels: a quarter of the step
LEVEL_ORDER, FARTHEST_LEVEL = 5, 2400
MOST_UNITS, MOST_LAYERS = 10_000, 1000
BLOCK_VALUES = 400_000


@dataclass(frozen=True, eq=False)
class Layer:
    """(inputs, units) weights and (units,) biases, in whole steps of 2^(level/8)."""

    weights: Array
    biases: Array
    level: int


def forward(layers: Sequence[Layer], x: Array, monitor: Monitor) -> Array:
    """(rows, scores), reproducibly."""
    blocks, step = [], BLOCK_VALUES // max(max(layer.weights.shape) for layer in layers) + 1
    matrices = [layer.weights.astype(float) for layer in layers]
    for start in range(0, max(len(x), 1), step):
        monitor.check()
        values = x[start : start + step]
        for layer, matrix in zip(layers, matrices, strict=True):
            values = (product(values, matrix) + layer.biases) * from_level(layer.level)
            values = np.clip(values, -FARTHEST if layer is layers[-1] else 0, FARTHEST)
        blocks.append(values)
    return np.concatenate(blocks)


@dataclass(frozen=True, eq=False)
class Source:
    """What the first layer takes. `x` is that for the Frame's rows, and `see` finds it for prepared inputs.

    `neighbours` says how far back the weights lie that tell most about the next one.
    """

    frame: Frame
    strokes: bool
    x: Array
    see: Callable[[Array, Monitor], Array]
    neighbours: tuple[int, ...]


def source_of(frame: Frame, strokes: bool, monitor: Monitor) -> Source:
    """The prepared inputs themselves, or the strokes of images less their mean."""
    shape, inputs = frame.image_shape, frame.x.shape[1]
    if shape is None:
        return Source(frame, False, frame.x, lambda x, _: x, ())
    if not strokes:
        # The pixels to the left and above, and the same pixel in the two units before.
        pixels = (1, 1, shape[1], shape[1], max(shape[1] - 1, 1), shape[1] + 1, inputs, 2 * inputs)
        return Source(frame, False, frame.x, lambda x, _: x, pixels)
    seen = strokes_of(frame.x, shape, monitor)
    centre, near = moments(seen, monitor)[0], (1, PLACES, PLACES**2, STROKES - PLACES**2)
    return Source(frame, True, seen - centre, lambda x, monitor: strokes_of(x, shape, monitor) - centre, near)


class LayersQuantiser(Quantiser):
    """Rectified linear units lie between the layers. `present` is empty for numbers."""

    def __init__(
        self, source: Source, weights: Sequence[Array], biases: Sequence[Array], present: Array
    ) -> None:
        self.source, self.frame, self.present, self.precisions = source, source.frame, present, PRECISIONS
        self.weights, self.biases = [w.astype(float) for w in weights], [b.astype(float) for b in biases]
        if len(self.biases[-1]) > 1:
            # Only differences between classes matter, so each row's middle weight can be 0.
            middle = len(self.biases[-1]) // 2
            self.weights[-1] -= np.sort(self.weights[-1], axis=1)[:, middle, None]
            self.biases[-1] -= np.sort(self.biases[-1])[middle]
        self.coarsest = [
            4 * coarsest_step(weight if weight.any() else bias)
            for weight, bias in zip(self.weights, self.biases, strict=True)
        ]

    def at(self, precision: int, monitor: Monitor) -> Hypothesis:
        return self._at_levels([level - 4 * precision for level in self.coarsest], monitor)

    def best_precision(self, measure: Measure, monitor: Monitor) -> int:
        """Also moves each layer's step to where it does best; `at` keeps their ratios from then on."""

        def unless_blank(hypothesis: Hypothesis) -> tuple[float, float]:
            """Once every unit is cut off, no layer's step makes a difference."""
            own, targets = measure(hypothesis)
            return own, targets + FARTHEST * (len(hypothesis.integers) == len(self.biases[-1]))

        bits = cache(lambda levels: sum(unless_blank(self._at_levels(levels, monitor))))
        # Later layers have few weights and often want a finer step. That valley lies behind a ridge
        # which the descent below cannot cross, so the search starts on both sides of it.
        first, *later = self.coarsest
        starts = []
        for finer in (0, LATER_FINER) if later else (0,):
            self.coarsest = [first, *(level - finer for level in later)]
            found = super().best_precision(unless_blank, monitor)
            starts.append((bits(tuple(level - 4 * found for level in self.coarsest)), found, self.coarsest))
        _, precision, self.coarsest = min(starts)

        def moved(position: int, by: int) -> float:
            return bits(
                tuple(level - 4 * precision + by * (at == position) for at, level in enumerate(self.coarsest))
            )

        for position in range(len(self.coarsest)):
            self.coarsest[position] += descend(partial(moved, position), 0, (4, 2, 1), 32)
        return super().best_precision(measure, monitor)

    def _rounded(self, levels: Sequence[int]) -> list[Layer]:
        """A unit with no inputs left goes into the next biases, and one with no outputs left is dropped."""
        layers: list[Layer] = []
        alive, constants = np.ones(len(self.weights[0]), bool), np.zeros(len(self.weights[0]))
        for weight, bias, level in zip(self.weights, self.biases, levels, strict=True):
            size, bias = from_level(level), bias + constants @ weight
            integers = quantise(weight[alive], size)
            alive = np.asarray(integers.any(axis=0) | (len(layers) == len(levels) - 1))
            constants = np.maximum(bias, 0) * ~alive
            layers.append(Layer(integers[:, alive], quantise(bias[alive], size), level))
        for position in reversed(range(1, len(layers))):
            below, above = layers[position - 1 : position + 1]
            heard = above.weights.any(axis=1)
            layers[position - 1] = Layer(below.weights[:, heard], below.biases[heard], below.level)
            layers[position] = Layer(above.weights[heard], above.biases, above.level)
        return layers

    def _at_levels(self, levels: Sequence[int], monitor: Monitor) -> Hypothesis:
        layers = self._rounded(levels)

        def write(writer: Writer) -> None:
            write_present(writer, self.present)
            if self.frame.image_shape:
                writer.flag(self.source.strokes)
            writer.natural(len(layers) - 1)
            for layer in layers[:-1]:
                writer.natural(len(layer.biases), 2)
            writer.begin("weights")
            for position, layer in enumerate(layers):
                writer.signed(layer.level, LEVEL_ORDER)
                write_integers(writer, layer.weights.T, () if position else self.source.neighbours)
                write_integers(writer, layer.biases)

        def predict(x: Array, monitor: Monitor) -> Array:
            return as_outputs(forward(layers, self.source.see(x, monitor), monitor), self.present)

        integers = [layer.weights.ravel() for layer in layers] + [layer.biases for layer in layers]
        step = float(from_level(levels[-1]))
        outputs = as_outputs(forward(layers, self.source.x, monitor), self.present)
        return Hypothesis(write, outputs, predict, np.concatenate(integers), step)


def read_layers(reader: Reader, frame: Frame, monitor: Monitor) -> Array:
    """The outputs of the model that comes next."""
    present = read_present(reader, len(frame.data.classes))
    source = source_of(frame, frame.image_shape is not None and reader.flag(), monitor)
    hidden = [reader.natural(2, MOST_UNITS) for _ in range(reader.natural(most=MOST_LAYERS))]
    scores = int(present.sum()) if present.sum() > 2 else 1
    layers = []
    for position, (inputs, units) in enumerate(pairwise([source.x.shape[1], *hidden, scores])):
        level = reader.signed(LEVEL_ORDER, FARTHEST_LEVEL)
        weights = read_integers(reader, inputs * units, () if position else source.neighbours, monitor)
        layers.append(Layer(weights.reshape(units, inputs).T, read_integers(reader, units), level))
    return as_outputs(forward(layers, source.x, monitor), present)
