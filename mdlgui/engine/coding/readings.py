"""How the inputs are read, where that is more than taking the table's columns as they stand.

The receiver has the table, but not the sender's choices: which numbers mean "missing", which column is a
date or a text, which columns a formula has added. A message that needs none of this says none of it.
"""

from dataclasses import replace

from mdlgui.engine.coding.stream import Reader, Undecodable, Writer
from mdlgui.engine.data.dataset import Form, Input, Origin, labels_of
from mdlgui.engine.data.preparing.formulas import with_formulas
from mdlgui.engine.data.table import WORDS, Column, Table

FORMS: tuple[Form, ...] = ("", "date", "text", "pooled")  # in the order of the file format
MOST_TEXTS = 1 << 16


def is_special(item: Input) -> bool:
    numbers_as_levels = item.levels and item.notation not in ("", WORDS)
    return bool(item.missing_codes or item.form or item.order or item.marked or numbers_as_levels)


def _write_texts(writer: Writer, texts: tuple[str, ...]) -> None:
    writer.natural(len(texts))
    for text in texts:
        writer.text(text)


def _read_texts(reader: Reader) -> tuple[str, ...]:
    return tuple(reader.text() for _ in range(reader.natural(most=MOST_TEXTS)))


def write_formulas(writer: Writer, origin: Origin, inputs: tuple[Input, ...]) -> None:
    """With the order of any ordered column that they read."""
    orders = [(item.name, *item.order) for item in (*origin.sources, *inputs) if item.order]
    for lists in (origin.formulas, orders if origin.formulas else []):
        writer.natural(len(lists))
        for texts in lists:
            _write_texts(writer, texts)


def read_formulas(reader: Reader, table: Table) -> Table:
    """The table with their columns."""
    formulas, orders = (
        [_read_texts(reader) for _ in range(reader.natural(most=MOST_TEXTS))] for _ in range(2)
    )
    reader.require(all(len(pair) == 2 for pair in formulas) and all(orders))
    return with_formulas(
        table,
        tuple((name, formula) for name, formula in formulas),
        tuple((one[0], one[1:]) for one in orders),
    )


def write_reading(writer: Writer, item: Input) -> None:
    writer.flag(is_special(item))
    if is_special(item):
        writer.uniform(FORMS.index(item.form), len(FORMS))
        writer.flag(item.marked)
        writer.flag(bool(item.levels))
        _write_texts(writer, item.order)
        _write_texts(writer, tuple(repr(float(code)) for code in item.missing_codes))


def read_reading(reader: Reader, column: Column) -> Input:
    item = Input(column.name, column.levels)
    if not reader.flag():
        return item
    form, marked, has_levels = FORMS[reader.uniform(len(FORMS))], reader.flag(), reader.flag()
    levels = (column.levels or tuple(sorted(labels_of(column)[1]))) if has_levels else ()
    item = replace(item, levels=levels, form=form, marked=marked, order=_read_texts(reader))
    try:
        return replace(item, missing_codes=tuple(map(float, _read_texts(reader))))
    except ValueError:
        raise Undecodable from None
