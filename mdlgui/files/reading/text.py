"""A file's text, held in blocks of whole lines.

One call on a string of 500 MB would freeze the window, because Python runs no other thread meanwhile. A
block is a few milliseconds' work.
"""

import codecs
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain

from mdlgui.engine.base.errors import InputError
from mdlgui.engine.base.monitor import SILENT, Monitor
from mdlgui.engine.experiment import ReadOptions
from mdlgui.files.reading import limits
from mdlgui.files.reading.content import FORMATS
from mdlgui.files.reading.remarks import Remarks

# In characters. Work on a smaller block lets go of the interpreter so often, and so briefly, that a waiting
# thread never gets its turn.
LINES_BLOCK = 1 << 18
_ENCODING_NAMES = {"utf-16": "UTF-16", "cp1252": "Windows-1252 (Western)"}


@dataclass(frozen=True)
class Text:
    """Within a block the lines are separated by \\n, whatever the file had."""

    blocks: list[str]

    @staticmethod
    def of(parts: Iterable[str], name: str, monitor: Monitor = SILENT) -> "Text":
        """`parts` may be cut anywhere."""
        text = Text([])
        unfinished: list[str] = []  # the last line so far
        slices = (part[at : at + LINES_BLOCK] for part in parts for at in range(0, len(part), LINES_BLOCK))
        for part in slices:
            monitor.check()
            # A final \r may be half of \r\n.
            cut = max(part.rfind("\n"), part.rstrip("\r").rfind("\r")) + 1
            if cut:
                text._append("".join([*unfinished, part[:cut]]))
                unfinished.clear()
            unfinished.append(part[cut:])
            if sum(map(len, unfinished)) > limits.MAX_LINE_CHARACTERS:
                raise limits.too_long_a_line(name, 1 + sum(block.count("\n") + 1 for block in text.blocks))
        if any(unfinished):
            text._append("".join(unfinished))
        return text

    def _append(self, block: str) -> None:
        if "\r" in block:
            # Python's csv writer ends lines with \r\r\n on Windows unless it is told otherwise.
            block = block.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
        block = block.removesuffix("\n")
        self.blocks.append(block if self.blocks else block.removeprefix("\ufeff"))

    def blocks_after(self, skip: int, monitor: Monitor) -> Iterator[str]:
        """The blocks without the first `skip` lines."""
        for position, block in enumerate(self.blocks):
            monitor.advance(position / len(self.blocks))
            if not skip:
                yield block
                continue
            parts = block.split("\n", skip)
            if len(parts) > skip:
                yield parts[skip]
            skip = max(0, skip - len(parts))

    def lines(self, monitor: Monitor, skip: int = 0) -> Iterator[str]:
        return chain.from_iterable(block.split("\n") for block in self.blocks_after(skip, monitor))

    def release(self) -> None:
        """Giving gigabytes back takes time too, so it is done block by block."""
        while self.blocks:
            self.blocks.pop()


def decode(blocks: deque[bytes], name: str, options: ReadOptions, remarks: Remarks, monitor: Monitor) -> Text:
    """Uses up `blocks`. A guess of anything but UTF-8 is remarked on."""
    encoding = options.encoding or _guess_encoding(blocks, name, options.usual_encoding, remarks)
    try:
        b"a".decode(encoding, "ignore")  # refuses the codecs that are not for text, such as zip
        used_up = (blocks.popleft() for _ in range(len(blocks)))
        return Text.of(codecs.iterdecode(used_up, encoding), name, monitor)
    except LookupError:
        raise InputError(f"'{encoding}' is not an encoding. Try utf-8, utf-16 or cp1252.") from None
    except UnicodeError:
        raise InputError(
            f"{name} is not written in {encoding} throughout. Choose another encoding.", option="--encoding"
        ) from None


def _guess_encoding(blocks: deque[bytes], name: str, usual: str, remarks: Remarks) -> str:
    if not (beyond_ascii := b"".join(block for block in blocks if not block.isascii())):
        return "utf-8"
    import charset_normalizer

    # Prices with £ and no-break spaces look like garbage to the library, so looks may reject nothing.
    found = charset_normalizer.from_bytes(
        beyond_ascii, cp_isolation=["utf-8", "utf-16", usual], threshold=100
    ).best()
    if found is None:
        raise InputError(
            f"{name} is not text in UTF-8, UTF-16 or {_ENCODING_NAMES.get(usual, usual)}. {FORMATS} "
            "If it is a table, save it as UTF-8, or name its encoding.",
            option="--encoding",
        )
    encoding = codecs.lookup(found.encoding).name
    if encoding == "cp1252":
        remarks.warn(
            f"The file is not UTF-8, and is read as {_ENCODING_NAMES[encoding]}. "
            "If letters look wrong, choose its encoding.",
            option="--encoding",
        )
    elif encoding != "utf-8":
        remarks.notes.append(f"The text is read as {_ENCODING_NAMES.get(encoding, encoding)}.")
    return encoding
