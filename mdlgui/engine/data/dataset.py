"""A table once the roles are settled: a matrix of inputs and a vector of targets."""

from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Literal, TypeAlias

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.errors import InputError
from mdlgui.engine.base.storable import storable
from mdlgui.engine.data.preparing.calendar import days_from_numbers
from mdlgui.engine.data.table import NUMBERS, Column, Table, Truth, number_text
from mdlgui.engine.experiment import Task
from mdlgui.engine.schemes.scheme import Rows

STACKED_CELLS = 100_000

# A date, a text, or a category with so many levels that only the common ones are kept; a word out of a text.
Form: TypeAlias = Literal["", "date", "text", "pooled", "word"]


@storable("input")
@dataclass(frozen=True)
class Input:
    """One input column. It is a category if it has `levels`. `notation` is its Column's.

    `missing_codes` are numbers that stand for a missing value, in new rows too. With an `order` it is a
    number: the rank of its level. `form` says which step turns it into the model's columns, if any does.
    If it is `marked`, models are told where its gaps are.
    """

    name: str
    levels: tuple[str, ...] = ()
    notation: str = field(default="", compare=False)
    missing_codes: tuple[float, ...] = ()
    form: Form = ""
    order: tuple[str, ...] = ()
    marked: bool = False

    @property
    def dated(self) -> bool:
        """Whether its numbers are days since 1970, be they split into parts or not."""
        return not self.levels and (self.form == "date" or self.notation.endswith(("dates", " first")))


@storable("origin")
@dataclass(frozen=True, eq=False)
class Origin:
    """The rest of the table behind a Dataset, which a code needs to give the whole target column back.

    Of its `rows`, those in `blank` have no target, and those in `aside` (test rows, rows dropped for
    missing inputs) have the targets `aside_y`. The others are the Dataset's, or its subsample's pool.
    """

    columns: tuple[str, ...]
    rows: int
    blank: Array
    aside: Array
    aside_y: Array
    dated: bool = False  # the targets are days since 1970


@storable("dataset")
@dataclass(frozen=True, eq=False)
class Dataset:
    """`x` is (rows, inputs) in the file's own units: float64, or uint8 for images.

    A category is stored as the index of its level, or -1 for a level that `inputs` does not list.
    Missing values are NaN. `y` is (rows,): float64, or int64 indices into the sorted `classes`.
    `source_rows` gives each row's 0-based place in its table. Rows with equal `groups` belong together.
    """

    x: Array
    y: Array
    inputs: tuple[Input, ...]
    target: str
    source_rows: Array
    classes: tuple[str, ...] = ()
    image_shape: tuple[int, int] | None = None
    test: "Dataset | None" = None
    truth: Truth | None = None
    origin: Origin | None = None
    groups: Array | None = None
    unnamed_classes: tuple[str, ...] = ()  # the file's own values, where `classes` are names given to them
    formulas: tuple[tuple[str, str], ...] = ()  # the new columns that the inputs need, by name
    sources: tuple[Input, ...] = ()  # the columns that those are, or read

    @property
    def rows(self) -> int:
        return len(self.y)

    @property
    def task(self) -> Task:
        return "classification" if self.classes else "regression"

    @property
    def file_classes(self) -> tuple[str, ...]:
        """The classes as the file writes them, whatever they have been named."""
        return self.unnamed_classes or self.classes

    def to_split(self) -> Rows:
        return Rows(self.y, self.classes, self.groups, source=self.source_rows)

    def take(self, rows: Array) -> "Dataset":
        """Some of the rows, with no test set, no truth and no origin."""
        taken = replace(self, x=self.x[rows], y=self.y[rows], source_rows=self.source_rows[rows])
        groups = None if self.groups is None else self.groups[rows]
        return replace(taken, groups=groups, test=None, truth=None, origin=None)


def labels_of(column: Column) -> tuple[Array, tuple[str, ...]]:
    """A column as classes: (rows,) indices with -1 where missing, and the names they point to."""
    if column.coded:
        return column.values.astype(np.int64), column.levels
    present = ~column.missing()
    distinct, found = np.unique(column.values[present], return_inverse=True)
    codes = np.full(len(present), -1)
    codes[present] = found
    return codes, tuple(number_text(value) for value in distinct)


def recode(column: Column, levels: tuple[str, ...]) -> Array:
    """(rows,) float64 indices into `levels`, matched by name: -1 if unlisted, NaN if missing."""
    codes, names = labels_of(column)
    position = {level: index for index, level in enumerate(levels)}
    if not column.coded:  # of the categories 01, 02 and x, these rows may hold only those read as numbers
        for index, level in enumerate(levels):
            with suppress(ValueError):
                position.setdefault(number_text(float(level)), index)
    recoded: Array = np.array([*(position.get(name, -1) for name in names), np.nan], dtype=float)[codes]
    return recoded


def ranks(column: Column, order: tuple[str, ...]) -> Array:
    """(rows,) places in the order, from 0; NaN for a gap, or for a level that is not in it."""
    places = recode(column, order)
    return np.where(places < 0, np.nan, places)


def input_matrix(table: Table, inputs: tuple[Input, ...]) -> Array:
    """The (rows, inputs) matrix of any table that has these columns, matched by name."""
    columns = table.by_name()
    if table.pixels is not None and not any(item.missing_codes for item in inputs):
        pixel_names = [name for name in columns if name != table.target]
        wanted_names = [item.name for item in inputs]
        # Image files name their pixels differently, or not at all; the order is what counts.
        if pixel_names == wanted_names or (
            len(inputs) == len(pixel_names) and not all(name in columns for name in wanted_names)
        ):
            return table.pixels
    # The first release read '# of rooms' as 'of rooms', and its projects ask for that name.
    folded = {name.casefold().removeprefix("# "): column for name, column in columns.items()}
    folded |= {name.casefold(): column for name, column in columns.items()}
    found = [columns.get(item.name) or folded.get(item.name.casefold()) for item in inputs]
    if absent := [item.name for item, column in zip(inputs, found, strict=True) if column is None]:
        more = f" and {len(absent) - 5} more" if len(absent) > 5 else ""
        raise InputError(
            f"{table.name} lacks the input column {', '.join(absent[:5])}{more}. Columns are matched by name."
        )
    pairs = zip(inputs, filter(None, found), strict=True)
    return _stacked([_input_values(item, column, table) for item, column in pairs])


def _input_values(item: Input, column: Column, table: Table) -> Array:
    """(rows,) numbers, or indices into the Input's levels."""
    if item.form == "text":  # a blank is a text with no words
        return np.nan_to_num(recode(column, item.levels), nan=-1)
    if item.levels:
        return recode(column, item.levels)
    if item.order:
        return ranks(column, item.order)
    if column.coded and column.levels:
        raise InputError(
            f"Column '{item.name}' of {table.name} should hold numbers, "
            f"but holds text such as '{column.levels[-1]}'."
        )
    if column.coded:
        return np.full(table.rows, np.nan)
    if item.form == "date" and item.notation == NUMBERS and column.kind == "numeric":
        return days_from_numbers(column.values)
    if item.missing_codes:
        return np.where(np.isin(column.values.astype(float), item.missing_codes), np.nan, column.values)
    return column.values


def _stacked(columns: list[Array]) -> Array:
    """(rows, columns) float64. If they are the columns of a read-only matrix, that is shared."""
    shape, matrix = (len(columns[0]), len(columns)), columns[0].base
    if isinstance(matrix, np.ndarray) and matrix.shape == shape and matrix.dtype == np.float64:
        layouts = zip(columns, matrix.T, strict=True)
        same = all(one.__array_interface__ == other.__array_interface__ for one, other in layouts)
        if same and matrix.flags.c_contiguous and not matrix.flags.writeable:
            return matrix
    x = np.empty(shape)
    # Some rows at a time: writing a whole column would touch the memory of every row, for one number each.
    step = max(STACKED_CELLS // len(columns), 512)
    for start in range(0, len(x), step):
        rows = slice(start, start + step)
        x[rows] = np.array([column[rows] for column in columns], float).T
    return x


def same_rows(one: Dataset | None, other: Dataset | None) -> bool:
    """Whether both hold the same inputs, targets, groups and test rows."""
    if one is None or other is None:
        return one is other
    return (
        (one.inputs, one.target, one.classes) == (other.inputs, other.target, other.classes)
        and np.array_equal(one.x, other.x, equal_nan=True)
        and np.array_equal(one.y, other.y)
        and np.array_equal(one.to_split().group_of, other.to_split().group_of)
        and same_rows(one.test, other.test)
    )
