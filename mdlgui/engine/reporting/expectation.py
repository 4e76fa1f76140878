"""The error to expect on new rows, in the target's own units and beside that of a guess."""

import math

import numpy as np

from mdlgui.engine.analysis.leaderboard import corrected_score
from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.formatting import figure
from mdlgui.engine.run.results import Results

FLATTERING = {"leak", "test-overlap", "duplicates", "groups", "time-order"}  # kinds of check


def about(value: float) -> str:
    """Two significant digits, which is as much as an estimate of error is good for."""
    return figure(float(f"{value:.2g}"), 2)


def guess_in_words(results: Results) -> str:
    return "guessing the commonest class" if results.data.classes else "guessing the mean"


def guess_score(results: Results) -> float:
    """Leaving out a row or two can tip the commonest class against them, so there all rows decide it.

    They also do where no row was held out.
    """
    tipped = results.data.classes and results.study.plan.tiny
    on_all_rows = tipped or not results.study.plan.count
    return float((results.baseline.train if on_all_rows else results.baseline.validation)[0])


def expectation(results: Results) -> str:
    """One sentence, from the most honest estimate that the run has."""
    winner, test = results.selected, results.data.test
    if test is not None and math.isfinite(results.records[winner].test):
        where = f"On the {test.rows:,} test rows"
        return _sentence(
            results, where, float(results.records[winner].test), _guess_on_test_set(results), test.y
        )
    if results.nested is not None:
        score = results.nested.score
    elif results.chosen_by == "cv":
        score = corrected_score(results)
    else:
        return "No rows were held out, so there is no estimate of its error on new ones."
    # Where the data itself is in doubt, or nothing went wrong yet, promise nothing about new rows.
    flattered = any(check.kind in FLATTERING for check in results.checks)
    flawless = score == (1 if results.score.higher_is_better else 0)
    where = "On held-out rows" if flattered or flawless else ""
    return _sentence(results, where, score, guess_score(results), results.data.y)


def _sentence(results: Results, where: str, score: float, guess: float, y: Array) -> str:
    name, title, guessing = results.score.name, results.score.title, guess_in_words(results)
    if name in ("error", "accuracy"):
        wrong, wrong_by_guess = (
            _percent(value if name == "error" else 1 - value) for value in (score, guess)
        )
        own = (
            f"{where} it gets {wrong} wrong" if where else f"Expect it to get about {wrong} of new rows wrong"
        )
        return f"{own}; {guessing} gets {wrong_by_guess} wrong."
    if results.data.classes:
        own = f"{where} its {title} is" if where else f"Expect a {title} of about"
        return f"{own} {about(score)}; guessing gives {about(guess)}."
    miss, by_guess = (_typical_miss(name, value, y) for value in (score, guess))
    own = f"{where} it is off by about" if where else "Expect to be off by about"
    if miss <= 1e-9 * by_guess:
        return f"It predicts the held-out rows exactly; {guessing} is off by {about(by_guess)}."
    return f"{own} {about(miss)}; {guessing} is off by {about(by_guess)}."


def _percent(share: float) -> str:
    return f"{float(f'{100 * min(max(share, 0), 1):.2g}'):g}%"


def _typical_miss(score_name: str, value: float, y: Array) -> float:
    """The root mean squared error, or with MAE the mean absolute one."""
    if score_name == "r2":
        return math.sqrt(max(1 - value, 0) * float(y.var()))
    return math.sqrt(value) if score_name == "mse" else value


def loses_on_test_set(results: Results) -> bool:
    """Whether guessing does at least as well there as the winner, whatever validation found."""
    if results.data.test is None:
        return False
    return bool(
        results.score.sign * (results.records[results.selected].test - _guess_on_test_set(results)) >= 0
    )


def _guess_on_test_set(results: Results) -> float:
    data, job = results.data, results.study.job([results.selected])
    assert data.test is not None
    guess = np.bincount(data.y, minlength=len(data.classes)) / data.rows if data.classes else data.y.mean()
    outputs = np.broadcast_to(guess, (1, data.test.rows, *np.shape(guess)))
    return float(results.score.value(job.statistics(data.test.y, outputs))[0])
