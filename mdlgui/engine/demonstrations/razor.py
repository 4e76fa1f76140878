"""The lecture's two-part message for a polynomial: M weights of B bits each, and then the residuals.

    length = M·B + Σ −log₂ p(tₙ | the curve that was sent)

The curve that is sent has its weights rounded to B bits, and the residuals are measured from that curve.
This is simpler than the code behind `mdl`, so that a student can check the first part by hand.
"""

from dataclasses import dataclass

import numpy as np
from numpy.polynomial.chebyshev import chebvander
from scipy.special import log_ndtr

from mdlgui.engine.base.arrays import Array

TARGET_STEP = 0.01  # the targets are recorded to two decimals
WEIGHT_RANGE = 3.0  # both sides know that the weights lie within ± this


@dataclass(frozen=True, eq=False)
class PolynomialMessage:
    """`chebyshev` are the sent curve's weights in Chebyshev polynomials over [0, 1]."""

    degree: int
    bits_per_weight: int
    chebyshev: Array
    data_bits: float

    @property
    def model_bits(self) -> int:
        return (self.degree + 1) * self.bits_per_weight

    @property
    def total(self) -> float:
        return self.model_bits + self.data_bits

    def curve(self, x: Array) -> Array:
        return np.asarray(chebvander(2 * x - 1, self.degree) @ self.chebyshev)


def rounded(weights: Array, bits: int) -> Array:
    """Each to the nearest of 2^bits evenly spaced values, of which 0 is one."""
    half = 2 ** (bits - 1)
    step = WEIGHT_RANGE / half
    return np.asarray(np.clip(np.round(weights / step), -half, half - 1) * step)


def residual_bits(residuals: Array) -> float:
    """Under a Gaussian of their own spread, each target costs −log₂ of the area over its step."""
    spread = max(float(np.sqrt(np.mean(residuals**2))), TARGET_STEP / 10)
    near = log_ndtr((TARGET_STEP / 2 - np.abs(residuals)) / spread)
    far = log_ndtr((-TARGET_STEP / 2 - np.abs(residuals)) / spread)
    log_areas = near + np.log1p(-np.exp(far - near))
    return float(-log_areas.sum() / np.log(2))


def polynomial_message(x: Array, t: Array, degree: int, bits_per_weight: int) -> PolynomialMessage:
    """The weights are those of polynomials made orthonormal on the inputs, which the receiver has too.

    Rounding each of them then does the same harm, where a rounded weight of x²⁰ could wreck the curve.
    """
    design = chebvander(2 * x - 1, degree)
    orthonormal, triangle = np.linalg.qr(design / np.sqrt(len(x)))
    weights = rounded(orthonormal.T @ t / np.sqrt(len(x)), bits_per_weight)
    chebyshev = np.linalg.solve(triangle, weights)
    return PolynomialMessage(degree, bits_per_weight, chebyshev, residual_bits(t - design @ chebyshev))
