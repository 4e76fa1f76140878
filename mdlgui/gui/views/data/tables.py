"""The Data tab's two tables: the cells, and one line about each column. Both fetch only what is seen."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QSize, Qt
from PySide6.QtGui import QFont, QKeyEvent
from PySide6.QtWidgets import (
    QAbstractItemView,
    QHeaderView,
    QMenu,
)

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.sheet import Cell, Sheet
from mdlgui.engine.data.dataset import ranks
from mdlgui.engine.data.overview import cell_text
from mdlgui.engine.data.table import Column, Table
from mdlgui.gui.overrides import called_by_qt
from mdlgui.gui.theme import theme_of
from mdlgui.gui.widgets.sheet_table import (
    ALIGN,
    DISPLAY,
    FONT,
    INK,
    LEFT,
    RIGHT,
    ROOT,
    TIP,
    Index,
    PlainTable,
    SheetTable,
)
from mdlgui.gui.widgets.text import tooltip

NAME, USE, ABOUT = range(3)
MEASURED_COLUMNS, WIDEST_NAME = 60, 190


class _CellsModel(QAbstractTableModel):
    def __init__(self, view: PlainTable) -> None:
        super().__init__(view)
        self.view = view
        self.columns: tuple[Column, ...] = ()
        self.rows = 0
        self.order: Array | None = None  # the table's row on each line, once it is sorted
        self.kept: Array | None = None  # (rows,) bool

    def row_on(self, line: int) -> int:
        return line if self.order is None else int(self.order[line])

    @called_by_qt
    def rowCount(self, parent: Index = ROOT) -> int:
        return self.rows

    @called_by_qt
    def columnCount(self, parent: Index = ROOT) -> int:
        return len(self.columns)

    def text(self, line: int, position: int) -> str:
        column = self.columns[position]
        return cell_text(column, column.values[self.row_on(line)])

    @called_by_qt
    def data(self, index: Index, role: int = DISPLAY) -> Any:
        if role == DISPLAY:
            indent = (
                "   " if self.columns[index.column()].coded else ""
            )  # or it would touch a number on its left
            return indent + (self.text(index.row(), index.column()) or "missing")
        if role == ALIGN:
            return None if self.columns[index.column()].coded else RIGHT
        left_out = self.kept is not None and not self.kept[self.row_on(index.row())]
        if role == FONT and left_out:
            font = QFont(self.view.font())
            font.setStrikeOut(True)
            return font
        if role == INK and (left_out or not self.text(index.row(), index.column())):
            return theme_of(self.view).colour("muted")
        return tooltip(self.text(index.row(), index.column())[:1000]) if role == TIP else None

    @called_by_qt
    def headerData(self, section: int, orientation: Qt.Orientation, role: int = DISPLAY) -> Any:
        if orientation == Qt.Orientation.Vertical:
            return str(self.row_on(section) + 1) if role == DISPLAY else None
        column = self.columns[section]
        if role == ALIGN:
            return LEFT if column.coded else RIGHT
        return {DISPLAY: "  " * column.coded + column.name, TIP: tooltip(column.name)}.get(role)


class _Header(QHeaderView):
    @called_by_qt
    def sizeHint(self) -> QSize:
        """Qt would ask the model about two hundred sections, and here one tells as much."""
        return self.sectionSizeFromContents(0) if self.count() else QSize(0, 0)


def sorted_rows(column: Column, descending: bool) -> Array:
    """Gaps come last either way, and equal cells keep their order."""
    keys = ranks(column, column.order) if column.order else column.values.astype(float)
    return np.argsort(np.where(column.missing(), np.nan, -keys if descending else keys), kind="stable")


class CellsTable(PlainTable):
    """A click on a column's name asks for a sort: rising, then falling, then the file's order again."""

    def __init__(self) -> None:
        super().__init__(_Header)
        self._model = _CellsModel(self)
        self.setModel(self._model)
        self.setAccessibleName("The rows of the data")
        # With whole rows or columns selected, Qt's headers would visit every one of a million cells.
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectItems)
        self.horizontalHeader().setTextElideMode(Qt.TextElideMode.ElideRight)
        self.horizontalHeader().setSortIndicatorShown(True)
        self.horizontalHeader().setSortIndicatorClearable(True)
        self.horizontalHeader().setSectionsClickable(True)
        self.horizontalHeader().sectionPressed.disconnect()  # it would select a million cells
        self.verticalHeader().show()

    def row_on(self, line: int) -> int:
        return self._model.row_on(line)

    def show_order(self, order: Array | None) -> None:
        self._model.order = order
        self.verticalHeader().viewport().update()
        self.viewport().update()

    def show_kept(self, source_rows: Array) -> None:
        self._model.kept = np.zeros(self._model.rows, bool)
        self._model.kept[source_rows] = True
        self.viewport().update()

    def show_table(self, table: Table) -> None:
        model, measure = self._model, self.fontMetrics().horizontalAdvance
        model.beginResetModel()
        model.columns, model.rows, model.order, model.kept = table.columns, table.rows, None, None
        model.endResetModel()
        self.horizontalHeader().setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        self.verticalHeader().setFixedWidth(measure(str(table.rows)) + 16)
        self.horizontalHeader().setDefaultSectionSize(measure("pixel000") + 20)
        sample = range(0, table.rows, table.rows // 10 + 1)
        for position, column in enumerate(table.columns[:MEASURED_COLUMNS]):
            texts = (column.name, "missing", *(model.text(row, position) for row in sample))
            self.setColumnWidth(position, min(max(measure(text[:60]) for text in texts) + 28, 260))

    def show_column(self, position: int) -> None:
        self.scrollTo(self._model.index(max(self.rowAt(0), 0), position))


class ColumnLine(NamedTuple):
    name: str
    use: str
    about: str


class ColumnsTable(SheetTable):
    """A line for each column. A click on its use, or Enter, opens the menu that `menu_for` its name gives."""

    def __init__(self, menu_for: Callable[[str], QMenu]) -> None:
        super().__init__()
        self._menu_for = menu_for
        self.lines: list[ColumnLine] = []
        self.horizontalHeader().hide()
        self.horizontalHeader().setStretchLastSection(True)
        self.clicked.connect(lambda index: self._offer(index.row()) if index.column() == USE else None)

    @property
    def current(self) -> str | None:
        row = self.currentIndex().row()
        return self.lines[row].name if 0 <= row < len(self.lines) else None

    def show_lines(self, lines: list[ColumnLine], current: str) -> None:
        """The scroll stays if the columns are the same ones."""
        self.lines = lines
        rows: list[list[Cell]] = [[name, f"{use} ▾", about[:1000]] for name, use, about in lines]
        tips = ["", "Click, or press Enter, to change it.", ""]
        self.show_sheet(Sheet("The columns of the data", list(ColumnLine._fields), rows, tips))
        self.setColumnWidth(NAME, min(self.columnWidth(NAME), WIDEST_NAME))
        self.setColumnWidth(ABOUT, 0)  # it stretches to the edge
        self.show_row([line.name for line in lines].index(current))

    def is_muted(self, row: int, column: int) -> bool:
        return column == ABOUT or self.lines[row].use == "left out"

    def _offer(self, row: int) -> None:
        corner = self.visualRect(self._model.index(row, USE)).bottomLeft()
        self._menu_for(self.lines[row].name).popup(self.viewport().mapToGlobal(corner))

    @called_by_qt
    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space) and self.current:
            self._offer(self.currentIndex().row())
        else:
            super().keyPressEvent(event)
