"""Laying a parameter's values along an axis."""

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.parameters import Parameter, Value, value_text
from mdlgui.gui.plotting.axes import log_ticks
from mdlgui.gui.plotting.chart import Axis


def parameter_axis(parameter: Parameter, values: list[Value]) -> tuple[Array, Axis]:
    """The places of values that are `in_order`. On a logarithmic axis 0 stands a step left of the rest."""
    numbers = np.array([value for value in values if isinstance(value, int | float)], dtype=float)
    if len(numbers) < len(values):
        return np.arange(len(values)), listed_axis(parameter, values)
    positive = numbers[numbers > 0]
    evenly_spaced = len(numbers) > 2 and np.ptp(np.diff(numbers)) <= 1e-9 * np.ptp(numbers)
    if evenly_spaced or len(positive) < 2 or positive[-1] / positive[0] < (8 if parameter.log else 50):
        return numbers, Axis(parameter.label, whole=parameter.kind != "float")
    if len(positive) == len(numbers):
        return numbers, Axis(parameter.label, log=True)
    low, high = np.log10(positive[[0, -1]])
    zero = 10 ** (low - (high - low) / min(len(positive) - 1, 8))
    ticks = [(zero, "0"), *((10**position, text) for position, text in log_ticks(low, high, 7))]
    return np.maximum(numbers, zero), Axis(parameter.label, log=True, ticks=ticks)


def listed_axis(parameter: Parameter, values: list[Value]) -> Axis:
    """Value i at place i."""
    return Axis(
        parameter.label, ticks=[(position, value_text(value)) for position, value in enumerate(values)]
    )
