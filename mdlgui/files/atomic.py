"""Writing a file so that it is either whole and new, or as it was before."""

import errno
import os
import secrets
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from mdlgui.engine.base.errors import InputError

_FULL = "the disk is full. Free some space, or save to another disk"
_READ_ONLY = "it or its folder is read-only, or another program has it open. Save it somewhere else"
_CAUSES = {
    errno.ENOSPC: _FULL,
    errno.EDQUOT: _FULL,
    errno.EFBIG: "it is larger than this disk allows. Save it to another disk",
    errno.EACCES: _READ_ONLY,
    errno.EPERM: _READ_ONLY,
    errno.EROFS: _READ_ONLY,
    errno.ENOENT: "its folder does not exist. Create the folder, or choose another",
}


@contextmanager
def atomic_write(path: Path) -> Iterator[BinaryIO]:
    """A binary file that takes the place of `path` only if the block ends well.

    Whatever the disk refuses becomes an InputError.
    """
    with _draft(path) as (draft, target):
        with draft.open("xb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        with suppress(OSError):  # there may be no earlier file, and a memory stick has no modes
            shutil.copymode(target, draft)
        draft.replace(target)


def check_writable(path: Path, inputs: Iterable[str] = ()) -> None:
    """Refuse now what `atomic_write` would refuse after a long run, and any other name for an input."""
    with _draft(path) as (draft, target):
        draft.touch(exist_ok=False)
        for source in inputs:
            linked = os.path.exists(source) and path.exists() and path.samefile(source)
            if linked or Path(os.path.realpath(source)) == target:
                raise InputError(f"Writing {path} would overwrite the input {source}. Choose another name.")


@contextmanager
def _draft(path: Path) -> Iterator[tuple[Path, Path]]:
    """An unused name beside the file, and the file itself with any link followed."""
    target = Path(os.path.realpath(path))
    draft = target.parent / f".{target.name[:40]}.{secrets.token_hex(4)}.part"
    try:
        if path.exists() and not path.is_file():
            what = "a folder" if path.is_dir() else "not an ordinary file"
            raise InputError(f"{path} cannot be written: it is {what}. Give the name of a file.")
        if path.exists() and not os.access(path, os.W_OK):
            raise PermissionError(errno.EACCES, "")
        yield draft, target
    except OSError as error:
        cause = _CAUSES.get(error.errno or 0, f"{error.strerror or error}. Choose another name or folder")
        raise InputError(f"{path} cannot be written: {cause}.") from None
    finally:
        with suppress(OSError):
            draft.unlink()
