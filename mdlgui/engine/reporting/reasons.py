"""The answer to "Why?": a few short paragraphs, each of which a student may copy as it stands."""

import math
from dataclasses import dataclass

import numpy as np

from mdlgui.engine.analysis.inspection.importances import Importances
from mdlgui.engine.analysis.leaderboard import (
    Standing,
    beats_guessing,
    corrected_score,
    is_close,
    plainest_rival,
)
from mdlgui.engine.base.formatting import plural, significant, with_error
from mdlgui.engine.criteria.criterion import Assessment
from mdlgui.engine.reporting.expectation import guess_in_words, guess_score
from mdlgui.engine.reporting.naming import candidate_in_words, in_a_list, kind_in_words
from mdlgui.engine.reporting.picks import Pick, count_scored, in_sentences, pick_of, second_opinions, ties_of
from mdlgui.engine.run.results import Results

MOST_NAMED = 3


@dataclass(frozen=True)
class Reason:
    topic: str
    text: str


@dataclass(frozen=True)
class Measured:
    """What takes a moment to work out, and is left unsaid until then."""

    inputs: Importances | None = None
    no_model_bits: float | None = None


def reasons_for(results: Results, standings: list[Standing], measured: Measured) -> tuple[Reason, ...]:
    # What a model does about as well as, or relies on, means little if it only won by luck.
    real = beats_guessing(results) is not False
    paragraphs = {
        "How it was chosen": _choice(results, standings),
        "What it beat": _rivals(results, standings) + _against_guessing(results),
        "A simpler choice": _simpler(results, standings) if real else [],
        "The error to expect": _honest_scores(results),
        "Inputs that matter": _inputs(measured.inputs) if real else [],
        "What the bits say": (_bits(results, measured.no_model_bits) if real else []) + _opinions(results),
    }
    return tuple(Reason(topic, " ".join(sentences)) for topic, sentences in paragraphs.items() if sentences)


def _validation(results: Results, index: int) -> str:
    """'MSE 0.261 ± 0.052'."""
    scores = results.scores
    return f"{results.score.title} {with_error(scores.validation[index], scores.standard_error[index])}"


def _choice(results: Results, standings: list[Standing]) -> list[str]:
    winner, count = results.selected, len(results.candidates)
    training = f"Its training {results.score.title} is {significant(results.scores.train[winner])}."
    if results.chosen_by is None or (count == 1 and results.chosen_by != "cv"):
        return [f"{results.label(winner)} was fitted to all rows, with no validation.", training]
    if results.chosen_by != "cv":
        return [f"With no validation, {pick_of(results, results.chosen_by).sentence}", training]
    if count == 1:
        return [f"It was the only candidate. On held-out rows it has {_validation(results, winner)}."]
    who = "The holdout" if results.study.plan.count == 1 else "Cross-validation"
    kinds = f" of {len(standings)} kinds" if len(standings) > 1 else ""
    sentences = [
        f"{who} picks {results.label(winner)}: {_validation(results, winner)} on rows that it was not "
        f"trained on, the best of {count:,} candidates{kinds}."
    ]
    if ties := ties_of(results, "cv"):
        sentences.append(f"It cannot separate this one from {len(ties):,} other{plural(len(ties))}.")
    return sentences


def _rivals(results: Results, standings: list[Standing]) -> list[str]:
    if results.chosen_by != "cv":
        return []
    if len(standings) == 1:
        return _runner_up(results)
    close = [one.index for one in standings[1:] if one.close]
    beaten = [one.index for one in standings[1:] if not one.close]
    sentences = []
    if close:
        sentences.append(f"Chance could explain its lead over {_with_gaps(results, close)}.")
    if beaten:
        sentences.append(f"It is clearly ahead of {_with_gaps(results, beaten)}.")
    often = sorted((one for one in standings if one.wins >= 0.05), key=lambda one: -one.wins)[:MOST_NAMED]
    if close and len(often) > 1:
        shares = in_a_list([f"{kind_in_words(results, one.index)} in {one.wins:.0%}" for one in often])
        sentences.append(f"When the held-out rows are resampled, the winner is {shares} of the samples.")
    return sentences


def _gap(results: Results, index: int) -> str:
    validation = results.scores.validation
    gap = abs(validation[index] - validation[results.selected])
    return "a tie" if gap <= 1e-12 * abs(validation[index]) else f"by {significant(gap, 2)}"


def _with_gaps(results: Results, indices: list[int]) -> str:
    named = [f"{kind_in_words(results, index)} ({_gap(results, index)})" for index in indices[:MOST_NAMED]]
    if more := len(indices) - len(named):
        named.append(f"{more} more kind{plural(more)}")
    return in_a_list(named)


def _runner_up(results: Results) -> list[str]:
    losses = results.score.sign * results.scores.validation
    losses[[results.selected, *ties_of(results, "cv")]] = np.nan
    if not np.isfinite(losses).any():
        return []
    second = int(np.nanargmin(losses))
    sure = "chance could explain" if is_close(results, second) else "is more than chance"
    return [f"It leads the next best, {results.label(second)}, {_gap(results, second)}, which {sure}."]


def _against_guessing(results: Results) -> list[str]:
    if (beaten := beats_guessing(results)) is None or not math.isfinite(guess := guess_score(results)):
        return []
    guessing = f"{guess_in_words(results)} ({results.score.title} {significant(guess)})"
    if beaten:
        return [f"It is clearly better than always {guessing}."]
    if results.score.sign * (results.scores.validation[results.selected] - guess) >= 0:
        return [f"Always {guessing} does at least as well."]
    return [f"Luck could explain its lead over always {guessing}."]


def _simpler(results: Results, standings: list[Standing]) -> list[str]:
    winner = results.selected
    if results.chosen_by != "cv":
        return []
    rival = plainest_rival(results, standings)
    index = results.choice.get("one_se", winner) if rival is None else rival.index
    if index == winner:
        return []
    same_kind = rival is None and len(standings) > 1
    return [
        f"The simplest {'of its kind' if same_kind else 'model'} within one standard error is "
        f"{candidate_in_words(results, index)} ({_validation(results, index)})."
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
    if sentences and results.score.name == "mse":
        sentences.append(
            f"The square root of an MSE is the typical miss, in the units of “{results.data.target}”."
        )
    return sentences


def _inputs(inputs: Importances | None) -> list[str]:
    if inputs is None or len(inputs.names) < 2:
        return []
    names = [f"“{name}”" for name in inputs.that_matter()]
    if not names:
        return ["No single input clearly matters: shuffling any one of them changes the score little."]
    return [f"Shuffling one input at a time shows that it relies most on {in_a_list(names[:MOST_NAMED])}."]


def _bits(results: Results, no_model_bits: float | None) -> list[str]:
    """The length of the winner's code. If it has none, that of the shortest two-part code."""
    winner = results.selected
    offers = (("mdl", winner), ("prequential", winner), ("mdl", results.choice.get("mdl")))
    for name, index in offers:
        if no_model_bits is None or index is None or name not in results.assessments:
            continue
        if isinstance(code := results.assessments[name][index], Assessment):
            model_bits, total = round(code.parts["model"]), round(code.total)
            how = f": {model_bits:,} for the model and {total - model_bits:,} for what it gets wrong"
            if name == "prequential":
                how = ", if the receiver trains it on the rows sent so far"
            model = "this model" if index == winner else candidate_in_words(results, index)
            return [
                f"Writing down “{results.data.target}” takes {no_model_bits:,.0f} bits with no model, and "
                f"{total:,} with {model}{how}."
            ]
    return []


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
