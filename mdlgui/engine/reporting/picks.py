"""What each criterion has to say about a run, in words.

A criterion picks only among the candidates that it scored, and only if it can tell them apart. Whatever
reports a criterion's pick, in the window, a report or the terminal, takes its words from here.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.criteria import CRITERIA
from mdlgui.engine.criteria.compression import COMPRESSION
from mdlgui.engine.criteria.criterion import Unavailable
from mdlgui.engine.reporting.bits import across_kinds, mdl_pick_in_words
from mdlgui.engine.run.choosing import as_good_as_best
from mdlgui.engine.run.results import Results

Status: TypeAlias = Literal["chose", "agrees", "disagrees", "tied", "partial", "silent"]

CHOOSERS = ("cv", "one_se", *CRITERIA)


@dataclass(frozen=True)
class Pick:
    """`index` is None if it has no pick worth the name. `status` is one of:

    chose      it chose the winner
    agrees     its pick is the winner
    disagrees  it scored the winner, and prefers another
    tied       it cannot separate several best candidates
    partial    it scored one candidate only, or not the winner
    silent     it scored nothing; `sentence` says why

    `brief` is a few words to follow the title. `remark` limits the pick, for a table that shows the pick.
    """

    name: str
    title: str
    index: int | None
    status: Status
    brief: str
    sentence: str
    remark: str = ""
    caution: str = ""


def chooser_title(name: str) -> str:
    """The name of a key of `Results.choice`."""
    special = {"cv": "Cross-validation", "one_se": "One standard error", "evidence": "Evidence"}
    return special.get(name) or CRITERIA[name].title


def title_in(results: Results, name: str) -> str:
    """Among several kinds of model, "MDL" means their Compression, and the two-part code goes by its name."""
    return "Two-part code" if name == "mdl" and across_kinds(results) else chooser_title(name)


def short_title(name: str) -> str:
    return {"cv": "CV", "one_se": "1 s.e."}.get(name) or chooser_title(name).removesuffix(" MDL")


def distances(results: Results, name: str) -> Array:
    """(candidates,) how far each is behind the best by this criterion."""
    values = results.losses(name)
    return values - np.nanmin(values) if np.isfinite(values).any() else values


def picked(results: Results, name: str) -> list[int]:
    """The candidates to mark as its choice: its pick and any that it cannot separate from that, or none."""
    index = pick_of(results, name).index
    return [] if index is None else [index, *ties_of(results, name)]


def count_scored(results: Results, name: str) -> int:
    return int(np.isfinite(results.losses(name)).sum()) if name in results.choice else 0


def ties_of(results: Results, name: str) -> list[int]:
    """The other candidates that it cannot separate from its pick."""
    if name not in results.choice or name == "one_se":
        return []
    if name == "cv":
        return results.tied_with_winner
    level = as_good_as_best(results.losses(name), CRITERIA[name].resolution)
    return results.others(level, results.choice[name])


def pick_of(results: Results, name: str) -> Pick:
    """For any of CHOOSERS."""
    title = title_in(results, name)
    if name not in results.choice:
        reason = why_silent(results, name)
        return Pick(name, title, None, "silent", "has no value", reason, reason)
    index, count = results.choice[name], len(results.candidates)
    scored, label = count_scored(results, name), results.label(index)
    coverage = f"scored {scored:,} of {count:,}"
    caution = _caution(results, name)
    remark = f"It {coverage} candidates." if scored < count else ""
    among = f", among the {scored:,} of {count:,} candidates that it scored" if scored < count else ""
    ties = ties_of(results, name)
    status: Status
    if scored == 1 < count:
        remark = f"It {coverage} candidates, so it has nothing to compare."
        sentence = f"{_subject([title])} {coverage} candidates, so it has nothing to compare."
        return Pick(name, title, None, "partial", coverage, sentence, remark, caution)
    if ties:
        remark = f"It cannot separate {len(ties) + 1:,} candidates. {remark}".strip()
    if not math.isfinite(results.losses(name)[results.selected]):
        status, brief = "partial", coverage
        said = f"{coverage} candidates, and not the winner"
        if not ties:
            said += f"; among those it picks {label}"
    elif ties:
        status, brief = "tied", f"cannot separate {len(ties) + 1:,} candidates"
        said = _cannot_separate(results, [index, *ties])
    elif name == results.chosen_by:
        status, brief, said = "chose", f"picks {label}", f"picks {label}{among}"
    elif index == results.selected:
        status, brief, said = "agrees", "agrees", f"agrees{among}"
    else:
        status, brief, said = "disagrees", f"picks {label}", f"picks {label}{among}"
    return Pick(name, title, index, status, brief, f"{_subject([title])} {said}.", remark, caution)


def compression_pick(results: Results) -> Pick:
    """MDL's among several kinds of model. While their bits are being counted it has none."""
    found = results.compression
    if (
        found is None
        or len(found.lengths) < 2
        or (results.stage != "done" and len(found.lengths) < len(results.kinds))
    ):
        reason = "It has not been computed." if results.stage == "done" else "It is still to come."
        return Pick(COMPRESSION, "MDL", None, "silent", "has no value", reason, reason)
    status: Status = "agrees" if found.pick == results.selected else "disagrees"
    brief = "no model" if found.pick is None else results.family(found.pick).title
    remark = "No model makes the message shorter." if found.pick is None else "Of each kind's best."
    return Pick(COMPRESSION, "MDL", found.pick, status, brief, mdl_pick_in_words(results, found), remark)


def _cannot_separate(results: Results, tied: list[int]) -> str:
    if len(tied) == 2:
        return f"cannot separate {results.label(tied[0])} from {results.label(tied[1])}"
    winner = "the winner among them" if results.selected in tied else "and prefers them to the winner"
    return f"cannot separate {len(tied):,} of the {len(results.candidates):,} candidates, {winner}"


def _subject(titles: Sequence[str]) -> str:
    """'MDL, the evidence and BIC', to begin a sentence."""
    inside = {
        "Evidence": "the evidence",
        "One standard error": "the one-standard-error rule",
        "Two-part code": "the two-part code",
    }
    titles = [inside.get(title, title) for title in titles]
    joined = " and ".join(filter(None, (", ".join(titles[:-1]), titles[-1])))
    return joined[0].upper() + joined[1:]


def why_silent(results: Results, name: str, index: int | None = None) -> str:
    """Why a criterion has no value for this candidate, or for the winner."""
    if name not in CRITERIA:
        if not results.study.plan.count:
            return "There is no validation."
        return "There is no standard error." if "cv" in results.choice else "No split has been scored yet."
    if name not in results.assessments:
        return "It has not been computed." if results.stage == "done" else "It is still to come."
    answer = results.assessments[name][results.selected if index is None else index]
    return answer.reason if isinstance(answer, Unavailable) else ""


def _caution(results: Results, name: str) -> str:
    """The criterion's doubt about itself, for any kind of model that it scored."""
    if name not in CRITERIA:
        return ""
    totals = results.totals(name).tolist()
    one_of_each = {c.entry: at for at, c in enumerate(results.candidates) if math.isfinite(totals[at])}
    cautions = (CRITERIA[name].caution(results.family(index)) for index in one_of_each.values())
    return next(filter(None, cautions), "")


def second_opinions(results: Results) -> list[Pick]:
    """The picks that belong in a verdict, beside that of the criterion that chose.

    They are those that the user asked for, or else the customary ones that need no caution.
    """
    if len(results.candidates) == 1:
        return []
    asked = results.experiment.criteria
    names = [name for name in CRITERIA if name in results.choice and name != results.chosen_by]
    names.sort(key=lambda name: name not in ("mdl", "evidence"))
    picks = [pick_of(results, name) for name in names]
    if asked is not None:
        return [pick for pick in picks if pick.name in asked]
    picks = [pick for pick in picks if pick.name != "mdl" or not across_kinds(results)]
    return [pick for pick in picks if CRITERIA[pick.name].customary and not pick.caution]


def in_sentences(picks: Sequence[Pick]) -> list[str]:
    """Those that say the same share a sentence, as in "AIC and BIC agree." Agreement comes first."""
    order = ("chose", "agrees", "disagrees", "tied", "partial")
    groups: dict[tuple[str, str], list[str]] = {}
    spoken = [pick for pick in picks if pick.status != "silent"]
    for pick in sorted(spoken, key=lambda pick: order.index(pick.status)):
        said = pick.sentence.removeprefix(_subject([pick.title]))
        groups.setdefault((said, pick.caution), []).append(pick.title)
    sentences = []
    for (said, caution), names in groups.items():
        if len(names) > 1:
            said = _for_several(said)
            caution = caution.replace("It ", "Each ", 1)
        sentences.append(f"{_subject(names)}{said} {caution}".strip())
    return sentences


def _for_several(said: str) -> str:
    plurals = {" agrees": " agree", " it has ": " they have ", " it picks ": " they pick "}
    plurals |= {" picks ": " pick ", " it scored": " they scored", " prefers ": " prefer "}
    for one, several in plurals.items():
        said = said.replace(one, several)
    return said
