"""The answer to "Why?": a few short paragraphs, each of which a student may copy as it stands."""

import math
from dataclasses import dataclass

import numpy as np

from mdlgui.engine.analysis.comparison import Lead
from mdlgui.engine.analysis.contenders import Contender, gap_between
from mdlgui.engine.analysis.inspection.importances import Importances
from mdlgui.engine.analysis.leaderboard import (
    Standing,
    beats_guessing,
    corrected_score,
    expected_range,
    lead_over,
    losses_of,
    only_finer_loss_beats_guessing,
    outscores_winner,
    simplest_within_reach,
)
from mdlgui.engine.base.formatting import plural, significant, with_error
from mdlgui.engine.reporting.bits import bits_in_words
from mdlgui.engine.reporting.expectation import (
    about,
    finer_figures,
    guess_in_words,
    guess_score,
    kept_predictions,
)
from mdlgui.engine.reporting.naming import candidate_in_words, has_log_target, in_a_list, kind_in_words
from mdlgui.engine.reporting.picks import Pick, count_scored, in_sentences, pick_of, second_opinions
from mdlgui.engine.run.choosing import STANDARD_ERRORS, as_good_as_best
from mdlgui.engine.run.results import Results

MOST_NAMED = 3
# By whether the rivals have the better score, and by what the gap is worth.
LEADS: dict[tuple[bool, Lead], str] = {
    (True, "clear"): "Its score is clearly worse than that of {}.",
    (True, "unconfirmed"): "On every split its score is worse than that of {}.",
    (True, "chance"): "It scores worse than {}, but that could be chance.",
    (False, "tie"): "It has the same score as {}.",
    (False, "chance"): "Chance could explain its lead over {}.",
    (False, "clear"): "It is clearly ahead of {}.",
    (False, "unconfirmed"): "On every split it is ahead of {}, by amounts too uneven for a t-test.",
}


@dataclass(frozen=True)
class Reason:
    topic: str
    text: str


@dataclass(frozen=True)
class Measured:
    """What takes a moment to work out, and is left unsaid until then."""

    inputs: Importances | None = None


def reasons_for(results: Results, standings: list[Standing], measured: Measured) -> tuple[Reason, ...]:
    # What a model does about as well as, or relies on, means little if it only won by luck.
    real = beats_guessing(results) is not False
    paragraphs = {
        "How it was chosen": _choice(results, standings),
        "What it beat": _rivals(results, standings) + _against_guessing(results),
        "A simpler choice": _simpler(results) if real else [],
        "The error to expect": _honest_scores(results),
        "Inputs that matter": _inputs(measured.inputs)
        if real and not only_finer_loss_beats_guessing(results)
        else [],
        "What the bits say": bits_in_words(results) + _opinions(results),
    }
    return tuple(Reason(topic, " ".join(sentences)) for topic, sentences in paragraphs.items() if sentences)


def fitted_rows(results: Results) -> str:
    return "all rows" if results.data.test is None else f"the {results.data.rows:,} training rows"


def won_by_finer_loss(results: Results) -> bool:
    """Whether the score alone would not have made it the only winner."""
    winner = results.selected
    if not results.weighs_finer_losses or math.isnan(results.records[winner].finer_loss):
        return False
    losses = losses_of(results)
    no_worse = np.flatnonzero(losses <= losses[winner] + 1e-12 * abs(losses[winner])).tolist()
    return bool(set(no_worse) - {winner, *results.tied_with_winner})


def _validation(results: Results, index: int) -> str:
    """'MSE 0.261 ± 0.052'."""
    scores = results.scores
    return f"{results.score.title} {with_error(scores.validation[index], scores.standard_error[index])}"


def _choice(results: Results, standings: list[Standing]) -> list[str]:
    winner, count = results.selected, len(results.candidates)
    training = f"Its training {results.score.title} is {significant(results.scores.train[winner])}."
    if results.chosen_by is None or (count == 1 and results.chosen_by != "cv"):
        return [
            f"{results.label(winner)} was fitted to {fitted_rows(results)}, with no validation.",
            training,
        ]
    if results.chosen_by != "cv":
        return [f"With no validation, {pick_of(results, results.chosen_by).sentence}", training]
    if count == 1:
        return [f"It was the only candidate. On held-out rows it has {_validation(results, winner)}."]
    who = "The holdout" if results.study.plan.count == 1 else "Cross-validation"
    kinds = f" of {len(standings)} kinds" if len(standings) > 1 else ""
    score = f"{_validation(results, winner)} on rows that it was not trained on"
    picks = f"{who} picks {results.label(winner)}: {score}"
    sentences = [f"{picks}, the best of {count:,} candidates{kinds}."]
    if won_by_finer_loss(results):
        sentences = [f"{picks}.", f"Of {count:,} candidates{kinds}, {_finer_choice(results)}."]
    if has_log_target(results, winner):
        sentences.append(f"It is fitted to the logarithm of “{results.data.target}”.")
    if ties := results.tied_with_winner:
        sentences.append(f"It cannot separate this one from {len(ties):,} other{plural(len(ties))}.")
    if (calibration := results.records[winner].calibration) and calibration.gain is not None:
        sentences.append("Its probabilities are calibrated on the held-out rows.")
    return sentences


def _finer_choice(results: Results) -> str:
    assert results.best_score is not None
    near, how = len(as_good_as_best(losses_of(results), results.margin)), "share"
    if results.margin:
        errors = "one standard error" if STANDARD_ERRORS[results.score.name] == 1 else "two standard errors"
        how = f"are within {errors} of"
    why = "it is best on a log scale, where the few largest values do not decide"
    if results.data.classes:
        bits = significant(results.records[results.selected].finer_loss, 3)
        why = f"its probabilities for the held-out rows cost the fewest bits: {bits} a row"
    best = significant(results.scores.validation[results.best_score])
    return f"{near:,} {how} the best score ({best}). Among those, {why}"


def _rivals(results: Results, standings: list[Standing]) -> list[str]:
    if results.chosen_by != "cv":
        return []
    if len(standings) == 1:
        return _runner_up(results)
    alike: dict[tuple[bool, Lead], list[int]] = {}
    for one in standings[1:]:
        key = outscores_winner(results, one.index), lead_over(results, one.index)
        alike.setdefault(key, []).append(one.index)
    sentences = [text.format(_with_gaps(results, alike[key])) for key, text in LEADS.items() if key in alike]
    if stopped := sum(one.stopped for one in standings):
        sentences.append(f"Auto stopped {stopped} kind{plural(stopped)} early, for being clearly behind.")
    often = [one for one in standings if one.close and one.wins >= 0.05]
    if len(often) > 1:
        often = sorted(often, key=lambda one: -one.wins)[:MOST_NAMED]
        shares = in_a_list([f"{kind_in_words(results, one.index)} in {one.wins:.0%}" for one in often])
        sentences.append(f"When the held-out rows are resampled, the winner is {shares} of the samples.")
    return sentences


def _gap(results: Results, index: int) -> str:
    gap = gap_between(Contender(results, index, ""), Contender(results, results.selected, ""))
    return f"by {significant(abs(gap), 2)}"


def _with_gaps(results: Results, indices: list[int]) -> str:
    named = [
        kind_in_words(results, index)
        + ("" if lead_over(results, index) == "tie" else f" ({_gap(results, index)})")
        for index in indices[:MOST_NAMED]
    ]
    if more := len(indices) - len(named):
        named.append(f"{more} more kind{plural(more)}")
    return in_a_list(named)


def _runner_up(results: Results) -> list[str]:
    losses = results.losses("cv")
    losses[[results.selected, *as_good_as_best(losses, results.score_rounding)]] = np.nan
    if not np.isfinite(losses).any():
        return []
    second = int(np.nanargmin(losses))
    if losses[second] <= losses_of(results)[results.selected]:
        return []
    worth = {"clear": "is more than chance", "unconfirmed": "holds on every split"}
    sure = worth.get(lead_over(results, second), "chance could explain")
    return [f"It leads the next best, {results.label(second)}, {_gap(results, second)}, which {sure}."]


def _against_guessing(results: Results) -> list[str]:
    if (beaten := beats_guessing(results)) is None or not math.isfinite(guess := guess_score(results)):
        return []
    guessing = f"{guess_in_words(results)} ({results.score.title} {significant(guess)})"
    if only_finer_loss_beats_guessing(results):
        why = "the few largest values decide it. On a log scale it is clearly better"
        if results.data.classes:
            why = "a rare class is seldom the likeliest. Its probabilities cost clearly fewer bits"
        return [f"That score does not set it apart from always {guessing}, since {why}."]
    if beaten:
        return [f"It is clearly better than always {guessing}."]
    if results.score.sign * (results.scores.validation[results.selected] - guess) >= 0:
        return [f"Always {guessing} does at least as well."]
    return [f"Luck could explain its lead over always {guessing}."]


def _simpler(results: Results) -> list[str]:
    if results.chosen_by != "cv" or (index := simplest_within_reach(results)) == results.selected:
        return []
    return [
        f"The simplest model within one standard error is {candidate_in_words(results, index)} "
        f"({_validation(results, index)})."
    ]


def _honest_scores(results: Results) -> list[str]:
    winner, title, sentences = results.selected, results.score.title, []
    if results.chosen_by == "cv" and len(results.candidates) > 1:
        own, corrected = significant(results.scores.validation[winner]), significant(corrected_score(results))
        allowed = "" if results.luck is None else f"; allowing for that, its {title} is {corrected}"
        if allowed and own == corrected:
            allowed = ", though here by too little to show"
        sentences.append(f"The winner's own score is optimistic, because it was picked as the best{allowed}.")
    if results.nested is not None:
        sentences.append(f"Nested cross-validation estimates {significant(results.nested.score)}.")
    if results.data.test is not None:
        sentences.append(f"On the test set its {title} is {significant(results.records[winner].test)}.")
    elif results.nested is None and not any(check.flatters for check in results.checks):
        low, high = expected_range(results, corrected_score(results))
        if low < high:
            sentences.append(
                f"A 95% interval for its {title} is {significant(low, 3)} to {significant(high, 3)}."
            )
    if not results.data.classes and results.chosen_by == "cv":
        sentences += _misses(results)
    return sentences


def _misses(results: Results) -> list[str]:
    """A few large misses can make the RMSE several times the typical one."""
    sentences = []
    if results.score.name == "mse":
        dated = results.data.origin is not None and results.data.origin.dated
        units = "days" if dated else f"the units of “{results.data.target}”"
        sentences.append(f"The RMSE is the square root of the MSE, in {units}.")
    if (pooled := kept_predictions(results)) is not None:
        median = float(np.median(np.abs(pooled.outputs - results.data.y[pooled.rows])))
        if median > 1e-9 * results.data.y.std():
            sentences.append(f"Half of its held-out misses are under about {about(median)}.")
    if results.on_log_scale and (finer := finer_figures(results)):
        sentences.append(finer)
    return sentences


def _inputs(inputs: Importances | None) -> list[str]:
    if inputs is None or len(inputs.names) < 2:
        return []
    names = [f"“{name}”" for name in inputs.that_matter()]
    if not names:
        return ["No single input clearly matters: chance could explain what shuffling it does to the score."]
    return [f"Shuffling one input at a time shows that it relies most on {in_a_list(names[:MOST_NAMED])}."]


def _opinions(results: Results) -> list[str]:
    """Of the criteria that scored only some candidates, MDL and the evidence speak, unless asked for."""
    picks = second_opinions(results)
    if results.experiment.criteria is None:
        picks = [pick for pick in picks if _worth_saying(results, pick)]
    return in_sentences(picks)


def _worth_saying(results: Results, pick: Pick) -> bool:
    if pick.name == "evidence":
        return pick.status != "partial"
    return pick.name == "mdl" or count_scored(results, pick.name) == len(results.candidates)
