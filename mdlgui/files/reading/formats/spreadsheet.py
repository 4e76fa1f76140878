"""Workbooks: xlsx, xls and ods."""

import io
import re
import zipfile
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import islice
from posixpath import basename
from typing import IO
from xml.etree import ElementTree

import numpy as np
from python_calamine import CalamineSheet, CalamineWorkbook, PasswordError, SheetVisibleEnum

from mdlgui.engine.base.errors import InputError, damage_reported
from mdlgui.engine.base.monitor import Monitor
from mdlgui.engine.base.notes import Note
from mdlgui.engine.data.table import Table, number_text
from mdlgui.engine.experiment import ReadOptions
from mdlgui.files.reading import limits
from mdlgui.files.reading.cells import Row
from mdlgui.files.reading.content import FORMATS
from mdlgui.files.reading.formats.delimited import read_delimited
from mdlgui.files.reading.formats.merged_cells import Merged, is_ods, merged_ranges, unmerged_rows
from mdlgui.files.reading.grid import Grid
from mdlgui.files.reading.remarks import counted
from mdlgui.files.reading.text import Text

_ZIP, _OLE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_DIMENSION = re.compile(rb'dimension ref="(?:\w+:)?([A-Z]+)(\d+)"')
_FILLED_CELL = re.compile(rb'c (?:[^<>]* )?r="([A-Z]+)(\d+)"[^<>]*(?<!/)>\s*<(?!/)')


def is_workbook(data: bytes) -> bool:
    return data.startswith((_ZIP, _OLE))


def read_workbook(data: bytes, name: str, options: ReadOptions, monitor: Monitor) -> Table:
    with damage_reported(f"{name} is damaged, or is not a spreadsheet. {FORMATS}"):
        too_large = _check_archive(data, name, monitor) if data.startswith(_ZIP) else {}
        try:
            book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        except PasswordError:
            raise InputError(f"{name} is protected by a password. Save a copy without one.") from None

        def load(sheet: str) -> CalamineSheet:
            if sheet in too_large:
                raise too_large[sheet]
            return book.get_sheet_by_name(sheet, load_merged_cells=not is_ods(data))

        sheet = _choose_sheet(book, name, options.sheet, load, monitor)
        merged = [] if options.literal else merged_ranges(sheet, data, monitor)
    sheets = tuple(book.sheet_names)
    others = ", ".join(f"'{other}'" for other in sheets if other != sheet.name)
    rows = _rows(sheet, merged, name, options.decimal or ".", monitor.part(0, 0.6))
    try:
        if sheet.width == 1 and any(mark in str(sheet.to_python(nrows=1)[0][0]) for mark in ",;\t"):
            # A CSV file that was opened with the wrong separator, then saved as a workbook.
            table = read_delimited(
                Text.of((cells[-1] + "\n" for _, cells in rows), name), name, options, monitor
            )
        else:
            grid = Grid(name, options, "", monitor.part(0.6, 1))
            table = grid.table_of_rows(*grid.start(islice(rows, options.skip_rows, None)))
    except InputError as error:
        raise (
            InputError(
                f"Sheet '{sheet.name}' is read, and not {others}. {error.message}", option=error.option
            )
            if others
            else error
        ) from None
    table = _with_whole_percents(table, options)
    choice = [
        Note(
            "reading",
            None,
            f"Sheet '{sheet.name}' is read. Others can be chosen: {others}.",
            option="--sheet",
        )
    ]
    notes = [f"The table is on sheet '{sheet.name}'."]
    if merged:
        notes.append(
            f"It has {counted(len(merged), 'merged cell')}, whose value counts for each row covered."
        )
    return replace(
        table,
        sheets=sheets,
        notes=(*notes, *table.notes),
        warnings=(*(choice if others and options.sheet is None else ()), *table.warnings),
    )


def _with_whole_percents(table: Table, options: ReadOptions) -> Table:
    """A workbook stores 80% as 0.8, where a project with `whole_percents` was trained on 80."""
    columns, warnings = list(table.columns), list(table.warnings)
    for at, column in enumerate(columns):
        wanted = column.name.casefold() in map(str.casefold, options.whole_percents)
        if wanted and column.kind == "numeric" and not (np.abs(column.values) > 1).any():
            columns[at] = replace(column, values=100 * column.values)
            warnings.append(
                Note(
                    "reading",
                    column.name,
                    f"In column '{column.name}', 0.8 is taken for 80%, which the project reads as 80.",
                )
            )
    return replace(table, columns=tuple(columns), warnings=tuple(warnings))


def _check_archive(data: bytes, name: str, monitor: Monitor) -> dict[str, InputError]:
    """The sheets that must not be loaded, by name: memory is taken for every cell up to the farthest."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        members = archive.namelist()
        if sum(member.file_size for member in archive.infolist()) > limits.MAX_UNPACKED_BYTES:
            raise limits.too_many_bytes(name, "unpacks to", limits.MAX_UNPACKED_BYTES)
        if not any(member.startswith("xl/") or member == "content.xml" for member in members):
            raise InputError(f"{name} is a zip archive or a document, not a spreadsheet. Unpack it first.")
        too_large = {}
        for sheet, member in _sheet_members(archive).items():
            with archive.open(member) as file:
                column, row = _far_corner(file, monitor)
            if _cells_up_to(column, row) > limits.MAX_SHEET_CELLS:
                too_large[sheet] = InputError(
                    f"The values on sheet '{sheet}' of {name} reach cell {column.decode()}{row}, and the "
                    f"limit is {limits.MAX_SHEET_CELLS:,} cells. Copy the table to a new file, "
                    "or save it as CSV."
                )
        return too_large


def _sheet_members(archive: zipfile.ZipFile) -> dict[str, str]:
    """Where an xlsx file keeps each sheet."""
    if "xl/workbook.xml" not in archive.namelist():
        return {}
    files = {basename(member): member for member in archive.namelist() if member.startswith("xl/worksheets/")}
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    members = {link.get("Id"): files.get(basename(link.get("Target", ""))) for link in links}
    return {
        sheet.get("name", ""): member
        for sheet in ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind(".//{*}sheet")
        for key, link in sheet.items()
        if key.endswith("}id") and (member := members.get(link))
    }


def _far_corner(file: IO[bytes], monitor: Monitor) -> tuple[bytes, int]:
    """The last column and row with a value, or a bound for them that is within the limit.

    A sheet states its own extent, but counts the cells that are only formatted.
    """
    unread = file.read(4096)
    stated = _DIMENSION.search(unread)
    if stated and _cells_up_to(stated[1], int(stated[2])) <= limits.MAX_SHEET_CELLS:
        return stated[1], int(stated[2])
    columns, row = {b"A"}, 1
    while unread:
        monitor.check()
        more = file.read(1 << 18)
        if cells := _FILLED_CELL.findall(unread + more[:500]):  # one may lie across the cut
            columns.update(letters for letters, _ in cells)
            row = max(row, int(cells[-1][1]))
        unread = more
    return max(columns, key=lambda letters: (len(letters), letters)), row


def _cells_up_to(column: bytes, row: int) -> int:
    width: int = sum((letter - ord("A") + 1) * 26**power for power, letter in enumerate(column[::-1]))
    return width * row


def _choose_sheet(
    book: CalamineWorkbook,
    name: str,
    wanted: str | None,
    load: Callable[[str], CalamineSheet],
    monitor: Monitor,
) -> CalamineSheet:
    """The wanted one by name or number; else the first visible one that could hold a table."""
    if wanted is not None:
        known = {str(position): sheet for position, sheet in enumerate(book.sheet_names, 1)}
        known |= {sheet.strip().casefold(): sheet for sheet in book.sheet_names}
        if (chosen := known.get(wanted.strip().casefold())) is None:
            raise InputError(
                f"{name} has no sheet '{wanted}'. Its sheets are: {', '.join(book.sheet_names)}."
            )
        return load(chosen)
    small = []
    for about in sorted(book.sheets_metadata, key=lambda about: about.visible != SheetVisibleEnum.Visible):
        monitor.check()
        sheet = load(about.name)
        if sheet.height > 2 and sheet.width > 1:
            return sheet
        small.append(sheet)
    if not small:
        raise InputError(f"{name} has no sheets.")
    return max(small, key=lambda sheet: sheet.height * sheet.width)


def _rows(
    sheet: CalamineSheet, merged: list[Merged], name: str, decimal: str, monitor: Monitor
) -> Iterator[Row]:
    def text(cell: object) -> str:
        if isinstance(cell, bool):
            return str(cell).upper()
        if not isinstance(cell, float):
            return str(cell)
        written = number_text(cell)
        # A stored number is never ambiguous, so 1.234 is passed on as 1.2340.
        return (written + ("0" if written[-4:-3] == "." and "e" not in written else "")).replace(".", decimal)

    if sheet.end is not None:
        for line, values in enumerate(unmerged_rows(sheet, merged), 1):
            if line % 100 == 0:
                monitor.advance(line / (sheet.end[0] + 1))
            cells = [text(value) for value in values]
            if max(map(len, cells), default=0) > limits.MAX_CELL_CHARACTERS:
                raise limits.too_long_a_cell(name, line)
            yield line, cells
