"""The table of all candidates, with every score and criterion."""

import numpy as np

from mdlgui.engine.base.sheet import Sheet
from mdlgui.engine.criteria import CRITERIA
from mdlgui.engine.criteria.criterion import Unavailable
from mdlgui.engine.reporting.verdict import short_title
from mdlgui.engine.run.results import Results


def candidates_sheet(results: Results) -> Sheet:
    """One row per candidate, in order."""
    score, scores, count = results.score, results.scores, len(results.candidates)
    validated = results.study.plan.count > 0
    rows_used = "each split's training rows, averaged" if validated else "all rows"
    columns = [(f"training {score.title}", f"{score.formula} On {rows_used}.", scores.train)]
    if validated:
        columns.append((f"validation {score.title}", f"{score.formula} On held-out rows.", scores.validation))
        columns.append(
            ("± s.e.", "Standard error: the splits' standard deviation / √splits.", scores.standard_error)
        )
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
    for name, criterion in CRITERIA.items():
        if name in results.assessments:
            title = f"{criterion.title} ({criterion.unit})" if criterion.unit else criterion.title
            columns.append((title, criterion.formula, results.totals(name)))
            column_of[name] = len(columns)
            for index, answer in enumerate(results.assessments[name]):
                if isinstance(answer, Unavailable):
                    remarks[index, len(columns)] = answer.reason
    picked: dict[int, list[str]] = {}
    for name, index in results.choice.items() if count > 1 else ():
        picked.setdefault(index, []).append(short_title(name))
    numbers = np.column_stack([values for _, _, values in columns]).tolist()
    return Sheet(
        "Candidates",
        ["candidate", *(title for title, _, _ in columns), "picked by"],
        [[results.label(index), *numbers[index], ", ".join(picked.get(index, ()))] for index in range(count)],
        ["", *(tip for _, tip, _ in columns), "The criteria that choose this candidate."],
        remarks,
        frozenset(
            (at, column_of[name]) for name, at in results.choice.items() if name in column_of and count > 1
        ),
        digits=5,  # criteria in the thousands differ in their first decimal
    )
