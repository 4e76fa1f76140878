"""Polynomial regression: a curve that may bend once more with each further degree.

    y(x) = w₀ + w₁x + w₂x² + … + w_M x^M

It is curved in x but linear in the weights, so least squares fits it. With several inputs the terms are
all their products up to that degree. See Bishop, Pattern Recognition and Machine Learning, 1.1.
"""

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.parameters import Parameter, Params
from mdlgui.engine.models.regression.bases.powers import PolynomialBasis
from mdlgui.engine.models.regression.family import BasisFamily, OneHot
from mdlgui.engine.models.regression.solvers.penalty import PENALTIES

DEGREE = Parameter(
    "degree",
    "degree",
    "The highest power: 0 is a constant, 1 a straight line, 2 a parabola. "
    "With several inputs, their products up to this degree are terms too.",
    3,
    high=100,
    suggest="0..10",
)


class Polynomial(BasisFamily):
    name = "polynomial"
    title = "Polynomial"
    summary = "A weighted sum of powers of the inputs. A higher degree bends more."
    parameters = (DEGREE, *PENALTIES)

    def basis_over(self, low: Array, high: Array, params: Params, one_hot: OneHot) -> PolynomialBasis:
        return PolynomialBasis(low, high, params["degree"])
