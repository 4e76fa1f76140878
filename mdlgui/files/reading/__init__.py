"""Reading tables from files and pasted text."""

import csv
from pathlib import Path

import numpy as np

from mdlgui.engine.experiment import ReadOptions
from mdlgui.engine.monitor import SILENT, Monitor
from mdlgui.engine.table import Column, Table
from mdlgui.files.reading.content import read_bytes
from mdlgui.files.reading.idx import has_idx_name, read_idx


def read_table(path: Path, options: ReadOptions, monitor: Monitor = SILENT) -> Table:
    """Read a file, or a folder of IDX files."""
    if path.is_dir() or has_idx_name(path):
        return read_idx(path, monitor)
    return read_pasted(read_bytes(path, monitor).decode("utf-8-sig"), path.name, options, monitor)


def read_pasted(text: str, name: str, options: ReadOptions, monitor: Monitor = SILENT) -> Table:
    lines = [line for line in text.splitlines() if line.strip()]
    separator = max(",;\t ", key=lambda mark: lines[-1].count(mark) == lines[0].count(mark) > 0)
    rows = list(csv.reader(lines, delimiter=separator))
    rows = [list(row) for row in zip(*rows, strict=True)] if options.transpose else rows
    if rows[0][0].lstrip("-").replace(".", "").isdigit():
        rows.insert(0, [f"column {place + 1}" for place in range(len(rows[0]))])
    return Table(name, tuple(_column(title, cells) for title, *cells in zip(*rows, strict=True)))


def _column(name: str, cells: list[str]) -> Column:
    try:
        return Column(name, "numeric", np.array(["nan" if c in ("", "?", "NA") else c for c in cells], float))
    except ValueError:
        levels, codes = np.unique(cells, return_inverse=True)
        return Column(name, "categorical", codes.astype(np.int32), tuple(levels.tolist()))
