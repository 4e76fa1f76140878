"""From lines of delimited text to cells, once the separator is known.

A block of regular lines is split in one call. A block with anything else in it, such as a ragged row or a
line break inside quotes, goes row by row through the csv module, so that each oddity can be named.
"""

import csv
import re
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.errors import InputError
from mdlgui.engine.base.monitor import Monitor
from mdlgui.files.reading import limits
from mdlgui.files.reading.cells import Row, RowBlock
from mdlgui.files.reading.grid import FOOTER_ROWS, SPACES, Grid
from mdlgui.files.reading.images import pixel_rows
from mdlgui.files.reading.layout import Layout
from mdlgui.files.reading.text import Text

csv.field_size_limit(max(csv.field_size_limit(), limits.MAX_CELL_CHARACTERS))


@dataclass(frozen=True)
class CellSplitter:
    name: str
    separator: str
    quote: str

    def rows(self, lines: Iterable[str], first_line: int = 1) -> Iterator[Row]:
        latest = ""

        def fed() -> Iterator[str]:
            nonlocal latest
            for line in lines:
                latest = line.replace("\t", " ").strip() if self.separator == SPACES else line
                yield latest + "\n"

        reader = csv.reader(
            fed(), delimiter=self.separator, quotechar=self.quote, skipinitialspace=True, strict=True
        )
        number = first_line
        while True:
            try:
                for cells in reader:
                    yield number, cells
                    number = first_line + reader.line_num
                return
            except csv.Error as error:
                if "limit" in str(error):
                    raise limits.too_long_a_cell(self.name, number) from None
                if first_line + reader.line_num > number + 1 or latest.count(self.quote) % 2:
                    raise InputError(
                        f"Line {number} opens a quote ({self.quote}) that is not closed. "
                        "Correct it in the file."
                    ) from None
                yield number, self.leniently(latest)  # as in: "Big" Joe,3
                number += 1

    def leniently(self, line: str) -> list[str]:
        try:
            return next(
                csv.reader([line], delimiter=self.separator, quotechar=self.quote, skipinitialspace=True)
            )
        except csv.Error:  # a cell beyond the limit
            return line.split(self.separator)

    def body(self, text: Text, layout: Layout, monitor: Monitor) -> Iterator[Row | RowBlock]:
        """The rows of data, using up `text`. A block's last ones come singly, as they may be a footer."""
        blocks = text.blocks_after(layout.first_line - 1, monitor)
        no_data = self._lines_that_are_no_data(layout)
        waiting: deque[str] = deque()
        next_line = layout.first_line

        def single_lines() -> Iterator[str]:
            nonlocal next_line
            while True:
                if not waiting:  # a quoted cell runs on into the next block
                    if (more := next(blocks, None)) is None:
                        return
                    waiting.extend(more.split("\n"))
                next_line += 1
                yield waiting.popleft()

        for block in blocks:
            head, *tail = block.rsplit("\n", FOOTER_ROWS + 1)
            regular = len(block) <= limits.MAX_CELL_CHARACTERS and not no_data.search(f"\n{block}\n")
            regular &= not any(line >= next_line for line in layout.headings)
            if regular and (columns := self._columns(head, len(layout.header))):
                lines = np.arange(next_line, next_line + len(columns[0]), dtype=np.int64)
                yield RowBlock(lines, ["\n".join(cells) for cells in columns])
                next_line += len(lines)
            else:
                waiting.extend(head.split("\n"))
            waiting.extend(tail)
            for row in self.rows(single_lines(), next_line) if waiting else ():
                yield row
                if not waiting:
                    break
        text.release()

    def _lines_that_are_no_data(self, layout: Layout) -> re.Pattern[str]:
        """Finds blank rows, comments, drawn lines and repeated names, by how they start."""
        padding = rf"[ \t\xa0{re.escape(self.separator + self.quote)}]*+"
        names = [re.escape(name.strip()) for name in layout.header[:5] if name.strip()]
        starts = [r"\n", "# ", "---", "===", *([padding.join(names)] if names else [])]
        return re.compile(rf"\n{padding}(?:{'|'.join(starts)})")

    def _columns(self, block: str, width: int) -> list[list[str]] | None:
        """Each column's cells; None unless every line is one row of `width` cells."""
        if self.quote in block or self.separator == SPACES:
            return self._quoted_columns(block, width)
        # With all else taken out, a regular block is the same separators on every line.
        row = (self.separator * (width - 1) + "\n").encode()
        skeleton = block.encode(errors="replace").translate(None, bytes(set(range(256)) - set(row))) + b"\n"
        cells = block.replace("\n", self.separator).split(self.separator)
        if len(cells) % width or skeleton != row * (len(cells) // width):
            return None
        return [cells[position::width] for position in range(width)]

    def _quoted_columns(self, block: str, width: int) -> list[list[str]] | None:
        delimiter = None if self.separator == SPACES else self.separator
        after_space = rf"(?m)(^|{re.escape(self.separator)}) +{self.quote}"
        if delimiter and f" {self.quote}" in block and re.search(after_space, block):
            return None  # numpy does not see a quote after a space
        lines = block.split("\n")
        try:
            # A quote left open in the last line swallows the line that is added, and so shows in the count.
            cells = np.loadtxt(
                [*lines, lines[0]], object, comments=None, delimiter=delimiter, quotechar=self.quote, ndmin=2
            )
        except ValueError:
            return None
        return cells[:-1].T.tolist() if cells.shape == (len(lines) + 1, width) else None


def plain_numbers(text: Text, layout: Layout, grid: Grid) -> tuple[Array, str] | None:
    """(rows, columns), in uint8 if that holds it, and the decimal mark if a cell has one.

    None unless every cell of the data is a plain number.
    """
    width = len(layout.header)
    delimiter = None if grid.separator == SPACES else grid.separator
    parts: list[Array] = []
    rows = seen = blank = 0
    decimal = ""
    for block in text.blocks_after(layout.first_line - 1, grid.monitor):
        lines = block.split("\n")
        if written := next((len(lines) - back for back, line in enumerate(lines[::-1]) if line.strip()), 0):
            if (part := _block_of_numbers(lines[:written], block, delimiter, width)) is None:
                return None
            parts.append(part)
            rows += len(part)
            blank = seen + written - rows
            decimal = "." if "." in block else decimal
        seen += len(lines)
    if not parts or (blank and grid.options.every_row):  # the careful way numbers the rows
        return None
    grid.count_blank(blank)
    small = width > 100 and all(part.dtype == np.uint8 for part in parts)
    matrix = np.empty((rows, width), np.uint8 if small else float)
    while parts:  # from the end, so that each part is freed as soon as it is copied
        grid.monitor.check()
        part = parts.pop()
        matrix[rows - len(part) : rows] = part
        rows -= len(part)
    return matrix, decimal


def _block_of_numbers(lines: list[str], block: str, delimiter: str | None, width: int) -> Array | None:
    if len(block) > limits.MAX_CELL_CHARACTERS:
        return None  # the careful way sees whether one cell is that long
    if width > 100 and delimiter and (pixels := pixel_rows(lines, delimiter, width)) is not None:
        return pixels
    whole = not any(letter in block for letter in ".eEnN")  # integers are read twice as fast
    try:
        part = np.loadtxt(lines, np.int64 if whole else float, comments=None, delimiter=delimiter, ndmin=2)
    except ValueError:
        return None
    if part.shape[1] != width or not np.isfinite(part).all():
        return None
    return part.astype(np.uint8 if whole and 0 <= part.min() <= part.max() <= 255 else float)
