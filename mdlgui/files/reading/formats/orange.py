"""The headings that Orange writes, in .tab, .csv and .xlsx files alike.

Under the names come a row of types and a row of flags. Or each name carries both as a prefix: cD#species.
"""

import re
from dataclasses import replace
from itertools import takewhile

from mdlgui.engine.data.table import Table
from mdlgui.files.reading.cells import Row
from mdlgui.files.reading.layout import Layout, extent
from mdlgui.files.reading.numbers import is_number
from mdlgui.files.reading.remarks import Remarks

# Numbers and times are left to the usual guess, which also knows decimal commas and the order of a date.
_KINDS = {"d": "categorical", "discrete": "categorical", "s": "text", "string": "text", "text": "text"}
_TYPES = {*_KINDS, "c", "continuous", "n", "numeric", "t", "time"}
_ROLES = {"c": "class", "m": "meta", "i": "ignore", "w": "weight"}
_ROLES |= {role: role for role in _ROLES.values()}
_PREFIXED = re.compile(r"(?:([cmiw])([CDST]?)|([CDST])([cmiw]?))#(.+)")


def declared_layout(rows: list[Row], remarks: Remarks) -> Layout | None:
    """`rows` are the first ones that are not blank. None unless they start with such headings."""
    comments = len(list(takewhile(lambda row: row[1][0].startswith("# "), rows[:-1])))
    return _declared(rows, remarks) or (_declared(rows[comments:], remarks) if comments else None)


def _declared(rows: list[Row], remarks: Remarks) -> Layout | None:
    line, names = rows[0]
    below = {number - line: cells for number, cells in rows[1:3]}
    width = max(extent(cells) for _, cells in rows[:4])
    names, types, flags = (
        [cell.strip() for cell in (cells + [""] * width)[:width]]
        for cells in (names, below.get(1, []), below.get(2, []))
    )
    if _are_types_and_flags(types, flags, rows[3:]):
        remarks.notes.append(f"Lines {line} to {line + 2} give the columns' names, types and roles.")
        return _layout(names, types, flags, line + 3)
    prefixed = [_PREFIXED.fullmatch(name) for name in names]
    if not any(found and (found[1] or found[4] or all(prefixed)) for found in prefixed):
        return None
    for position, found in enumerate(prefixed):
        types[position] = ((found[2] or found[3] or "") if found else "").lower()
        flags[position] = (found[1] or found[4] or "") if found else ""
        names[position] = found[5] if found else names[position]
    remarks.notes.append(f"Line {line} gives the columns' names, types and roles.")
    return _layout(names, types, flags, line + 1)


def _are_types_and_flags(types: list[str], flags: list[str], later: list[Row]) -> bool:
    """A type may also be a list of categories, and a flag a setting such as unit=cm."""
    words = [word for cell in flags for word in re.split(r"(?<!\\) +", cell) if word]
    if not all(word in _ROLES or "=" in word for word in words):
        return False
    in_codes = all(len(cell) <= 1 for _, cells in later[:20] for cell in cells)
    if in_codes and all(len(cell) == 1 for cell in flags):  # data in one-letter codes
        return False
    if "class" in words:
        return not any(map(is_number, types))
    declared = [cell for cell in types if cell and not (words and " " in cell)]
    return bool(declared) and all(cell in _TYPES for cell in declared)


def _layout(names: list[str], types: list[str], flags: list[str], first_line: int) -> Layout:
    kinds = {
        position: _KINDS.get(written, "categorical")
        for position, written in enumerate(types)
        if written in _KINDS or (written and written not in _TYPES)
    }
    roles = {
        position: _ROLES[word]
        for position, cell in enumerate(flags)
        for word in cell.split()
        if word in _ROLES
    }
    return Layout(names, first_line, kinds, roles, missing_marks=("~",))


def with_roles(table: Table, roles: list[str | None]) -> Table:
    """`roles` has one entry for each column. Of several classes the first is the target."""
    flagged = [(column.name, role) for column, role in zip(table.columns, roles, strict=True) if role]
    if not flagged or table.pixels is not None:
        return table
    target = next((name for name, role in flagged if role == "class"), None)
    return replace(table, target=target, set_aside=tuple(pair for pair in flagged if pair[0] != target))
