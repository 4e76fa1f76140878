"""Putting numbers on one scale, so that no input counts for more because its unit is small.

It is scikit-learn's StandardScaler or MinMaxScaler, or for pixels a division by 255.
"""

from dataclasses import dataclass, replace

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.parameters import Params
from mdlgui.engine.base.storable import storable
from mdlgui.engine.data.dataset import Dataset
from mdlgui.engine.experiment import Scale
from mdlgui.engine.steps.columns import Columns
from mdlgui.engine.steps.step import Step, TrainingRows

CACHED_VALUES = 60_000  # a block of this size stays in the processor's cache from one step to the next


@storable("rescale")
@dataclass(frozen=True, eq=False)
class Rescale(Step):
    """(x − offset) / spread, both (columns,). Images become float32, and all else float64."""

    title = "scaling"
    offset: Array
    spread: Array

    @classmethod
    def wanted(cls, params: Params, data: Dataset) -> bool:
        return True

    @classmethod
    def learn(cls, rows: TrainingRows) -> "Rescale":
        return Rescale.of_numbers(*scaling_of(rows.x, rows.scale), rows.columns)

    @staticmethod
    def of_numbers(offset: Array, spread: Array, columns: Columns) -> "Rescale":
        """It leaves the categories and words as they are: scaled, a rare word would outweigh all else."""
        kept = columns.categorical | columns.is_word
        return Rescale(np.where(kept, 0.0, offset), np.where(kept, 1.0, spread))

    def transform(self, x: Array) -> Array:
        dtype = np.float32 if x.dtype == np.uint8 else np.float64
        offset, spread = self.offset.astype(dtype), self.spread.astype(dtype)
        scaled, shifts = np.empty(x.shape, dtype), offset.any()
        rows = CACHED_VALUES // x.shape[1] + 1
        for start in range(0, len(x), rows):
            block = scaled[start : start + rows]
            block[:] = x[start : start + rows]
            if shifts:
                block -= offset
            block /= spread
        return scaled

    def describe(self, before: Columns) -> Columns:
        offset = before.offset + before.spread * self.offset
        return replace(before, offset=offset, spread=before.spread * self.spread)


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
