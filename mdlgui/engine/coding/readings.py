"""How the inputs are read, where that is more than taking the table's columns as they stand.

The receiver has the table, but not the sender's choices: which numbers mean "missing", which column is a
date or a text, which columns a formula has added. A message that needs none of this says none of it.
"""

from dataclasses import replace

from mdlgui.engine.coding.stream import Reader, Undecodable, Writer
from mdlgui.engine.data.dataset import Dataset, Form, Input, labels_of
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


def write_formulas(writer: Writer, data: Dataset) -> None:
    """With the order and the missing codes of the columns that they read."""
    orders = [(item.name, *item.order) for item in data.sources if item.order]
    codes = [(item.name, repr(float(code))) for item in data.sources for code in item.missing_codes]
    for lists in (data.formulas, orders, codes):
        writer.natural(len(lists))
        for texts in lists:
            _write_texts(writer, texts)


def read_formulas(reader: Reader, table: Table) -> Table:
    """The table with their columns, unless it has them."""
    formulas, orders, codes = (
        [_read_texts(reader) for _ in range(reader.natural(most=MOST_TEXTS))] for _ in range(3)
    )
    reader.require(all(len(pair) == 2 for pair in (*formulas, *codes)) and all(orders))
    if not formulas or formulas[-1][0] in table.by_name():
        return table
    try:
        numbers = tuple((name, float(code)) for name, code in codes)
    except ValueError:
        raise Undecodable from None
    named = tuple((name, formula) for name, formula in formulas)
    return with_formulas(table, named, tuple((one[0], one[1:]) for one in orders), numbers)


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
