"""Regression on Gaussian basis functions: a curve built from bumps, each acting only near its centre.

    y(x) = w₀ + Σ_j w_j exp(−(x − μ_j)² / 2s²)

The centres μ_j are spread evenly over each input's range, and s is the width. See Bishop, Pattern
Recognition and Machine Learning, 3.1.
"""

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.parameters import Parameter, Params, strength
from mdlgui.engine.models.regression.bases.additive import Bumps, centre_gap
from mdlgui.engine.models.regression.family import BasisFamily, OneHot
from mdlgui.engine.models.regression.solvers.penalty import PENALTIES

BASES = Parameter(
    "bases",
    "bases",
    "How many bumps are spread evenly over the range of each input.",
    9,
    low=1,
    high=1000,
    suggest="1..15",
)
WIDTH = strength(
    "width",
    "width",
    "The s in exp(−(x − μ)² / 2s²), as a share of the input's range. "
    "Left empty, it is the gap between neighbouring centres.",
    None,
    low=0.001,
    high=1000,
    suggest="0.02..1:12",
)


class GaussianBasis(BasisFamily):
    name = "gaussian-basis"
    title = "Gaussian basis"
    summary = "A weighted sum of bell-shaped bumps. More and narrower bumps follow finer detail."
    parameters = (BASES, WIDTH, *PENALTIES)

    def basis_over(self, low: Array, high: Array, params: Params, one_hot: OneHot) -> Bumps:
        return Bumps(low, high, params["bases"], params["width"] or centre_gap(params["bases"]), one_hot)
