"""Linear regression: a weight per input."""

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
