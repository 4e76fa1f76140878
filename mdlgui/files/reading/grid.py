"""From rows of cells, out of text or a spreadsheet, to a Table. Every row that is left out is counted."""

import re
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import chain, islice

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.errors import InputError
from mdlgui.engine.base.monitor import Monitor
from mdlgui.engine.data.table import Column, Table
from mdlgui.engine.experiment import ReadOptions
from mdlgui.files.reading.cells import Row, RowBlock, collect
from mdlgui.files.reading.columns import ColumnReader, chosen_kinds, column_names
from mdlgui.files.reading.doubts import doubts_about
from mdlgui.files.reading.formats.orange import declared_layout, with_roles
from mdlgui.files.reading.images import as_images
from mdlgui.files.reading.layout import (
    Layout,
    are_trained_names,
    extent,
    filled,
    find_layout,
    is_rule,
    sort_of,
    usual_width,
)
from mdlgui.files.reading.limits import MAX_COLUMNS, check_size
from mdlgui.files.reading.remarks import Remarks, counted, lines_named
from mdlgui.files.reading.row_count import RowCount, RowFault, of_width

SAMPLE_ROWS, SAMPLE_CELLS = 500, 40_000
FOOTER_ROWS = 30
SPACES = " "
_SUMMARY = re.compile(
    r"((grand |sub)?totals?|totais|sum|soma|summe|mean|average|avg|m[eé]dia|median|std\.?( ?dev)?)\b\W*",
    re.IGNORECASE,
)


def first_rows(rows: Iterator[Row]) -> list[Row]:
    """Takes enough rows to judge the table by, blank ones among them."""
    sample, count, cells = [], 0, 0
    for row in rows:
        sample.append(row)
        if any(row[1]):
            count, cells = count + 1, cells + len(row[1])
        if (count and len(sample) >= SAMPLE_ROWS) or (cells >= SAMPLE_CELLS and count >= 8):
            break
    return sample


@dataclass(frozen=True)
class Grid:
    """The steps from rows to a Table. `separator` is empty for a spreadsheet."""

    name: str
    options: ReadOptions
    separator: str
    monitor: Monitor
    remarks: Remarks = field(default_factory=Remarks)

    def start(self, rows: Iterator[Row]) -> tuple[Layout, Iterator[Row]]:
        """The layout, and the rows from its first line of data on."""
        if self.options.transpose:
            rows = self._transposed(rows)
        sample = first_rows(rows)
        written = [row for row in sample if filled(row[1])]
        if not written:
            skipped = f" below line {self.options.skip_rows}" if self.options.skip_rows else ""
            raise InputError(f"{self.name} is empty{skipped}.")
        check_size(self.name, 0, max(extent(cells) for _, cells in written))
        may_skip = self.options.skip_rows is None
        if self.options.skip_rows:
            self.remarks.notes.append(
                f"Skipped the first {counted(self.options.skip_rows, 'line')}, as asked."
            )
        spaced = self.separator == SPACES and not self.options.transpose
        plain = self.options.header is False or self.options.literal
        declared = (
            None if plain else declared_layout(written, self.remarks, not self.options.words_as_written)
        )
        header = self.options.header
        if header is None and are_trained_names(written[0][1], self.options):
            header, may_skip = True, False
        layout = declared or find_layout(
            written, self.name, header, may_skip, spaced, self.options.every_row, self.remarks
        )
        return layout, chain((row for row in sample if row[0] >= layout.first_line), rows)

    def table_of_rows(self, layout: Layout, rows: Iterator[Row | RowBlock]) -> Table:
        left_out: defaultdict[str, list[int]] = defaultdict(list)
        count = RowCount()
        if self.options.every_row:
            body = count.readable(rows, layout, partial(self._fault_of, layout))
        else:
            body = self._evened(self._without_footer(rows, layout, left_out), layout, left_out)
        cells = collect(body, len(layout.header), self.name, self.monitor)
        self.count_blank(len(left_out.pop("blank", ())))
        for fate, lines in left_out.items():
            self.remarks.warn(fate.format(rows=f"{counted(len(lines), 'row')} ({lines_named(lines)})"))
        kept = [
            position
            for position, chunks in enumerate(cells.columns)
            if layout.header[position].strip() or any(chunk.strip() for chunk in chunks)
        ]
        if empty := len(layout.header) - len(kept):
            self.remarks.notes.append(f"Skipped {counted(empty, 'empty column')}.")
        names = column_names([layout.header[position] for position in kept], self.remarks)
        reader = ColumnReader(self._options_for(layout, kept, names), cells.lines, self.remarks, self.monitor)
        usual_decimal = "," if self.separator == ";" else "." if self.separator == "," else ""
        columns = reader.guess_all(names, [cells.columns[position] for position in kept], usual_decimal)
        table = with_roles(self._table(columns), [layout.roles.get(position) for position in kept])
        return count.attach(table) if self.options.every_row else table

    def _options_for(self, layout: Layout, kept: list[int], names: list[str]) -> ReadOptions:
        """The kinds that the file declares come before the user's, which thus override them."""
        kinds = [(name, layout.kinds[at]) for at, name in zip(kept, names, strict=True) if at in layout.kinds]
        marks = (*self.options.missing_marks, *layout.missing_marks)
        return replace(self.options, kinds=(*kinds, *self.options.kinds), missing_marks=marks)

    def table_of_numbers(self, layout: Layout, matrix: Array, decimal: str) -> Table:
        """`matrix` is (rows, columns). `decimal` is the mark, or empty if no cell has one."""
        names = column_names(layout.header, self.remarks)
        kinds = chosen_kinds(names, self.options, self.remarks)
        reader = ColumnReader(self.options, (), self.remarks, self.monitor)
        columns = []
        for name, values in zip(names, matrix.T, strict=True):
            self.monitor.check()
            column = reader.of_values(name, values, kinds.get(name))
            columns.append(replace(column, notation=decimal))
        return self._table(columns, matrix)

    def count_blank(self, rows: int) -> None:
        if rows:
            self.remarks.notes.append(f"Skipped {counted(rows, 'blank row')}.")

    def _table(self, columns: list[Column], matrix: Array | None = None) -> Table:
        table = Table(self.name, tuple(columns))
        if images := as_images(table, matrix, self.monitor):
            return self.remarks.attach(images)
        self.remarks.warnings.extend(doubts_about(table, self.options))
        return self.remarks.attach(table)

    def _transposed(self, rows: Iterator[Row]) -> Iterator[Row]:
        written = list(islice((row for row in rows if filled(row[1])), MAX_COLUMNS + 1))
        if not written:
            return
        check_size(f"{self.name}, transposed,", 0, len(written))
        width = usual_width(written[:SAMPLE_ROWS])
        top = next((at for at, (_, cells) in enumerate(written) if len(filled(cells)) > 1 or width == 1), 0)
        if top:
            self.remarks.warn(f"Skipped {counted(written[top][0] - 1, 'line')} above the table.")
        width = max(extent(cells) for _, cells in written[top:])
        if short := [line for line, cells in written[top:] if len(cells) < width]:
            raise InputError(
                f"{self.name} cannot be transposed, because of the fewer than {width:,} cells on "
                f"{lines_named(short)}. Fill the gaps with '?', or skip a title.",
                option="--skip-rows",
            )
        self.remarks.notes.append("Transposed: each line of the file is a column.")
        for position in range(width):
            self.monitor.check()
            yield position + 1, [cells[position] for _, cells in written[top:]]

    def _without_footer(
        self, rows: Iterable[Row | RowBlock], layout: Layout, left_out: dict[str, list[int]]
    ) -> Iterator[Row | RowBlock]:
        """Also without blank rows. The last rows are held back until it is clear that they are data."""
        held: deque[Row] = deque()
        blank = left_out["blank"]
        empty_lines: list[int] = []
        for row in rows:
            if isinstance(row, RowBlock):
                yield from held
                held.clear()
                yield row
                continue
            if not (row[1] and (row[1][0].strip() or "".join(row[1]).strip())):
                (blank if len(row[1]) > 1 else empty_lines).append(row[0])
                continue
            if empty_lines:  # those at the very end are not worth a word
                blank.extend(empty_lines)
                empty_lines.clear()
            held.append(row)
            if len(held) > FOOTER_ROWS:
                yield held.popleft()
        last = list(held)
        while len(last) > 1 and _is_footer(last, len(layout.header)):
            left_out["Skipped {rows} of totals or notes below the table."].insert(0, last.pop()[0])
        yield from last

    def _evened(
        self, rows: Iterable[Row | RowBlock], layout: Layout, left_out: dict[str, list[int]]
    ) -> Iterator[Row | RowBlock]:
        width = len(layout.header)
        for row in rows:
            if isinstance(row, RowBlock):
                yield row
                continue
            line, cells = row
            if fault := self._fault_of(layout, cells):
                left_out[fault.warning].append(line)
                continue
            if len(cells) < (extent(layout.header) or width):
                fate = f"Filled {{rows}} of fewer than {width} cells with missing values at the end."
                left_out[fate].append(line)
            yield line, of_width(cells, width)

    def _fault_of(self, layout: Layout, cells: list[str]) -> RowFault | None:
        """Why these cells are no row of the table, if they are not."""
        width = len(layout.header)
        if cells == layout.header:
            return RowFault("Skipped {rows} where the column names are repeated.", "it repeats the names")
        if cells[0].startswith(("# ", "---", "===")) and _is_aside(cells, width):
            return RowFault("Skipped {rows} of comments or drawn lines.", "it is a comment or a drawn line")
        if len(cells) == width:
            return None
        # With spaces, nothing shows which cell is the absent one.
        short = len(cells) < (extent(layout.header) or width) and (
            self.separator == SPACES or len(cells) == 1
        )
        if short or extent(cells) > width:
            size = f"{'fewer' if short else 'more'} than the table's {width} cells"
            return RowFault(f"Left out {{rows}} with {size}.", f"it has {size}")
        return None


def _is_aside(cells: list[str], width: int) -> bool:
    comment = cells[0].startswith("#") and (len(cells) != width or len(filled(cells)) == 1)
    return comment or is_rule(cells)


def _is_footer(rows: list[Row], width: int) -> bool:
    """Is the last of these rows a note or a row of totals?"""
    (line_above, _), (line, cells) = rows[-2:]
    label, *rest = filled(cells)
    position = next(position for position, cell in enumerate(cells) if cell.strip())
    above = [other[position].strip() for _, other in rows[:-1] if position < len(other)]
    if sort_of(label) != "word" or label in above:
        return False
    if _SUMMARY.fullmatch(label):
        return all(sort_of(cell) != "word" for cell in rest)
    among_values = 2 * sum(sort_of(cell) == "value" for cell in above) > len(above)
    if rest:
        return len(cells) != width and among_values and sort_of(rest[0]) == "word"
    return width > 1 and (among_values or len(cells) == 1 or ":" in label or line > line_above + 1)
