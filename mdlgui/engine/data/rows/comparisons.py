"""Comparisons such as `Year>=2005`, which pick the test rows or turn a column into two classes.

A comparison is a column, a sign and a value. It is parsed, and never run as code.
"""

import math
import operator
import re
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.errors import InputError
from mdlgui.engine.data.table import Column, Table

SIGNS = {
    ">": operator.gt,
    ">=": operator.ge,
    "<": operator.lt,
    "<=": operator.le,
    "=": operator.eq,
    "!=": operator.ne,
}
_SPELLINGS = {"==": "=", "≥": ">=", "≤": "<=", "≠": "!="}
_SIGN = re.compile(r"[<>!=]=|[<>=≥≤≠]")
_ROW_RANGE = re.compile(r"\s*(\d{1,12})\s*(?:(?:\.\.|-|–)\s*(\d{1,12})\s*)?")


@dataclass(frozen=True)
class Condition:
    column: str
    sign: str
    value: str

    def __str__(self) -> str:
        gap = " " if self.value.startswith("=") else ""
        return f"{self.column}{self.sign}{gap}{self.value}"

    def holds(self, table: Table) -> Array:
        """(rows,) bool; False where the column has no value."""
        column = table.column(self.column)
        value = self._level(column) if column.coded else self._number(column)
        found: Array = SIGNS[self.sign](column.values, value) & ~column.missing()
        return found

    def _level(self, column: Column) -> int:
        if self.sign not in ("=", "!="):
            raise InputError(f"'{column.name}' holds words, which have no order. Compare it with = or !=.")
        if self.value in column.levels:
            return column.levels.index(self.value)
        alike = [at for at, level in enumerate(column.levels) if level.casefold() == self.value.casefold()]
        return alike[0] if len(alike) == 1 else len(column.levels)

    def _number(self, column: Column) -> float:
        dated = column.kind == "date"
        try:
            if dated:
                moment = datetime.fromisoformat(self.value).replace(tzinfo=None)
                return (moment - datetime(1970, 1, 1)) / timedelta(days=1)
            if math.isfinite(number := float(self.value.replace("−", "-"))):
                return number
        except ValueError:
            pass
        wanted = "one date, such as 2005-01-31" if dated else "one number, such as 8.5"
        raise InputError(f"Compare '{column.name}' with {wanted}, not with '{self.value}'.")


def parse_condition(text: str, table: Table) -> Condition | None:
    """None if the text has no sign. A name may hold a sign too, so each is tried, the last first."""
    signs = list(_SIGN.finditer(text))
    if not signs:
        return None
    names = {column.name.casefold() for column in table.columns}
    sign = next((s for s in reversed(signs) if _bare(text[: s.start()]).casefold() in names), signs[0])
    column = table.column(_bare(text[: sign.start()]))
    return Condition(column.name, _SPELLINGS.get(sign[0], sign[0]), _bare(text[sign.end() :]))


def _bare(text: str) -> str:
    text = text.strip()
    quoted = len(text) > 1 and text[0] == text[-1] and text[0] in "'\""
    return text[1:-1] if quoted else text


def target_condition(target: str | None, table: Table) -> Condition | None:
    """The comparison that a target is, unless a column has that very name."""
    if target is None or any(column.name.casefold() == target.strip().casefold() for column in table.columns):
        return None
    return parse_condition(target, table)


def with_target(table: Table, target: str | None) -> Table:
    """For a target that is a comparison, the table with a column of `no` and `yes` by that name."""
    condition = target_condition(target, table)
    if target is None or condition is None:
        return table
    answers = np.where(table.column(condition.column).missing(), -1, condition.holds(table))
    column = Column(target, "categorical", answers.astype(np.int32), ("no", "yes"))
    return replace(table, columns=(*table.columns, column))


def rows_named(text: str, table: Table) -> Array:
    """(rows,) bool, from a comparison or from row numbers such as '1..100, 250', which count from 1."""
    if (condition := parse_condition(text, table)) is not None:
        return condition.holds(table)
    named = np.zeros(table.rows, bool)
    for part in text.split(","):
        if (match := _ROW_RANGE.fullmatch(part)) is None:
            raise InputError(
                f"'{text}' names no rows. Write a comparison, such as Year>=2005, or row numbers, "
                "such as 1..100."
            )
        first, last = int(match[1]), int(match[2] or match[1])
        if not 1 <= first <= last <= table.rows:
            raise InputError(f"The rows are numbered 1..{table.rows}, so {part.strip()} will not do.")
        named[first - 1 : last] = True
    return named
