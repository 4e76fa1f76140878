"""The open lesson: its text, which shares the left column with the three panels, and its tab."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent, QUrl
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QHBoxLayout, QTabWidget, QVBoxLayout, QWidget

from mdlgui.engine.experiment import Experiment
from mdlgui.engine.run.results import Results
from mdlgui.files.project import Project, load_project
from mdlgui.gui.lessons.lesson import FigureLesson, WorkbenchLesson
from mdlgui.gui.lessons.texts import Facts, lesson_texts
from mdlgui.gui.lessons.topics import LESSONS
from mdlgui.gui.lessons.workbench import Workbench
from mdlgui.gui.theme import PANEL_WIDTH
from mdlgui.gui.views import TABS
from mdlgui.gui.views.base.view import View
from mdlgui.gui.views.choose.tab import SelectionTab
from mdlgui.gui.widgets.fields import small_button
from mdlgui.gui.widgets.text import menu_text
from mdlgui.gui.widgets.text_browser import TextBrowser

WIDTH = 365
TEXT, PANELS = 0, 1
LANE = "lesson text"
WAITING = "Waiting for the results…"
NO_NOTES = "Write the lesson in the Notes tab, and it appears here. Begin with a heading: `# Title`."
STYLE = "h3 {margin: 0 0 4px 0} h4 {margin: 10px 0 0 0} p, ol, ul {margin: 6px 0} li {margin-bottom: 4px}"


class LessonPane(QTabWidget):
    """`name` is that of a built-in lesson; it is empty while the text is the project's notes."""

    def __init__(self, workbench: Workbench, closer: QAction, show_gallery: Callable[[], None]) -> None:
        super().__init__(workbench.shell.frame)
        self.workbench, self._closer, self._show_gallery = workbench, closer, show_gallery
        self.session, self.tabs, self.document = workbench.shell.session, workbench.tabs, workbench.document
        self.name = ""
        self.lesson: WorkbenchLesson | FigureLesson | None = None
        self.view: View | None = None
        self.facts: Facts | str = WAITING
        self._source = ""
        self._given: set[Experiment] = set()  # what the lesson itself has set up, which is no work to save
        self._awaited: tuple[Experiment, Callable[[Results], object]] | None = None
        self._sizes: list[int] = []
        self.hide()
        self._lay_out()
        self.reader.anchorClicked.connect(self.follow)
        self.currentChanged.connect(self._side_turned)
        self.tabs.currentChanged.connect(self._bare_if_apart)
        self.session.results_changed.connect(self._follow_results)
        self.session.edited.connect(self._follow_edit)
        self.session.opened.connect(self._leave_figure)
        self.session.setup_changed.connect(self._reveal_problem)

    def _lay_out(self) -> None:
        self.reader = TextBrowser("Lesson")
        self.reader.document().setDefaultStyleSheet(STYLE)
        self.reader.document().setIndentWidth(20)
        self.again = small_button("Start again", lambda: self.open_lesson(self.name))
        self.next = small_button("Next lesson", self._open_next)
        buttons = QHBoxLayout()
        for button in (self.again, self.next, small_button("Gallery", self._show_gallery)):
            buttons.addWidget(button)
        buttons.addStretch()
        buttons.addWidget(
            small_button("Close", self.close_lesson, "Close the lesson and keep the workbench.")
        )
        column = QVBoxLayout(page := QWidget())
        column.setContentsMargins(4, 2, 0, 0)
        column.setSpacing(3)
        column.addWidget(self.reader)
        column.addLayout(buttons)
        self.setDocumentMode(True)
        self.addTab(page, "Lesson")

    def open_lesson(self, name: str) -> None:
        """A lesson that takes over the workbench first offers to save what is there."""
        kind = LESSONS[name]
        if issubclass(kind, FigureLesson):
            self._take_column(name, lesson_texts()[name].heading)
            self.lesson = figure = kind(self.session)
            figure.drawn = self._tell
            self._add_view(figure)
            self.turn_to_view()
        else:
            self.document.after_asking(partial(self._set_up, name, kind))

    def _set_up(self, name: str, kind: type[WorkbenchLesson]) -> None:
        self.document.adopt(Project(kind.experiment), None)
        self.session.run()
        self._take_column(name, lesson_texts()[name].heading)
        self.lesson, self._given = kind(self), {kind.experiment}
        if kind.view is not None:
            self._add_view(kind.view(self.session))
        self._tell(WAITING)
        self.lesson.begin()

    def open_project(self, path: Path) -> None:
        """An instructor's lesson, as an untitled copy, so that Save cannot overwrite it."""

        def adopt(project: Project) -> None:
            self.document.adopt(project, None)
            self.show_notes()
            self.tabs.turn_to(SelectionTab)

        loading = partial(load_project, path)
        self.document.after_asking(
            lambda: self.session.runner.submit("open", loading, adopt, title=path.name)
        )

    def show_notes(self) -> None:
        self._take_column("", "Lesson")
        self._write()

    def close_lesson(self) -> None:
        self._clear()
        self._closer.setEnabled(False)
        self.removeTab(PANELS)
        self.workbench.splitter.replaceWidget(0, self.workbench.panels)
        self.setParent(self.workbench.shell.frame)
        self.hide()
        self.workbench.panels.show()
        self.workbench.splitter.setSizes(self._sizes)

    def run(self, experiment: Experiment) -> None:
        """As one undo step."""
        if self.session.experiment in self._given:
            self._given.add(experiment)
        if experiment != self.session.experiment or self.session.outdated:
            self.session.start(experiment)

    def when_done(self, then: Callable[[Results], object]) -> None:
        """Call it with the finished results of the present choices, unless those change first."""
        self._awaited = self.session.experiment, then
        self._call_awaited()

    def turn_to_view(self) -> None:
        self.tabs.setCurrentIndex(len(TABS))

    def follow(self, link: QUrl) -> None:
        """Links in a project's notes can turn to a tab or to the manual, and do nothing else."""
        kind, path = link.scheme(), link.path()
        if kind == "try" and self.lesson is not None:
            step, *arguments = path.split("/")
            self.lesson.steps()[step](*arguments)
        elif kind == "tab" and path == "lesson":
            self.turn_to_view()
        elif kind == "tab" and self.tabs.show_named(path):
            pass
        elif kind == "help":
            self.workbench.show_help(link.toString().removeprefix("help:"))
        else:
            self.document.say(f"MDL Lab does not open this link: {link.toString()}")

    def _clear(self) -> None:
        self.session.runner.cancel(LANE)
        view, self.view, self.lesson, self.name = self.view, None, None, ""
        self._given, self._awaited, self._source, self.facts = set(), None, "", WAITING
        if view is not None:
            if self.tabs.currentWidget() is view:
                self.tabs.turn_to(SelectionTab)
            self.tabs.removeTab(len(TABS))
            view.deleteLater()

    def _take_column(self, name: str, heading: str) -> None:
        self._clear()
        self.name, splitter = name, self.workbench.splitter
        if not self._closer.isEnabled():
            self._closer.setEnabled(True)
            self._sizes = splitter.sizes() if splitter.isVisible() else self._sharing(PANEL_WIDTH)
            splitter.replaceWidget(0, self)
            self.addTab(self.workbench.panels, "Panels")
            self.setTabToolTip(PANELS, "Data, models and validation: change anything, or open your own data.")
            self.show()
            splitter.setSizes(self._sharing(WIDTH))
        self.setTabText(TEXT, menu_text(heading))
        self.setCurrentIndex(TEXT)
        self.reader.verticalScrollBar().setValue(0)
        self.again.setVisible(bool(name))
        self.next.setVisible(name in list(LESSONS)[:-1])

    def _sharing(self, width: int) -> list[int]:
        return [width, self.workbench.shell.frame.width() - width]

    def _add_view(self, view: View) -> None:
        self.view = view
        view.column.setContentsMargins(2, 4, 2, 0)
        self.tabs.addTab(view, "Lesson")

    def _open_next(self) -> None:
        names = list(LESSONS)
        self.open_lesson(names[names.index(self.name) + 1])

    def _bare_if_apart(self) -> None:
        """The verdict and the other tabs are about the student's work, which a figure has no part in."""
        bare = isinstance(self.lesson, FigureLesson) and self.tabs.currentWidget() is self.lesson
        self.workbench.verdict.setVisible(not bare)
        self.tabs.tabBar().setVisible(not bare)
        if isinstance(self.lesson, FigureLesson):
            self.setCurrentIndex(TEXT if bare else PANELS)

    def _side_turned(self, place: int) -> None:
        if place == PANELS:
            self._leave_figure()
        elif isinstance(self.lesson, FigureLesson):
            self.turn_to_view()

    def _leave_figure(self) -> None:
        if isinstance(self.lesson, FigureLesson) and self.tabs.currentWidget() is self.lesson:
            self.tabs.turn_to(SelectionTab)

    def _reveal_problem(self) -> None:
        """Its way out is in the panel that it concerns."""
        if self.session.problem is not None and not isinstance(self.lesson, FigureLesson):
            self.setCurrentIndex(PANELS)

    def _follow_edit(self) -> None:
        experiment, saved = self.session.experiment, self.document.saved
        if (
            experiment in self._given
            and self.document.path is None
            and saved
            and saved.experiment != experiment
        ):
            self.document.mark(Project(experiment), None)
        if self._closer.isEnabled() and not self.name:
            self._write()

    def _follow_results(self) -> None:
        if not isinstance(self.lesson, WorkbenchLesson):
            return
        session, results = self.session, self.session.results
        if results is None or results.stage == "validating":
            session.runner.cancel(LANE)
            self._tell(WAITING)
        else:
            work = partial(self.lesson.facts, results, session.selected)
            session.runner.submit(
                LANE, work, self._tell, lambda e: self._tell(str(e)), interrupt=not session.dragging
            )
        self._call_awaited()

    def _call_awaited(self) -> None:
        session, results = self.session, self.session.results
        if self._awaited and results and results.stage == "done" and not session.outdated:
            (experiment, then), self._awaited = self._awaited, None
            if experiment == session.experiment:
                then(results)

    def _tell(self, facts: Facts | str) -> None:
        self.facts = facts
        self._write()

    def _write(self) -> None:
        # Qt would fetch a picture from any path that the notes name, on a network share too.
        notes = self.session.notes.replace("![", "!\N{ZERO WIDTH SPACE}[")
        source = lesson_texts()[self.name].html(self.facts) if self.name else notes or NO_NOTES
        if source != self._source:
            self._source, scrolled = source, self.reader.verticalScrollBar().value()
            (self.reader.setHtml if self.name else self.reader.show_markdown)(source)
            self.reader.verticalScrollBar().setValue(scrolled)

    def changeEvent(self, event: QEvent) -> None:
        """Links keep the colour that they were written in."""
        super().changeEvent(event)
        if event.type() == QEvent.Type.PaletteChange and self._closer.isEnabled():
            self._source = ""
            self._write()
