"""Imputing, scaling and one-hot encoding, learned from training rows alone.

The steps are scikit-learn's SimpleImputer (mean, or most frequent for a category), then StandardScaler
or MinMaxScaler on numbers and OneHotEncoder(handle_unknown="ignore") on categories.
"""

from collections.abc import Hashable
from dataclasses import dataclass

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.storable import storable
from mdlgui.engine.data.dataset import Input
from mdlgui.engine.data.prepared import CompactRows
from mdlgui.engine.experiment import Scale

CACHED_VALUES = 60_000  # a block of this size stays in the processor's cache from one step to the next


@storable("preprocessor")
@dataclass(frozen=True, eq=False)
class Preprocessor:
    """Every array has one entry per prepared column.

    Column j comes from input `source[j]`, with `fill[j]` in place of a missing value. If `level[j]`
    is -1 it is (x - offset[j]) / spread[j]; otherwise it is 1 where the category equals `level[j]`.
    """

    source: Array
    level: Array
    fill: Array
    offset: Array
    spread: Array

    @property
    def of_inputs(self) -> "Preprocessor":
        """The step that reads the Dataset's own inputs. Principal components come after such a step."""
        return self

    @property
    def key(self) -> Hashable:
        """Of two that were learned from the same rows, those with equal keys give the same columns."""
        return self.source.tobytes()

    def sources(self, inputs: tuple[Input, ...]) -> tuple[Input, ...]:
        """What `source` points into, given the Dataset's inputs."""
        return inputs

    def transform(self, x: Array) -> Array:
        """(rows, inputs) to a new (rows, prepared columns) array: float32 for images, else float64."""
        return self.compact(x).expanded()

    def compact(self, x: Array) -> CompactRows:
        """The same rows, with no column for each level."""
        one_hot = self.one_hot_groups()
        levels = np.empty((len(x), len(one_hot)), np.intp)
        for place, (start, stop) in enumerate(one_hot):
            given, known = x[:, self.source[start]], self.level[start:stop]
            given = np.where(np.isnan(given), self.fill[start], given)
            nearest = np.minimum(np.searchsorted(known, given), len(known) - 1)
            levels[:, place] = np.where(known[nearest] == given, nearest, -1)
        numbers = self.restricted(np.flatnonzero(self.level < 0)) if one_hot else self
        return CompactRows(numbers._scaled(x), levels, one_hot)

    def _scaled(self, x: Array) -> Array:
        """For columns that are all numbers."""
        whole = len(self.source) == x.shape[1] and bool((self.source == np.arange(x.shape[1])).all())
        dtype = np.float32 if x.dtype == np.uint8 else np.float64
        offset, spread = self.offset.astype(dtype), self.spread.astype(dtype)
        prepared = np.empty((len(x), len(self.source)), dtype)
        step = CACHED_VALUES // max(len(self.source), 1) + 1
        for start in range(0, len(x), step):
            rows, block = x[start : start + step], prepared[start : start + step]
            block[:] = rows if whole else rows[:, self.source]
            if x.dtype != np.uint8 and (gaps := np.isnan(block)).any():
                np.copyto(block, self.fill, where=gaps)
            if offset.any():
                block -= offset
            block /= spread
        return prepared

    def restricted(self, columns: Array) -> "Preprocessor":
        """The same, giving only these prepared columns."""
        return Preprocessor(
            *(part[columns] for part in (self.source, self.level, self.fill, self.offset, self.spread))
        )

    def names(self, inputs: tuple[Input, ...]) -> list[str]:
        inputs = self.sources(inputs)
        return [
            inputs[source].name + (f" = {inputs[source].levels[level]}" if level >= 0 else "")
            for source, level in zip(self.source, self.level, strict=True)
        ]

    def one_hot_groups(self) -> tuple[tuple[int, int], ...]:
        """The (start, stop) prepared columns of each category."""
        if not (self.level >= 0).any():
            return ()
        spans = [np.flatnonzero(self.source == source) for source in np.unique(self.source[self.level >= 0])]
        return tuple((int(span[0]), int(span[-1]) + 1) for span in spans)


def learn_preprocessor(x: Array, inputs: tuple[Input, ...], scale: Scale) -> Preprocessor:
    """`x` is (training rows, inputs), as in a Dataset."""
    fill = np.zeros(x.shape[1])
    filled = x
    if x.dtype != np.uint8:
        fill = x.mean(axis=0)
        if np.isnan(fill).any():
            gaps = np.isnan(x)
            fill = np.nansum(x, axis=0) / np.maximum((~gaps).sum(axis=0), 1)
            filled = np.where(gaps, fill, x)
    offset, spread = scaling_of(filled, scale)
    levels = [np.array([-1])] * len(inputs)
    for place, item in enumerate(inputs):
        if item.levels:
            counts = np.bincount(x[x[:, place] >= 0, place].astype(int), minlength=1)
            fill[place], offset[place], spread[place] = counts.argmax(), 0.0, 1.0
            levels[place] = np.flatnonzero(counts) if counts.any() else np.array([0])
    source = np.repeat(np.arange(len(inputs)), [len(seen) for seen in levels])
    return Preprocessor(source, np.concatenate(levels), fill[source], offset[source], spread[source])


def scaling_of(x: Array, scale: Scale) -> tuple[Array, Array]:
    """The offset and the spread of each column of `x`, which has no gaps."""
    low = high = np.zeros(x.shape[1])
    if scale in ("minmax", "standard"):
        low, high = x.min(axis=0).astype(float), x.max(axis=0).astype(float)
    return scaling_from(scale, low, high, *(mean_and_deviation(x) if scale == "standard" else ()))


def mean_and_deviation(x: Array) -> tuple[Array, Array]:
    mean = x.mean(axis=0)
    # In blocks, so that images need no float64 copy.
    squares = sum(np.square(x[at : at + 8192] - mean).sum(axis=0) for at in range(0, len(x), 8192))
    return mean, np.sqrt(squares / len(x))


def scaling_from(scale: Scale, low: Array, high: Array, *moments: Array) -> tuple[Array, Array]:
    """The offset and spread of each column. Only standard scaling needs `moments`: mean and deviation."""
    if scale in ("none", "pixels"):
        return np.zeros(len(low)), np.full(len(low), 255.0 if scale == "pixels" else 1.0)
    offset, spread = (low, high - low) if scale == "minmax" else moments
    constant = is_constant(low, high) | (spread == 0)  # squares below 1e-324 vanish
    return np.where(constant, low, offset), np.where(constant, 1.0, spread)


def is_constant(low: Array, high: Array) -> Array:
    """Whether a column's smallest and largest values differ by no more than rounding."""
    constant: Array = high - low <= 4 * np.finfo(float).eps * np.abs(high)
    return constant
