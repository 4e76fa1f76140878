"""The few small things that are remembered between starts."""

import os
from pathlib import Path
from typing import Any, TypeVar

from PySide6.QtCore import QSettings, QStandardPaths

T = TypeVar("T")


def home_folder() -> Path:
    """Where a user's preferences, autosaves and error log are kept."""
    usual = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.AppLocalDataLocation)
    return Path(os.environ.get("MDLGUI_HOME") or usual)


class Preferences:
    """QSettings merges what several windows write, and takes a read-only or damaged file in its stride."""

    def __init__(self, home: Path | None) -> None:
        self._file = (
            None if home is None else QSettings(str(home / "settings.ini"), QSettings.Format.IniFormat)
        )
        self._unfiled: dict[str, Any] = {}

    def get(self, key: str, kind: type[T]) -> T:
        """An empty value of this kind if there is no other."""
        if self._file is not None:
            self._file.sync()
        value = self._unfiled.get(key) if self._file is None else self._file.value(key)
        return value if isinstance(value, kind) else kind()

    def put(self, values: dict[str, object]) -> None:
        if self._file is None:
            self._unfiled |= values
            return
        for key, value in values.items():
            self._file.setValue(key, value)
        self._file.sync()
