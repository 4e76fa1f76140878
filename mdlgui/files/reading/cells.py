"""Cells as text: collecting them column by column, tidying them, and the marks that mean "missing"."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, islice
from typing import Any, TypeAlias

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.errors import InputError
from mdlgui.engine.base.monitor import Monitor
from mdlgui.files.reading.limits import check_size

Row: TypeAlias = tuple[int, list[str]]  # the line number, from 1, and the cells

_SHEET_ERRORS = (
    *("#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!", "#SPILL!", "#CALC!"),
    *("#N/D", "#NV", "#VALOR!"),
)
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
# A wide table's blocks have few rows, and their chunks are joined up to this many characters.
_FEW_ROWS, _SHORT_CHUNK = 500, 8000


def tidy(cell: str) -> str:
    """One spelling for cells that look the same: single spaces, composed accents, nothing invisible."""
    if not cell.isprintable():
        cell = _INVISIBLE.sub("", cell)
    return unicodedata.normalize("NFC", " ".join(cell.split()))


@dataclass(frozen=True)
class ColumnCells:
    """Each column is a list of chunks: strings that hold many cells, one to a line.

    That takes a byte for each character, where a string for each cell would take fifty more.
    `lines` gives each row's line number.
    """

    columns: list[list[str]]
    lines: Array


@dataclass(frozen=True)
class RowBlock:
    """Many rows of data at once: their line numbers, and one chunk for each column."""

    lines: Array  # int64
    chunks: list[str]


def collect(rows: Iterable[Row | RowBlock], width: int, name: str, monitor: Monitor) -> ColumnCells:
    """Every row has `width` cells."""
    check_size(name, 0, width)
    columns: list[list[str]] = [[] for _ in range(width)]
    lines: list[Array] = []
    count = 0
    for block in _in_blocks(rows, max(16, min(500, 50_000 // width))):
        lines.append(block.lines)
        count += len(block.lines)
        check_size(name, count, width)
        for chunks, chunk in zip(columns, block.chunks, strict=True):
            if chunks and len(block.lines) < _FEW_ROWS and len(chunks[-1]) < _SHORT_CHUNK:
                chunks[-1] = f"{chunks[-1]}\n{chunk}"
            else:
                chunks.append(chunk)
        monitor.check()
    if not lines:
        raise InputError(f"{name} has column names but no rows of data.")
    return ColumnCells(columns, np.concatenate(lines))


def chunk_of(cells: Sequence[str]) -> str:
    chunk = "\n".join(cells)
    return chunk if chunk.count("\n") < len(cells) else "\n".join(map(tidy, cells))


def _in_blocks(rows: Iterable[Any], size: int) -> Iterator[RowBlock]:
    """Gathers each run of single rows into blocks of up to `size`."""
    for kind, run in groupby(rows, type):
        if kind is RowBlock:
            yield from run
        while single := list(islice(run, size)):
            lines, records = zip(*single, strict=True)
            yield RowBlock(
                np.array(lines, np.int64), [chunk_of(cells) for cells in zip(*records, strict=True)]
            )
