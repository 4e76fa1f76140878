"""The part of the data that the checks read, so that they are quick on a table of any size."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.data.dataset import Dataset, Input
from mdlgui.engine.data.table import Column

MOST_ROWS = 10_000
MOST_COLUMNS = 100
STRETCHES = 20


@dataclass(frozen=True, eq=False)
class Sample:
    """`rows` are in the table's order, and are this `share` of all."""

    rows: Dataset
    share: float

    @staticmethod
    def of(data: Dataset) -> "Sample":
        """Unbroken stretches of rows, since several checks ask whether neighbours resemble each other."""
        order = np.argsort(data.source_rows, kind="stable")
        wanted = min(MOST_ROWS, max(2_000_000 // len(data.inputs), 500))
        if data.rows > wanted:
            length = wanted // STRETCHES
            starts = np.linspace(0, data.rows - length, STRETCHES).astype(int)
            order = order[(starts[:, None] + np.arange(length)).ravel()]
        return Sample(data.take(order), len(order) / data.rows)

    @cached_property
    def inputs(self) -> list[tuple[Input, Array]]:
        """Each input with its (rows,) values. Pixels are not looked at one by one."""
        if self.rows.x.dtype == np.uint8:
            return []
        positions = at_both_ends(len(self.rows.inputs))
        columns = np.ascontiguousarray(self.rows.x[:, positions].T)
        return [
            (self.rows.inputs[position], values) for position, values in zip(positions, columns, strict=True)
        ]

    def values_of(self, column: Column) -> Array:
        """(rows,) of any column of the table, with NaN where missing, as in rows added on the plot."""
        rows = self.rows.source_rows
        values = column.values[np.minimum(rows, len(column.values) - 1)].astype(float)
        values[(rows >= len(column.values)) | (column.coded & (values < 0))] = np.nan
        return values


def at_both_ends(columns: int) -> list[int]:
    """The places to look at. In a very wide table, the odd columns stand first or last."""
    half = MOST_COLUMNS // 2
    return [position for position in range(columns) if position < half or position >= columns - half]
