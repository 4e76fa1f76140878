"""Subset selection: for each size, which inputs a linear least-squares fit should use.

Forward selection (in `data/ranking.py`) adds the input that helps most. Backward selection starts from all
of them and drops the one that is missed least. The exhaustive search tries every subset, so its best 7 need
not contain its best 6. See James and others, An Introduction to Statistical Learning, 6.1.

None of them refits. The sums of products of the columns hold all that least squares needs, and taking one
column into the fit is one step of Gaussian elimination on them. Classes are fitted as 0/1 indicators.
"""

import math
from collections.abc import Collection, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.monitor import Monitor
from mdlgui.engine.base.stoppable import stoppable
from mdlgui.engine.data.prepared import PreparedRows
from mdlgui.engine.data.ranking import EXPLAINED, CentredSums, rank_inputs

BATCH_VALUES = 200_000  # numbers in one batch of the exhaustive search, which then stays in the cache
ILL_CONDITIONED = 1e4


def best_subsets(
    training: PreparedRows, source: Array, method: str, sizes: Collection[int]
) -> dict[int, Array]:
    """For each size, the inputs to keep. `source` gives the input behind each prepared column."""
    if method not in ("backward", "exhaustive"):
        ranked = rank_inputs(training, source, method, max(sizes))
        return {size: ranked[:size] for size in sizes}
    training.monitor.advance(0, "choosing the inputs")
    gram, cross, owners = _correlations(training, source)
    if method == "backward":
        ranked = _backward(gram, cross, owners, training.monitor)
        return {size: ranked[:size] for size in sizes}
    best = _ExhaustiveSearch(owners, max(sizes), training.monitor).run(gram, cross)
    return {size: best[size] for size in sizes}


def _correlations(training: PreparedRows, source: Array) -> tuple[Array, Array, Array]:
    """XᵀX and Xᵀt for centred columns of length 1, and the input that owns each column.

    A category's first level is left out, since the others and the intercept imply it.
    """
    implied = [start for start, stop in training.one_hot if stop - start > 1]
    columns = np.delete(np.arange(len(source)), implied)
    sums = CentredSums(training)
    lengths = np.sqrt(np.where(sums.squares > 0, sums.squares, np.inf))[columns]
    gram = sums.products(columns)[:, columns] / lengths / lengths[:, None]
    return gram, sums.cross[columns] / lengths[:, None], source[columns]


def _backward(gram: Array, cross: Array, owners: Array, monitor: Monitor) -> Array:
    """The inputs, the last to be dropped first.

    With V = (XᵀX)⁻¹ and the weights w = V·Xᵀt, dropping the columns g raises the squared error by
    w_gᵀ(V_gg)⁻¹w_g. A trace of ridge makes V exist, and an input that others repeat then costs nothing.
    """
    gram = gram + EXPLAINED * np.eye(len(gram))
    inverse = stoppable(partial(np.linalg.inv, gram), len(gram), monitor)
    dropped = []
    while len(owners):
        monitor.check()
        weights = inverse @ cross
        inputs, firsts, widths = np.unique(owners, return_index=True, return_counts=True)
        rises = (np.square(weights).sum(axis=1) / inverse.diagonal())[firsts]
        for at in np.flatnonzero(widths > 1):
            g = slice(firsts[at], firsts[at] + widths[at])
            rises[at] = np.sum(weights[g] * np.linalg.solve(inverse[g, g], weights[g]))
        dropped.append(inputs[rises.argmin()])

        gone, left = np.flatnonzero(owners == dropped[-1]), np.flatnonzero(owners != dropped[-1])
        pivot, side = inverse[np.ix_(gone, gone)], inverse[np.ix_(gone, left)]
        gram, cross, owners = gram[np.ix_(left, left)], cross[left], owners[left]
        if pivot.max() > ILL_CONDITIONED:  # updating would lose too many digits
            inverse = stoppable(partial(np.linalg.inv, gram), len(gram), monitor)
        else:
            inverse = inverse[np.ix_(left, left)] - side.T @ np.linalg.solve(pivot, side)
    return np.array(dropped[::-1])


class _Batch(NamedTuple):
    """Some subsets of the inputs decided so far, along the last axis of each array.

    `sums` is (columns, columns + targets, subsets): XᵀX beside Xᵀt, for what is left of the undecided
    columns once a subset's own are projected out. `members` has one bit for each input.
    """

    sums: Array
    explained: Array
    members: Array
    sizes: Array


class _ExhaustiveSearch:
    """Each input in turn doubles the subsets: those that take it, and those that do not.

    The matrices shrink as the subsets multiply, so a subset costs only a handful of operations.
    """

    def __init__(self, owners: Array, largest: int, monitor: Monitor) -> None:
        inputs, widths = np.unique(owners, return_counts=True)
        widest_first = np.argsort(-widths, kind="stable")
        self.inputs, self.widths = inputs[widest_first], widths[widest_first]
        self.columns = np.concatenate([np.flatnonzero(owners == each) for each in self.inputs])
        self.largest, self.monitor = largest, monitor
        self.most_explained = np.full(largest + 1, -1.0)
        self.best_members = np.zeros(largest + 1, np.int64)

    def run(self, gram: Array, cross: Array) -> list[Array]:
        """The best inputs for each size from 0 up."""
        sums = np.hstack([gram[np.ix_(self.columns, self.columns)], cross[self.columns]])
        self._decide(0, _Batch(sums[..., None], np.zeros(1), np.zeros(1, np.int64), np.zeros(1, np.int8)))
        bits = np.arange(len(self.inputs))
        return [self.inputs[(members >> bits) & 1 == 1] for members in self.best_members]

    def _decide(self, position: int, batch: _Batch) -> None:
        self.monitor.check()
        width = self.widths[position]
        leaving = batch._replace(sums=batch.sums[width:, width:])
        taking = self._taking(position, batch)
        self._record(taking)
        if position + 1 == len(self.inputs):
            return
        if not (growing := taking.sizes < self.largest).all():
            taking = _Batch(*(part[..., growing] for part in taking))
        parts = [leaving, taking]
        if leaving.sums.size + taking.sums.size <= BATCH_VALUES:
            parts = [_Batch(*(np.concatenate(pair, axis=-1) for pair in zip(*parts, strict=True)))]
        for part in parts:
            if len(part.sizes):
                self._decide(position + 1, part)

    def _taking(self, position: int, batch: _Batch) -> _Batch:
        sums, explained = batch.sums, batch.explained
        for _ in range(self.widths[position]):
            self.monitor.check()
            left_of_it = np.where(sums[0, 0] > EXPLAINED, sums[0, 0], np.inf)
            along = sums[0, 1:] / np.sqrt(left_of_it)
            later = len(sums) - 1
            explained = explained + np.square(along[later:]).sum(axis=0)
            sums = sums[1:, 1:] - along[:later, None] * along
        return _Batch(sums, explained, batch.members | (1 << position), batch.sizes + 1)

    def _record(self, batch: _Batch) -> None:
        better = np.flatnonzero(batch.explained > self.most_explained[batch.sizes])
        for size in np.unique(batch.sizes[better]):
            rivals = better[batch.sizes[better] == size]
            best = rivals[batch.explained[rivals].argmax()]
            self.most_explained[size], self.best_members[size] = batch.explained[best], batch.members[best]


def exhaustive_seconds(widths: Sequence[int], targets: int, largest: int) -> float:
    """A forecast for one search among inputs with so many columns each."""
    left, values = sum(widths), 0.0
    for position, width in enumerate(sorted(widths, reverse=True)):
        subsets = sum(math.comb(position, size) for size in range(largest))
        values += subsets * (width * left * (left + targets) + 6)
        left -= width
    return 7e-9 * values + 5e-5 * len(widths)
