"""Regression on sigmoid basis functions: a curve built from smooth steps.

    y(x) = w₀ + Σ_j w_j σ((x − μ_j) / s),  with σ(a) = 1 / (1 + exp(−a))

The centres μ_j are spread evenly over each input's range, and s is the width. See Bishop, Pattern
Recognition and Machine Learning, 3.1.
"""

from dataclasses import replace

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.parameters import Params
from mdlgui.engine.models.regression import gaussian_basis
from mdlgui.engine.models.regression.bases.additive import Steps, centre_gap
from mdlgui.engine.models.regression.family import BasisFamily, OneHot
from mdlgui.engine.models.regression.solvers.penalty import PENALTIES

BASES = replace(gaussian_basis.BASES, help="How many steps are spread evenly over the range of each input.")
WIDTH = replace(
    gaussian_basis.WIDTH,
    help="The s in 1 / (1 + exp(−(x − μ) / s)), as a share of the input's range. "
    "Left empty, it is half the gap between neighbouring centres.",
)


class SigmoidBasis(BasisFamily):
    name = "sigmoid-basis"
    title = "Sigmoid basis"
    summary = "A weighted sum of smooth steps. More and narrower steps follow finer detail."
    parameters = (BASES, WIDTH, *PENALTIES)

    def basis_over(self, low: Array, high: Array, params: Params, one_hot: OneHot) -> Steps:
        return Steps(low, high, params["bases"], params["width"] or centre_gap(params["bases"]) / 2, one_hot)
