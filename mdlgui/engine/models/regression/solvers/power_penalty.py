"""Least squares under the penalties that have no closed form: Σ|w| and Σ|w|^p."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.monitor import Monitor
from mdlgui.engine.models.regression.solvers.lasso import Lasso
from mdlgui.engine.models.regression.solvers.penalty import Penalty

MAX_STEPS = 1000
TOLERANCE = 1e-10  # of a step, as a share of the fitted values
LOCAL = "With p below 1 the penalty has many minima, and this fit is a local one."
NOT_CONVERGED = "The fit has not fully converged. Try a larger λ, or a power p nearer to 2."


class PowerFit(NamedTuple):
    weights: Array
    parameters: float
    caution: str


@dataclass(frozen=True, eq=False)
class PowerPath:
    """Fits to one `matrix` and `target`, whose rows past `data_rows` hold the quadratic penalties.

    The weights are those that the penalties apply to. Take the strongest l1 first.
    """

    matrix: Array
    target: Array
    data_rows: int
    monitor: Monitor

    @cached_property
    def _lasso(self) -> Lasso:
        return Lasso(self.matrix, self.target, self.monitor)

    def fit(self, penalty: Penalty) -> PowerFit:
        priced = np.arange(self.matrix.shape[1]) >= penalty.first
        if not penalty.lp:
            weights, bends = self._lasso.solve(penalty.l1 * priced), None
            caution = "" if self._lasso.converged else NOT_CONVERGED
        elif penalty.p < 1:
            # The lasso's zeros stay zeros, and least squares may start in a poor basin: try both.
            starts = (
                self._lasso.solve((penalty.l1 + penalty.lp) * priced),
                _least_squares(self.matrix, self.target),
            )
            ends = (self._concave(penalty, priced, start) for start in starts)
            weights, bends, caution = min(ends, key=lambda w: self._objective(penalty, w)), None, LOCAL
        else:
            weights, caution = self._convex(penalty, priced)
            bends = (penalty.p - 1) * self._secants(penalty, weights) * priced
        return PowerFit(weights, self._count((weights != 0) | ~priced, bends), caution)

    def _count(self, used: Array, bends: Array | None) -> float:
        """Σ ∂y_n/∂t_n, the effective number of parameters; under l1 alone, the non-zero weights."""
        if (bends is None and len(self.matrix) == self.data_rows) or not used.any():
            return float(np.count_nonzero(used))
        stack = self.matrix if bends is None else np.vstack([self.matrix, np.diag(np.sqrt(bends))])
        return float(np.square(np.linalg.qr(stack[:, used]).Q[: self.data_rows]).sum())

    def _objective(self, penalty: Penalty, weights: Array) -> float:
        errors, sizes = self.target - self.matrix @ weights, np.abs(weights[penalty.first :])
        return float(errors @ errors + penalty.l1 * sizes.sum() + penalty.lp * (sizes**penalty.p).sum())

    def _small(self, step: Array) -> bool:
        return bool(np.abs(step * self._lasso.lengths).max() <= TOLERANCE * np.linalg.norm(self.target))

    def _concave(self, penalty: Penalty, priced: Array, weights: Array) -> Array:
        """|w|^p lies below its tangent, so a lasso priced by the tangents lowers the objective."""
        lasso = Lasso(self.matrix, self.target, self.monitor)
        for _ in range(MAX_STEPS):
            prices = penalty.l1 + penalty.lp * penalty.p * np.abs(weights) ** (penalty.p - 1)
            before, weights = weights, lasso.solve(np.where(priced, prices, 0))
            if self._small(weights - before):
                break
        return weights

    def _secants(self, penalty: Penalty, weights: Array) -> Array:
        """b such that b·w² has the slope of lp·|w|^p at these weights."""
        least = 1e-14 * (np.linalg.norm(self.target) or 1) / self._lasso.lengths
        return np.asarray(penalty.lp * penalty.p / 2 * np.maximum(np.abs(weights), least) ** (penalty.p - 2))

    def _convex(self, penalty: Penalty, priced: Array) -> tuple[Array, str]:
        """Replace |w|^p by a parabola, again and again.

        Above p = 2 that is Newton's method. Below, Newton overshoots near 0, so the parabola is the one
        with its vertex at 0, which lies above |w|^p.
        """
        steeper = max(penalty.p - 1, 1)

        def minimum(bends: Array, vertices: Array, l1: float) -> Array:
            roots = np.sqrt(bends) * priced
            stack, target = np.vstack([self.matrix, np.diag(roots)]), np.append(self.target, roots * vertices)
            return (
                Lasso(stack, target, self.monitor).solve(l1 * priced) if l1 else _least_squares(stack, target)
            )

        weights = minimum(np.full(len(priced), penalty.lp), np.zeros(len(priced)), 0)
        value = self._objective(penalty, weights)
        for _ in range(MAX_STEPS):
            self.monitor.check()
            bends = steeper * self._secants(penalty, weights)
            step = minimum(bends, weights * (1 - 1 / steeper), penalty.l1) - weights
            while not (lower := self._objective(penalty, weights + step)) < value:
                if self._small(step) or not np.isfinite(step).all():
                    return weights, ""
                step /= 2
            weights, value = weights + step, lower
        return weights, NOT_CONVERGED


def _least_squares(matrix: Array, target: Array) -> Array:
    lengths = np.linalg.norm(matrix, axis=0)
    lengths[lengths == 0] = 1
    return np.asarray(np.linalg.lstsq(matrix / lengths, target)[0] / lengths)
