"""The part of a regression family that does not depend on its basis."""

from abc import abstractmethod
from collections.abc import Hashable, Sequence
from functools import partial
from typing import TypeAlias

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.monitor import Monitor
from mdlgui.engine.base.parameters import Params
from mdlgui.engine.fitting.cross_validation import CrossValidator, Job
from mdlgui.engine.fitting.family import Cost, Failure, Family, Shape, Training
from mdlgui.engine.models.regression.bases.basis import Basis
from mdlgui.engine.models.regression.cost import forecast
from mdlgui.engine.models.regression.model import BasisModel
from mdlgui.engine.models.regression.shortcuts.choosing import shortcut_for
from mdlgui.engine.models.regression.solvers.penalty import PENALTIES, Penalty
from mdlgui.engine.models.regression.solvers.sweep import sweeps_of
from mdlgui.engine.steps.impute import Impute
from mdlgui.engine.steps.one_hot import OneHotEncoding
from mdlgui.engine.steps.scale import Rescale

OneHot: TypeAlias = tuple[tuple[int, int], ...]


class BasisFamily(Family):
    """Its `parameters` are those of its basis, followed by PENALTIES."""

    tasks = ("regression",)
    likelihood = "gaussian"
    shortcut_steps = (Impute, Rescale, OneHotEncoding)

    @abstractmethod
    def basis_over(self, low: Array, high: Array, params: Params, one_hot: OneHot) -> Basis:
        """The basis for prepared inputs with this (inputs,) range."""

    def bases(self, x: Array, grid: Sequence[Params], one_hot: OneHot = ()) -> list[Basis]:
        """Each candidate's basis for the prepared training inputs `x`; equal ones are one object."""
        low, high = x.min(axis=0).astype(float), x.max(axis=0).astype(float)
        names = [parameter.name for parameter in self.parameters[: -len(PENALTIES)]]
        keys = [tuple([params[name] for name in names]) for params in grid]
        distinct = dict(zip(keys, grid, strict=True))
        made = {key: self.basis_over(low, high, params, one_hot) for key, params in distinct.items()}
        return [made[key] for key in keys]

    def fit_path(self, training: Training, grid: Sequence[Params]) -> list[BasisModel | Failure]:
        x, y, monitor = training.x, training.y, training.monitor
        sweeps, failures = sweeps_of(
            self.bases(x, grid, training.one_hot), list(map(Penalty.of, grid)), len(y)
        )
        found: dict[int, BasisModel | Failure] = {at: Failure(text) for at, text in failures.items()}
        for done, sweep in enumerate(sweeps):
            monitor.advance(done / len(sweeps))
            found.update(zip(sweep.positions, sweep.models(x, y, monitor, training.replayed), strict=True))
        return [found[position] for position in range(len(grid))]

    def outputs(self, models: Sequence[BasisModel], x: Array, monitor: Monitor) -> Array:
        by_series: dict[Hashable, list[int]] = {}
        for position, model in enumerate(models):
            by_series.setdefault(model.basis.series, []).append(position)
        found = np.empty((len(models), len(x)))
        for positions in by_series.values():
            basis = max((models[at] for at in positions), key=lambda model: len(model.weights)).basis
            weights = np.zeros((len(positions), basis.size))
            for row, at in zip(weights, positions, strict=True):
                row[: len(models[at].weights)] = models[at].weights
            step = 1_000_000 // basis.size + 1
            for start in range(0, len(x), step):
                monitor.check()
                found[positions, start : start + step] = weights @ basis.design(x[start : start + step]).T
        return found

    def shortcut(self, job: Job) -> CrossValidator | None:
        return shortcut_for(job, partial(self.bases, grid=job.grid))

    def cost(self, shape: Shape, grid: Sequence[Params], splits: int) -> Cost:
        return forecast(set(self.bases(np.zeros((1, shape.inputs)), grid)), grid, shape, splits)
