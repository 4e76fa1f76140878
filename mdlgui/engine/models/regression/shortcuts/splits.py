"""What the two shortcuts share: all the rows prepared once, and the filling in of SplitScores."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.monitor import Monitor
from mdlgui.engine.fitting.cross_validation import Job, PlainCrossValidator, SplitScores
from mdlgui.engine.fitting.family import Failure
from mdlgui.engine.fitting.pipeline import Pipeline
from mdlgui.engine.models.regression.model import BasisModel
from mdlgui.engine.models.regression.solvers.sweep import Sweep
from mdlgui.engine.schemes.scheme import holding_out
from mdlgui.engine.steps.preparation import Preparation

SQUARED_SCORES = ("mse", "rmse", "r2")  # their statistics are the squared error, the rows, Σt and Σt²


@dataclass(frozen=True, eq=False)
class SharedRows:
    """`whole` prepared `x` as if all rows were training rows, and the sweeps' bases are made for it.

    `failures` are the candidates in no sweep.
    """

    job: Job
    x: Array
    whole: Preparation
    sweeps: Sequence[Sweep]
    failures: dict[int, str]

    @property
    def scaled(self) -> Array:
        """(columns,) bool, False for one-hot columns."""
        return self.whole.columns.level < 0

    def refit(self, monitor: Monitor) -> list[Pipeline | Failure]:
        if self.failures:  # a candidate with too many weights for a split may still fit all the rows
            return PlainCrossValidator(self.job).refit(monitor)
        models: dict[int, BasisModel] = {}
        for done, sweep in enumerate(self.sweeps):
            monitor.advance(done / len(self.sweeps))
            models.update(zip(sweep.positions, sweep.models(self.x, self.job.data.y, monitor), strict=True))
        return [Pipeline(self.whole, models[position]) for position in range(len(models))]

    def plain(self, validation: Array, monitor: Monitor) -> SplitScores:
        """The SplitScores of a split that the shared basis does not serve."""
        return PlainCrossValidator(self.job).scored(holding_out(validation, len(self.x)), monitor.quiet())


def squared_statistics(errors: Array, moments: Array) -> Array:
    """(..., splits, 4), from (..., splits) squared errors and the (splits, 3) rows, Σt and Σt²."""
    statistics = np.empty((*errors.shape, 4))
    statistics[..., 0], statistics[..., 1:] = errors, moments
    return statistics
