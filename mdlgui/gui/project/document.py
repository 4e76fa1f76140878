"""The project behind a window: New, Open, Save, the title, and the question about unsaved work."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QMessageBox

from mdlgui.engine.base.monitor import Monitor
from mdlgui.engine.experiment import DataRef, Experiment
from mdlgui.files.builtin import TITLES, builtin_name
from mdlgui.files.project import SUFFIX, Project, load_project, save_project
from mdlgui.gui.dialogs import ask_to_open, ask_to_save
from mdlgui.gui.project.recent import RecentFiles
from mdlgui.gui.project.snapshot import snapshot, with_all_tables
from mdlgui.gui.session import CHEAP_SECONDS
from mdlgui.gui.shell import Shell

PROJECTS = f"MDL Lab projects (*{SUFFIX})"
MESSAGE_MS = 5000
Button = QMessageBox.StandardButton


class Document(QObject):
    """`saved` is the state that needs no saving: the file's, or an untouched start. None if there is none."""

    changed = Signal()

    def __init__(self, shell: Shell, recent: RecentFiles) -> None:
        super().__init__(shell.frame)
        self.shell, self.session, self.recent = shell, shell.session, recent
        self.saved: Project | None = Project(Experiment())
        self._file: Path | None = None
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
        same = (
            self.saved is not None
            and self.saved.experiment.data.source == self.session.experiment.data.source
        )
        return self._file if same else None

    @property
    def name(self) -> str:
        ref = self.session.experiment.data
        return self.path.name if self.path else TITLES.get(builtin_name(ref) or "", Path(ref.source).name)

    @property
    def modified(self) -> bool:
        """Browsing candidates and quick reruns count only once there is a file to differ from."""
        session, saved, results = self.session, self.saved, self.session.results
        if saved is None:
            return True
        if (session.experiment, session.pinned, session.notes) != (
            saved.experiment,
            saved.pinned,
            saved.notes,
        ):
            return True
        if results is not None and results is not saved.results and results.stage == "done":
            return self.path is not None or results.validation_seconds > CHEAP_SECONDS
        return self.path is not None and results is saved.results and session.picked != saved.picked

    def suggestion(self, ending: str) -> Path:
        """A name for a new file, beside the project or else beside the data."""
        ref = self.session.experiment.data
        source = self.path or Path(builtin_name(ref) or ref.source)
        return source.parent / f"{source.stem}{ending}"

    def begin(self, experiment: Experiment) -> None:
        """Start the window on an Experiment, which counts as nothing to save until it is changed."""
        self.saved = Project(experiment)
        self.session.begin(experiment)

    def adopt(self, project: Project, path: Path | None, unsaved: bool = False) -> None:
        """Put this work in place of the window's."""
        self._generation += 1
        self.session.restore(
            project.experiment,
            dict(project.tables),
            project.results,
            project.picked,
            project.pinned,
            project.notes,
        )
        self.mark(None if unsaved else project, path)

    def mark(self, saved: Project | None, path: Path | None) -> None:
        self.saved, self._file = saved, path and path.absolute()
        if path is not None:
            self.recent.add(path)
        self._refresh()

    def new(self) -> None:
        self.after_asking(partial(self.adopt, Project(Experiment()), None))

    def open(self, path: Path) -> None:
        loading, adopting = partial(load_project, path), partial(self.adopt, path=path)
        self.after_asking(lambda: self.session.runner.submit("open", loading, adopting, title=path.name))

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

        def work(monitor: Monitor) -> None:
            save_project(with_all_tables(project, monitor), path, monitor)

        def done(_: None) -> None:
            if generation == self._generation:
                self.mark(project, path)
            self.say(f"Saved {path}")
            if then is not None:
                self.after_asking(then)  # there may have been edits meanwhile

        self.session.runner.submit("save", work, done, title=path.name, interrupt=False)

    def say(self, text: str) -> None:
        self.shell.frame.statusBar().showMessage(text, MESSAGE_MS)

    def after_asking(self, then: Callable[[], object]) -> None:
        """Call `then` once the work is saved or given up. The question does not block the event loop."""
        if not self.modified:
            then()
            return
        box = QMessageBox(
            QMessageBox.Icon.Question,
            "MDL Lab",
            f"Save your work on {self.name}?\n\nIf you do not, your changes are lost.",
            Button.Save | Button.Discard | Button.Cancel,
            self.shell.frame,
        )
        box.setTextFormat(Qt.TextFormat.PlainText)
        box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        box.button(Button.Discard).setText("Do &not save")

        def answered(answer: int) -> None:
            if answer == Button.Save:
                self.save(then)
            elif answer == Button.Discard:
                then()

        box.finished.connect(answered)
        box.open()

    def _ask(self) -> None:
        if path := ask_to_open(self.shell.frame, "Open a project", PROJECTS):
            self.open(path)

    def _may_close(self) -> bool:
        if self._leaving or not self.modified:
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
