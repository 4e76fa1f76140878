"""The selected candidate against the data: its curve, its decision regions, or predicted against actual."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from mdlgui.engine.analysis.inspection.fold_fits import fold_fits
from mdlgui.engine.analysis.judged_rows import JudgedRows
from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.monitor import Monitor
from mdlgui.engine.criteria.criterion import Assessment
from mdlgui.engine.criteria.evidence import predictive_band
from mdlgui.engine.data.dataset import Dataset, Input
from mdlgui.engine.data.positive import positive_class
from mdlgui.engine.fitting.pipeline import outputs_of
from mdlgui.engine.models.class_outputs import NEVER
from mdlgui.engine.models.regression.model import BasisModel
from mdlgui.engine.run.results import Results
from mdlgui.gui.charts.bars import histogram
from mdlgui.gui.plotting.chart import (
    SYMBOLS,
    Axis,
    Band,
    Boxes,
    Cells,
    Chart,
    Line,
    Mark,
    Points,
    Segments,
    sample_note,
    thinned,
)
from mdlgui.gui.theme import Colour

CURVE_POINTS, CURVE_MARGIN = 300, 0.04
REGION_CELLS = 140
FEWEST_VALUES = 7
MOST_DOTS = 1500
MOST_BAND_WORK = 50_000_000  # rows × weights²


def drawable(data: Dataset) -> bool:
    """Whether the rows are points in a plane: one numeric input and a number, or two and a class."""
    return len(data.inputs) == (2 if data.classes else 1) and not any(item.levels for item in data.inputs)


def spreading_inputs(data: Dataset) -> list[int]:
    """The numeric inputs with enough different values that the rows do not pile up on a few dots."""
    x = data.x[thinned(data.rows)]
    enough = min(FEWEST_VALUES, len(x) // 4)
    numeric = (at for at, item in enumerate(data.inputs) if not item.levels)
    return [at for at in numeric if len(np.unique(x[:, at])) >= enough]


def shows_fit(data: Dataset) -> bool:
    """Whether a plot of the rows in their plane says more than a confusion matrix or the predictions."""
    return drawable(data) and (not data.classes or len(spreading_inputs(data)) == 2)


def one_probability(data: Dataset) -> bool:
    """Whether a fit is one curve: of two classes, against one numeric input."""
    return len(data.classes) == 2 and len(data.inputs) == 1 and not data.inputs[0].levels


def plane_of(data: Dataset) -> tuple[Array, Array]:
    """The (rows,) coordinates of `drawable` data."""
    return data.x[:, 0], data.x[:, 1] if data.classes else data.y


def fit_chart(results: Results, index: int, monitor: Monitor, folds: bool = True) -> Chart | None:
    """None where the rows are no points in a plane. `folds` adds the band and the first splits' curves."""
    data, fit, label = results.data, results.fits[index], results.label(index)
    predict = partial(results.outputs, index, monitor=monitor.quiet())
    if fit and one_probability(data):
        values, positive = curve_inputs(data), positive_class(data, results.experiment.positive)
        chart = input_chart(
            data, 0, values, predict(values[:, None]), results.family(index).probabilistic, positive
        )
        return replace(chart, title=f"Fit: {label}{sample_note(data.rows, MOST_DOTS)}")
    if not shows_fit(data):
        return None
    if data.classes:
        return regions_of(data, predict if fit else None, f"Decision regions: {label}")
    return curve_chart(results, index, monitor, folds)


def _span(values: Array, margin: float) -> tuple[float, float]:
    known = values[np.isfinite(values)]
    low, high = (float(known.min()), float(known.max())) if len(known) else (0.0, 0.0)
    return low - margin * ((high - low) or 1), high + margin * ((high - low) or 1)


def input_axis(item: Input, limits: tuple[float, float] | None = None) -> Axis:
    """Dates and ordered levels reach a model as numbers, but the axis names them as the file does."""
    return Axis(item.name, limits=limits, ticks=list(enumerate(item.order)) or None, dated=item.dated)


def target_axis(data: Dataset, kind: str = "", limits: tuple[float, float] | None = None) -> Axis:
    return Axis(f"{kind} {data.target}".strip(), limits=limits, dated=bool(data.origin and data.origin.dated))


def curve_inputs(data: Dataset, along: int = 0) -> Array:
    """Where a fit is drawn: over all rows and the truth. Beyond them even a good polynomial shoots off."""
    parts = (data, data.test, data.truth if drawable(data) else None)
    known = np.concatenate([part.x[:, along] for part in parts if part is not None])
    if data.inputs[along].form == "date" and len(dates := np.unique(known[np.isfinite(known)])) > 1:
        return dates[thinned(len(dates), MOST_DOTS)]  # an even grid would beat against the weekdays and hours
    return np.linspace(*_span(known, 0), CURVE_POINTS)


def dots(
    x: Array, y: Array, colour: Colour, name: str, count: int, symbol: str = "o", rows: Array | None = None
) -> Points:
    """Smaller and paler, the larger the `count` of them on the plot."""
    size, alpha = (7.5, 0.9) if count <= 150 else (5.5, 0.65) if count <= 1000 else (4.5, 0.5)
    return Points(x, y, size, symbol, rows=rows, colour=colour, name=name, alpha=alpha)


def row_dots(
    data: Dataset, rows: Array, x: Array, y: Array, colour: Colour, name: str = "", symbol: str = "o"
) -> Points:
    """Dots that know which of the data's `rows` they are."""
    return dots(x, y, colour, name, data.rows, symbol, data.source_rows[rows])


def class_dots(data: Dataset, rows: Array, places: Array) -> list[Mark]:
    """These rows at their (rows, 2) places, with a colour and a symbol for each class."""
    marks: list[Mark] = []
    for label, name in enumerate(data.classes):
        (x, y), symbol = places[inside := data.y[rows] == label].T, SYMBOLS[label % len(SYMBOLS)]
        marks.append(row_dots(data, rows[inside], x, y, label, name, symbol))
    return marks


def class_histograms(data: Dataset, rows: Array, values: Array) -> list[Mark]:
    """How these rows' values fall in each of their classes."""
    edges, marks = np.histogram_bin_edges(values, 36), []
    for label in np.unique(data.y[rows]).tolist():
        marks += histogram(
            edges, np.histogram(values[data.y[rows] == label], edges)[0], label, data.classes[label]
        )
    return marks


def input_chart(
    data: Dataset, along: int, values: Array, outputs: Array, probabilistic: bool = True, positive: int = 0
) -> Chart:
    """The rows, and a model's (values,) predictions or (values, classes) scores, against one input."""
    item, shown = data.inputs[along], thinned(data.rows, MOST_DOTS)
    x, y, across = data.x[shown, along], data.y[shown], input_axis(item)
    if item.levels:  # they stand at 0, 1, 2, …, and their rows are spread a little to either side
        ticks = [(at, item.levels[int(level)]) for at, level in enumerate(values)]
        across = Axis(item.name, ticks=ticks, limits=(-0.5, len(values) - 0.5))
        place = np.where(np.isin(x, values), np.searchsorted(values, x), np.nan)
        x, values = place + np.random.default_rng(0).uniform(-0.25, 0.25, len(x)), np.arange(len(values))

    def drawn(heights: Array, colour: Colour, name: str = "") -> Mark:
        heights = np.where(np.abs(heights) < -NEVER, heights, np.nan)
        if item.levels:
            return Segments(values - 0.35, heights, values + 0.35, heights, 3, colour=colour, name=name)
        return Line(values, heights, 2.5, colour=colour, name=name)

    if not data.classes:
        marks = [row_dots(data, shown, x, y, "train"), drawn(outputs, "fit")]
        return Chart("", across, target_axis(data, limits=_span(data.y, 0.1)), marks)
    measure, limits = ("probability", (-0.05, 1.05)) if probabilistic else ("score", None)
    if len(data.classes) > 2:
        marks = [drawn(outputs[:, label], label, name) for label, name in enumerate(data.classes)]
        return Chart("", across, Axis(measure, limits=limits), marks)
    up = Axis(f"{measure} that {data.target} is {data.classes[positive]}", limits=limits)
    if item.levels:
        return Chart(
            "", across, up, [Boxes(values - 0.3, [0], values + 0.3, outputs[:, positive], colour=positive)]
        )
    marks = class_dots(data, shown, np.column_stack([x, y == positive])) if probabilistic else []
    return Chart("", across, up, [*marks, drawn(outputs[:, positive], "fit")])


def slice_rows(data: Dataset, along: Sequence[int], values: Array) -> Array:
    """Rows with these (rows, len(along)) values, and every other input at its median or commonest level."""
    rows = np.zeros((len(values), len(data.inputs)))
    for position, (item, column) in enumerate(zip(data.inputs, data.x[thinned(data.rows)].T, strict=True)):
        if len(known := column[column >= 0 if item.levels else np.isfinite(column)]):
            rows[:, position] = np.bincount(known.astype(int)).argmax() if item.levels else np.median(known)
    rows[:, along] = values
    return rows


def band_marks(results: Results, index: int, monitor: Monitor, with_mean: bool = False) -> list[Mark]:
    """The evidence's predictive band over the one input, if it applies and is quick to find."""
    data, fit, answers = results.data, results.fits[index], results.assessments.get("evidence")
    answer = answers[index] if answers else None
    if not (fit and isinstance(fit.model, BasisModel) and isinstance(answer, Assessment) and drawable(data)):
        return []
    if data.rows * len(fit.model.weights) ** 2 > MOST_BAND_WORK:
        return []
    grid = curve_inputs(data)
    mean, deviation = predictive_band(data, fit, answer, grid[:, None], monitor.quiet())
    low, centre, high = (fit.to_file_units(mean + reach * deviation) for reach in (-2, 0, 2))
    band = Band(grid, low, high, colour="muted", alpha=0.14, name="Bayesian ± 2σ")
    return (
        [
            band,
            Line(grid, centre, 1.5, name="Bayesian mean" if fit.target_step is None else "Bayesian median"),
        ]
        if with_mean
        else [band]
    )


def curve_chart(results: Results, index: int, monitor: Monitor, extras: bool = True) -> Chart:
    """Against the one input. The `extras` are the predictive band and the splits' curves."""
    data, shown = results.data, thinned(results.data.rows)
    grid = curve_inputs(data)
    across = _span(grid, CURVE_MARGIN)
    x = grid[:, None]
    marks = band_marks(results, index, monitor) if extras else []
    if extras and results.stage != "validating":
        name = "fit to one split"
        for fit in fold_fits(results, index, monitor):
            curve = outputs_of(results.family(index), fit, x)
            marks.append(Line(grid, curve, 1, colour="fit", alpha=0.2, name=name))
    if data.truth is not None and drawable(data):
        marks.append(
            Line(data.truth.x[::4, 0], data.truth.expected[::4], 1.5, "dashed", colour="truth", name="truth")
        )
    if data.test is not None:
        tested = thinned(data.test.rows)
        marks.append(dots(data.test.x[tested, 0], data.test.y[tested], "test", "test rows", data.rows, "t1"))
    name = "training rows" * (data.test is not None)
    marks.append(row_dots(data, shown, data.x[shown, 0], data.y[shown], "train", name))
    if results.fits[index] is not None:
        marks.append(Line(grid, results.outputs(index, x, monitor.quiet()), 2.5, colour="fit", name="fit"))
    return Chart(
        f"Fit: {results.label(index)}{sample_note(data.rows)}",
        input_axis(data.inputs[0], across),
        target_axis(
            data, limits=_span(data.y if data.test is None else np.append(data.y, data.test.y), 0.15)
        ),
        marks,
    )


def regions_of(
    data: Dataset,
    predict: Callable[[Array], Array] | None,
    title: str,
    along: Sequence[int] = (0, 1),
    cells: int = REGION_CELLS,
) -> Chart:
    """`predict` gives (rows, classes) scores."""
    shown, plane = thinned(data.rows), data.x[:, along]
    across, up = _span(plane[:, 0], 0.06), _span(plane[:, 1], 0.06)
    marks: list[Mark] = []
    if predict is not None:
        middles = (np.arange(cells) + 0.5) / cells
        grid = np.stack(np.meshgrid(*(low + middles * (high - low) for low, high in (across, up))), axis=-1)
        for side, at in enumerate(along):  # one weekday and hour throughout, or the cells would show stripes
            if data.inputs[at].form == "date" and np.ptp(grid[..., side]) > 3 * cells:
                usual = np.nanquantile(plane[:, side], 0.5, method="lower")
                grid[..., side] = usual + 7 * np.round((grid[..., side] - usual) / 7)
        predicted = predict(slice_rows(data, along, grid.reshape(-1, 2))).argmax(axis=1)
        extent = (across[0], up[0], across[1], up[1])
        marks.append(Cells(predicted.reshape(grid.shape[:2]), "classes", extent=extent, alpha=0.2))
    marks += class_dots(data, shown, plane[shown])
    return Chart(
        title + sample_note(data.rows),
        input_axis(data.inputs[along[0]], across),
        input_axis(data.inputs[along[1]], up),
        marks,
    )


def judged_dots(judged: JudgedRows, x: Array, y: Array) -> Points:
    """In the colour of their kind of row."""
    shown, kind = thinned(len(x)), judged.description.split()[0]
    colour = {"held-out": "validation", "test": "test"}.get(kind, "train")
    found = row_dots(judged.data, judged.rows[shown], x[shown], y[shown], colour)
    return replace(found, rows=None) if kind == "test" else found  # those may be of another table


def against_actual(judged: JudgedRows, title: str) -> Chart:
    ends = _span(judged.actual, 0.05)
    marks = [
        judged_dots(judged, judged.actual, judged.outputs),
        Line(ends, ends, 1.2, "dashed", colour="muted", name="perfect prediction"),
    ]
    axes = target_axis(judged.data, "actual", ends), target_axis(judged.data, "predicted")
    return Chart(title + sample_note(len(judged.rows)), *axes, marks, compact=True)
