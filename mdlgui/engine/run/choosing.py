"""Choosing among scored candidates. Lower is better here, and NaN is out of the running."""

from collections.abc import Sequence

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.run.candidates import Candidate

# Kinds of model, from the easiest to explain to the hardest. A kind that is not listed comes last.
PLAINEST_FIRST = (
    *("linear", "logistic", "least-squares", "perceptron", "lda", "naive-bayes", "qda", "polynomial", "tree"),
    *("splines", "gaussian-basis", "sigmoid-basis", "fourier-basis", "knn", "svm", "adaboost", "forest"),
    *("boosting", "network"),
)


COUNTS_MISTAKES = ("error", "accuracy")
# Under auto, the finer loss chooses among the candidates within so many standard errors of the best score.
STANDARD_ERRORS = {"error": 2, "accuracy": 2, "mse": 1, "rmse": 1, "r2": 1}


def as_good_as_best(losses: Array, negligible: float = 0.0) -> list[int]:
    """The candidates whose loss is the least, up to rounding and a `negligible` difference."""
    if not np.isfinite(losses).any():
        return []
    best = np.nanmin(losses)
    tied: list[int] = np.flatnonzero(losses <= best + 1e-12 * abs(best) + negligible).tolist()
    return tied


def tie_rank(candidate: Candidate) -> tuple[int, int]:
    """Ties go to the earlier grid and there to the simpler model."""
    return candidate.entry, candidate.complexity


def lowest(losses: Array, candidates: Sequence[Candidate], negligible: float = 0.0) -> int | None:
    """The best candidate."""
    tied = as_good_as_best(losses, negligible)
    if not tied:
        return None
    return int(min(tied, key=lambda at: tie_rank(candidates[at])))


def finest_of_best(losses: Array, finer: Array, candidates: Sequence[Candidate], margin: float) -> list[int]:
    """Of those within `margin` of the least loss, the ones with the least `finer` loss; the pick is first."""
    near = np.full(len(losses), np.nan)
    contenders = as_good_as_best(losses, margin)
    near[contenders] = finer[contenders]
    best = as_good_as_best(near) or as_good_as_best(losses)
    return sorted(best, key=lambda at: tie_rank(candidates[at]))


def within_one_standard_error(
    losses: Array, errors: Array, candidates: Sequence[Candidate], best: int
) -> int | None:
    """The simplest candidate of the winner's grid whose loss is within the winner's standard error.

    It stays in that grid because a tree and a polynomial have no common scale of simplicity.
    """
    if not np.isfinite(errors[best]):
        return None
    close: list[int] = np.flatnonzero(losses <= losses[best] + errors[best]).tolist()
    rivals = [at for at in close if candidates[at].entry == candidates[best].entry]
    return int(min(rivals, key=lambda at: candidates[at].complexity))
