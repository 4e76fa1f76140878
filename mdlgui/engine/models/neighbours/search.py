"""The exact nearest rows. A matrix product draws up a shortlist, and plain differences put it in order."""

from typing import NamedTuple

import numpy as np

from mdlgui.engine.arrays import Array
from mdlgui.engine.monitor import Monitor

FEW_COLUMNS = 15  # up to here scikit-learn searches a k-d tree
TILE_VALUES = 1_000_000  # distances held at a time
MEASURED_VALUES = 100_000  # differences held at a time


class Nearest(NamedTuple):
    """(queries, k) arrays, nearest first and then in the order of the rows.

    `contested[q, j]` says that the j + 1 nearest are not settled: a row just as near is left out,
    and the rows at that distance do not all have the same target.
    """

    row: Array
    squared: Array
    contested: Array


def squared_distances(a: Array, b: Array) -> Array:
    """Between (pairs, columns) or (columns,) rows, in float64, each summed in a fixed order."""
    squares = np.subtract(a, b, dtype=float)
    np.square(squares, out=squares)
    if squares.shape[1] > FEW_COLUMNS:
        return np.asarray(squares.sum(axis=1))
    total: Array = squares[:, 0].copy()
    for column in squares.T[1:]:  # left to right, so that rounding makes the ties that scikit-learn sees
        total += column
    return total


class Search:
    """Among the (rows, columns) `x`, whose targets are `y`. `step` is the most queries to ask at once."""

    def __init__(self, x: Array, y: Array, k: int) -> None:
        self.x, self.y, self.k = x, y, k
        self.norms = np.einsum("rc,rc->r", x, x)
        self.groups = min(max(8 * k, 128), len(x))
        self.step = max(1, min(1024, TILE_VALUES // self.groups))

    def nearest(self, queries: Array, monitor: Monitor, own: Array | None = None) -> Nearest:
        """`own` is (queries,): the row that each query is, and which is therefore not its neighbour."""
        query, row = self._shortlist(queries, self.k + (own is not None), monitor)
        if own is not None:
            query, row = query[row != own[query]], row[row != own[query]]
        squared = np.empty(len(row))
        step = max(1, MEASURED_VALUES // self.x.shape[1])
        for start in range(0, len(row), step):
            monitor.check()
            pairs = slice(start, start + step)
            squared[pairs] = squared_distances(queries.take(query[pairs], 0), self.x.take(row[pairs], 0))
        order = np.lexsort((squared, query.astype(np.uint16)))
        query, row, squared = query[order], row[order], squared[order]

        tied = np.append((squared[1:] == squared[:-1]) & (query[1:] == query[:-1]), False)  # with the next
        tie = np.append(0, ~tied[:-1]).cumsum()
        target = self.y[row]
        mixed = np.bincount(tie[:-1], tied[:-1] & (target[1:] != target[:-1]), len(row)) > 0
        first = query.searchsorted(np.arange(len(queries)))[:, None] + np.arange(self.k)
        return Nearest(row[first], squared[first], tied[first] & mixed[tie[first]])

    def _shortlist(self, queries: Array, k: int, monitor: Monitor) -> tuple[Array, Array]:
        """(query, row) pairs that include every row as near as a query's k-th; its rows are in order.

        The rows are dealt into groups. The k-th smallest of the groups' minima is at least the k-th
        smallest distance, and rarely much more, and it takes one quick pass to find.
        """
        x, groups = self.x, self.groups
        # Twice what rounding can do to |row|² − 2 query·row, which orders the rows as distance does.
        sizes = np.einsum("qc,qc->q", queries, queries) + self.norms.max()
        slack = (2 * x.shape[1] + 8) * np.finfo(x.dtype).eps * sizes
        doubled = -2 * queries
        minima = np.full((len(queries), groups), np.inf, x.dtype)
        width = groups * max(1, min(TILE_VALUES, 2 * 10**9 // x.shape[1]) // minima.size)
        found = []
        for start in range(0, len(x), width):
            monitor.advance(start / len(x))
            tile = doubled @ x[start : start + width].T
            tile += self.norms[start : start + width]
            if whole := tile.shape[1] // groups:
                dealt = tile[:, : whole * groups].reshape(len(queries), whole, groups)
                np.minimum(minima, dealt.min(axis=1), out=minima)
            bound = np.partition(minima, k - 1, axis=1)[:, k - 1] + slack
            places = np.flatnonzero(~(tile > bound[:, None]))
            query, row = np.divmod(places, tile.shape[1])
            found.append((query, row + start, tile.take(places)))
        query, row, rough = map(np.concatenate, zip(*found, strict=True))
        near = ~(rough > bound[query])
        return query[near], row[near]
