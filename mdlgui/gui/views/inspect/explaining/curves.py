"""Each input's curve in a regression: the prediction as that input alone moves, with a confidence band."""

from dataclasses import replace
from functools import partial

import numpy as np

from mdlgui.engine.analysis.inference.bands import MeanIntervals, mean_intervals
from mdlgui.engine.analysis.inference.design import assumptions, design_seconds, is_unpenalised
from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.errors import InputError
from mdlgui.engine.base.formatting import figure
from mdlgui.engine.base.monitor import Monitor
from mdlgui.engine.fitting.model import Model
from mdlgui.engine.fitting.pipeline import Pipeline, outputs_of
from mdlgui.engine.models.regression.bases.b_splines import BSplines
from mdlgui.engine.models.regression.model import BasisModel
from mdlgui.engine.run.results import Results
from mdlgui.gui.charts.fit import slice_rows
from mdlgui.gui.plotting.chart import Axis, Band, Chart, Line, Mark, Points, Rule, Segments, thinned
from mdlgui.gui.plotting.page import Page
from mdlgui.gui.session import Session
from mdlgui.gui.views.base.costly import CostlyView, CostlyWork, Need
from mdlgui.gui.views.base.parts import ModelView
from mdlgui.gui.views.base.view import Work
from mdlgui.gui.widgets.fields import Choice, Entry

AT_ONCE, MOST_OFFERED = 6, 300
MOST_DOTS, CURVE_POINTS, MOST_KNOTS = 1000, 400, 30


class InputCurves:
    """The charts of one fit, on its model's scale. `intervals` is None where it has no confidence band."""

    def __init__(self, results: Results, index: int, fit: Pipeline, intervals: MeanIntervals | None) -> None:
        self.data, self.fit, self.intervals = fit.modelled(results.data), fit, intervals
        self.predict = partial(outputs_of, results.family(index), replace(fit, target_step=None))
        self.rows = thinned(self.data.rows, MOST_DOTS)
        self.residuals = self.data.y[self.rows] - self.predict(self.data.x[self.rows])

    def along(self, position: int, values: Array) -> tuple[Array, Array, Array]:
        """The mean at these values of one input, and the half-widths for it and for a new row."""
        x = slice_rows(self.data, [position], values[:, None])
        widths = self.intervals.half_widths(x) if self.intervals else np.full((2, len(x)), np.nan)
        return self.predict(x), widths[0], widths[1]

    def partial_residuals(self, position: int) -> Array:
        """The drawn rows' targets, less what the other inputs explain."""
        x = slice_rows(self.data, [position], self.data.x[self.rows, position, None])
        return np.asarray(self.predict(x) + self.residuals)

    def chart(self, position: int, up: Axis) -> Chart:
        item, column = self.data.inputs[position], self.data.x[:, position]
        across = column[self.rows]
        if item.levels:
            across = across + np.random.default_rng(0).uniform(-0.2, 0.2, len(across))
        size, alpha = (6, 0.7) if len(across) <= 150 else (4, 0.3)
        marks: list[Mark] = [
            Points(across, self.partial_residuals(position), size, colour="train", alpha=alpha)
        ]
        if item.levels:
            levels = np.unique(column[column >= 0])
            mean, width, _ = self.along(position, levels)
            marks.append(Segments(levels - 0.3, mean, levels + 0.3, mean, 2.5, colour="fit"))
            marks.append(Segments(levels, mean - width, levels, mean + width, 2.5, colour="fit"))
            return Chart(item.name, Axis(ticks=[(at, item.levels[int(at)]) for at in levels]), up, marks)
        known = column[np.isfinite(column)] if np.isfinite(column).any() else np.zeros(1)
        grid = np.linspace(known.min(), known.max(), CURVE_POINTS)
        mean, width, _ = self.along(position, grid)
        marks += [Rule(knot, colour="faint", style="dotted") for knot in self._knots(grid)]
        for stretch in np.ma.clump_unmasked(np.ma.masked_invalid(width)):  # type: ignore[no-untyped-call]
            low, high = (mean - width)[stretch], (mean + width)[stretch]
            marks.append(Band(grid[stretch], low, high, colour="fit", alpha=0.25))
        marks.append(Line(grid, mean, 2.5, colour="fit"))
        return Chart(item.name, Axis(), up, marks)

    def _knots(self, grid: Array) -> list[float]:
        model = self.fit.model
        basis = model.basis if isinstance(model, BasisModel) else None
        if not isinstance(basis, BSplines) or basis.intervals > MOST_KNOTS or self.fit.columns.derived:
            return []
        return [float(knot) for knot in np.linspace(grid[0], grid[-1], basis.intervals + 1)[1:-1]]

    def value_in_words(self, position: int, typed: str) -> str:
        try:
            value = float(typed.replace("−", "-"))
        except ValueError:
            value = np.nan
        if not abs(value) < 1e100:
            return f"“{typed}” is not a number such as 9.5."
        (mean,), (width,), (wider,) = self.along(position, np.array([value]))
        points = mean + np.array([0, -width, width, -wider, wider])
        centre, low, high, lowest, highest = map(figure, self.fit.to_file_units(points))
        text = f"At {self.data.inputs[position].name} = {value:g} the prediction is {centre}"
        if np.isfinite(width):
            text += (
                f"; the 95% confidence interval of the {'median' if self.fit.target_step else 'mean'} "
                f"is {low} to {high}, and the prediction interval of a new row {lowest} to {highest}"
            )
        column = self.data.x[:, position]
        inside = (column <= value).any() and (column >= value).any()
        return (
            f"{text}." if inside else f"{text}. That is outside the data, where nothing supports the curve."
        )


def curves_page(
    results: Results,
    index: int,
    fit: Pipeline,
    need: Need[MeanIntervals] | None,
    positions: tuple[int, ...],
    typed: str,
    monitor: Monitor,
) -> Page:
    data, intervals = fit.modelled(results.data), None
    band = "A fit with a penalty has no confidence band."
    try:
        if need is not None:
            intervals = need.get(monitor)
            band = f"The bands are 95% confidence intervals of the mean. {assumptions(results)}"
    except InputError as error:
        band = str(error)
    curves = InputCurves(results, index, fit, intervals)
    # One scale for all, so that a flat curve looks flat.
    heights = np.concatenate([curves.partial_residuals(position) for position in positions])
    margin = 0.05 * (np.ptp(heights) or 1)
    up = Axis(data.target, limits=(heights.min() - margin, heights.max() + margin))
    charts = []
    for position in positions:
        monitor.check()
        charts.append(curves.chart(position, up))
    sentences = [curves.value_in_words(positions[0], typed)] if typed else []
    if len(data.inputs) > 1:
        sentences.append(
            "One input moves while the others stay at their median or commonest value. Each dot is the curve "
            "plus one row's residual."
        )
    return Page(tuple(charts), text=" ".join([*sentences, band]))


class CurvesView(ModelView, CostlyView):
    title = "Curves"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.input = Choice(self.refresh).narrow(20)
        self.value = Entry(self.refresh, "A value of this input, to predict at with intervals.", "a value")
        self.value.setMaximumWidth(120)
        self._groups = self.add_control("Input", self.input), self.add_control("Predict at", self.value)

    @staticmethod
    def suits(results: Results, model: Model) -> bool:
        return isinstance(model, BasisModel) and not results.data.image_shape

    def plan_fit(self, results: Results, index: int, fit: Pipeline) -> Work:
        inputs, kept = results.data.inputs, tuple(fit.kept_inputs()[:MOST_OFFERED].tolist())
        sets = [kept[start : start + AT_ONCE] for start in range(0, len(kept), AT_ONCE)]
        options = [
            (some, f"{inputs[some[0]].name} to {inputs[some[-1]].name}") for some in sets if len(some) > 1
        ]
        if len(sets) == len(options) == 1:
            options = [(kept, "all")]
        self.input.offer([*options, *(((at,), inputs[at].name) for at in kept)])
        positions = self.input.value
        one_number = len(positions) == 1 and not inputs[positions[0]].levels
        self._groups[0].setVisible(len(kept) > 1)
        self._groups[1].setVisible(one_number)

        need = None
        if is_unpenalised(results, index):
            seconds = design_seconds(results, index)
            need = Need(results, ("intervals", index), seconds, partial(mean_intervals, results, index))
        typed = self.value.text().strip() if one_number else ""
        page = partial(curves_page, results, index, fit, need, positions, typed)
        return CostlyWork(page, [need] if need else [], "The confidence band")
