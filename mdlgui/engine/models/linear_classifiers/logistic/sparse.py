"""Newton's method for a category with many levels, at a cost that hardly grows with the levels.

A row has a single 1 among a category's 0/1 columns. So the design is nearly all zeros, and no row joins two
levels: their block of the Hessian is diagonal. A sparse factorisation eliminates the levels one at a time,
and is left with a small system for the other columns (Davis, Direct Methods for Sparse Linear Systems, 2006).

Centring would fill in the zeros. The levels stay as they are, and the intercept takes up the difference.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.fitting.family import Training
from mdlgui.engine.models.linear_classifiers.logistic.curvature import DAMPING, Solver
from mdlgui.engine.models.linear_classifiers.logistic.newton import LogisticProblem, State

FEWEST_LEVELS = 64  # with fewer, dense products are as quick
MOST_OTHER_WEIGHTS = 600  # the factorisation treats these as dense, and Stop cannot end it
MOST_SCORES = 10


def suits_sparse(training: Training, scores: int) -> bool:
    """For the terms of degree 1, which are the prepared columns themselves."""
    columns = training.x.shape[1]
    widths = [stop - start for start, stop in training.one_hot]
    widest = max(widths, default=0)
    filled = columns - sum(widths) + len(widths)  # in each row
    few_others = (columns - widest) * scores <= MOST_OTHER_WEIGHTS and scores <= MOST_SCORES
    return not training.replayed and widest >= FEWEST_LEVELS and 8 * filled <= columns and few_others


@dataclass(frozen=True, eq=False)
class SparseDesign:
    """`matrix` is a (columns, rows) design whose levels have their `means` added back.

    `category` is (columns,): which category each is a level of, or -1.
    """

    matrix: Any
    means: Array
    category: Array

    @staticmethod
    def of(training: Training, varying: Array, centred: Array, means: Array) -> "SparseDesign":
        """`centred` is the dense design: ones, and then the `varying` columns less their `means`."""
        from scipy import sparse

        category = np.full(training.x.shape[1], -1)
        for number, (start, stop) in enumerate(training.one_hot):
            category[start:stop] = number
        category = np.append(-1, category[varying])
        levels = category >= 0
        columns, rows = np.nonzero((centred > 0) | ~levels[:, None])
        values = np.where(levels[columns], 1.0, centred[columns, rows])
        matrix = sparse.csr_array((values, (columns, rows)), centred.shape)
        return SparseDesign(matrix, np.append(0, means) * levels, category)

    def solve(
        self, dense: LogisticProblem, start: Array, stepped: Callable[[Array, float], None]
    ) -> tuple[Array, State]:
        """As `dense.solve`: the weights that come and go are those of the centred design."""
        problem = _SparseProblem(self.matrix, dense.y, dense.l2, dense.l1, dense.monitor)
        weights, state = problem.solve(
            self._shifted(start, -1), lambda weights, loss: stepped(self._shifted(weights, 1), loss)
        )
        weights = self._shifted(weights, 1)
        if len(weights) > 1:  # only the differences between intercepts matter
            weights[:, 0] -= weights[:, 0].mean()
        if not (dense.l1 or dense.l2):
            # Adding the same to all levels of a category changes no score, so take the smallest weights.
            for number in np.unique(self.category[self.category >= 0]):
                levels = self.category == number
                weights[:, levels] -= weights[:, levels].mean(axis=1, keepdims=True)
        return weights, state

    def _shifted(self, weights: Array, sign: int) -> Array:
        shifted = weights.copy()
        shifted[:, 0] += sign * weights @ self.means
        return shifted


class _SparseProblem(LogisticProblem):
    def solver(self, design: Any, probabilities: Array, ridge: Array, accuracy: float) -> Solver:
        from scipy import sparse
        from scipy.sparse.linalg import splu

        scored = range(1 if len(probabilities) == 2 else 0, len(probabilities))
        transposed, blocks = design.T.tocsr(), {}
        for j in scored:
            self.monitor.check()
            for k in range(j, len(probabilities)):
                # 1 − P_j is the sum over the other classes, which stays accurate as P_j nears 1.
                other = np.delete(probabilities, j, axis=0).sum(axis=0) if j == k else -probabilities[k]
                weighted = design.copy()
                weighted.data *= (probabilities[j] * other)[design.indices]
                blocks[j, k] = blocks[k, j] = weighted @ transposed
        if len(scored) == 1:
            hessian = blocks[1, 1].tocoo()
        else:
            hessian = sparse.block_array([[blocks[j, k] for k in scored] for j in scored], format="coo")
        ridges = np.tile(ridge, len(scored)) + 1e-200
        scale = (hessian.diagonal() + ridges) ** -0.5  # ones on the diagonal, as in `direct_solver`
        diagonal = np.arange(len(scale))
        values = np.append(
            hessian.data * scale[hessian.row] * scale[hessian.col], ridges * scale**2 + DAMPING
        )
        positions = np.append(hessian.row, diagonal), np.append(hessian.col, diagonal)
        hessian = sparse.csc_array((values, positions), hessian.shape)  # values in one place add up

        def solve(right: Array, free: Array) -> Array:
            self.monitor.check()
            positions = np.flatnonzero(free)
            part = hessian if free.all() else hessian[positions][:, positions]
            # H is positive definite, so the order that keeps the zeros needs no pivoting.
            factors = splu(part, "MMD_AT_PLUS_A", 0, options={"SymmetricMode": True})
            solution = np.zeros_like(right)
            solution[free] = scale[positions] * factors.solve(scale[positions] * right[free])
            return solution

        return solve
