"""The main window: three panels, the verdict, the tabs, and the commands that every part shares."""

from functools import cached_property, partial
from pathlib import Path

from PySide6.QtCore import QPointF, QSize, Qt
from PySide6.QtGui import QCloseEvent, QContextMenuEvent, QKeyEvent, QShowEvent
from PySide6.QtWidgets import (
    QAbstractSpinBox,
    QApplication,
    QFrame,
    QMainWindow,
    QMenu,
    QScrollArea,
    QSplitter,
    QStackedWidget,
    QWidget,
)

from mdlgui.engine.base.errors import InputError
from mdlgui.engine.experiment import DataRef
from mdlgui.files import CODE_SUFFIX
from mdlgui.files.builtin import PREFIX, TITLES
from mdlgui.gui.app import hold_collection
from mdlgui.gui.dialogs import DATA_FILES, ask_for_folder, ask_to_open, tell
from mdlgui.gui.dropping import FileDrops
from mdlgui.gui.exporting.commands import Exporting
from mdlgui.gui.frame.check_strip import CheckStrip
from mdlgui.gui.frame.notes import NotesPane
from mdlgui.gui.frame.presenting import Presenting
from mdlgui.gui.frame.side_pane import SidePane
from mdlgui.gui.frame.toolbar import Toolbar
from mdlgui.gui.frame.verdict_bar import VerdictBar
from mdlgui.gui.frame.welcome import Welcome
from mdlgui.gui.help import Help
from mdlgui.gui.lessons import Lessons
from mdlgui.gui.lessons.texts import lesson_texts
from mdlgui.gui.lessons.workbench import Workbench
from mdlgui.gui.overrides import called_by_qt
from mdlgui.gui.panels.data import DataPanel
from mdlgui.gui.panels.models import ModelsPanel
from mdlgui.gui.panels.validation import ValidationPanel
from mdlgui.gui.plotting.plot import Plot
from mdlgui.gui.plotting.row_pointer import RowPointer
from mdlgui.gui.progress_bar import ProgressBar
from mdlgui.gui.project import ProjectServices
from mdlgui.gui.project.layout import SavedLayout
from mdlgui.gui.session import Session
from mdlgui.gui.shell import Shell
from mdlgui.gui.tabs import Tabs
from mdlgui.gui.theme import GAP, PANE_WIDTH, PANEL_WIDTH, SMALL_GAP, THEMES, WINDOW_SIZE, use_theme
from mdlgui.gui.views import TABS
from mdlgui.gui.views.base.sliders import Sliders
from mdlgui.gui.views.choose.tab import SelectionTab
from mdlgui.gui.views.data.rows import describe_row, leave_out_row
from mdlgui.gui.widgets.fields import Entry
from mdlgui.gui.widgets.focus_order import move_focus
from mdlgui.gui.widgets.layouts import down
from mdlgui.gui.widgets.sheet_table import SheetTable
from mdlgui.gui.widgets.terms import address_of, terms_of

PAGE_KEYS = {Qt.Key.Key_PageUp: -1, Qt.Key.Key_PageDown: 1}
MOST_TERMS = 5  # in a right click's menu
TITLE_BAR = 32  # pixels


def _split(name: str, left: QWidget, right: QWidget, stretching: int) -> QSplitter:
    splitter = QSplitter(childrenCollapsible=False, handleWidth=GAP // 2)
    splitter.setObjectName(name)
    splitter.addWidget(left)
    splitter.addWidget(right)
    splitter.setStretchFactor(stretching, 1)
    return splitter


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
        self.resize(QSize(*WINDOW_SIZE).boundedTo(self._room()))
        RowPointer(self, partial(describe_row, self.session), partial(leave_out_row, self.session))
        self._lay_out()
        self._add_commands()
        self.help = Help(shell)
        self.project = ProjectServices(shell, home)
        self.main_column.insertWidget(0, self.project.carried_over)
        if self.project.autosave is not None:
            self.main_column.insertWidget(0, self.project.autosave)
        self.exporting = Exporting(shell, self.project.document, self.tabs)
        workbench = Workbench(
            shell=shell,
            document=self.project.document,
            tabs=self.tabs,
            checks=self.check_strip,
            stage=self.stage,
            panels=self.side,
            side_pane=self.side_pane,
            show_help=self.help.show,
        )
        preferences = self.project.preferences
        self.lessons = Lessons(workbench, home, preferences)
        self.saved_layout = SavedLayout(shell, preferences)  # on closing, a lesson leaves before this
        shell.menus["File"].addSeparator()
        shell.command("File", "&Quit", "quit", self.close, "Ctrl+Q")
        self.toolbar = Toolbar(shell)
        self.addToolBar(self.toolbar)
        self.presenting.furniture += [self.menuBar(), self.toolbar, self.statusBar()]
        self.tabs.tabBar().setFocus()
        self.tabs.notes_wanted.connect(self.show_notes)
        self.verdict.help_wanted.connect(self.help.show)
        self.check_strip.reading_wanted.connect(self._offer_reading)
        self.verdict.why.toggled.connect(lambda on: self.side_pane.offer(self.verdict.reasons, "Why?", on))
        self.check_strip.review.toggled.connect(
            lambda on: self.side_pane.offer(self.check_strip.pane, "Review", on)
        )
        self.side_pane.changed.connect(
            lambda: self._notes_action.setChecked(self.side_pane.holds(self.notes))
        )
        self.session.runner.busy_changed.connect(self._enable_commands)
        self.session.runner.busy_changed.connect(lambda: hold_collection("open" in self.session.runner.lanes))
        self.session.runner.refused.connect(self.refuse)
        self.session.edited.connect(self._enable_commands)
        self.session.setup_changed.connect(self._reveal_problem)
        self._enable_commands()

    def _lay_out(self) -> None:
        """The `stage` shows the panels and the answer, or a lesson's page. The side pane is beside it.

        It is built from the outside in, because each new parent restyles all the widgets that it takes in.
        """
        self.stage, self.side_pane, self.side, main = QStackedWidget(), SidePane(), QScrollArea(), QWidget()
        self.splitter = _split("panels", self.side, main, stretching=1)
        self.splitter.setContentsMargins(GAP // 2, 0, 0, 0)
        self.stage.addWidget(self.splitter)
        whole = _split("side pane", self.stage, self.side_pane, stretching=0)
        self.setCentralWidget(whole)
        self._add_panels()
        self._add_answer(main)
        self.splitter.setSizes([PANEL_WIDTH, self.width() - PANEL_WIDTH])
        whole.setSizes([self.width() - PANE_WIDTH, PANE_WIDTH])
        self.setStatusBar(ProgressBar(self.session))

    def _add_panels(self) -> None:
        session = self.session
        self.side.setWidgetResizable(True)
        self.side.setFrameShape(QFrame.Shape.NoFrame)
        self.side.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.side.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.side.setMinimumWidth(PANEL_WIDTH)
        panels = QWidget()
        self.side.setWidget(panels)
        self.data_panel, self.models_panel = DataPanel(session, panels), ModelsPanel(session, panels)
        self.validation_panel = ValidationPanel(session, panels)
        self.welcome = Welcome(session, lambda: self.lessons.open(next(iter(lesson_texts()))))
        cards = self.data_panel, self.models_panel, self.validation_panel, self.welcome
        down(*cards, None, on=panels, gap=GAP - 2).setContentsMargins(GAP // 2, GAP, 0, GAP)

    def _add_answer(self, main: QWidget) -> None:
        self.verdict, self.check_strip = VerdictBar(self.session), CheckStrip(self.session)
        self.header, self.tabs = QWidget(main), Tabs(self.session, main)
        down(self.verdict, self.check_strip, on=self.header, gap=SMALL_GAP)
        self.main_column = down(self.header, self.tabs, on=main, gap=SMALL_GAP, grows=self.tabs)
        self.main_column.setContentsMargins(GAP // 2, GAP, GAP, GAP)

    def _add_commands(self) -> None:
        session, command = self.session, self.shell.command
        command("File", "&Open…", "open", self.ask_for_file, "Ctrl+O")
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
        for position, entry in enumerate(TABS):
            turn = partial(self.tabs.setCurrentIndex, position)
            command("View", entry.title, f"tab {entry.title}", turn, f"Ctrl+{position + 1}")
        self._notes_action = command("View", "&Notes", "notes", self._toggle_notes, "Ctrl+6")
        self._notes_action.setCheckable(True)
        self.shell.menus["View"].addSeparator()
        self.presenting = Presenting(self.shell, self.side, [self.header, self.tabs.tabBar()])
        self.shell.menus["View"].addSeparator()
        for name, theme in THEMES.items():
            command("View", f"{name.title()} theme", f"theme {name}", partial(use_theme, theme))

    def _enable_commands(self) -> None:
        self.stop.setEnabled(self.session.runner.busy)
        self.undo.setEnabled(self.session.can_undo)
        self.redo.setEnabled(self.session.can_redo)

    def _room(self) -> QSize:
        """What the screen has for the inside of a window."""
        return self.screen().availableSize() - QSize(0, TITLE_BAR)

    @cached_property
    def notes(self) -> NotesPane:
        return NotesPane(self.session)

    def show_notes(self) -> NotesPane:
        self.side_pane.put(self.notes, "Notes")
        self.notes.setFocus()
        return self.notes

    def _toggle_notes(self) -> None:
        if self.side_pane.holds(self.notes):
            self.side_pane.take(self.notes)
        else:
            self.show_notes()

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
        tell(self, "MDL Lab", error.message)

    def _offer_reading(self) -> None:
        from mdlgui.gui.views.data.tab import DataTab

        self.tabs.turn_to(DataTab).offer_reading()

    def _decode(self, path: Path) -> None:
        from mdlgui.gui.views.bits.code_file import decode

        decode(self.session, path)

    def ask_for_file(self) -> None:
        if path := ask_to_open(self, "Open data or a project", DATA_FILES):
            self.shell.open_path(path)

    def _ask_for_folder(self) -> None:
        if path := ask_for_folder(self, "Open a folder of IDX files"):
            self.shell.open_path(path)

    def _add_terms(self, menu: QMenu, widget: Plot | SheetTable) -> None:
        """Links to the glossary, for the terms that a plot or a table uses."""
        if isinstance(widget, Plot):
            axes = widget.chart.x, widget.chart.y
            words = [axis.label for axis in axes] + [text for axis in axes for _, text in axis.ticks or ()]
        else:
            words = widget.sheet.header
        menu.addSeparator()
        for term in terms_of(". ".join([widget.accessibleName(), *words]))[:MOST_TERMS]:
            menu.addAction(f"What is “{term}”?", partial(self.help.show, address_of(term)))

    def _paste(self) -> None:
        self.session.open(DataRef("Pasted cells", pasted=QApplication.clipboard().text()))

    @called_by_qt
    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        """Every plot and table can be exported, wherever it stands. A presenter has no other menu."""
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
            self._add_terms(menu, widget)
            if self.presenting.action.isChecked():
                menu.addAction("Stop &presenting", self.presenting.leave)
            menu.popup(event.globalPos())

    @called_by_qt
    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Keys that no field has taken. A presenter's clicker sends Page Up and Page Down."""
        if event.key() == Qt.Key.Key_Escape:
            self.presenting.leave()
        elif by := PAGE_KEYS.get(Qt.Key(event.key())):
            for sliders in self.findChildren(Sliders):
                sliders.step(by)
            if (choose := self.tabs.tab(SelectionTab)).sliders.isHidden():
                choose.step(by)
        else:
            super().keyPressEvent(event)

    @called_by_qt
    def focusNextPrevChild(self, forwards: bool) -> bool:
        move_focus(self, forwards)
        return True

    @called_by_qt
    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self.windowHandle().installEventFilter(self._drops)

    @called_by_qt
    def closeEvent(self, event: QCloseEvent) -> None:
        if not all(guard() for guard in self.shell.close_guards):
            event.ignore()
            return
        self.shell.closing.emit()
        self.session.close()
        hold_collection(False)
        super().closeEvent(event)
