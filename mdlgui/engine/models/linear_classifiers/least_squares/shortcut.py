"""Cross-validating least squares with one pass over the rows.

Each fold's Moments are summed once. A training part is the merger of the other folds, and its scaling
follows from the same Moments, so nothing is learned from the rows that are held out.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from itertools import accumulate, islice, repeat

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
    """For data with no gaps. `whole` are the Moments of all rows, once the folds have given them."""

    job: Job
    whole: Moments | None = field(default=None, init=False)

    def split_scores(self, monitor: Monitor) -> Iterator[SplitScores]:
        job, count, cost = self.job, self.job.plan.count, self.job.cost()
        workers = workers_for(cost.seconds, count, cost.peak_bytes)
        merging = merges_folds(job.plan.folds, len(self._unscaled.columns))
        trainings = self._merged_folds(monitor.quiet(), workers) if merging else repeat(None, count)
        steps = (
            WorkItem(partial(self._scored, split, moments), 1 / count, job.split_text(number))
            for number, (split, moments) in enumerate(zip(job.plan, trainings, strict=True))
        )
        return side_by_side(steps, monitor, workers)

    def refit(self, monitor: Monitor) -> list[Pipeline | Failure]:
        return [*self._fits(self.whole or self._moments(slice(None), monitor), monitor)]

    def _merged_folds(self, monitor: Monitor, workers: int) -> Iterator[Moments]:
        """Those of each split's training rows: the folds before it, merged with the folds after it."""
        plan, splits = self.job.plan, iter(self.job.plan)
        for _ in range(plan.count // plan.folds):
            steps = (
                WorkItem(partial(self._moments, one.validation), 0) for one in islice(splits, plan.folds)
            )
            folds = list(side_by_side(steps, monitor, workers))
            after = list(accumulate(reversed(folds)))  # the last one, the last two, …
            self.whole = after.pop()
            yield after.pop()
            for before in accumulate(folds[:-1]):
                yield before + after.pop() if after else before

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
