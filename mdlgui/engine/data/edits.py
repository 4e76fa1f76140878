"""Applying the points that the user added, dragged or deleted on the plot."""

from dataclasses import replace

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.data.table import Table
from mdlgui.engine.experiment import PointEdit


def apply_edits(table: Table, edits: tuple[PointEdit, ...]) -> tuple[Table, Array]:
    """The edited table and its (rows,) mask of deleted rows, which stay so that row numbers hold."""
    rows = max([table.rows, *(edit.row + 1 for edit in edits)])
    deleted = np.arange(rows) >= table.rows
    if not edits:
        return table, deleted
    columns = {}
    for column in table.columns:
        values = np.full(rows, -1, np.int32) if column.coded else np.full(rows, np.nan)
        values[: table.rows] = column.values
        columns[column.name] = replace(column, values=values)
    for edit in edits:
        deleted[edit.row] = not edit.cells
        for name, value in edit.cells:
            if name in columns:
                columns[name].values[edit.row] = value
    return replace(table, columns=tuple(columns.values()), pixels=None, image_shape=None), deleted


def with_edit(edits: tuple[PointEdit, ...], edit: PointEdit) -> tuple[PointEdit, ...]:
    """Keep one edit per row; a move keeps what earlier edits did to the row's other cells."""
    earlier = next((old.cells for old in edits if old.row == edit.row), ())
    cells = tuple((dict(earlier) | dict(edit.cells)).items()) if edit.cells else ()
    return (*(old for old in edits if old.row != edit.row), PointEdit(edit.row, cells))
