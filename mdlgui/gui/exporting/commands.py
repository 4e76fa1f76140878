"""The commands that export, in the Export menu and on a right click."""

import re
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QApplication, QDialog, QMenu, QWidget

from mdlgui.engine.base.monitor import Monitor
from mdlgui.engine.base.sheet import Sheet
from mdlgui.engine.experiment import DataRef
from mdlgui.files.atomic import atomic_write, check_writable
from mdlgui.files.lessons.lesson import is_lesson
from mdlgui.files.predictions import predictions_name, read_new_rows, write_held_out, write_predictions
from mdlgui.files.project import Project
from mdlgui.files.sheet_writing import latex, tab_separated, write_sheet
from mdlgui.gui.dialogs import DATA_FILES, ask_to_open, ask_to_save, confirm_replacing, tell
from mdlgui.gui.exporting.figures import Figure, png
from mdlgui.gui.plotting.plot import Plot
from mdlgui.gui.project.document import Document
from mdlgui.gui.project.project_file import ProjectFile
from mdlgui.gui.project.snapshot import snapshot
from mdlgui.gui.shell import Shell
from mdlgui.gui.tabs import Tabs
from mdlgui.gui.views.base.view import Chapter
from mdlgui.gui.widgets.sheet_table import SheetTable
from mdlgui.gui.widgets.text import menu_text

KINDS = {
    ".png": "PNG picture",
    ".svg": "SVG drawing",
    ".pdf": "PDF",
    ".csv": "CSV",
    ".tex": "LaTeX",
    ".html": "HTML page",
    ".py": "Python script",
}


class Exporting(QObject):
    """Each command works on the results on screen, and on their selected candidate."""

    def __init__(self, shell: Shell, document: Document, tabs: Tabs) -> None:
        super().__init__(shell.frame)
        self.frame, self.session, self.document, self.tabs = shell.frame, shell.session, document, tabs
        self.dialog: QDialog | None = None
        self._awaited: list[Callable[[Project], None]] = []
        menu = shell.menus["Export"] = shell.menus["File"].addMenu("&Export")
        command = partial(shell.command, menu)
        self._reports = [
            command("A report as P&DF…", "report pdf", partial(self.report, ".pdf"), "Ctrl+P"),
            command("A report as H&TML…", "report html", partial(self.report, ".html")),
        ]
        self._of_the_run = [
            command("A scikit-learn &script…", "export script", self.script),
            command("&Predictions for a new file…", "predict", partial(self.predict, submission=False)),
            command("A s&ubmission file…", "export submission", partial(self.predict, submission=True)),
        ]
        self._held_out = command("&Held-out predictions…", "export held-out", self.held_out)
        menu.addSeparator()
        self.on_screen = menu.addMenu("&Figures and tables on screen")
        self.on_screen.aboutToShow.connect(self._list_exhibits)
        self.session.results_changed.connect(self._follow_results)
        self.session.edited.connect(self._follow_results)  # reading a file again disowns its results
        self._follow_results()

    def fill_menu(self, menu: QMenu, widget: Plot | SheetTable) -> None:
        """What is exported is what the widget shows now."""
        if isinstance(widget, Plot):
            figure = Figure.on_screen(widget)
            menu.addAction("&Copy the figure", lambda: QApplication.clipboard().setImage(figure.image()))
            saves = {
                suffix: partial(self._save_figure, figure, suffix) for suffix in (".png", ".svg", ".pdf")
            }
        else:
            sheet = widget.sheet
            menu.addAction("&Copy the table", lambda: QApplication.clipboard().setText(tab_separated(sheet)))
            menu.addAction("Copy as &LaTeX", lambda: QApplication.clipboard().setText(latex(sheet)))
            saves = {suffix: partial(self._save_sheet, sheet, suffix) for suffix in (".csv", ".tex")}
        for suffix, save in saves.items():
            menu.addAction(f"Save as {KINDS[suffix].split()[0]}…", save)

    def report(self, suffix: str) -> None:
        from mdlgui.files.report import joined_notes, split_notes
        from mdlgui.gui.exporting.report_dialog import ReportDialog

        free, written = split_notes(self.session.notes)
        dialog = self.dialog = ReportDialog(self.frame, self.tabs.chapters(), written)

        def finished(accepted: int) -> None:
            """What was written is kept even on Cancel, but not in notes that are an instructor's lesson."""
            titles, now = dialog.ticked(), joined_notes(free, dialog.written)
            if now != joined_notes(free, written) and not is_lesson(free):
                self.session.set_notes(now)
            if (
                accepted
                and (path := self._ask(self._name("report", suffix)))
                and self._reports[0].isEnabled()
            ):
                chapters = [chapter for chapter in self.tabs.chapters() if chapter.title in titles]
                self._write_report(path, chapters, dialog.written)

        dialog.finished.connect(finished)
        dialog.open()

    def script(self) -> None:
        from mdlgui.files.script import script_data_files, write_script

        (results, index), pinned = snapshot(self.session).chosen(), self.session.pinned

        def work(path: Path, monitor: Monitor) -> list[str]:
            beside = " and ".join(file.name for file in write_script(results, index, path, monitor, pinned))
            return [f"The script reads {beside}, saved beside it. Keep them together."]

        self._save(self.document.suggestion("_sklearn.py"), work, partial(script_data_files, results, pinned))

    def predict(self, submission: bool) -> None:
        results, index = snapshot(self.session).chosen()
        if source := ask_to_open(self.frame, f"Rows for {results.label(index)} to predict", DATA_FILES):

            def work(path: Path, monitor: Monitor) -> list[str]:
                check_writable(path, [str(source)])
                table = read_new_rows(results, DataRef(str(source)), monitor.part(0, 0.3))
                notes = write_predictions(
                    results, index, table, path, monitor.part(0.3, 1), submission=submission
                )
                return [note.message for note in notes]

            self._save(source.with_name(predictions_name(source.name, submission)), work)

    def held_out(self) -> None:
        work = partial(write_held_out, *snapshot(self.session).chosen())
        self._save(self.document.suggestion("-held-out.csv"), work)

    def report_when_done(self, path: Path) -> None:
        self._awaited.append(lambda _: self._write_report(path, self.tabs.usual_chapters()))
        self._follow_results()

    def when_done(self, write: Callable[[Project, Monitor], None], saved_as: Path | None) -> None:
        """Write the command line's outputs as soon as there are finished results."""

        def work(project: Project, monitor: Monitor) -> tuple[Project, ProjectFile | None]:
            write(project, monitor)
            return project, ProjectFile.as_it_is(saved_as) if saved_as else None

        def done(saved: tuple[Project, ProjectFile | None]) -> None:
            if saved_as:
                self.document.mark(*saved)

        submit = partial(self.session.runner.submit, "outputs", stoppable=False)
        self._awaited.append(lambda project: submit(partial(work, project), done))
        self._follow_results()

    def _write_report(
        self, path: Path, chapters: list[Chapter], written: dict[str, str] | None = None
    ) -> None:
        from mdlgui.gui.exporting.reporting import write_report

        write_report(self.session, chapters, path, partial(self._saved, path, None), written)

    def _follow_results(self) -> None:
        project, shown = snapshot(self.session), self.session.results
        results = shown if shown is project.results else None
        for action in self._reports:
            action.setEnabled(shown is not None and shown.stage != "validating")
        for action in self._of_the_run:
            action.setEnabled(results is not None)
        self._held_out.setEnabled(results is not None and results.experiment.cv != "none")
        while self._awaited and results is not None and results.stage == "done":
            self._awaited.pop()(project)

    def _list_exhibits(self) -> None:
        for old in self.on_screen.findChildren(QMenu):
            old.deleteLater()
        self.on_screen.clear()
        for widget in self.frame.findChildren(QWidget):
            if isinstance(widget, Plot | SheetTable) and widget.isVisible():
                kind = "Figure" if isinstance(widget, Plot) else "Table"
                self.fill_menu(
                    self.on_screen.addMenu(menu_text(f"{kind}: {widget.accessibleName()[:70]}")), widget
                )

    def _name(self, title: str, suffix: str) -> Path:
        name = re.sub(r"\W+", "-", title.lower())[:50].strip("-")
        return self.document.suggestion(f"-{name}{suffix}")

    def _ask(self, suggestion: Path) -> Path | None:
        return ask_to_save(
            self.frame, "Save", suggestion, f"{KINDS[suggestion.suffix]} (*{suggestion.suffix})"
        )

    def _save_figure(self, figure: Figure, suffix: str) -> None:
        drawn = figure.image() if suffix == ".png" else figure.svg() if suffix == ".svg" else figure.pdf()

        def write(path: Path, _: Monitor) -> None:
            with atomic_write(path) as file:
                file.write(drawn if isinstance(drawn, bytes) else png(drawn))

        self._save(self._name(figure.chart.title, suffix), write, stoppable=False)

    def _save_sheet(self, sheet: Sheet, suffix: str) -> None:
        self._save(self._name(sheet.title, suffix), lambda path, _: write_sheet(sheet, path), stoppable=False)

    def _save(
        self,
        suggestion: Path,
        work: Callable[[Path, Monitor], list[str] | None],
        beside: Callable[[Path], Sequence[Path]] = lambda path: (),
        stoppable: bool = True,
    ) -> None:
        """`work` writes a file and any `beside` it, and returns whatever the user should be told."""
        if (path := self._ask(suggestion)) is None:
            return
        inputs, others = [ref.source for ref in self.session.tables], beside(path)

        def checked(monitor: Monitor) -> list[str] | None:
            for target in (path, *others):
                check_writable(target, inputs)
            return work(path, monitor)

        submit = partial(self.session.runner.submit, f"export {path}", title=path.name, stoppable=stoppable)
        confirm_replacing(self.frame, others, lambda: submit(checked, partial(self._saved, path)))

    def _saved(self, path: Path, remarks: list[str] | None) -> None:
        self.document.say(f"Saved {path}")
        if remarks:
            tell(self.frame, "MDL Lab", "\n\n".join([f"Saved {path.name}.", *remarks]))
