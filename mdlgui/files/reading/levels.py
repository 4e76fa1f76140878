"""Building coded columns: sorted levels, and each row's index into them."""

from bisect import bisect
from collections.abc import Sequence

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.monitor import Monitor
from mdlgui.engine.data.dataset import labels_of
from mdlgui.engine.data.table import Column, Kind

_STEP = 5000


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
    levels: list[str] = []
    place = np.full(len(labels) + 1, -1, np.int32)
    for members in ranges:
        monitor.check()
        for code in sorted(members, key=labels.__getitem__):
            if not levels or levels[-1] != labels[code]:
                levels.append(labels[code])
            place[code] = len(levels) - 1
    return Column(name, kind, place[codes], tuple(levels))


def numbers_as_labels(column: Column, kind: Kind, monitor: Monitor) -> Column:
    return coded_column(column.name, kind, *labels_of(column), monitor)
