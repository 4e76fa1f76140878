"""Which of several equally near rows scikit-learn takes.

It meets the rows in some order and keeps the best k in a binary heap, so a tie is settled by that order
and by the heap's layout. With many columns the order is that of the rows. With few it is a walk through
a k-d tree, whose leaves are in the order that the GNU C++ library's nth_element leaves them in. Both are
replayed here, and only for the queries whose answer depends on it.
"""

import heapq
import math
from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.models.neighbours.search import FEW_COLUMNS, squared_distances

MOST_ROWS = 10_000  # with more training rows than this, the earlier row wins a tie
LEAF_SIZE = 30


class SklearnTieBreaker:
    def __init__(self, x: Array) -> None:
        self.x = x

    def settle(self, query: Array, ks: Sequence[int]) -> Iterator[tuple[int, list[int]]]:
        """For each k, the rows that scikit-learn finds."""
        squared = squared_distances(self.x, query)
        by_tree = [k for k in ks if self.x.shape[1] <= FEW_COLUMNS and k < len(self.x) // 2]
        for group, walks in ((by_tree, True), ([k for k in ks if k not in by_tree], False)):
            if group:
                near = squared <= np.partition(squared, max(group) - 1)[max(group) - 1]
                order = self._root.walk(query, near) if walks else np.arange(len(near))
                order = order[: np.flatnonzero(near[order])[-1] + 1]
                order = order[_may_enter(squared[order], max(group))]
                met = list(zip(squared[order].tolist(), order.tolist(), strict=True))
                yield from ((k, _kept_by_heap(met, k)) for k in group)

    @cached_property
    def _root(self) -> "_Box":
        levels = int(math.log2(max(1, (len(self.x) - 1) / LEAF_SIZE)))
        return _Box(self.x, np.arange(len(self.x)), levels)


class _Box:
    """A node of the k-d tree, with so many levels below it. It is divided when it is first entered."""

    def __init__(self, x: Array, rows: Array, levels: int) -> None:
        self.x, self.rows, self.levels = x, rows, levels
        inside = x[rows]
        self.bounds = list(zip(inside.min(axis=0).tolist(), inside.max(axis=0).tolist(), strict=True))

    @cached_property
    def halves(self) -> tuple["_Box", "_Box"]:
        spreads = [high - low for low, high in self.bounds]
        ranked = np.lexsort((self.rows, self.x[self.rows, spreads.index(max(spreads))]))
        ranks, middle = ranked.argsort().tolist(), len(ranked) // 2
        _select(ranks, middle)
        rows = self.rows[ranked[ranks]]
        return _Box(self.x, rows[:middle], self.levels - 1), _Box(self.x, rows[middle:], self.levels - 1)

    def gap(self, query: list[float]) -> float:
        total = 0.0
        for value, (low, high) in zip(query, self.bounds, strict=True):
            outside = low - value if value < low else value - high if value > high else 0.0
            total += outside * outside
        return total

    def walk(self, query: Array, wanted: Array) -> Array:
        """The rows as they are met, the nearer half first, until all the `wanted` ones have been."""
        point, waiting, met = query.tolist(), [self], []
        count = np.count_nonzero(wanted)
        while count:
            box = waiting.pop()
            if box.levels:
                first, second = box.halves
                waiting += [second, first] if first.gap(point) <= second.gap(point) else [first, second]
            else:
                met.append(box.rows)
                count -= np.count_nonzero(wanted[box.rows])
        return np.concatenate(met)


def _select(ranks: list[int], nth: int) -> None:
    """Introselect on distinct numbers, in place: quickselect, and a heap if that goes badly."""
    start, stop = 0, len(ranks)
    tries = 2 * (stop.bit_length() - 1)
    while stop - start > 3:
        if tries == 0:
            heap = [-rank for rank in ranks[start : nth + 1]]
            heapq.heapify(heap)
            for position in range(nth + 1, stop):
                ranks[position] = -heapq.heappushpop(heap, -ranks[position])
            ranks[start : nth + 1] = [-rank for rank in heap]
            ranks[start], ranks[nth] = ranks[nth], ranks[start]
            return
        tries -= 1
        median = sorted((start + 1, (start + stop) // 2, stop - 1), key=ranks.__getitem__)[1]
        ranks[start], ranks[median] = ranks[median], ranks[start]
        pivot, low, high = ranks[start], start + 1, stop - 1
        while True:
            while ranks[low] < pivot:
                low += 1
            while ranks[high] > pivot:
                high -= 1
            if low >= high:
                break
            ranks[low], ranks[high] = ranks[high], ranks[low]
        start, stop = (low, stop) if low <= nth else (start, low)
    ranks[start:stop] = sorted(ranks[start:stop])


def _may_enter(squared: Array, k: int) -> Array:
    """False for most of the rows that k nearer ones come before, and which leave the heap as it is."""
    may, seen = np.ones(len(squared), bool), 2 * k + 16
    while seen < len(squared):
        may[seen : 4 * seen] = squared[seen : 4 * seen] < np.partition(squared[:seen], k - 1)[k - 1]
        seen *= 4
    return may


def _kept_by_heap(met: list[tuple[float, int]], k: int) -> list[int]:
    """A nearer row replaces the root and sinks past farther ones, to the left when they are equal."""
    far, rows = [math.inf] * k + [-math.inf], [0] * k
    for squared, row in met:
        if squared < far[0]:
            position = 0
            while (child := 2 * position + 1) < k:
                if far[child] < far[child + 1]:
                    child += 1
                if far[child] <= squared:
                    break
                far[position], rows[position], position = far[child], rows[child], child
            far[position], rows[position] = squared, row
    return [row for _, row in sorted(zip(far[:k], rows, strict=True))]
