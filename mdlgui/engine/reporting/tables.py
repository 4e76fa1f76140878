"""Sheets: tables of results, in the one form that the window, the terminal and the exports share."""

from dataclasses import dataclass, field
from typing import TypeAlias

import numpy as np

from mdlgui.engine.criteria import CRITERIA
from mdlgui.engine.criteria.criterion import Unavailable
from mdlgui.engine.reporting.verdict import figure, short_title
from mdlgui.engine.run.results import Results

Cell: TypeAlias = str | int | float | None


@dataclass(frozen=True)
class Sheet:
    """Numbers stay numbers, at full precision. `tips` explain the columns, `remarks` single cells.

    The `marked` (row, column) cells are set in bold. `digits` are the significant ones on screen.
    """

    title: str
    header: list[str]
    rows: list[list[Cell]]
    tips: list[str] = field(default_factory=list)
    remarks: dict[tuple[int, int], str] = field(default_factory=dict)
    marked: frozenset[tuple[int, int]] = frozenset()
    digits: int = 4

    def text_columns(self) -> list[bool]:
        """Which columns hold no number, and so are set to the left."""
        numbers = {at for row in self.rows for at, cell in enumerate(row) if isinstance(cell, int | float)}
        return [at not in numbers for at in range(len(self.header))]

    def texts(self, digits: int = 4) -> list[list[str]]:
        return [[cell_text(cell, digits) for cell in row] for row in self.rows]


def cell_text(cell: Cell, digits: int = 4) -> str:
    if isinstance(cell, float):
        return figure(cell, digits)
    return "–" if cell is None else str(cell)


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
