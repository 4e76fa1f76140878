"""Solving H d = r for the Hessian H of the penalised log loss, restricted to some of the weights.

Weights are (scores, columns), the design is (columns, rows), and the probabilities P are
(classes, rows). Between the scores j and k, H is Σ over rows of (P_j [j = k] − P_j P_k) x xᵀ.
"""

from collections.abc import Callable, Iterator
from typing import TypeAlias

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.monitor import Monitor

Solver: TypeAlias = Callable[[Array, Array], Array]  # (right side, free weights) to the solution

DIRECT_WEIGHTS = 320  # up to here a factorisation beats conjugate gradients
PRECONDITIONED_COLUMNS = 1200
DAMPING = 1e-12  # of the diagonal: equal columns, or adding the same to all scores, leave H singular


def direct_solver(design: Array, probabilities: Array, ridge: Array, monitor: Monitor) -> Solver:
    hessian = log_loss_hessian(design, probabilities, monitor)
    diagonal = hessian.reshape(-1)[:: len(hessian) + 1].reshape(-1, len(ridge))
    diagonal += ridge + 1e-200
    # With ones on the diagonal, the units of the terms cannot mislead the choice of pivots.
    scale = diagonal**-0.5
    hessian *= scale.reshape(-1, 1)
    hessian *= scale.reshape(-1)
    diagonal += DAMPING

    def solve(right: Array, free: Array) -> Array:
        right = right * scale
        if free.all():
            return np.asarray(scale * np.linalg.solve(hessian, right.ravel()).reshape(right.shape))
        solution, positions = np.zeros_like(right), np.flatnonzero(free)
        solution[free] = np.linalg.solve(hessian[positions][:, positions], right[free])
        return np.asarray(scale * solution)

    return solve


def log_loss_hessian(design: Array, probabilities: Array, monitor: Monitor) -> Array:
    """(weights, weights), score by score, without the penalty."""
    classes, columns = len(probabilities), len(design)
    if classes == 2:
        return weighted_gram(design, probabilities[0] * probabilities[1], monitor)
    hessian = np.zeros((classes * columns, classes * columns))
    for rows in _blocks(design.shape[1], len(hessian), monitor):
        weighted = (probabilities[:, None, rows] * design[:, rows]).reshape(len(hessian), -1)
        hessian -= weighted @ weighted.T
    # P_j (1 − P_j) is the sum of P_j P_k over the other classes, which stays accurate as P_j nears 1.
    blocks = hessian.reshape(classes, columns, classes, columns)
    own = np.einsum("jajb->jab", blocks)
    own[:] = 0
    own[:] = -blocks.sum(axis=2)
    return hessian


def iterative_solver(
    design: Array, probabilities: Array, ridge: Array, accuracy: float, monitor: Monitor
) -> Solver:
    """Conjugate gradients, until the residual has shrunk to the share `accuracy`."""
    variances = (probabilities * (1 - probabilities))[1 if len(probabilities) == 2 else 0 :]
    diagonal = variances @ np.square(design).T + ridge + 1e-200
    inverse = None
    if len(design) <= min(PRECONDITIONED_COLUMNS, design.shape[1]):
        # One block, with the scores' mean curvature, stands in for all of H.
        block = weighted_gram(design, variances.mean(axis=0), monitor)
        inverse = np.linalg.inv(block + np.diag(ridge + 1e-8 * diagonal.mean(axis=0)))

    def times_hessian(direction: Array) -> Array:
        change = direction @ design
        if len(change) > 1:
            change -= np.einsum("sn,sn->n", probabilities, change)
        change *= probabilities if len(change) > 1 else variances
        product: Array = change @ design.T + (ridge + DAMPING * diagonal) * direction
        return product

    def solve(right: Array, free: Array) -> Array:
        solution, direction, residual = np.zeros_like(right), np.zeros_like(right), right * free
        previous, goal = np.inf, None
        for _ in range(250):
            monitor.check()
            eased = (residual / diagonal if inverse is None else residual @ inverse) * free
            size = np.vdot(residual, eased)
            goal = size * accuracy**2 if goal is None else goal
            if size <= goal:
                break
            direction, previous = eased + size / previous * direction, size
            bent = times_hessian(direction) * free
            if (curvature := np.vdot(direction, bent)) <= 0:
                break
            solution += size / curvature * direction
            residual -= size / curvature * bent
        return solution

    return solve


def weighted_gram(design: Array, weights: Array, monitor: Monitor) -> Array:
    """Σ weight · x xᵀ over the rows."""
    gram = np.zeros((len(design), len(design)))
    for rows in _blocks(len(weights), len(design), monitor):
        weighted = design[:, rows] * np.sqrt(weights[rows])
        gram += weighted @ weighted.T
    return gram


def _blocks(rows: int, width: int, monitor: Monitor) -> Iterator[slice]:
    step = max(1_000_000 // width, 64)
    for start in range(0, rows, step):
        monitor.check()
        yield slice(start, start + step)
