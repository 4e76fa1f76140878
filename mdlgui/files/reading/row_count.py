"""Accounting for every row of a file to predict, so that the predictions line up with it."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from mdlgui.engine.data.table import Table
from mdlgui.files.reading.cells import Row, RowBlock
from mdlgui.files.reading.layout import Layout, filled


class RowFault(NamedTuple):
    """A `warning` about all such {rows}, and the `note` that one of them gets in the predictions."""

    warning: str
    note: str


def of_width(cells: list[str], width: int) -> list[str]:
    return cells if len(cells) == width else (cells + [""] * width)[:width]


@dataclass
class RowCount:
    """Rows are numbered from the line under the names. A blank one has a number too, as in a spreadsheet."""

    total: int = 0
    blank: list[int] = field(default_factory=list)
    unreadable: dict[int, str] = field(default_factory=dict)

    def readable(
        self, rows: Iterable[Row | RowBlock], layout: Layout, fault_of: Callable[[list[str]], RowFault | None]
    ) -> Iterator[Row | RowBlock]:
        """Every row that has a cell in it. One that cannot be read stays, as a row of missing values."""
        width = len(layout.header)
        for row in rows:
            if isinstance(row, RowBlock):
                self.total += len(row.lines)
                yield row
                continue
            self.total += 1
            line, cells = row
            if not filled(cells):
                self.blank.append(self.total)
                continue
            if fault := fault_of(cells):
                self.unreadable[self.total] = fault.note
            elif line in layout.headings:
                self.unreadable[self.total] = "it has words in place of all its numbers"
            yield line, of_width([] if self.total in self.unreadable else cells, width)

    def attach(self, table: Table) -> Table:
        numbers = np.delete(np.arange(1, self.total + 1), np.array(self.blank, int) - 1)
        return replace(table, row_numbers=numbers, unreadable=tuple(self.unreadable.items()))
