"""The button that names the input columns, and opens a list in which to tick them."""

from collections.abc import Callable

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import (
    QListWidget,
    QListWidgetItem,
    QMenu,
    QPushButton,
    QSizePolicy,
    QWidget,
    QWidgetAction,
)

from mdlgui.gui.overrides import called_by_qt
from mdlgui.gui.widgets.fields import row_of, small_button, styled
from mdlgui.gui.widgets.layouts import down
from mdlgui.gui.widgets.text import menu_text, tooltip

TICKED, CLEAR = Qt.CheckState.Checked, Qt.CheckState.Unchecked


class InputsPicker(QPushButton):
    def __init__(self, chosen: Callable[[tuple[str, ...] | None], None]) -> None:
        super().__init__()
        self._chosen = chosen
        self._names: list[str] = []
        self._inputs: tuple[str, ...] = ()
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        styled(self, "field")
        self.list = QListWidget()
        self.list.setAccessibleName("The columns to predict from")
        self.list.setUniformItemSizes(True)
        self.list.itemChanged.connect(self._ticked)
        self.list.itemDoubleClicked.connect(lambda item: chosen((item.text(),)))
        self.only = small_button(
            "Only this", self._only, "Use the highlighted column alone (or double-click it)."
        )
        buttons = row_of(
            self.only,
            small_button("All", lambda: chosen(tuple(self._names))),
            small_button("None", lambda: chosen(())),
            small_button(
                "Guess", lambda: chosen(None), "Leave out only what cannot help, such as row numbers."
            ),
        )
        down(self.list, buttons, on=(content := QWidget())).setContentsMargins(4, 4, 4, 4)
        menu = QMenu(self)
        action = QWidgetAction(menu)
        action.setDefaultWidget(content)
        menu.addAction(action)
        menu.aboutToShow.connect(self._opening)
        self.setMenu(menu)

    def show_inputs(self, names: list[str], inputs: tuple[str, ...]) -> None:
        """`names` are the columns that could be inputs."""
        if (names, inputs) != (self._names, self._inputs):
            self._names, self._inputs = names, inputs
            self.setToolTip(tooltip("The columns to predict from: " + ", ".join(inputs[:40])))
            self._caption()
            if self.list.isVisible():
                self._fill()

    @called_by_qt
    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._caption()

    def _caption(self) -> None:
        text = ", ".join(self._inputs[:9]) or "none"
        if len(self._inputs) > 1 and self.fontMetrics().horizontalAdvance(text) > self.width() - 30:
            text = f"{len(self._inputs):,} of {len(self._names):,} columns"
        text = self.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, self.width() - 30)
        self.setText(f"\N{EN SPACE}{menu_text(text)}")  # Qt gives a button with a menu no padding on the left

    def _opening(self) -> None:
        self._fill()
        self.list.setFocus()

    def _items(self) -> list[QListWidgetItem]:
        return [self.list.item(row) for row in range(self.list.count())]

    def _fill(self) -> None:
        inputs = set(self._inputs)
        with QSignalBlocker(self.list):
            if [item.text() for item in self._items()] != self._names:
                self.list.clear()
                self.list.addItems(self._names)
                self.list.setCurrentRow(0)
            for item in self._items():
                item.setCheckState(TICKED if item.text() in inputs else CLEAR)

    def _ticked(self) -> None:
        self._chosen(tuple(item.text() for item in self._items() if item.checkState() == TICKED))

    def _only(self) -> None:
        if self.list.currentRow() >= 0:
            self._chosen((self.list.currentItem().text(),))
