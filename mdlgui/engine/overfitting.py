"""Overfitting by its definition: h overfits if some h′ is worse in training and yet better on new data."""

from dataclasses import dataclass

import numpy as np

from mdlgui.engine.results import Results
from mdlgui.engine.selection import lowest
from mdlgui.engine.verdict import figure


@dataclass(frozen=True)
class Rival:
    """The candidate h′. `exact` if new data means the true distribution, and not the held-out rows."""

    index: int
    exact: bool


def rival_of(results: Results, index: int) -> Rival | None:
    """Of the candidates that prove that this one overfits, the best on new data."""
    exact = results.data.truth is not None and results.score.name in ("mse", "error")
    train = results.score.sign * results.scores.train
    new = results.true_error if exact else results.score.sign * results.scores.validation
    margin = 1e-9 * abs(new[index])
    proves = (train > train[index] + 1e-9 * abs(train[index])) & (new < new[index] - margin)
    best = lowest(np.where(proves, new, np.nan), results.candidates)
    return None if best is None else Rival(best, exact)


def overfitting_text(results: Results, index: int) -> str:
    """The pair and its four numbers, or nothing if no candidate shows that this one overfits."""
    if (rival := rival_of(results, index)) is None:
        return ""
    title, train = results.score.title, results.scores.train
    new = results.true_error if rival.exact else results.scores.validation
    return (
        f"h = {results.label(index)} overfits{'' if rival.exact else ', judging by the held-out rows'}: "
        f"h′ = {results.label(rival.index)} has a worse training {title} "
        f"({figure(train[rival.index])} against {figure(train[index])}) but a better "
        f"{'true' if rival.exact else 'validation'} one "
        f"({figure(new[rival.index])} against {figure(new[index])})."
    )
