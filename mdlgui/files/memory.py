"""Tables from arrays and data frames that are already in memory."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from datetime import date, datetime, timedelta
from decimal import Decimal
from numbers import Real
from typing import Any

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.errors import InputError
from mdlgui.engine.base.notes import Note
from mdlgui.engine.data.roles import guess_task
from mdlgui.engine.data.table import Column, Table, number_text
from mdlgui.files.reading.cells import MISSING_WORDS
from mdlgui.files.reading.remarks import quoted

_GAPS = frozenset(("None", "nan", "NaN", "<NA>", "NaT"))  # how numpy's and pandas' missing values print


def has_names(x: Any) -> bool:
    return hasattr(x, "columns") or isinstance(x, Mapping)


def table_of(x: Any, y: Any = None, target: str | None = None) -> Table:
    """`x` is a data frame, a mapping of columns, or an array: (rows,), (rows, inputs) or images."""
    pixels, image_shape = None, None
    if has_names(x):
        named = [(str(name), x[name]) for name in getattr(x, "columns", x)]
    else:
        array = array_of(x, "X")
        if array.ndim not in (1, 2, 3) or array.size == 0:
            raise InputError(
                f"X must have one row per example and at least one column; its shape is {array.shape}."
            )
        flat = array.reshape(len(array), -1)
        if array.dtype == np.uint8 and (array.ndim == 3 or flat.shape[1] == 28 * 28):
            pixels, image_shape = flat, (array.shape[1], array.shape[2]) if array.ndim == 3 else (28, 28)
        elif array.dtype.kind == "f":
            # One copy that nobody can change, so that the Dataset may share it.
            flat = np.array(flat, float, order="C")
            flat.flags.writeable = False
        named = [(f"x{at}", values) for at, values in enumerate([x] if array.ndim == 1 else flat.T, 1)]
    warnings: list[Note] = []
    columns = [_input(name, values, warnings) for name, values in named]
    if len({len(column.values) for column in columns}) != 1:
        raise InputError("X needs at least one column, and all its columns must be equally long.")
    if y is not None:
        labels = array_of(y, "y")
        if labels.ndim == 0 or labels.size != len(labels) or len(labels) != len(columns[0].values):
            raise InputError(
                f"y must have one value for each of X's {len(columns[0].values)} rows, not {labels.shape}."
            )
        target = target or str(getattr(y, "name", None) or "y")
        while any(column.name == target for column in columns):
            target += "'"
        given = _column(target, labels.ravel())
        parsed = _as_numbers(given, warnings)
        columns.append(parsed if guess_task(parsed) == "regression" else given)  # '1' and '2' stay names
    return Table(
        "X", tuple(columns), warnings=tuple(warnings), target=target, pixels=pixels, image_shape=image_shape
    )


def with_side_column(table: Table, given: Any, name: str) -> tuple[Table, str | None]:
    """`given` names a column, or is one: a value for each row. Returns a table that has it, and its name."""
    if given is None or isinstance(given, str):
        return table, given
    values = array_of(given, name)
    if values.ndim == 0 or not values.size == len(values) == table.rows:
        raise InputError(f"{name} must name a column, or have one value for each of X's {table.rows} rows.")
    while name in table.by_name():
        name += "'"
    return replace(table, columns=(*table.columns, _column(name, values.ravel()))), name


def array_of(values: Any, name: str) -> Array:
    if hasattr(values, "toarray"):  # a sparse matrix
        values = values.toarray()
    if isinstance(values, np.ma.MaskedArray):
        return np.where(np.ma.getmaskarray(values), np.array(None), values.data)
    try:
        array = np.asarray(values)
    except ValueError as error:
        raise InputError(f"The rows of {name} differ in length.") from error
    if array.dtype.kind == "c":
        raise InputError(f"{name} holds complex numbers. Give their real and imaginary parts as two columns.")
    # Rows that mix numbers and text would otherwise all become text.
    return np.asarray(values, dtype=object) if array.dtype.kind == "U" else array


def _input(name: str, given: Any, warnings: list[Note]) -> Column:
    values = array_of(given, name)
    if values.ndim != 1:
        raise InputError(f"'{name}' must be one column, with a name of its own.")
    if str(getattr(given, "dtype", "")) == "category":
        names = [number_text(c) if isinstance(c, float) and c == c else c for c in values.tolist()]
        return _categories(name, names)
    # As in scikit-learn, True is 1: pandas.get_dummies makes such columns.
    if values.dtype.kind in "bO":
        values = np.array([float(c) if isinstance(c, bool | np.bool_) else c for c in values], dtype=object)
    return _as_numbers(_column(name, values), warnings)


def _column(name: str, values: Array) -> Column:
    if values.dtype.kind in "iuf":
        return Column(
            name, "numeric", values.astype(float, copy=False) if values.dtype.kind == "f" else values
        )
    if values.dtype.kind == "M":
        return Column(name, "date", (values - np.datetime64(0, "s")) / np.timedelta64(1, "D"))
    if values.dtype.kind == "m":
        return Column(name, "numeric", values / np.timedelta64(1, "D"))
    cells = [None if _is_gap(cell) else cell for cell in values.tolist()]
    present = [cell for cell in cells if cell is not None]
    if all(isinstance(cell, Real | Decimal) and not isinstance(cell, bool) for cell in present):
        return Column(name, "numeric", np.array(cells, dtype=float))
    if all(isinstance(cell, date) for cell in present):
        local = [cell.replace(tzinfo=None) if isinstance(cell, datetime) else cell for cell in cells]
        return _column(name, np.array(local, "datetime64[us]"))
    if all(isinstance(cell, timedelta) for cell in present):
        return _column(name, np.array(cells, "timedelta64[us]"))
    return _categories(name, cells)


def _is_gap(cell: Any) -> bool:
    return not cell.strip() if isinstance(cell, str) else str(cell) in _GAPS


def _categories(name: str, cells: list[Any]) -> Column:
    present = np.array([not _is_gap(cell) for cell in cells], bool)
    words = [c.decode(errors="replace") if isinstance(c, bytes) else str(c) for c in cells]
    levels, found = np.unique(np.array(words)[present], return_inverse=True)
    codes = np.full(len(cells), -1, np.int32)
    codes[present] = found
    return Column(name, "categorical", codes, tuple(levels.tolist()))


def _as_numbers(column: Column, warnings: list[Note]) -> Column:
    """Numbers that arrive as text, as they do from csv.reader, or from pandas when one cell is '?'."""
    numbers = np.full(len(column.levels) + 1, np.nan)
    for code, level in enumerate(column.levels):
        with suppress(ValueError):
            numbers[code] = float(level) if "_" not in level else np.nan
        if "%" in level:
            from mdlgui.files.reading.numbers import parse_number  # arrays need no reader

            numbers[code], _ = parse_number(level, ".") or (np.nan, "")
    if not (readable := np.isfinite(numbers)).any():
        return column
    strays = [w for w, ok in zip(column.levels, readable, strict=False) if not ok]
    if not (strays := [word for word in strays if word.strip() not in MISSING_WORDS]):
        return Column(column.name, "numeric", numbers[column.values])
    if readable.sum() > len(strays):
        warnings.append(
            Note(
                "reading",
                column.name,
                f"Column '{column.name}' mixes numbers with text such as {quoted(strays[0])}, so each of its "
                "values is a category. If it holds numbers, put None in place of the text.",
            )
        )
    return column


def with_strings_read(table: Table, target: str | None = None, trained: Table | None = None) -> Table:
    """Dates, durations, units and texts among its inputs, as in a file; or as in the `trained` table."""
    if not any(column.coded and column.name not in (target, table.target) for column in table.columns):
        return table
    from mdlgui.files.reading.columns import read_as_cells  # arrays need no reader
    from mdlgui.files.reading.remarks import Remarks

    remarks, earlier = Remarks(), trained.by_name() if trained else {}

    def read(column: Column) -> Column:
        before = earlier.get(column.name)
        if (
            not column.levels
            or column.name in (target, table.target)
            or (trained and (before is None or not before.notation))
        ):
            return column
        return read_as_cells(column, before.notation if before else "", remarks)

    return remarks.attach(replace(table, columns=tuple(map(read, table.columns))))
