"""Leave-one-out for neighbours, without scoring every split's training rows against each other.

The held-out predictions are exactly those of refitting. Where leaving a row out changes nothing in the
preprocessing, one search among all the rows finds them; other rows get a fit and a query of their own.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.monitor import Monitor
from mdlgui.engine.fitting.cross_validation import (
    Job,
    PlainCrossValidator,
    SplitScores,
    measure,
    training_score,
)
from mdlgui.engine.fitting.family import Failure
from mdlgui.engine.fitting.pipeline import Pipeline, fit_grid
from mdlgui.engine.models.neighbours.search import Search
from mdlgui.engine.models.neighbours.sklearn_ties import MOST_ROWS
from mdlgui.engine.models.neighbours.voting import Neighbours

BLOCK_OUTPUTS = 2_000_000


@dataclass(frozen=True)
class NeighboursLeaveOneOut:
    """For a Job whose every k is less than its number of rows."""

    job: Job

    def split_scores(self, monitor: Monitor) -> Iterator[SplitScores]:
        job, data = self.job, self.job.data
        fits = [fit for fit in self.refit(monitor.quiet()) if isinstance(fit, Pipeline)]
        models = [fit.model for fit in fits if isinstance(fit.model, Neighbours)]
        train, notes = training_score(job, fits, data, monitor.part(0, 0.05))
        notes += (f"{job.family.title}: the training score is that of the fit to all rows.",)
        search = Search(models[0].x, data.y, max(model.k for model in models))
        apart = self._changes_preprocessing()
        per_row = (len(data.classes),) if data.classes else ()
        size = len(models) * max(len(data.classes), 1)
        step = max(1, min(64 if apart.all() else search.step, BLOCK_OUTPUTS // size))
        for start in range(0, data.rows, step):
            rows = np.arange(start, min(start + step, data.rows))
            part = monitor.part(0.05, 1).part(start / data.rows, (rows[-1] + 1) / data.rows)
            part.advance(0, f"split {start + 1:,} of {data.rows:,}")
            outputs, own_fit = np.empty((len(models), len(rows), *per_row)), apart[rows]
            if not own_fit.all():
                found = search.nearest(search.x[rows], part.quiet(), own=rows)
                for position, model in enumerate(models):
                    part.check()
                    outputs[position] = model.vote(found.row[:, : model.k], found.squared[:, : model.k])
                    own_fit |= found.contested[:, model.k - 1] & (data.rows - 1 <= MOST_ROWS)
            all_statistics = []
            for position, row in enumerate(rows.tolist()):
                part.check()
                if own_fit[position]:
                    outputs[:, position] = self._without(row, part.quiet())
                all_statistics.append(
                    job.statistics(data.y[row : row + 1], outputs[:, position : position + 1])
                )
            yield SplitScores(
                train[:, None],
                job.score.value(np.stack(all_statistics, axis=1)),
                np.sum(all_statistics, axis=0),
                outputs if job.keep_outputs else None,
                notes=notes,
            )

    def refit(self, monitor: Monitor) -> list[Pipeline | Failure]:
        return PlainCrossValidator(self.job).refit(monitor)

    def _changes_preprocessing(self) -> Array:
        """(rows,) bool: the rows without which the others might be prepared differently."""
        job, x = self.job, self.job.data.x
        categories = [position for position, item in enumerate(job.data.inputs) if item.levels]
        scaled = job.scale in ("standard", "minmax") and len(categories) < x.shape[1]
        changes = np.full(len(x), scaled or (x.dtype != np.uint8 and np.isnan(x).any()))
        for position in categories:
            _, level, counts = np.unique(x[:, position], return_inverse=True, return_counts=True)
            changes |= counts[level] == 1
        return changes

    def _without(self, row: int, monitor: Monitor) -> Array:
        """(candidates[, classes]) outputs for one row, from a fit to the others."""
        job, data = self.job, self.job.data
        others = data.take(np.delete(np.arange(data.rows), row))
        fits = fit_grid(job.family, job.grid, others, job.scale, job.seed, monitor)
        outputs = measure(job, fits, data.take(np.array([row])), monitor, keep=True)[1]
        assert outputs is not None
        return outputs[:, 0]
