"""The answer in plain sentences, at three depths: a headline, one line under it, and the reasons."""

from dataclasses import dataclass

from mdlgui.engine.analysis.inspection.importances import quick_importances
from mdlgui.engine.analysis.leaderboard import (
    Standing,
    beats_guessing,
    lead_over,
    leaderboard,
    only_finer_loss_beats_guessing,
    simplest_within_reach,
)
from mdlgui.engine.base.formatting import plural, significant
from mdlgui.engine.base.monitor import SILENT, Monitor
from mdlgui.engine.reporting.expectation import expectation, finer_figures, loses_on_test_set
from mdlgui.engine.reporting.naming import (
    candidate_in_words,
    capitalised,
    has_log_target,
    kind_in_words,
    settings_in_effect,
)
from mdlgui.engine.reporting.picks import chooser_title, ties_of
from mdlgui.engine.reporting.reasons import Measured, Reason, fitted_rows, reasons_for, won_by_finer_loss
from mdlgui.engine.run.results import Results
from mdlgui.engine.steps.log_target import LogTarget

IMPORTANCE_SECONDS = 4.0
LIKELY = 0.8  # a winner that beats guessing in this share of the samples is in doubt, not dismissed
COUNTS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")


@dataclass(frozen=True)
class Verdict:
    headline: str
    subline: str = ""
    reasons: tuple[Reason, ...] = ()

    @property
    def answer(self) -> str:
        return f"{self.headline}. {self.subline}".strip()


def verdict_of(results: Results, measured: Measured | None = None, running: bool = True) -> Verdict:
    """It is quick, because it measures nothing itself. Without `measured` it gives no reasons."""
    if results.stage == "validating":
        return _so_far(results, running)
    standings = leaderboard(results)
    reasons = () if measured is None else reasons_for(results, standings, measured)
    return Verdict(_headline(results, standings), _subline(results, standings), reasons)


def full_verdict(results: Results, monitor: Monitor = SILENT) -> Verdict:
    """With the inputs that matter, where measuring them is quick. Call it on a worker."""
    worthwhile = len(results.data.inputs) > 1 and beats_guessing(results) is not False
    inputs = quick_importances(results, results.selected, IMPORTANCE_SECONDS, monitor) if worthwhile else None
    return verdict_of(results, Measured(inputs))


def _winner_in_words(results: Results) -> str:
    """Among several kinds the kind is the news, with any log target, and the degree of a plain curve."""
    winner = results.selected
    settings = settings_in_effect(results, winner)
    if len(results.kinds) > 1:
        others = [parameter for parameter in settings if parameter is not LogTarget.parameter]
        settings = others if [parameter.name for parameter in others] == ["degree"] else []
        said_later = won_by_finer_loss(results) or only_finer_loss_beats_guessing(results)
        if has_log_target(results, winner) and not said_later:
            settings.append(LogTarget.parameter)
    return candidate_in_words(results, winner, settings)


def _so_far(results: Results, running: bool) -> Verdict:
    if "cv" not in results.choice:
        return Verdict("Training…" if running else "Stopped before any model had a score")
    done = f"{results.splits_done:,} of {results.study.plan.count:,} splits"
    if results.grids_done:
        waiting = {c.family for c in results.candidates if c.entry >= results.grids_done}
        if finished := len(results.kinds) - len(waiting):
            done = f"{finished} of {len(results.kinds)} kinds of model"
        else:
            done = f"{results.grids_done} of {len(results.sweeps)} models"
    validation = significant(results.scores.validation[results.selected])
    score = f"{results.score.title} on held-out rows is {validation}"
    name = _winner_in_words(results)
    return Verdict(
        f"So far, {name} leads" if running else f"When stopped, {name} led", f"After {done}, its {score}."
    )


def _headline(results: Results, standings: list[Standing]) -> str:
    name, target = _winner_in_words(results), f"“{results.data.target}”"
    alone = len(results.candidates) == 1
    if results.chosen_by != "cv":
        if alone or results.chosen_by is None:
            return capitalised(f"{name} was fitted to {fitted_rows(results)}, with no validation")
        chooser = chooser_title(results.chosen_by)
        if ties := len(ties_of(results, results.chosen_by)):
            return f"{chooser} cannot separate {name} from {ties:,} other candidate{plural(ties)}"
        return f"{chooser} picks {name}"
    if results.luck is not None and not beats_guessing(results):
        chosen = won_by_finer_loss(results)  # another may have a better score
        if results.luck.beats_guessing >= LIKELY:
            best = "" if alone else " is chosen, but" if chosen else " scores best, but"
            return capitalised(f"{name}{best} may be no better than guessing")
        which = "the chosen model" if chosen else "even the best model"
        return capitalised(f"{name if alone else f'{which}, {name},'} is no better than guessing")
    if only_finer_loss_beats_guessing(results):
        if results.data.classes:
            return capitalised(f"{name} gives probabilities for {target} that beat guessing")
        return capitalised(f"{name} predicts {target} better than guessing, on a log scale")
    if alone and results.luck is not None and loses_on_test_set(results):
        return capitalised(f"{name} beats guessing in validation, but not on the test rows")
    if alone:
        return capitalised(f"{name} predicts {target}{' better than guessing' if results.luck else ''}")
    best = f"predicts {target} best"
    if won_by_finer_loss(results):  # another may have a better score
        best = f"is the best choice for {target}" if results.data.classes else f"{best} on a log scale"
    if len(standings) == 1:
        ties = len(results.tied_with_winner)
        best = best.replace(f" {target} ", " ")
        return capitalised(f"{name} {best}{f', level with {_count(ties)} more' if ties else ''}")
    close = [one for one in standings[1:] if one.close]
    ties = sum(lead_over(results, one.index) == "tie" for one in close)
    rivals, company = len(close) - ties, ""
    if ties:
        company = f"; {_count(ties)} other kind{plural(ties)} {'has' if ties == 1 else 'have'} the same score"
    elif rivals == len(standings) - 1 > 1:
        company = f", but all {_count(len(standings))} kinds are too close to call"
    elif rivals:
        company = f", with {_count(rivals)} close rival{plural(rivals)}"
    return capitalised(f"{name} {best}{company}")


def _count(number: int) -> str:
    return COUNTS[number] if number < len(COUNTS) else f"{number:,}"


def _subline(results: Results, standings: list[Standing]) -> str:
    sentences = [expectation(results)]
    if only_finer_loss_beats_guessing(results) and (finer := finer_figures(results)):
        sentences.append(finer)
    elif results.chosen_by == "cv" and len(standings) == 1 and results.data.truth is None:
        sentences.append("No other kind of model was tried.")
    elif beats_guessing(results):
        simplest = simplest_within_reach(results)
        if any(one.close and one.model == results.candidates[simplest].family for one in standings[1:]):
            sentences.append(
                capitalised(f"{kind_in_words(results, simplest)} is simpler, and about as good.")
            )
    return " ".join(sentences)


def advice(results: Results) -> str:
    """For the command line and Python. The window has a button in its place."""
    return "The model “auto” tries every suitable kind." if len(results.kinds) == 1 else ""


def verdict(results: Results) -> str:
    """All of it as one paragraph."""
    said = full_verdict(results)
    reasons = [reason.text for reason in said.reasons]
    return " ".join(filter(None, (said.answer, *reasons, advice(results))))
