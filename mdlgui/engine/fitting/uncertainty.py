"""The standard error of a validation score.

The mean of n independent scores has the standard error s / √n. Splits are independent only while they hold
out different rows: a hundred repeats of 10-fold cross-validation still test on the same N rows, and know
no more about new data than ten folds do. So n counts the splits only until every row has been held out
once, which takes k = N / held-out rows of them. Later splits reuse rows, which makes s² too small by a
factor that tends to (k − 1)/k. For J splits,

    standard error = s / √min(J, (k − 1) · J / (J − 1))

For one round of k-fold that is the usual s / √k, and with many repeats it tends to the s / √(k − 1) of Nadeau
and Bengio (2003). No estimate of this variance is unbiased (Bengio and Grandvalet, 2004), so
`tests/benchmarks/criteria.py` measures how often this one covers the true error.
"""

import math

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.schemes import Plan

FORMULA = (
    "The splits' standard deviation / √splits. Repeats add no new rows, so many splits count only as "
    "training rows / held-out rows."
)


def independent_splits(plan: Plan, splits: int) -> float:
    """How many independent scores the first `splits` of the Plan are worth.

    One round of F folds is worth F. Further splits hold out the same rows again, so J of them are
    worth (F − 1) J / (J − 1), which stays near F: repeats add no rows, and do not shrink the standard error.
    """
    one_round = plan.folds or len(plan.rows) / plan.mean_held_out
    return splits if splits <= one_round else (one_round - 1) * splits / (splits - 1)


def error_from_deviation(deviation: Array, plan: Plan, splits: int) -> Array:
    """The standard error of the mean of so many splits' scores, from their sample standard deviation."""
    return deviation / math.sqrt(independent_splits(plan, splits))


def standard_error(scores: Array, plan: Plan) -> Array:
    """Of the mean over the last axis, which follows the Plan's splits. NaN for a single split."""
    splits = scores.shape[-1]
    if splits < 2:
        return np.full(scores.shape[:-1], np.nan)
    with np.errstate(over="ignore", invalid="ignore"):
        return error_from_deviation(scores.std(axis=-1, ddof=1), plan, splits)
