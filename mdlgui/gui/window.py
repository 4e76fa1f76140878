"""The main window: three panels, the verdict, the tabs, and the commands that every part shares."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QCloseEvent, QContextMenuEvent, QShowEvent
from PySide6.QtWidgets import (
    QAbstractSpinBox,
    QApplication,
    QFrame,
    QMainWindow,
    QMenu,
    QScrollArea,
    QSplitter,
    QVBoxLayout,
    QWidget,
)

from mdlgui.engine.base.errors import InputError
from mdlgui.engine.experiment import DataRef
from mdlgui.files.builtin import PREFIX, TITLES
from mdlgui.files.code_file import SUFFIX as CODE_SUFFIX
from mdlgui.gui.dialogs import DATA_FILES, ask_for_folder, ask_to_open, tell
from mdlgui.gui.dropping import FileDrops
from mdlgui.gui.exporting.commands import Exporting
from mdlgui.gui.exporting.handing_in import RunExports
from mdlgui.gui.help import Help
from mdlgui.gui.lessons import Lessons
from mdlgui.gui.lessons.workbench import Workbench
from mdlgui.gui.panels.data import DataPanel
from mdlgui.gui.panels.models import ModelsPanel
from mdlgui.gui.panels.panel import PANEL_WIDTH
from mdlgui.gui.panels.validation import ValidationPanel
from mdlgui.gui.plotting.plot import Plot
from mdlgui.gui.progress_bar import ProgressBar
from mdlgui.gui.project import ProjectServices
from mdlgui.gui.project.layout import SavedLayout
from mdlgui.gui.session import Session
from mdlgui.gui.shell import Shell
from mdlgui.gui.tabs import Tabs
from mdlgui.gui.theme import THEMES, use_theme
from mdlgui.gui.verdict_bar import VerdictBar
from mdlgui.gui.views.bits.code_file import CodeFileView
from mdlgui.gui.views.bits.tab import CodeLengthTab
from mdlgui.gui.widgets.fields import Entry
from mdlgui.gui.widgets.sheet_table import SheetTable


class Window(QMainWindow):
    """It is empty until its `session` is started.

    Its parts add their commands through the `shell`. Only with a `home` folder is anything remembered or
    autosaved.
    """

    def __init__(self, home: Path | None = None) -> None:
        super().__init__()
        self.session = Session(self)
        self.shell = shell = Shell(self, self.session)
        shell.openers[CODE_SUFFIX] = self._decode
        self.setWindowTitle("MDL Lab")
        self.setAcceptDrops(True)
        self._drops = FileDrops(self, shell.open_path)
        self.resize(1366, 740)
        self._lay_out()
        self._add_commands()
        self.help = Help(shell)
        self.project = ProjectServices(shell, home)
        self.main_column.insertWidget(0, self.project.carried_over)
        if self.project.autosave is not None:
            self.main_column.insertWidget(0, self.project.autosave)
        self.run_exports = RunExports(shell, self.project.document)
        self.exporting = Exporting(shell, self.project.document, self.tabs)
        workbench = Workbench(
            shell=shell,
            document=self.project.document,
            tabs=self.tabs,
            splitter=self.splitter,
            panels=self.side,
            verdict=self.verdict,
            show_help=self.help.show,
        )
        preferences = self.project.preferences
        self.lessons = Lessons(workbench, home, preferences)
        self.saved_layout = SavedLayout(shell, preferences)  # on closing, a lesson leaves before this
        shell.menus["File"].addSeparator()
        shell.command("File", "&Quit", "quit", self.close, "Ctrl+Q")
        self.session.runner.busy_changed.connect(self._enable_commands)
        self.session.runner.refused.connect(self.refuse)
        self.session.edited.connect(self._enable_commands)
        self.session.setup_changed.connect(self._reveal_problem)
        self._enable_commands()

    def _lay_out(self) -> None:
        session = self.session
        self.data_panel = DataPanel(session, self.ask_for_file)
        self.models_panel, self.validation_panel = ModelsPanel(session), ValidationPanel(session)
        self.verdict, self.tabs = VerdictBar(session), Tabs(session)
        panels = QWidget()
        column = QVBoxLayout(panels)
        column.setContentsMargins(6, 2, 2, 2)
        for panel in (self.data_panel, self.models_panel, self.validation_panel):
            column.addWidget(panel)
        column.addStretch()
        self.side = QScrollArea(widgetResizable=True)
        self.side.setFrameShape(QFrame.Shape.NoFrame)
        self.side.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.side.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.side.setMinimumWidth(PANEL_WIDTH - 10)
        self.side.setWidget(panels)
        main = QWidget()
        column = self.main_column = QVBoxLayout(main)
        column.setContentsMargins(0, 2, 4, 0)
        column.setSpacing(2)
        column.addWidget(self.verdict)
        column.addWidget(self.tabs, 1)
        self.splitter = QSplitter(childrenCollapsible=False)
        self.splitter.setObjectName("panels")
        self.splitter.addWidget(self.side)
        self.splitter.addWidget(main)
        self.splitter.setStretchFactor(1, 1)
        self.splitter.setSizes([PANEL_WIDTH, 1366 - PANEL_WIDTH])
        self.setCentralWidget(self.splitter)
        self.setStatusBar(ProgressBar(session))

    def _add_commands(self) -> None:
        session, command = self.session, self.shell.command
        self.shell.add_button(command("File", "&Open…", "open", self.ask_for_file, "Ctrl+O"), "Open")
        command("File", "Open a &folder of IDX files…", "open folder", self._ask_for_folder)
        examples = self.shell.menus["File"].addMenu("&Built-in data")
        for name, title in TITLES.items():
            command(examples, title, PREFIX + name, partial(session.open, DataRef(PREFIX + name), "if cheap"))
        self.undo = command("Edit", "&Undo", "undo", session.undo, "Ctrl+Z")
        self.redo = command("Edit", "&Redo", "redo", session.redo, "Ctrl+Shift+Z Ctrl+Y")
        self.shell.menus["Edit"].addSeparator()
        command("Edit", "&Paste cells as data", "paste", self._paste, "Ctrl+V")
        self.run = command("Run", "&Run", "run", self._run, "Ctrl+R")
        self.stop = command("Run", "&Stop", "stop", session.stop, "Esc")
        self.shell.add_button(self.run, "▶ Run")
        self.shell.add_button(self.stop, "■ Stop")
        for place in range(self.tabs.count()):
            title = self.tabs.tabText(place)
            command("View", title, f"tab {title}", partial(self._turn, place), f"Ctrl+{(place + 1) % 10}")
        self.shell.menus["View"].addSeparator()
        for name, theme in THEMES.items():
            command("View", f"{name.title()} theme", f"theme {name}", partial(use_theme, theme))

    def _enable_commands(self) -> None:
        self.stop.setEnabled(self.session.runner.busy)
        self.undo.setEnabled(self.session.can_undo)
        self.redo.setEnabled(self.session.can_redo)

    def _turn(self, place: int) -> None:
        if self.tabs.isTabEnabled(place):
            self.tabs.setCurrentIndex(place)

    def _run(self) -> None:
        """A value that is typed but not yet entered counts."""
        if isinstance(field := self.focusWidget(), Entry):
            field.commit()
        elif isinstance(field, QAbstractSpinBox):
            field.interpretText()
        self.session.run()

    def _reveal_problem(self) -> None:
        for panel in (self.data_panel, self.models_panel, self.validation_panel):
            if panel.problem.text():
                self.side.ensureWidgetVisible(panel.problem)

    def refuse(self, error: InputError) -> None:
        """For a problem that belongs to no panel, such as a file that cannot be written."""
        tell(self, "MDL Lab", str(error))

    def _decode(self, path: Path) -> None:
        self.tabs.turn_to(CodeLengthTab).turn_to(CodeFileView).decode(path)

    def ask_for_file(self) -> None:
        if path := ask_to_open(self, "Open data or a project", DATA_FILES):
            self.shell.open_path(path)

    def _ask_for_folder(self) -> None:
        if path := ask_for_folder(self, "Open a folder of IDX files"):
            self.shell.open_path(path)

    def _paste(self) -> None:
        self.session.open(DataRef("Pasted cells", pasted=QApplication.clipboard().text()))

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        """Every plot and table can be exported, wherever it stands."""
        widget = self.childAt(event.pos())
        while widget is not None and not isinstance(widget, Plot | SheetTable):
            widget = widget.parentWidget()
        if widget is not None:
            menu = QMenu(self)
            menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
            if isinstance(widget, Plot):
                widget.fill_menu(menu, *widget.data_at(QPointF(widget.mapFrom(self, event.pos()))))
                menu.addSeparator()
            self.exporting.fill_menu(menu, widget)
            menu.popup(event.globalPos())

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self.windowHandle().installEventFilter(self._drops)

    def closeEvent(self, event: QCloseEvent) -> None:
        if not all(guard() for guard in self.shell.close_guards):
            event.ignore()
            return
        self.shell.closing.emit()
        self.session.close()
        super().closeEvent(event)
