"""What a message says before any model: the target's name, and which columns and rows it is about."""

import hashlib
import zlib
from collections import Counter
from dataclasses import dataclass, replace

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.errors import InputError
from mdlgui.engine.base.formatting import plural
from mdlgui.engine.coding.readings import (
    is_special,
    read_formulas,
    read_reading,
    write_formulas,
    write_reading,
)
from mdlgui.engine.coding.stream import Reader, Writer
from mdlgui.engine.coding.targets import Alphabet, read_plain, write_plain
from mdlgui.engine.data.assembly import MAX_CLASSES, draw_subsample
from mdlgui.engine.data.dataset import Dataset, Input, Origin, input_matrix
from mdlgui.engine.data.table import Column, Table
from mdlgui.engine.schemes import MAX_SEED

# A file is at most 32 bytes longer than its bit count: 16 of header, 5 that close the range coder, and
# 11 for the names. Names that need more are counted.
UNCOUNTED_BITS = 88
HAS_READINGS = 1  # in place of the number of classes, which is never 1; see `readings.py`


@dataclass(frozen=True, eq=False)
class Preamble:
    """`data` has the rows that the model sends, in table order, with no targets yet.

    `column` (table rows,) holds the targets of the rows put aside, and NaN elsewhere.
    `unsent` counts the rows that a subsample left out.
    """

    data: Dataset
    column: Array
    unsent: int
    dated: bool


def origin_of(data: Dataset) -> Origin:
    """Some rows of a Dataset have lost theirs, and stand for a table of their own."""
    none = np.empty(0, int)
    return data.origin or Origin(tuple(item.name for item in data.inputs), data.rows, none, none, data.y[:0])


def in_table_order(data: Dataset) -> Dataset:
    if (np.diff(data.source_rows) > 0).all():
        return data
    return replace(data.take(np.argsort(data.source_rows)), origin=data.origin)


def checksum(values: Array) -> int:
    """CRC-32 of pixels as bytes, or of numbers as little-endian float64 with one zero and one NaN."""
    if values.dtype != np.uint8:
        values = np.where(np.isnan(values), np.inf, values + 0.0).astype("<f8")
    return zlib.crc32(np.ascontiguousarray(values).data)


def target_column(data: Dataset) -> Array:
    """(table rows,) what decoding must give: numbers or class indices, and NaN for rows that are not sent."""
    origin = origin_of(data)
    column = np.full(origin.rows, np.nan)
    column[data.source_rows if data.origin else slice(None)], column[origin.aside] = data.y, origin.aside_y
    return column


def inputs_table(data: Dataset) -> Table:
    """What the receiver has: the input columns, with the Dataset's rows at their places."""
    origin, images = origin_of(data), data.x.dtype == np.uint8
    x = np.zeros((origin.rows, len(data.inputs)), data.x.dtype)
    x[data.source_rows if data.origin else slice(None)] = data.x

    def column(item: Input, values: Array) -> Column:
        made = Column(item.name, "numeric", values)
        if not (levels := item.levels or item.order):
            return made
        return replace(
            made, kind="categorical", values=np.nan_to_num(values, nan=-1).astype(np.int32), levels=levels
        )

    columns = tuple(map(column, data.inputs, x.T))
    return Table("The data", columns, pixels=x if images else None)


def write_preamble(writer: Writer, data: Dataset, seed: int) -> None:
    origin = origin_of(data)
    writer.begin("names")
    writer.text(data.target)
    if special := bool(data.formulas) or any(map(is_special, data.inputs)):
        writer.natural(HAS_READINGS, 1)
        write_formulas(writer, data)
    _write_classes(writer, data.file_classes)
    writer.flag(origin.dated)
    writer.natural(origin.rows, 6)
    _write_columns(
        writer, [item.name for item in data.inputs], [n for n in origin.columns if n != data.target]
    )
    for item in data.inputs if special else ():
        write_reading(writer, item)
    writer.flag(data.x.dtype == np.uint8)
    if data.x.dtype == np.uint8:
        writer.natural(data.image_shape[1] if data.image_shape else 0, 4)
    writer.flag(data.rows < origin.rows)
    writer.count(-min(writer.parts["names"], UNCOUNTED_BITS))
    if data.rows == origin.rows:
        return
    writer.begin("other rows")
    blank, aside = np.zeros((2, origin.rows), bool)
    blank[origin.blank] = aside[origin.aside] = True
    writer.subset(blank)
    writer.subset(aside[~blank])
    if aside.any():
        write_plain(writer, origin.aside_y, Alphabet.of(origin.aside_y, len(data.classes)))
    unsent = origin.rows - len(origin.blank) - len(origin.aside) - data.rows
    writer.natural(unsent)
    if unsent:
        writer.natural(seed)


def read_preamble(reader: Reader, table: Table) -> Preamble:
    target, count = reader.text(), reader.natural(1, 2 * MAX_CLASSES)
    if special := count == HAS_READINGS:
        table, count = read_formulas(reader, table), reader.natural(1, 2 * MAX_CLASSES)
    classes, dated, rows = _read_classes(reader, count), reader.flag(), reader.natural(6)
    if rows != table.rows:
        raise InputError(
            f"The code was made from {rows:,} rows, but {table.name} has {table.rows:,}. "
            "Give the data that was encoded, with all its rows."
        )
    inputs = tuple(
        read_reading(reader, column) if special else Input(column.name, column.levels)
        for column in _read_columns(reader, table, target)
    )
    x, shape = input_matrix(table, inputs), None
    if not reader.flag():
        x = x.astype(float, copy=False)
    else:
        if x.dtype != np.uint8 and ((x >= 0) & (x <= 255) & (x == np.rint(x))).all():
            x = x.astype(np.uint8)
        if width := reader.natural(4, len(inputs)):
            shape = (len(inputs) // width, width)
    data = Dataset(
        x, np.zeros(rows, int if classes else float), inputs, target, np.arange(rows), classes, shape
    )
    column = np.full(rows, np.nan)
    if not reader.flag():
        return Preamble(data, column, 0, dated)
    labelled = np.flatnonzero(~reader.subset(rows))
    aside = reader.subset(len(labelled))
    if aside.any():
        column[labelled[aside]] = read_plain(reader, int(aside.sum()), len(classes))
    used = labelled[~aside]
    if unsent := reader.natural(most=len(used) - 2):
        used = used[draw_subsample(len(used), len(used) - unsent, reader.natural(most=MAX_SEED))]
    return Preamble(data.take(used), column, unsent, dated)


def _write_classes(writer: Writer, classes: tuple[str, ...]) -> None:
    writer.natural(len(classes), 1)
    if not classes:
        return
    first = int(classes[0]) if classes[0] in ("0", "1") else 0
    counting = classes == tuple(str(first + position) for position in range(len(classes)))
    writer.uniform(first if counting else 2, 3)
    for name in () if counting else classes:
        writer.text(name)


def _read_classes(reader: Reader, count: int) -> tuple[str, ...]:
    reader.require(count != 1)
    first = reader.uniform(3) if count else 0
    return tuple(reader.text() if first == 2 else str(first + position) for position in range(count))


def _tag(name: str, bits: int) -> int:
    digest = hashlib.sha256(name.encode()).digest()
    return int.from_bytes(digest[:8], "big") >> (64 - bits)


def _write_columns(writer: Writer, inputs: list[str], columns: list[str]) -> None:
    """Name the inputs, or else the other columns, by hashes just long enough to tell them from the rest.

    So the receiver finds the inputs whether or not its table still has the other columns.
    """
    wanted = set(inputs)
    others = [name for name in columns if name not in wanted]
    lists_inputs = len(inputs) <= len(others) or inputs != [name for name in columns if name in wanted]
    listed = inputs if lists_inputs else others
    writer.natural(len(inputs) - 1, 1)
    writer.natural(0 if lists_inputs else len(others) + 1)
    if not listed:
        return
    tags = {name: _tag(name, 60) for name in columns}
    for bits in range(1, 61):
        taken = Counter(tag >> (60 - bits) for tag in tags.values())
        if all(taken[tags[name] >> (60 - bits)] == 1 for name in listed):
            break
    writer.natural(bits, 2)
    for name in listed:
        writer.uniform(_tag(name, bits), 1 << bits)


def _read_columns(reader: Reader, table: Table, target: str) -> list[Column]:
    count, others = reader.natural(1) + 1, reader.natural(most=1 << 24) - 1
    columns = list(table.columns)
    if len(columns) > count:  # else a column of that name is an input, as in a file with no header
        columns = [column for column in columns if column.name != target]
    matches = len(columns) >= count
    if matches and others:
        bits = reader.natural(2, 60)
        listed = [reader.uniform(1 << bits) for _ in range(count if others < 0 else others)]
        tagged = [(_tag(column.name, bits), column) for column in columns]
        if others < 0:
            columns = [column for wanted in listed for tag, column in tagged if tag == wanted]
        else:
            columns = [column for tag, column in tagged if tag not in listed]
    if len(columns) != count:
        raise InputError(
            f"The code predicts '{target}' from {count:,} input column{plural(count)}, which cannot be "
            f"found among the columns of {table.name}. Give the data that was encoded, with no column added "
            "or renamed; the target may be left out."
        )
    return columns
