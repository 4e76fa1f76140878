"""The bends that can follow a hidden layer, and their slopes, which backpropagation needs."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from mdlgui.engine.base.arrays import Array


class Activation(NamedTuple):
    """`bend` may overwrite a layer's sums. `slope` is its derivative, in terms of the value h it gave."""

    bend: Callable[[Array], Array]
    slope: Callable[[Array], Array | float]


ACTIVATIONS = {
    "relu": Activation(lambda a: np.maximum(a, 0, out=a), lambda h: h > 0),
    "tanh": Activation(lambda a: np.tanh(a, out=a), lambda h: 1 - h * h),
    # 1 / (1 + exp(−a)), in a form that cannot overflow.
    "logistic": Activation(lambda a: (1 + np.tanh(a / 2)) / 2, lambda h: h * (1 - h)),
    "identity": Activation(lambda a: a, lambda h: 1.0),
}
