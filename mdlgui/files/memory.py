"""Tables from arrays and data frames that are already in memory."""

from typing import Any

import numpy as np

from mdlgui.engine.errors import InputError
from mdlgui.engine.table import Column, Table


def table_of(x: Any, y: Any = None, target: str | None = None) -> Table:
    """`x` is a data frame, or anything that numpy reads as (rows,), (rows, inputs) or uint8 images."""
    pixels, image_shape = None, None
    if hasattr(x, "columns"):
        columns = [_column(str(name), np.asarray(x[name])) for name in x.columns]
    else:
        array = _array(x, "X")
        if array.ndim == 3:
            image_shape, array = (array.shape[1], array.shape[2]), array.reshape(len(array), -1)
        if array.ndim not in (1, 2) or array.size == 0:
            raise InputError(
                f"X must have one row per example and at least one column; its shape is {array.shape}."
            )
        array = array.reshape(len(array), -1)
        if array.dtype == np.uint8 and (image_shape or array.shape[1] == 28 * 28):
            pixels, image_shape = array, image_shape or (28, 28)
        columns = [_column(f"x{place + 1}", values) for place, values in enumerate(array.T)]
    if y is not None:
        labels = _array(y, "y")
        if labels.ndim == 0 or labels.size != len(labels) or len(labels) != len(columns[0].values):
            raise InputError(
                f"y must have one value for each of X's {len(columns[0].values)} rows, not {labels.shape}."
            )
        target = target or str(getattr(y, "name", None) or "y")
        while any(column.name == target for column in columns):
            target += "'"
        columns.append(_column(target, labels.ravel()))
    shape = None if pixels is None else image_shape
    return Table("the data", tuple(columns), target=target, pixels=pixels, image_shape=shape)


def _array(values: Any, name: str) -> Any:
    try:
        array = np.asarray(values)
        # Rows that mix numbers and text would otherwise all become text.
        return np.asarray(values, dtype=object) if array.dtype.kind == "U" else array
    except ValueError as error:
        raise InputError(f"The rows of {name} differ in length.") from error


def _column(name: str, values: Any) -> Column:
    if values.ndim != 1:
        raise InputError(f"Several columns are named '{name}'.")
    if values.dtype.kind in "iuf":
        return Column(
            name, "numeric", values.astype(float, copy=False) if values.dtype.kind == "f" else values
        )
    if values.dtype.kind == "M":
        return Column(name, "date", (values - np.datetime64(0, "s")) / np.timedelta64(1, "D"))
    cells = values.tolist()
    absent = np.array(
        [cell is None or (not isinstance(cell, str) and str(cell) in ("nan", "<NA>")) for cell in cells]
    )
    present = [cell for cell, gap in zip(cells, absent, strict=True) if not gap]
    if all(isinstance(cell, int | float | np.number) and not isinstance(cell, bool) for cell in present):
        numbers = np.full(len(cells), np.nan)
        numbers[~absent] = present
        return Column(name, "numeric", numbers)
    levels, found = np.unique([str(cell) for cell in present], return_inverse=True)
    codes = np.full(len(cells), -1, np.int32)
    codes[~absent] = found
    return Column(name, "categorical", codes, tuple(levels.tolist()))
