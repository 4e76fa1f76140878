"""Cross-validating least squares with one pass over the rows.

Each fold's Moments are summed once. A training part is the merger of the other folds, and its scaling
follows from the same Moments, so nothing is learned from the rows that are held out.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from itertools import accumulate, islice
from typing import Any

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.monitor import Monitor
from mdlgui.engine.base.side_by_side import WorkItem, side_by_side, workers_for
from mdlgui.engine.base.stoppable import stoppable
from mdlgui.engine.fitting.cross_validation import Job, SplitScores, measure, shape_of, training_score
from mdlgui.engine.fitting.family import Failure
from mdlgui.engine.fitting.pipeline import Pipeline
from mdlgui.engine.models.linear_classifiers.least_squares.moments import (
    MAX_SIDE,
    Moments,
    merges_folds,
    moments_of,
)
from mdlgui.engine.models.linear_classifiers.least_squares.ridge import ridge_path
from mdlgui.engine.schemes.scheme import Split
from mdlgui.engine.steps.preparation import Preparation, learn_preparation
from mdlgui.engine.steps.scale import Rescale, scaling_from


def ridge_shortcut(job: Job) -> "RidgeCrossValidator | None":
    """Gaps are imputed anew in each split, and with more inputs than rows XᵀX is the larger matrix."""
    gaps = job.data.x.dtype != np.uint8 and np.isnan(job.data.x).any()
    return (
        None if gaps or shape_of(job.data).inputs > min(job.data.rows, MAX_SIDE) else RidgeCrossValidator(job)
    )


@dataclass(eq=False)
class RidgeCrossValidator:
    """For data with no gaps. `final` holds the fits to all rows, once the splits have found them."""

    job: Job
    final: list[Pipeline] | None = field(default=None, init=False)

    def split_scores(self, monitor: Monitor) -> Iterator[SplitScores]:
        plan = self.job.plan
        if not merges_folds(plan.folds, len(self._unscaled.columns)):
            separate = (partial(self._scored, split, None) for split in plan)
            yield from self._splits(separate, 0, plan.count, self._fit_all, monitor)
            return
        splits, ahead = iter(plan), iter(plan)
        for first in range(0, plan.count, plan.folds):
            part = monitor.part(first / plan.count, (first + plan.folds) / plan.count)
            held = [split.validation for split in islice(ahead, plan.folds)]
            steps = (WorkItem(partial(self._moments, rows), 1 / len(held)) for rows in held)
            folds = list(side_by_side(steps, part.part(0, 0.3), self._workers))
            after = list(accumulate(reversed(folds)))
            refit = partial(self._fits, after.pop())
            trainings = zip(_without_each(folds, after), islice(splits, plan.folds), strict=True)
            merged = (partial(self._scored, split, moments) for moments, split in trainings)
            yield from self._splits(merged, first, plan.folds, refit, part.part(0.3, 1))

    def refit(self, monitor: Monitor) -> list[Pipeline | Failure]:
        return [*(self.final or self._fit_all(monitor))]

    def _fit_all(self, monitor: Monitor) -> list[Pipeline]:
        return self._fits(self._moments(slice(None), monitor), monitor)

    @cached_property
    def _workers(self) -> int:
        cost = self.job.cost()
        return workers_for(cost.seconds, self.job.plan.count + 1, cost.peak_bytes)

    def _splits(
        self,
        splits: Iterable[Callable[[Monitor], SplitScores]],
        first: int,
        count: int,
        refit: Callable[[Monitor], list[Pipeline]],
        monitor: Monitor,
    ) -> Iterator[SplitScores]:
        """So many splits side by side, and with the Plan's last ones the fit to all rows."""
        total = self.job.plan.count

        def steps() -> Iterator[WorkItem[Any]]:
            for number, work in enumerate(splits, first + 1):
                yield WorkItem(work, 1 / count, f"{self.job.family.title}, split {number:,} of {total:,}")
            if first + count == total:
                yield WorkItem(refit, 0, f"{self.job.family.title}, fitting all rows")

        with closing(side_by_side(steps(), monitor, self._workers)) as found:
            yield from islice(found, count)
            self.final = next(found, None)

    def _scored(self, split: Split, moments: Moments | None, monitor: Monitor) -> SplitScores:
        """`moments` are the training rows', if known."""
        job = self.job
        fits = self._fits(moments or self._moments(split.train, monitor.part(0, 0.3)), monitor)
        train, _ = training_score(job, fits, job.data.take(split.train), monitor.part(0.3, 0.8))
        held_out = job.data.take(split.validation)
        statistics, outputs = measure(job, fits, held_out, monitor.part(0.8, 1), job.keep_outputs)
        return SplitScores(train[:, None], job.score.value(statistics)[:, None], statistics, outputs)

    @cached_property
    def _unscaled(self) -> Preparation:
        """A level that a training part lacks is a constant column there, which gets no weight."""
        return learn_preparation(self.job.data, "none")[0]

    def _moments(self, rows: Array | slice, monitor: Monitor) -> Moments:
        data = self.job.data
        x = data.x[rows] if data.x.dtype == np.uint8 else self._unscaled.transform(data.x[rows])
        return moments_of(x, data.y[rows], len(data.classes), monitor)

    def _fits(self, moments: Moments, monitor: Monitor) -> list[Pipeline]:
        deviation = np.sqrt(np.maximum(moments.gram.diagonal(), 0) / moments.rows)
        offset, spread = scaling_from(self.job.scale, moments.low, moments.high, moments.mean, deviation)
        unscaled, columns = self._unscaled, self._unscaled.columns
        numbers = columns.level < 0
        offset, spread = np.where(numbers, offset, 0), np.where(numbers, spread, 1)
        first_of_each = np.searchsorted(columns.source, np.arange(len(unscaled.inputs)))
        scaling = Rescale(offset[first_of_each], spread[first_of_each])
        steps = tuple(scaling if isinstance(step, Rescale) else step for step in unscaled.steps)
        preparation = replace(unscaled, steps=steps)
        solve = partial(ridge_path, moments, offset, spread, [params["l2"] for params in self.job.grid])
        return [Pipeline(preparation, model) for model in stoppable(solve, len(spread), monitor)]


def _without_each(folds: Sequence[Moments], after: list[Moments]) -> Iterator[Moments]:
    """For each fold, those before it merged with those after it. `after` merges the last one, two, …"""
    yield after.pop()
    for before in accumulate(folds[:-1]):
        yield before + after.pop() if after else before
