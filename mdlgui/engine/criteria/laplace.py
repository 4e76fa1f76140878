"""The evidence of logistic regression, by Laplace's approximation (Bishop, PRML, 4.4).

The prior is w ~ N(0, I/α), the intercepts included. The posterior is taken for a Gaussian around its
peak w, where −ln L has the Hessian H:  ln p(t | α) ≈ ln L(w) − α‖w‖²/2 − ln|I + H/α| / 2.
"""

import math
from operator import attrgetter

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.monitor import Monitor
from mdlgui.engine.criteria.criterion import Assessment
from mdlgui.engine.models.class_outputs import log_loss, log_loss_slopes, softmax
from mdlgui.engine.models.linear_classifiers.logistic.curvature import log_loss_hessian

MAX_WEIGHTS = 2000
NEWTON_STEPS = 100
FAILED = Assessment(-math.inf, {})  # shown as numbers too large to compute with


class Laplace:
    """`design` is (columns, rows), with the constant. Each α starts from the peak for the one before."""

    def __init__(self, design: Array, y: Array, scores: int, monitor: Monitor) -> None:
        self.design, self.y, self.monitor = design, y, monitor
        self.weights = np.zeros((scores, len(design)))

    def at(self, alpha: float) -> Assessment:
        def cost(weights: Array) -> float:
            return float(log_loss(weights @ self.design, self.y) + alpha / 2 * np.vdot(weights, weights))

        weights = self.weights
        value = cost(weights)
        for _ in range(NEWTON_STEPS):
            scores = weights @ self.design
            slopes = log_loss_slopes(scores, self.y) @ self.design.T + alpha * weights
            precision_ratio = (
                np.eye(weights.size) + log_loss_hessian(self.design, softmax(scores), self.monitor) / alpha
            )
            try:
                root = np.linalg.cholesky(precision_ratio)
                step = np.linalg.solve(precision_ratio, slopes.ravel() / alpha).reshape(weights.shape)
            except np.linalg.LinAlgError:  # rounding in H has swamped the prior
                return FAILED
            if (gain := np.vdot(step, slopes)) < 1e-13 * (1 + value):
                self.weights, fit = weights, -float(log_loss(scores, self.y))
                total = -value - float(np.log(np.diag(root)).sum())
                return Assessment(total, {"fit": fit, "occam": total - fit}, {"alpha": alpha})
            # Near the peak the gain is lost in the cost's rounding, and a full step is safe.
            while (lower := cost(weights - step)) > value and 1e-8 < gain < math.inf:
                step, gain = step / 2, gain / 2
            weights, value = weights - step, lower
        return FAILED

    def best(self) -> Assessment:
        """At the α of greatest evidence: down a coarse scale, then closing in on the best."""
        found, total = [self.at(math.exp(16))], attrgetter("total")
        for power in range(14, -22, -2):
            found.append(self.at(math.exp(power)))
            if power < 0 and found[-1].total < max(map(total, found)) - 5:
                break
        best = max(found, key=total)
        for step in 0.5 ** np.arange(7) if best.details else ():
            best = max(
                best, *(self.at(best.details["alpha"] * math.exp(s)) for s in (-step, step)), key=total
            )
        return best
