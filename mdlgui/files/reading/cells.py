"""Cells as text: collecting them column by column, tidying them, and the marks that mean "missing"."""

import re
import unicodedata
from array import array
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice
from typing import TypeAlias

from mdlgui.engine.base.errors import InputError
from mdlgui.engine.base.monitor import Monitor
from mdlgui.files.reading.limits import check_size

Row: TypeAlias = tuple[int, list[str]]  # the line number, from 1, and the cells

_SHEET_ERRORS = ("#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!", "#N/D", "#NV", "#VALOR!")
# Among words, the letter case counts (Na is sodium) and None or a dash may well be a category.
MISSING_WORDS = frozenset(("", "?", "NA", "N/A", "n/a", "NaN", "nan", "NULL", "null", "<NA>", *_SHEET_ERRORS))
MISSING_NUMBERS = frozenset(
    (
        *map(str.casefold, MISSING_WORDS),
        "none",
        "missing",
        "n.a.",
        "nat",
        "\\n",
        ".",
        "..",
        "-",
        "--",
        "–",
        "—",
    )
)

_INVISIBLE = re.compile("\x1b\\[[0-9;]*m|[\0-\x08\x0e-\x1f\x7f\u200b\ufeff]")
_PIECE_ROWS = 10_000


def tidy(cell: str) -> str:
    """One spelling for cells that look the same: single spaces, composed accents, nothing invisible."""
    if not cell.isprintable():
        cell = _INVISIBLE.sub("", cell)
    return unicodedata.normalize("NFC", " ".join(cell.split()))


@dataclass(frozen=True)
class ColumnCells:
    """Each column is a list of pieces: strings that hold many cells, one to a line.

    That takes a byte for each character, where a string for each cell would take fifty more.
    `lines` gives each row's line number.
    """

    columns: list[list[str]]
    lines: "array[int]"


def collect(rows: Iterable[Row], width: int, name: str, monitor: Monitor) -> ColumnCells:
    """Every row has `width` cells."""
    check_size(name, 0, width)
    columns: list[list[str]] = [[] for _ in range(width)]
    lines = array("q")
    rows, block_rows = iter(rows), max(16, min(500, 50_000 // width))
    while block := list(islice(rows, block_rows)):
        numbers, records = zip(*block, strict=True)
        lines.extend(numbers)
        check_size(name, len(lines), width)
        for pieces, cells in zip(columns, zip(*records, strict=True), strict=True):
            piece = "\n".join(cells)
            pieces.append(piece if piece.count("\n") < len(cells) else "\n".join(map(tidy, cells)))
    if not lines:
        raise InputError(f"{name} has column names but no rows of data.")
    step = _PIECE_ROWS // block_rows
    for pieces in columns:
        monitor.check()
        pieces[:] = ["\n".join(pieces[at : at + step]) for at in range(0, len(pieces), step)]
    return ColumnCells(columns, lines)
