"""A tab of several parts, each a View, with a bar of its own to turn between them."""

from dataclasses import replace
from functools import partial
from typing import TypeVar

from PySide6.QtCore import QSignalBlocker
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QStackedWidget, QTabBar, QVBoxLayout, QWidget

from mdlgui.engine.base.monitor import Monitor
from mdlgui.engine.fitting.model import Model
from mdlgui.engine.fitting.pipeline import Pipeline
from mdlgui.engine.run.results import Results
from mdlgui.gui.overrides import called_by_qt
from mdlgui.gui.plotting.page import Page
from mdlgui.gui.session import Session
from mdlgui.gui.theme import SMALL_GAP
from mdlgui.gui.views.base.sliders import Sliders
from mdlgui.gui.views.base.view import Chapter, Tab, View, Work
from mdlgui.gui.widgets.fields import styled

V = TypeVar("V", bound=View)

UNFINISHED = "The run has not finished, so this is not the final model."


def saying(text: str) -> Work:
    """The work of a view that has only a reason to show."""
    return lambda _: Page(text=text)


def why_no_fit(results: Results, index: int) -> str:
    return results.failures.get(index, "Training…")


def fit_in_hand(results: Results, index: int) -> Pipeline | None:
    """While the run goes on it may be half-trained, or trained on one split."""
    return results.fits[index] or (
        results.records[index].first_split if results.stage == "validating" else None
    )


def fitted_rows(results: Results) -> str:
    """The model on screen is not one of those that were validated, which each saw fewer rows."""
    plan, rows = results.study.plan, results.data.rows
    said = f"Fitted to all {rows:,} {'rows' if results.data.test is None else 'rows outside the test set'}"
    if not plan.count:
        return f"{said}."
    return f"{said}; its validation score is from {'a fit' if plan.count == 1 else 'fits'} to part of them."


def with_fitted_rows(results: Results, work: Work) -> Work:
    """A Page of a model says what the model was fitted to, or that its numbers are not yet final."""

    def annotated(monitor: Monitor) -> Page:
        page = work(monitor)
        if results.stage == "validating":
            return replace(page, text=f"{UNFINISHED} {page.text}".strip())
        shows_model = page.charts or page.sheets
        return replace(page, text=f"{fitted_rows(results)} {page.text}".strip()) if shows_model else page

    return annotated


class ModelView(View):
    """A view of the selected candidate's fit, for the kinds of model that it `suits`."""

    of_all_rows = True  # False for a view that names its rows itself

    @staticmethod
    def suits(results: Results, model: Model) -> bool:
        return True

    def plan(self, results: Results, index: int) -> Work:
        if (fit := fit_in_hand(results, index)) is None:
            return saying(why_no_fit(results, index))
        if not self.suits(results, fit.model):
            return saying(f"{results.family(index).title} has nothing to show under {self.title}.")
        work = self.plan_fit(results, index, fit)
        return with_fitted_rows(results, work) if self.of_all_rows or results.stage == "validating" else work

    def plan_fit(self, results: Results, index: int, fit: Pipeline) -> Work:
        raise NotImplementedError


class PartedTab(Tab):
    """Each of the `parts` is built when it is first wanted. Those that do not apply are absent.

    Most parts show the candidate that the sliders select, and a report heads them with the tab's `subject`.
    Those that `stand_alone` have neither.
    """

    parts: tuple[type[View], ...] = ()
    stand_alone: tuple[type[View], ...] = ()
    subject = ""

    def __init__(self, session: Session, parent: QWidget | None = None) -> None:
        super().__init__(session, parent)
        self._wanted: type[View] | None = None
        self._suited = [kind for kind in self.parts if not issubclass(kind, ModelView)]
        self._offered = self._suited
        self._built: dict[type[View], View] = {}
        self.bar, self.stack, self.sliders = styled(QTabBar(), "parts"), QStackedWidget(), Sliders(session)
        self.bar.setAccessibleName(f"Parts of {self.title}")
        self.bar.setExpanding(False)
        self.bar.setDrawBase(False)
        for kind in self.parts:
            self.bar.addTab(kind.title)
        self.bar.currentChanged.connect(lambda position: self.turn_to(self.parts[position]))
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(SMALL_GAP + 1)
        column.addWidget(self.bar)
        column.addWidget(self.stack, 1)
        column.addWidget(self.sliders)
        session.results_changed.connect(self._follow)
        self._follow()

    @property
    def current(self) -> View:
        return self.part(self._current_kind())

    def _current_kind(self) -> type[View]:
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

    def turn_to_subject(self) -> None:
        if self._wanted in self.stand_alone:
            self._wanted = None
            self._follow()

    def chapters(self, results: Results, index: int) -> list[Chapter]:
        def plan(kind: type[View]) -> Work:
            return self.part(kind).plan(results, index)

        heading = f"{self.subject or self.title}: "
        return [
            Chapter(kind.title if kind in self.stand_alone else heading + kind.title, partial(plan, kind))
            for kind in self._offered
        ]

    @classmethod
    def parts_for(cls, results: Results, model: Model) -> list[type[View]]:
        return [k for k in cls.parts if not issubclass(k, ModelView) or k.suits(results, model)]

    def _follow(self) -> None:
        if (results := self.session.results) is not None:
            index = self.session.selected
            kin = (index, *results.study.members(results.candidates[index].entry))
            # Until the grid has a fit nothing is known of its kind, and the bar stays as it is.
            if fit := next(filter(None, (fit_in_hand(results, at) for at in kin)), None):
                self._suited = self.parts_for(results, fit.model)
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
