"""One window's place in the autosave folder. Its methods do file work, so they run on a worker."""

import secrets
import threading
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from PySide6.QtCore import QLockFile

from mdlgui.engine.base.errors import InputError
from mdlgui.engine.base.monitor import Monitor
from mdlgui.files.atomic import atomic_write
from mdlgui.files.project import SUFFIX, Project, save_project


class Slot:
    """NAME.mdlproj, its description in NAME.txt, and NAME.lock for as long as a living window has them.

    A slot whose lock can be taken was left behind by a crash.
    """

    def __init__(self, folder: Path, name: str = "") -> None:
        self.path = folder / f"{name or secrets.token_hex(8)}{SUFFIX}"
        self.description = ""
        self._label = self.path.with_suffix(".txt")
        self._lock = QLockFile(str(self.path.with_suffix(".lock")))
        self._turn = threading.Lock()

    @staticmethod
    def abandoned(folder: Path) -> "Slot | None":
        """The newest one, now locked, so that no other window offers it too."""
        found = []
        with suppress(OSError):
            for path in folder.glob(f"*{SUFFIX}"):
                with suppress(OSError):  # its window may just have removed it
                    found.append((path.stat().st_mtime, path.stem))
        for moment, name in sorted(found, reverse=True):
            if (slot := Slot(folder, name))._lock.tryLock(0):
                title = "a project"
                with suppress(OSError):
                    title = slot._label.read_text("utf-8", "replace")
                slot.description = f"{title}, from {datetime.fromtimestamp(moment):%d %B at %H:%M}"
                return slot
        return None

    def write(self, project: Project, title: str, monitor: Monitor) -> None:
        with self._turn:
            monitor.check()
            with suppress(OSError):
                self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            if not (self._lock.isLocked() or self._lock.tryLock(0)):
                raise InputError(f"{self.path.parent} cannot be written.")
            with atomic_write(self._label) as file:
                file.write(title.encode("utf-8", "replace"))
            save_project(project, self.path, monitor)

    def discard(self) -> None:
        with self._turn, suppress(OSError):
            if self._lock.isLocked():
                for path in (self.path, self._label, *self.path.parent.glob(f".{self.path.stem}.*.part")):
                    path.unlink(missing_ok=True)
        self.release()

    def release(self) -> None:
        """Leave the files, for a later window to offer."""
        with self._turn:
            self._lock.unlock()
