"""CSV in which numbers stay numbers and text cannot become a spreadsheet formula."""

import codecs
import csv
import math
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.monitor import SILENT, Monitor
from mdlgui.engine.base.sheet import Cell
from mdlgui.engine.data.table import number_text
from mdlgui.files.atomic import atomic_write

_FORMULA = re.compile(r"'*\s*[=+\-@]")
_NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?")


def spreadsheet_text(cell: Cell) -> str:
    """Numbers in full, gaps empty, and an apostrophe before text that would be calculated.

    Such text that already has an apostrophe gets another, so that the labels =A and '=A stay apart.
    """
    if isinstance(cell, str):
        return f"'{cell}" if _FORMULA.match(cell) and not _NUMBER.fullmatch(cell) else cell
    if isinstance(cell, float):
        return "" if math.isnan(cell) else number_text(cell)
    return "" if cell is None else str(cell)


def write_csv(
    path: Path,
    header: Sequence[str],
    rows: Iterable[Iterable[Cell]],
    monitor: Monitor = SILENT,
    encoding: str = "utf-8-sig",
) -> None:
    """Excel needs the default's byte-order mark to show 'R²'; output meant for scripts uses 'utf-8'."""
    with atomic_write(path) as file:
        writer = csv.writer(codecs.getwriter(encoding)(file, "replace"))
        writer.writerow(map(spreadsheet_text, header))
        for row in rows:
            monitor.check()
            writer.writerow(map(spreadsheet_text, row))


def write_columns(path: Path, columns: Sequence[tuple[str, Array]], monitor: Monitor, encoding: str) -> None:
    """The same from named (rows,) arrays of numbers or of text objects, reporting progress."""
    count, step = len(columns[0][1]), max(1, 10_000 // len(columns))

    def rows() -> Iterator[tuple[Cell, ...]]:
        for start in range(0, count, step):
            monitor.advance(start / count, f"writing {path.name}")
            yield from zip(*(values[start : start + step].tolist() for _, values in columns), strict=True)

    write_csv(path, [name for name, _ in columns], rows(), encoding=encoding)
