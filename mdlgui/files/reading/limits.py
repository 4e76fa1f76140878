"""How large a table may be. The same figures stand in docs/data.md."""

from mdlgui.engine.base.errors import InputError

MAX_ROWS = 10_000_000
MAX_COLUMNS = 20_000
MAX_CELLS = 500_000_000
MAX_SHEET_CELLS = 50_000_000  # a sheet is held in memory whole, at 32 bytes a cell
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


def too_many_bytes(name: str, verb: str, limit: int) -> InputError:
    return InputError(f"{name} {verb} more than {limit / 1e9:g} GB, the limit. Save a smaller part of it.")
