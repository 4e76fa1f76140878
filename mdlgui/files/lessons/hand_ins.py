"""Finding the hand-ins in a folder, or in the zip that a course's web site gives.

Nobody may drop out of the marks unseen, so a student who sent no project is listed too.
"""

import os
import re
import shutil
import tempfile
import zipfile
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from mdlgui.engine.base.errors import Cancelled, InputError
from mdlgui.engine.base.monitor import Monitor
from mdlgui.files.project import SUFFIX, is_project

MOST_UNPACKED_BYTES, MOST_MEMBERS = 4_000_000_000, 20_000
DEEPEST_ZIP = 2  # a student's own zip, inside the course's


class HandIn(NamedTuple):
    """`name` is its place among the hand-ins. It has a `project` to open, or else a `problem`."""

    name: str
    project: Path | None = None
    problem: str = ""


def find_hand_ins(source: Path, scratch: Path, own_files: Collection[Path], monitor: Monitor) -> list[HandIn]:
    """Zips are unpacked into `scratch`. The instructor's `own_files` are no student's stray files."""
    search = _Search(scratch, monitor)
    if source.is_dir():
        own = {path.resolve() for path in own_files}
        for path in sorted(source.rglob("*")):
            if is_project(path) or path.resolve() not in own:
                search.add(PurePosixPath(_readable(path.relative_to(source).as_posix())), path, 1)
    elif zipfile.is_zipfile(source) and not is_project(source):
        search.add_zip(PurePosixPath(), source, 1)
    else:
        raise InputError(f"{source} is no folder and no zip. Give the one that holds the handed-in projects.")
    if not search.projects:
        causes = " ".join(search.problems.values())
        raise InputError(f"{source} holds no projects ({SUFFIX}). {causes}".strip())
    found = [HandIn(str(name), path) for name, path in search.projects.items()]
    return sorted([*found, *_without_project(search)], key=lambda hand_in: hand_in.name)


def _readable(name: str) -> str:
    """A name in another encoding than the system's holds stand-ins for bytes, which cannot be written."""
    return os.fsencode(name).decode(errors="replace")


@dataclass
class _Search:
    """Every folder, zip and file is in `names`. Only projects and zips are unpacked, under names of ours."""

    scratch: Path
    monitor: Monitor
    names: set[PurePosixPath] = field(default_factory=set)
    projects: dict[PurePosixPath, Path] = field(default_factory=dict)
    problems: dict[PurePosixPath, str] = field(default_factory=dict)
    unpacked: int = 0

    def add(self, name: PurePosixPath, path: Path | None, depth: int) -> None:
        self.monitor.check()
        if any(part.startswith(".") or part == "__MACOSX" for part in name.parts):  # the systems' own
            return
        while name in self.projects:  # a zip may hold two files of one name
            name = name.with_stem(f"{name.stem} (again)")
        self.names.update((name, *name.parents))
        if path is None or not path.is_file():
            return
        if is_project(name.name):
            self.projects[name] = path
        elif name.suffix.lower() == ".zip" and depth <= DEEPEST_ZIP:
            self.add_zip(name, path, depth)

    def add_zip(self, name: PurePosixPath, path: Path, depth: int) -> None:
        try:
            with zipfile.ZipFile(path) as archive:
                self._count(archive.infolist())
                for member in archive.infolist():
                    self._add_member(name / _name_of(member), archive, member, depth)
        except Cancelled:
            raise
        except InputError as error:
            self.problems[name] = str(error)
        except Exception:  # damage can surface as nearly any exception of zipfile
            self.problems[name] = "The zip is damaged."

    def _add_member(
        self, name: PurePosixPath, archive: zipfile.ZipFile, member: zipfile.ZipInfo, depth: int
    ) -> None:
        copy = None
        if _is_wanted(member):
            copy = Path(tempfile.mkdtemp(dir=self.scratch)) / f"hand-in{name.suffix}"
            try:
                with archive.open(member) as packed, copy.open("wb") as file:
                    shutil.copyfileobj(packed, file)
            except Exception:
                copy, self.problems[name] = None, "It cannot be unpacked: it is damaged, or has a password."
        self.add(name, copy, depth + 1)

    def _count(self, members: list[zipfile.ZipInfo]) -> None:
        """No member unpacks to more than the size that it states."""
        size = sum(member.file_size for member in members if _is_wanted(member))
        if self.unpacked + size > MOST_UNPACKED_BYTES or len(self.names) + len(members) > MOST_MEMBERS:
            raise InputError(
                f"The zip was not unpacked: the limit for all hand-ins is {MOST_UNPACKED_BYTES / 1e9:g} GB "
                f"and {MOST_MEMBERS:,} files."
            )
        self.unpacked += size


def _is_wanted(member: zipfile.ZipInfo) -> bool:
    return member.filename.lower().endswith((SUFFIX, ".zip"))


def _name_of(member: zipfile.ZipInfo) -> str:
    name = member.filename
    with suppress(UnicodeError):  # macOS writes UTF-8 without saying so, which is then read as cp437
        name = name.encode("cp437").decode()
    return "/".join(part for part in re.split(r"[/\\]", name) if part.strip("."))


def _without_project(search: _Search) -> Iterator[HandIn]:
    """The folders, zips and files that stand among the students' work, and have no project with them."""
    with_work = {folder for name in search.projects for folder in name.parents}
    children: defaultdict[PurePosixPath, list[PurePosixPath]] = defaultdict(list)
    for name in search.names - {PurePosixPath()}:
        children[name.parent].append(name)
    for folder in with_work:
        projects = [name for name in children[folder] if name in search.projects]
        subfolders = [name for name in children[folder] if name in with_work]
        one_students = len(projects) == 1 and not subfolders and _has_classmates(folder, children)
        for name in children[folder]:
            if name in search.problems:
                yield HandIn(str(name), problem=search.problems[name])
            elif not (one_students or name in with_work or name in search.projects):
                if any(_go_together(name, project) for project in projects):
                    continue
                sent = ", ".join(sorted(child.name for child in children[name])[:5]) or name.name
                yield HandIn(str(name), problem=f"No project was handed in. There is only: {sent}")


def _has_classmates(folder: PurePosixPath, children: Mapping[PurePosixPath, list[PurePosixPath]]) -> bool:
    """Whether anything stands beside this folder, or beside one above it."""
    return any(len(children[parent]) > 1 for parent in folder.parents)


def _go_together(one: PurePosixPath, other: PurePosixPath) -> bool:
    """A project and its PDF. A course's site may number them: ana_901_lab.pdf, ana_902_lab.mdlproj."""
    return re.sub(r"_\d+(?=_)", "", one.stem) == re.sub(r"_\d+(?=_)", "", other.stem)
