"""Looking at a regression's errors: predicted against actual, the residuals, and how they are spread."""

from functools import partial

import numpy as np

from mdlgui.engine.analysis.inspection.residuals import Residuals, residuals_on
from mdlgui.engine.analysis.judged_rows import Part, parts_of
from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.monitor import Monitor
from mdlgui.engine.base.sheet import Cell, Sheet
from mdlgui.engine.fitting.model import Model
from mdlgui.engine.fitting.pipeline import Pipeline
from mdlgui.engine.run.results import Results
from mdlgui.gui.charts.bars import histogram
from mdlgui.gui.charts.boxes import five_numbers
from mdlgui.gui.charts.fit import against_actual, dots
from mdlgui.gui.plotting.chart import (
    Axis,
    Boxes,
    Chart,
    Mark,
    Points,
    Rule,
    Segments,
    Texts,
    sample_note,
    thinned,
)
from mdlgui.gui.plotting.page import Page
from mdlgui.gui.session import Session
from mdlgui.gui.views.base.parts import ModelView, why_no_fit
from mdlgui.gui.views.base.view import Work
from mdlgui.gui.widgets.fields import Choice, check_box

HEADER = [
    "model",
    "rows",
    "mean residual",
    "MAE",
    "RMSE",
    "lowest",
    "lower quartile",
    "median",
    "upper quartile",
    "highest",
]
MEANING = "A residual is the actual value minus the predicted one."


def _histograms(spreads: dict[str, Array], across: str) -> Chart:
    pooled = np.concatenate(list(spreads.values()))
    bins = int(np.clip(np.sqrt(len(pooled) / len(spreads)) * 1.5, 6, 50))
    low, high = float(pooled.min()), float(pooled.max())
    margin = 0.0 if high - low > 1e-9 * abs(high) else abs(high) or 1.0
    edges = np.linspace(low - margin, high + margin, bins + 1)
    marks = [
        mark
        for position, (name, values) in enumerate(spreads.items())
        for mark in histogram(
            edges, np.histogram(values, edges)[0], position, name if len(spreads) > 1 else ""
        )
    ]
    return Chart("Histogram", Axis(across), Axis("rows", whole=True), marks)


def _box_plots(spreads: dict[str, Array], across: str) -> Chart:
    """Tukey's: whiskers reach the farthest values within 1.5 box lengths, and the rest are dots."""
    marks: list[Mark] = []
    for at, values in enumerate(spreads.values()):
        low, first, median, third, high = five_numbers(values)
        inside = (values >= low) & (values <= high)
        outliers = values[~inside][thinned(int((~inside).sum()))]
        marks += [
            Boxes([first], [at - 0.25], [third], [at + 0.25], at, 1.5, colour=at, alpha=0.25),
            Segments([first, third], [at], [low, high], [at], colour=at),
            Segments([median], [at - 0.25], [median], [at + 0.25], 2.5, colour=at),
            Points(outliers, np.full(len(outliers), at), 5, colour=at, alpha=0.5),
            Texts([-np.inf], [at - 0.27], [list(spreads)[at]], (0, 1)),
        ]
    return Chart(
        "Box plots", Axis(across), Axis(limits=(-0.7, len(spreads) - 0.5), inverted=True, hidden=True), marks
    )


def _summary(name: str, residuals: Residuals, spread: Array) -> list[Cell]:
    values = residuals.values
    means = values.mean(), np.abs(values).mean(), np.sqrt(np.square(values).mean())
    return [name, len(values), *map(float, means), *np.quantile(spread, np.linspace(0, 1, 5)).tolist()]


def residuals_page(
    results: Results, index: int, rows: Part, absolute: bool, overlay: bool, monitor: Monitor
) -> Page:
    """`overlay` compares the best candidate of each grid; for the selected one's grid, that one."""
    bests = {entry: results.best_of(entry) for entry in range(len(results.sweeps))} if overlay else {}
    if not results.study.plan.count:  # nothing is validated, so each grid stands by its training error
        bests = {
            e: min(results.study.members(e), key=np.nan_to_num(results.scores.train, nan=np.inf).item)
            for e in bests
        }
    found: dict[str, Residuals] = {}
    for at in (bests | {results.candidates[index].entry: index}).values():
        residuals = None if at is None else residuals_on(results, at, rows, monitor)
        if at is not None and residuals is not None and (np.abs(residuals.values) < 1e150).all():
            found[results.label(at)] = residuals
    if not found:
        return Page(text=why_no_fit(results, index))
    across, target = "|residual|" if absolute else "residual", results.data.target
    spreads = {name: np.abs(item.values) if absolute else item.values for name, item in found.items()}
    if overlay:
        charts: tuple[Chart, ...] = (_histograms(spreads, across), _box_plots(spreads, across))
        text = "The box holds the middle half of the rows, and the bar in it is the median."
    else:
        ((name, only),) = found.items()
        count, shown = len(only.actual), thinned(len(only.actual))
        scatter = [
            Rule(0, vertical=False, colour="muted"),
            dots(only.predicted[shown], spreads[name][shown], "train", "", count),
        ]
        charts = (
            against_actual(only.actual, only.predicted, target, "Predicted against actual"),
            Chart("Residuals" + sample_note(count), Axis(f"predicted {target}"), Axis(across), scatter),
            _histograms(spreads, across),
        )
        text = "A good model leaves a shapeless cloud; a bend or a funnel is a pattern it missed."
    tips = [
        "",
        "A row counts once for each split that held it out.",
        "",
        "The mean of |residual|.",
        "√(mean of residual²), over all these rows together.",
        *[f"Of the {across}."] * 5,
    ]
    table = [_summary(name, found[name], spreads[name]) for name in found]
    sheet = Sheet(f"Residuals on the {rows} rows", HEADER, table, tips, digits=5)
    which = "all rows, under the fit to all of them" if rows == "training" else f"the {rows} rows"
    return Page(charts, (sheet,), f"These are {which}. {MEANING} {text}")


class ResidualsView(ModelView):
    of_all_rows = False
    title = "Residuals"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.rows = Choice(self.refresh, tip="Held-out rows are predicted by models that never saw them.")
        self.absolute = check_box("Absolute values", self.refresh)
        self.overlay = check_box("Compare the best of each model", self.refresh)
        self.add_control("Rows", self.rows)
        self.add_control("", self.absolute)
        self._overlaying = self.add_control("", self.overlay)
        self.page_widget.splitter.setSizes([7700, 2300])

    @staticmethod
    def suits(results: Results, model: Model) -> bool:
        return not results.data.classes

    def plan_fit(self, results: Results, index: int, fit: Pipeline) -> Work:
        self.rows.offer((name, name) for name in parts_of(results))
        several = len(results.sweeps) > 1
        self._overlaying.setVisible(several)
        overlay = several and self.overlay.isChecked()
        return partial(residuals_page, results, index, self.rows.value, self.absolute.isChecked(), overlay)
