"""What pointing at a row does, on any plot whose points are rows of the table."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, QPoint, Qt
from PySide6.QtWidgets import QMenu, QWidget


class RowPointer(QObject):
    """A window has one, which its plots find among its children. Rows are counted from 0."""

    def __init__(
        self, window: QWidget, describe: Callable[[int], str], leave_out: Callable[[int], None]
    ) -> None:
        super().__init__(window)
        self._window, self.describe, self._leave_out = window, describe, leave_out

    def offer(self, row: int, position: QPoint) -> QMenu:
        menu = QMenu(self._window)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.addAction(f"&Leave out row {row + 1:,}", partial(self._leave_out, row))
        menu.popup(position)
        return menu
