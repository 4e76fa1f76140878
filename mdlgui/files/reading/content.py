"""A file's bytes, unpacked if it is gzipped, and its text."""

import gzip
import re
import zlib
from collections.abc import Iterator
from pathlib import Path

from mdlgui.engine.base.errors import InputError
from mdlgui.engine.base.monitor import Monitor
from mdlgui.files.reading import limits

BLOCK = 1 << 22
LINES_BLOCK = 1 << 18
FORMATS = "MDL Lab reads CSV and other delimited text, ARFF, xlsx, xls, ods and IDX."

_OTHER_FORMATS = {
    "a picture": rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP|II\*\0|MM\0\*|BM....\0\0\0\0",
    "a PDF document": rb"%PDF-",
    "an archive that must be unpacked first": rb"Rar!\x1a|7z\xbc\xaf|BZh\d1AY|\xfd7zXZ|.{257}ustar[\0 ]",
    "another program's data file": rb"\x93NUMPY|\x89HDF|MATLAB \d|PAR1\x15|SQLite format|\$FL2|RD[XA]\d\n",
    "a web page or XML": rb"(?i:\s*<(\?xml|!doctype|html|table\b))",
    "JSON": rb'\s*(\[\s*)?\{\s*"',
    "formatted text (RTF)": rb"\{\\rtf",
}


def read_bytes(path: Path, monitor: Monitor) -> bytes:
    try:
        with path.open("rb") as file:
            size = path.stat().st_size
            if size > limits.MAX_BYTES:
                raise limits.too_many_bytes(path.name, "is", limits.MAX_BYTES)
            packed = file.peek(2)[:2] == b"\x1f\x8b"
            stream = gzip.GzipFile(fileobj=file) if packed else file
            limit = limits.MAX_UNPACKED_BYTES if packed else limits.MAX_BYTES
            blocks, length = [], 0
            while block := stream.read(BLOCK):
                blocks.append(block)
                length += len(block)
                done = file.tell() / size if size else 1.0
                monitor.advance(min(done, 1.0), f"opening {path.name}")
                # Well under way, the share of the file that is used up foretells the unpacked size.
                if length > limit * (done if length > limit / 8 else 1):
                    raise limits.too_many_bytes(path.name, "unpacks to" if packed else "is", limit)
            # Joining lets the window's thread run. Decoding does not, but it can then take the blocks'
            # memory, which on a virtual machine is several times quicker to write to than fresh memory.
            return b"".join(blocks)
    except (gzip.BadGzipFile, EOFError, zlib.error):
        raise InputError(f"{path.name} is damaged or cut short. Copy or download it again.") from None
    except FileNotFoundError:
        raise InputError(f"There is no file {path}. Check its name and folder.") from None
    except OSError as error:
        raise InputError(f"{path} cannot be opened: {error.strerror}.") from None


def refuse_other_formats(data: bytes, name: str) -> None:
    for what, signature in _OTHER_FORMATS.items():
        if re.match(signature, data[:1000], re.DOTALL):
            raise InputError(f"{name} is {what}, not a table. {FORMATS}")


def decode(data: bytes, name: str, encoding: str | None) -> str:
    if encoding:
        try:
            return data.decode(encoding).removeprefix("\ufeff")
        except LookupError:
            raise InputError(f"'{encoding}' is not an encoding. Try utf-8, utf-16 or cp1252.") from None
        except UnicodeError:
            raise InputError(f"{name} is not written in {encoding}. Choose another encoding.") from None
    import charset_normalizer

    best = charset_normalizer.from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"]).best()
    if best is None:
        raise InputError(
            f"{name} is not text in UTF-8, UTF-16 or Windows-1252. If it is a table, name its encoding "
            f"(--encoding) or save it as UTF-8. {FORMATS}"
        )
    return str(best)


def opening_text(path: Path, encoding: str | None) -> str:
    """The start of a file, for a look at one that may not be readable as a table; empty if it is no text."""
    try:
        with path.open("rb") as file:
            text = file.read(LINES_BLOCK).decode(encoding or "utf-8-sig", "replace")
    except (OSError, LookupError, UnicodeError):
        return ""
    return "" if "\0" in text else text


def line_blocks(text: str, monitor: Monitor) -> Iterator[list[str]]:
    """The lines without their ends, a few milliseconds' work at a time."""
    line_end = re.compile(r"\r*\n|\r")
    start = 0
    while start < len(text):
        monitor.advance(start / len(text))
        found = line_end.search(text, start + LINES_BLOCK)
        stop = found.end() if found else len(text)
        block = text[start:stop]
        if "\r" in block:
            # Python's csv writer ends lines with \r\r\n on Windows unless it is told otherwise.
            block = block.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
        yield block.removesuffix("\n").split("\n")
        start = stop
