"""Merged cells of a workbook. The file holds their value once, in the top left cell."""

import io
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from typing import IO, Any, TypeAlias
from xml.etree import ElementTree

from python_calamine import CalamineSheet

from mdlgui.engine.base.monitor import Monitor

Merged: TypeAlias = tuple[tuple[int, int], tuple[int, int]]  # (top, left) and (bottom, right), from 0

_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"


def is_ods(data: bytes) -> bool:
    return data.startswith(b"PK") and "content.xml" in zipfile.ZipFile(io.BytesIO(data)).namelist()


def merged_ranges(sheet: CalamineSheet, data: bytes, monitor: Monitor) -> list[Merged]:
    """calamine lists them for xlsx and xls, but not for ods."""
    if not is_ods(data):
        return sheet.merged_cell_ranges or []
    with zipfile.ZipFile(io.BytesIO(data)).open("content.xml") as content:
        return _in_ods(content, sheet.name, monitor)


def _in_ods(content: IO[bytes], sheet: str, monitor: Monitor) -> list[Merged]:
    def count(element: ElementTree.Element, what: str) -> int:
        return int(element.get(f"{_TABLE}number-{what}", 1))

    found: list[Merged] = []
    top = 0
    for _, element in ElementTree.iterparse(content):
        if element.tag == f"{_TABLE}table":
            if element.get(f"{_TABLE}name") == sheet:
                return found
            found, top = [], 0
        elif element.tag == f"{_TABLE}table-row":
            monitor.check()
            left = 0
            for cell in element:
                height, width = count(cell, "rows-spanned"), count(cell, "columns-spanned")
                if height * width > 1:
                    found.append(((top, left), (top + height - 1, left + width - 1)))
                left += count(cell, "columns-repeated")
            top += count(element, "rows-repeated")
            element.clear()
    return []


def unmerged_rows(sheet: CalamineSheet, ranges: list[Merged]) -> Iterator[list[Any]]:
    """The rows, with a merged cell's value in every cell that it covers.

    A wide cell that is alone in its row is a title or a note, and stays one cell.
    """
    offset = sheet.start[1] if sheet.start else 0  # the rows begin at the first column in use
    starting = defaultdict(list)
    for (top, left), (bottom, right) in ranges:
        if 0 <= left - offset < sheet.width:
            starting[top].append((bottom, range(left - offset, min(right - offset + 1, sheet.width))))
    spreading: list[tuple[int, range, Any]] = []
    for row, values in enumerate(sheet.iter_rows()):
        spreading = [merged for merged in spreading if merged[0] >= row]
        for bottom, positions in starting.get(row, ()):
            alone = len(positions) > 1 and not spreading and sum(value != "" for value in values) == 1
            if not alone:
                spreading.append((bottom, positions, values[positions[0]]))
        for _, positions, value in spreading:
            for position in positions:
                values[position] = value
        yield values
