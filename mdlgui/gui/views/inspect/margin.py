"""A support vector machine: its margin, and the rows that hold the margin in place."""

from collections.abc import Iterator
from itertools import combinations, islice

import numpy as np
from pyqtgraph import isocurve

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.errors import InputError
from mdlgui.engine.base.formatting import figure
from mdlgui.engine.base.sheet import Cell, Sheet
from mdlgui.engine.data.dataset import Dataset
from mdlgui.engine.models.support_vectors.model import SupportVectorModel, path_outputs
from mdlgui.gui.charts.fit import class_histograms, row_dots, slice_rows, target_axis
from mdlgui.gui.plotting.chart import Axis, Band, Chart, Line, Mark, Points, Rule, sample_note, thinned
from mdlgui.gui.plotting.page import Page, named_rows
from mdlgui.gui.views.base.look import Look

GRID_POINTS = 90
MOST_PAIRS, MOST_LISTED = 200, 2000


def _machine(look: Look) -> tuple[SupportVectorModel, list[int]]:
    """Each pair of classes has a machine of its own, and they vote. This is the chosen one, and its pair."""
    model, classes = look.fit.model, look.data.classes
    assert isinstance(model, SupportVectorModel)
    if model.present is None:
        return model, []
    if len(labels := np.flatnonzero(model.present).tolist()) < 2:
        raise InputError("The training rows hold one class, so there is no margin.")
    pairs = islice(combinations(range(len(labels)), 2), MOST_PAIRS)
    pair = look.choice(
        "Margin of", {" against ".join(classes[labels[at]] for at in pair): pair for pair in pairs}
    )
    return model.contest(*pair), [labels[at] for at in pair]


def _f(look: Look, machine: SupportVectorModel, x: Array) -> Array:
    """At inputs in the file's units."""
    found: Array = path_outputs([machine], look.fit.preparation.transform(x).astype(float), look.monitor)[0]
    return found


def _supports(look: Look, machine: SupportVectorModel) -> Array:
    """The drawn rows that are support vectors. A fit to one split numbers its rows otherwise."""
    final = look.results.stage != "validating"
    return np.intersect1d(thinned(look.data.rows), machine.rows[machine.supports] if final else []).astype(
        int
    )


def _rings(x: Array, y: Array) -> Points:
    size, alpha = (15, 0.8) if len(x) <= 150 else (10, 0.4)
    return Points(x, y, size, hollow=True, alpha=alpha, name="support vectors")


def margin_marks(look: Look, along: list[int], regions: Chart) -> Iterator[Mark]:
    """For the plane of two inputs: where f is 0 and ±1. Other models have none."""
    if not isinstance(look.fit.model, SupportVectorModel):
        return
    (machine, _), (low, high) = _machine(look), np.array([regions.x.limits, regions.y.limits]).T
    grid = np.stack(np.meshgrid(*np.linspace(low, high, GRID_POINTS).T, indexing="ij"), axis=-1)
    values = _f(look, machine, slice_rows(look.data, along, grid.reshape(-1, 2))).reshape(grid.shape[:2])

    def contours(*levels: float) -> Array:
        """(2, points), with NaN between one curve and the next."""
        paths = (path for level in levels for path in isocurve(values, level, connected=True))
        points = np.reshape([point for path in paths for point in (*path, (np.nan, np.nan))], (-1, 2))
        return np.transpose(low + (points - 0.5) / (GRID_POINTS - 1) * (high - low))

    margin, boundary = contours(-1, 1), contours(0)
    yield _rings(*look.data.x[_supports(look, machine)][:, along].T)
    yield Line(margin[0], margin[1], 1.5, "dashed", colour="muted", name="margin")
    yield Line(boundary[0], boundary[1], 2.5, name="boundary")


def tube_marks(look: Look, values: Array, fitted: Array) -> list[Mark]:
    """Around the curve of one input."""
    data, epsilon = look.data, look.results.candidates[look.index].params["epsilon"]
    rows = _supports(look, _machine(look)[0])
    low, high = (look.fit.to_file_units(fitted + side) for side in (-epsilon, epsilon))
    marks = [Band(values, low, high, alpha=0.18, name="tube, ± ε"), _rings(data.x[rows, 0], data.y[rows])]
    return [] if data.inputs[0].levels else marks


def _support_sheet(look: Look, data: Dataset, machine: SupportVectorModel) -> Sheet:
    supports = np.flatnonzero(machine.supports)
    listed = supports[machine.rows[supports].argsort()][:MOST_LISTED]
    values = path_outputs([machine], machine.vectors[listed], look.monitor)[0].tolist()
    rows: list[list[Cell]] = [
        [
            int(data.source_rows[row]) + 1,
            data.classes[data.y[row]] if data.classes else float(data.y[row]),
            weight,
            f,
        ]
        for row, weight, f in zip(
            machine.rows[listed], machine.weights[listed, 0].tolist(), values, strict=True
        )
    ]
    formula = f"f(x) = {figure(float(machine.intercepts[0]))} + Σ weight · kernel(x, support vector)"
    tips = [
        "Its place in the table, from 1.",
        "",
        f"{formula}, on the scaled inputs. A row that breaks the margin has the weight ±C.",
        "A score, not a probability: a support vector machine has none.",
    ]
    title = "Support vectors" + (f" (the first {MOST_LISTED:,})" if len(listed) < len(supports) else "")
    return Sheet(title, ["row", data.target, "weight", "f(x)"], rows, tips)


def support_page(look: Look) -> Page:
    """The rows along the machine's own score f."""
    model, seen, data = look.fit.model, look.fit.columns, look.fit.modelled(look.data)
    assert isinstance(model, SupportVectorModel)
    (machine, pair), rows = _machine(look), thinned(data.rows)
    rows = rows[np.isin(data.y[rows], pair)] if pair else rows
    f, supports = _f(look, machine, data.x[rows]), model.rows[model.supports]
    text = f"{len(supports):,} rows are support vectors"
    if pair:
        marks = class_histograms(data, rows, f)
        marks += [
            Rule(0, style="solid", name="boundary"),
            Rule(-1, colour="muted"),
            Rule(1, colour="muted", name="margin"),
        ]
        axes = Axis(f"f(x), positive for {data.classes[pair[1]]}"), Axis("training rows", whole=True)
        counts = zip(data.classes, np.bincount(data.y[supports]), strict=False)
        text += f" ({', '.join(f'{name}: {count:,}' for name, count in counts)})" * (len(data.classes) <= 4)
        text += ": those on the margin, inside it or on its wrong side."
    else:
        epsilon, ends = look.results.candidates[look.index].params["epsilon"], np.array([f.min(), f.max()])
        marks = [row_dots(data, rows, f, data.y[rows], "train"), Line(ends, ends, colour="fit")]
        marks.append(Band(ends, ends - epsilon, ends + epsilon, alpha=0.18, name="tube, ± ε"))
        axes = target_axis(data, "predicted"), target_axis(data)
        text += ": those on or outside the tube."
    sheets = [_support_sheet(look, data, machine)]
    if model.kernel.kind == "linear":  # f is then an intercept and slopes
        scaled, intercept = machine.weights[:, 0] @ machine.vectors, machine.intercepts[0]
        slopes = scaled / seen.spread
        table = np.array([[intercept - slopes @ seen.offset, *slopes], [intercept, *scaled]]).T
        header = ["term", "in the file's units", "on scaled inputs"]
        sheets.append(Sheet("The weights of f", header, named_rows(["intercept", *seen.names], table)))
        if pair and (length := float(np.linalg.norm(scaled))):
            text += f" The margin is 2 / ‖w‖ = {figure(2 / length)} wide, on the scaled inputs."
    chart = Chart(f"The {'margin' if pair else 'tube'}: {look.label}{sample_note(data.rows)}", *axes, marks)
    return Page((chart,), tuple(sheets), f"{model.caution} {text}".strip())
