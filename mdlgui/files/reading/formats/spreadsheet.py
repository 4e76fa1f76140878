"""Workbooks: xlsx, xls and ods."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, PasswordError, SheetVisibleEnum

from mdlgui.engine.base.errors import InputError
from mdlgui.engine.base.monitor import Monitor
from mdlgui.engine.data.table import Table, number_text
from mdlgui.engine.experiment import ReadOptions
from mdlgui.files.reading import limits
from mdlgui.files.reading.cells import Row
from mdlgui.files.reading.content import FORMATS
from mdlgui.files.reading.formats.delimited import read_delimited
from mdlgui.files.reading.grid import Grid

_ZIP, _OLE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"


def is_workbook(data: bytes) -> bool:
    return data.startswith((_ZIP, _OLE))


def read_workbook(data: bytes, name: str, options: ReadOptions, monitor: Monitor) -> Table:
    try:
        if data.startswith(_ZIP):
            _check_archive(data, name)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheet = _choose_sheet(book, name, options.sheet, monitor)
    except PasswordError:
        raise InputError(f"{name} is protected by a password. Save a copy without one.") from None
    except (CalamineError, zipfile.BadZipFile, zlib.error):
        raise InputError(f"{name} is damaged, or is not a spreadsheet. {FORMATS}") from None
    sheets = tuple(book.sheet_names)
    others = ", ".join(f"'{other}'" for other in sheets if other != sheet.name)
    rows = _rows(sheet, options.decimal or ".", monitor.part(0, 0.6))
    try:
        if sheet.width == 1 and any(mark in str(sheet.to_python(nrows=1)[0][0]) for mark in ",;\t"):
            # A CSV file that was opened with the wrong separator, then saved as a workbook.
            table = read_delimited("\n".join(cells[-1] for _, cells in rows), name, options, monitor)
        else:
            grid = Grid(name, options, "", monitor.part(0.6, 1))
            table = grid.table_of_rows(*grid.start(islice(rows, options.skip_rows, None)))
    except InputError as error:
        raise (
            InputError(f"Sheet '{sheet.name}': {error} Other sheets: {others}.") if others else error
        ) from None
    choice = [f"Sheet '{sheet.name}' is read. Others can be chosen (--sheet): {others}."]
    return replace(
        table,
        sheets=sheets,
        notes=(f"The table is on sheet '{sheet.name}'.", *table.notes),
        warnings=(*(choice if others and options.sheet is None else ()), *table.warnings),
    )


def _check_archive(data: bytes, name: str) -> None:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        members = archive.namelist()
        if sum(member.file_size for member in archive.infolist()) > limits.MAX_UNPACKED_BYTES:
            raise limits.too_many_bytes(name, "unpacks to", limits.MAX_UNPACKED_BYTES)
        if not any(member.startswith("xl/") or member == "content.xml" for member in members):
            raise InputError(f"{name} is a zip archive or a document, not a spreadsheet. Unpack it first.")
        for member in members:
            if member.startswith("xl/worksheets/"):
                with archive.open(member) as file:
                    corner = re.search(rb'<dimension ref="\w+:([A-Z]+)(\d+)"', file.read(4096))
                if corner:
                    columns = sum((letter - 64) * 26**power for power, letter in enumerate(corner[1][::-1]))
                    if columns * int(corner[2]) > limits.MAX_SHEET_CELLS:
                        raise InputError(
                            f"A sheet of {name} reaches cell {(corner[1] + corner[2]).decode()}, and the "
                            f"limit is {limits.MAX_SHEET_CELLS:,} cells. Copy the table to a new file, or "
                            "save it as CSV."
                        )


def _choose_sheet(book: CalamineWorkbook, name: str, wanted: str | None, monitor: Monitor) -> CalamineSheet:
    """The wanted one by name or number; else the first visible one that could hold a table."""
    if wanted is not None:
        known = {str(place): sheet for place, sheet in enumerate(book.sheet_names, 1)}
        known |= {sheet.strip().casefold(): sheet for sheet in book.sheet_names}
        if (chosen := known.get(wanted.strip().casefold())) is None:
            raise InputError(
                f"{name} has no sheet '{wanted}'. Its sheets are: {', '.join(book.sheet_names)}."
            )
        return book.get_sheet_by_name(chosen)
    small = []
    for about in sorted(book.sheets_metadata, key=lambda about: about.visible != SheetVisibleEnum.Visible):
        monitor.check()
        sheet = book.get_sheet_by_name(about.name)
        if sheet.height > 2 and sheet.width > 1:
            return sheet
        small.append(sheet)
    if not small:
        raise InputError(f"{name} has no sheets.")
    return max(small, key=lambda sheet: sheet.height * sheet.width)


def _rows(sheet: CalamineSheet, decimal: str, monitor: Monitor) -> Iterator[Row]:
    def text(cell: object) -> str:
        if isinstance(cell, bool):
            return str(cell).upper()
        if not isinstance(cell, float):
            return str(cell)
        written = number_text(cell)
        # A stored number is never ambiguous, so 1.234 is passed on as 1.2340.
        return (written + ("0" if written[-4:-3] == "." and "e" not in written else "")).replace(".", decimal)

    if sheet.end is not None:
        for line, cells in enumerate(sheet.iter_rows(), 1):
            if line % 100 == 0:
                monitor.advance(line / (sheet.end[0] + 1))
            yield line, [text(cell) for cell in cells]
