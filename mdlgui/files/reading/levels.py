"""Building coded columns: sorted levels, and each row's index into them."""

from bisect import bisect
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import count

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.monitor import Monitor
from mdlgui.engine.data.dataset import labels_of
from mdlgui.engine.data.table import Column, Kind

_STEP, _BATCH = 5000, 50_000


def coded_column(name: str, kind: Kind, codes: Array, labels: Sequence[str], monitor: Monitor) -> Column:
    """`codes` (rows,) index `labels`, which may repeat. An empty label, or a code of -1, is missing."""
    # Sorted range by range: one sort of a million names would freeze the window for seconds.
    bounds = sorted(labels[::_STEP])
    ranges: list[list[int]] = [[] for _ in range(len(bounds) + 1)]
    for code, label in enumerate(labels):
        if code % _STEP == 0:
            monitor.check()
        if label:
            ranges[bisect(bounds, label)].append(code)
    position = np.full(len(labels) + 1, -1, np.int32)

    def distinct_in_order() -> Iterator[str]:
        previous, index = "", -1
        for members in ranges:
            monitor.check()
            for code in sorted(members, key=labels.__getitem__):
                if labels[code] != previous:
                    previous, index = labels[code], index + 1
                    yield previous
                position[code] = index
            members.clear()

    levels = tuple(distinct_in_order())
    return Column(name, kind, position[codes], levels)


def coded_batches(chunks: list[str], monitor: Monitor) -> Iterator[tuple[Array, list[str]]]:
    """For each run of rows: their codes, and the different cells that these index.

    A run ends when it has met many, because enlarging a dictionary of millions would freeze the window.
    """
    index: defaultdict[str, int] = defaultdict(count().__next__)
    parts = []
    for done, chunk in enumerate(chunks, 1):
        monitor.check()
        cells = chunk.split("\n")
        parts.append(np.fromiter(map(index.__getitem__, cells), np.int32, len(cells)))
        if len(index) > _BATCH or done == len(chunks):
            yield np.concatenate(parts), list(index)
            index, parts = defaultdict(count().__next__), []


def numbers_as_labels(column: Column, kind: Kind, monitor: Monitor) -> Column:
    return coded_column(column.name, kind, *labels_of(column), monitor)
