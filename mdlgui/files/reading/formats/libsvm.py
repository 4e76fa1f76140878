"""LIBSVM's sparse format: a label, then index:value for each input that is not 0."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.errors import InputError
from mdlgui.engine.base.monitor import Monitor
from mdlgui.engine.data.table import Table
from mdlgui.engine.experiment import ReadOptions
from mdlgui.files.reading.columns import ColumnReader, chosen_kinds
from mdlgui.files.reading.limits import check_size
from mdlgui.files.reading.remarks import Remarks, quoted
from mdlgui.files.reading.text import Text

_NUMBER = r"[-+]?+(?:\d++\.?+\d*+|\.\d++)(?:[eE][-+]?+\d++)?+"
_ROW = re.compile(rf"{_NUMBER}(?:\s++\d{{1,9}}+:{_NUMBER})*+", re.ASCII)
# With several labels, a word as its label or nan as a value, it is refused, not misread as some other table.
_MEANT_AS_ROW = re.compile(rf"{_NUMBER}|[^\s:]++(?:\s++\d{{1,9}}+:(?:{_NUMBER}|(?i:nan|-?inf)))++", re.ASCII)
_UNUSED = re.compile(r"#.*|\bqid:\d+")
_TIMES = re.compile(r"\S+(?:\s+\d\d?:[0-5]\d)*")
_INPUT = re.compile(r"x(\d{1,9})")


def is_libsvm(text: Text, monitor: Monitor) -> bool:
    """Judged by the first rows. `1 10:30` could be one, but is more likely a number and a time."""
    lines = filter(None, (_UNUSED.sub("", line[:2000]).strip() for line in text.lines(monitor.quiet())))
    rows = [line if len(line) < 1900 else line.rsplit(None, 1)[0] for line in islice(lines, 20)]
    sparse = [row for row in rows if ":" in row and _MEANT_AS_ROW.fullmatch(row)]
    return 2 * len(sparse) >= sum(":" in row for row in rows) and (
        bool(rows and _MEANT_AS_ROW.fullmatch(rows[0])) and not all(map(_TIMES.fullmatch, sparse))
    )


def read_libsvm(text: Text, name: str, options: ReadOptions, monitor: Monitor) -> Table:
    parts = list(_entries(text, name, monitor.part(0, 0.8)))
    # A second file need not mention the training data's last inputs.
    expected = [int(found[1]) for column, _ in options.notations if (found := _INPUT.fullmatch(column))]
    used = [int(end) for _, _, indices, _ in parts if len(indices) for end in (indices.min(), indices.max())]
    first, last = min(1, *used, *expected), max(*used, *expected)
    rows = sum(len(labels) for labels, *_ in parts)
    check_size(name, rows, last - first + 2)
    matrix = np.zeros((rows, last - first + 2))
    while parts:
        monitor.check()
        labels, positions, indices, values = parts.pop()
        block = matrix[rows - len(labels) : rows]
        block[:, 0] = labels
        block[positions, indices - first + 1] = values
        rows -= len(labels)
    remarks = Remarks(["The file is in LIBSVM's format: an input that a row leaves out is 0."])
    names = ["y", *(f"x{index}" for index in range(first, last + 1))]
    kinds = chosen_kinds(names, options, remarks)
    reader = ColumnReader(options, (), remarks, monitor)
    columns = (reader.of_values(n, values, kinds.get(n)) for n, values in zip(names, matrix.T, strict=True))
    return remarks.attach(Table(name, tuple(replace(c, notation=".") for c in columns), target="y"))


def _entries(text: Text, name: str, monitor: Monitor) -> Iterator[tuple[Array, Array, Array, Array]]:
    """For each block: its rows' labels, and each entry's row in the block, index and value."""
    done = 0
    for block in text.blocks_after(0, monitor):
        lines = [line.strip() for line in _UNUSED.sub("", block).split("\n")]
        for number, line in enumerate(lines, done + 1):
            if line and not _ROW.fullmatch(line):
                raise InputError(
                    f"Line {number} of {name} is not one number followed by index:value pairs, as LIBSVM's "
                    f"format asks: {quoted(line[:200])}. Correct it, or set the separator if "
                    "the file is a plain table.",
                    option="--separator",
                )
        done += len(lines)
        if lines := list(filter(None, lines)):
            # With the label as entry -1, the block is one list of pairs.
            pairs = np.loadtxt([" ".join(f"-1 {line}" for line in lines).replace(":", " ")]).reshape(-1, 2)
            is_label = pairs[:, 0] < 0
            positions = np.cumsum(is_label, dtype=np.int32)[~is_label] - 1
            yield pairs[is_label, 1], positions, pairs[~is_label, 0].astype(np.int32), pairs[~is_label, 1]
