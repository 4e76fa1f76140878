"""One plot filling the window. It is the plot itself, on loan, so it stays as live as it was."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QMainWindow, QSplitter, QVBoxLayout, QWidget

from mdlgui.gui.overrides import called_by_qt
from mdlgui.gui.theme import GAP
from mdlgui.gui.widgets.fields import card
from mdlgui.gui.widgets.focus_order import move_focus


def _swap(old: QWidget, new: QWidget) -> None:
    parent = old.parentWidget()
    if isinstance(parent, QSplitter):
        parent.replaceWidget(parent.indexOf(old), new)
    elif parent is not None and (layout := parent.layout()) is not None:
        layout.replaceWidget(old, new)


class Spotlight(QWidget):
    """It borrows the sliders too. All goes back on Esc, or when the plot's own place is out of sight."""

    def __init__(self, plot: QWidget, ended: Callable[[], None]) -> None:
        window = plot.window()
        for other in window.findChildren(Spotlight):  # it has the sliders
            other.end()
        self.covered = (isinstance(window, QMainWindow) and window.centralWidget()) or window
        super().__init__(window)
        card(self)
        self._plot, self._ended = plot, ended
        self._stand_ins: dict[QWidget, QWidget] = {}
        column = QVBoxLayout(self)
        column.setContentsMargins(GAP, GAP, GAP, GAP)
        sliders = [one for one in window.findChildren(QWidget, "sliders") if one.isVisible()]
        for widget in (plot, *sliders):
            stand_in = self._stand_ins[widget] = QWidget()
            stand_in.setSizePolicy(widget.sizePolicy())
            _swap(widget, stand_in)
            stand_in.show()
            column.addWidget(widget, int(widget is plot))
            widget.show()
        self.setGeometry(self.covered.geometry())
        self.show()
        self.setFocus()
        for watched in (self.covered, plot, self._stand_ins[plot]):
            watched.installEventFilter(self)

    def end(self) -> None:
        stand_ins, self._stand_ins = self._stand_ins, {}
        had_focus = self.isAncestorOf(self.window().focusWidget() or self.window())
        for widget, stand_in in stand_ins.items():
            hidden = widget.isHidden()
            if widget.parentWidget() is self:
                _swap(stand_in, widget)
                widget.setHidden(hidden)
            stand_in.hide()
            stand_in.deleteLater()
        if stand_ins:
            if had_focus:
                self._plot.setFocus()
            self.hide()
            self.deleteLater()
            self._ended()

    @called_by_qt
    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Hide and not event.spontaneous():
            self.end()
        elif watched is self.covered and event.type() in (QEvent.Type.Resize, QEvent.Type.Move):
            self.setGeometry(self.covered.geometry())
        return False

    @called_by_qt
    def focusNextPrevChild(self, forwards: bool) -> bool:
        """The Tab key stays among what can be seen."""
        move_focus(self, forwards)
        return True

    @called_by_qt
    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.end()
        else:
            super().keyPressEvent(event)
