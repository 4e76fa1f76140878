"""The marginal likelihood of a model that is linear in its weights (Bishop, PRML, 3.5).

The prior is w ~ N(0, I/α), and the noise is Gaussian with precision β. With A = αI + βΦᵀΦ, the likeliest
M weights are m = βA⁻¹Φᵀt, and

    ln p(t | α, β) = (N/2) ln(β/2π) − (β/2)‖t − Φm‖²  +  (M/2) ln α − (α/2)‖m‖² − ½ ln|A|

which is the fit plus the Occam factor. Along the right singular vectors of Φ the weights are independent,
so every quantity is a sum over them.
"""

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

    def assessments(self, alphas: Array, betas: Array) -> list[Assessment]:
        """ln p(t | α, β) for each pair: the likelihood of the likeliest weights, plus the Occam factor."""
        precision_ratios = self.singular**2 * (betas / alphas)[:, None]
        left, squares = 1 / (1 + precision_ratios), self.along**2
        fits = self.rows / 2 * np.log(betas / (2 * np.pi)) - betas / 2 * (self.rest + left**2 @ squares)
        well_determined = precision_ratios * left
        occams = -(betas * ((well_determined * left) @ squares) + np.log1p(precision_ratios).sum(axis=1)) / 2
        return [
            Assessment(
                fit + occam, {"fit": fit, "occam": occam}, {"alpha": alpha, "beta": beta, "parameters": gamma}
            )
            for fit, occam, alpha, beta, gamma in np.array(
                [fits, occams, alphas, betas, well_determined.sum(axis=1)]
            ).T.tolist()
        ]

    def predictive(self, functions: Array, alpha: float, beta: float) -> tuple[Array, Array]:
        """The (rows,) mean and standard deviation of a new target, for (rows, size) values of the φ_j."""
        along, precisions = functions @ self.directions.T, alpha + beta * self.singular**2
        variance = 1 / beta + along**2 @ (1 / precisions)
        if len(self.singular) < functions.shape[1]:  # directions that no row has seen keep the prior
            variance += np.square(functions - along @ self.directions).sum(axis=1) / alpha
        return along @ (beta * self.singular * self.along / precisions), np.sqrt(variance)
