"""How large a table may be. The same figures stand in docs/data.md."""

from mdlgui.engine.base.errors import InputError

MAX_ROWS = 10_000_000
MAX_COLUMNS = 20_000
MAX_CELLS = 500_000_000
MAX_SHEET_CELLS = 50_000_000  # a sheet is held in memory whole, at 32 bytes a cell
MAX_CELL_CHARACTERS = 1_000_000
MAX_LINE_CHARACTERS = 50_000_000
MAX_BYTES = 4_000_000_000
MAX_UNPACKED_BYTES = 1_000_000_000


def check_size(name: str, rows: int, columns: int) -> None:
    for count, limit, unit in (
        (columns, MAX_COLUMNS, "columns"),
        (rows, MAX_ROWS, "rows"),
        (rows * columns, MAX_CELLS, "cells"),
    ):
        if count > limit:
            raise InputError(
                f"{name} has {count:,} {unit} or more, and the limit is {limit:,}. Save a smaller part of it."
            )


def check_cells(name: str, cells: int) -> None:
    """For an array whose rows are not yet known."""
    if cells > MAX_CELLS:
        raise InputError(
            f"{name} has {cells:,} cells, and the limit is {MAX_CELLS:,}. Save a smaller part of it."
        )


def too_many_bytes(name: str, verb: str, limit: int) -> InputError:
    return InputError(f"{name} {verb} more than {limit / 1e9:g} GB, the limit. Save a smaller part of it.")


def too_long_a_cell(name: str, line: int) -> InputError:
    return InputError(
        f"Line {line} of {name} has a cell of more than {MAX_CELL_CHARACTERS:,} characters, the limit. "
        "Shorten it, or see that its quotes are closed."
    )


def too_long_a_line(name: str, line: int) -> InputError:
    return InputError(
        f"Line {line} of {name} is too long. The limit is {MAX_LINE_CHARACTERS:,} characters in a line, and "
        f"{MAX_CELL_CHARACTERS:,} in a cell. Shorten it."
    )
