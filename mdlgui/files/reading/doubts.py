"""Signs, in a table that was read without fault, that it may not be what the user meant."""

from collections.abc import Iterator

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.monitor import Monitor
from mdlgui.engine.base.notes import Note
from mdlgui.engine.data.table import Table
from mdlgui.engine.experiment import ReadOptions
from mdlgui.files.reading.layout import are_trained_names
from mdlgui.files.reading.remarks import counted

EXAMINED_COLUMNS = 30


def doubts_about(table: Table, options: ReadOptions, monitor: Monitor) -> Iterator[Note]:
    width = len(table.columns)
    first = table.columns[0]
    if width == 1 and (first.coded or "," in first.name) and not are_trained_names([first.name], options):
        yield Note(
            "reading",
            None,
            "The table has one column only. If it should have more, set the separator, "
            "and see that no quotes enclose whole lines.",
            option="--separator",
        )
    if width >= max(6, 3 * table.rows) and table.rows <= 3 and not options.transpose:
        yield Note(
            "reading",
            None,
            f"The table has {width:,} columns and only {counted(table.rows, 'row')}. "
            "If each line holds one variable, transpose it.",
            option="--transpose",
        )
    numeric = [column for column in table.columns if column.kind == "numeric"][:EXAMINED_COLUMNS]
    sums = 0
    for column in numeric if table.rows >= 5 else ():
        monitor.check()
        sums += _ends_with_sum(column.values)
    if 2 * sums > len(numeric):
        yield Note(
            "reading",
            None,
            "The last row equals the sum of the rows above it, and is read as data. "
            "If it is a row of totals, delete it from the file.",
        )


def _ends_with_sum(values: Array) -> bool:
    with np.errstate(over="ignore", invalid="ignore"):
        return bool(
            values[-1] > np.fmax.reduce(values[:-1]) and np.isclose(np.nansum(values[:-1]), values[-1])
        )
