"""A tab of several parts, each a PartView, with a bar of its own to turn between them."""

from typing import TypeVar

from PySide6.QtCore import QSignalBlocker
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QStackedWidget, QTabBar, QWidget

from mdlgui.engine.run.results import Results
from mdlgui.gui.overrides import called_by_qt
from mdlgui.gui.session import Session
from mdlgui.gui.theme import SMALL_GAP
from mdlgui.gui.views.base.look import fit_in_hand
from mdlgui.gui.views.base.part import PartView
from mdlgui.gui.views.base.sliders import Sliders
from mdlgui.gui.views.base.view import Chapter, Tab
from mdlgui.gui.widgets.fields import styled
from mdlgui.gui.widgets.layouts import down

V = TypeVar("V", bound=PartView)


class PartedTab(Tab):
    """Each of the `parts` is built when it is first wanted. Those that do not apply are absent.

    Most parts show the candidate that the sliders select. Those that `stand_alone` have no sliders.
    """

    parts: tuple[type[PartView], ...] = ()
    stand_alone: tuple[type[PartView], ...] = ()

    def __init__(self, session: Session, parent: QWidget | None = None) -> None:
        super().__init__(session, parent)
        self._wanted: type[PartView] | None = None
        self._suited = list(self.parts)
        self._offered = self._suited
        self._built: dict[type[PartView], PartView] = {}
        self.bar = styled(QTabBar(expanding=False, drawBase=False), "parts")
        self.stack, self.sliders = QStackedWidget(), Sliders(session, kinds_only=True)
        self.bar.setAccessibleName(f"Parts of {self.title}")
        for kind in self.parts:
            self.bar.addTab(kind.title)
        self.bar.currentChanged.connect(lambda position: self.turn_to(self.parts[position]))
        down(self.bar, self.stack, self.sliders, on=self, gap=SMALL_GAP + 1, grows=self.stack)
        session.results_changed.connect(self._follow)
        self._follow()

    @property
    def current(self) -> PartView:
        return self.part(self._current_kind())

    def _current_kind(self) -> type[PartView]:
        """The user's part returns as soon as it suits the model again."""
        return self._wanted if self._wanted and self._wanted in self._offered else self._offered[0]

    def part(self, kind: type[V]) -> V:
        if kind not in self._built:
            self._built[kind] = kind(self.session)
            self.stack.addWidget(self._built[kind])
        found = self._built[kind]
        assert isinstance(found, kind)
        return found

    def turn_to(self, kind: type[V]) -> V:
        self._wanted = kind
        self._follow()
        return self.part(kind)

    def chapters(self, results: Results) -> list[Chapter]:
        settings = {kind: view.settings for kind, view in self._built.items()}
        return [
            Chapter(f"{self.title}: {kind.title}", kind.work_for(self.session, settings.get(kind, {})))
            for kind in self._offered
        ]

    def _follow(self) -> None:
        if (results := self.session.results) is not None:
            index = self.session.selected
            kin = (index, *results.study.members(results.candidates[index].entry))
            # Until the grid has a fit nothing is known of its kind, and the bar stays as it is.
            if fit := next(filter(None, (fit_in_hand(results, at) for at in kin)), None):
                self._suited = [kind for kind in self.parts if kind.suits(results, fit.model)]
            self._offered = [kind for kind in self._suited if not kind.unavailable(results)] or self._suited
        with QSignalBlocker(self.bar):
            for position, kind in enumerate(self.parts):
                if self.bar.isTabVisible(position) != (kind in self._offered):
                    self.bar.setTabVisible(position, kind in self._offered)
            self.bar.setCurrentIndex(self.parts.index(self._current_kind()))
        self.sliders.setVisible(self._current_kind() not in self.stand_alone)
        if self.isVisible() or self._current_kind() in self._built:
            self.stack.setCurrentWidget(self.current)

    @called_by_qt
    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self.stack.setCurrentWidget(self.current)
