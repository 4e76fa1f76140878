"""Numbers as people write them. The decimal mark is settled for a whole column, never for one cell.

A column's cells come as `pieces`: strings that hold some thousands of cells, one to a line.
"""

import math
import re
import unicodedata
from collections import Counter
from dataclasses import dataclass

import numpy as np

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


def parse_number(cell: str, decimal: str) -> tuple[float, str] | None:
    """The value and its unit sign ('' if none), or None if the cell is no number with this decimal mark."""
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
    value = float((body[0].replace(body["mark"], "") if body["mark"] else body[0]).replace(decimal, "."))
    negative = dressed["open"] or dressed["minus"] or dressed["sign"] == "-"
    return -value if negative else value, dressed["before"] or dressed["after"] or ""


def is_number(cell: str) -> bool:
    return cell.isdecimal() or parse_number(cell, ".") is not None or parse_number(cell, ",") is not None


def proven_decimal(pieces: list[str], monitor: Monitor) -> str | None:
    """The mark that most of the first cells that only one mark can read call for; None if there are none."""
    votes: Counter[str] = Counter()
    for piece in pieces:
        monitor.check()
        if "." in piece or "," in piece:
            for cell in piece.split("\n"):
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


def read_numbers(pieces: list[str], decimal: str, missing: frozenset[str], monitor: Monitor) -> Numbers:
    """`missing` holds the missing marks in lower case.

    numpy reads a whole piece at once, if it holds only plain numbers and gaps written as earlier ones were.
    """
    parts: list[Array] = []
    strays: dict[int, str] = {}
    units: Counter[str] = Counter()
    gaps: set[str] = set()  # the missing marks met so far, exactly as written
    done = 0
    for piece in pieces:
        monitor.check()
        values = _plain_values(piece, decimal, gaps)
        if values is None:
            cells = piece.split("\n")
            values = np.array([_float_or_nan(cell) for cell in _with_points(piece, decimal).split("\n")])
            for row in np.flatnonzero(~np.isfinite(values)).tolist():
                values[row] = np.nan
                cell = cells[row].strip()
                if cell.casefold() in missing:
                    gaps.add(cells[row])
                elif (number := parse_number(cell, decimal)) and math.isfinite(number[0]):
                    values[row] = number[0]
                    units[number[1]] += 1
                else:
                    strays[done + row] = cell
        parts.append(values)
        done += len(values)
    del units[""]
    return Numbers(np.concatenate(parts), strays, units)


def _with_points(piece: str, decimal: str) -> str:
    """Spoils the cells that float() would misread: 1_000, and 1.234 among decimal commas."""
    plain = piece.replace("_", "!")
    return plain.replace(".", "!").replace(",", ".") if decimal == "," else plain


def _plain_values(piece: str, decimal: str, gaps: set[str]) -> Array | None:
    """None unless every cell is a finite plain number or one of `gaps`."""
    if "|" in piece:
        return None
    # Cells become one line, |1.5|NA|2|. Neighbouring gaps share a bar, so replacing takes two rounds.
    line = "|" + piece.replace("\n", "|") + "|"
    for gap in (*gaps, *gaps):
        line = line.replace(f"|{gap}|", "|+NaN|")
    try:
        values = np.loadtxt([_with_points(line[1:-1], decimal) or "?"], delimiter="|", comments=None, ndmin=1)
    except ValueError:
        return None
    not_finite = np.count_nonzero(~np.isfinite(values))
    return values if not not_finite or not_finite == line.count("+NaN") else None


def _float_or_nan(cell: str) -> float:
    try:
        return float(cell)
    except ValueError:
        return math.nan
