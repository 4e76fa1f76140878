"""A grown tree as plain arrays, and a fitted tree: a choice of leaves among its nodes."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.storable import storable


@storable("tree-nodes")
@dataclass(frozen=True, eq=False)
class Nodes:
    """Every array has one entry per node, level by level from the root, which is node 0.

    A row goes to node `left` if float32(x[column]) <= threshold, compared in float64, and otherwise to
    `left + 1`. Growth ended where `left` and `column` are -1: at the tips. `rows` counts the training
    rows that reached a node. `value` is their (nodes, classes) class counts (weighted, under boosting)
    or their (nodes,) mean. `impurity` is the Gini index, the entropy in bits, or the variance.
    """

    column: Array
    threshold: Array
    left: Array
    rows: Array
    value: Array
    impurity: Array

    @cached_property
    def forks(self) -> list[Array]:
        """The nodes that have children, one array per level, from the root down."""
        found, start, stop = [], 0, 1
        while len(level := start + np.flatnonzero(self.left[start:stop] >= 0)):
            found.append(level)
            start, stop = stop, stop + 2 * len(level)
        return found

    @cached_property
    def parent(self) -> Array:
        """(nodes,); the root is its own parent."""
        return np.concatenate([[0], np.flatnonzero(self.left >= 0).repeat(2)])

    @cached_property
    def depth(self) -> Array:
        """(nodes,) splits above each node."""
        return np.arange(len(self.forks) + 1).repeat([1, *(2 * len(level) for level in self.forks)])

    @cached_property
    def outputs(self) -> Array:
        """What each node answers as a leaf: (nodes, classes) class shares or (nodes,) means."""
        return self.value if self.value.ndim == 1 else self.value / self.value.sum(axis=1, keepdims=True)

    def tips(self, x: Array) -> Array:
        """(rows,) the tip that each row of `x` reaches."""
        node = np.zeros(len(x), np.intp)
        moving = np.arange(len(x))
        for _ in self.forks:
            moving = moving[self.left[node[moving]] >= 0]
            at = node[moving]
            node[moving] = self.left[at] + goes_right(x[moving, self.column[at]], self.threshold[at])
        return node

    def leaves_under(self, stops: Array) -> Array:
        """(nodes,) bool: the first node on each way down from the root that is a tip or among `stops`."""
        stops = stops | (self.left < 0)
        cut, above = stops[self.parent], self.parent
        cut[0] = stops[0]
        for _ in range(len(self.forks).bit_length()):  # each pass doubles the reach
            cut, above = cut | cut[above], above[above]
        cut[0] = False
        leaves: Array = stops & ~cut
        return leaves


def goes_right(values: Array, thresholds: Array) -> Array:
    """Inputs are rounded to float32 first, as scikit-learn's trees round them."""
    with np.errstate(over="ignore"):
        right: Array = values.astype(np.float32) > thresholds
    return right


@storable("tree")
@dataclass(frozen=True, eq=False)
class Tree:
    """`leaves` is (nodes,) bool. The nodes below the leaves were grown and then cut off.

    The trees of one path share their `nodes`. `ccp_alpha` is the strength of cost-complexity pruning
    that was applied, whether it was given or found by cross-validation.
    """

    nodes: Nodes
    leaves: Array
    ccp_alpha: float = 0.0
    caution: str = ""

    def leaf_of(self) -> Array:
        """(nodes,) the leaf at or above each node; 0 for the nodes above the leaves."""
        leaf = np.where(self.leaves, np.arange(len(self.leaves)), self.nodes.parent)
        for _ in range(len(self.nodes.forks).bit_length()):
            leaf = leaf[leaf]
        return leaf

    def kept(self) -> Array:
        """(nodes,) bool: the leaves and the forks above them."""
        kept: Array = self.leaves | ~self.leaves[self.leaf_of()]
        return kept

    def outputs(self, x: Array) -> Array:
        return self.outputs_at(self.nodes.tips(x))

    def outputs_at(self, tips: Array) -> Array:
        """The outputs for rows that reach these tips of the grown tree."""
        return self.nodes.outputs.take(self.leaf_of()[tips], axis=0)
