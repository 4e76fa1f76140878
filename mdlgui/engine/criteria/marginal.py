"""The marginal likelihood of a model that is linear in its weights (Bishop, PRML, 3.5).

The prior is w ~ N(0, I/α), the intercept included, and the noise is Gaussian with precision β. Along
the right singular vectors of Φ the weights are independent, so every quantity is a sum over them.
"""

import math
from dataclasses import dataclass

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.criteria.criterion import Assessment


@dataclass(frozen=True, eq=False)
class Marginal:
    """Φ = U·diag(singular)·directions; `along` is Uᵀt, and `rest` is the part of ‖t‖² outside U."""

    singular: Array
    directions: Array
    along: Array
    rest: float
    rows: int

    @staticmethod
    def of(factor: Array, size: int, rows: int) -> "Marginal":
        """From the triangular factor of [Φ t], for the first `size` columns of Φ."""
        block = factor[:size, :size]
        # Unscaled powers differ by many orders of magnitude. With the longest columns first, the small
        # singular values keep their relative accuracy.
        order = np.argsort(-np.abs(block).max(axis=0, initial=0))
        u, singular, vt = np.linalg.svd(block[:, order], full_matrices=False)
        outside = factor[size:, -1]
        return Marginal(
            singular, vt[:, order.argsort()], factor[:size, -1] @ u, float(outside @ outside), rows
        )

    def penalised_errors(self, ratios: Array) -> Array:
        """The least Σ(t − y)² + λ‖w‖², for each λ = α/β in `ratios`."""
        return np.asarray(self.rest + (1 / (1 + self.singular**2 / ratios[:, None])) @ self.along**2)

    def best_ratio(self) -> float:
        """The α/β of greatest evidence. For a given ratio the best β is N over the penalised error.

        MacKay's re-estimation stops at the nearest maximum; a search along this one line finds the highest.
        """
        squares = self.singular**2
        lowest = max(squares[-1] * 1e-16, squares[0] * 1e-280)
        logs = np.arange(math.log(lowest) - 35, math.log(squares[0]) + 20, step := 0.5)
        for _ in range(4):
            ratios = np.exp(logs)
            costs = self.rows * np.log(self.penalised_errors(ratios)) + np.log1p(
                squares / ratios[:, None]
            ).sum(axis=1)
            best, step = logs[costs.argmin()], step / 32
            logs = best + step * np.arange(-32, 33)
        return math.exp(best)

    def assessments(self, alphas: Array, betas: Array) -> list[Assessment]:
        """ln p(t | α, β) for each pair: the likelihood of the likeliest weights, plus the Occam factor."""
        sharpening = self.singular**2 * (betas / alphas)[:, None]
        left, squares = 1 / (1 + sharpening), self.along**2
        fits = self.rows / 2 * np.log(betas / (2 * np.pi)) - betas / 2 * (self.rest + left**2 @ squares)
        settled = sharpening * left
        occams = -(betas * ((settled * left) @ squares) + np.log1p(sharpening).sum(axis=1)) / 2
        return [
            Assessment(
                fit + occam, {"fit": fit, "occam": occam}, {"alpha": alpha, "beta": beta, "parameters": gamma}
            )
            for fit, occam, alpha, beta, gamma in np.array(
                [fits, occams, alphas, betas, settled.sum(axis=1)]
            ).T.tolist()
        ]

    def predictive(self, functions: Array, alpha: float, beta: float) -> tuple[Array, Array]:
        """The (rows,) mean and standard deviation of a new target, for (rows, size) values of the φ_j."""
        along, precisions = functions @ self.directions.T, alpha + beta * self.singular**2
        variance = 1 / beta + along**2 @ (1 / precisions)
        if len(self.singular) < functions.shape[1]:  # directions that no row has seen keep the prior
            variance += np.square(functions - along @ self.directions).sum(axis=1) / alpha
        return along @ (beta * self.singular * self.along / precisions), np.sqrt(variance)


@dataclass(frozen=True, eq=False)
class FreeIntercept:
    """The marginal of a ridge that leaves the intercept alone: the mean of y has a prior of its own.

    Along the constant vector the targets are one number, `level` = √N·mean(t), with the variance v of that
    prior plus the noise. The evidence is greatest at v = level², or 1/β if that is more. The other N − 1
    directions are the `centred` problem.
    """

    centred: Marginal
    level: float
    means: Array

    @staticmethod
    def of(factor: Array, size: int, rows: int) -> "FreeIntercept":
        """Φ's first column is constant, so below its row the factor is that of the centred columns."""
        means = factor[0] / factor[0, 0]
        return FreeIntercept(
            Marginal.of(factor[1:, 1:], size - 1, rows - 1), math.sqrt(rows) * float(means[-1]), means[1:size]
        )

    def _sharpening(self, beta: float) -> float:
        return max(beta * self.level**2, 1.0)

    def assessments(self, ratios: Array) -> list[Assessment]:
        """At the β of greatest evidence for each λ = α/β."""
        errors, rows = self.centred.penalised_errors(ratios), self.centred.rows
        # A mean within the noise is itself noise, and counts as one more error.
        betas = np.maximum(rows / errors, (rows + 1) / (errors + self.level**2))
        found = []
        for item, beta in zip(self.centred.assessments(ratios * betas, betas), betas.tolist(), strict=True):
            left = 1 / self._sharpening(beta)
            fit = (
                item.parts["fit"] + (float(np.log(beta / (2 * np.pi))) - beta * (left * self.level) ** 2) / 2
            )
            occam = item.parts["occam"] + (float(np.log(left)) - (1 - left)) / 2
            details = item.details | {
                "parameters": item.details["parameters"] + 1 - left,
                "free_intercept": 1.0,
            }
            found.append(Assessment(fit + occam, {"fit": fit, "occam": occam}, details))
        return found

    def predictive(self, functions: Array, alpha: float, beta: float) -> tuple[Array, Array]:
        mean, deviation = self.centred.predictive(functions[:, 1:] - self.means, alpha, beta)
        settled, rows = 1 - 1 / self._sharpening(beta), self.centred.rows + 1
        return mean + settled * self.level / math.sqrt(rows), np.sqrt(deviation**2 + settled / (rows * beta))
