"""How much a validation score owes to the seed, and how many fits each scheme needs."""

from dataclasses import replace

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.errors import InputError
from mdlgui.engine.base.monitor import Monitor
from mdlgui.engine.fitting.accumulator import ScoreAccumulator
from mdlgui.engine.fitting.cross_validation import cross_validator_for
from mdlgui.engine.run.results import Results
from mdlgui.engine.schemes import parse_scheme, plan_splits

SEEDS = 20


def scores_by_seed(results: Results, index: int, cv: str, monitor: Monitor) -> Array:
    """(SEEDS,) validation scores of one candidate under a scheme, with the rows shuffled by each seed."""
    job, scores = results.job(index), []
    for seed in range(SEEDS):
        monitor.advance(seed / SEEDS)
        experiment = replace(results.experiment, cv=cv, seed=seed, shuffle=True, repeats=1)
        accumulator = ScoreAccumulator(
            replace(job, plan=plan_splits(experiment, job.plan.rows), seed=seed), 1
        )
        for outcome in cross_validator_for(accumulator.job).split_scores(monitor.quiet()):
            accumulator.add(outcome)
        if not np.isfinite(score := accumulator.scores().validation[0]):
            raise InputError(f"{results.label(index)} has no score under {cv} with the seed {seed}.")
        scores.append(score)
    return np.array(scores)


def split_count(results: Results, cv: str) -> int | None:
    """None if these rows cannot be split in this way."""
    scheme, size = parse_scheme(cv)
    try:
        return scheme.count(results.study.plan.rows, size)
    except InputError:
        return None
