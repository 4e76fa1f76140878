"""Sheets: tables of results, in the one form that the window, the terminal and the exports share."""

from dataclasses import dataclass, field
from typing import TypeAlias

from mdlgui.engine.base.formatting import figure

Cell: TypeAlias = str | int | float | None


@dataclass(frozen=True)
class Sheet:
    """Numbers stay numbers, at full precision. `tips` explain the columns, `remarks` single cells.

    The `marked` (row, column) cells are set in bold. `digits` are the significant ones on screen.
    """

    title: str
    header: list[str]
    rows: list[list[Cell]]
    tips: list[str] = field(default_factory=list)
    remarks: dict[tuple[int, int], str] = field(default_factory=dict)
    marked: frozenset[tuple[int, int]] = frozenset()
    digits: int = 4

    def text_columns(self) -> list[bool]:
        """Which columns hold no number, and so are set to the left."""
        numbers = {at for row in self.rows for at, cell in enumerate(row) if isinstance(cell, int | float)}
        return [at not in numbers for at in range(len(self.header))]

    def texts(self, digits: int = 4) -> list[list[str]]:
        return [[cell_text(cell, digits) for cell in row] for row in self.rows]


def cell_text(cell: Cell, digits: int = 4) -> str:
    if isinstance(cell, float):
        return figure(cell, digits)
    return "–" if cell is None else str(cell)
