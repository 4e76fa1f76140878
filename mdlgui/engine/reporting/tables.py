"""The table of all candidates, with every score and criterion."""

import numpy as np

from mdlgui.engine.base.sheet import Sheet
from mdlgui.engine.criteria import CRITERIA
from mdlgui.engine.criteria.criterion import Unavailable
from mdlgui.engine.fitting import out_of_bag, uncertainty
from mdlgui.engine.reporting.picks import pick_of, short_title, ties_of
from mdlgui.engine.run.results import Results

ONLY_ON_REQUEST = ("cp", "adjusted-r2")  # the table is wide enough; the JSON and the picks have them


def _has_column(results: Results, name: str) -> bool:
    if name in (results.experiment.criteria or ()):
        return name in results.assessments
    return name in results.choice and name not in ONLY_ON_REQUEST


def candidates_sheet(results: Results) -> Sheet:
    """One row per candidate, in order."""
    score, scores, count = results.score, results.scores, len(results.candidates)
    validated = results.study.plan.count > 0
    rows_used = "each split's training rows, averaged" if validated else "all rows"
    columns = [(f"training {score.title}", f"{score.formula} On {rows_used}.", scores.train)]
    if validated:
        columns.append((f"validation {score.title}", f"{score.formula} On held-out rows.", scores.validation))
        columns.append(("± s.e.", f"Standard error. {uncertainty.FORMULA}", scores.standard_error))
    if results.out_of_bag:
        bagged = np.array([results.out_of_bag.get(index, np.nan) for index in range(count)])
        columns.append((f"out-of-bag {score.title}", out_of_bag.EXPLANATION, bagged))
    if results.data.test is not None:
        columns.append(
            (f"test {score.title}", "On the test set, which plays no part in any choice.", results.test)
        )
    if results.data.truth is not None:
        title = "true error rate" if results.data.classes else "true MSE"
        columns.append((title, "Expected on new data from the generator.", results.true_error))
    remarks = {(index, 0): text for index, text in results.cautions.items()}
    remarks |= {
        (index, column): text for index, text in results.failures.items() for column in (0, 1, 1 + validated)
    }
    column_of = {"cv": 2}
    shown = [name for name in CRITERIA if _has_column(results, name)]
    picks = [pick_of(results, name) for name in ("cv", "one_se", *shown)]
    cautions = {pick.name: pick.caution for pick in picks}
    for name, criterion in CRITERIA.items():
        if name in shown:
            title = f"{criterion.title} ({criterion.unit})" if criterion.unit else criterion.title
            columns.append(
                (title, f"{criterion.formula} {cautions.get(name, '')}".strip(), results.totals(name))
            )
            column_of[name] = len(columns)
            for index, answer in enumerate(results.assessments[name]):
                if isinstance(answer, Unavailable):
                    remarks[index, len(columns)] = answer.reason
    picked: dict[int, list[str]] = {}
    marked = set()
    for pick in picks if count > 1 else ():
        if pick.index is None:
            continue
        ties = ties_of(results, pick.name)
        for index in (pick.index, *ties):
            picked.setdefault(index, []).append(short_title(pick.name) + (" (tie)" if ties else ""))
            if pick.name in column_of:
                marked.add((index, column_of[pick.name]))
    numbers = np.column_stack([values for _, _, values in columns]).tolist()
    return Sheet(
        "Candidates",
        ["candidate", *(title for title, _, _ in columns), "picked by"],
        [[results.label(index), *numbers[index], ", ".join(picked.get(index, ()))] for index in range(count)],
        ["", *(tip for _, tip, _ in columns), "The criteria that choose this candidate."],
        remarks,
        frozenset(marked),
        digits=5,  # criteria in the thousands differ in their first decimal
    )
