"""The commands that export, in the Export menu and on a right click."""

import re
from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QApplication, QDialog, QMenu, QWidget

from mdlgui.engine.base.monitor import Monitor
from mdlgui.engine.base.sheet import Sheet
from mdlgui.files.atomic import atomic_write, check_writable
from mdlgui.files.lessons.lesson import is_lesson
from mdlgui.files.sheet_writing import latex, tab_separated, write_sheet
from mdlgui.gui.dialogs import ask_to_save
from mdlgui.gui.exporting.figures import Figure, png
from mdlgui.gui.plotting.plot import Plot
from mdlgui.gui.project.document import Document
from mdlgui.gui.shell import Shell
from mdlgui.gui.tabs import Tabs
from mdlgui.gui.widgets.sheet_table import SheetTable
from mdlgui.gui.widgets.text import menu_text

KINDS = {
    ".png": "PNG picture",
    ".svg": "SVG drawing",
    ".pdf": "PDF",
    ".csv": "CSV",
    ".tex": "LaTeX",
    ".html": "HTML page",
}


class Exporting(QObject):
    def __init__(self, shell: Shell, document: Document, tabs: Tabs) -> None:
        super().__init__(shell.frame)
        self.document, self.tabs = document, tabs
        self.shell, self.session, self.menu = shell, shell.session, shell.menus["Export"]
        self.dialog: QDialog | None = None
        self._awaited: Path | None = None
        self._reports = [
            shell.command(
                "Export", f"A report as {text}…", f"report {suffix[1:]}", partial(self.report, suffix), keys
            )
            for text, suffix, keys in (("P&DF", ".pdf", "Ctrl+P"), ("H&TML", ".html", ""))
        ]
        self.menu.insertActions(self.menu.actions()[0], self._reports)
        self.menu.addSeparator()
        self.on_screen = self.menu.addMenu("&Figures and tables on screen")
        self.on_screen.aboutToShow.connect(self._list_exhibits)
        self.session.results_changed.connect(self._results_changed)
        self._results_changed()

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
        dialog = self.dialog = ReportDialog(self.shell.frame, self.tabs.chapters(), written)

        def finished(accepted: int) -> None:
            """What was written is kept even on Cancel, but not in notes that are an instructor's lesson."""
            titles, now = dialog.ticked(), joined_notes(free, dialog.written)
            if now != joined_notes(free, written) and not is_lesson(free):
                self.session.set_notes(now)
            if accepted and (path := self._ask("report", suffix)):
                self._write_report(path, titles, dialog.written)

        dialog.finished.connect(finished)
        dialog.open()

    def report_when_done(self, path: Path) -> None:
        self._awaited = path
        self._results_changed()

    def _write_report(
        self, path: Path, titles: set[str] | None, written: dict[str, str] | None = None
    ) -> None:
        from mdlgui.gui.exporting.reporting import write_report

        if self._reports[0].isEnabled():
            if titles is None:
                chapters = self.tabs.usual_chapters()
            else:
                chapters = [chapter for chapter in self.tabs.chapters() if chapter.title in titles]
            write_report(self.session, chapters, path, partial(self._saved, path), written)

    def _results_changed(self) -> None:
        results = self.session.results
        for action in self._reports:
            action.setEnabled(results is not None and results.stage != "validating")
        if self._awaited is not None and results is not None and results.stage == "done":
            path, self._awaited = self._awaited, None
            self._write_report(path, None)

    def _list_exhibits(self) -> None:
        for old in self.on_screen.findChildren(QMenu):
            old.deleteLater()
        self.on_screen.clear()
        for widget in self.shell.frame.findChildren(QWidget):
            if isinstance(widget, Plot | SheetTable) and widget.isVisible():
                kind = "Figure" if isinstance(widget, Plot) else "Table"
                self.fill_menu(
                    self.on_screen.addMenu(menu_text(f"{kind}: {widget.accessibleName()[:70]}")), widget
                )

    def _ask(self, title: str, suffix: str) -> Path | None:
        name = re.sub(r"\W+", "-", title.lower())[:50].strip("-")
        suggestion = self.document.suggestion(f"-{name}{suffix}")
        return ask_to_save(self.shell.frame, "Save", suggestion, f"{KINDS[suffix]} (*{suffix})")

    def _save_figure(self, figure: Figure, suffix: str) -> None:
        if path := self._ask(figure.chart.title, suffix):
            drawn = figure.image() if suffix == ".png" else figure.svg() if suffix == ".svg" else figure.pdf()

            def write() -> None:
                with atomic_write(path) as file:
                    file.write(drawn if isinstance(drawn, bytes) else png(drawn))

            self._save(path, write)

    def _save_sheet(self, sheet: Sheet, suffix: str) -> None:
        if path := self._ask(sheet.title, suffix):
            self._save(path, partial(write_sheet, sheet, path))

    def _save(self, path: Path, write: Callable[[], None]) -> None:
        inputs = [ref.source for ref in self.session.tables]

        def work(_: Monitor) -> None:
            check_writable(path, inputs)
            write()

        self.session.runner.submit(f"export {path}", work, lambda _: self._saved(path), stoppable=False)

    def _saved(self, path: Path) -> None:
        self.document.say(f"Saved {path}")
