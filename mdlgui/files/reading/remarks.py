"""What a reader tells the user: how the source was read, and what was skipped or is in doubt."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from mdlgui.engine.data.table import Table

MOST_SHOWN = 30


@dataclass
class Remarks:
    notes: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    def attach(self, table: Table) -> Table:
        return replace(
            table,
            notes=_capped([*self.notes, *table.notes]),
            warnings=_capped([*self.warnings, *table.warnings]),
        )


def _capped(remarks: list[str]) -> tuple[str, ...]:
    more = [f"There are {len(remarks) - MOST_SHOWN:,} more remarks."] if len(remarks) > MOST_SHOWN else []
    return (*remarks[:MOST_SHOWN], *more)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def quoted(text: str) -> str:
    text = " ".join(text.split())
    return f"'{text}'" if len(text) <= 50 else f"'{text[:49]}…'"


def lines_named(numbers: Sequence[int]) -> str:
    """'line 3', 'lines 3, 8', or the first five and an ellipsis."""
    listed = ", ".join(map(str, numbers[:5])) + (", …" if len(numbers) > 5 else "")
    return f"line {listed}" if len(numbers) == 1 else f"lines {listed}"
