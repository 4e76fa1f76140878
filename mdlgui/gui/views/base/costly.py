"""Views whose figures can need new training. That work is kept, and waits for a button if it is long."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import partial
from typing import Any, Generic, TypeVar
from weakref import WeakKeyDictionary

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QPushButton

from mdlgui.engine.analysis.judged_rows import JudgedRows, Part, judged_rows, seconds_to_judge
from mdlgui.engine.base.formatting import duration
from mdlgui.engine.base.monitor import Monitor
from mdlgui.engine.fitting.accumulator import Scores
from mdlgui.engine.run.results import Results
from mdlgui.gui.plotting.page import Page
from mdlgui.gui.running.runs import CHEAP_SECONDS
from mdlgui.gui.session import Session
from mdlgui.gui.views.base.view import View, Work
from mdlgui.gui.widgets.page_widget import PageWidget

T = TypeVar("T")

NOTICED_SECONDS = 0.3
KEPT_QUICK_ONES = 8  # per run; what took longer is kept for as long as the run is
# Keyed by the Scores, which stay one object while criteria are added to the Results.
_kept: WeakKeyDictionary[Scores, dict[Hashable, tuple[Any, bool]]] = WeakKeyDictionary()


@dataclass(frozen=True, eq=False)
class Need(Generic[T]):
    """Something to compute from a run, with the `seconds` it should take."""

    run: Results
    key: Hashable
    seconds: float
    compute: Callable[[Monitor], T]

    @property
    def at_hand(self) -> bool:
        return self.key in _kept.get(self.run.scores, ())

    def get(self, monitor: Monitor) -> T:
        kept = _kept.setdefault(self.run.scores, {})
        entry = kept.pop(self.key, None) or (self.compute(monitor), self.seconds < NOTICED_SECONDS)
        kept[self.key] = entry
        for oldest in [key for key, (_, quick) in list(kept.items()) if quick][:-KEPT_QUICK_ONES]:
            kept.pop(oldest, None)
        found: T = entry[0]
        return found


def rows_needed(run: Results, index: int, part: Part) -> Need[JudgedRows]:
    return Need(
        run, (index, part), seconds_to_judge(run, index, part), partial(judged_rows, run, index, part)
    )


@dataclass(frozen=True, eq=False)
class CostlyWork:
    """`make` gets its `needs`, which the user knows as `what`."""

    make: Work
    needs: list[Need[Any]]
    what: str

    def __call__(self, monitor: Monitor) -> Page:
        return self.make(monitor)


@dataclass(frozen=True, eq=False)
class WaitingPage(Page):
    """It has the Compute button below its text."""


class CostlyView(View):
    """A subclass's `plan` returns CostlyWork."""

    def __init__(self, session: Session, page_widget: PageWidget | None = None) -> None:
        super().__init__(session, page_widget)
        self._missing: set[tuple[Scores, Hashable]] = set()
        self._allowed: set[tuple[Scores, Hashable]] = set()
        self.compute = QPushButton("&Compute")
        self.compute.clicked.connect(self._allow)
        self.column.addWidget(self.compute, 1, Qt.AlignmentFlag.AlignHCenter | Qt.AlignmentFlag.AlignTop)
        self.compute.hide()

    def on_screen(self, work: Work) -> Work:
        if not isinstance(work, CostlyWork):
            return work
        missing = [need for need in work.needs if not need.at_hand]
        self._missing = {(need.run.scores, need.key) for need in missing}
        seconds = sum(need.seconds for need in missing)
        if seconds > CHEAP_SECONDS and not self._missing <= self._allowed:
            waiting = WaitingPage(text=f"{work.what} takes about {duration(seconds)}.")
            return lambda _: waiting
        if seconds > NOTICED_SECONDS and not self.session.dragging:  # what is drawn is of another choice
            self._show(Page(text="Working…"))
            self._stale = True
        return work

    def draw(self, page: Page) -> None:
        super().draw(page)
        self.compute.setVisible(isinstance(page, WaitingPage))

    def _allow(self) -> None:
        self._allowed = self._missing
        self.refresh()

    def _stopped(self) -> None:
        self._allowed = set()
        results = self.session.results
        if self._stale and self.isVisible() and results and results.stage != "validating":
            self._show(WaitingPage(text="Stopped."))
