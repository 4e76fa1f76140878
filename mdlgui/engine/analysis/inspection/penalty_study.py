"""One network trained three times, with no penalty, L2 and L1, and measured as it learns."""

from dataclasses import dataclass

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.errors import InputError
from mdlgui.engine.base.monitor import Monitor
from mdlgui.engine.base.parameters import Params
from mdlgui.engine.coding.codecs.encoder import two_part_seconds
from mdlgui.engine.criteria import CRITERIA
from mdlgui.engine.criteria.criterion import Assessment, FittedGrid, Unavailable
from mdlgui.engine.fitting.cross_validation import measure, shape_of
from mdlgui.engine.fitting.family import Failure
from mdlgui.engine.fitting.model import Weighted
from mdlgui.engine.fitting.pipeline import Pipeline, fit_grid
from mdlgui.engine.models.networks.run import epochs_of
from mdlgui.engine.run.results import Results

STOPS, SLOW_STOPS = 7, 3  # epochs at which the code is measured, besides the start
SLOW_SECONDS = 1.0  # for one measurement


@dataclass(frozen=True, eq=False)
class PenaltyRun:
    """`fits` and their `two_part` codes are those after each of the `epochs`, of which the first is 0.

    `train` and `test` are the last fit's scores; `test` is NaN without a test set.
    """

    name: str
    grid: list[Params]
    fits: list[Pipeline]
    two_part: list[Assessment | Unavailable]
    train: float
    test: float

    @property
    def epochs(self) -> list[int]:
        return [params["epochs"] for params in self.grid]

    def weights(self, stop: int) -> Array:
        """(weights,) of one of the `fits`, without the biases."""
        model = self.fits[stop].model
        assert isinstance(model, Weighted)
        weights: Array = model.flat_weights()[~model.intercept_mask()].astype(float)
        return weights


def _measuring_seconds(results: Results, index: int) -> float:
    fit = results.fits[index]
    assert fit is not None
    return two_part_seconds(results.data, [fit])


def _stops(results: Results, index: int) -> list[Params]:
    params = results.candidates[index].params
    count = SLOW_STOPS if _measuring_seconds(results, index) > SLOW_SECONDS else STOPS
    last = max(epochs_of(params, results.data.rows), 1)
    epochs = np.unique(np.geomspace(1, last, count).round().astype(int)).tolist()
    return [params | {"epochs": epoch, "patience": None, "l2": 0.0, "l1": 0.0} for epoch in (0, *epochs)]


def study_seconds(results: Results, index: int) -> float:
    """A forecast for `penalty_runs`."""
    grid = _stops(results, index)
    training = results.family(index).cost(shape_of(results.data), grid, 0).seconds
    return 3 * training + (3 * len(grid) - 2) * _measuring_seconds(results, index)


def penalty_runs(results: Results, index: int, l2: float, l1: float, monitor: Monitor) -> list[PenaltyRun]:
    """The network candidate `index`, trained on all rows from the same starting weights each time."""
    job, data, runs = results.study.job([index]), results.data, list[PenaltyRun]()
    penalties = {"no penalty": {}, f"L2 λ = {l2:g}": {"l2": l2}, f"L1 λ = {l1:g}": {"l1": l1}}
    for done, (name, penalty) in enumerate(penalties.items()):
        part = monitor.part(done / 3, (done + 1) / 3, name)
        grid = [params | penalty for params in _stops(results, index)]
        found = fit_grid(job.family, grid, data, job.scale, job.seed, part.part(0, 0.3))
        if failure := next((fit for fit in found if isinstance(fit, Failure)), None):
            raise InputError(f"With {name}: {failure.reason}", "models")
        fits = [fit for fit in found if isinstance(fit, Pipeline)]
        lengths = runs[0].two_part[:1] if runs else []  # the start is measured once
        rest = slice(len(lengths), None)
        fitted = FittedGrid(results.experiment, data, job.family, grid[rest], fits[rest], part.quiet())
        lengths += CRITERIA["mdl"].assess(fitted, part.part(0.3, 1))
        train, test = (
            np.nan
            if rows is None
            else float(job.score.value(measure(job, fits[-1:], rows, part.quiet())[0])[0])
            for rows in (data, data.test)
        )
        runs.append(PenaltyRun(name, grid, fits, lengths, train, test))
    return runs
