"""The headings that Orange writes, in .tab, .csv and .xlsx files alike.

Under the names come a row of types and a row of flags, or the types alone. Or a code such as cD gives both,
in a second row or as a prefix: cD#species.
"""

import re
from dataclasses import replace
from itertools import takewhile

from mdlgui.engine.data.table import Table
from mdlgui.files.reading.cells import Row
from mdlgui.files.reading.layout import Layout, extent
from mdlgui.files.reading.numbers import is_number
from mdlgui.files.reading.remarks import Remarks
from mdlgui.files.reading.row_count import of_width

# Numbers and times are left to the usual guess, which also knows decimal commas and the order of a date.
_KINDS = {"d": "categorical", "discrete": "categorical", "s": "text", "string": "text", "text": "text"}
_TYPES = {*_KINDS, "c", "continuous", "n", "numeric", "t", "time"}
_ROLES = {"c": "class", "m": "meta", "i": "ignore", "w": "weight"}
_ROLES |= {role: role for role in _ROLES.values()}
_CODE = "[cmiw][CDST]?|[CDST][cmiw]?"
_PREFIXED = re.compile(rf"({_CODE})#(.+)")
_BETWEEN_WORDS = re.compile(r"(?<!\\) +")


def declared_layout(rows: list[Row], remarks: Remarks, rare_forms: bool) -> Layout | None:
    """`rows` are the first ones that are not blank. None unless they start with such headings.

    The `rare_forms` are a heading of two rows, and lists of categories with no flags under them.
    """
    comments = len(list(takewhile(lambda row: row[1][0].startswith("# "), rows[:-1])))
    found = (_declared(rows[top:], remarks, rare_forms) for top in dict.fromkeys((0, comments)))
    return next(filter(None, found), None)


def _declared(rows: list[Row], remarks: Remarks, rare_forms: bool) -> Layout | None:
    line, names = rows[0]
    below = {number - line: cells for number, cells in rows[1:3]}
    width = max(extent(cells) for _, cells in rows[:4])
    names, second, third = (
        [cell.strip() for cell in of_width(cells, width)]
        for cells in (names, below.get(1, []), below.get(2, []))
    )
    later = [of_width(cells, width) for number, cells in rows if number > line + 1]
    has_types = rare_forms and _are_types(second, later)
    prefixed = [_PREFIXED.fullmatch(name) for name in names]
    if _are_types_and_flags(second, third, rows[3:]) or (has_types and not any(third)):
        layout = _layout(names, second, third, line + 3)
    elif has_types:
        layout = _layout(names, second, [], line + 2)
    elif rare_forms and _are_codes(second, later):
        layout = _coded_layout(names, second, line + 2)
    elif any(found and (found[1].strip("CDST") or all(prefixed)) for found in prefixed):
        bare = [found[2] if found else name for found, name in zip(prefixed, names, strict=True)]
        layout = _coded_layout(bare, [found[1] if found else "" for found in prefixed], line + 1)
    else:
        return None
    last = layout.first_line - 1
    lines = f"Lines {line} to {last} give" if last > line else f"Line {line} gives"
    remarks.notes.append(f"{lines} the columns' names, types and roles.")
    return layout


def _are_types(cells: list[str], later: list[list[str]]) -> bool:
    """Each is a type, or lists the categories below it. Letters alone may be data or units."""
    columns = [{cell.strip() for cell in column} - {"", "?", "~"} for column in zip(*later, strict=True)]
    proven = False
    for cell, values in zip(cells, columns, strict=False):
        listed = {word.replace("\\ ", " ") for word in _BETWEEN_WORDS.split(cell)}
        is_list = len(listed) > 1 and bool(values) and values <= listed
        if cell in values or not (is_list or cell in _TYPES or not cell):
            return False
        proven |= is_list or cell in ("continuous", "discrete", "numeric", "string")
    return proven


def _are_codes(cells: list[str], later: list[list[str]]) -> bool:
    """As C, D and cD are. Letters in the data are none: they recur, or have no numbers under a C."""
    if not (later and all(re.fullmatch(_CODE, cell) or not cell for cell in cells)):
        return False
    columns = list(zip(cells, zip(*later, strict=True), strict=True))
    if any(code and code in values for code, values in columns):
        return False
    over_numbers = [any(map(is_number, values)) for code, values in columns if "C" in code]
    return all(over_numbers) and (
        any(len(code) == 2 for code in cells) or (bool(over_numbers) and "D" in cells)
    )


def _coded_layout(names: list[str], codes: list[str], first_line: int) -> Layout:
    """A code's capital is the type, and its small letter the role."""
    types, flags = [code.strip("cmiw").lower() for code in codes], [code.strip("CDST") for code in codes]
    return _layout(names, types, flags, first_line)


def _are_types_and_flags(types: list[str], flags: list[str], later: list[Row]) -> bool:
    """A type may also be a list of categories, and a flag a setting such as unit=cm."""
    words = [word for cell in flags for word in _BETWEEN_WORDS.split(cell) if word]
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
