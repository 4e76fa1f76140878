"""The `.mdlproj` file: a zip of JSON and plain arrays. docs/projects.md describes it."""

import json
import zipfile
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from mdlgui.engine.base.errors import NEVER_DAMAGE, Cancelled, InputError, looks_like_a_bug
from mdlgui.engine.base.free_memory import free_memory
from mdlgui.engine.base.monitor import SILENT, Monitor
from mdlgui.engine.run.luck import with_luck
from mdlgui.files.atomic import atomic_write
from mdlgui.files.project.consistency import check_project
from mdlgui.files.project.contents import Project
from mdlgui.files.project.migrations import current_version, migrate
from mdlgui.files.project.packing import Packer
from mdlgui.files.project.recipes import recipes_for, slimmed
from mdlgui.files.project.unpacking import BLOCK, Unknown, unpack
from mdlgui.version import __version__

__all__ = ["SUFFIX", "Project", "is_project", "load_project", "save_project"]

SUFFIX = ".mdlproj"
DOCUMENT, ARRAYS = "project.json", "arrays.bin"
MAX_BYTES = {DOCUMENT: 200_000_000, ARRAYS: 4_000_000_000}  # unpacked


def is_project(path: str | Path) -> bool:
    return Path(path).suffix.lower() == SUFFIX


def save_project(project: Project, path: Path, monitor: Monitor = SILENT) -> None:
    if project.results is not None and (plan := project.results.experiment.auto_plan):
        # With its grids stored, `auto` reruns alike after its rules have changed.
        project = replace(project, experiment=replace(project.experiment, auto_plan=plan))
    project = replace(
        project,
        results=project.results and slimmed(project.results, project.picked),
        pinned=tuple(slimmed(run, None) for run in project.pinned),
    )
    packer = Packer(recipes_for(project, monitor.quiet()), monitor)
    packer.pack(project)
    lines = ",\n".join(json.dumps(entry, allow_nan=False) for entry in packer.entries)
    head = f'"format": "mdlproj", "version": {current_version()}, "written_by": "{__version__}"'
    document = f'{{{head}, "entries": [\n{lines}\n]}}\n'.encode()
    size = sum(array.nbytes for array in packer.arrays)
    _check_sizes(path, {DOCUMENT: len(document), ARRAYS: size}, "Unpin some runs, or use less data.")
    with (
        atomic_write(path) as file,
        zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
    ):
        with archive.open(DOCUMENT, "w") as member:
            member.write(document)
        with archive.open(ARRAYS, "w", force_zip64=size > 2e9) as member:
            written = 0
            for array in packer.arrays:
                raw = array.reshape(-1).view(np.uint8).data
                for start in range(0, len(raw), BLOCK):
                    monitor.advance(written / size, "saving the project")
                    written += member.write(raw[start : start + BLOCK])


def load_project(path: Path, monitor: Monitor = SILENT) -> Project:
    try:
        file = path.open("rb")
    except FileNotFoundError:
        raise InputError(f"There is no project {path}. Check its name and folder.") from None
    except OSError as error:
        raise InputError(f"{path} cannot be opened: {error.strerror}.") from None
    try:
        with file, zipfile.ZipFile(file) as archive:
            project = _read(path, archive, monitor)
    except NEVER_DAMAGE:
        raise
    except Exception as error:  # damage can surface as nearly any exception of zipfile, json or numpy
        raise _damaged(path, error) from error
    try:
        check_project(project, monitor.quiet())
        return _with_luck(project, monitor.quiet())
    except (Cancelled, ImportError, NameError, MemoryError):
        raise
    except Exception as error:
        raise _damaged(path, error) from error


def _with_luck(project: Project, monitor: Monitor) -> Project:
    """A run that was stored without it gets the same verdict as one made today."""
    complete = partial(with_luck, monitor=monitor, may_train=False)
    results = project.results and complete(project.results)
    return replace(project, results=results, pinned=tuple(map(complete, project.pinned)))


def _read(path: Path, archive: zipfile.ZipFile, monitor: Monitor) -> Project:
    sizes = {item.filename: item.file_size for item in archive.infolist() if item.filename in MAX_BYTES}
    _check_sizes(path, sizes, "It was not saved by this version of MDL Lab, or it is damaged.")
    if (needed := sum(sizes.values())) > (free := free_memory()):
        raise InputError(
            f"{path.name} needs {needed / 1e9:,.1f} GB of memory and {free / 1e9:,.1f} GB is free. "
            "Close other programs, or open it on a larger machine."
        )
    with archive.open(DOCUMENT) as member:
        document = json.loads(member.read(sizes[DOCUMENT]))
    if document["format"] != "mdlproj" or document["version"] < 1:
        raise ValueError("its format is unknown")
    try:
        if document["version"] > current_version():
            raise Unknown(f"format version {document['version']}")
        with archive.open(ARRAYS) as member:
            entries = migrate(document["entries"], document["version"])
            project = unpack(entries, member, sizes[ARRAYS], monitor)
    except Unknown as unknown:
        raise InputError(
            f"{path.name} was saved by a newer MDL Lab: this one, {__version__}, does not know its "
            f"'{unknown}'. Update MDL Lab to open it."
        ) from None
    if not isinstance(project, Project):
        raise ValueError("it holds no project")
    return project


def _check_sizes(path: Path, sizes: dict[str, int], advice: str) -> None:
    for name, size in sizes.items():
        if size > MAX_BYTES[name]:
            raise InputError(
                f"{path.name} is too large: it holds {size / 1e6:,.0f} MB of "
                f"{'numbers' if name == ARRAYS else 'text'}, and a project's limit is "
                f"{MAX_BYTES[name] / 1e6:,.0f} MB. {advice}"
            )


def _damaged(path: Path, error: Exception) -> InputError:
    if looks_like_a_bug(error):  # which is also how a project that was edited by hand shows
        return InputError(
            f"{path.name} could not be opened ({error!r:.100}). Either it is damaged, or this is a fault of "
            "MDL Lab. Keep the file, and try an earlier copy or a newer MDL Lab."
        )
    detail = f" ({error})" if type(error) is ValueError else ""
    return InputError(
        f"{path.name} is damaged, or is not an MDL Lab project{detail}. "
        "Copy it again, or open an earlier copy."
    )
