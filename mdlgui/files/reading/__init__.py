"""Reading tables from files and pasted text. A file's content tells its format, whatever its extension."""

import os
from pathlib import Path

from mdlgui.engine.base.errors import InputError
from mdlgui.engine.base.monitor import SILENT, Monitor
from mdlgui.engine.data.table import Table
from mdlgui.engine.experiment import ReadOptions
from mdlgui.files.reading.content import decode, read_bytes, refuse_other_formats
from mdlgui.files.reading.formats.arff import is_arff, read_arff
from mdlgui.files.reading.formats.delimited import read_delimited
from mdlgui.files.reading.formats.idx import has_idx_name, read_idx
from mdlgui.files.reading.formats.spreadsheet import is_workbook, read_workbook


def read_table(
    path: Path, options: ReadOptions, monitor: Monitor = SILENT, inputs_only: bool = False
) -> Table:
    """Read a file, or a folder of IDX files, which with `inputs_only` need no labels."""
    _check(options)
    if os.path.isdir(path) or has_idx_name(path):
        return read_idx(path, monitor, inputs_only)
    data = read_bytes(path, monitor.part(0, 0.1))
    monitor = monitor.part(0.1, 1, f"reading {path.name}")
    if is_workbook(data):
        return read_workbook(data, path.name, options, monitor)
    refuse_other_formats(data, path.name)
    text = decode(data, path.name, options.encoding)
    del data
    return read_pasted(text, path.name, options, monitor)


def read_pasted(text: str, name: str, options: ReadOptions, monitor: Monitor = SILENT) -> Table:
    _check(options)
    return (read_arff if is_arff(text) else read_delimited)(text, name, options, monitor)


def _check(options: ReadOptions) -> None:
    if options.decimal not in (None, ".", ","):
        raise InputError("The decimal mark must be a point or a comma.")
    if not 0 <= (options.skip_rows or 0) < 2**31:
        raise InputError("The number of lines to skip must be 0 or more, and within the file.")
