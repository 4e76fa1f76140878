"""What each kind of model must offer to be sent: itself, rounded to any of a range of precisions."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import TypeAlias

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.monitor import Monitor
from mdlgui.engine.coding.codecs.fidelity import excess_bits
from mdlgui.engine.coding.codecs.frame import Frame
from mdlgui.engine.coding.exact import from_level
from mdlgui.engine.coding.labels import FARTHEST
from mdlgui.engine.coding.stream import Reader, Writer

STEP_ORDER = 3
FARTHEST_STEP = 600  # in half octaves from 1
EVERY_PRECISION = 100_000  # with more input values than this, the search skips every other precision
FORBIDDING = 1e6  # the price of each bit lost beyond what `fidelity.py` allows
LUCK = 4  # bits that rounding may happen to save


@dataclass(frozen=True, eq=False)
class Hypothesis:
    """A quantised model, exactly as its receiver rebuilds it.

    `write` sends its structure and weights. `outputs` are those on the Frame's rows, computed
    reproducibly: (rows,) numbers or (rows, classes) scores. `predict` gives them for other prepared inputs.
    `integers` (weights,) are the whole numbers that are sent, in units of `step` (a network's last).
    """

    write: Callable[[Writer], None]
    outputs: Array
    predict: Callable[[Array, Monitor], Array]
    integers: Array
    step: float


Measure: TypeAlias = Callable[[Hypothesis], tuple[float, float]]  # to its own bits and the targets' bits


class Quantiser(ABC):
    """A fitted model on its way into a message. Each further precision divides its step by √2."""

    frame: Frame
    precisions: range

    @abstractmethod
    def at(self, precision: int, monitor: Monitor) -> Hypothesis: ...

    def faithful_precision(self, measure: Measure, monitor: Monitor) -> int:
        """The best of those that keep the fit."""
        unrounded = measure(self.at(self.precisions[-1], monitor))[1]

        def forbidding(hypothesis: Hypothesis) -> tuple[float, float]:
            own, targets = measure(hypothesis)
            excess = excess_bits(targets, unrounded, hypothesis.integers, self.frame.data.rows)
            return own, targets + FORBIDDING * excess

        return self.best_precision(forbidding, monitor)

    def best_precision(self, measure: Measure, monitor: Monitor) -> int:
        """Go ever finer, until the weights alone cost more than they could still save."""
        bits = cache(lambda precision: measure(self.at(precision, monitor)))
        best, stride = self.precisions[-1], 1 if self.frame.data.x.size <= EVERY_PRECISION else 2
        least_for_targets = bits(best)[1]
        for precision in self.precisions[::stride]:
            best = min(precision, best, key=lambda p: (sum(bits(p)), p))
            if bits(precision)[0] + least_for_targets > sum(bits(best)) + LUCK:
                break
        near = [precision for precision in (best - 1, best, best + 1) if precision in self.precisions]
        return min(near, key=lambda p: sum(bits(p)))


def coarsest_step(weights: Array) -> int:
    """In half octaves: a step so large that every weight rounds to 0."""
    largest = float(np.abs(weights).max(initial=0))
    return int(np.clip(math.ceil(2 * math.log2(largest) + 2.001), -400, 400)) if largest else 0


def step_size(step: int | Array) -> Array:
    return from_level(4 * step)


def quantise(weights: Array, size: float | Array) -> Array:
    """The nearest multiples of `size`, as int64 that the code for integers can hold."""
    return np.asarray(np.rint(np.clip(weights / size, -(2.0**49), 2.0**49)), np.int64)


def write_step(writer: Writer, step: int) -> None:
    writer.signed(step, STEP_ORDER)


def read_step(reader: Reader) -> Array:
    """Its size."""
    return step_size(reader.signed(STEP_ORDER, FARTHEST_STEP))


def as_outputs(scores: Array, present: Array) -> Array:
    """From (rows, scores) to outputs, given the (classes,) bool classes that the model knows.

    With one score fewer than those, the first has the score 0. With no classes, the score is a number.
    """
    if not len(present):
        return scores[:, 0]
    outputs = np.tile(np.where(present, 0.0, -FARTHEST), (len(scores), 1))
    outputs[:, np.flatnonzero(present)[-scores.shape[1] :]] = scores
    return outputs


def write_present(writer: Writer, present: Array) -> None:
    if len(present) > 2:
        writer.subset(present)


def read_present(reader: Reader, classes: int) -> Array:
    present = reader.subset(classes) if classes > 2 else np.ones(classes, bool)
    reader.require(present.sum() >= min(classes, 2))
    return present
