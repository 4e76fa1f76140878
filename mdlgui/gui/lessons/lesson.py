"""The two kinds of lesson: one that sets up the workbench, and a figure that stands apart from it.

Each has `steps`, which its text calls by links: `try:rows/200` calls `steps()["rows"]("200")`.
"""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, Protocol, TypeAlias, runtime_checkable

from mdlgui.engine.base.monitor import Monitor
from mdlgui.engine.experiment import Experiment
from mdlgui.engine.run.results import Results
from mdlgui.gui.lessons.texts import Facts
from mdlgui.gui.plotting.page import Page
from mdlgui.gui.project.document import Document
from mdlgui.gui.session import Session
from mdlgui.gui.tabs import Tabs
from mdlgui.gui.views.base.view import View, Work
from mdlgui.gui.views.choose.tab import SelectionTab
from mdlgui.gui.widgets.page_widget import PageWidget

Steps: TypeAlias = dict[str, Callable[..., object]]


class LessonHost(Protocol):
    """What a lesson may ask of the pane that shows it."""

    session: Session
    tabs: Tabs
    document: Document
    view: View | None

    def run(self, experiment: Experiment) -> None: ...

    def when_done(self, then: Callable[[Results], object]) -> None: ...

    def turn_to_view(self) -> None: ...


@runtime_checkable
class HasFacts(Protocol):
    """A page that gives a lesson's text its numbers."""

    facts: Facts


class WorkbenchLesson:
    """It starts the window on its `experiment`. Its `view` of the results, if any, gets a tab."""

    experiment: Experiment
    view: type[View] | None = None

    def __init__(self, pane: LessonHost) -> None:
        self.pane, self.session, self.tabs = pane, pane.session, pane.tabs

    def begin(self) -> None:
        """Turn to what should be seen first."""
        if self.view is None:
            self.tabs.turn_to(SelectionTab)
        else:
            self.pane.turn_to_view()

    @staticmethod
    def facts(results: Results, index: int, monitor: Monitor) -> Facts | str:
        """On a worker: what the text says about finished results, or why they do not suit the lesson."""
        raise NotImplementedError

    def steps(self) -> Steps:
        return {
            "rows": partial(self.generate, "rows", int),
            "noise": partial(self.generate, "noise", float),
            "sample": lambda: self.generate(
                "seed", int, str(self.session.experiment.data.generator.seed + 1)
            ),
        }

    def change(self, **changes: Any) -> None:
        self.pane.run(replace(self.session.experiment, **changes))

    def generate(self, option: str, kind: Callable[[str], Any], value: str) -> None:
        """From other data, this returns to the lesson's own."""
        now = self.session.experiment
        now = now if now.data.source == self.experiment.data.source else self.experiment
        data = replace(now.data, generator=replace(now.data.generator, **{option: kind(value)}))
        self.pane.run(replace(now, data=data, edits=()))


@dataclass(frozen=True, eq=False)
class LessonPage(Page):
    facts: Facts = field(default_factory=dict)


class FigureLesson(View):
    """It has controls of its own and needs no results, so it leaves the student's work alone."""

    def __init__(self, session: Session, page_widget: PageWidget | None = None) -> None:
        super().__init__(session, page_widget)
        self.drawn: Callable[[Facts | str], None] = lambda _: None
        session.results_changed.disconnect(self.refresh)

    def work(self) -> Work:
        """Read the controls, and return the work that makes a page with `facts`."""
        raise NotImplementedError

    def steps(self) -> Steps:
        raise NotImplementedError

    def plan(self, results: Results, index: int) -> Work:
        return self.work()

    def refresh(self, *_: object, interrupt: bool = False) -> None:
        """Unless told to `interrupt`, each page gets to finish, so that a drag shows its way."""
        self._stale = True
        if self.isVisible():
            self.session.runner.submit(self._lane, self.work(), self._show, self._refuse, interrupt=interrupt)

    def draw(self, page: Page) -> None:
        super().draw(page)
        self.drawn(page.facts if isinstance(page, HasFacts) else page.text)

    def _stopped(self) -> None:
        if self._stale and self.isVisible():
            self.draw(Page(text="Stopped. Change a setting to go on."))
