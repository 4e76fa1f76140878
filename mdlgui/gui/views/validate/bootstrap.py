"""The Bootstrap view: the .632 estimate, and how far each coefficient moves from one resample to the next."""

from functools import partial

import numpy as np

from mdlgui.engine.analysis.bootstrap import (
    BootstrapSummary,
    Spread,
    bootstrap_summary,
    coefficients_sheet,
    is_bootstrap,
    scores_sheet,
    seconds_to_summarise,
)
from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.formatting import figure
from mdlgui.engine.base.monitor import Monitor
from mdlgui.engine.run.results import Results
from mdlgui.gui.plotting.chart import Axis, Boxes, Chart, Mark, Rule
from mdlgui.gui.plotting.page import Page
from mdlgui.gui.session import Session
from mdlgui.gui.views.base.costly import CostlyView, CostlyWork, Need
from mdlgui.gui.views.base.view import Work

BARS = 20


def _histogram(values: Array, title: str, across: str, rules: list[Mark]) -> Chart:
    finite = values[np.isfinite(values)]
    low, high = (float(finite.min()), float(finite.max())) if len(finite) else (0.0, 0.0)
    margin = max(1e-9 * max(abs(low), abs(high)), 1e-300)
    counts, edges = np.histogram(finite, BARS, (low - margin, high + margin))
    bars = Boxes(edges[:-1], [0], edges[1:], counts, "paper", colour="muted", alpha=0.4)
    return Chart(title, Axis(across), Axis("resamples", whole=True), [bars, *rules])


def _coefficient_chart(spread: Spread) -> Chart:
    low, high = spread.interval
    marks: list[Mark] = [
        Boxes([low], [-np.inf], [high], [np.inf], colour="accent", alpha=0.1, name="middle 95%"),
        Rule(spread.estimate, colour="accent", style="solid", name="from all rows"),
    ]
    title = f"{spread.term}: {figure(spread.estimate)}, standard error {figure(spread.standard_error, 3)}"
    return _histogram(spread.values, title, "coefficient", marks)


def bootstrap_page(
    results: Results, index: int, need: Need[BootstrapSummary | None], term: str | None, monitor: Monitor
) -> Page:
    summary, score = need.get(monitor), results.score.title
    if summary is None:
        return Page(text=results.failures.get(index, "This candidate has no model yet."))
    text = (
        f"For {results.label(index)}, the .632 estimate of the {score} is 0.368 × {figure(summary.training)} "
        f"on all rows + 0.632 × {figure(summary.left_out)} on the rows left out = "
        f"{figure(summary.estimate_632)}. It would flatter a model that memorises its rows."
    )
    if summary.coefficients:
        usual = summary.coefficients[min(1, len(summary.coefficients) - 1)]  # the first is the intercept
        spread = next((one for one in summary.coefficients if one.term == term), usual)
        return Page((_coefficient_chart(spread),), (coefficients_sheet(summary),), text)
    rules: list[Mark] = [
        Rule(summary.training, colour="train", name="training rows"),
        Rule(summary.estimate_632, style="solid", name=".632"),
        Rule(summary.left_out, colour="validation", name="rows left out"),
    ]
    scores = np.empty(0) if results.scores.splits is None else results.scores.splits[index]
    chart = _histogram(scores, "The score on each resample's left-out rows", score, rules)
    return Page((chart,), (scores_sheet(summary, score),), text)


class BootstrapView(CostlyView):
    """A click on a row of the table draws that coefficient."""

    title = "Bootstrap"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._term: str | None = None
        self.page_widget.row_chosen.connect(self._choose_term)

    @staticmethod
    def unavailable(results: Results) -> str:
        return "" if is_bootstrap(results) else "Choose the bootstrap as the scheme."

    def plan(self, results: Results, index: int) -> Work:
        seconds = seconds_to_summarise(results, index)
        need = Need(results, ("bootstrap", index), seconds, partial(bootstrap_summary, results, index))
        work = partial(bootstrap_page, results, index, need, self._term)
        return CostlyWork(work, [need], "Fitting every resample again")

    def _choose_term(self, row: int) -> None:
        self._term = str(self.page.sheets[0].rows[row][0])
        self.refresh()
