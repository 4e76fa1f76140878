"""The model as a function of its inputs: its curve against one, or its regions in the plane of two."""

from dataclasses import replace
from functools import partial

import numpy as np

from mdlgui.engine.analysis.inference.bands import MeanIntervals, mean_intervals
from mdlgui.engine.analysis.inference.design import assumptions, design_seconds, is_unpenalised
from mdlgui.engine.analysis.inspection.dependence import (
    averaged_rows,
    dependence_intervals,
    partial_dependence,
)
from mdlgui.engine.analysis.inspection.tree_outline import target_text
from mdlgui.engine.analysis.inspection.weights import layers_of
from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.errors import InputError
from mdlgui.engine.data.dataset import Dataset
from mdlgui.engine.data.ranking import rank_inputs
from mdlgui.engine.fitting.family import Training
from mdlgui.engine.fitting.pipeline import outputs_of
from mdlgui.engine.models.networks.model import NetworkModel, activations
from mdlgui.engine.models.regression.model import BasisModel
from mdlgui.engine.models.support_vectors.model import SupportVectorModel
from mdlgui.engine.steps.components import Components
from mdlgui.gui.charts.fit import (
    MOST_DOTS,
    REGION_CELLS,
    curve_inputs,
    drawable,
    input_chart,
    regions_of,
    spreading_inputs,
)
from mdlgui.gui.plotting.chart import Axis, Band, Chart, Line, Mark, Segments, sample_note, thinned
from mdlgui.gui.plotting.page import Page
from mdlgui.gui.running.runs import CHEAP_SECONDS
from mdlgui.gui.views.base.look import Look
from mdlgui.gui.views.inspect.gaussians import class_bells, class_ellipses
from mdlgui.gui.views.inspect.margin import margin_marks, tube_marks

MOST_OFFERED, MOST_LEVELS = 300, 12
FREE_TEXT = 100  # an input of more levels has no useful axis
AVERAGED_POINTS = 60
PERIODS = {365: "years", 7: "weeks", 1: "days"}
MOST_FUNCTIONS, NAMED_FUNCTIONS = 100, 10


def _most_telling(look: Look) -> list[int]:
    """The inputs, those that tell most about the target first. Two that make a plane keep their order."""
    data, rows = look.data, thinned(look.data.rows)
    preparation = look.fit.preparation.before(Components)
    x, columns = preparation.transform(data.x[rows]), preparation.columns
    training = Training(
        x, data.y[rows], len(data.classes), monitor=look.monitor.quiet(), one_hot=columns.one_hot
    )
    ranked = (
        [] if drawable(data) else rank_inputs(training, columns.origin, "anova", len(data.inputs)).tolist()
    )
    order = list(dict.fromkeys([*ranked, *range(len(data.inputs))]))
    return [at for at in order if len(data.inputs[at].levels) <= FREE_TEXT][:MOST_OFFERED] or order


def _values(data: Dataset, along: int) -> Array:
    """Where to draw an input's curve: over its range, or at its commonest levels."""
    column = data.x[:, along]
    if data.inputs[along].levels:
        levels, counts = np.unique(column[column >= 0], return_counts=True)
        return np.sort(levels[np.argsort(-counts, kind="stable")[:MOST_LEVELS]])
    grid = curve_inputs(data, along)
    return grid if len(data.inputs) == 1 else np.linspace(grid[0], grid[-1], AVERAGED_POINTS)


def _period(data: Dataset, along: int, values: Array) -> int:
    """The longest of a date's cycles that is too short for the curve to follow, and so is averaged out."""
    if data.inputs[along].form != "date" or len(data.inputs) == 1:
        return 0
    return next((days for days in PERIODS if np.ptp(values) > 12 * days), 0)


def _how_drawn(data: Dataset, along: int, mean: str, rows: int, period: int) -> str:
    item, sentences = data.inputs[along], []
    if len(data.inputs) > 1:
        moved = f"moved by whole {PERIODS[period]} to about" if period else "given"
        dots = "" if data.classes else "; the dots differ in other inputs too"
        sentences.append(
            f"Drawn is the {mean} prediction for {rows} rows, all {moved} the same {item.name}{dots}."
        )
    if len(item.levels) > MOST_LEVELS:
        sentences.append(f"These are the {MOST_LEVELS} commonest of its {len(item.levels):,} values.")
    return " ".join(sentences)


def _intervals(look: Look) -> MeanIntervals | None:
    """Only a least-squares fit with no penalty has them."""
    results, index = look.results, look.index
    if not isinstance(look.fit.model, BasisModel) or not is_unpenalised(results, index):
        return None
    if (seconds := design_seconds(results, index)) > CHEAP_SECONDS and not look.flag("Confidence band"):
        return None
    try:
        return look.costly("The confidence band", seconds, mean_intervals)
    except InputError:
        if look.interaction.waits:
            raise
        return None  # the fit is exact, or too large


def _functions_chart(look: Look, grid: Array, across: Axis, weighted: bool) -> Chart:
    """The functions of the one input whose weighted sum is the fit; for a network, its last hidden units."""
    fit, model = look.fit, look.fit.model
    x = fit.preparation.transform(grid[:, None])
    if isinstance(model, NetworkModel):
        units = activations(model.weights, model.biases, x, model.activation)[-2]
        title, last = "Hidden units", layers_of(fit, look.data)[-1]
        values, weights, names = np.column_stack([np.ones(len(x)), units]), last.weights[:, 0], last.terms
    else:
        assert isinstance(model, BasisModel)
        title, names = "Basis functions", model.term_names(fit.columns.names)
        values, weights = model.basis.functions(x), model.function_weights
    curves = (values * weights if weighted else values).T
    named = len(curves) <= NAMED_FUNCTIONS + 1
    marks: list[Mark] = [Line(grid, curves[0], 1.5, "dashed", colour="muted", name=names[0])]
    for at, curve in enumerate(curves[1 : MOST_FUNCTIONS + 1]):
        marks.append(Line(grid, curve, 1.5, colour=at, name=names[at + 1] * named))
    if weighted:
        title += " times their weights"
        marks.append(Line(grid, curves.sum(axis=0), 3, name=f"their sum: {fit.modelled(look.data).target}"))
    if len(curves) > MOST_FUNCTIONS + 1:
        title += f" (the first {MOST_FUNCTIONS})"
    return Chart(title, across, Axis("w·φ(x)" if weighted else "φ(x)"), marks)


def _curve_page(look: Look, along: int) -> Page:
    """Means and intervals are found on the model's own scale, and then put into the file's units."""
    data, fit, family = look.data, look.fit, look.results.family(look.index)
    item, rows, values = data.inputs[along], averaged_rows(data), _values(data, along)
    own_scale = replace(fit, target_step=None)
    predict = partial(outputs_of, family, own_scale, classes=len(data.classes), monitor=look.monitor.quiet())
    period = _period(data, along, values)
    means, alone = partial_dependence(predict, rows, along, values, period), len(data.inputs) == 1
    chart = input_chart(
        data, along, values, fit.to_file_units(means), family.probabilistic, look.usual_positive()
    )
    marks, beside = list(chart.marks), class_bells(look, along)
    mean = "geometric mean" if fit.target_step else "mean"
    text = _how_drawn(data, along, mean, len(rows), period)
    if alone and not data.classes and isinstance(fit.model, SupportVectorModel):
        marks += tube_marks(look, values, means)
    if intervals := _intervals(look):
        width, _ = dependence_intervals(intervals, rows, along, values, period)
        low, high = fit.to_file_units(means - width), fit.to_file_units(means + width)
        if item.levels:
            places = np.arange(len(values))
            marks.append(Segments(places, low, places, high, 2, colour="fit", name="95% confidence"))
        for stretch in [] if item.levels else np.ma.clump_unmasked(np.ma.masked_invalid(width)):  # type: ignore[no-untyped-call]
            marks.append(
                Band(values[stretch], low[stretch], high[stretch], alpha=0.18, name="95% confidence")
            )
    ask = partial(look.date if item.dated else look.number, "Predict at", "A value of this input.")
    typed = None if item.levels or item.order or data.classes else ask()
    if typed is not None:
        at = np.array([typed])
        (width,), (wider,) = (
            dependence_intervals(intervals, rows, along, at) if intervals else np.full((2, 1), np.nan)
        )
        points = partial_dependence(predict, rows, along, at) + np.array([0, -width, width, -wider, wider])
        centre, lower, upper, lowest, highest = (target_text(data, at) for at in fit.to_file_units(points))
        place = look.settings["Predict at"] if item.dated else f"{typed:g}"
        text = f"At {item.name} = {place} the {'' if alone else f'{mean} '}prediction is {centre}."
        if np.isfinite(width):
            text += (
                f" Its 95% confidence interval is {lower} to {upper}, and a new row's prediction interval "
            )
            text += f"{lowest} to {highest}. {assumptions(look.results)}"
        if not (data.x[:, along] <= typed).any() or not (data.x[:, along] >= typed).any():
            text += " That is outside the data, where nothing supports the curve."
    if intervals and intervals.doubt:
        text = f"{text} {intervals.doubt}".strip()
    if drawable(data) and not data.classes and isinstance(fit.model, BasisModel | NetworkModel):
        options = {"hidden": None, "as they are": False, "times their weights": True}
        if (weighted := look.choice("Functions", options, "The fit is a weighted sum of these.")) is not None:
            beside = [_functions_chart(look, values, chart.x, weighted)]
    title = f"{'Fit' if alone else f'Partial dependence on {item.name}'}: {look.label}"
    return Page(
        (replace(chart, title=title + sample_note(data.rows, MOST_DOTS), marks=marks), *beside), text=text
    )


def _regions_page(look: Look, along: list[int]) -> Page:
    data, family = look.data, look.results.family(look.index)
    predict = partial(outputs_of, family, look.fit, classes=len(data.classes), monitor=look.monitor.quiet())
    cells = REGION_CELLS if drawable(data) else REGION_CELLS // 2
    chart = regions_of(data, predict, f"Decision regions: {look.label}", along, cells)
    marks = [*chart.marks, *class_ellipses(look, along), *margin_marks(look, along, chart)]
    text = "Each region has the colour of the class predicted there"
    others = ", with the other inputs at their median or commonest value" * (len(data.inputs) > 2)
    return Page((replace(chart, marks=marks),), text=f"{text}{others}.")


def inputs_fit_page(look: Look) -> Page:
    """Regions come first where one curve would say too little: for two inputs, or for many classes."""
    data, order = look.data, _most_telling(look)
    spreading = set(spreading_inputs(data) if data.classes else ())
    plane = {data.inputs[at].name: at for at in order if at in spreading}
    numbers_only = not any(item.levels for item in data.inputs)
    regions = numbers_only and len(plane) > 1 and (len(data.inputs) == 2 or len(data.classes) > 2)
    inputs = {data.inputs[at].name: at for at in order}
    across = look.choice(
        "Across", inputs, "Those that tell most come first.", next(iter(plane)) if regions else ""
    )
    others = {name: at for name, at in plane.items() if at != across and across in spreading}
    up = look.choice(
        "Up", {"the prediction": None, **others}, usual=next(iter(others), "") if regions else ""
    )
    page = _curve_page(look, across) if up is None else _regions_page(look, [across, up])
    return look.of_the_fit(replace(page, text=look.results.records.cautions.get(look.index) or page.text))
