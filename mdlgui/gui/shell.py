"""What the window offers its parts: menus, a status line, and a say in opening and closing."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu

from mdlgui.engine.experiment import DataRef
from mdlgui.gui.session import Session

MENUS = ("&File", "&Edit", "&Run", "&View", "&Lessons", "&Help")


class Shell(QObject):
    """`frame` is the parent for dialogs.

    `openers` take over files by their suffix, and each of the `close_guards` may refuse a close.
    """

    closing = Signal()

    def __init__(self, frame: QMainWindow, session: Session) -> None:
        super().__init__(frame)
        self.frame, self.session = frame, session
        self.menus = {title[1:]: frame.menuBar().addMenu(title) for title in MENUS}
        self.openers: dict[str, Callable[[Path], None]] = {}
        self.close_guards: list[Callable[[], bool]] = []

    def command(
        self, menu: str | QMenu, text: str, name: str, slot: Callable[[], object], keys: str = ""
    ) -> QAction:
        """Add an entry to a menu. `name` is its object name."""
        action = QAction(text, self.frame)
        action.setObjectName(name)
        action.setShortcuts([QKeySequence(key) for key in keys.split()])
        action.triggered.connect(lambda: slot())
        (self.menus[menu] if isinstance(menu, str) else menu).addAction(action)
        self.frame.addAction(action)  # so that its keys work while the menus are hidden
        return action

    def open_path(self, path: Path) -> None:
        if opener := self.openers.get(path.suffix.lower()):
            opener(path)
        else:
            self.session.open(DataRef(str(path)))
