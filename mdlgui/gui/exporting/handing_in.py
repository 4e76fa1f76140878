"""The commands that write the script and the predictions."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject

from mdlgui.engine.base.monitor import Monitor
from mdlgui.engine.experiment import DataRef
from mdlgui.files.atomic import check_writable
from mdlgui.files.predictions import predictions_name, read_new_rows, write_held_out, write_predictions
from mdlgui.files.project import Project
from mdlgui.gui.dialogs import DATA_FILES, ask_to_open, ask_to_save, confirm_replacing, tell
from mdlgui.gui.project.document import Document
from mdlgui.gui.project.project_file import ProjectFile
from mdlgui.gui.project.snapshot import snapshot
from mdlgui.gui.shell import Shell

CSV = "Tables (*.csv)"


class RunExports(QObject):
    """Each command works on the results on screen, and on their selected candidate."""

    def __init__(self, shell: Shell, document: Document) -> None:
        super().__init__(shell.frame)
        self.shell, self.session, self.document = shell, shell.session, document
        shell.menus["Export"] = shell.menus["File"].addMenu("&Export")
        command = partial(shell.command, "Export")
        self._script = command("A scikit-learn &script…", "export script", self.script)
        self._predict = command("&Predictions for a new file…", "predict", self.predictions)
        self._submit = command("A s&ubmission file…", "export submission", self.submission)
        self._held_out = command("&Held-out predictions…", "export held-out", self.held_out)
        self._awaited: Callable[[Project], None] | None = None
        self.session.results_changed.connect(self._results_changed)
        self.session.edited.connect(self._results_changed)  # reading a file again disowns its results
        self._results_changed()

    def script(self) -> None:
        from mdlgui.files.script import script_data_files, write_script

        results, index = snapshot(self.session).chosen()
        pinned = self.session.pinned

        def work(path: Path, monitor: Monitor) -> list[str]:
            beside = " and ".join(file.name for file in write_script(results, index, path, monitor, pinned))
            return [f"The script reads {beside}, saved beside it. Keep them together."]

        data_files = partial(script_data_files, results, pinned)
        self._write(
            "Save the script",
            self.document.suggestion("_sklearn.py"),
            "Python scripts (*.py)",
            work,
            beside=data_files,
        )

    def submission(self) -> None:
        self._predict_file(submission=True)

    def predictions(self) -> None:
        self._predict_file(submission=False)

    def _predict_file(self, submission: bool) -> None:
        results, index = snapshot(self.session).chosen()
        if source := ask_to_open(self.shell.frame, f"Rows for {results.label(index)} to predict", DATA_FILES):

            def work(path: Path, monitor: Monitor) -> list[str]:
                check_writable(path, [str(source)])
                table = read_new_rows(results, DataRef(str(source)), monitor.part(0, 0.3))
                notes = write_predictions(
                    results, index, table, path, monitor.part(0.3, 1), submission=submission
                )
                return [note.message for note in notes]

            suggestion = source.with_name(predictions_name(source.name, submission))
            self._write(f"Save the {'submission' if submission else 'predictions'}", suggestion, CSV, work)

    def held_out(self) -> None:
        work = partial(write_held_out, *snapshot(self.session).chosen())
        self._write("Save the held-out predictions", self.document.suggestion("-held-out.csv"), CSV, work)

    def when_done(self, write: Callable[[Project, Monitor], None], saved_as: Path | None) -> None:
        """Write the command line's outputs as soon as there are finished results."""

        def submit(project: Project) -> None:
            def work(monitor: Monitor) -> ProjectFile | None:
                write(project, monitor)
                return None if saved_as is None else ProjectFile.as_it_is(saved_as)

            def done(file: ProjectFile | None) -> None:
                if file is not None:
                    self.document.mark(project, file)

            self.session.runner.submit("outputs", work, done, stoppable=False)

        self._awaited = submit
        self._results_changed()

    def _write(
        self,
        title: str,
        suggestion: Path,
        kinds: str,
        work: Callable[[Path, Monitor], list[str] | None],
        beside: Callable[[Path], Sequence[Path]] = lambda path: (),
    ) -> None:
        """`work` returns whatever the user should be told."""
        inputs = [ref.source for ref in self.session.tables]
        path = ask_to_save(self.shell.frame, title, suggestion, kinds)
        if path is None:
            return

        others = beside(path)

        def checked(monitor: Monitor) -> list[str] | None:
            for target in (path, *others):
                check_writable(target, inputs)
            return work(path, monitor)

        def done(remarks: list[str] | None) -> None:
            self.document.say(f"Saved {path}")
            if remarks:
                tell(self.shell.frame, "MDL Lab", "\n\n".join([f"Saved {path.name}.", *remarks]))

        write = partial(self.session.runner.submit, f"export {path}", checked, done, title=path.name)
        confirm_replacing(self.shell.frame, others, write)

    def _results_changed(self) -> None:
        project = snapshot(self.session)
        results = project.results if project.results is self.session.results else None
        self._script.setEnabled(results is not None)
        self._predict.setEnabled(results is not None)
        self._submit.setEnabled(results is not None)
        self._held_out.setEnabled(results is not None and results.experiment.cv != "none")
        if self._awaited is not None and results is not None and results.stage == "done":
            submit, self._awaited = self._awaited, None
            submit(project)
