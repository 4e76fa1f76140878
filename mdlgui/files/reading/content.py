"""A file's bytes, unpacked if it is gzipped."""

import gzip
import io
import zlib
from pathlib import Path

from mdlgui.engine.errors import InputError
from mdlgui.engine.monitor import Monitor
from mdlgui.files.reading import limits

BLOCK = 1 << 22


def read_bytes(path: Path, monitor: Monitor) -> bytes:
    try:
        with path.open("rb") as file:
            size = path.stat().st_size
            if size > limits.MAX_BYTES:
                raise _too_large(path, "is", limits.MAX_BYTES)
            packed = file.peek(2)[:2] == b"\x1f\x8b"
            stream = gzip.GzipFile(fileobj=file) if packed else file
            limit = limits.MAX_UNPACKED_BYTES if packed else limits.MAX_BYTES
            data = io.BytesIO()
            while block := stream.read(BLOCK):
                monitor.advance(min(data.tell() / max(size, 1), 1.0), f"opening {path.name}")
                data.write(block)
                if data.tell() > limit:
                    raise _too_large(path, "unpacks to", limit)
            return data.getvalue()
    except (gzip.BadGzipFile, EOFError, zlib.error):
        raise InputError(f"{path.name} is damaged or cut short. Copy or download it again.") from None
    except FileNotFoundError:
        raise InputError(f"There is no file {path}. Check its name and folder.") from None
    except OSError as error:
        raise InputError(f"{path} cannot be opened: {error.strerror}.") from None


def _too_large(path: Path, verb: str, limit: int) -> InputError:
    return InputError(
        f"{path.name} {verb} more than {limit / 1e9:g} GB, the limit. Save a smaller part of it."
    )
