"""Which rows belong together: those with one value of a column, or those that are identical."""

import re

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.errors import InputError
from mdlgui.engine.base.notes import Note
from mdlgui.engine.data.dataset import labels_of
from mdlgui.engine.data.table import Column, Table

IDENTICAL_ROWS = "identical rows"

# The end of phon_R01_S01_3, of cat12-b.png or of P07T2.
_RUNNING_NUMBER = re.compile(r"([\W_]*\d+|[\W_]+[A-Za-z]|(?<=\d)[A-Za-z])(\.[A-Za-z]\w{1,3})?$")


def group_column(groups: str | None, table: Table) -> Column | None:
    """None for no groups, and for identical rows, unless a column has that name."""
    if not groups or (_means_identical(groups) and groups not in table.by_name()):
        return None
    return table.column(groups)


def _means_identical(groups: str) -> bool:
    return groups.casefold().replace("-", " ") in (IDENTICAL_ROWS, "identical")


def names_each_row(column: Column) -> bool:
    """Nearly every row has a name of its own, so only a part of the name can make groups."""
    return column.coded and len(column.levels) > 0.95 * int(np.count_nonzero(column.values >= 0))


def stem(name: str) -> str:
    """An identifier less its running number."""
    return _RUNNING_NUMBER.sub("", name)


def groups_in(column: Column, warnings: list[Note]) -> Array:
    """(rows,) numbers of groups, in the order of their sorted names. A row with no value is alone."""
    codes, names = labels_of(column)
    if names_each_row(column):
        stems, stem_of = np.unique([stem(name) for name in names], return_inverse=True)
        if 1 < len(stems) < len(names):
            warnings.append(
                Note(
                    "groups",
                    column.name,
                    f"The groups are '{column.name}' less its running number, so '{names[0]}' belongs to "
                    f"'{stem(names[0])}'. There are {len(stems):,}.",
                )
            )
            codes = np.where(codes < 0, -1, stem_of[codes])
    alone = codes < 0
    if alone.any():
        warnings.append(
            Note(
                "groups",
                column.name,
                f"'{column.name}' is missing in {alone.sum():,} of the rows; each is a group of its own.",
            )
        )
    groups = np.where(alone, codes.max() + np.cumsum(alone), codes)
    if groups.max() == 0:
        raise InputError(f"Every row has the same '{column.name}', so it makes one group only.", "validation")
    if groups.max() == len(groups) - 1:
        warnings.append(
            Note(
                "groups",
                column.name,
                f"No two rows share a value of '{column.name}', so its groups keep nothing together.",
            )
        )
    return groups


def identical_groups(x: Array, y: Array) -> Array:
    """(rows,) numbers, equal for rows with the same inputs and target, in the order of first appearance."""
    if x.dtype != np.uint8:
        x = np.where(np.isnan(x), np.inf, x + 0.0)  # one kind of gap, and one zero
    seen: dict[tuple[bytes, float], int] = {}
    rows = zip(map(np.ndarray.tobytes, np.ascontiguousarray(x)), y.tolist(), strict=True)
    return np.array([seen.setdefault(row, len(seen)) for row in rows], int)
