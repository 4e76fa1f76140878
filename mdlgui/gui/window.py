"""The main window: three panels, the verdict, the tabs, and the commands that every part shares."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QPointF, Qt, Signal
from PySide6.QtGui import QAction, QCloseEvent, QContextMenuEvent, QKeySequence, QShowEvent
from PySide6.QtWidgets import (
    QAbstractSpinBox,
    QApplication,
    QFrame,
    QHBoxLayout,
    QMainWindow,
    QMenu,
    QScrollArea,
    QSplitter,
    QToolButton,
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
from mdlgui.gui.help import Help
from mdlgui.gui.lessons import Lessons
from mdlgui.gui.panels.data import DataPanel
from mdlgui.gui.panels.models import ModelsPanel
from mdlgui.gui.panels.validation import ValidationPanel
from mdlgui.gui.plotting.plot import Plot
from mdlgui.gui.progress_bar import ProgressBar
from mdlgui.gui.project import ProjectServices
from mdlgui.gui.session import Session
from mdlgui.gui.tabs import Tabs
from mdlgui.gui.theme import THEMES, use_theme
from mdlgui.gui.verdict_bar import VerdictBar
from mdlgui.gui.views.bits.code_file import CodeFileView
from mdlgui.gui.views.bits.tab import CodeLengthTab
from mdlgui.gui.widgets.fields import Entry
from mdlgui.gui.widgets.sheet_table import SheetTable

PANEL_WIDTH = 290


class Window(QMainWindow):
    """It is empty until its `session` is started.

    Other parts add their commands with `command`. `openers` take over files by their suffix, and each
    of the `close_guards` may refuse a close. Only with a `home` folder is anything remembered or autosaved.
    """

    closing = Signal()

    def __init__(self, home: Path | None = None) -> None:
        super().__init__()
        self.session = Session(self)
        self.openers: dict[str, Callable[[Path], None]] = {}
        self.openers[CODE_SUFFIX] = self._decode
        self.close_guards: list[Callable[[], bool]] = []
        self.setWindowTitle("MDL Lab")
        self.setAcceptDrops(True)
        self._drops = FileDrops(self, self.open_path)
        self.resize(1366, 740)
        self._lay_out()
        titles = ("&File", "&Edit", "&Run", "&View", "&Lessons", "&Help")
        self.menus = {title[1:]: self.menuBar().addMenu(title) for title in titles}
        self._add_commands()
        self.help, self.lessons = Help(self), Lessons(self, home)
        self.keeping = ProjectServices(self, home)
        self.exporting = Exporting(self)
        self.menus["File"].addSeparator()
        self.command("File", "&Quit", "quit", self.close, "Ctrl+Q")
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
        self.buttons = QHBoxLayout(corner := QWidget(self))
        self.buttons.setContentsMargins(0, 1, 6, 1)
        self.buttons.setSpacing(3)
        self.menuBar().setCornerWidget(corner)

    def command(
        self, menu: str | QMenu, text: str, name: str, slot: Callable[[], object], keys: str = ""
    ) -> QAction:
        """Add an entry to a menu. `name` is its object name."""
        action = QAction(text, self)
        action.setObjectName(name)
        action.setShortcuts([QKeySequence(key) for key in keys.split()])
        action.triggered.connect(lambda: slot())
        (self.menus[menu] if isinstance(menu, str) else menu).addAction(action)
        return action

    def add_button(self, action: QAction, text: str) -> QToolButton:
        """Repeat a command as a button at the top right."""
        action.setIconText(text)
        button = QToolButton()
        button.setDefaultAction(action)
        self.buttons.addWidget(button)
        return button

    def _add_commands(self) -> None:
        session, command = self.session, self.command
        self.add_button(command("File", "&Open…", "open", self.ask_for_file, "Ctrl+O"), "Open")
        command("File", "Open a &folder of IDX files…", "open folder", self._ask_for_folder)
        examples = self.menus["File"].addMenu("&Built-in data")
        for name, title in TITLES.items():
            command(examples, title, PREFIX + name, partial(session.open, DataRef(PREFIX + name), "if cheap"))
        self.undo = command("Edit", "&Undo", "undo", session.undo, "Ctrl+Z")
        self.redo = command("Edit", "&Redo", "redo", session.redo, "Ctrl+Shift+Z Ctrl+Y")
        self.menus["Edit"].addSeparator()
        command("Edit", "&Paste cells as data", "paste", self._paste, "Ctrl+V")
        self.run = command("Run", "&Run", "run", self._run, "Ctrl+R")
        self.stop = command("Run", "&Stop", "stop", session.stop, "Esc")
        self.add_button(self.run, "▶ Run")
        self.add_button(self.stop, "■ Stop")
        for place in range(self.tabs.count()):
            title = self.tabs.tabText(place)
            command("View", title, f"tab {title}", partial(self._turn, place), f"Ctrl+{(place + 1) % 10}")
        self.menus["View"].addSeparator()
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

    def open_path(self, path: Path) -> None:
        if opener := self.openers.get(path.suffix.lower()):
            opener(path)
        else:
            self.session.open(DataRef(str(path)))

    def _decode(self, path: Path) -> None:
        self.tabs.turn_to(CodeLengthTab).turn_to(CodeFileView).decode(path)

    def ask_for_file(self) -> None:
        if path := ask_to_open(self, "Open data or a project", DATA_FILES):
            self.open_path(path)

    def _ask_for_folder(self) -> None:
        if path := ask_for_folder(self, "Open a folder of IDX files"):
            self.open_path(path)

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
        if not all(guard() for guard in self.close_guards):
            event.ignore()
            return
        self.closing.emit()
        self.session.close()
        super().closeEvent(event)
