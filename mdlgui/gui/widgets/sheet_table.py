"""The table widget that shows a Sheet."""

import math
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QEvent, QModelIndex, QPersistentModelIndex, Qt, Signal
from PySide6.QtGui import QFont, QFontMetrics, QResizeEvent
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QTableView

from mdlgui.engine.base.sheet import Sheet, cell_text
from mdlgui.files.column_texts import column_texts
from mdlgui.gui.overrides import called_by_qt
from mdlgui.gui.theme import theme_of
from mdlgui.gui.widgets.text import tooltip

Index = QModelIndex | QPersistentModelIndex
ROOT = QModelIndex()
MEASURED_ROWS = 60
WIDEST_COLUMN = 36  # times the height of a line
WIDE_HEADER = 70  # characters; past it the titles take two lines
_ROLE = Qt.ItemDataRole
# Qt asks for seven roles of every cell that it paints, and comparing enums is slow.
DISPLAY, TIP, ALIGN, FONT, INK = map(
    int, (_ROLE.DisplayRole, _ROLE.ToolTipRole, _ROLE.TextAlignmentRole, _ROLE.FontRole, _ROLE.ForegroundRole)
)
LEFT = int(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
RIGHT = int(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)


def _on_two_lines(title: str) -> str:
    spaces = [position for position, character in enumerate(title) if character == " "]
    if len(title) < 9 or not spaces:
        return title
    cut = min(spaces, key=lambda position: abs(position - len(title) / 2))
    return f"{title[:cut]}\n{title[cut + 1 :]}"


class _SheetModel(QAbstractTableModel):
    def __init__(self, view: "SheetTable") -> None:
        super().__init__(view)
        self.view = view
        self.sheet = Sheet("", [], [])
        self._written: tuple[Sheet, dict[int, list[str]]] = self.sheet, {}  # by column
        self.titles: list[str] = []
        self.bold = QFont()
        self.bold.setBold(True)

    @called_by_qt
    def rowCount(self, parent: Index = ROOT) -> int:
        return len(self.sheet.rows)

    @called_by_qt
    def columnCount(self, parent: Index = ROOT) -> int:
        return len(self.sheet.header)

    def text(self, row: int, column: int) -> str:
        if self._written[0] is not self.sheet:
            self._written = self.sheet, {}
        if column not in (columns := self._written[1]):
            cells = [line[column] for line in self.sheet.rows]
            columns[column] = column_texts(self.sheet.header[column], cells, whole=self.sheet.digits > 4)
        text = columns[column][row]
        if column and isinstance(self.sheet.rows[row][column], str):
            text = f"  {text}"  # or it would touch a number on its left
        return f"{text}*" if (row, column) in self.sheet.remarks else text

    @called_by_qt
    def data(self, index: Index, role: int = DISPLAY) -> Any:
        if role == DISPLAY:
            return self.text(index.row(), index.column())
        if role == ALIGN:
            return LEFT if isinstance(self.sheet.rows[index.row()][index.column()], str) else RIGHT
        if role == FONT:
            return self.bold if (index.row(), index.column()) in self.sheet.marked else None
        if role == INK and self.view.is_muted(index.row(), index.column()):
            return theme_of(self.view).colour("muted")
        if role == TIP:
            row, column = index.row(), index.column()
            about = self.sheet.remarks.get((row, column)) or cell_text(self.sheet.rows[row][column], 10)
            return tooltip("\n".join(filter(None, (about, *self.sheet.tips[column : column + 1]))))
        return None

    @called_by_qt
    def headerData(self, section: int, orientation: Qt.Orientation, role: int = DISPLAY) -> Any:
        if role in (DISPLAY, TIP) and orientation == Qt.Orientation.Horizontal:
            if role == DISPLAY:
                worded = any(isinstance(row[section], str) for row in self.sheet.rows[:1])
                return ("  " if section and worded else "") + self.titles[section]
            return tooltip("".join(self.sheet.tips[section : section + 1]))
        if role == ALIGN and self.sheet.rows and section < len(self.sheet.rows[0]):
            return LEFT if isinstance(self.sheet.rows[0][section], str) else RIGHT
        return None


class PlainTable(QTableView):
    """The look and the keys that all tables share."""

    def __init__(self, header: type[QHeaderView] | None = None) -> None:
        super().__init__()
        if header is not None:
            self.setHorizontalHeader(header(Qt.Orientation.Horizontal, self))
            self.setVerticalHeader(header(Qt.Orientation.Vertical, self))
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.setVerticalScrollMode(QAbstractItemView.ScrollMode.ScrollPerItem)
        self.setTabKeyNavigation(False)
        self.setWordWrap(False)
        self.setShowGrid(False)
        self.setCornerButtonEnabled(False)
        self.horizontalHeader().setHighlightSections(False)
        self.horizontalHeader().setStretchLastSection(False)
        self.verticalHeader().hide()
        self.verticalHeader().setMinimumSectionSize(10)
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.fit_to_font()

    def fit_to_font(self) -> None:
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 6)

    @called_by_qt
    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.FontChange:
            self.fit_to_font()


class SheetTable(PlainTable):
    """A column that would hold only dashes is absent."""

    row_chosen = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self._model = _SheetModel(self)
        self._left_out: set[str] = set()
        self._showing = False
        self.setModel(self._model)

    @property
    def sheet(self) -> Sheet:
        return self._model.sheet

    def show_sheet(self, sheet: Sheet) -> None:
        model, old = self._model, self.sheet
        if sheet is old:
            return
        self.setAccessibleName(sheet.title)
        same_shape = sheet.header == old.header and len(sheet.rows) == len(old.rows)
        if same_shape:
            model.sheet = sheet
            self.viewport().update()
        else:
            model.beginResetModel()
            wrap = sum(len(title) + 3 for title in sheet.header) > WIDE_HEADER
            first = sheet.rows[0] if sheet.rows else sheet.header
            model.sheet = sheet
            model.titles = [
                _on_two_lines(title) if wrap and not isinstance(cell, str) else title
                for title, cell in zip(sheet.header, first, strict=True)
            ]
            model.endResetModel()
        self._fit_columns(may_shrink=not same_shape)
        self.leave_out(self._left_out)

    def is_muted(self, row: int, column: int) -> bool:
        return False

    def has_values(self, column: int) -> bool:
        cells = (row[column] for row in self.sheet.rows)
        return any(math.isfinite(cell) if isinstance(cell, float) else cell is not None for cell in cells)

    def leave_out(self, titles: set[str]) -> None:
        self._left_out = titles
        for column, title in enumerate(self.sheet.header):
            empty = bool(self.sheet.rows) and not self.has_values(column)
            self.setColumnHidden(column, empty or title in titles)

    def _fit_columns(self, may_shrink: bool) -> None:
        """Numbers are much alike in width, so a sample will do; of texts, the longest is measured."""
        model, rows = self._model, self.sheet.rows
        sample = {*range(0, len(rows), len(rows) // MEASURED_ROWS + 1)}
        plain, bold = self.fontMetrics(), QFontMetrics(model.bold.resolve(self.font()))
        for column, title in enumerate(model.titles):
            measured = list(sample)
            if rows and isinstance(rows[0][column], str):
                measured.append(max(range(len(rows)), key=lambda row: len(str(rows[row][column]))))
            longest = sorted((model.text(row, column) for row in measured), key=len)[-5:]
            widths = [*map(plain.horizontalAdvance, title.split("\n")), *map(bold.horizontalAdvance, longest)]
            last = column == len(model.titles) - 1  # it pushes nothing aside
            width = min(max(widths) + plain.height(), WIDEST_COLUMN * plain.height() * (2 if last else 1))
            self.setColumnHidden(column, False)
            if may_shrink or width > self.columnWidth(column):
                self.setColumnWidth(column, width)

    def fit_to_font(self) -> None:
        super().fit_to_font()
        if self.model() is not None:
            self._fit_columns(may_shrink=True)
            if self.minimumHeight() == self.maximumHeight():
                self.fit_height()
            self.leave_out(self._left_out)

    def fit_height(self) -> None:
        """Take just the height of the rows, with room for a scroll bar."""
        bars = self.horizontalHeader().sizeHint().height() + self.horizontalScrollBar().sizeHint().height()
        self.setFixedHeight(len(self.sheet.rows) * self.verticalHeader().defaultSectionSize() + bars + 4)

    def show_row(self, row: int) -> None:
        """Select a row without reporting it."""
        if row != self.currentIndex().row():
            self._showing, across = True, self.horizontalScrollBar().value()
            self.executeDelayedItemsLayout()
            self.setCurrentIndex(self._model.index(row, 0))
            self.horizontalScrollBar().setValue(across)
            self._showing = False

    @called_by_qt
    def resizeEvent(self, event: QResizeEvent) -> None:
        """Show as many of the first rows as leave the current one in sight."""
        super().resizeEvent(event)
        if (row := self.currentIndex().row()) >= 0 and event.size().height() != event.oldSize().height():
            fitting = self.viewport().height() // self.verticalHeader().defaultSectionSize()
            self.verticalScrollBar().setValue(row + 1 - fitting)

    @called_by_qt
    def currentChanged(self, current: Index, previous: Index) -> None:
        super().currentChanged(current, previous)
        if not self._showing and current.isValid() and current.row() != previous.row():
            self.row_chosen.emit(current.row())
