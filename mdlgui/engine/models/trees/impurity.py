"""The targets of one level's nodes: what each node holds, and how good each way of cutting it is."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.monitor import Monitor

HISTOGRAM_CELLS = 2_000_000


class Cuts(NamedTuple):
    """The candidate splits in one block of entries. A run is the entries of one node and one column.

    A cut sends the entries from its own to the last of their run to the right. `run_node` and
    `run_cuts` are (runs,): the node of each run, and the number of cuts in it. `left_rows` and
    `right_rows` are (cuts,); `row` and `cut` are (entries,), the latter the last cut at or before each.
    """

    row: Array
    cut: Array
    run_node: Array
    run_cuts: Array
    left_rows: Array
    right_rows: Array

    def right_of(self, sums: Array) -> Array:
        """From (..., cuts) sums between one cut and the next, the sums to the end of the run."""
        running = sums.cumsum(axis=-1)
        right: Array = running[..., self.run_cuts.cumsum() - 1].repeat(self.run_cuts, axis=-1)
        right -= running
        right += sums
        return right

    def per_cut(self, per_node: Array) -> Array:
        """(..., nodes) to (..., cuts)."""
        return per_node[..., self.run_node].repeat(self.run_cuts, axis=-1)


class Summary(NamedTuple):
    """Of the nodes of one level, as in Nodes. `mixed` is false where the targets all agree."""

    value: Array
    impurity: Array
    mixed: Array


@dataclass(eq=False)
class ClassTargets:
    """`summarise` turns to a new level, which `quality` then refers to. Weights go with Gini only."""

    y: Array
    classes: int
    entropy: bool = False
    weight: Array | None = None

    def __post_init__(self) -> None:
        if self.entropy:
            counts = np.arange(len(self.y) + 1)
            self._n_log_n = counts * np.log2(np.maximum(counts, 1))

    def summarise(self, rows: Array, node: Array, sizes: Array) -> Summary:
        """`node` gives the node of each of `rows`; `sizes` is (nodes,), their numbers of rows."""
        cell = node * self.classes + self.y[rows]
        weight = None if self.weight is None else self.weight[rows]
        counts = np.bincount(cell, weight, len(sizes) * self.classes).reshape(-1, self.classes)
        totals = counts.sum(axis=1, keepdims=True)
        shares = counts / totals
        if self.entropy:
            impurity = 0.0 - (shares * np.log2(np.where(shares > 0, shares, 1))).sum(axis=1)
        else:
            impurity = 1 - np.square(shares).sum(axis=1)

        # Each node numbers its own classes, the commonest first, so a scan skips those it lacks.
        order = np.argsort(-counts, axis=1)
        self._label = np.zeros(len(self.y), np.intp)
        self._label[rows] = order.argsort(axis=1).take(cell)
        self._present = np.count_nonzero(counts, axis=1)
        self._totals = np.take_along_axis(counts if weight is None else shares, order, axis=1).T
        if weight is not None:
            # As shares of their node, so that a light node is not lost in a heavy one's rounding.
            self._share = np.zeros(len(self.y))
            self._share[rows] = weight / totals.take(node)
        return Summary(counts, impurity, impurity > np.finfo(float).eps)

    def quality(self, cuts: Cuts, monitor: Monitor) -> Array:
        """(cuts,) the fall in the node's impurity, up to a constant for each node."""
        terms, sizes = np.zeros((2, 2, len(cuts.left_rows)))
        for sides in self._class_counts(cuts):
            monitor.check()
            for side, counts in enumerate(sides):
                if self.weight is not None:
                    sizes[side] += np.abs(counts).sum(axis=0)  # a count of nothing may round below 0
                each = self._n_log_n.take(counts) if self.entropy else np.multiply(counts, counts, out=counts)
                terms[side] += each.sum(axis=0)
        if self.weight is not None:
            return np.asarray((terms / np.maximum(sizes, 1e-300)).sum(axis=0))
        left, right = cuts.left_rows, cuts.right_rows
        if self.entropy:
            quality = terms[0] + terms[1] - self._n_log_n.take(left) - self._n_log_n.take(right)
        else:
            quality = terms[0] / np.maximum(left, 1) + terms[1] / right
        return np.asarray(quality / (left + right))

    def _class_counts(self, cuts: Cuts) -> Iterator[tuple[Array, Array]]:
        """(some classes, cuts) counts on the left and on the right, until all classes are done."""
        size, present = len(cuts.left_rows), int(self._present[cuts.run_node].max())
        label = self._label.take(cuts.row)
        cell = label * size + cuts.cut
        share = None if self.weight is None else self._share.take(cuts.row)
        step = max(1, HISTOGRAM_CELLS // size)
        for first in range(0, present, step):
            stop = min(first + step, present)
            cells, weight = cell, share
            if step < present:
                among = (label >= first) & (label < stop)
                cells, weight = cell[among] - first * size, None if share is None else share[among]
            right = cuts.right_of(np.bincount(cells, weight, (stop - first) * size).reshape(-1, size))
            left = cuts.per_cut(self._totals[first:stop])
            left -= right
            yield left, right


@dataclass(eq=False)
class NumericTargets:
    """The same for regression, where the impurity is the variance."""

    y: Array

    def summarise(self, rows: Array, node: Array, sizes: Array) -> Summary:
        y = self.y[rows]
        # Measured from one of its own targets, a node whose targets agree has a variance of exactly 0.
        origin = np.zeros(len(sizes))
        origin[node] = y
        shifted = y - origin[node]
        shift = np.bincount(node, shifted) / sizes
        residual = shifted - shift[node]
        squares = np.bincount(node, np.square(residual))
        self._residual = np.zeros(len(self.y))
        self._residual[rows] = residual / np.sqrt(np.where(squares > 0, squares, 1))[node]
        return Summary(origin + shift, squares / sizes, squares > 0)

    def quality(self, cuts: Cuts, monitor: Monitor) -> Array:
        """(cuts,) the share of the node's variance that each cut explains."""
        right = cuts.right_of(np.bincount(cuts.cut, self._residual.take(cuts.row)))
        explained: Array = np.square(right) * (1 / np.maximum(cuts.left_rows, 1) + 1 / cuts.right_rows)
        return explained
