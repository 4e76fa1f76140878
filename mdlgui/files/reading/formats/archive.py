"""A zip file that holds one table, as a download often does."""

import io
import re
import zipfile
from collections import deque
from functools import partial

from mdlgui.engine.base.errors import InputError, damage_reported
from mdlgui.engine.base.monitor import Monitor
from mdlgui.files.reading import limits
from mdlgui.files.reading.content import BLOCK, BlockFile
from mdlgui.files.reading.formats.arrays import holds_arrays
from mdlgui.files.reading.remarks import quoted

_WORKBOOK_PARTS = ("[Content_Types].xml", "mimetype", "xl/workbook.xml")
_NO_TABLE = re.compile(
    r"(.*/)?(__MACOSX/.*|\..*|(read_?me|licen[cs]e|index|.*description)(\.txt)?|"
    r".*\.(md|pdf|names|html?|png|jpe?g|docx?))?",
    re.IGNORECASE,
)


def unzipped(blocks: deque[bytes], name: str, monitor: Monitor) -> tuple[deque[bytes], str]:
    """The table's bytes and its name in the archive; or for any other file, its own bytes and no name."""
    if not (blocks and blocks[0].startswith(b"PK\x03\x04")) or holds_arrays(blocks[0][:1000]):
        return blocks, ""
    try:
        archive = zipfile.ZipFile(io.BufferedReader(BlockFile(deque(blocks), monitor)))
    except zipfile.BadZipFile:
        return blocks, ""  # the reader of workbooks says that it is damaged
    if {*_WORKBOOK_PARTS} & {*archive.namelist()}:
        return blocks, ""
    members = [member for member in archive.infolist() if not _NO_TABLE.fullmatch(member.filename)]
    if len(members) != 1:
        listed = ", ".join(quoted(member.filename) for member in members[:5])
        held = f"{len(members):,} files ({listed}). Unpack it, and open one" if members else "no table"
        raise InputError(f"{name} is a zip file with {held}.")
    if members[0].file_size > limits.MAX_UNPACKED_BYTES:  # zipfile reads no more than is declared
        raise limits.too_many_bytes(name, "unpacks to", limits.MAX_UNPACKED_BYTES)
    problem = f"{name} is damaged, or needs a password. Unpack it, and open the table."
    with damage_reported(problem), archive.open(members[0]) as file:
        return deque(iter(partial(file.read, BLOCK), b"")), members[0].filename
