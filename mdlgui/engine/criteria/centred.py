"""The evidence of a regression when nothing is known of the target's zero, its unit or its noise.

The intercept gets a flat prior, which amounts to centring t and Φ, and the noise level σ a prior that is
flat in ln σ. The other weights are w ~ N(0, σ²I/λ). Integrating all three out leaves

    p(t | λ) ∝ |I + ΦᵀΦ/λ|^(−1/2) (SSE + λ‖m‖²)^(−(N − 1)/2)

for the ridge weights m. Changing the target's zero or unit changes it alike for every model. If λ is not
given either, this is averaged over λ. Taking the best λ instead would let any model shrink its weights to
nothing, and so tie with the constant for free. See Liang, Paulo, Molina, Clyde and Berger, Mixtures of g
Priors for Bayesian Variable Selection (2008), who do the same for another shape of prior.
"""

import math
from dataclasses import dataclass

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.criteria.criterion import Assessment
from mdlgui.engine.criteria.marginal import Marginal

# The prior on u = ln(a typical column's sum of squares / λ). At u = 0 a weight is expected to be as large
# as its standard error. Half the probability lies below u = 10, and the tail reaches exact fits.
LOG_STRENGTHS = np.arange(0, 90, 0.2)
LOG_PRIOR = -2 * np.log1p(LOG_STRENGTHS / 10)
LOG_PRIOR -= np.logaddexp.reduce(LOG_PRIOR)


@dataclass(frozen=True, eq=False)
class CentredMarginal:
    """`centred` is the problem in the N − 1 directions that are orthogonal to the constant.

    `means` are those of Φ's other columns. `typical_column` is the median of their sums of squares.
    """

    centred: Marginal
    means: Array
    typical_column: float
    target_mean: float
    target_variance: float
    least_error: float

    @staticmethod
    def of(factor: Array, size: int, rows: int, least_error: float) -> "CentredMarginal":
        """Φ's first column is constant, so below its row the factor of [Φ t] is that of centred columns."""
        means = factor[0] / factor[0, 0]
        squares = np.square(factor[1:]).sum(axis=0)
        varying = squares[1:size][squares[1:size] > 1e-24 * factor[0, 1:size] ** 2]
        return CentredMarginal(
            centred=Marginal.of(factor[1:, 1:], size - 1, rows - 1),
            means=means[1:size],
            typical_column=float(np.median(varying)) if len(varying) else 1.0,
            target_mean=float(means[-1]),
            target_variance=max(float(squares[-1]), least_error) / rows,
            least_error=least_error,
        )

    def _errors(self, ratios: Array) -> Array:
        return np.maximum(self.centred.penalised_errors(ratios), self.least_error)

    def log_evidences(self, ratios: Array) -> Array:
        """ln p(t | λ) for each λ. The flat priors have the heights 1/√(2π var t), and 1 per unit of ln σ."""
        free = self.centred.rows
        constant = math.lgamma(free / 2) - math.log(8 * math.pi * (free + 1) * self.target_variance) / 2
        volume = np.log1p(self.centred.singular**2 / ratios[:, None]).sum(axis=1)
        return np.asarray(constant - volume / 2 - free / 2 * np.log(math.pi * self._errors(ratios)))

    def at_ratios(self, ratios: Array) -> list[Assessment]:
        return self._in_parts(self.log_evidences(ratios), ratios)

    def averaged(self) -> Assessment:
        """Over λ. The parts, α and β are those at the most probable λ."""
        ratios = self.typical_column * np.exp(-LOG_STRENGTHS)
        joint = self.log_evidences(ratios) + LOG_PRIOR
        (answer,) = self._in_parts(np.logaddexp.reduce(joint, keepdims=True), ratios[[joint.argmax()]])
        return answer

    def _in_parts(self, totals: Array, ratios: Array) -> list[Assessment]:
        centred = self.centred
        betas = centred.rows / self._errors(ratios)
        shrinkage = ratios[:, None] / (ratios[:, None] + centred.singular**2)
        squared_errors = centred.rest + shrinkage**2 @ centred.along**2
        fits = (centred.rows + 1) / 2 * np.log(betas / (2 * np.pi)) - betas / 2 * squared_errors
        counts = 1 + (1 - shrinkage).sum(axis=1)
        answers = []
        for total, fit, ratio, beta, count in np.column_stack([totals, fits, ratios, betas, counts]).tolist():
            details = {"beta": beta, "parameters": count, "free_intercept": 1.0}
            if len(self.means):  # the constant model has no weight for α to act on
                details["alpha"] = ratio * beta
            answers.append(Assessment(total, {"fit": fit, "occam": total - fit}, details))
        return answers

    def predictive(self, functions: Array, alpha: float, beta: float) -> tuple[Array, Array]:
        """As `Marginal.predictive`, with the doubt about the mean added."""
        mean, deviation = self.centred.predictive(functions[:, 1:] - self.means, alpha, beta)
        rows = self.centred.rows + 1
        return mean + self.target_mean, np.sqrt(deviation**2 + 1 / (rows * beta))
