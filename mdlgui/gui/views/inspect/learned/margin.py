"""Looking at a support vector machine: its margin, and the rows that hold the margin in place."""

from functools import partial
from itertools import combinations, islice

import numpy as np
from pyqtgraph.functions import isocurve

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.formatting import figure
from mdlgui.engine.base.monitor import Monitor
from mdlgui.engine.base.sheet import Cell, Sheet
from mdlgui.engine.fitting.model import Model
from mdlgui.engine.fitting.pipeline import Pipeline
from mdlgui.engine.models.support_vectors.model import SupportVectorModel, path_outputs
from mdlgui.engine.run.results import Results
from mdlgui.gui.charts.fit import CURVE_POINTS, dots
from mdlgui.gui.plotting.chart import Axis, Band, Chart, Line, Mark, Points, Rule, sample_note
from mdlgui.gui.plotting.page import Page
from mdlgui.gui.session import Session
from mdlgui.gui.views.base.parts import ModelView
from mdlgui.gui.views.base.view import Work
from mdlgui.gui.views.inspect.learned.plane import DrawnRows
from mdlgui.gui.widgets.fields import Choice
from mdlgui.gui.widgets.page_widget import PageWidget

GRID_POINTS = 90
MOST_PAIRS, MOST_LISTED = 200, 2000
NO_PROBABILITIES = "f is a score, not a probability: a support vector machine has none."


def _f(machine: SupportVectorModel, x: Array, monitor: Monitor) -> Array:
    return path_outputs([machine], x, monitor)[0]


def _rings(drawn: DrawnRows, machine: SupportVectorModel, positions: Array) -> Points:
    across, up = positions[np.isin(drawn.rows, machine.rows[machine.supports])].T
    size, alpha = (15, 0.8) if len(across) <= 150 else (10, 0.4)
    return Points(across, up, size, hollow=True, alpha=alpha, name="support vectors")


def _contour(values: Array, level: float, low: Array, high: Array) -> Array:
    """The (points, 2) curves on which a square grid's values equal `level`, with NaN between them."""
    points = [
        point for path in isocurve(values, level, connected=True) for point in (*path, (np.nan, np.nan))
    ]
    positions: Array = low + (np.reshape(points, (-1, 2)) - 0.5) / (len(values) - 1) * (high - low)
    return positions


def _margin_in_plane(drawn: DrawnRows, machine: SupportVectorModel, title: str, monitor: Monitor) -> Chart:
    ends = np.column_stack([drawn.span(0), drawn.span(1)])
    grid = np.stack(np.meshgrid(*np.linspace(ends[0], ends[1], GRID_POINTS).T, indexing="ij"), axis=-1)
    values = _f(machine, grid.reshape(-1, 2), monitor).reshape(GRID_POINTS, GRID_POINTS)
    boundary, *sides = (_contour(values, level, *drawn.unscaled(ends, [0, 1])) for level in (0, -1, 1))
    margin = np.vstack(sides)
    positions = drawn.unscaled(drawn.x, [0, 1])
    marks = [
        *drawn.class_dots(positions),
        _rings(drawn, machine, positions),
        Line(margin[:, 0], margin[:, 1], 1.5, "dashed", colour="muted", name="margin"),
        Line(boundary[:, 0], boundary[:, 1], 2.5, name="boundary"),
    ]
    return Chart(title, drawn.axis(0), drawn.axis(1), marks)


def _margin_along_f(
    drawn: DrawnRows, machine: SupportVectorModel, labels: list[int], title: str, monitor: Monitor
) -> Chart:
    marks = [
        *drawn.class_histograms(_f(machine, drawn.x, monitor), labels),
        Rule(0, style="solid", width=2, name="boundary"),
        Rule(-1, colour="muted"),
        Rule(1, colour="muted", name="margin"),
    ]
    across = Axis(f"f(x), positive for {drawn.data.classes[labels[1]]}")
    return Chart(title, across, Axis("training rows", whole=True), marks)


def _tube(
    drawn: DrawnRows, machine: SupportVectorModel, epsilon: float, title: str, monitor: Monitor
) -> Chart:
    """Against the one input, or else against the prediction itself."""
    if drawn.x.shape[1] == 1 and drawn.numeric:
        low, high = drawn.span(0)
        grid = np.linspace(low, high, CURVE_POINTS)
        along, fit = drawn.unscaled(grid, 0), _f(machine, grid[:, None], monitor)
        across, axis = drawn.unscaled(drawn.x[:, 0], 0), drawn.axis(0)
    else:
        across, axis = _f(machine, drawn.x, monitor), Axis(f"predicted {drawn.data.target}")
        along = fit = np.array([across.min(), across.max()])
    marks: list[Mark] = [
        Band(along, fit - epsilon, fit + epsilon, colour="fit", alpha=0.18, name="tube, ± ε"),
        dots(across, drawn.y, "train", "", drawn.data.rows),
        _rings(drawn, machine, np.column_stack([across, drawn.y])),
        Line(along, fit, 2.5, colour="fit", name="fit"),
    ]
    return Chart(title, axis, Axis(drawn.data.target), marks)


def _support_sheet(drawn: DrawnRows, machine: SupportVectorModel, monitor: Monitor) -> Sheet:
    data, supports = drawn.data, np.flatnonzero(machine.supports)
    listed = supports[machine.rows[supports].argsort()][:MOST_LISTED]
    values = _f(machine, machine.vectors[listed], monitor)
    rows: list[list[Cell]] = [
        [
            int(data.source_rows[row]) + 1,
            data.classes[data.y[row]] if data.classes else float(data.y[row]),
            float(weight),
            float(value),
        ]
        for row, weight, value in zip(machine.rows[listed], machine.weights[listed, 0], values, strict=True)
    ]
    tips = [
        "Its place in the table, from 1.",
        "",
        f"f(x) = {figure(float(machine.intercepts[0]))} + Σ weight · kernel(x, support vector), on the "
        "scaled inputs. A row that breaks the margin has the weight ±C.",
    ]
    title = "Support vectors" + (f" (the first {MOST_LISTED:,})" if len(listed) < len(supports) else "")
    return Sheet(title, ["row", data.target, "weight", "f(x)"], rows, tips)


def _plane_sheet(drawn: DrawnRows, machine: SupportVectorModel) -> tuple[Sheet, float]:
    """A linear kernel's f as an intercept and slopes, and the length of the slopes on the scaled inputs."""
    scaled, intercept = machine.weights[:, 0] @ machine.vectors, float(machine.intercepts[0])
    slopes = scaled / drawn.preparation.columns.spread
    rows: list[list[Cell]] = [
        ["intercept", intercept - float(slopes @ drawn.preparation.columns.offset), intercept]
    ]
    rows += [[name, float(a), float(b)] for name, a, b in zip(drawn.names, slopes, scaled, strict=True)]
    sheet = Sheet("The weights of f", ["term", "in the file's units", "on scaled inputs"], rows)
    return sheet, float(np.linalg.norm(scaled))


def _count(results: Results, model: SupportVectorModel) -> str:
    data, rows = results.data, model.rows[model.supports]
    text = f"{len(rows):,} of the {data.rows:,} training rows are support vectors"
    if 0 < len(data.classes) <= 4:
        counts = np.bincount(data.y[rows], minlength=len(data.classes))
        text += (
            f" ({', '.join(f'{name}: {count:,}' for name, count in zip(data.classes, counts, strict=True))})"
        )
    return text


def margin_page(results: Results, index: int, fit: Pipeline, pair: tuple[int, int], monitor: Monitor) -> Page:
    """`pair` holds the places of two classes among those present."""
    model, data = fit.model, fit.modelled(results.data)
    assert isinstance(model, SupportVectorModel)
    drawn, title = DrawnRows(data, fit.preparation), results.label(index)
    if model.present is None:
        machine = model
        epsilon = results.candidates[index].params["epsilon"]
        chart = _tube(drawn, model, epsilon, f"The tube: {title}{sample_note(data.rows)}", monitor)
        sentences = [
            f"{_count(results, model)}: those on or outside the tube. The others do not shape the fit."
        ]
    elif model.present.sum() < 2:
        return Page(text="The training rows hold one class, so there is no margin.")
    else:
        machine, labels = model.contest(*pair), np.flatnonzero(model.present)[list(pair)].tolist()
        title += f": {' against '.join(data.classes[label] for label in labels)}{sample_note(data.rows)}"
        if len(drawn.numeric) == drawn.x.shape[1] == 2:
            chart = _margin_in_plane(drawn, machine, title, monitor)
        else:
            chart = _margin_along_f(drawn, machine, labels, title, monitor)
        sentences = [
            f"{_count(results, model)}: those on the margin, where f = ±1, inside it or on its wrong side. "
            "The others do not shape the boundary.",
            "Each pair of classes has its own machine, and they vote." if len(model.intercepts) > 1 else "",
            NO_PROBABILITIES,
        ]
    sheets = [_support_sheet(drawn, machine, monitor)]
    if model.kernel.kind == "linear":
        weights, length = _plane_sheet(drawn, machine)
        sheets.append(weights)
        if data.classes and length:
            sentences.insert(1, f"The margin is 2 / ‖w‖ = {figure(2 / length)} wide, on the scaled inputs.")
    return Page((chart,), tuple(sheets), " ".join(filter(None, (model.caution, *sentences))))


class MarginView(ModelView):
    title = "Margin"

    def __init__(self, session: Session) -> None:
        super().__init__(session, PageWidget(sheets_beside=True))
        self.pair = Choice(self.refresh).narrow(30)
        self._pair_group = self.add_control("Classes", self.pair)
        self.page_widget.splitter.setSizes([6500, 3500])

    @staticmethod
    def suits(results: Results, model: Model) -> bool:
        return isinstance(model, SupportVectorModel)

    def plan_fit(self, results: Results, index: int, fit: Pipeline) -> Work:
        assert isinstance(fit.model, SupportVectorModel)
        present = () if fit.model.present is None else np.flatnonzero(fit.model.present).tolist()
        names = [results.data.classes[label] for label in present]
        pairs = list(islice(combinations(range(len(names)), 2), MOST_PAIRS))
        self.pair.offer((at, f"{names[i]} against {names[j]}") for at, (i, j) in enumerate(pairs))
        self._pair_group.setVisible(len(pairs) > 1)
        return partial(margin_page, results, index, fit, pairs[self.pair.value] if pairs else (0, 1))
