"""The `.mdlcode` file: a 16-byte header, then a message as the range coder wrote it (docs/codes.md)."""

import codecs
import csv
import lzma
import struct
import zlib
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from mdlgui.engine.analysis.messages import encode
from mdlgui.engine.base.errors import InputError
from mdlgui.engine.base.monitor import SILENT, Monitor
from mdlgui.engine.coding.messages import Decoded, Encoded, decode
from mdlgui.engine.coding.preamble import inputs_table
from mdlgui.engine.coding.stream import VERSION
from mdlgui.engine.data.table import Table, same_cells
from mdlgui.engine.experiment import DataRef
from mdlgui.engine.run.results import Results
from mdlgui.files import CODE_SUFFIX
from mdlgui.files.atomic import atomic_write, check_writable
from mdlgui.files.csv_writing import spreadsheet_text
from mdlgui.files.sources import load_table

MAGIC = b"\x89MC"
MOST_BYTES = 1 << 30
_FRONT = struct.Struct("<3sBI")  # magic, version, checksum of all that follows
_CHECKSUMS = struct.Struct("<II")  # of the inputs and of the targets
_CHUNK_ROWS = 10_000


def file_bytes(encoded: Encoded) -> bytes:
    body = _CHECKSUMS.pack(encoded.inputs_checksum, encoded.targets_checksum) + encoded.stream
    return _FRONT.pack(MAGIC, VERSION, zlib.crc32(body)) + body


def read_code(path: Path) -> bytes:
    """The content of a file that is a whole code in a format this release knows."""
    try:
        with path.open("rb") as file:
            content = file.read(len(MAGIC))
            content += file.read(MOST_BYTES) if content == MAGIC else b""
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from None
    _body(content, str(path))
    return content


def _body(content: bytes, name: str) -> bytes:
    if not content.startswith(MAGIC):
        raise InputError(f"{name} is not a code. Give the {CODE_SUFFIX} file first, then the data.")
    version = content[len(MAGIC) : len(MAGIC) + 1]
    if version > bytes([VERSION]):
        raise InputError(
            f"{name} has format version {version[0]}, and this release reads up to {VERSION}. "
            "Decode it with a newer MDL Lab."
        )
    body = content[_FRONT.size :]
    whole = len(body) > _CHECKSUMS.size and len(body) % 4 == 0
    fronts = tuple(_FRONT.pack(MAGIC, known, zlib.crc32(body)) for known in range(1, VERSION + 1))
    if not (whole and content.startswith(fronts)):
        raise InputError(f"{name} is damaged or cut short. Copy it again, or encode the data again.")
    return body


def decode_file(content: bytes, ref: DataRef, table: Table, monitor: Monitor = SILENT) -> Decoded:
    """For `table`, which was read from `ref`. If that fails, it is read again as earlier releases read it.

    The code's checksum of the inputs tells which reading is the one that it was made with.
    """
    try:
        return decode_bytes(content, table, monitor)
    except InputError:
        first_release = content[len(MAGIC)] == 1
        text_columns = () if table.sheets else tuple(table.by_name())
        earlier = replace(
            ref.reading, literal=first_release, whole_percents=text_columns, words_as_written=True
        )
        with suppress(InputError):
            again = load_table(replace(ref, reading=earlier), monitor, inputs_only=True)
            if not same_cells(table, again):
                return decode_bytes(content, again, monitor)
        raise


def decode_bytes(content: bytes, table: Table, monitor: Monitor = SILENT) -> Decoded:
    body = _body(content, "The file")
    inputs_checksum, targets_checksum = _CHECKSUMS.unpack_from(body)
    version = content[len(MAGIC)]
    return decode(body[_CHECKSUMS.size :], version, inputs_checksum, targets_checksum, table, monitor)


def save_code(path: Path, content: bytes) -> None:
    with atomic_write(path) as file:
        file.write(content)


def save_targets(path: Path, targets: Decoded, exact: bool = False) -> None:
    """One CSV column. Unless it is to be `exact`, text that looks like a formula is guarded."""
    cells = [targets.target, *targets.texts()]
    with atomic_write(path) as file:
        writer = csv.writer(codecs.getwriter("utf-8")(file))
        writer.writerows([cell if exact else spreadsheet_text(cell)] for cell in cells)


def rival_bytes(targets: Decoded, monitor: Monitor = SILENT) -> dict[str, int]:
    """What 'gzip' and 'xz' make of a byte per row for up to 255 classes, or else of a line per row."""
    packers: dict[str, Any] = {"gzip": zlib.compressobj(9, wbits=31), "xz": lzma.LZMACompressor()}
    sizes = dict.fromkeys(packers, 0)
    for start in range(0, len(targets.values), _CHUNK_ROWS):
        monitor.check()
        rows = slice(start, start + _CHUNK_ROWS)
        if 0 < len(targets.classes) < 256:
            plain = np.nan_to_num(targets.values[rows], nan=255).astype(np.uint8).tobytes()
        else:
            plain = "".join(f"{text}\n" for text in targets.texts(rows)).encode()
        for name, packer in packers.items():
            sizes[name] += len(packer.compress(plain))
    return {name: sizes[name] + len(packer.flush()) for name, packer in packers.items()}


@dataclass(frozen=True, eq=False)
class CodeReport:
    """Of a file that has been decoded again. `encoded.total` is the predicted length in bits."""

    encoded: Encoded
    file_bytes: int
    gzip_bytes: int
    xz_bytes: int


def write_code(
    path: Path,
    results: Results,
    index: int,
    code: str = "two-part",
    precision: int | None = None,
    monitor: Monitor = SILENT,
) -> CodeReport:
    """Encode a candidate, decode the bytes again from the inputs alone, and save them if all is well."""
    check_writable(path)
    encoded = encode(results, index, code, precision, monitor.part(0, 0.5, "encoding"))
    content = file_bytes(encoded)
    decoded = decode_bytes(content, inputs_table(results.data), monitor.part(0.5, 1, "decoding it again"))
    rivals = rival_bytes(decoded, monitor)
    save_code(path, content)
    return CodeReport(encoded, len(content), rivals["gzip"], rivals["xz"])
