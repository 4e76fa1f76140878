import errno
import os

import pytest

from mdlgui.engine.base.errors import InputError
from mdlgui.files.atomic import atomic_write, check_writable


def test_the_old_file_stands_until_the_block_ends(tmp_path):
    path = tmp_path / "a.txt"
    path.write_bytes(b"old")
    path.chmod(0o640)
    mode = path.stat().st_mode
    with atomic_write(path) as file:
        file.write(b"new")
        file.flush()
        assert path.read_bytes() == b"old"
    assert (path.read_bytes(), path.stat().st_mode) == (b"new", mode)
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize(
    ("code", "words"),
    [(errno.ENOSPC, "disk is full"), (errno.EROFS, "read-only"), (errno.EIO, "Choose another")],
)
def test_a_failing_disk_is_named_and_leaves_the_old_file(tmp_path, code, words):
    path = tmp_path / "a.txt"
    path.write_bytes(b"old")
    with pytest.raises(InputError, match=words), atomic_write(path) as file:
        file.write(b"half")
        raise OSError(code, os.strerror(code))
    assert path.read_bytes() == b"old"
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.skipif(os.name == "nt", reason="links need privileges")
def test_a_link_stays_a_link(tmp_path):
    real, link = tmp_path / "real", tmp_path / "link"
    link.symlink_to(real)
    with atomic_write(link) as file:
        file.write(b"new")
    assert link.is_symlink() and real.read_bytes() == b"new"


def test_bad_paths_are_refused_beforehand(tmp_path):
    with pytest.raises(InputError, match="folder does not exist"):
        check_writable(tmp_path / "nowhere" / "a.txt")
    with pytest.raises(InputError, match="is a folder"):
        check_writable(tmp_path)
    with pytest.raises(InputError, match="cannot be written"):
        check_writable(tmp_path / ("n" * 300))
    check_writable(tmp_path / "fine.txt")
    assert not list(tmp_path.iterdir())
