"""Writing a project without losing anything: one save at a time, and a question before work is erased."""

from collections import deque
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QObject

from mdlgui.engine.base.errors import InputError
from mdlgui.engine.base.monitor import Monitor
from mdlgui.engine.data.table import same_cells
from mdlgui.engine.run.stopped import lacks_models
from mdlgui.files.builtin import builtin_name
from mdlgui.files.project import Project, save_project
from mdlgui.gui.dialogs import Button, ask_about_loss
from mdlgui.gui.project.project_file import ProjectFile, locked, unused_name
from mdlgui.gui.project.snapshot import with_all_tables
from mdlgui.gui.shell import Shell

LANE = "save"


class Saver(QObject):
    """Stop is for runs and leaves a save alone. Closing, opening and saving again wait for it."""

    def __init__(self, shell: Shell) -> None:
        super().__init__(shell.frame)
        self.frame, self.runner = shell.frame, shell.session.runner
        self._asking = False
        self._waiting: deque[Callable[[], object]] = deque()
        self.runner.busy_changed.connect(self._go_on)

    @property
    def busy(self) -> bool:
        return self._asking or self.runner.active(LANE)

    def in_turn(self, action: Callable[[], object]) -> None:
        """Call it now, or when the save in progress has ended. If that save fails, never."""
        self._waiting.append(action)
        self._go_on()

    def write(self, project: Project, path: Path, done: Callable[[ProjectFile], None]) -> None:
        """To a name that the user has just chosen."""
        self._submit(project, path, done, _changed_by_others)

    def write_over(
        self, project: Project, saved: Project, file: ProjectFile, done: Callable[[ProjectFile], None]
    ) -> None:
        """Replace `saved` in its `file`, asking first if that would erase more than an earlier draft."""
        self._submit(project, file.path, done, lambda _: _loss(project, saved, file))

    def _submit(
        self,
        project: Project,
        path: Path,
        done: Callable[[ProjectFile], None],
        loss_of: Callable[[ProjectFile], str],
        beside: bool = False,
    ) -> None:
        """`loss_of` gets the file as it was before waiting for the lock, and says what would be erased."""

        def work(monitor: Monitor) -> ProjectFile | str:
            whole, before = with_all_tables(project, monitor), ProjectFile.as_it_is(path)
            with locked(path, monitor):  # so that no other window writes between the look and the save
                if loss := loss_of(before):
                    return loss
                target = unused_name(path) if beside else path
                save_project(whole, target, monitor)
                return ProjectFile.as_it_is(target)

        def answered(answer: int) -> None:
            self._asking = False
            if answer in (Button.Save, Button.Discard):
                self._submit(project, path, done, lambda _: "", beside=answer == Button.Save)
            else:
                self._waiting.clear()

        def ended(found: ProjectFile | str) -> None:
            if isinstance(found, ProjectFile):
                done(found)
                return
            self._asking = True
            self.frame.statusBar().clearMessage()
            question = f"{found}\n\nKeep both saves your work beside it, under a new name."
            ask_about_loss(self.frame, question, "&Keep both", "&Replace it", answered)

        self.frame.statusBar().showMessage("Saving…")
        self.runner.submit(LANE, work, ended, self._failed, stoppable=False)

    def _failed(self, error: InputError) -> None:
        self._waiting.clear()
        self.frame.statusBar().clearMessage()
        self.runner.refused.emit(error)

    def _go_on(self) -> None:
        while self._waiting and not self.busy:
            self._waiting.popleft()()


def _changed_by_others(file: ProjectFile) -> str:
    if not file.has_changed():
        return ""
    return f"Another window or program has changed {file.path.name}. Replacing it erases those changes."


def _loss(project: Project, saved: Project, file: ProjectFile) -> str:
    """What saving `project` over `file` would erase, if anything."""
    name = file.path.name
    if changed := _changed_by_others(file):
        return changed
    ref = project.experiment.data
    stored = dict(saved.tables).get(saved.experiment.data)
    current = dict(project.tables).get(ref)
    if builtin_name(ref) is None and stored and current and not same_cells(stored, current):
        return (
            f"{current.name}, as it has now been read, differs from the data stored in {name}. "
            "Replacing the project erases that data and its results."
        )
    if project.results and saved.results and lacks_models(project.results) > lacks_models(saved.results):
        return f"This run was stopped part of the way, and {name} holds a finished one. Replacing erases it."
    return ""
