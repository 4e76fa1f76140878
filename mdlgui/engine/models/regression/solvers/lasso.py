"""The lasso, solved exactly by an active-set method (Osborne, Presnell and Turlach, 2000).

With the non-zero weights and their signs known, the lasso is a linear system. So: solve that system;
if a weight would change sign, stop where it reaches 0 and drop it; otherwise let in the input whose
correlation with the residual most exceeds its threshold. Every step lowers the objective, and the
solution for one λ is a step or two from that for the next. Unlike coordinate descent it is not slowed
by nearly collinear columns, such as the powers of a polynomial.
"""

import math

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.monitor import Monitor

DEPENDENT = 1e-11  # a unit column this close to the active ones' span is in it


class Lasso:
    """Minimises ‖target − matrix·w‖² + Σ prices_j·|w_j|, starting from its previous solution.

    The first `count` entries of `active`, `signs` and `values` describe the non-zero weights. Their
    columns A are kept factored as A·back = qᵀ, where q has orthonormal rows.
    """

    def __init__(self, matrix: Array, target: Array, monitor: Monitor) -> None:
        lengths = np.linalg.norm(matrix, axis=0)
        self.lengths = np.where(lengths > 0, lengths, 1.0)
        self.columns, self.target, self.monitor = (matrix / self.lengths).T.copy(), target, monitor
        self.rounding = 1e-14 * math.sqrt(target @ target)
        most = min(matrix.shape)
        self.count, self.active = 0, np.zeros(most, dtype=int)
        self.signs, self.values = np.zeros((2, most))
        self.q, self.back = np.zeros((most, len(target))), np.zeros((most, most))
        self.converged = True

    def solve(self, prices: Array) -> Array:
        """(weights,), for (weights,) prices. A price may be infinite only where the weight is 0."""
        thresholds = prices / (2 * self.lengths)
        barriers, entered = thresholds * (1 + 1e-10) + self.rounding, -1
        for _ in range(100 + 50 * len(self.active)):
            self.monitor.check()
            k = self.count
            active, signs, q, back = self.active[:k], self.signs[:k], self.q[:k], self.back[:k, :k]
            fitted = q @ self.target - (signs * thresholds[active]) @ back
            goal = back @ fitted
            if np.count_nonzero(goal * signs < 0):
                dropped, step = self._advance(goal - self.values[:k])
                if dropped == entered and step == 0:  # only rounding made it look useful
                    barriers[dropped] = np.inf
                continue
            self.values[:k] = goal
            correlations = self.columns @ (self.target - fitted @ q)
            excess = np.abs(correlations) - barriers
            excess[active] = 0
            entered = int(excess.argmax())
            if excess[entered] <= 0:
                break
            sign = math.copysign(1, correlations[entered]) if thresholds[entered] else 0.0
            if not self._enter(entered, sign):
                barriers[entered] = np.inf
        else:
            self.converged = False
        weights = np.zeros(len(self.lengths))
        weights[self.active[: self.count]] = self.values[: self.count]
        return np.asarray(weights / self.lengths)

    def _enter(self, column: int, sign: float, value: float = 0.0) -> bool:
        k, q = self.count, self.q[: self.count]
        inside = q @ self.columns[column]
        rest = self.columns[column] - inside @ q
        again = q @ rest  # Gram-Schmidt needs a second pass to stay orthogonal
        rest -= again @ q
        mix, length = self.back[:k, :k] @ (inside + again), math.sqrt(rest @ rest)
        if length < DEPENDENT or k == len(self.active):
            # It is a mix of the active columns, and a cheaper one: trade them for it until one is used up.
            mix[np.abs(mix) < 1e-8] = 0
            if value or not (sign * mix * self.signs[:k] > 0).any():
                return False
            return self._enter(column, sign, sign * self._advance(-sign * mix)[1])
        self.q[k], self.back[k, :k] = rest / length, 0
        self.back[:k, k], self.back[k, k] = mix / -length, 1 / length
        self.active[k], self.signs[k], self.values[k] = column, sign, value
        self.count += 1
        return True

    def _advance(self, direction: Array) -> tuple[int, float]:
        """Move the weights until the first reaches 0, and drop it. Gives its column and the step."""
        k = self.count
        shrinking = np.flatnonzero(direction * self.signs[:k] < 0)
        steps = -self.values[shrinking] / direction[shrinking]
        position, step = shrinking[steps.argmin()], max(float(steps.min()), 0.0)
        column = int(self.active[position])
        self.values[:k] += step * direction
        # A reflection leaves the last row of q as the only one that involves the dropped column.
        normal = self.back[position, :k].copy()
        normal[-1] += math.copysign(math.sqrt(normal @ normal), normal[-1])
        normal *= math.sqrt(2 / (normal @ normal))
        self.back[:k, :k] -= (self.back[:k, :k] @ normal)[:, None] * normal
        self.q[:k] -= normal[:, None] * (normal @ self.q[:k])
        for part in (self.active, self.signs, self.values, self.back):
            part[position] = part[k - 1]
        self.count -= 1
        return column, step
