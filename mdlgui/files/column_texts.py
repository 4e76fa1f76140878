"""A column of a table as people read it. Copies and exports have all the digits instead."""

import math
from collections.abc import Sequence

from mdlgui.engine.base.sheet import Cell, cell_text

USUAL_DIGITS, MOST_DIGITS, MOST_IF_WHOLE = 3, 4, 6
SMALLEST_PLAIN, LARGEST_PLAIN = 1e-6, 1e12
SMALLEST_P = 0.0001


def column_texts(title: str, cells: Sequence[Cell], whole: bool = False) -> list[str]:
    """Three significant digits, or as many as tell the rows apart, and one notation for the whole column.

    With `whole`, large numbers keep every digit before the point, as bits must.
    """
    numbers = {cell for cell in cells if isinstance(cell, float) and math.isfinite(cell)}
    if title == "p":  # as statistics packages print it
        tiny = [isinstance(cell, str) or (cell is not None and cell < SMALLEST_P) for cell in cells]
        return [
            f"< {SMALLEST_P}" if small else cell_text(cell, 3)
            for cell, small in zip(cells, tiny, strict=True)
        ]

    def distinct(digits: int) -> int:
        return len({f"{number:.{digits}g}" for number in numbers})

    different = distinct(MOST_IF_WHOLE if whole and max(map(abs, numbers), default=0) >= 100 else MOST_DIGITS)
    enough = next(count for count in range(USUAL_DIGITS, MOST_IF_WHOLE + 1) if distinct(count) >= different)
    digits = 2 if title == "± s.e." else enough
    plain = all(SMALLEST_PLAIN <= abs(number) < LARGEST_PLAIN for number in numbers if number)

    def text(cell: Cell) -> str:
        if not isinstance(cell, float) or cell not in numbers or cell == 0:
            return cell_text(cell)
        scientific = f"{cell:.{digits - 1}e}"
        decimals = max(digits - 1 - int(scientific.partition("e")[2]), 0)
        rounded = cell if whole or abs(cell) < 10_000 else float(scientific)  # 1,234 is no longer than 1,230
        return (f"{rounded:,.{decimals}f}" if plain else scientific).replace("-", "−")

    return list(map(text, cells))
