"""The pane to the right of the plots, which the notes and the lesson share."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QTabWidget, QWidget

from mdlgui.gui.theme import GAP
from mdlgui.gui.widgets.fields import card
from mdlgui.gui.widgets.layouts import down
from mdlgui.gui.widgets.text import menu_text


class SidePane(QWidget):
    """It is absent while it holds nothing, and has tabs while it holds more than one thing."""

    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.pages = QTabWidget(tabBarAutoHide=True, documentMode=True)
        self.pages.tabBar().setDrawBase(False)
        self.pages.tabBar().setAccessibleName("Side pane")
        down(self.pages, on=(box := card(QWidget())))
        down(box, on=self).setContentsMargins(0, GAP, GAP, GAP)
        self.hide()

    def holds(self, widget: QWidget) -> bool:
        return self.pages.indexOf(widget) >= 0

    def put(self, widget: QWidget, title: str) -> None:
        """Show it, in front of what else is here."""
        if not self.holds(widget):
            self.pages.addTab(widget, "")
        self.pages.setTabText(self.pages.indexOf(widget), menu_text(title))
        self.pages.setCurrentWidget(widget)
        self.show()
        self.changed.emit()

    def offer(self, widget: QWidget, title: str, wanted: bool) -> None:
        if wanted:
            self.put(widget, title)
        else:
            self.take(widget)

    def take(self, widget: QWidget) -> None:
        self.pages.removeTab(self.pages.indexOf(widget))
        self.setVisible(self.pages.count() > 0)
        self.changed.emit()
