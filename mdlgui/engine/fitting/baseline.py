"""The score of always predicting the training rows' mean, or their commonest class."""

from dataclasses import replace

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.monitor import Monitor
from mdlgui.engine.fitting.accumulator import ScoreAccumulator, Scores
from mdlgui.engine.fitting.cross_validation import Job, SplitScores


def baseline_scores(job: Job, monitor: Monitor) -> Scores:
    """Validation scores for one candidate, on the job's splits. The training score is on all rows."""
    y, classes = job.data.y, len(job.data.classes)

    def summed(rows: Array) -> Array:
        return np.bincount(rows, minlength=classes) if classes else np.asarray(rows.sum())

    def statistics(rows: Array, guess: Array) -> Array:
        return job.statistics(rows, np.broadcast_to(guess, (1, len(rows), *np.shape(guess))))

    total = summed(y)
    train = job.score.value(statistics(y, total / len(y)))[:, None]
    accumulator = ScoreAccumulator(replace(job, grid=[{}]), 1)
    if job.plan.leaves_one_out:
        accumulator.add(_left_out_singly(job, total, train))
    else:
        all_statistics = []
        for split in job.plan:
            monitor.check()
            held = y[split.validation]
            trained = total - summed(held) if job.plan.scheme.complementary else summed(y[split.train])
            all_statistics.append(statistics(held, trained / len(split.train))[0])
        if all_statistics:
            found = np.array([all_statistics])
            accumulator.add(SplitScores(train, job.score.value(found), found.sum(axis=1)))
    return replace(accumulator.scores(), train=train[0])


def _left_out_singly(job: Job, total: Array, train: Array) -> SplitScores:
    y, rest = job.data.y, job.data.rows - 1
    if job.data.classes:
        guesses = (total - np.eye(len(total))) / rest
        by_class = np.concatenate(
            [job.statistics(np.array([k]), g[None, None]) for k, g in enumerate(guesses)]
        )
        return SplitScores(train, job.score.value(by_class)[y][None], (total @ by_class)[None])
    guesses = (total - y) / rest
    # Each row is scored as if it were a candidate, against a target of 0.
    each = job.score.value(job.score.statistics(np.zeros(1), (guesses - y)[:, None]))
    return SplitScores(train, each[None], job.statistics(y, guesses[None]))
