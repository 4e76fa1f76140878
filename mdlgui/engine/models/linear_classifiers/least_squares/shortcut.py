"""Cross-validating least squares with one pass over the rows.

Each fold's Moments are summed once. A training part is the merger of the other folds, and its scaling
follows from the same Moments, so nothing is learned from the rows that are held out.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property, partial, reduce
from itertools import accumulate, chain, islice
from typing import cast

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.monitor import Monitor
from mdlgui.engine.base.stoppable import stoppable
from mdlgui.engine.data.preprocessing import Preprocessor, learn_preprocessor, scaling_from
from mdlgui.engine.fitting.cross_validation import Job, SplitScores, measure, shape_of, training_score
from mdlgui.engine.fitting.family import Failure
from mdlgui.engine.fitting.fit import BLOCK_VALUES, Fitted
from mdlgui.engine.models.linear_classifiers.least_squares.lit_pixels import Pack, PackScorer, packs_of
from mdlgui.engine.models.linear_classifiers.least_squares.moments import (
    MAX_SIDE,
    Moments,
    merges_folds,
    moments_of,
)
from mdlgui.engine.models.linear_classifiers.least_squares.ridge import ridge_path
from mdlgui.engine.models.linear_classifiers.model import LinearClassifier

PACK_ROWS = 400  # more light more pixels, and fewer make products too small


def ridge_shortcut(job: Job) -> "RidgeCrossValidator | None":
    """Gaps are imputed anew in each split, and with more inputs than rows XᵀX is the larger matrix."""
    gaps = job.data.x.dtype != np.uint8 and np.isnan(job.data.x).any()
    return (
        None if gaps or shape_of(job.data).inputs > min(job.data.rows, MAX_SIDE) else RidgeCrossValidator(job)
    )


@dataclass(eq=False)
class RidgeCrossValidator:
    """For data with no gaps. `whole` holds the Moments of all rows, once a round of folds has found them."""

    job: Job
    whole: Moments | None = field(default=None, init=False)

    def split_scores(self, monitor: Monitor) -> Iterator[SplitScores]:
        job, count = self.job, self.job.plan.count
        merging = merges_folds(job.plan.folds, len(self._unscaled.source))
        size, splits = job.plan.folds if merging else 1, iter(job.plan)
        ahead = iter(job.plan)
        for first in range(0, count, size):
            part, packs = monitor.part(first / count, (first + size) / count), []
            if merging:
                folds = [split.validation for split in islice(ahead, size)]
                trainings, packs = self._merged(folds, part.part(0, 0.3)), self._packs(folds, part)
            else:
                trainings = iter([self._moments(next(ahead).train, part.part(0, 0.3))])
            for at, (moments, split) in enumerate(zip(trainings, islice(splits, size), strict=True)):
                text = f"split {first + at + 1:,} of {count:,}"
                step = part.part(0.3, 1).part(at / size, (at + 1) / size, text)
                step.advance(0)
                fits = self._fits(moments, step)
                if packs:
                    others = list(chain(*packs[:at], *packs[at + 1 :]))
                    train = self._packed_score(fits, others, step.part(0.3, 0.8))
                else:
                    train, _ = training_score(job, fits, job.data.take(split.train), step.part(0.3, 0.8))
                held_out = job.data.take(split.validation)
                tally, outputs = measure(job, fits, held_out, step.part(0.8, 1), job.keep_outputs)
                yield SplitScores(train[:, None], job.score.value(tally)[:, None], tally, outputs)

    def refit(self, monitor: Monitor) -> list[Fitted | Failure]:
        return [*self._fits(self.whole or self._moments(slice(None), monitor), monitor)]

    def _packs(self, folds: list[Array], monitor: Monitor) -> list[list[Pack]]:
        """Each fold's images, or nothing where packing would not pay."""
        data, outputs = self.job.data, len(self.job.grid) * len(self.job.data.classes)
        if data.x.dtype != np.uint8 or len(folds) < 3 or len(folds[0]) < PACK_ROWS:
            return []
        step = min(PACK_ROWS, BLOCK_VALUES // outputs + 1)
        return [list(packs_of(data.x, data.y, rows, step, monitor)) for rows in folds]

    def _packed_score(self, fits: list[Fitted], packs: list[Pack], monitor: Monitor) -> Array:
        scorer = PackScorer([cast(LinearClassifier, fit.model) for fit in fits], fits[0].preprocessor)
        tallies = []
        for done, pack in enumerate(packs):
            monitor.advance(done / len(packs))
            tallies.append(self.job.tally(pack.y, scorer.outputs(pack)))
        return self.job.score.value(reduce(np.add, tallies))

    def _merged(self, held: list[Array], monitor: Monitor) -> Iterator[Moments]:
        """Per split of one round, the folds before it merged with the folds after it."""
        folds = [
            self._moments(rows, monitor.part(at / len(held), (at + 1) / len(held)))
            for at, rows in enumerate(held)
        ]
        after = list(accumulate(reversed(folds)))
        self.whole = after.pop()
        yield after.pop()
        for before in accumulate(folds[:-1]):
            yield before + after.pop() if after else before

    @cached_property
    def _unscaled(self) -> Preprocessor:
        """A level that a training part lacks is a constant column there, which gets no weight."""
        return learn_preprocessor(self.job.data.x, self.job.data.inputs, "none")

    def _moments(self, rows: Array | slice, monitor: Monitor) -> Moments:
        data = self.job.data
        x = data.x[rows] if data.x.dtype == np.uint8 else self._unscaled.transform(data.x[rows])
        return moments_of(x, data.y[rows], len(data.classes), monitor)

    def _fits(self, moments: Moments, monitor: Monitor) -> list[Fitted]:
        deviation = np.sqrt(np.maximum(moments.gram.diagonal(), 0) / moments.rows)
        offset, spread = scaling_from(self.job.scale, moments.low, moments.high, moments.mean, deviation)
        numbers = self._unscaled.level < 0
        offset, spread = np.where(numbers, offset, 0), np.where(numbers, spread, 1)
        preprocessor = replace(self._unscaled, offset=offset, spread=spread)
        solve = partial(ridge_path, moments, offset, spread, [params["l2"] for params in self.job.grid])
        return [Fitted(preprocessor, model) for model in stoppable(solve, len(spread), monitor)]
