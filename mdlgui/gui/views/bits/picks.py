"""Which candidate each criterion picks, and how well that candidate really does."""

from functools import partial

import numpy as np

from mdlgui.engine.base.formatting import significant
from mdlgui.engine.base.monitor import Monitor
from mdlgui.engine.base.sheet import Cell, Sheet
from mdlgui.engine.criteria import CRITERIA
from mdlgui.engine.reporting.picks import CHOOSERS, Pick, pick_of, picked
from mdlgui.engine.run.results import Results
from mdlgui.gui.charts.bars import named_bars
from mdlgui.gui.plotting.page import Page
from mdlgui.gui.session import Session
from mdlgui.gui.views.base.view import Work
from mdlgui.gui.views.bits.criterion_view import CriterionView, why_none


def _remark(results: Results, pick: Pick, index: int) -> str:
    if pick.status == "silent" and pick.name in CRITERIA:
        return why_none(results, pick.name, index)
    return f"{pick.remark} {pick.caution}".strip()


def _answer(results: Results, pick: Pick, index: int) -> str:
    """The label of its pick, which in a tie is only the simplest of several."""
    tied = len(picked(results, pick.name)) - 1
    return results.label(index) + (f", tied with {tied:,} more" if tied else "")


def picks_page(results: Results, index: int, monitor: Monitor) -> Page:
    data, score = results.data, results.score
    judges = (
        [(f"validation {score.title}", results.scores.validation, score.sign)]
        if results.study.plan.count
        else []
    )
    if data.test is not None:
        judges += [(f"test {score.title}", results.records.test, score.sign)]
    if data.truth is not None:
        judges += [("true error rate" if data.classes else "true MSE", results.records.true_error, 1)]
    rows: list[list[Cell]] = []
    picks: list[tuple[str, int, str]] = []  # of those that have one: a title, the candidate and its label
    for pick in (pick_of(results, name) for name in CHOOSERS):
        cells: list[Cell] = [None] * (1 + len(judges))
        if pick.index is not None:
            answer = _answer(results, pick, pick.index)
            picks.append((pick.title, pick.index, answer))
            cells = [answer, *(float(values[pick.index]) for _, values, _ in judges)]
        rows.append([pick.title, *cells, _remark(results, pick, index)])
    header = ["criterion", "picks", *(title for title, _, _ in judges), "remark"]
    sheet = Sheet("What each criterion picks", header, rows)
    if not (judges and picks and np.isfinite(judges[-1][1]).any()):
        return Page(
            sheets=(sheet,), text="Put a test set aside under Validation to see which pick does best."
        )
    title, values, sign = judges[-1]
    best = int(np.nanargmin(sign * values))
    names, indices, labels = zip(*picks, ("best of all", best, results.label(best)), strict=True)
    chart = named_bars(
        f"The {title} of each criterion's pick",
        title,
        names,
        values[list(indices)],
        ["train"] * len(picks) + ["truth"],
        [f"{significant(values[at])}: {label}" for at, label in zip(indices, labels, strict=True)],
    )
    if data.truth is not None:
        text = "The data is generated, so the true error on new data is known. No criterion sees it."
    elif data.test is not None:
        text = "No criterion sees the test set, so it judges them fairly."
    else:
        text = (
            "Validation scores favour cross-validation's own pick. For a fair contest, put a test set aside."
        )
    return Page((chart,), (sheet,), text)


class PicksView(CriterionView):
    title = "Picks"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.add_control("", self.compute)
        self.page_widget.splitter.setSizes([5700, 4300])
        self.page_widget.row_chosen.connect(self._select)

    @staticmethod
    def unavailable(results: Results) -> str:
        return "" if len(results.candidates) > 1 else "With one candidate there is nothing to pick."

    def _select(self, _: int, row: int) -> None:
        if (results := self.session.results) and (best := picked(results, CHOOSERS[row])):
            self.session.pick(best[0])

    def criteria(self) -> list[str]:
        return list(CRITERIA)

    def plan(self, results: Results, index: int) -> Work:
        return partial(picks_page, results, index)
