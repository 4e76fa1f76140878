"""A file's bytes, unpacked if it is gzipped, and the formats that are known but not read."""

import gzip
import io
import re
import zlib
from collections import deque
from pathlib import Path
from typing import Any

from mdlgui.engine.base.errors import InputError
from mdlgui.engine.base.monitor import Monitor
from mdlgui.files.reading import limits

BLOCK = 1 << 22
OPENING_BYTES = 1 << 18
FORMATS = (
    "MDL Lab reads CSV and other delimited text, JSON, ARFF, LIBSVM, xlsx, xls, ods, npy, npz, mat and IDX."
)

_OTHER_FORMATS = {
    "a picture": rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP|II\*\0|MM\0\*|BM....\0\0\0\0",
    "a PDF document": rb"%PDF-",
    "an archive that must be unpacked first": rb"Rar!\x1a|7z\xbc\xaf|BZh\d1AY|\xfd7zXZ|.{257}ustar[\0 ]",
    "a web page or XML": rb"(?i:\s*<(\?xml|!doctype|html|table\b))",
    "formatted text (RTF)": rb"\{\\rtf",
    "the hidden companion that macOS gives a file": rb"\0\x05\x16\x07",
}
_IN_R = 'In R, load it and run: write.csv(mydata, "data.csv", row.names = FALSE)'
_IN_MATLAB = "In MATLAB, load it and run: save('data.mat', '-v7')"
_IN_PANDAS = 'Load it in pandas and run: frame.to_csv("data.csv", index=False)'
# Whose file it is, how it starts, and how to get a table out of it.
_OTHER_PROGRAMS = (
    ("a Stata", rb"<stata_dta>|[\x66-\x73][\1\2]\x01\0", "In Stata, run: export delimited using data.csv"),
    ("an SPSS", rb"\$FL[23]|.{0,200}SPSS PORT FILE", "In SPSS, save it as CSV with File > Save As."),
    ("an R", rb"RD[XAB]\d\n|X\n\0\0\0[\2\3]|A\n[23]\n\d{6}\n", _IN_R),
    ("a SAS", rb"\0{12}\xc2\xea\x81\x60|HEADER RECORD\*{7}LIB", "In SAS, save it as CSV with PROC EXPORT."),
    ("a MATLAB 7.3", rb"MATLAB 7\.3", _IN_MATLAB),
    ("an Octave", rb"# Created by Octave|Octave-1-[LB]", "In Octave, load it and run: save -v7 data.mat"),
    ("an HDF5", rb"\x89HDF", _IN_PANDAS),
    ("a Parquet or Feather", rb"PAR1\x15|ARROW1\0", _IN_PANDAS),
    ("a Python pickle", rb"\x80(?:[\2\3][c(\]}]|[\4\5]\x95)", _IN_PANDAS),
    ("an SQLite", rb"SQLite format", "Export one of its tables as CSV."),
)


def cut_short(name: str) -> str:
    return f"{name} is damaged or cut short. Copy or download it again."


def read_blocks(path: Path, monitor: Monitor) -> deque[bytes]:
    try:
        with path.open("rb") as file:
            size = path.stat().st_size
            if size > limits.MAX_BYTES:
                raise limits.too_many_bytes(path.name, "is", limits.MAX_BYTES)
            packed = file.peek(2)[:2] == b"\x1f\x8b"
            stream = gzip.GzipFile(fileobj=file) if packed else file
            limit = limits.MAX_UNPACKED_BYTES if packed else limits.MAX_BYTES
            blocks: deque[bytes] = deque()
            length = 0
            while block := stream.read(BLOCK):
                blocks.append(block)
                length += len(block)
                done = file.tell() / size if size else 1.0
                monitor.advance(min(done, 1.0), f"opening {path.name}")
                # Well under way, the share of the file that is used up foretells the unpacked size.
                if length > limit * (done if length > limit / 8 else 1):
                    raise limits.too_many_bytes(path.name, "unpacks to" if packed else "is", limit)
            return blocks
    except (gzip.BadGzipFile, EOFError, zlib.error):
        raise InputError(cut_short(path.name)) from None
    except FileNotFoundError:
        raise InputError(f"There is no file {path}. Check its name and folder.") from None
    except OSError as error:
        raise InputError(f"{path} cannot be opened: {error.strerror}.") from None


def joined(blocks: deque[bytes]) -> bytes:
    """Uses up `blocks`, one at a time so that the window's thread can run."""
    data = b"".join(blocks)
    while blocks:
        blocks.pop()
    return data


class BlockFile(io.RawIOBase):
    """Blocks as a file for a library to read. Between two, Stop is noticed and other threads can run."""

    def __init__(self, blocks: deque[bytes], monitor: Monitor) -> None:
        self._blocks, self._monitor = blocks, monitor
        self._size, self._position = sum(map(len, blocks)), 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        self._position = max(0, (0, self._position, self._size)[whence] + offset)
        return self._position

    def readinto(self, buffer: Any) -> int:
        self._monitor.check()
        if self._position >= self._size:
            return 0
        block, start = divmod(self._position, BLOCK)
        part = self._blocks[block][start : start + len(buffer)]
        buffer[: len(part)] = part
        self._position += len(part)
        return len(part)

    def close(self) -> None:
        while self._blocks:
            self._blocks.pop()
        super().close()


def refuse_other_formats(start: bytes, name: str) -> None:
    for whose, signature, way_out in _OTHER_PROGRAMS:
        if re.match(signature, start, re.DOTALL):
            raise InputError(f"{name} is {whose} file, which MDL Lab does not read. {way_out}")
    if name.lower().endswith(".mat") and b"\0" in start[:20]:  # this version has no signature
        raise InputError(f"{name} is a MATLAB 4 file, which MDL Lab does not read. {_IN_MATLAB}")
    if name.lower().endswith((".rds", ".rda", ".rdata")) and start.startswith((b"BZh", b"\xfd7zXZ")):
        raise InputError(f"{name} is an R file, which MDL Lab does not read. {_IN_R}")
    for what, signature in _OTHER_FORMATS.items():
        if re.match(signature, start, re.DOTALL):
            raise InputError(f"{name} is {what}, not a table. {FORMATS}")


def opening_text(path: Path, encoding: str | None) -> str:
    """The start of a file, for a look at one that may not be readable as a table; empty if it is no text."""
    try:
        with path.open("rb") as file:
            text = file.read(OPENING_BYTES).decode(encoding or "utf-8-sig", "replace")
    except (OSError, LookupError, UnicodeError):
        return ""
    return "" if "\0" in text else text
