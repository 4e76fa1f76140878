"""Rounding the weights of logistic regression with regard to the curvature of its loss.

Only rows near the boundary feel a change of the scores, so some combinations of weights matter greatly and
others hardly at all. An error e in the weights costs about ½ eᵀHe, for the Hessian H of the loss. With
H = RᵀR for a triangular R, the weights are rounded from the last to the first, and each one first moves to
make up for the errors of those already rounded. This is Babai's nearest plane (1986).
"""

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.monitor import Monitor
from mdlgui.engine.coding.codecs.basis import BasisQuantiser, Orthonormal
from mdlgui.engine.coding.codecs.hypothesis import quantise, step_size
from mdlgui.engine.coding.codecs.terms import Terms

MOST_WORK = 2e9  # rows × weights², for the Hessian
MOST_WEIGHTS = 500
DAMPING = 1e-3  # of the mean curvature; it keeps the moves small along directions that no row feels


def worth_correcting(rows: int, weights: int) -> bool:
    return weights <= MOST_WEIGHTS and rows * weights**2 <= MOST_WORK


def _hessian(vectors: Array, scores: Array, monitor: Monitor) -> Array:
    """For (rank, scores) weights in the order of `ravel`. The first class has the score 0."""
    full = np.column_stack([np.zeros(len(scores)), scores])
    odds = np.exp(full - full.max(axis=1, keepdims=True))
    probabilities = (odds / odds.sum(axis=1, keepdims=True))[:, 1:].T
    rank, count = len(vectors), len(probabilities)
    hessian = np.empty((rank, count, rank, count))
    for a, b in np.ndindex(count, count):
        monitor.check()
        hessian[:, a, :, b] = (vectors * probabilities[a] * ((a == b) - probabilities[b])) @ vectors.T
    return hessian.reshape(rank * count, -1)


class LogisticQuantiser(BasisQuantiser):
    def __init__(
        self, basis: Orthonormal, terms: Terms, scores: Array, present: Array, monitor: Monitor
    ) -> None:
        super().__init__(basis, terms, scores, present)
        vectors, weights = basis.vectors[: len(self.weights)], self.weights.ravel()
        hessian = _hessian(vectors, vectors.T @ self.weights, monitor)
        damping = DAMPING * np.trace(hessian) / len(hessian) + 1e-12
        triangle = np.linalg.cholesky(hessian + damping * np.eye(len(hessian))).T
        sizes = step_size(self.coarsest - np.array(self.precisions))
        self._integers = np.zeros((len(weights), len(sizes)), np.int64)
        errors = np.zeros(self._integers.shape)
        for at in reversed(range(len(weights))):
            moved = weights[at] - triangle[at] @ errors / triangle[at, at]
            self._integers[at] = quantise(moved, sizes)
            errors[at] = self._integers[at] * sizes - weights[at]

    def rounded(self, precision: int) -> Array:
        return self._integers[:, precision].reshape(self.weights.shape)
