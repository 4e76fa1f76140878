"""Remembering the window's size, its dividers and the theme."""

from functools import partial

from PySide6.QtCore import QByteArray, QObject
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QSplitter

from mdlgui.gui.project.preferences import Preferences
from mdlgui.gui.shell import Shell
from mdlgui.gui.theme import THEMES, system_theme, use_theme


class SavedLayout(QObject):
    """It covers the splitters that have an object name when the window is built."""

    def __init__(self, shell: Shell, preferences: Preferences) -> None:
        super().__init__(shell.frame)
        self.shell, self.preferences = shell, preferences
        self._size = shell.frame.size()
        self._splitters = {s: s.saveState() for s in shell.frame.findChildren(QSplitter) if s.objectName()}
        preferences.loaded.connect(self._restore)
        for name in THEMES:
            action = shell.frame.findChild(QAction, f"theme {name}")
            assert action is not None
            action.triggered.connect(partial(self._keep_theme, name))
        shell.command("View", "&Reset the layout and theme", "reset layout", self.reset)
        shell.closing.connect(self._keep)

    def reset(self) -> None:
        self.shell.frame.showNormal()
        self.shell.frame.resize(self._size)
        for splitter, state in self._splitters.items():
            splitter.restoreState(state)
        use_theme(system_theme())
        self._keep_theme("")

    def _restore(self) -> None:
        self.shell.frame.restoreGeometry(self.preferences.get("geometry", QByteArray))
        for splitter in self._splitters:
            splitter.restoreState(self.preferences.get(_key(splitter), QByteArray))
        if theme := THEMES.get(self.preferences.get("theme", str)):
            use_theme(theme)

    def _keep_theme(self, name: str, _checked: bool = False) -> None:
        self.preferences.put({"theme": name})

    def _keep(self) -> None:
        if not self.preferences.is_loaded:  # the remembered layout never came into use
            return
        states: dict[str, object] = {_key(splitter): splitter.saveState() for splitter in self._splitters}
        self.preferences.put({"geometry": self.shell.frame.saveGeometry(), **states})


def _key(splitter: QSplitter) -> str:
    return "splitters/" + splitter.objectName().replace(" ", "-")
