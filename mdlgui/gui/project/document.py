"""The project behind a window: New, Open, Save, the title, and the question about unsaved work."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple, TypeVar

from PySide6.QtCore import QObject, Signal

from mdlgui.engine.base.monitor import Monitor
from mdlgui.engine.experiment import DataRef, Experiment
from mdlgui.engine.run.stopped import lacks_models
from mdlgui.files.builtin import TITLES, builtin_name
from mdlgui.files.project import SUFFIX, Project, load_project
from mdlgui.gui.dialogs import Button, ask_about_loss, ask_to_open, ask_to_save
from mdlgui.gui.history import same_source
from mdlgui.gui.project.project_file import ProjectFile
from mdlgui.gui.project.recent import RecentFiles
from mdlgui.gui.project.saving import Saver
from mdlgui.gui.project.snapshot import snapshot
from mdlgui.gui.running.runs import AUTO_SECONDS, CHEAP_SECONDS
from mdlgui.gui.session import OPENING
from mdlgui.gui.shell import Shell

PROJECTS = f"MDL Lab projects (*{SUFFIX})"
MESSAGE_MS = 5000
T = TypeVar("T")


def data_name(ref: DataRef) -> str:
    return TITLES.get(builtin_name(ref) or "", Path(ref.source).name)


class EarlierWork(NamedTuple):
    """The window's state at one moment, and what its file then held, if it had one."""

    project: Project
    saved: Project | None
    file: ProjectFile | None


class Document(QObject):
    """`saved` is the state that needs no saving: the file's, or an untouched start. None if there is none."""

    changed = Signal()

    def __init__(self, shell: Shell, recent: RecentFiles) -> None:
        super().__init__(shell.frame)
        self.shell, self.session, self.recent = shell, shell.session, recent
        self.saved: Project | None = Project(Experiment())
        self._file: ProjectFile | None = None
        self._saver = Saver(shell)
        self._was_modified = self._leaving = False
        self._generation = 0  # so that a save which ends late does not name other work
        menu = shell.menus["File"]
        menu.insertAction(menu.actions()[0], shell.command("File", "&New", "new", self.new, "Ctrl+N"))
        opening = shell.command("File", "Open a &project…", "open project", self._ask, "Ctrl+Shift+O")
        menu.insertAction(menu.actions()[2], opening)
        menu.addSeparator()
        shell.command("File", "&Save", "save", self.save, "Ctrl+S")
        shell.command("File", "Save &as…", "save as", self.save_as, "Ctrl+Shift+S")
        shell.openers[SUFFIX] = self.open
        shell.close_guards.append(self._may_close)
        self.session.edited.connect(self._refresh)
        self.session.opened.connect(self._data_opened)

    @property
    def path(self) -> Path | None:
        """Work on other data is untitled, so that Save cannot put it in place of the last homework."""
        if self.saved is None or self._file is None:
            return None
        same = same_source(self.saved.experiment.data, self.session.experiment.data)
        return self._file.path if same else None

    @property
    def name(self) -> str:
        return self.path.name if self.path else data_name(self.session.experiment.data)

    @property
    def modified(self) -> bool:
        """Browsing candidates and quick reruns count only once there is a file to differ from."""
        session, saved = self.session, self.saved
        if saved is None:
            return True
        if (session.experiment, session.pinned, session.notes, session.lab) != (
            saved.experiment,
            saved.pinned,
            saved.notes,
            saved.lab,
        ):
            return True
        current = snapshot(session)
        results, ref = current.results, current.experiment.data
        stored = dict(saved.tables).get(ref)
        if self.path is not None and stored is not None and stored is not session.tables.get(ref):
            return True
        if results is not None and results is not saved.results and results.stage == "done":
            unasked = AUTO_SECONDS if session.automatic else CHEAP_SECONDS
            return self.path is not None or results.validation_seconds > unasked
        return self.path is not None and results is saved.results and current.picked != saved.picked

    def suggestion(self, ending: str) -> Path:
        """A name for a new file, beside the project or else beside the data."""
        ref = self.session.experiment.data
        source = self.path or Path(builtin_name(ref) or ref.source)
        return source.parent / f"{source.stem}{ending}"

    def begin(self, experiment: Experiment = OPENING) -> None:
        """Start the window on an Experiment, which counts as nothing to save until it is changed."""
        self.saved = Project(experiment)
        self.session.begin(experiment)

    def adopt(self, project: Project, file: ProjectFile | None, unsaved: bool = False) -> None:
        """Put this work in place of the window's."""
        self._generation += 1
        self.session.restore(project)
        self.mark(None if unsaved else project, file)

    def mark(self, saved: Project | None, file: ProjectFile | None) -> None:
        self.saved, self._file = saved, file
        if saved is not None and file is not None:
            self.session.keep_saved(saved)
            self.recent.add(file.path)
        self._refresh()

    def excuse(self, state: Project) -> None:
        """Count `state` as needing no save, though it is not what the file holds."""
        self.saved, self._file = state, self._file if self.path else None
        self._refresh()

    def new(self) -> None:
        self.after_asking(partial(self.adopt, Project(OPENING), None))

    def open(self, path: Path) -> None:
        def work(monitor: Monitor) -> tuple[Project, ProjectFile]:
            file = ProjectFile.as_it_is(path)  # first, so that a change during the reading is noticed
            return load_project(path, monitor), file

        self.replace_work(work, lambda found: self.adopt(*found), path.name)

    def replace_work(
        self, load: Callable[[Monitor], T], take_over: Callable[[T], object], title: str
    ) -> None:
        """Offer to save the present work, `load` other work on a worker, and let that `take_over`."""
        self.after_asking(
            lambda: self.session.runner.submit("open", load, self.unless_edited(take_over), title=title)
        )

    def unless_edited(self, take_over: Callable[[T], object]) -> Callable[[T], None]:
        """The same, but it asks first if anything is typed or pinned between now and then."""
        session = self.session
        before = session.notes, session.lab, session.pinned

        def checked(found: T) -> None:
            if (session.notes, session.lab, session.pinned) == before:
                take_over(found)
            else:
                self.after_asking(partial(take_over, found))

        return checked

    def put_aside(self, work: EarlierWork, then: Callable[[], object]) -> None:
        """Call `then` once notes and pinned runs that leave the window are saved, or given up."""
        project, saved, file = work
        name = file.path.name if file else data_name(project.experiment.data)

        def done(written: ProjectFile) -> None:
            if file is not None and self._file == file:
                self.saved, self._file = project, written
            self.say(f"Saved {written.path}")
            then()

        def answered(answer: int) -> None:
            if answer == Button.Discard:
                then()
            elif answer == Button.Save and saved and file:
                self._saver.in_turn(partial(self._saver.write_over, project, saved, file, done))
            elif answer == Button.Save and (
                path := ask_to_save(
                    self.shell.frame, "Save the project", Path(name).with_suffix(SUFFIX), PROJECTS
                )
            ):
                self._saver.in_turn(partial(self._saver.write, project, path, done))

        if saved and file and (saved.notes, saved.pinned) == (project.notes, project.pinned):
            then()
        else:
            question = f"Save them with your work on {name}?\n\nIf you do not, they are lost on closing."
            ask_about_loss(self.shell.frame, question, "&Save", "Do &not save", answered)

    def present_work(self) -> EarlierWork:
        return EarlierWork(snapshot(self.session), self.saved, self._file if self.path else None)

    def save(self, then: Callable[[], object] | None = None) -> None:
        if self.path is None:
            self.save_as(then)
        else:
            self.save_to(self.path, then)

    def save_as(self, then: Callable[[], object] | None = None) -> None:
        if path := ask_to_save(self.shell.frame, "Save the project", self.suggestion(SUFFIX), PROJECTS):
            self.save_to(path, then)

    def save_to(self, path: Path, then: Callable[[], object] | None = None) -> None:
        project, generation = snapshot(self.session), self._generation

        def done(file: ProjectFile) -> None:
            if generation == self._generation:
                self.mark(project, file)
            self.say(f"Saved {file.path}{_about_results(project)}")
            if then is not None:
                self.after_asking(then)  # there may have been edits meanwhile

        def start() -> None:
            if self.saved and self._file and self._file.path == path.absolute():
                self._saver.write_over(project, self.saved, self._file, done)
            else:
                self._saver.write(project, path, done)

        self._saver.in_turn(start)

    def say(self, text: str) -> None:
        self.shell.frame.statusBar().showMessage(text, MESSAGE_MS)

    def after_asking(self, then: Callable[[], object]) -> None:
        """Call `then` once the work is saved or given up. The question does not block the event loop."""

        def answered(answer: int) -> None:
            if answer == Button.Save:
                self.save(then)
            elif answer == Button.Discard:
                then()

        def ask() -> None:
            if self.modified:
                question = f"Save your work on {self.name}?\n\nIf you do not, your changes are lost."
                ask_about_loss(self.shell.frame, question, "&Save", "Do &not save", answered)
            else:
                then()

        self._saver.in_turn(ask)

    def _ask(self) -> None:
        if path := ask_to_open(self.shell.frame, "Open a project", PROJECTS):
            self.open(path)

    def _may_close(self) -> bool:
        if self._leaving or not (self.modified or self._saver.busy):
            return True
        self.after_asking(self._leave)
        return False

    def _leave(self) -> None:
        self._leaving = True
        self._leaving = self.shell.frame.close()

    def _data_opened(self, ref: DataRef) -> None:
        """Merely opening a file makes nothing to save, unless unsaved work lies behind it in Undo."""
        if not self._was_modified and ref.pasted is None and self.saved and self.path is None:
            self.mark(replace(self.saved, experiment=self.session.experiment, tables=(), results=None), None)

    def _refresh(self) -> None:
        self._was_modified = self.shell.frame.isWindowModified()
        self.shell.frame.setWindowTitle(f"{self.name.replace('[*]', '[*][*]')}[*] – MDL Lab")
        self.shell.frame.setWindowModified(self.modified)
        self.changed.emit()


def _about_results(project: Project) -> str:
    if project.results is None:
        return ", with no results yet"
    if lacks_models(project.results):
        return ", with the models that had finished when the run was stopped"
    return ", with the results of the last finished run" if project.outdated else ""
