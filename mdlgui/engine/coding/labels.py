"""Class labels under a model's scores: p(class) ∝ exp(gain · score).

The gain is to classes what the noise level is to numbers. It is 1 for a model whose log-probabilities
are right, tempers one that is too sure, and gives probabilities to a model that has none.
"""

from collections.abc import Callable
from functools import cache

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.monitor import SILENT, Monitor
from mdlgui.engine.coding.exact import LN2, exp, from_level
from mdlgui.engine.coding.residuals import level_stride
from mdlgui.engine.coding.stream import Reader, Writer, frequencies, zigzag

HIGHEST_GAIN = 800  # as a level
FARTHEST = 1e30
BLOCK_VALUES = 200_000


def descend(cost: Callable[[int], float], start: int, strides: tuple[int, ...], reach: int) -> int:
    """A whole number within ±`reach` at which `cost` is least, if it has one valley."""
    cost, best = cache(cost), start
    for stride in strides:
        for move in (-stride, stride):
            while abs(best + move) <= reach and cost(best + move) < cost(best):
                best += move
    return best


def _behind(scores: Array) -> Array:
    """(classes, rows): how far each class is behind the best, as a finite number of at most 0."""
    finite = np.fmin(np.fmax(scores.T, -FARTHEST, dtype=float, order="C"), FARTHEST)
    return np.asarray(finite - finite.max(axis=0))


def best_gain(labels: Array, scores: Array, monitor: Monitor = SILENT) -> int:
    """The gain, as a level, for (rows,) labels and (rows, classes) scores."""
    behind, stride = _behind(scores), level_stride(len(labels))
    lag = float(behind[labels, np.arange(len(labels))].sum())

    def bits(step: int) -> float:
        monitor.check()
        gain = 2 ** (step * stride / 8)
        nats = float(np.log(np.exp(np.maximum(gain * behind, -50)).sum(axis=0)).sum()) - gain * lag
        return nats / LN2 + 2 * int((zigzag(step) >> 1) + 1).bit_length()

    strides = tuple(size // stride for size in (16, 4, 2, 1) if size >= stride)
    return descend(bits, 0, strides, HIGHEST_GAIN // stride) * stride


def class_frequencies(scores: Array, gain: float) -> Array:
    """(rows, classes) counts out of 2^24."""
    return frequencies(np.ascontiguousarray(exp(_behind(scores) * gain).T))


def _blocks(scores: Array) -> list[slice]:
    step = max(BLOCK_VALUES // scores.shape[1], 1)
    return [slice(start, start + step) for start in range(0, len(scores), step)]


def write_labels(writer: Writer, labels: Array, scores: Array) -> float:
    """(rows,) labels given (rows, classes) scores, after their gain, which is returned."""
    level = best_gain(labels, scores, writer.monitor)
    gain = float(from_level(level))
    writer.begin("noise level")
    writer.signed(level // level_stride(len(labels)), 1)
    writer.begin("residuals")
    for rows in _blocks(scores):
        writer.symbols(labels[rows], class_frequencies(scores[rows], gain))
    return gain


def read_labels(reader: Reader, scores: Array) -> Array:
    gain = float(from_level(reader.signed(1, HIGHEST_GAIN) * level_stride(len(scores))))
    return np.concatenate([reader.symbols(class_frequencies(scores[rows], gain)) for rows in _blocks(scores)])
