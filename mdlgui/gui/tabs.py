"""The window's tabs, each built when it is first wanted."""

from typing import TypeVar

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QTabWidget, QVBoxLayout, QWidget

from mdlgui.gui.session import Session
from mdlgui.gui.theme import GAP
from mdlgui.gui.views import QUESTIONS, TABS
from mdlgui.gui.views.base.parts import PartedTab
from mdlgui.gui.views.base.view import Chapter, Tab, View
from mdlgui.gui.views.bits.tab import CodeLengthTab
from mdlgui.gui.views.choose.tab import SelectionTab
from mdlgui.gui.views.data.tab import DataTab
from mdlgui.gui.views.inspect.tab import ModelTab

T = TypeVar("T", bound=Tab)

# Stored lessons link to tabs by these names too.
EARLIER_NAMES: dict[str, type[Tab]] = {
    "selection": SelectionTab,
    "model": ModelTab,
    "code length": CodeLengthTab,
}


def parts_of_tab(kind: type[Tab]) -> tuple[type[Tab], ...]:
    return kind.parts if issubclass(kind, PartedTab) else ()


class Tabs(QTabWidget):
    """Where a method takes a `kind`, that is one of the TABS or one of their parts."""

    notes_wanted = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self._built: dict[type[Tab], Tab] = {}
        self._waiting_on_data = False
        self.setObjectName("tabs")
        self.tabBar().setAccessibleName("Tabs")
        for place, kind in enumerate(TABS):
            QVBoxLayout(holder := QWidget()).setContentsMargins(0, GAP - 2, 0, 0)
            self.addTab(holder, kind.title)
            self.setTabToolTip(place, QUESTIONS[kind])
        self.currentChanged.connect(self._turned)
        self.turn_to(SelectionTab)
        session.results_changed.connect(self._follow_results)
        session.setup_changed.connect(self._follow_setup)

    def tab(self, kind: type[T]) -> T:
        home = _home_of(kind)
        if home not in self._built:
            holder = self.widget(TABS.index(home))
            layout = None if holder is None else holder.layout()
            assert layout is not None
            self._built[home] = home(self.session)
            layout.addWidget(self._built[home])
        found = self._built[home]
        if isinstance(found, PartedTab) and issubclass(kind, View):
            found = found.part(kind)
        assert isinstance(found, kind)
        return found

    def turn_to(self, kind: type[T]) -> T:
        home = self.tab(_home_of(kind))
        if isinstance(home, PartedTab) and issubclass(kind, View):
            home.turn_to(kind)
        self.setCurrentIndex(TABS.index(type(home)))
        return self.tab(kind)

    def show_named(self, name: str) -> bool:
        """Follow a link such as `tab:learning-curve`. False if nothing has that name."""
        name = name.lower().replace("-", " ")
        if name == "notes":
            self.notes_wanted.emit()
            return True
        parts = [part for kind in TABS for part in parts_of_tab(kind)]
        named = {kind.title.lower(): kind for kind in (*parts, *TABS)} | EARLIER_NAMES
        if name not in named:
            return False
        kind, results = named[name], self.session.results
        if results is None or not kind.unavailable(results):
            tab = self.turn_to(kind)
            if isinstance(tab, PartedTab) and name in EARLIER_NAMES:
                tab.turn_to_subject()
        return True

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
            if self.isTabVisible(place) == bool(reason):
                self.setTabVisible(place, not reason)


def _home_of(kind: type[Tab]) -> type[Tab]:
    return next(tab for tab in TABS if kind is tab or kind in parts_of_tab(tab))
