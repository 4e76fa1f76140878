"""The window's tabs, each built when it is first wanted."""

from collections.abc import Callable, Sequence
from functools import partial
from importlib import import_module
from typing import TypeVar

from PySide6.QtCore import QEvent, QSize, QTimer, Signal
from PySide6.QtWidgets import QTabWidget, QVBoxLayout, QWidget

from mdlgui.gui.overrides import called_by_qt
from mdlgui.gui.session import Session
from mdlgui.gui.theme import GAP
from mdlgui.gui.views import BITS, CHOOSE, DATA, INSPECT, TABS, TabEntry, entry_of
from mdlgui.gui.views.base.part import PartView
from mdlgui.gui.views.base.parts import PartedTab
from mdlgui.gui.views.base.view import Chapter, Tab

T = TypeVar("T", bound=Tab)

PREPARE_EVERY_MS = 150

# Stored lessons link to tabs by these names too.
EARLIER_NAMES = {"selection": CHOOSE, "picks": CHOOSE, "code length": BITS}


class Tabs(QTabWidget):
    """Where a method takes a `kind`, that is the class of one of the TABS or of one of their parts."""

    notes_wanted = Signal()
    _bar_size = QSize()

    def __init__(self, session: Session, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.session = session
        self._built: dict[TabEntry, Tab] = {}
        self._waiting_on_data = False
        self.setObjectName("tabs")
        self.tabBar().setAccessibleName("Tabs")
        for position, entry in enumerate(TABS):
            QVBoxLayout(holder := QWidget()).setContentsMargins(0, GAP - 2, 0, 0)
            self.addTab(holder, entry.title)
            self.setTabToolTip(position, entry.question)
        self.currentChanged.connect(self._turned)
        self.turn_to(CHOOSE.kind())
        session.setup_changed.connect(self._follow_setup)
        self._preparations: list[Callable[[], object]] = [partial(import_module, "mdlgui.files.reading")]
        self._preparations += [entry.kind for entry in TABS]
        self._preparations.append(lambda: self.tab(DATA.kind()))  # it is wanted while a large file loads
        self._preparing = QTimer(self, interval=PREPARE_EVERY_MS)
        self._preparing.timeout.connect(self._prepare_next)
        self._preparing.start()

    def _prepare_next(self) -> None:
        """In idle moments, so that neither the start nor the first click on a tab has to wait for it."""
        if self.isVisible() and self.session.runner.idle:
            self._preparations.pop(0)()
            if not self._preparations:
                self._preparing.stop()

    def tab(self, kind: type[T]) -> T:
        entry = entry_of(kind)
        if entry not in self._built:
            holder = self.widget(TABS.index(entry))
            layout = None if holder is None else holder.layout()
            assert layout is not None
            self._built[entry] = entry.kind()(self.session, holder)
            layout.addWidget(self._built[entry])
        found = self._built[entry]
        if isinstance(found, PartedTab) and issubclass(kind, PartView):
            found = found.part(kind)
        assert isinstance(found, kind)
        return found

    def turn_to(self, kind: type[T]) -> T:
        entry = entry_of(kind)
        home = self.tab(entry.kind())
        if isinstance(home, PartedTab) and issubclass(kind, PartView):
            home.turn_to(kind)
        self.setCurrentIndex(TABS.index(entry))
        return self.tab(kind)

    def show_named(self, name: str) -> bool:
        """Follow a link such as `tab:learning-curve`. False if nothing has that name."""
        name = name.lower().replace("-", " ")
        if name == "notes":
            self.notes_wanted.emit()
            return True
        entries = {entry.title.lower(): entry for entry in TABS} | EARLIER_NAMES
        kind = _part_named(name) or (entries[name].kind() if name in entries else None)
        if kind is None:
            return False
        if (results := self.session.results) is None or not kind.unavailable(results):
            self.turn_to(kind).follow_link(name)
        return True

    def usual_chapters(self) -> list[Chapter]:
        """Those that a report has unasked, which are all on Choose and Inspect."""
        return [chapter for chapter in self.chapters((CHOOSE, INSPECT)) if chapter.usual]

    def chapters(self, entries: Sequence[TabEntry] = TABS) -> list[Chapter]:
        """All that a report on the present results could have."""
        results = self.session.results
        assert results is not None
        tabs = [self.tab(entry.kind()) for entry in entries]
        return [chapter for tab in tabs for chapter in tab.chapters(results)]

    @called_by_qt
    def event(self, event: QEvent) -> bool:
        """Whenever a label inside changed its text, Qt would lay out the tab bar and repaint every plot."""
        if event.type() == QEvent.Type.LayoutRequest:
            if self.tabBar().sizeHint() == self._bar_size:
                self.updateGeometry()
                return True
            self._bar_size = self.tabBar().sizeHint()
        return super().event(event)

    def _turned(self, position: int) -> None:
        self._waiting_on_data = False
        self.tab(TABS[position].kind())

    def _follow_setup(self) -> None:
        """New data with no results soon to come is shown as data, not behind another file's plots."""
        session, setup, ran = self.session, self.session.setup, self.session.results_setup
        fresh = ran is None or ran.chosen.data.source != setup.chosen.data.source
        held_up = session.unread is not None or (fresh and (setup.problem is not None or not setup.runs))
        if held_up and self.currentIndex() != TABS.index(DATA):
            self.turn_to(DATA.kind())
            self._waiting_on_data = True
        elif setup.runs and self._waiting_on_data and session.problem is None and not self._reading_edited():
            self.turn_to(CHOOSE.kind())

    def _reading_edited(self) -> bool:
        """Someone who is correcting how the file is read wants to see the effect."""
        from mdlgui.gui.views.data.tab import DataTab

        return self.tab(DataTab).is_being_edited()


def _part_named(name: str) -> type[Tab] | None:
    tabs = (entry.kind() for entry in TABS)
    parts = (part for tab in tabs if issubclass(tab, PartedTab) for part in tab.parts)
    return next((part for part in parts if name == part.title.lower() or name in part.links), None)
