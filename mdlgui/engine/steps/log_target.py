"""Fitting the logarithm of the target, for prices, counts and others whose errors grow with their size.

A prediction is transformed back by exp, as in scikit-learn's TransformedTargetRegressor. That estimates the
median of the target, which lies below its mean. Since d(ln y)/dy = 1/y, a density for ln y is one for y once
it is divided by y, and that makes its likelihood comparable with the plain target's.
"""

from dataclasses import dataclass

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.errors import InputError
from mdlgui.engine.base.parameters import Parameter
from mdlgui.engine.base.storable import storable
from mdlgui.engine.data.dataset import Dataset
from mdlgui.engine.data.table import number_text
from mdlgui.engine.steps.step import TargetStep

SMALLEST, LARGEST_EXPONENT = 1e-300, 700  # within what a float holds


@storable("log-target")
@dataclass(frozen=True)
class LogTarget(TargetStep):
    title = "a log target"
    parameter = Parameter(
        "log_target",
        "log target",
        "Fit the logarithm of the target, which suits one whose errors grow with its size, such as a price. "
        "Scores and predictions stay in the target's own units.",
        "no",
        "choice",
        choices=("no", "yes"),
        advanced=True,
        task="regression",
    )

    def check(self, data: Dataset) -> None:
        if len(low := np.flatnonzero(data.y <= 0)):
            raise InputError(
                f"A log target must be above zero, but '{data.target}' is {number_text(data.y[low[0]])} in "
                f"row {data.source_rows[low[0]] + 1:,}. Fit the plain target, or leave out such rows.",
                "models",
            )

    def name_of(self, target: str) -> str:
        return f"ln({target})"

    def transform(self, y: Array) -> Array:
        return np.asarray(np.log(np.maximum(y, SMALLEST)))

    def inverse(self, predictions: Array) -> Array:
        return np.asarray(np.exp(np.minimum(predictions, LARGEST_EXPONENT, dtype=float)))

    def log_jacobian(self, y: Array) -> Array:
        return -self.transform(y)
