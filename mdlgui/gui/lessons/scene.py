"""What stands beside a lesson's text: the workbench, a figure, or the cover that hides the verdict."""

from collections.abc import Callable, Sequence
from functools import cached_property, partial, reduce

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from mdlgui.engine.base.errors import InputError
from mdlgui.engine.demonstrations.facts import candidate_with, facts_of
from mdlgui.engine.experiment import Experiment
from mdlgui.engine.run.results import Results
from mdlgui.files.lessons.live_numbers import Facts
from mdlgui.files.lessons.settings import Settings, changed
from mdlgui.gui.lessons.figure import LessonFigure
from mdlgui.gui.lessons.figures import FIGURES
from mdlgui.gui.lessons.workbench import Workbench
from mdlgui.gui.theme import GAP
from mdlgui.gui.views.data.tab import DataTab
from mdlgui.gui.views.inspect.tab import MistakesPart
from mdlgui.gui.widgets.layouts import down
from mdlgui.gui.widgets.text import NoteLabel

LANE = "live numbers"


def _framed(*widgets: QWidget) -> QWidget:
    """A page for the stage, most of which goes to the last widget."""
    page = QWidget()
    down(*widgets, on=page, grows=widgets[-1]).setContentsMargins(GAP, GAP, GAP, GAP)
    return page


class LessonScene(QObject):
    """`facts` are the live numbers of what is on screen. They are `up_to_date` once no more work is due.

    `given` holds the experiments that the lesson itself has set up, which are no work of the student's.
    """

    facts_changed = Signal()

    def __init__(self, workbench: Workbench) -> None:
        super().__init__(workbench.shell.frame)
        self.workbench, self.session, self.stage = workbench, workbench.shell.session, workbench.stage
        self.figure: LessonFigure | None = None
        self.facts: Facts = {}
        self.up_to_date = self.covered = False
        self.given: set[Experiment] = set()
        self._wanted: frozenset[str] = frozenset()
        self._figure_page: QWidget | None = None
        self._awaited: list[Callable[[Results], None]] = []
        self.session.results_changed.connect(self._follow_results)
        self.session.setup_changed.connect(self._follow_results)

    def apply(self, lines: Sequence[Settings], start: Experiment | None = None) -> None:
        """Change the figure or the experiment on screen, or else the experiment `start`, line by line."""
        settings = [pair for line in lines for pair in line]
        named = dict(settings)
        if "figure" in named:
            self._show_figure(named["figure"])
        elif start is not None or "data" in named:
            self.leave_figure()
        if self.figure is not None:
            self._set_figure(self.figure, settings)
            return
        session = self.session
        experiment = reduce(partial(changed, guessed=session.models), lines, start or session.experiment)
        if start is not None or session.experiment in self.given:
            self.given.add(experiment)
        self._awaited = [partial(self._pick, "winner")] if start is not None else []
        for name, then in (("pick", self._pick), ("cell", self._show_cell)):
            if name in named:
                self._awaited.append(partial(then, named[name]))
        if experiment != session.experiment or not (session.running or self._finished_results()):
            session.start(experiment)
        if "tab" in named:
            self.show_tab(named["tab"])
            self._awaited.append(lambda _: self.show_tab(named["tab"]))  # the earlier results may lack it
        self._follow_results()

    def show_tab(self, name: str) -> None:
        """A figure stays, to return to through `tab:lesson`."""
        if name != "lesson" and not self.workbench.tabs.show_named(name):
            raise InputError(f"The lesson names a tab, '{name}', that MDL Lab does not have.")
        self._turn(to_figure=name == "lesson")

    def leave_figure(self) -> None:
        page, self._figure_page, self.figure = self._figure_page, None, None
        self._turn()
        if page is not None:
            self.stage.removeWidget(page)
            page.deleteLater()

    def cover(self, covered: bool) -> None:
        """The leaderboard, the criteria, the tables and the exports give the verdict away too."""
        if covered != self.covered:
            self.covered = covered
            self.workbench.shell.menus["Export"].setEnabled(not covered)
            self._turn()
            self._follow_results()

    def want(self, names: frozenset[str]) -> None:
        """Say which live numbers the text needs, as some take work to find."""
        if names != self._wanted:
            self._wanted = names
            self._follow_results()

    def clear(self) -> None:
        self._awaited, self.given = [], set()
        self.want(frozenset())
        self.leave_figure()
        self.cover(False)

    @cached_property
    def _cover(self) -> QWidget:
        notice = NoteLabel("The results are hidden until you have answered. Here is the data.", bold=True)
        page = _framed(notice, DataTab(self.session))
        self.stage.addWidget(page)
        return page

    def _turn(self, to_figure: bool = True) -> None:
        if self._figure_page is not None and to_figure:
            self.stage.setCurrentWidget(self._figure_page)
        elif self.covered:
            self.stage.setCurrentWidget(self._cover)
        else:
            self.stage.setCurrentIndex(0)

    def _show_figure(self, name: str) -> None:
        if name not in FIGURES:
            raise InputError(f"The lesson asks for the figure '{name}'. There are: {', '.join(FIGURES)}.")
        self.leave_figure()
        self.session.runner.cancel(LANE)
        self.figure, self._awaited = FIGURES[name](self.session), []
        self.figure.drawn.connect(self._follow_figure)
        self._figure_page = _framed(self.figure)
        self.stage.addWidget(self._figure_page)

    def _set_figure(self, figure: LessonFigure, settings: Settings) -> None:
        try:
            for name, text in settings:
                if name != "figure":
                    figure.set(name, text)
        finally:
            self._turn()
            self._follow_figure()

    def _follow_figure(self) -> None:
        if self.figure is not None:
            self._tell(self.figure.facts or {}, up_to_date=not self.figure.busy)

    def _finished_results(self) -> Results | None:
        results = self.session.results
        return results if results and results.stage == "done" and not self.session.outdated else None

    def _follow_results(self) -> None:
        if self.figure is not None:
            return
        session, results = self.session, self._finished_results()
        while results is not None and self._awaited:
            try:
                self._awaited.pop(0)(results)
            except InputError as error:
                self.workbench.document.say(str(error))
        if results is None or self.covered or not self._wanted:
            session.runner.cancel(LANE)
            self._tell({}, up_to_date=False)
            return
        self.up_to_date = False
        work = partial(facts_of, results, session.selected, self._wanted)
        session.runner.submit(
            LANE, work, self._tell, lambda _: self._tell({}), interrupt=not session.dragging
        )

    def _tell(self, facts: Facts, up_to_date: bool = True) -> None:
        self.facts, self.up_to_date = facts, up_to_date
        self.facts_changed.emit()

    def _pick(self, which: str, results: Results) -> None:
        self.session.pick(None if which == "winner" else candidate_with(results, which))

    def _show_cell(self, which: str, results: Results) -> None:
        """'4:9' is the cell of the actual class 4 and the predicted class 9."""
        classes = results.data.classes
        actual, _, predicted = which.partition(":")
        if actual not in classes or predicted not in classes:
            raise InputError(f"The confusion matrix has no cell '{which}' now.")
        self.workbench.tabs.turn_to(MistakesPart).list_cell(actual, predicted)
