"""A table as it was read: named columns, before anyone has said what to predict."""

from dataclasses import dataclass, field
from typing import Literal, TypeAlias, get_args

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.errors import InputError
from mdlgui.engine.base.notes import Note
from mdlgui.engine.base.storable import NOT_STORED, storable
from mdlgui.engine.experiment import ReadOptions

Kind: TypeAlias = Literal["numeric", "categorical", "text", "date"]
KINDS: tuple[Kind, ...] = get_args(Kind)
WORDS = "words"  # the notation of a column whose cells are names, whatever they look like
NUMBERS = "numbers"  # that of a column of numbers that showed no decimal mark


def number_text(value: float) -> str:
    """The shortest spelling that reads back as the same number: 2.0 is '2'."""
    return repr(float(value) + 0.0).removesuffix(".0")


@storable("column")
@dataclass(frozen=True, eq=False)
class Column:
    """`values` is (rows,).

    Numeric: the numbers, NaN where missing (any integer type will do when none is).
    Categorical and text: int32 indices into the sorted `levels`, -1 where missing.
    Date: days since 1970 as float64, NaN where missing.

    `notation` is the decimal mark or the date order that the cells were read with, if the file settled one.
    `plain` overrules the kind on whether a named model takes the column unasked. A column that the user has
    prepared has the `formula` that made it, or the `order` of its levels.
    """

    name: str
    kind: Kind
    values: Array
    levels: tuple[str, ...] = ()
    notation: str = ""
    plain: bool | None = None
    formula: str = ""
    order: tuple[str, ...] = ()

    @property
    def coded(self) -> bool:
        return self.kind in ("categorical", "text")

    @property
    def empty(self) -> bool:
        """Every value is missing. The first rows nearly always settle it."""
        return bool(self.missing(slice(100)).all() and self.missing().all())

    def missing(self, rows: slice = slice(None)) -> Array:
        """(rows,) bool."""
        absent: Array = self.values[rows] < 0 if self.coded else np.isnan(self.values[rows])
        return absent


@storable("truth")
@dataclass(frozen=True, eq=False)
class Truth:
    """The distribution behind generated data, on a fine grid, so that true errors are plain sums.

    `x` is (points, inputs) and `weights` (points,) sums to 1. `expected` is the noiseless target
    (points,), or the class probabilities (points, classes).
    """

    x: Array
    weights: Array
    expected: Array
    noise: float = 0.0


@storable("table")
@dataclass(frozen=True, eq=False)
class Table:
    """`notes` say how the source was read; `warnings` say what was skipped or is in doubt.

    For images, `pixels` is (rows, height * width) uint8 and every column but `target` is a view of
    one of its columns, in order. `target` is set when the source itself names it. `test` is a test
    set that comes with the source. `set_aside` pairs the columns that the source marks as no inputs
    with its word for them. `likely_targets` is the reader's guess, followed by its rivals if it is weak.

    A file to predict also has (rows,) `row_numbers`, counted from the line under the names, and pairs the
    numbers of its `unreadable` rows with the reason.
    """

    name: str
    columns: tuple[Column, ...]
    notes: tuple[str, ...] = ()
    warnings: tuple[Note, ...] = ()
    target: str | None = None
    test: "Table | None" = None
    pixels: Array | None = None
    image_shape: tuple[int, int] | None = None
    truth: Truth | None = None
    credit: str = ""
    sheets: tuple[str, ...] = ()
    set_aside: tuple[tuple[str, str], ...] = ()
    likely_targets: tuple[str, ...] = ()
    read_with: ReadOptions | None = None
    row_numbers: Array | None = field(default=None, metadata=NOT_STORED)
    unreadable: tuple[tuple[int, str], ...] = field(default=(), metadata=NOT_STORED)

    @property
    def rows(self) -> int:
        return len(self.columns[0].values)

    def by_name(self) -> dict[str, Column]:
        return {column.name: column for column in self.columns}

    def column(self, key: str) -> Column:
        """Find a column by its name (in any letter case, if that is unambiguous) or 1-based number."""
        for column in self.columns:
            if column.name == key:
                return column
        wanted = key.strip().casefold()
        alike = [column for column in self.columns if column.name.casefold() == wanted]
        if len(alike) == 1:
            return alike[0]
        if wanted.isdecimal() and 1 <= int(wanted) <= len(self.columns):
            return self.columns[int(wanted) - 1]
        names = ", ".join(column.name for column in self.columns[:20])
        more = ", …" if len(self.columns) > 20 else ""
        raise InputError(f"{self.name} has no column '{key}'. Its columns are: {names}{more}.")


def same_cells(one: Table | None, other: Table | None) -> bool:
    """Whether two readings found the same data. It looks at every cell, so call it on a worker."""
    if one is other:
        return True
    if one is None or other is None or len(one.columns) != len(other.columns):
        return False
    return same_cells(one.test, other.test) and all(
        (a.name, a.kind, a.levels) == (b.name, b.kind, b.levels)
        and np.array_equal(a.values, b.values, equal_nan=True)
        for a, b in zip(one.columns, other.columns, strict=True)
    )
