"""Learning curves: one candidate's scores against the number of rows it is trained on.

Each split's training rows are shuffled once and the first so many are used, in the way of
scikit-learn's learning_curve(shuffle=True, random_state=seed).
"""

from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.monitor import SILENT, Monitor
from mdlgui.engine.fitting.cross_validation import measure, shape_of, training_score
from mdlgui.engine.fitting.family import Failure
from mdlgui.engine.run.results import Results
from mdlgui.engine.schemes import Plan, plan_of
from mdlgui.engine.schemes.kfold import KFold

MOST_SPLITS = 10
STAND_IN_FOLDS = 5
EVEN_UP_TO = 2000  # training rows; above it the sizes grow by a factor, which costs less and shows more


@dataclass(frozen=True, eq=False)
class LearningCurve:
    """`train` and `validation` are (sizes, splits); NaN at a size in `failures`, which maps it to why."""

    plan: Plan
    sizes: Array
    train: Array
    validation: Array
    failures: dict[int, str]
    notes: tuple[str, ...]


def plan_for(results: Results) -> Plan:
    """The run's splits, or plain folds where it has none, or ones too small to score."""
    plan = results.study.plan
    if plan.count and (plan.scheme.name == "forward" or not plan.tiny):
        return plan
    folds = min(STAND_IN_FOLDS, len(plan.rows.group_sizes))
    return plan_of(KFold(), folds, plan.rows, results.experiment.seed)


def sizes_for(plan: Plan) -> Array:
    most = plan.trained
    if most <= EVEN_UP_TO:
        sizes = np.arange(1, 11) * most // 10
    else:
        sizes = np.array([*(float(f"{size:.2g}") for size in np.geomspace(100, most, 8)[:-1]), most])
    return np.unique(sizes.clip(min(2, most)).astype(int))


def seconds_to_learn(results: Results, index: int) -> float:
    job, plan, shape = results.job(index), plan_for(results), shape_of(results.data)
    each = [
        job.family.cost(replace(shape, rows=size), job.grid, 0).seconds for size in sizes_for(plan).tolist()
    ]
    return sum(each) * min(plan.count, MOST_SPLITS)


def learning_curve(results: Results, index: int, monitor: Monitor = SILENT) -> LearningCurve:
    job, plan, data = results.job(index), plan_for(results), results.data
    sizes, count = sizes_for(plan), min(plan.count, MOST_SPLITS)
    train, validation = np.full((2, len(sizes), count), np.nan)
    edges = np.append(0, np.cumsum(sizes)) / sizes.sum()
    random = np.random.RandomState(results.experiment.seed)
    failures: dict[int, str] = {}
    notes = [f"{plan.description}{f': the first {count} splits' if count < plan.count else ''}."]
    for number, split in enumerate(islice(plan, count)):
        order, held = random.permutation(split.train), data.take(split.validation)
        for position, size in enumerate(sizes.tolist()):
            if size in failures:
                continue
            begin, end = (number + edges[position : position + 2]) / count
            step = monitor.part(begin, end, f"split {number + 1} of {count}, {size:,} rows")
            step.advance(0)
            rows = data.take(order[:size])
            fits = job.fit(rows, step.part(0, 0.8))
            if isinstance(fits[0], Failure):
                failures[size] = fits[0].reason
                train[position] = validation[position] = np.nan
                continue
            (train[position, number],), sampled = training_score(job, fits, rows, step.part(0.8, 0.9))
            validation[position, number] = job.score.value(measure(job, fits, held, step.part(0.9, 1))[0])[0]
            if sampled:
                notes.append("At the larger sizes the training score is measured on a sample of the rows.")
    return LearningCurve(plan, sizes, train, validation, failures, tuple(dict.fromkeys(notes)))
