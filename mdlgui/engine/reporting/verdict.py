"""The answer in plain sentences."""

from dataclasses import dataclass

from mdlgui.engine.base.formatting import figure
from mdlgui.engine.reporting.picks import chooser_title, in_sentences, second_opinions
from mdlgui.engine.run.results import Results


@dataclass(frozen=True)
class Reason:
    topic: str
    text: str


@dataclass(frozen=True)
class Verdict:
    """The answer at three depths: a headline, one line under it, and the reasons behind "Why?"."""

    headline: str
    subline: str = ""
    reasons: tuple[Reason, ...] = ()


def verdict_of(results: Results) -> Verdict:
    first, *others = details(results) or [""]
    return Verdict(headline(results), first, tuple(Reason("", text) for text in others))


def headline(results: Results) -> str:
    best, score, alone = results.selected, results.score, len(results.candidates) == 1
    name = results.label(best)
    if results.stage == "validating":
        if "cv" not in results.choice:
            return "Training…"
        so_far = f"{score.title} {figure(results.scores.validation[best])}"
        return (
            f"After {results.splits_done:,} of {results.study.plan.count:,} splits, {name} leads ({so_far})."
        )
    if results.chosen_by == "cv":
        validation = f"{score.title} {figure(results.scores.validation[best])}"
        if alone:
            return f"{name} has a validation {score.title} of {figure(results.scores.validation[best])}."
        who = "The holdout" if results.study.plan.count == 1 else "Cross-validation"
        return f"{who} picks {name}{f': {validation}' if '(' in name else f' ({validation})'}."
    training = f"training {score.title} {figure(results.scores.train[best])}"
    if results.chosen_by is None or alone:
        return f"{name} was fitted to all rows, with no validation ({training})."
    return f"With no validation, {chooser_title(results.chosen_by)} picks {name} ({training})."


def details(results: Results) -> list[str]:
    """What the other criteria say, and how far the winner's score can be trusted."""
    if results.stage == "validating":
        return []
    best, score, choice, several = (
        results.selected,
        results.score,
        results.choice,
        len(results.candidates) > 1,
    )
    sentences = in_sentences(second_opinions(results))
    if choice.get("one_se", best) != best:
        sentences.append(
            f"The simplest model within one standard error is {results.label(choice['one_se'])}."
        )
    if "cv" in choice and score.sign * (results.scores.validation[best] - results.baseline.validation[0]) > 0:
        guess = "commonest class" if results.data.classes else "mean"
        sentences.append(
            f"Always predicting the {guess} does better ({figure(results.baseline.validation[0])})."
        )
    honest = []
    if results.data.test is not None:
        honest.append(f"on the test set its {score.title} is {figure(results.test[best])}")
    if results.nested is not None:
        honest.append(f"nested cross-validation estimates {figure(results.nested.score)}")
    if several and results.chosen_by == "cv":
        rest = "; " + " and ".join(honest) if honest else ", because it was picked as the best"
        sentences.append(f"The winner's own validation score is optimistic{rest}.")
    elif honest:
        joined = " and ".join(honest)
        sentences.append(f"{joined[0].upper()}{joined[1:]}.")
    return sentences


def verdict(results: Results) -> str:
    return " ".join([headline(results), *details(results)])
