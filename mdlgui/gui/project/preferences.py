"""The few small things that are remembered between starts."""

import itertools
import os
import threading
from collections import deque
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

from PySide6.QtCore import QObject, QSettings, QStandardPaths, Signal

from mdlgui.gui.running.runner import Runner

T = TypeVar("T")
Change = tuple[str, Callable[[Any], object]]  # a key, and its new value given the old


def home_folder() -> Path:
    """Where a user's preferences, autosaves and error log are kept."""
    usual = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.AppLocalDataLocation)
    return Path(os.environ.get("MDLGUI_HOME") or usual)


class Preferences(QObject):
    """A copy in memory of settings.ini, which only workers touch: a lab's home folders are often remote.

    It is empty until `loaded`, a moment after the start. QSettings merges what several windows write, and
    takes a read-only or damaged file in its stride.
    """

    loaded = Signal()

    def __init__(self, runner: Runner, home: Path | None) -> None:
        super().__init__(runner)
        self.is_loaded = home is None
        self._runner, self._home = runner, home
        self._values: dict[str, Any] = {}
        self._unwritten: deque[Change] = deque()
        self._turn = threading.Lock()
        self._visits = itertools.count()
        self._latest_visit = 0
        self.refresh()

    def get(self, key: str, kind: type[T]) -> T:
        """An empty value of this kind if there is no other."""
        value = self._values.get(key)
        return value if isinstance(value, kind) else kind()

    def put(self, values: dict[str, object]) -> None:
        for key, value in values.items():
            self._note(key, _always(value))
        self.refresh()

    def update(self, key: str, change: Callable[[Any], object]) -> None:
        """`change` gets the value in the file, or None, so that what another window added is kept."""
        self._note(key, change)
        self.refresh()

    def refresh(self) -> None:
        """Write the changes, and read those of other windows."""
        if self._home is None:
            return
        path = self._home / "settings.ini"
        visit = self._latest_visit = next(self._visits)

        def done(values: dict[str, Any]) -> None:
            if visit != self._latest_visit:  # a change made since then would be missing
                return
            self._values = values
            if not self.is_loaded:
                self.is_loaded = True
                self.loaded.emit()

        # A lane of its own starts at once, and so closing the window waits for it.
        self._runner.submit(f"settings {visit}", lambda _: self._exchange(path), done, stoppable=False)

    def _note(self, key: str, change: Callable[[Any], object]) -> None:
        self._values[key] = change(self._values.get(key))
        self._unwritten.append((key, change))

    def _exchange(self, path: Path) -> dict[str, Any]:
        with self._turn:
            file = QSettings(str(path), QSettings.Format.IniFormat)
            while self._unwritten:
                key, change = self._unwritten.popleft()
                file.setValue(key, change(file.value(key)))
            file.sync()
            return {key: file.value(key) for key in file.allKeys()}


def _always(value: object) -> Callable[[Any], object]:
    return lambda _: value
