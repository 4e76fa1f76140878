"""Choosing the leaves of a grown tree. `stops` is (nodes,) bool: where a tree must end at the latest."""

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.models.trees.nodes import Nodes

ROUNDING = 1e-12  # relative; a tie goes to the smaller tree


def p_values(nodes: Nodes) -> Array:
    """(nodes,) the chance of so strong a split if the side told nothing of the target; 0 at the tips.

    Pearson's chi-square test on the sides-by-classes table, or for numbers the F test of two means.
    """
    from scipy.special import chdtrc, fdtrc

    found = np.zeros(len(nodes.left))
    fork = np.flatnonzero(nodes.left >= 0)
    left, rows = nodes.left[fork], nodes.rows
    difference = np.square(nodes.outputs[left] - nodes.outputs[left + 1])
    balance = rows[left] * rows[left + 1] / rows[fork]
    if nodes.value.ndim == 2:
        shares = nodes.outputs[fork]
        statistic = balance * (difference / np.where(shares > 0, shares, 1)).sum(axis=1)
        found[fork] = chdtrc(np.count_nonzero(shares, axis=1) - 1, statistic)
    else:
        squares, degrees_of_freedom = nodes.impurity * rows, rows[fork] - 2
        with np.errstate(divide="ignore", invalid="ignore"):
            statistic = balance * difference * degrees_of_freedom / (squares[left] + squares[left + 1])
        found[fork] = np.where(degrees_of_freedom > 0, fdtrc(1, degrees_of_freedom, statistic), 1)
    return found


def cheapest(nodes: Nodes, stops: Array, as_leaf: Array, as_fork: Array | None = None) -> Array:
    """The leaves of the subtree of least total cost, given what each node costs in either role."""
    cost, stops = as_leaf.astype(float), stops.copy()
    for fork in reversed(nodes.forks):
        left, own = nodes.left[fork], cost[fork]
        with np.errstate(over="ignore"):  # a cost too large for a float is rightly infinite
            below = cost[left] + cost[left + 1] + (0 if as_fork is None else as_fork[fork])
            stops[fork] = ends = stops[fork] | (own <= below * (1 + ROUNDING))
        cost[fork] = np.where(ends, own, below)
    return nodes.leaves_under(stops)


def cost_complexity(nodes: Nodes, stops: Array, alpha: float) -> Array:
    """Minimise Σ over leaves of (share of the rows × impurity + alpha), as Breiman and others (1984) do."""
    return cheapest(nodes, stops, nodes.impurity * nodes.rows / nodes.rows[0] + alpha)


def held_out_losses(nodes: Nodes, x: Array, y: Array) -> Array:
    """(nodes,) each node's mistakes or squared errors, were it a leaf, on the rows that pass through it."""
    losses, node = np.zeros(len(nodes.left)), nodes.tips(x)
    answers = nodes.value if nodes.value.ndim == 1 else nodes.value.argmax(axis=1)
    while len(node):
        loss = np.square(answers[node] - y) if nodes.value.ndim == 1 else answers[node] != y
        losses += np.bincount(node, loss, len(losses))
        node, y = nodes.parent[node[node > 0]], y[node > 0]
    return losses


def shortest_description(nodes: Nodes, stops: Array, cuts: Array) -> Array:
    """Minimise the bits of the tree plus those of the targets given the tree, after Quinlan and Rivest.

    Every node spends a bit on saying whether it is a leaf. A fork names its column, and one of the
    column's `cuts` or of the gaps between its own rows, whichever are fewer. A leaf of n numbers costs
    ½ log₂(1 + n·s²/σ²) for its mean and SSE / (2σ² ln 2) for its residuals, where s² is the variance of all
    the targets and σ² that of the noise.
    """
    from scipy.special import gammaln

    rows = nodes.rows
    choices = np.count_nonzero(cuts) * np.minimum(cuts[nodes.column], rows - 1)
    as_fork = 1 + np.log2(np.maximum(choices, 1))
    if nodes.value.ndim == 2:
        # The Krichevsky-Trofimov code of a leaf's classes, which pays for their shares as it goes.
        half = np.count_nonzero(nodes.value[0]) / 2
        nats = gammaln(rows + half) - gammaln(half) - (gammaln(nodes.value + 0.5) - gammaln(0.5)).sum(axis=1)
        return cheapest(nodes, stops, 1 + nats / np.log(2), as_fork)

    # Residuals are Gaussian. The noise starts as the whole variance and falls as the tree explains it.
    squares, variance = nodes.impurity * rows, nodes.impurity[0]
    leaves: Array = np.arange(len(rows)) == 0
    noise = variance
    while noise > ROUNDING * variance:
        mean_bits = np.log2(1 + rows * variance / noise) / 2
        leaves = cheapest(nodes, stops, 1 + mean_bits + squares / (2 * noise * np.log(2)), as_fork)
        before, noise = noise, squares[leaves].sum() / rows[0]
        if not noise < before:
            break
    return leaves
