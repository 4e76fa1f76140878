"""Which candidate each criterion picks, and how well that candidate really does."""

from functools import partial

import numpy as np

from mdlgui.engine.base.formatting import significant
from mdlgui.engine.base.monitor import Monitor
from mdlgui.engine.base.sheet import Cell, Sheet
from mdlgui.engine.criteria import CRITERIA
from mdlgui.engine.reporting.picks import chooser_title
from mdlgui.engine.run.results import Results
from mdlgui.gui.charts.bars import named_bars
from mdlgui.gui.plotting.page import Page
from mdlgui.gui.session import Session
from mdlgui.gui.views.base.view import Work
from mdlgui.gui.views.bits.criterion_view import CriterionView, why_none

CHOOSERS = ("cv", "one_se", *CRITERIA)


def _why_no_pick(results: Results, name: str, index: int) -> str:
    if name in CRITERIA:
        return why_none(results, name, index)
    return "No split has been scored yet." if results.study.plan.count else "There is no validation."


def picks_page(results: Results, index: int, monitor: Monitor) -> Page:
    data, score, count = results.data, results.score, len(results.candidates)
    judges = (
        [(f"validation {score.title}", results.scores.validation, score.sign)]
        if results.study.plan.count
        else []
    )
    if data.test is not None:
        judges += [(f"test {score.title}", results.test, score.sign)]
    if data.truth is not None:
        judges += [("true error rate" if data.classes else "true MSE", results.true_error, 1)]
    rows: list[list[Cell]] = []
    for name in CHOOSERS:
        if (pick := results.choice.get(name)) is None:
            rows.append(
                [chooser_title(name), None, *[None] * len(judges), _why_no_pick(results, name, index)]
            )
            continue
        scored = int(
            np.isfinite(results.totals(name) if name in CRITERIA else results.scores.validation).sum()
        )
        remark = f"It compares only {scored:,} of the {count:,} candidates." if scored < count else ""
        rows.append(
            [chooser_title(name), results.label(pick), *(float(v[pick]) for _, v, _ in judges), remark]
        )
    header = ["criterion", "picks", *(title for title, _, _ in judges), "remark"]
    sheet = Sheet("What each criterion picks", header, rows)
    if not (judges and results.choice and np.isfinite(judges[-1][1]).any()):
        return Page(
            sheets=(sheet,), text="Put a test set aside under Validation to see which pick does best."
        )
    title, values, sign = judges[-1]
    best, picks = (
        int(np.nanargmin(sign * values)),
        [results.choice[name] for name in CHOOSERS if name in results.choice],
    )
    chart = named_bars(
        f"The {title} of each criterion's pick",
        title,
        [*(chooser_title(name) for name in CHOOSERS if name in results.choice), "best of all"],
        values[[*picks, best]],
        ["train"] * len(picks) + ["truth"],
        [f"{significant(values[at])}: {results.label(at)}" for at in (*picks, best)],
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
        if (results := self.session.results) and CHOOSERS[row] in results.choice:
            self.session.pick(results.choice[CHOOSERS[row]])

    def criteria(self) -> list[str]:
        return list(CRITERIA)

    def plan(self, results: Results, index: int) -> Work:
        return partial(picks_page, results, index)
