"""Linear regression: each input pushes the prediction up or down in proportion to its value.

    y(x) = w₀ + Σ_j w_j x_j

The weights minimise the sum of squared errors, plus a penalty if one is set: λ·Σw² (ridge) shrinks them,
and λ·Σ|w| (the lasso) sets some to exactly 0. See Bishop, Pattern Recognition and Machine Learning, 3.1.
"""

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.parameters import Params
from mdlgui.engine.models.regression.bases.powers import LinearBasis
from mdlgui.engine.models.regression.family import BasisFamily, OneHot
from mdlgui.engine.models.regression.solvers.penalty import PENALTIES


class Linear(BasisFamily):
    name = "linear"
    title = "Linear"
    summary = "A weighted sum of the inputs: least squares, or with a penalty ridge or lasso."
    parameters = PENALTIES

    def basis_over(self, low: Array, high: Array, params: Params, one_hot: OneHot) -> LinearBasis:
        return LinearBasis(low, high)
