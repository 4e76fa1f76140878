"""Each kind of model at its best, and what may be said of the winner once luck is allowed for."""

import math
from dataclasses import dataclass

import numpy as np

from mdlgui.engine.analysis.comparison import LEVEL, Lead, lead_between
from mdlgui.engine.analysis.contenders import Contender
from mdlgui.engine.base.arrays import Array
from mdlgui.engine.run.choosing import PLAINEST_FIRST, lowest
from mdlgui.engine.run.results import Results
from mdlgui.engine.schemes.forward import Forward


@dataclass(frozen=True)
class Standing:
    """One kind of model, with the `index` of its best candidate.

    It is `close` if it cannot be told from the winner. `wins` is the share of the bootstrap samples that
    one of its candidates won, NaN if there are none. It is not `finished` while it has splits to go.
    `remark` is its standing in a word or two. It was given so many `splits`: not all, if it was `stopped`.
    """

    model: str
    index: int
    close: bool
    wins: float
    finished: bool = True
    remark: str = ""
    splits: int = 0
    stopped: bool = False


def leaderboard(results: Results) -> list[Standing]:
    """Best first, by the criterion that chose. A kind that it could not score is left out."""
    losses, winner, candidates = losses_of(results), results.selected, results.candidates
    standings = []
    for model, own in results.kinds.items():
        if results.chosen_by == "cv":
            best = results.best_among(own)
        else:
            best = winner if own[winner] else lowest(np.where(own, losses, np.nan), candidates)
        if best is not None:
            wins = math.nan if results.luck is None else float(results.luck.wins[own].sum())
            finished = results.grids_done is None or candidates[best].entry < results.grids_done
            close, stopped = is_close(results, best), results.records[best].stopped_after
            splits = stopped or results.study.plan.count
            standings.append(
                Standing(model, best, close, wins, finished, _remark(results, best), splits, bool(stopped))
            )
    shown = results.losses(results.chosen_by)
    return sorted(standings, key=lambda one: (one.index != winner, not one.finished, shown[one.index]))


def losses_of(results: Results) -> Array:
    """(candidates,) values of the criterion that chose, with lower better."""
    return np.where(results.records.stopped_after, np.nan, results.losses(results.chosen_by))


def lead_over(results: Results, index: int) -> Lead:
    """What the gap between the winner and a candidate is worth."""
    return lead_between(Contender(results, results.selected, ""), Contender(results, index, ""))


def outscores_winner(results: Results, index: int) -> bool:
    """Under auto a candidate may have a better score than the winner, and lose by its finer loss."""
    losses = losses_of(results)
    return bool(losses[index] < losses[results.selected]) and lead_over(results, index) != "tie"


def is_close(results: Results, index: int) -> bool:
    """Whether the winner has no lead over a candidate that chance could not explain."""
    if index == results.selected:
        return True
    if results.luck is None:
        return False
    return lead_over(results, index) in ("tie", "chance") or outscores_winner(results, index)


def _remark(results: Results, index: int) -> str:
    if index == results.selected:
        return "best"
    if splits := results.records[index].stopped_after:
        return f"stopped after {splits} of {results.study.plan.count} splits"
    if not is_close(results, index):
        return ""
    return {"tie": "same score", "chance": "too close to call"}.get(lead_over(results, index), "better score")


def simplest_within_reach(results: Results) -> int:
    """The simplest candidate of the plainest kind that is within one standard error of the winner."""
    losses, winner = losses_of(results), results.selected
    reach = np.nan_to_num(results.scores.standard_error[winner]) * (1 + 1e-9) + results.score_rounding
    order = {model: position for position, model in enumerate(PLAINEST_FIRST)}

    def plainness(index: int) -> tuple[int, bool, int]:
        """Complexity is a rank within a sweep, so of the winner's kind only sweeps like its own count."""
        candidate, own = results.candidates[index], results.candidates[winner]
        unlike = (
            candidate.family == own.family and results.sweeps[candidate.entry] != results.sweeps[own.entry]
        )
        return order.get(candidate.family, len(order)), unlike, candidate.complexity

    near: list[int] = np.flatnonzero(losses <= losses[winner] + reach).tolist()
    return min([winner, *near], key=plainness)


def beats_guessing(results: Results) -> bool | None:
    """Whether the winner is better than guessing, beyond chance and beyond the luck of being picked.

    None where no rows were held out.
    """
    if results.luck is None:
        return None
    return max(results.luck.beats_guessing, results.luck.finer_beats_guessing) >= 1 - LEVEL


def only_finer_loss_beats_guessing(results: Results) -> bool:
    """With a rare class or a skewed target, a model can know much and yet have the score of a guess."""
    return (
        results.luck is not None and results.luck.beats_guessing < 1 - LEVEL and bool(beats_guessing(results))
    )


def corrected_score(results: Results) -> float:
    """The winner's validation score, made worse by as much as being picked has flattered it."""
    optimism = 0.0 if results.luck is None else results.luck.optimism
    return float(results.scores.validation[results.selected] + results.score.sign * optimism)


def expected_range(results: Results, expected: float) -> tuple[float, float]:
    """A 95% interval around the winner's expected score; NaN if nothing was held out.

    A few splits say little about their own spread, so it also takes the spread over resampled rows. A share
    of the rows gets Wilson's interval, which is not empty at 0. Any other loss is skewed, as a sum of
    squares is, and gets an interval that is even on a log scale.
    """
    luck, score, plan = results.luck, results.score, results.study.plan
    if luck is None or not math.isfinite(expected):
        return math.nan, math.nan
    error = float(np.fmax(luck.spread, results.scores.standard_error[results.selected]))
    t, loss = _student_t(max(luck.blocks - 1, 1)), max(score.shortfall(expected), 0.0)
    rows = float(min(results.data.rows, plan.count * plan.held_out))
    if results.data.classes and not score.needs_probabilities:
        loss = min(loss, 1.0)
        if error > 0 and 0 < loss < 1:
            rows = min(rows, loss * (1 - loss) / error**2)  # fewer, if rows of a group are alike
        centre = (loss + t**2 / (2 * rows)) / (1 + t**2 / rows)
        half = t * math.sqrt(loss * (1 - loss) / rows + (t / (2 * rows)) ** 2) / (1 + t**2 / rows)
        ends = max(min(centre - half, loss), 0.0), min(max(centre + half, loss), 1.0)
    else:
        # Few rows may happen to hold no large miss. Squares of normal noise vary by √2 times their mean.
        own = score.shortfall(results.records[results.selected].validation)
        least = math.sqrt(2 / rows) / (2 if score.name in ("rmse", "mae") else 1)
        factor = math.exp(min(t * max(error / own, least), 10)) if own > 0 else 1.0
        ends = loss / factor, loss * factor
    # The model delivered has learned from more rows than any split's, and may be better than they show.
    unseen = 0.5 if plan.scheme.name == Forward.name else plan.held_out / results.data.rows
    overfit = max(loss - score.shortfall(results.records[results.selected].train), 0.0) / 2
    best = max(ends[0] - min(overfit * unseen, loss - ends[0]), ends[0] / 2)
    low, high = sorted(map(score.shortfall, (best, ends[1])))
    return low, high


def _student_t(freedom: int) -> float:
    """Its 97.5% point by Fisher's series, which spares the first headline the import of scipy."""
    return sum(term / freedom**power for power, term in enumerate((1.960, 2.372, 2.823, 2.556, 1.590, 1.4)))
