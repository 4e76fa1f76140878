"""Reading tables from files and pasted text. A file's content tells its format, whatever its extension."""

import os
from dataclasses import replace
from pathlib import Path

from mdlgui.engine.base.errors import InputError
from mdlgui.engine.base.monitor import SILENT, Monitor
from mdlgui.engine.data.table import Table
from mdlgui.engine.experiment import DATE_ORDERS, ReadOptions
from mdlgui.files.reading.content import joined, read_blocks, refuse_other_formats
from mdlgui.files.reading.formats.archive import unzipped
from mdlgui.files.reading.formats.arff import is_arff, read_arff
from mdlgui.files.reading.formats.arrays import holds_arrays, read_arrays
from mdlgui.files.reading.formats.delimited import read_delimited
from mdlgui.files.reading.formats.idx import has_idx_name, read_idx
from mdlgui.files.reading.formats.libsvm import is_libsvm, read_libsvm
from mdlgui.files.reading.formats.records import is_json, read_records
from mdlgui.files.reading.formats.spreadsheet import is_workbook, read_workbook
from mdlgui.files.reading.remarks import Remarks, quoted
from mdlgui.files.reading.targets import likely_targets
from mdlgui.files.reading.text import Text, decode


def read_table(
    path: Path, options: ReadOptions, monitor: Monitor = SILENT, inputs_only: bool = False
) -> Table:
    """Read a file, or a folder of IDX files, which with `inputs_only` need no labels."""
    _check(options)
    if os.path.isdir(path) or has_idx_name(path):
        return read_idx(path, monitor, inputs_only)
    blocks, member = unzipped(read_blocks(path, monitor.part(0, 0.1)), path.name, monitor.quiet())
    monitor = monitor.part(0.1, 1, f"reading {path.name}")
    start = blocks[0][:1000] if blocks else b""
    if holds_arrays(start):
        return _finished(read_arrays(blocks, path.name, options, monitor), options)
    if is_workbook(start):
        return _finished(read_workbook(joined(blocks), path.name, options, monitor), options)
    refuse_other_formats(start, path.name)
    remarks = Remarks([f"Read {quoted(member)} from the zip file."] if member else [])
    text = decode(blocks, path.name, options, remarks, monitor)
    return remarks.attach(_read_text(text, path.name, options, monitor))


def read_pasted(text: str, name: str, options: ReadOptions, monitor: Monitor = SILENT) -> Table:
    _check(options)
    return _read_text(Text.of([text], name, monitor), name, options, monitor)


def _read_text(text: Text, name: str, options: ReadOptions, monitor: Monitor) -> Table:
    try:
        if is_json(text):
            return _finished(read_records(text, name, options, monitor), options)
        if is_arff(text):
            return _finished(read_arff(text, name, options, monitor), options, ends_with_target=True)
        if options.separator is None and is_libsvm(text, monitor):
            return _finished(read_libsvm(text, name, options, monitor), options)
        return _finished(read_delimited(text, name, options, monitor), options)
    finally:
        text.release()


def _finished(table: Table, options: ReadOptions, ends_with_target: bool = False) -> Table:
    """The guess at the target is kept with the table, so that a saved project's never changes."""
    return replace(table, read_with=options, likely_targets=likely_targets(table, ends_with_target))


def _check(options: ReadOptions) -> None:
    if options.decimal not in (None, ".", ","):
        raise InputError("The decimal mark must be a point or a comma.")
    if options.date_order not in (None, *DATE_ORDERS):
        raise InputError("The date order must be day-first, month-first or year-first.")
    if not 0 <= (options.skip_rows or 0) < 2**31:
        raise InputError("The number of lines to skip must be 0 or more, and within the file.")
