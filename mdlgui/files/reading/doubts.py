"""Signs, in a table that was read without fault, that it may not be what the user meant."""

from collections.abc import Iterator

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.monitor import Monitor
from mdlgui.engine.data.table import Table, number_text
from mdlgui.files.reading.remarks import counted

EXAMINED_COLUMNS = 30
MISSING_CODES = (-99, -99.9, -200, -999, -999.9, -9999, -99999, 999, 9999, 99999)


def doubts_about(table: Table, transposed: bool, monitor: Monitor) -> Iterator[str]:
    width = len(table.columns)
    if width == 1 and (table.columns[0].coded or "," in table.columns[0].name):
        yield (
            "The table has one column only. If it should have more, set the separator (--separator), "
            "and see that no quotes enclose whole lines."
        )
    if width >= max(6, 3 * table.rows) and table.rows <= 3 and not transposed:
        yield (
            f"The table has {width:,} columns and only {counted(table.rows, 'row')}. "
            "If each line holds one variable, transpose it (--transpose)."
        )
    numeric = [column for column in table.columns if column.kind == "numeric"][:EXAMINED_COLUMNS]
    sums, codes = 0, set()
    for column in numeric if table.rows >= 5 else ():
        monitor.check()
        sums += _ends_with_sum(column.values)
        if (code := _missing_code(column.values[:100_000])) and code not in codes:
            codes.add(code)
            yield (
                f"Column '{column.name}' repeats {code}, far from its other values, and it is read as a "
                f"number. If it means missing, list it as a missing mark (--missing-marks={code})."
            )
    if 2 * sums > len(numeric):
        yield (
            "The last row equals the sum of the rows above it, and is read as data. "
            "If it is a row of totals, delete it from the file."
        )


def _ends_with_sum(values: Array) -> bool:
    with np.errstate(over="ignore", invalid="ignore"):
        return bool(
            values[-1] > np.fmax.reduce(values[:-1]) and np.isclose(np.nansum(values[:-1]), values[-1])
        )


def _missing_code(values: Array) -> str:
    """A customary code that occurs twice or more, with no other value even halfway towards it."""
    for end in (np.fmin.reduce(values), np.fmax.reduce(values)):
        if end in MISSING_CODES and 2 <= np.count_nonzero(values == end) == np.count_nonzero(
            values / end > 0.5
        ):
            return number_text(end)
    return ""
