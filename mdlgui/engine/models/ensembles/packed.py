"""Many trees in one set of arrays, so that a few numpy calls take the rows down all of them at once."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.monitor import Monitor
from mdlgui.engine.base.storable import storable

BATCH_WALKS = 30_000  # trees × rows that go down together: few enough to stay in the processor's cache
STEPS_BETWEEN_SIFTING = 4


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


def one_tree(
    column: Array, threshold: Array, left: Array, right: Array, value: Array, gain: Array
) -> PackedTrees:
    """From (nodes,) arrays that list parents before their children. A leaf's `left` is at most 0."""
    forks = np.flatnonzero(left > 0)
    order = np.zeros(len(left), np.intp)  # the root, then each fork's two children side by side
    order[1::2], order[2::2] = left[forks], right[forks]
    first_child = np.zeros(len(left), np.int32)
    first_child[forks] = np.arange(1, len(left), 2)
    first_child = first_child[order]
    is_fork = first_child > 0
    return PackedTrees(
        roots=np.zeros(1, np.int32),
        column=np.where(is_fork, column[order], 0).astype(np.int32),
        threshold=np.where(is_fork, threshold[order], np.inf),
        left=np.where(is_fork, first_child, np.arange(len(left), dtype=np.int32)),
        value=value[order],
        gain=np.where(is_fork, gain[order], 0),
    )


def copied_tree(tree: Any, value: Array) -> PackedTrees:
    """From the `tree_` of a scikit-learn tree, with these values at its nodes."""
    left, right, threshold = tree.children_left, tree.children_right, tree.threshold
    impurity = tree.impurity * tree.weighted_n_node_samples
    # Its inputs are float32, so the largest float32 at or below a threshold divides them in the same way.
    single = threshold.astype(np.float32)
    single = np.where(single > threshold, np.nextafter(single, np.float32(-np.inf)), single)
    return one_tree(tree.feature, single, left, right, value, impurity - impurity[left] - impurity[right])


def packed(trees: Sequence[PackedTrees]) -> PackedTrees:
    """Single trees, one after another."""
    sizes = [len(tree.left) for tree in trees]
    roots = np.cumsum([0, *sizes[:-1]], dtype=np.int32)
    return PackedTrees(
        roots=roots,
        column=np.concatenate([tree.column for tree in trees]),
        threshold=np.concatenate([tree.threshold for tree in trees]),
        left=np.concatenate([tree.left for tree in trees]) + roots.repeat(sizes),
        value=np.concatenate([tree.value for tree in trees]),
        gain=np.concatenate([tree.gain for tree in trees]),
    )
