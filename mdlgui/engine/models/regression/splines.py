"""Regression splines: each input gets a curve of its own, and the curves are added up.

    y(x) = w₀ + f₁(x₁) + f₂(x₂) + …

Each f is made of polynomial pieces that join smoothly at the knots. More knots give more freedom without
the wild ends of a high degree. See James and others, An Introduction to Statistical Learning, 7.2 to 7.7.
"""

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.parameters import Parameter, Params
from mdlgui.engine.models.regression.bases.b_splines import BSplines
from mdlgui.engine.models.regression.family import BasisFamily, OneHot
from mdlgui.engine.models.regression.solvers.penalty import PENALTIES

KNOTS = Parameter(
    "knots",
    "knots",
    "How many knots are spread evenly over the range of each input, counting its two ends. "
    "5 knots make 4 pieces.",
    5,
    low=2,
    high=500,
    suggest="2..12",
)
DEGREE = Parameter(
    "degree",
    "degree",
    "Of each piece: 0 gives steps, 1 joins straight lines, and 3 gives the usual cubic spline.",
    3,
    high=9,
    suggest="0..3",
)


class Splines(BasisFamily):
    name = "splines"
    title = "Splines"
    summary = "A smooth curve, or steps, for each input, added up. More knots follow finer detail."
    parameters = (KNOTS, DEGREE, *PENALTIES)

    def basis_over(self, low: Array, high: Array, params: Params, one_hot: OneHot) -> BSplines:
        intervals = params["knots"] - 1
        return BSplines(low, high, intervals + params["degree"], 1 / intervals, one_hot)
