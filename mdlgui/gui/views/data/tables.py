"""The Data tab's two tables: the cells, and one line about each column. Both fetch only what is seen."""

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QRectF, QSize, Qt
from PySide6.QtGui import QKeyEvent, QPainter
from PySide6.QtWidgets import (
    QAbstractItemView,
    QHeaderView,
    QMenu,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
)

from mdlgui.engine.data.overview import ROLES, ColumnSummary, Role, cell_text, values_text
from mdlgui.engine.data.table import KINDS, Column, Kind, Table
from mdlgui.gui.overrides import called_by_qt
from mdlgui.gui.theme import theme_of
from mdlgui.gui.widgets.sheet_table import ROOT, Index, PlainTable
from mdlgui.gui.widgets.text import tooltip

TITLES = ("column", "kind", "role", "missing", "histogram", "values")
NAME, KIND, ROLE, MISSING, HISTOGRAM, VALUES = range(len(TITLES))
MEASURED_COLUMNS = 60
_ITEM = Qt.ItemDataRole
_DISPLAY, _TIP, _ALIGN, _INK = map(
    int, (_ITEM.DisplayRole, _ITEM.ToolTipRole, _ITEM.TextAlignmentRole, _ITEM.ForegroundRole)
)
_RIGHT = int(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)


class _CellsModel(QAbstractTableModel):
    def __init__(self, view: PlainTable) -> None:
        super().__init__(view)
        self.view = view
        self.columns: tuple[Column, ...] = ()
        self.rows = 0

    @called_by_qt
    def rowCount(self, parent: Index = ROOT) -> int:
        return self.rows

    @called_by_qt
    def columnCount(self, parent: Index = ROOT) -> int:
        return len(self.columns)

    def text(self, row: int, position: int) -> str:
        column = self.columns[position]
        return cell_text(column, column.values[row])

    @called_by_qt
    def data(self, index: Index, role: int = _DISPLAY) -> Any:
        if role == _DISPLAY:
            return self.text(index.row(), index.column()) or "missing"
        if role == _ALIGN:
            return None if self.columns[index.column()].coded else _RIGHT
        if role == _INK:
            return None if self.text(index.row(), index.column()) else theme_of(self.view).colour("problem")
        return tooltip(self.text(index.row(), index.column())[:1000]) if role == _TIP else None

    @called_by_qt
    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _DISPLAY) -> Any:
        if role not in (_DISPLAY, _TIP):
            return None
        text = self.columns[section].name if orientation == Qt.Orientation.Horizontal else str(section + 1)
        return text if role == _DISPLAY else tooltip(text)


class _Header(QHeaderView):
    @called_by_qt
    def sizeHint(self) -> QSize:
        """Qt would ask the model about two hundred sections, and here one tells as much."""
        return self.sectionSizeFromContents(0) if self.count() else QSize(0, 0)


class CellsTable(PlainTable):
    def __init__(self) -> None:
        super().__init__(_Header)
        self._model = _CellsModel(self)
        self.setModel(self._model)
        self.setAccessibleName("The rows of the data")
        # With whole rows or columns selected, Qt's headers would visit every one of a million cells.
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectItems)
        self.horizontalHeader().setTextElideMode(Qt.TextElideMode.ElideRight)
        self.verticalHeader().show()

    def show_table(self, table: Table) -> None:
        model, measure = self._model, self.fontMetrics().horizontalAdvance
        model.beginResetModel()
        model.columns, model.rows = table.columns, table.rows
        model.endResetModel()
        self.verticalHeader().setFixedWidth(measure(str(table.rows)) + 16)
        self.horizontalHeader().setDefaultSectionSize(measure("pixel000") + 20)
        sample = range(0, table.rows, table.rows // 10 + 1)
        for position, column in enumerate(table.columns[:MEASURED_COLUMNS]):
            texts = (column.name, "missing", *(model.text(row, position) for row in sample))
            self.setColumnWidth(position, min(max(measure(text[:60]) for text in texts) + 18, 260))

    def show_column(self, position: int) -> None:
        self.scrollTo(self._model.index(max(self.rowAt(0), 0), position))


class _ColumnsModel(QAbstractTableModel):
    def __init__(self, view: PlainTable) -> None:
        super().__init__(view)
        self.view = view
        self.columns: tuple[Column, ...] = ()
        self.roles: dict[str, tuple[Role, str]] = {}
        self.summaries: list[ColumnSummary] = []
        self.fixed_kinds = False

    @called_by_qt
    def rowCount(self, parent: Index = ROOT) -> int:
        return len(self.columns)

    @called_by_qt
    def columnCount(self, parent: Index = ROOT) -> int:
        return len(TITLES)

    def role(self, row: int) -> tuple[Role | None, str]:
        return self.roles.get(self.columns[row].name, (None, ""))

    def text(self, row: int, field: int) -> str:
        column, (role, reason) = self.columns[row], self.role(row)
        if field == NAME:
            return column.name
        if field == KIND:
            return column.kind + (" ▾" if not self.fixed_kinds else "")
        if field == ROLE:
            return f"{role} ▾" if role else ""
        if not self.summaries or field == HISTOGRAM:
            return ""
        if field == MISSING:
            return f"{self.summaries[row].missing:,}"
        return (f"{reason}; " if reason else "") + values_text(column, self.summaries[row], rounded=True)

    @called_by_qt
    def data(self, index: Index, role: int = _DISPLAY) -> Any:
        if role == _DISPLAY:
            return self.text(index.row(), index.column())
        if role == _ALIGN:
            return _RIGHT if index.column() == MISSING else None
        if role == _INK:
            colour = {"ignored": "muted", "target": "accent"}.get(self.role(index.row())[0] or "")
            return colour and theme_of(self.view).colour(colour)
        if role == _TIP:
            text = self.text(index.row(), VALUES if index.column() == HISTOGRAM else index.column())
            return tooltip("Click, or press Enter, to change it." if text.endswith("▾") else text)
        return None

    @called_by_qt
    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _DISPLAY) -> Any:
        return TITLES[section] if role == _DISPLAY and orientation == Qt.Orientation.Horizontal else None


class _Histograms(QStyledItemDelegate):
    def __init__(self, model: _ColumnsModel) -> None:
        super().__init__(model.view)
        self._model = model

    @called_by_qt
    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        super().paint(painter, option, index)
        counts = self._model.summaries[index.row()].counts.tolist() if self._model.summaries else []
        if any(counts):
            selected = option.state & QStyle.StateFlag.State_Selected
            colour = theme_of(self._model.view).colour("paper" if selected else "accent")
            box = QRectF(option.rect).adjusted(8, 2, -4, -2)
            step = box.width() / len(counts)
            for position, count in enumerate(counts):
                height = max(box.height() * count / max(counts), 1 if count else 0)
                painter.fillRect(
                    QRectF(box.left() + position * step, box.bottom() - height, step - 1, height), colour
                )


class ColumnsTable(PlainTable):
    """A click on a kind or a role, or Enter, offers the others."""

    def __init__(self, set_kind: Callable[[str, Kind], None], set_role: Callable[[str, Role], None]) -> None:
        super().__init__()
        self._model = _ColumnsModel(self)
        self._set_kind, self._set_role = set_kind, set_role
        self.setModel(self._model)
        self.setAccessibleName("The columns of the data")
        self.setItemDelegateForColumn(HISTOGRAM, _Histograms(self._model))
        self.horizontalHeader().setStretchLastSection(True)
        self.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        measure = self.fontMetrics().horizontalAdvance
        for field, text in (
            (KIND, "categorical ▾"),
            (ROLE, "ignored ▾"),
            (MISSING, "missing"),
            (HISTOGRAM, "histogram"),
        ):
            self.setColumnWidth(field, measure(text) + 18)
        self.clicked.connect(self._offer)

    def show_table(self, table: Table, fixed_kinds: bool) -> None:
        """The selection and the scroll stay if the columns are the same ones, read in another way."""
        model = self._model
        model.summaries, model.fixed_kinds = [], fixed_kinds
        if [column.name for column in model.columns] == list(table.by_name()):
            model.columns = table.columns
            self.viewport().update()
            return
        model.beginResetModel()
        model.columns, model.roles = table.columns, {}
        model.endResetModel()
        self.setMaximumHeight((len(table.columns) + 2) * self.verticalHeader().defaultSectionSize())
        longest = max(("column", *table.by_name()), key=len)
        self.setColumnWidth(NAME, min(self.fontMetrics().horizontalAdvance(longest[:60]) + 18, 190))

    def show_roles(self, roles: dict[str, tuple[Role, str]]) -> None:
        self._model.roles = roles
        self.viewport().update()

    def show_summaries(self, summaries: list[ColumnSummary]) -> None:
        self._model.summaries = summaries
        self.viewport().update()

    def _offer(self, index: Index) -> None:
        column, role = self._model.columns[index.row()], self._model.role(index.row())[0]
        entries: list[tuple[str, Callable[[], None]]] = []
        if index.column() == KIND and not self._model.fixed_kinds:
            entries = [(kind, partial(self._set_kind, column.name, kind)) for kind in KINDS]
        elif index.column() == ROLE and role:
            entries = [(other, partial(self._set_role, column.name, other)) for other in ROLES]
        if not entries:
            return
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        for text, choose in entries:
            action = menu.addAction(text, choose)
            action.setCheckable(True)
            action.setChecked(text in (column.kind, role))
            action.setEnabled(index.column() == KIND or role != "target")
        if index.column() == ROLE and role == "target":
            menu.addAction("Make another column the target first").setEnabled(False)
        menu.popup(self.viewport().mapToGlobal(self.visualRect(index).bottomLeft()))

    @called_by_qt
    def keyPressEvent(self, event: QKeyEvent) -> None:
        if (
            event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space)
            and self.currentIndex().isValid()
        ):
            self._offer(self.currentIndex())
        else:
            super().keyPressEvent(event)
