"""The error to expect on new rows, in the target's own units and beside that of a guess."""

import math

import numpy as np

from mdlgui.engine.analysis.held_out import HeldOut, held_out
from mdlgui.engine.analysis.judged_rows import shown_outputs
from mdlgui.engine.analysis.leaderboard import corrected_score, expected_range
from mdlgui.engine.analysis.thresholds import Thresholds
from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.formatting import figure
from mdlgui.engine.run.choosing import COUNTS_MISTAKES
from mdlgui.engine.run.finer_losses import row_losses
from mdlgui.engine.run.results import Results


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
    """From the most honest estimate that the run has: the test set's, the nested or the corrected one."""
    winner, test = results.selected, results.data.test
    doubt = next((check for check in results.checks if check.flatters), None)
    but = f" That says little about new rows, as {doubt.brief}." if doubt and doubt.brief else ""
    if test is not None and math.isfinite(results.records[winner].test):
        score, guess = float(results.records[winner].test), _guess_on_test_set(results)
        spoiled = doubt is not None and doubt.kind in ("leak", "test-overlap")
        return _measured(results, f"On the {test.rows:,} test rows", score, guess, test.y) + but * spoiled
    if results.chosen_by != "cv" and results.nested is None:
        return "No rows were held out, so there is no estimate of its error on new ones."
    own, expected = results.records[winner].validation, corrected_score(results)
    if results.nested is not None:
        own = expected = results.nested.score
    guess, y = guess_score(results), results.data.y
    # Where the data itself is in doubt, or nothing went wrong yet, promise nothing about new rows.
    if doubt or results.score.shortfall(expected) <= 1e-18 * abs(results.score.shortfall(guess)):
        return _measured(results, "On held-out rows", own, guess, y) + but
    low, high = sorted(expected_range(results, expected), key=results.score.shortfall)
    if results.data.classes and results.score.name not in COUNTS_MISTAKES:
        low, high = sorted((low, high))
    likely = f" ({_figure(results, low, y)} to {_figure(results, high, y)})" if math.isfinite(high) else ""
    amount = _figure(results, expected, y)
    if results.score.name in COUNTS_MISTAKES:
        said = f"Expect it to get about {amount} of new rows wrong{likely}"
    else:
        said = f"Expect {_with_article(_measure(results))} of about {amount}{likely}"
    return f"{said}; {_guessing(results, guess, y)}."


def _measured(results: Results, where: str, score: float, guess: float, y: Array) -> str:
    """What did happen on some rows, whose targets are `y`."""
    if results.score.name in COUNTS_MISTAKES:
        said = f"it gets {_figure(results, score, y)} wrong"
    elif not results.data.classes and _miss(results, score, y) <= 1e-9 * _miss(results, guess, y):
        said = "it is exact"
    else:
        said = f"its {_measure(results)} is {_figure(results, score, y)}"
    return f"{where} {said}; {_guessing(results, guess, y)}."


def _guessing(results: Results, guess: float, y: Array) -> str:
    if results.score.name in COUNTS_MISTAKES:
        return f"guessing gets {_figure(results, guess, y)} wrong"
    guessing = "guessing" if results.data.classes else guess_in_words(results)
    return f"{guessing} gives {_figure(results, guess, y)}"


def _measure(results: Results) -> str:
    """What `_figure` is a figure of."""
    if results.data.classes:
        return results.score.title
    return "mean absolute error" if results.score.name == "mae" else "RMSE"


def _with_article(measure: str) -> str:
    return f"{'an' if measure == 'RMSE' else 'a'} {measure}"


def _figure(results: Results, value: float, y: Array) -> str:
    """A score as the share wrong, or in the target's own units, where it can be."""
    if results.score.name in COUNTS_MISTAKES:
        return _percent(results.score.shortfall(value))
    return about(value if results.data.classes else _miss(results, value, y))


def _percent(share: float) -> str:
    return f"{float(f'{100 * min(max(share, 0), 1):.2g}'):g}%"


def _miss(results: Results, value: float, y: Array) -> float:
    """The root mean squared error, or with MAE the mean absolute one."""
    if results.score.name == "r2":
        return math.sqrt(max(1 - value, 0) * float(y.var()))
    return math.sqrt(value) if results.score.name == "mse" else value


def kept_predictions(results: Results) -> HeldOut | None:
    """The winner's held-out predictions, if they can be had without training."""
    winner = results.selected
    return None if results.records[winner].held_out is None else held_out(results, winner)


def finer_figures(results: Results) -> str:
    """What shows the winner's worth where its score cannot: how it ranks a rare class, or its log error."""
    if (pooled := kept_predictions(results)) is None:
        return ""
    winner, y = results.selected, results.data.y[pooled.rows]
    if not results.data.classes:
        own = math.sqrt(row_losses(results.family(winner), None, pooled.outputs, y).mean())
        return f"On a log scale its RMSE is {about(own)}, and a guess's {about(float(np.log(y).std()))}."
    classes, sizes = np.unique(y, return_counts=True)
    rare = int(classes[sizes.argmin()])
    area = Thresholds.of(shown_outputs(results, winner, pooled.outputs)[:, rare], y == rare).roc_area
    return f"For the rare “{results.data.classes[rare]}” it has an AUC of {area:.2f}."


def loses_on_test_set(results: Results) -> bool:
    """Whether guessing does at least as well there as the winner, whatever validation found."""
    if results.data.test is None:
        return False
    return bool(
        results.score.sign * (results.records[results.selected].test - _guess_on_test_set(results)) >= 0
    )


def _guess_on_test_set(results: Results) -> float:
    data, job = results.data, results.job(results.selected)
    assert data.test is not None
    guess = np.bincount(data.y, minlength=len(data.classes)) / data.rows if data.classes else data.y.mean()
    outputs = np.broadcast_to(guess, (1, data.test.rows, *np.shape(guess)))
    return float(results.score.value(job.statistics(data.test.y, outputs))[0])
