"""Many trees in one set of arrays, so that a few numpy calls take the rows down all of them at once."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.monitor import Monitor
from mdlgui.engine.base.storable import storable

BATCH_WALKS = 30_000  # trees × rows that go down together: few enough to stay in the processor's cache
STEPS_BETWEEN_SIFTING = 4
BATCH_NODES = 20_000


@storable("packed-trees")
@dataclass(frozen=True, eq=False)
class PackedTrees:
    """Tree t has the nodes from `roots[t]` up to the next root. The other arrays have one entry per node.

    A row goes to node `left` if x[column] <= threshold, and otherwise to `left + 1`. The inputs are first
    rounded to the thresholds' type. A leaf leads to itself, and answers with its `value`: a number, or
    the classes' shares. `gain` is how much a node's split lowered the impurity, summed over its rows.
    """

    roots: Array
    column: Array
    threshold: Array
    left: Array
    value: Array
    gain: Array

    def answers(self, x: Array, trees: int, monitor: Monitor) -> Iterator[Array]:
        """What each of the first trees answers, in turn: (rows,) or (rows, classes)."""
        with np.errstate(over="ignore"):
            x = np.ascontiguousarray(x, self.threshold.dtype)
        batch = max(BATCH_WALKS // max(len(x), 1), 1)
        for first in range(0, trees, batch):
            roots = self.roots[first : min(first + batch, trees)]
            yield from self.value.take(self._leaves(x, roots, monitor), axis=0)

    def _leaves(self, x: Array, roots: Array, monitor: Monitor) -> Array:
        """(trees, rows) the leaf that each row reaches from each of these roots."""
        node = np.repeat(roots.astype(np.intp), len(x))
        leaves, walking = np.empty_like(node), np.arange(len(node))
        row_start = np.tile(np.arange(len(x)) * x.shape[1], len(roots))
        cells = x.ravel()
        while len(node):
            monitor.check()
            start = node
            for _ in range(STEPS_BETWEEN_SIFTING):
                right = cells.take(row_start + self.column.take(node)) > self.threshold.take(node)
                node = np.add(self.left.take(node), right, dtype=np.intp)
            leaves[walking] = node
            # A child comes after its parent. Holding to that ends the walk in a damaged project too.
            going = np.flatnonzero((self.left.take(node) > node) & (node > start))
            walking, row_start, node = walking.take(going), row_start.take(going), node.take(going)
        return leaves.reshape(len(roots), len(x))

    def gains(self, trees: int, columns: int) -> Array:
        """(trees, columns) the impurity that the splits on each column removed, in the first trees."""
        sizes = np.diff(self.roots, append=len(self.left))[:trees]
        nodes = int(sizes.sum())
        cell = np.repeat(np.arange(trees) * columns, sizes) + self.column[:nodes]
        return np.bincount(cell, self.gain[:nodes], trees * columns).reshape(trees, columns)


class GrownTree(NamedTuple):
    """One tree as scikit-learn lists it: (nodes,) arrays, parents first. A leaf's `left` is at most 0."""

    column: Array
    threshold: Array
    left: Array
    right: Array
    value: Array
    gain: Array


def copied_tree(tree: Any, value: Array) -> GrownTree:
    """From the `tree_` of a scikit-learn tree, with these values at its nodes."""
    left, right = tree.children_left, tree.children_right
    impurity = tree.impurity * tree.weighted_n_node_samples
    gain = impurity - impurity[left] - impurity[right]
    return GrownTree(tree.feature, tree.threshold, left, right, value, gain)


def packed(trees: Iterable[GrownTree], inputs_type: type[np.floating] = np.float32) -> PackedTrees:
    """The trees one after another. `inputs_type` is what their inputs were rounded to in training."""
    parts = [_packed_batch(batch, inputs_type) for batch in _batches(trees)]
    starts = np.cumsum([0, *(len(part.left) for part in parts[:-1])], dtype=np.int32)
    return PackedTrees(
        roots=np.concatenate([part.roots + start for part, start in zip(parts, starts, strict=True)]),
        column=np.concatenate([part.column for part in parts]),
        threshold=np.concatenate([part.threshold for part in parts]),
        left=np.concatenate([part.left + start for part, start in zip(parts, starts, strict=True)]),
        value=np.concatenate([part.value for part in parts]),
        gain=np.concatenate([part.gain for part in parts]),
    )


def _batches(trees: Iterable[GrownTree]) -> Iterator[list[GrownTree]]:
    """Small trees are packed many at a time, which is quick, and large ones alone, which saves memory."""
    batch, nodes = [], 0
    for tree in trees:
        batch.append(tree)
        nodes += len(tree.left)
        if nodes >= BATCH_NODES:
            yield batch
            batch, nodes = [], 0
    if batch:
        yield batch


def _packed_batch(trees: Sequence[GrownTree], inputs_type: type[np.floating]) -> PackedTrees:
    """Each tree's new order is its root, and then each fork's two children side by side."""
    column, threshold, left, right, value, gain = map(np.concatenate, zip(*trees, strict=True))
    roots = np.cumsum([0, *(len(tree.left) for tree in trees[:-1])])
    forks = np.flatnonzero(left > 0)
    tree_of_fork = np.searchsorted(roots, forks, side="right") - 1
    first_child = np.zeros(len(left), np.intp)
    first_child[forks] = 2 * np.arange(len(forks)) + tree_of_fork + 1
    order = np.arange(len(left))
    order[first_child[forks]] = roots[tree_of_fork] + left[forks]
    order[first_child[forks] + 1] = roots[tree_of_fork] + right[forks]
    is_fork = left[order] > 0
    # The largest value of the inputs' type at or below a threshold divides them as the threshold does.
    rounded = threshold.astype(inputs_type)
    rounded = np.where(rounded > threshold, np.nextafter(rounded, inputs_type(-np.inf)), rounded)
    return PackedTrees(
        roots=roots.astype(np.int32),
        column=np.where(is_fork, column[order], 0).astype(np.int32),
        threshold=np.where(is_fork, rounded[order], np.inf),
        left=np.where(is_fork, first_child[order], np.arange(len(left))).astype(np.int32),
        value=value[order],
        gain=np.where(is_fork, gain[order], 0),
    )
