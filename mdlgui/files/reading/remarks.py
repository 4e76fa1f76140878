"""What a reader tells the user: how the source was read, and what was skipped or is in doubt."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from mdlgui.engine.base.notes import Note
from mdlgui.engine.data.table import Table

MOST_SHOWN = 30


@dataclass
class Remarks:
    notes: list[str] = field(default_factory=list)
    warnings: list[Note] = field(default_factory=list)
    _na_cells: dict[str, int] = field(default_factory=dict)  # by column
    _na_place: int = 0  # of the one warning about them

    def warn_of_na(self, column: str, cells: int) -> None:
        """One warning serves all the columns."""
        self._na_place = self._na_place if self._na_cells else len(self.warnings)
        self._na_cells[column] = cells
        first, *others = self._na_cells
        which = (
            f"{len(self._na_cells)} columns, such as '{first}', have" if others else f"Column '{first}' has"
        )
        message = (
            f"{which} NA in {counted(sum(self._na_cells.values()), 'cell')}, read as missing. "
            "If NA is a category, list it as not missing."
        )
        note = Note("reading", None if others else first, message, option="--not-missing NA")
        self.warnings[self._na_place : self._na_place + 1] = [note]

    def warn(self, message: str, column: str | None = None, option: str = "") -> None:
        """`option` is the way of reading that would mend it, as in "--decimal comma"."""
        self.warnings.append(Note("reading", column, message, option=option))

    def attach(self, table: Table) -> Table:
        notes, warnings = [*self.notes, *table.notes], [*self.warnings, *table.warnings]
        return replace(
            table,
            notes=(*notes[:MOST_SHOWN], *_more(len(notes))),
            warnings=(
                *warnings[:MOST_SHOWN],
                *(Note("reading", None, text) for text in _more(len(warnings))),
            ),
        )


def _more(count: int) -> list[str]:
    return [f"There are {count - MOST_SHOWN:,} more remarks."] if count > MOST_SHOWN else []


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def quoted(text: str) -> str:
    text = " ".join(text.split())
    return f"'{text}'" if len(text) <= 50 else f"'{text[:49]}…'"


def lines_named(numbers: Sequence[int]) -> str:
    """'line 3', 'lines 3, 8', or the first five and an ellipsis."""
    listed = ", ".join(map(str, numbers[:5])) + (", …" if len(numbers) > 5 else "")
    return f"line {listed}" if len(numbers) == 1 else f"lines {listed}"
