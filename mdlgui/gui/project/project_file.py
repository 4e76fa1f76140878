"""A project's file as this window last saw it, so that a save by anyone else is noticed.

These functions look at the disk, so they run on a worker.
"""

import itertools
import os
import zipfile
from dataclasses import dataclass
from pathlib import Path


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
