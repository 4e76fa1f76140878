"""A fitted regression model."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.storable import storable
from mdlgui.engine.models.regression.bases.basis import Basis


@storable("basis-model")
@dataclass(frozen=True, eq=False)
class BasisModel:
    """y(x) = basis.design(x) @ weights = basis.functions(x) @ function_weights, both (basis.size,).

    `squared_error` is the sum over the rows that it was fitted to.
    """

    basis: Basis
    weights: Array
    function_weights: Array
    parameter_count: float
    squared_error: float
    intercept_penalised: bool = False
    caution: str = ""

    def outputs(self, x: Array) -> Array:
        return np.asarray(self.basis.design(x) @ self.weights)

    def flat_weights(self) -> Array:
        return self.function_weights

    def intercept_mask(self) -> Array:
        return np.arange(len(self.weights)) < (0 if self.intercept_penalised else 1)

    def coefficients(self, offset: Array, spread: Array) -> Array:
        found = self.basis.coefficients(self.weights, offset, spread)
        # Converting blurs the lasso's zeros. They are zeros still, unless a shift has mixed the terms.
        return found if offset.any() else np.where(self.function_weights == 0, 0.0, found)

    def term_names(self, inputs: Sequence[str]) -> list[str]:
        return self.basis.term_names(inputs)
