"""The inputs sorted once, in the form in which every level of every tree scans them."""

from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.monitor import Monitor

# Few enough for a scan's arrays to stay in the cache, yet enough that two threads seldom wait for each other.
BLOCK_ENTRIES = 60_000
REPLAYED_BLOCK_ENTRIES = 24_000  # stored codes rely on the rounding of sums over such blocks
TOO_LARGE = "Trees work with numbers up to 3e38, and an input is larger. Scale the inputs."


class Entries(NamedTuple):
    """Some columns' values, sorted by node, then column, then value. Every array is (entries,).

    A value that equals its column's lowest is left out: it falls on the left of every threshold, so
    it is known from the node's totals. That spares four fifths of MNIST, and most of a one-hot column.
    """

    row: Array
    column: Array
    value: Array

    def take(self, positions: Array) -> "Entries":
        return Entries(*(part.take(positions) for part in self))


@dataclass(frozen=True, eq=False)
class SortedColumns:
    """`lowest` and `cuts`, the number of thresholds between distinct values, are (columns,)."""

    x: Array
    lowest: Array
    cuts: Array
    blocks: list[Entries]


def fits_float32(x: Array) -> bool:
    return x.dtype == np.float32 or max(x.max(), -x.min()) <= np.finfo(np.float32).max


def sort_columns(x: Array, monitor: Monitor, replayed: bool = False) -> SortedColumns:
    block_entries = REPLAYED_BLOCK_ENTRIES if replayed else BLOCK_ENTRIES
    rows, columns = x.shape
    lowest, cuts, blocks = x.min(axis=0).astype(np.float32), np.zeros(columns, int), []
    width = max(1, min(2_000_000 // rows, columns))
    for first in range(0, columns, width):
        monitor.advance(first / columns)
        part = np.ascontiguousarray(x[:, first : first + width], np.float32).T.copy()
        above = part > lowest[first : first + width, None]
        block_of = np.count_nonzero(above, axis=1).cumsum() // block_entries
        edges = [*np.flatnonzero(np.diff(block_of, prepend=-1)).tolist(), len(part)]
        for start, stop in pairwise(edges):
            monitor.check()
            positions = np.flatnonzero(above[start:stop])
            column, row = np.divmod(positions, rows)
            column += first + start
            value = part[start:stop].take(positions)
            bits = value.view(np.int32)
            key = (column << 32) + (bits ^ ((bits >> 31) & 0x7FFFFFFF))  # ordered as (column, value) is
            order = key.argsort()
            cuts += np.bincount(column[np.diff(key[order], prepend=-(2**62)) > 0], minlength=columns)
            blocks.append(Entries(row.astype(np.int32)[order], column.astype(np.int32), value[order]))
    return SortedColumns(x, lowest, cuts, blocks)
