"""Overfitting by its definition: h overfits if some h′ is worse in training and yet better on new data."""

from dataclasses import dataclass

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.formatting import significant
from mdlgui.engine.run.choosing import lowest
from mdlgui.engine.run.results import Results

SLIGHT = 0.05  # of the score on new data


@dataclass(frozen=True)
class Rival:
    """The candidate h′. `exact` if new data means the true distribution, and not the held-out rows."""

    index: int
    exact: bool


def new_data_scores(results: Results) -> tuple[Array, bool]:
    """(candidates,) scores on new data, and whether they are the true ones and not the validation's."""
    exact = results.data.truth is not None and results.score.name in ("mse", "error")
    return results.records.true_error if exact else results.scores.validation, exact


def rival_of(results: Results, index: int) -> Rival | None:
    """Of the candidates that prove that this one overfits, the best on new data."""
    scores, exact = new_data_scores(results)
    train, new = results.score.sign * results.scores.train, results.score.sign * scores
    margin = 1e-9 * abs(new[index])
    proves = (train > train[index] + 1e-9 * abs(train[index])) & (new < new[index] - margin)
    best = lowest(np.where(proves, new, np.nan), results.candidates)
    return None if best is None else Rival(best, exact)


def overfitting_text(results: Results, index: int) -> str:
    """The pair and its four numbers, or nothing if no candidate shows that this one overfits."""
    if (rival := rival_of(results, index)) is None:
        return ""
    title, train = results.score.title, results.scores.train
    new, _ = new_data_scores(results)
    slight = abs(new[index] - new[rival.index]) < SLIGHT * abs(new[index])
    return (
        f"This candidate {'barely ' * int(slight)}overfits: {results.label(rival.index)} has a worse "
        f"training {title} ({significant(train[rival.index])} against {significant(train[index])}), "
        f"yet a better {'true' if rival.exact else 'held-out'} one "
        f"({significant(new[rival.index])} against {significant(new[index])})."
    )
