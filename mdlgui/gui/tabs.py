"""The window's tabs, each built when it is first wanted."""

from typing import TypeVar

from PySide6.QtWidgets import QTabWidget, QVBoxLayout, QWidget

from mdlgui.gui.session import Session
from mdlgui.gui.views import TABS
from mdlgui.gui.views.base.view import Chapter, Tab
from mdlgui.gui.views.choose.tab import SelectionTab
from mdlgui.gui.views.data.tab import DataTab
from mdlgui.gui.widgets.text import tooltip

T = TypeVar("T", bound=Tab)


class Tabs(QTabWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self._built: dict[type[Tab], Tab] = {}
        self._waiting_on_data = False
        self.setDocumentMode(True)
        for kind in TABS:
            QVBoxLayout(holder := QWidget()).setContentsMargins(2, 4, 2, 0)
            self.addTab(holder, kind.title)
        self.currentChanged.connect(self._turned)
        self.turn_to(SelectionTab)
        session.results_changed.connect(self._follow_results)
        session.setup_changed.connect(self._follow_setup)

    def tab(self, kind: type[T]) -> T:
        if kind not in self._built:
            holder = self.widget(TABS.index(kind))
            layout = None if holder is None else holder.layout()
            assert layout is not None
            self._built[kind] = kind(self.session)
            layout.addWidget(self._built[kind])
        found = self._built[kind]
        assert isinstance(found, kind)
        return found

    def turn_to(self, kind: type[T]) -> T:
        self.setCurrentIndex(TABS.index(kind))
        return self.tab(kind)

    def chapters(self) -> list[Chapter]:
        """All that a report on the present results could have."""
        results = self.session.results
        assert results is not None
        tabs = [self.tab(kind) for kind in TABS if not kind.unavailable(results)]
        return [chapter for tab in tabs for chapter in tab.chapters(results, self.session.selected)]

    def _turned(self, place: int) -> None:
        self._waiting_on_data = False
        if place < len(TABS):  # a lesson may add a tab of its own
            self.tab(TABS[place])

    def _follow_setup(self) -> None:
        """New data with no results soon to come is shown as data, not behind another file's plots."""
        session, setup, ran = self.session, self.session.setup, self.session.results_setup
        fresh = ran is None or ran.chosen.data.source != setup.chosen.data.source
        held_up = session.unread is not None or (fresh and (setup.problem is not None or not setup.runs))
        if held_up and self.currentIndex() != TABS.index(DataTab):
            self.turn_to(DataTab)
            self._waiting_on_data = True
        elif setup.runs and self._waiting_on_data and session.problem is None and not self._reading_edited():
            self.turn_to(SelectionTab)

    def _reading_edited(self) -> bool:
        """Someone who is correcting how the file is read wants to see the effect."""
        return self.tab(DataTab).reading.isAncestorOf(self.window().focusWidget() or self)

    def _follow_results(self) -> None:
        results = self.session.results
        reasons = [kind.unavailable(results) if results else "" for kind in TABS]
        if self.currentIndex() < len(TABS) and reasons[self.currentIndex()]:
            self.turn_to(SelectionTab)
        for place, reason in enumerate(reasons):
            if self.isTabEnabled(place) == bool(reason):
                self.setTabEnabled(place, not reason)
            self.setTabToolTip(place, tooltip(reason))
