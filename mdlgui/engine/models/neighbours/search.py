"""The exact nearest rows. A quick, rough search draws up a shortlist, and plain differences order it."""

from typing import Any, NamedTuple

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.monitor import Monitor
from mdlgui.engine.base.stoppable import detached

FEW_COLUMNS = 15  # up to here scikit-learn searches a k-d tree
TILE_VALUES = 1_000_000  # distances held at a time
MEASURED_VALUES = 100_000  # differences held at a time
SKIPPING_QUERIES = 500  # fewer do not repay copying the columns that they use
MOST_PAIRS = 400_000  # in one shortlist; ties can make it far longer than queries × k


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


def suits_k_d_tree(rows: int, columns: int) -> bool:
    """A k-d tree beats comparing every pair only when the rows fill their space."""
    return rows > max(4000, 40 << min(columns, 30))


class Search:
    """Among the (rows, columns) `x`, whose targets are `y`. `step` is the most queries to ask at once."""

    def __init__(self, x: Array, y: Array, k: int) -> None:
        self.x, self.y, self.k = x, y, k
        self.norms = np.einsum("rc,rc->r", x, x)
        self.groups = min(max(8 * k, 128), len(x))
        self.step = max(1, min(1024, MOST_PAIRS // (8 * k)))
        self._tree: Any = None

    def nearest(self, queries: Array, monitor: Monitor, own: Array | None = None) -> Nearest:
        """`own` is (queries,): the row that each query is, and which is therefore not its neighbour."""
        by_tree = len(queries) > 16 and suits_k_d_tree(*self.x.shape)  # a few do not repay building it
        shortlist = self._by_k_d_tree if by_tree else self._by_product
        if (pairs := shortlist(queries, self.k + (own is not None), monitor)) is None:
            halves = np.array_split(np.arange(len(queries)), 2)
            found = [
                self.nearest(queries[h], monitor.quiet(), None if own is None else own[h]) for h in halves
            ]
            return Nearest(*map(np.concatenate, zip(*found, strict=True)))
        query, row = pairs
        if own is not None:
            query, row = query[row != own[query]], row[row != own[query]]
        squared = np.empty(len(row))
        step = max(1, MEASURED_VALUES // self.x.shape[1])
        for start in range(0, len(row), step):
            monitor.check()
            some = slice(start, start + step)
            squared[some] = squared_distances(queries.take(query[some], 0), self.x.take(row[some], 0))
        order = np.lexsort((squared, query.astype(np.uint16)))
        query, row, squared = query[order], row[order], squared[order]

        tied = np.append((squared[1:] == squared[:-1]) & (query[1:] == query[:-1]), False)  # with the next
        tie = np.append(0, ~tied[:-1]).cumsum()
        target = self.y[row]
        mixed = np.bincount(tie[:-1], tied[:-1] & (target[1:] != target[:-1]), len(row)) > 0
        first = query.searchsorted(np.arange(len(queries)))[:, None] + np.arange(self.k)
        return Nearest(row[first], squared[first], tied[first] & mixed[tie[first]])

    def _k_d_tree(self) -> Any:
        from scipy.spatial import KDTree

        return KDTree(self.x, 24, compact_nodes=False, balanced_tree=False)

    def _by_k_d_tree(self, queries: Array, k: int, monitor: Monitor) -> tuple[Array, Array] | None:
        """As `_by_product`, which it leaves the queries to whose ties run on past the rows that it finds."""
        monitor.advance(0)
        tree = self._tree = self._tree or detached(self._k_d_tree, monitor)
        distance, row = tree.query(queries, k + 4)
        clear = (distance[:, -1] > distance[:, k - 1] * (1 + 1e-9)) & (distance[:, -1] < np.inf)
        query, row = np.flatnonzero(clear).repeat(k + 4), np.sort(row[clear], axis=1).ravel()
        if clear.all():
            return query, row
        if (rest := self._by_product(queries[~clear], k, monitor)) is None:
            return None
        return np.append(query, np.flatnonzero(~clear)[rest[0]]), np.append(row, rest[1])

    def _by_product(self, queries: Array, k: int, monitor: Monitor) -> tuple[Array, Array] | None:
        """(query, row) pairs with every row as near as a query's k-th, its rows in order; None if too many.

        The rows are dealt into groups. The k-th smallest of the groups' minima is at least the k-th
        smallest distance, and rarely much more, and it takes one quick pass to find.
        """
        x, groups = self.x, self.groups
        # Twice what rounding can do to |row|² − 2 query·row, which orders the rows as distance does.
        sizes = np.einsum("qc,qc->q", queries, queries) + self.norms.max()
        slack = (2 * x.shape[1] + 8) * np.finfo(x.dtype).eps * sizes
        # Columns that are 0 in every query, such as the margins of images, add nothing to a product.
        used = np.flatnonzero(queries.any(axis=0))
        skipping = len(queries) >= SKIPPING_QUERIES and len(used) < 0.85 * x.shape[1]
        doubled = -2 * (queries.take(used, 1) if skipping else queries)
        minima = np.full((len(queries), groups), np.inf, x.dtype)
        width = groups * max(1, min(TILE_VALUES, 2 * 10**9 // x.shape[1]) // minima.size)
        found, pairs = [], 0
        for start in range(0, len(x), width):
            monitor.advance(start / len(x))
            rows = x[start : start + width]
            tile = doubled @ (rows.take(used, 1, mode="wrap") if skipping else rows).T
            tile += self.norms[start : start + width]
            if whole := tile.shape[1] // groups:
                dealt = tile[:, : whole * groups].reshape(len(queries), whole, groups)
                np.minimum(minima, dealt.min(axis=1), out=minima)
            bound = np.partition(minima, k - 1, axis=1)[:, k - 1] + slack
            positions = np.flatnonzero(~(tile > bound[:, None]))
            if (pairs := pairs + len(positions)) > MOST_PAIRS and len(queries) > 1:
                return None
            query, row = np.divmod(positions, tile.shape[1])
            found.append((query, row + start, tile.take(positions)))
        query, row, rough = map(np.concatenate, zip(*found, strict=True))
        near = ~(rough > bound[query])
        return query[near], row[near]
