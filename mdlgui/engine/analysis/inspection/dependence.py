"""Friedman's partial dependence: the mean prediction when every row is given the same value of one input.

It needs nothing of a model but its predictions. With one input it is the fitted curve itself, and for a sum
of curves, one for each input, it is that input's curve plus a constant.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import cast

import numpy as np

from mdlgui.engine.analysis.inference.bands import MeanIntervals
from mdlgui.engine.analysis.inference.design import Design
from mdlgui.engine.base.arrays import Array
from mdlgui.engine.data.dataset import Dataset

AVERAGED_ROWS = 100


def averaged_rows(data: Dataset) -> Array:
    """A fixed sample of the rows. With one input they would all give the same."""
    count = min(data.rows, AVERAGED_ROWS if len(data.inputs) > 1 else 1)
    return data.x[np.random.default_rng(0).choice(data.rows, count, replace=False)].astype(float)


def partial_dependence(
    predict: Callable[[Array], Array], rows: Array, along: int, values: Array, period: int = 0
) -> Array:
    """(values, ...) means, over the `rows`, of what `predict` gives with the input `along` at each value.

    With a `period` each row moves there by whole periods: by weeks, a date keeps its weekday and hour.
    """
    x, wanted = np.tile(rows, (len(values), 1)), values.repeat(len(rows))
    if period:
        wanted = wanted + np.nan_to_num((x[:, along] - wanted + period / 2) % period - period / 2)
    x[:, along] = wanted
    outputs = predict(x)
    means: Array = outputs.reshape(len(values), len(rows), *outputs.shape[1:]).mean(axis=1)
    return means


@dataclass(frozen=True, eq=False)
class _MeanDesign:
    """A least-squares fit is linear in its terms, so its mean prediction is the prediction at their mean."""

    design: Design
    rows: Array
    along: int
    period: int

    def at(self, values: Array) -> Array:
        return partial_dependence(self.design.at, self.rows, self.along, values, self.period)


def dependence_intervals(
    intervals: MeanIntervals, rows: Array, along: int, values: Array, period: int = 0
) -> tuple[Array, Array]:
    """The (values,) half-widths at 95%, of the partial dependence and of a new row that is like the mean."""
    design = cast(Design, _MeanDesign(intervals.design, rows, along, period))
    return replace(intervals, design=design).half_widths(values)
