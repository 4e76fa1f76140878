"""A student who works the window by clicks and keys."""

import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QApplication

from mdlgui.gui.views import TABS, entry_of
from mdlgui.gui.views.base.parts import PartedTab
from mdlgui.gui.widgets.fields import Choice

LEFT = Qt.MouseButton.LeftButton


class Student:
    """Every action waits for the work that it starts, and needs its control to be on screen."""

    def __init__(self, qtbot, window):
        self.qtbot, self.window = qtbot, window

    def drop(self, path):
        mime = QMimeData()
        mime.setUrls([QUrl.fromLocalFile(str(path))])
        no_keys = Qt.KeyboardModifier.NoModifier
        QApplication.sendEvent(
            self.window.windowHandle(),
            QDropEvent(QPointF(5, 5), Qt.DropAction.CopyAction, mime, LEFT, no_keys),
        )
        return self.window.settle()

    def click(self, button):
        assert button.isVisible() and button.isEnabled()
        self.qtbot.mouseClick(button, LEFT)
        return self.window.settle()

    def click_at(self, plot, x, y):
        self.qtbot.mouseClick(plot.viewport(), LEFT, pos=plot.position_of(x, y))
        return self.window.settle()

    def click_row(self, table, row):
        table.scrollTo(index := table.model().index(row, 0))
        self.qtbot.mouseClick(table.viewport(), LEFT, pos=table.visualRect(index).center())
        return self.window.settle()

    def type(self, field, text):
        assert field.isVisible()
        field.setFocus()
        field.selectAll()
        self.qtbot.keyClicks(field, text)
        self.qtbot.keyClick(field, Qt.Key.Key_Return)
        return self.window.settle()

    def choose(self, box, text):
        assert box.isVisible() and box.findText(text) >= 0, [box.itemText(at) for at in range(box.count())]
        box.showPopup()
        box.view().setCurrentIndex(box.model().index(box.findText(text), 0))
        self.qtbot.keyClick(box.view(), Qt.Key.Key_Return)
        self.window.activateWindow()  # with no window manager, nothing does so after a pop-up
        return self.window.settle()

    def set(self, card, name, text):
        """A model's parameter in its typed form, or with the name "kind" another model."""
        for button in (card.fold, card.more, card.as_typed):
            wanted = not card.more.isVisible() if button is card.fold else not button.isChecked()
            if wanted:
                button.click()
        field = card.kind if name == "kind" else card.fields[name]
        return self.choose(field, text) if isinstance(field, Choice) else self.type(field.typed, text)

    def add_model(self, title):
        panel = self.window.models_panel
        next(action for action in panel.add_menu.actions() if action.text() == title).trigger()
        self.window.settle()
        return panel.cards[-1]

    def _click_tab(self, bar, position):
        self.qtbot.mouseClick(bar, LEFT, pos=bar.tabRect(position).center())
        self.window.settle()
        assert bar.currentIndex() == position

    def turn_to(self, kind, part=None):
        entry = entry_of(kind)
        if kind is not entry.kind():
            return self.turn_to(entry.kind(), kind).part(kind)
        self._click_tab(self.window.tabs.tabBar(), TABS.index(entry))
        tab = self.window.tabs.tab(kind)
        if part is not None:
            self._click_tab(tab.bar, tab.parts.index(part))
        return tab

    def follow(self, link):
        """As a lesson's link does."""
        assert self.window.tabs.show_named(link)
        self.window.settle()
        return self.window.tabs.currentWidget().findChild(PartedTab).current

    def ask(self, part, label, value=None):
        """Work one of a part's own controls."""
        if label not in part.fields:
            self.click(part.fields["More"])
        field = part.fields[label]
        if value is None:
            return self.click(field)
        return self.choose(field, value) if isinstance(field, Choice) else self.type(field, value)

    def run(self):
        """Presses Run if the window asks for it."""
        if self.window.verdict.run.isVisible():
            self.click(self.window.verdict.run)
        assert not self.window.session.outdated, self.window.verdict.state.text()
        return self.window.session.results


@pytest.fixture
def student(qtbot, window):
    return Student(qtbot, window)
