"""Numbers as people write them. The decimal mark is settled for a whole column, never for one cell.

A column's cells come as `chunks`: strings that hold some thousands of cells, one to a line.
"""

import math
import re
import unicodedata
from collections import Counter
from dataclasses import dataclass

import numpy as np
from fastnumbers import try_array

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.monitor import Monitor

_UNIT = r"%|°[CF]?|R?\$|[€£¥₹]"
_DRESSED = re.compile(
    rf"(?P<open>\()?(?P<sign>[-+]?)(?P<before>{_UNIT})? ?(?P<body>[-+]?[\d.,][\d.,' ]*?(?:[eE][-+]?\d+)?)"
    rf" ?(?P<after>{_UNIT})?(?(open)\)|(?P<minus>-?))"
)
_LOOKALIKES = str.maketrans({"−": "-", "–": "-", "’": "'", "\0": None})


def _body(decimal: str, thousands: str) -> re.Pattern[str]:
    whole = rf"\d+|[1-9]\d{{0,2}}(?P<mark>[{thousands}' ])(?:\d{{2,3}}(?P=mark))*\d{{3}}"
    if thousands == ".":  # 10.03.200 is no number; groups of two are Indian, and go with commas
        whole = whole.replace("{2,3}", "{3}")
    return re.compile(rf"[-+]?(?:(?:{whole})(?:[{decimal}]\d*)?|[{decimal}]\d+)(?:[eE][-+]?\d+)?")


_BODY = {".": _body(".", ","), ",": _body(",", ".")}
# The cells that both marks can read, with different results: 4,500 and 4.500.
AMBIGUOUS = re.compile(r"(?<![\d.,])[1-9]\d{0,2}[.,]\d{3}(?![\d.,eE])")


def parse_number(cell: str, decimal: str, whole_percents: bool = False) -> tuple[float, str] | None:
    """The value and its unit sign ('' if none), or None if the cell is no number with this decimal mark.

    80% is 0.8, as in a spreadsheet, or with `whole_percents` 80.
    """
    if not cell.isascii() or "\0" in cell:
        # NFKC mends full-width digits and no-break spaces, but would make 10² into 102.
        if any(unicodedata.category(letter) == "No" for letter in cell):
            return None
        cell = unicodedata.normalize("NFKC", cell).translate(_LOOKALIKES)
    dressed = _DRESSED.fullmatch(cell.strip()) if len(cell) < 400 else None
    if dressed is None or (body := _BODY[decimal].fullmatch(dressed["body"])) is None:
        return None
    signs = [dressed["open"], dressed["sign"], dressed["minus"], body[0][0] in "+-"]
    if sum(map(bool, signs)) > 1:
        return None
    digits = (body[0].replace(body["mark"], "") if body["mark"] else body[0]).replace(decimal, ".")
    unit = dressed["before"] or dressed["after"] or ""
    if unit == "%" and not whole_percents:  # moving the point is exact, where dividing would round twice
        mantissa, _, exponent = digits.lower().partition("e")
        digits = f"{mantissa}e{int(exponent or 0) - 2}"
    value = float(digits)
    negative = dressed["open"] or dressed["minus"] or dressed["sign"] == "-"
    return -value if negative else value, unit


def is_number(cell: str) -> bool:
    return cell.isdecimal() or parse_number(cell, ".") is not None or parse_number(cell, ",") is not None


def proven_decimal(chunks: list[str], monitor: Monitor) -> str | None:
    """The mark that most of the first cells that only one mark can read call for; None if there are none."""
    votes: Counter[str] = Counter()
    for chunk in chunks:
        monitor.check()
        if "." in chunk or "," in chunk:
            for cell in chunk.split("\n"):
                if ("." in cell or "," in cell) and not AMBIGUOUS.search(cell):
                    votes.update(mark for mark in ".," if parse_number(cell, mark))
                    if votes.total() >= 25:
                        return votes.most_common(1)[0][0]
    return votes.most_common(1)[0][0] if votes else None


@dataclass(frozen=True, eq=False)
class Numbers:
    """`values` is (rows,), NaN for a missing or stray cell. `strays` maps rows to cells that are neither."""

    values: Array
    strays: dict[int, str]
    units: Counter[str]


def read_numbers(
    chunks: list[str], decimal: str, missing: frozenset[str], monitor: Monitor, whole_percents: bool = False
) -> Numbers:
    """`missing` holds the missing marks in lower case.

    A library reads each chunk's plain numbers in one call. Only what it leaves is looked at here.
    """
    parts: list[Array] = []
    strays: dict[int, str] = {}
    units: Counter[str] = Counter()
    done = 0
    for chunk in chunks:
        monitor.check()
        values, rows, others = _plain_numbers(chunk, decimal)
        written = {cell for cell in set(others) if cell.strip().casefold() not in missing}
        for row, cell in zip(rows, others, strict=True) if written else ():
            if cell not in written:
                continue
            number = parse_number(cell.strip(), decimal, whole_percents)
            if number and math.isfinite(number[0]):
                values[row] = number[0]
                units[number[1]] += 1
            else:
                values[row] = np.nan
                strays[done + row] = cell.strip()
        parts.append(values)
        done += len(values)
    del units[""]
    return Numbers(np.concatenate(parts), strays, units)


def _plain_numbers(chunk: str, decimal: str) -> tuple[Array, list[int], list[str]]:
    """A chunk's values, and the rows and the text of the cells that are no plain numbers."""
    # Spoil the cells that the library would misread: ², or 1.234 among decimal commas.
    plain = chunk if chunk.isascii() else chunk.encode("ascii", "replace").decode()
    if decimal == "," and ("," in plain or "." in plain):
        plain = plain.replace(".", "!").replace(",", ".")
    cells = chunk.split("\n")
    values = try_array(cells if plain is chunk else plain.split("\n"), on_fail=np.nan)
    rows = np.flatnonzero(~np.isfinite(values)).tolist()
    return values, rows, [cells[row] for row in rows]
