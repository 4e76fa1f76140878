"""The table of all candidates, with every score and criterion."""

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.sheet import Sheet
from mdlgui.engine.criteria import CRITERIA
from mdlgui.engine.criteria.criterion import Unavailable
from mdlgui.engine.fitting import out_of_bag, uncertainty
from mdlgui.engine.reporting.bits import across_kinds
from mdlgui.engine.reporting.picks import count_scored, distances, pick_of, picked, short_title, title_in
from mdlgui.engine.run.results import Results

BEHIND = "Δ "  # begins the title of a column of distances from the best
LEFT_OUT = "Shown without the names and whatever else all models pay alike."
ONLY_ON_REQUEST = (
    "cp",
    "adjusted-r2",
    "textbook",
)  # the table is wide enough; the JSON and the picks have them


def _has_column(results: Results, name: str) -> bool:
    if name in (results.experiment.criteria or ()):
        return name in results.assessments
    return name in results.choice and name not in ONLY_ON_REQUEST


def distance_column(results: Results, name: str) -> tuple[str, str, Array]:
    """The title, tip and (candidates,) values of a criterion's distances from its best."""
    tip = f"How far behind the best it is, by {CRITERIA[name].title}. A small distance is a near tie."
    return BEHIND + _title(results, name), tip, distances(results, name).round(9)


def _title(results: Results, name: str) -> str:
    criterion = CRITERIA[name]
    title = title_in(results, name) if name == "mdl" else criterion.title
    return f"{title} ({criterion.unit})" if criterion.unit else title


def candidates_sheet(results: Results, with_distances: bool = False) -> Sheet:
    """One row per candidate, in order. `with_distances` follows each criterion by its `distance_column`."""
    score, scores, count = results.score, results.scores, len(results.candidates)
    validated = results.study.plan.count > 0
    rows_used = "each split's training rows, averaged" if validated else "all rows"
    columns = [(f"training {score.title}", f"{score.formula} On {rows_used}.", scores.train)]
    if validated:
        columns.append((f"validation {score.title}", f"{score.formula} On held-out rows.", scores.validation))
        columns.append(("± s.e.", f"Standard error. {uncertainty.FORMULA}", scores.standard_error))
    if results.records.out_of_bag:
        bagged = np.array([results.records.out_of_bag.get(index, np.nan) for index in range(count)])
        columns.append((f"out-of-bag {score.title}", out_of_bag.EXPLANATION, bagged))
    if results.data.test is not None:
        columns.append(
            (
                f"test {score.title}",
                "On the test set, which plays no part in any choice.",
                results.records.test,
            )
        )
    if results.data.truth is not None:
        title = "true error rate" if results.data.classes else "true MSE"
        columns.append((title, "Expected on new data from the generator.", results.records.true_error))
    remarks = {(index, 0): text for index, text in results.records.cautions.items()}
    remarks |= {
        (index, column): text for index, text in results.failures.items() for column in (0, 1, 1 + validated)
    }
    columns_of = {"cv": [2]}
    shown = [name for name in CRITERIA if _has_column(results, name)]
    for name in shown:
        tip = f"{CRITERIA[name].formula} {pick_of(results, name).caution}".strip()
        own = [(_title(results, name), tip, results.totals(name))]
        if name in ("mdl", "prequential"):
            from mdlgui.engine.analysis.messages import own_bits

            own = [(own[0][0], f"{tip} {LEFT_OUT}", np.sum(list(own_bits(results, name).values()), axis=0))]
        if with_distances and count_scored(results, name) > 1:
            own.append(distance_column(results, name))
        for column in own:
            columns.append(column)
            columns_of.setdefault(name, []).append(len(columns))
            for index, answer in enumerate(results.assessments[name]):
                if isinstance(answer, Unavailable):
                    remarks[index, len(columns)] = answer.reason
    pickers: dict[int, list[str]] = {}
    marked = set[tuple[int, int]]()
    if compression := across_kinds(results):
        bits = np.array([compression.bits(index) for index in range(count)], float)
        columns.append(("MDL (bits)", "Each kind's best, sent prequentially.", bits))
        if compression.pick is not None:
            pickers[compression.pick] = ["MDL"]
            marked.add((compression.pick, len(columns)))
    for name in ("cv", "one_se", *shown) if count > 1 else ():
        best, title = picked(results, name), title_in(results, name) if name == "mdl" else short_title(name)
        for index in best:
            pickers.setdefault(index, []).append(title + (" (tie)" if len(best) > 1 else ""))
            marked.update((index, column) for column in columns_of.get(name, ()))
    numbers = np.column_stack([values for _, _, values in columns]).tolist()
    return Sheet(
        "Candidates",
        ["candidate", *(title for title, _, _ in columns), "picked by"],
        [
            [results.label(index), *numbers[index], ", ".join(pickers.get(index, ()))]
            for index in range(count)
        ],
        ["", *(tip for _, tip, _ in columns), "The criteria that choose this candidate."],
        remarks,
        frozenset(marked),
        digits=5,  # criteria in the thousands differ in their first decimal
    )
