"""Holding a large table in one byte a cell, where its values allow it.

Images reach us in many forms: 0 to 255 in any type of number, divided by 255, or centred as well. All have
256 evenly spaced values at most, so each cell is `low + step · byte`. Splitting and preparing the bytes moves
an eighth of the memory, and the training then runs in float32, as it does for images that came as bytes.

Only the training sees the bytes. The fits that come out of it take rows in the table's own units.
"""

from contextlib import closing
from dataclasses import dataclass, fields, replace
from functools import partial

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.monitor import Monitor
from mdlgui.engine.base.side_by_side import WorkItem, side_by_side, workers_for
from mdlgui.engine.data.dataset import Dataset
from mdlgui.engine.experiment import Scale
from mdlgui.engine.steps.scale import (
    Preprocessor,
    learn_preprocessor,
    mean_and_deviation,
    scaling_from,
)

FEWEST_INPUTS, FEWEST_CELLS = 100, 4_000_000  # smaller tables are quick enough in float64
BLOCK_CELLS = 100_000  # so that a block stays in the processor's cache
PARTS, SECONDS_A_CELL = 8, 3e-9
ROUNDING = 4e-7  # three steps of float32, as a share of the value


@dataclass(frozen=True, eq=False)
class ByteRows(Dataset):
    """`x` is uint8, and stands for `low + step · x`."""

    low: float = 0.0
    step: float = 1.0

    def own_units(self, x: Array) -> Array:
        return self.low + self.step * x


def as_bytes(data: Dataset, monitor: Monitor) -> Dataset:
    """The rows as ByteRows if they are many and fit, or else as they are."""
    large = data.x.shape[1] >= FEWEST_INPUTS and data.x.size >= FEWEST_CELLS
    if not large or data.x.dtype == np.uint8 or any(item.levels for item in data.inputs):
        return data
    sample = data.x[:: max(data.rows // 1000, 1)]
    low, high = min(float(sample.min()), 0.0), float(sample.max())
    for step in (1.0, (high - low) / 255):
        if 1e-4 <= step <= 1 and (x := _bytes_of(data.x, low, step, monitor)) is not None:
            rest = {item.name: getattr(data, item.name) for item in fields(data) if item.name != "x"}
            return ByteRows(x=x, low=low, step=step, **rest)
    return data


def _bytes_of(x: Array, low: float, step: float, monitor: Monitor) -> Array | None:
    """None unless every cell is on one of the 256 steps, to within rounding."""
    found = np.empty(x.shape, np.uint8)
    parts = zip(np.array_split(x, PARTS), np.array_split(found, PARTS), strict=True)
    steps = (WorkItem(partial(_fill, into, rows, low, step), 1 / PARTS) for rows, into in parts)
    workers = workers_for(SECONDS_A_CELL * x.size, PARTS, 0)
    with closing(side_by_side(steps, monitor.quiet(), workers)) as fitting:
        return found if all(fitting) else None


@np.errstate(all="ignore")
def _fill(found: Array, x: Array, low: float, step: float, monitor: Monitor) -> bool:
    size = max(BLOCK_CELLS // x.shape[1], 1)
    for start in range(0, len(x), size):
        monitor.check()
        steps = x[start : start + size].astype(np.float32)
        if low:
            steps -= low
        steps *= 1 / step
        whole = np.rint(steps)
        # With no shift, a zero must be exact: a column of tiny numbers is not a dark pixel.
        allowed = ROUNDING * 255 if low else ROUNDING * whole
        steps -= whole
        if not ((np.abs(steps, out=steps) <= allowed).all() and whole.min() >= 0 and whole.max() <= 255):
            return False
        found[start : start + size] = whole
    return True


def preprocessor_of(data: Dataset, scale: Scale) -> Preprocessor:
    """What these rows teach about imputing and scaling, in the table's own units."""
    if not isinstance(data, ByteRows):
        return learn_preprocessor(data.x, data.inputs, scale)
    x, columns = data.x, np.arange(len(data.inputs))
    mean = data.own_units(x.sum(axis=0, dtype=np.uint32 if len(x) < 2**24 else np.uint64) / len(x))
    low, high = data.own_units(x.min(axis=0)), data.own_units(x.max(axis=0))
    moments = (mean, data.step * mean_and_deviation(x)[1]) if scale == "standard" else ()
    return Preprocessor(columns, np.full(len(columns), -1), mean, *scaling_from(scale, low, high, *moments))


def for_rows(preprocessor: Preprocessor, data: Dataset) -> Preprocessor:
    """The same preprocessing, for `data.x` as it is held."""
    if not isinstance(data, ByteRows):
        return preprocessor
    offset = (preprocessor.offset - data.low) / data.step
    return replace(preprocessor, offset=offset, spread=preprocessor.spread / data.step)
