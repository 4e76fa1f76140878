"""Signs, in a table that was read without fault, that it may not be what the user meant."""

from collections.abc import Iterator

from mdlgui.engine.base.notes import Note
from mdlgui.engine.data.table import Table
from mdlgui.engine.experiment import ReadOptions
from mdlgui.files.reading.layout import are_trained_names
from mdlgui.files.reading.remarks import counted


def doubts_about(table: Table, options: ReadOptions) -> Iterator[Note]:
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
