"""The menu of recently used data files and projects."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject

from mdlgui.engine.experiment import DataRef
from mdlgui.files.builtin import builtin_name
from mdlgui.gui.project.preferences import Preferences
from mdlgui.gui.shell import Shell
from mdlgui.gui.widgets.text import menu_text

KEPT = 9


class RecentFiles(QObject):
    def __init__(self, shell: Shell, preferences: Preferences) -> None:
        super().__init__(shell.frame)
        self.shell, self.preferences = shell, preferences
        self.menu = shell.menus["File"].addMenu("&Recent files")
        shell.menus["File"].aboutToShow.connect(preferences.refresh)  # another window may have added some
        self.menu.aboutToShow.connect(self._fill)
        shell.session.opened.connect(self.add_data)

    @property
    def paths(self) -> list[Path]:
        return [Path(line) for line in self.preferences.get("recent", str).split("\n") if line]

    def add(self, path: Path) -> None:
        def with_path(listed: object) -> str:
            earlier = listed.split("\n") if isinstance(listed, str) else []
            newest = dict.fromkeys(filter(None, [str(path.absolute()), *earlier]))
            return "\n".join(list(newest)[:KEPT])

        self.preferences.update("recent", with_path)

    def add_data(self, ref: DataRef) -> None:
        if ref.pasted is None and builtin_name(ref) is None:
            self.add(Path(ref.source))

    def _fill(self) -> None:
        self.menu.clear()
        paths = self.paths
        for number, path in enumerate(paths, 1):
            action = self.menu.addAction(f"&{number}  " + menu_text(f"{path.name}   ({path.parent})"))
            action.triggered.connect(partial(self._open, path))
        self.menu.addSeparator()
        clear = self.menu.addAction("&Clear this list" if paths else "None yet")
        clear.setEnabled(bool(paths))
        clear.triggered.connect(lambda: self.preferences.put({"recent": ""}))

    def _open(self, path: Path, _checked: bool = False) -> None:
        self.shell.open_path(path)
