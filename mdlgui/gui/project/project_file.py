"""A project's file as this window last saw it, so that a save by anyone else is noticed.

These functions look at the disk, so they run on a worker.
"""

import itertools
import os
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from PySide6.QtCore import QLockFile

from mdlgui.engine.base.errors import InputError
from mdlgui.engine.base.monitor import Monitor

LOCK_SECONDS = 60


@dataclass(frozen=True)
class ProjectFile:
    """`checksums` are those in the archive's directory, or empty if it cannot be read.

    Unlike the time of a change, they are exact on a memory stick, and survive a folder being synchronised.
    """

    path: Path
    checksums: tuple[int, ...]

    @staticmethod
    def as_it_is(path: Path) -> "ProjectFile":
        try:
            with zipfile.ZipFile(path) as archive:
                checksums = tuple(member.CRC for member in archive.infolist())
        except Exception:  # damage can surface as nearly any exception of zipfile
            checksums = ()
        return ProjectFile(path.absolute(), checksums)

    def has_changed(self) -> bool:
        """A file that was deleted has nothing left to lose."""
        return os.path.exists(self.path) and ProjectFile.as_it_is(self.path) != self


def unused_name(path: Path) -> Path:
    """'homework (2).mdlproj', or the first such name that is free."""
    names = (path.with_stem(f"{path.stem} ({number})") for number in itertools.count(2))
    return next(name for name in names if not os.path.lexists(name))


@contextmanager
def locked(path: Path, monitor: Monitor) -> Iterator[None]:
    """One window at a time may save under this name. A lock that a crash has left is taken over."""
    target = Path(os.path.realpath(path))
    lock = QLockFile(str(target.parent / f".{target.name[:40]}.lock"))
    for _ in range(LOCK_SECONDS * 10):
        # Where no lock can be made, the save itself says what is wrong with the folder.
        if lock.tryLock(100) or lock.error() != QLockFile.LockError.LockFailedError:
            break
        monitor.check()
    else:
        raise InputError(f"Another window is still saving {path.name}. Save again, or use another name.")
    try:
        yield
    finally:
        lock.unlock()
