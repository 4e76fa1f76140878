"""The selected candidate against the data: its curve, its decision regions, or predicted against actual."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from mdlgui.engine.analysis.held_out import confusion_matrix, held_out
from mdlgui.engine.analysis.inspection.fold_fits import fold_fits
from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.monitor import Monitor
from mdlgui.engine.criteria.criterion import Assessment
from mdlgui.engine.criteria.evidence import predictive_band
from mdlgui.engine.data.dataset import Dataset
from mdlgui.engine.fitting.cross_validation import shape_of
from mdlgui.engine.fitting.pipeline import outputs_of
from mdlgui.engine.models.regression.model import BasisModel
from mdlgui.engine.run.results import Results
from mdlgui.gui.charts.confusion import confusion_chart
from mdlgui.gui.plotting.chart import (
    SYMBOLS,
    Axis,
    Band,
    Cells,
    Chart,
    Line,
    Mark,
    Points,
    sample_note,
    thinned,
)

CURVE_POINTS, CURVE_MARGIN = 300, 0.04
REGION_CELLS = 140
FEWEST_VALUES = 7
MOST_PREDICTED = 5000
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


def plane_of(data: Dataset) -> tuple[Array, Array]:
    """The (rows,) coordinates of `drawable` data."""
    return data.x[:, 0], data.x[:, 1] if data.classes else data.y


def fit_chart(results: Results, index: int, monitor: Monitor, folds: bool = True) -> Chart | None:
    """None if there is nothing to draw yet. `folds` adds the band and the curves of the first splits."""
    if not shows_fit(results.data):
        return predictions_chart(results, index, monitor)
    if results.data.classes:
        return regions_chart(results, index, monitor)
    return curve_chart(results, index, monitor, folds)


def _span(values: Array, margin: float) -> tuple[float, float]:
    known = values[np.isfinite(values)]
    low, high = (float(known.min()), float(known.max())) if len(known) else (0.0, 0.0)
    return low - margin * ((high - low) or 1), high + margin * ((high - low) or 1)


def curve_inputs(data: Dataset, along: int = 0) -> Array:
    """Where a fit is drawn: over the rows and the truth. Beyond them even a good polynomial shoots off."""
    known = [
        data.x[:, along],
        *([data.truth.x[:, along]] if data.truth is not None and drawable(data) else []),
    ]
    return np.linspace(*_span(np.concatenate(known), 0), CURVE_POINTS)


def dots(x: Array, y: Array, colour: str | int, name: str, rows: int, symbol: str = "o") -> Points:
    size, alpha = (7.5, 0.9) if rows <= 150 else (5.5, 0.65) if rows <= 1500 else (4, 0.45)
    return Points(x, y, size, symbol, colour=colour, name=name, alpha=alpha)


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


def curve_chart(results: Results, index: int, monitor: Monitor, extras: bool = True, along: int = 0) -> Chart:
    """Against the numeric input `along`. The `extras` are the predictive band and the splits' curves."""
    data, shown = results.data, thinned(results.data.rows)
    grid = curve_inputs(data, along)
    across = _span(grid, CURVE_MARGIN)
    x = slice_rows(data, [along], grid[:, None])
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
        marks.append(
            dots(data.test.x[tested, along], data.test.y[tested], "test", "test rows", data.rows, "t1")
        )
    marks.append(
        dots(
            data.x[shown, along], data.y[shown], "train", "training rows" * (data.test is not None), data.rows
        )
    )
    if results.fits[index] is not None:
        marks.append(Line(grid, results.outputs(index, x, monitor.quiet()), 2.5, colour="fit", name="fit"))
    return Chart(
        f"Fit: {results.label(index)}{sample_note(data.rows)}",
        Axis(data.inputs[along].name, limits=across),
        Axis(data.target, limits=_span(data.y, 0.15)),
        marks,
    )


def regions_chart(results: Results, index: int, monitor: Monitor, along: Sequence[int] = (0, 1)) -> Chart:
    """In the plane of two numeric inputs."""
    predict = (
        None if results.fits[index] is None else partial(results.outputs, index, monitor=monitor.quiet())
    )
    cells = REGION_CELLS if drawable(results.data) else REGION_CELLS // 2
    return regions_of(results.data, predict, f"Decision regions: {results.label(index)}", along, cells)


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
        predicted = predict(slice_rows(data, along, grid.reshape(-1, 2))).argmax(axis=1)
        extent = (across[0], up[0], across[1], up[1])
        marks.append(Cells(predicted.reshape(grid.shape[:2]), "classes", extent=extent, alpha=0.2))
    for number, name in enumerate(data.classes):
        x, y = plane[shown[data.y[shown] == number]].T
        marks.append(dots(x, y, number, name, data.rows, SYMBOLS[number % len(SYMBOLS)]))
    return Chart(
        title + sample_note(data.rows),
        Axis(data.inputs[along[0]].name, limits=across),
        Axis(data.inputs[along[1]].name, limits=up),
        marks,
    )


def _at_hand(results: Results, index: int, monitor: Monitor) -> tuple[str, Array, Array] | None:
    """Which rows, their targets and their outputs: the most telling ones that need no new training."""
    data, plan = results.data, results.study.plan
    if results.records[index].held_out is not None and (pooled := held_out(results, index, monitor)):
        return "held-out rows", data.y[pooled.rows], pooled.outputs
    if data.test is not None and (kept := results.records[index].test_outputs) is not None and not plan.count:
        return "test rows", data.test.y, kept
    if results.fits[index] is None:
        return None
    most = min(results.family(index).scored_training_rows(shape_of(data)), MOST_PREDICTED)
    rows = thinned(data.rows, most)
    name = "training rows" if len(rows) == data.rows else f"{len(rows):,} of the training rows"
    return name, data.y[rows], results.outputs(index, data.x[rows], monitor.quiet())


def predictions_chart(results: Results, index: int, monitor: Monitor) -> Chart | None:
    if (found := _at_hand(results, index, monitor)) is None:
        return None
    (which, actual, outputs), data = found, results.data
    title = f"On {which}: {results.label(index)}"
    if data.classes:
        matrix = confusion_matrix(actual, outputs.argmax(axis=1), len(data.classes))
        return confusion_chart(matrix, data.classes, title)
    return against_actual(actual, outputs, data.target, title)


def against_actual(actual: Array, outputs: Array, target: str, title: str) -> Chart:
    shown, ends = thinned(len(actual)), _span(actual, 0.05)
    marks = [
        Line(ends, ends, 1.2, "dashed", colour="muted", name="perfect prediction"),
        dots(actual[shown], outputs[shown], "train", "", len(actual)),
    ]
    axes = Axis(f"actual {target}", limits=ends), Axis(f"predicted {target}")
    return Chart(title + sample_note(len(actual)), *axes, marks)
