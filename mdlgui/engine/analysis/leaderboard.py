"""Each kind of model at its best, and what may be said of the winner once luck is allowed for."""

import math
from dataclasses import dataclass

import numpy as np

from mdlgui.engine.analysis.comparison import LEVEL, compare
from mdlgui.engine.analysis.contenders import Contender
from mdlgui.engine.base.arrays import Array
from mdlgui.engine.criteria import CRITERIA
from mdlgui.engine.run.choosing import PLAINEST_FIRST, lowest
from mdlgui.engine.run.results import Results

ENOUGH_BLOCKS = 20  # with fewer, losing every bootstrap sample is no surprise


@dataclass(frozen=True)
class Standing:
    """One kind of model, with the `index` of its best candidate.

    It is `close` if it cannot be told from the winner. `wins` is the share of the bootstrap samples that
    one of its candidates won, NaN if there are none. It is not `finished` while it has splits to go.
    """

    model: str
    index: int
    close: bool
    wins: float
    finished: bool = True


def leaderboard(results: Results) -> list[Standing]:
    """Best first, by the criterion that chose. A kind that it could not score is left out."""
    losses, winner, candidates = losses_of(results), results.selected, results.candidates
    models = np.array([candidate.family for candidate in candidates])
    standings = []
    for model in dict.fromkeys(models.tolist()):
        own = models == model
        best = winner if own[winner] else lowest(np.where(own, losses, np.nan), candidates)
        if best is not None:
            wins = math.nan if results.luck is None else float(results.luck.wins[own].sum())
            finished = results.grids_done is None or candidates[best].entry < results.grids_done
            standings.append(Standing(model, best, is_close(results, best), wins, finished))
    return sorted(standings, key=lambda one: (one.index != winner, not one.finished, losses[one.index]))


def losses_of(results: Results) -> Array:
    """(candidates,) values of the criterion that chose, with lower better."""
    name = results.chosen_by
    if name is None or name == "cv":
        return results.score.sign * results.scores.validation
    return (-1 if CRITERIA[name].higher_is_better else 1) * results.totals(name)


def is_close(results: Results, index: int) -> bool:
    """Whether chance could explain the winner's lead over a candidate.

    It could if the candidate draws level in some bootstrap samples, or if the corrected t-test says so.
    On few splits that test misses even a tenfold gap, so it cannot save one that lost every sample.
    """
    if index == results.selected:
        return True
    if results.luck is None:
        return False
    level = results.luck.level_with_winner[index]
    if level >= LEVEL:
        return True
    if level == 0 and results.luck.blocks >= ENOUGH_BLOCKS:
        return False
    test = compare(Contender(results, results.selected, ""), Contender(results, index, ""))
    return not isinstance(test, str) and test.corrected.p >= LEVEL


def plainest_rival(results: Results, standings: list[Standing]) -> Standing | None:
    """The plainest kind that is within one standard error of the winner, unless that is the winner's own."""
    scores, winner = results.scores, results.selected
    reach = np.nan_to_num(scores.standard_error[winner]) * (1 + 1e-9)
    good = [
        one
        for one in standings
        if one.close and abs(scores.validation[one.index] - scores.validation[winner]) <= reach
    ]
    order = {model: position for position, model in enumerate(PLAINEST_FIRST)}
    plainest = min(good, key=lambda one: order.get(one.model, len(order)), default=None)
    return None if plainest is None or plainest.index == winner else plainest


def beats_guessing(results: Results) -> bool | None:
    """Whether the winner is better than guessing, beyond chance and beyond the luck of being picked.

    None where no rows were held out.
    """
    return None if results.luck is None else results.luck.beats_guessing >= 1 - LEVEL


def corrected_score(results: Results) -> float:
    """The winner's validation score, made worse by as much as being picked has flattered it."""
    optimism = 0.0 if results.luck is None else results.luck.optimism
    return float(results.scores.validation[results.selected] + results.score.sign * optimism)
