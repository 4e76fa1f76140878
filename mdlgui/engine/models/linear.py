"""Linear regression: a weight per input."""

from mdlgui.engine.arrays import Array
from mdlgui.engine.models.regression.family import BasisFamily, OneHot
from mdlgui.engine.models.regression.penalty import PENALTIES
from mdlgui.engine.models.regression.powers import LinearBasis
from mdlgui.engine.parameters import Params


class Linear(BasisFamily):
    name = "linear"
    title = "Linear"
    summary = "A weighted sum of the inputs: least squares, or with a penalty ridge or lasso."
    parameters = PENALTIES

    def basis_over(self, low: Array, high: Array, params: Params, one_hot: OneHot) -> LinearBasis:
        return LinearBasis(low, high)
