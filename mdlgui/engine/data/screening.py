"""Columns that cannot help to predict a new row: constants, and identifiers known by their values.

An identifier is worse than useless. Files are often sorted by class, and then the row number predicts the
class perfectly, for these rows alone. `roles.py` knows the commonest identifiers by name. The rules here
read the values, and ask for more evidence the less the name says.
"""

import re
from collections.abc import Collection, Iterable
from functools import lru_cache
from typing import Literal

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.data.table import Column, Table

CONSTANT, IDENTIFIER = "is constant", "is an identifier"
FEWEST_ROWS = 20  # among fewer, whole numbers are often all different, and in order, by chance
SCREENED_ROWS = 20_000

_LABELS = "id ids uid uuid idx index key code serial record ref reference ticket invoice account row nummer"
_LAST_WORDS = "no nr num number numero número case order"  # as in "case number", but not in "number of rooms"
_TIMES = "t time timestamp date datetime year yr quarter month week day hour minute second period step epoch"
_QUANTITIES = (
    "x n years months weeks days hours minutes seconds age size area sqft length height weight depth "
    "distance dose temperature temp speed price cost income salary amount total count population score rank "
    "ranking position percentile volume sales revenue mileage km"
)
TIME_WORDS = frozenset(_TIMES.split())
_MEASURES = TIME_WORDS.union(_QUANTITIES.split())


@lru_cache(maxsize=4096)
def words_of(name: str) -> list[str]:
    """'caseNumber' and 'case_number' are both ['case', 'number']."""
    return re.findall(r"[^\W\d_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).casefold())


def screen(table: Table, inputs: Iterable[str], texts: Collection[str] = ()) -> dict[str, str]:
    """The inputs to leave out, each with its reason. Something is always left to predict from.

    The `texts` are used by their words, so it does no harm that they all differ.
    """
    if table.pixels is not None:
        return {}
    by_name = table.by_name()
    columns = [by_name[name] for name in inputs]
    reasons = {column.name: CONSTANT for column in columns if is_constant(column)}
    if len(reasons) == len(columns):
        return {}
    judged = (column for column in columns if column.name not in texts and not column.formula)
    identifiers = {c.name: IDENTIFIER for c in judged if is_identifier(c, c is table.columns[0])}
    # With nothing else to go by, a counter is what the target depends on.
    return reasons if len(reasons | identifiers) == len(columns) else reasons | identifiers


def is_constant(column: Column) -> bool:
    if column.coded:
        return len(column.levels) == 1
    sample = column.values[::100]
    if np.fmin.reduce(sample) < np.fmax.reduce(sample):  # as most are, which saves reading the rest
        return False
    values = np.ascontiguousarray(column.values)  # a matrix's column is slow to read, so it is read once
    return bool(np.fmin.reduce(values) == np.fmax.reduce(values))


def is_identifier(column: Column, leading: bool) -> bool:
    """`leading` says that it is the table's first column, where identifiers usually stand."""
    if column.coded:
        return len(column.levels) == len(column.values) >= 10
    values = column.values[:SCREENED_ROWS].astype(float)
    values = values[np.isfinite(values)]
    if column.kind == "date" or len(values) < 8 or (values[:50] % 1).any() or np.abs(values).max() > 1e19:
        return False
    said = _name_says(column.name)
    distinct = len(np.unique(values)) / len(values)
    if said == "measure" or distinct < 0.95 or (values % 1).any():
        return False
    if said == "label":
        return True
    hours_of_a_day = (values.min(), values.max()) == (0, 23)
    if len(values) < FEWEST_ROWS or distinct < 1 or values.min() < 0 or hours_of_a_day:
        return False
    steps = np.diff(values)
    if (steps > 0).all() or (steps < 0).all():
        return _counts_rows(values, leading)
    # Measurements collide: N of them among R possible values make about N² / 2R equal pairs.
    return bool(len(values) ** 2 / (2 * (np.ptp(values) + 1)) >= 10)


def _name_says(name: str) -> Literal["label", "measure", ""]:
    words = words_of(name)
    if not words or name.casefold().startswith("column "):
        return ""
    if words[-1] in _LABELS.split()[:5] or words[0] == "id":
        return "label"
    if _MEASURES.intersection(words) or "of" in words:
        return "measure"
    return "label" if words[-1] in f"{_LABELS} {_LAST_WORDS}".split() or name.endswith("#") else ""


def _counts_rows(values: Array, leading: bool) -> bool:
    """Ordered numbers may also be a measurement by which the file is sorted, or an experiment's settings."""
    steps = np.abs(np.diff(values))
    if values.min() >= 1800 and values.max() <= 2100 and (steps == 1).all():  # years
        return False
    if (steps == steps[0]).all():
        return bool(steps[0] == 1 or (leading and values.min() >= 1000))
    # A counter's gaps are alike throughout, where a sorted measurement thins out towards its ends.
    usual = [float(np.mean(np.minimum(part, np.quantile(steps, 0.95)))) for part in np.array_split(steps, 5)]
    return max(usual) <= 2.5 * min(usual) and (leading or len(values) >= 50)
