"""Looking at LDA and QDA: each class's Gaussian, and the directions that part the classes best."""

from functools import partial
from typing import TypeAlias

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.monitor import Monitor
from mdlgui.engine.base.sheet import Cell, Sheet
from mdlgui.engine.fitting.model import Model
from mdlgui.engine.fitting.pipeline import Pipeline
from mdlgui.engine.models.discriminants import LinearDiscriminant, QuadraticDiscriminant
from mdlgui.engine.run.results import Results
from mdlgui.gui.plotting.chart import Axis, Chart, Line, Mark, Points, sample_note
from mdlgui.gui.plotting.page import Page
from mdlgui.gui.session import Session
from mdlgui.gui.views.base.parts import ModelView
from mdlgui.gui.views.base.view import Work
from mdlgui.gui.views.inspect.learned.plane import DrawnRows
from mdlgui.gui.widgets.fields import Choice

Discriminant: TypeAlias = LinearDiscriminant | QuadraticDiscriminant

HELD_SHARE = 0.95  # of a class's Gaussian, inside its ellipse
DIRECTION_TIP = (
    "The slopes of this discriminant, in the file's units. Its sign is arbitrary. Its variance within a "
    "class is 1 when divided by the rows; books that divide by rows − classes print slightly smaller slopes."
)


def _covariances(drawn: DrawnRows, model: Discriminant, columns: list[int], shrinkage: float) -> list[Array]:
    """Of these columns alone, for each class present. They are measured on the rows that are drawn."""
    positions = (np.cumsum(model.present) - 1)[drawn.y]
    away = drawn.x - model.means[positions]
    found = []
    for position in range(len(model.priors)):
        rows = away if isinstance(model, LinearDiscriminant) else away[positions == position]
        plain = rows[:, columns].T @ rows[:, columns]
        sphere = np.eye(len(columns)) * np.square(rows).sum() / rows.shape[1]
        found.append(((1 - shrinkage) * plain + shrinkage * sphere) / max(len(rows), 1))
    return found


def _ellipses(drawn: DrawnRows, model: Discriminant, columns: list[int], shrinkage: float) -> Chart:
    marks = drawn.class_dots(drawn.unscaled(drawn.x[:, columns], columns))
    angles, radius = np.linspace(0, 2 * np.pi, 121), np.sqrt(-2 * np.log(1 - HELD_SHARE))
    circle = radius * np.column_stack([np.cos(angles), np.sin(angles)])
    covariances = _covariances(drawn, model, columns, shrinkage)
    for label, mean, covariance in zip(np.flatnonzero(model.present), model.means, covariances, strict=True):
        variances, axes = np.linalg.eigh(covariance)
        ring = drawn.unscaled(mean[columns] + circle * np.sqrt(np.maximum(variances, 0)) @ axes.T, columns)
        marks.append(Line(ring[:, 0], ring[:, 1], colour=int(label)))
    centres = drawn.unscaled(model.means[:, columns], columns)
    marks.append(Points(centres[:, 0], centres[:, 1], 13, "+", name="means"))
    title = f"Each class's Gaussian{sample_note(drawn.data.rows)}"
    return Chart(title, Axis(drawn.names[columns[0]]), Axis(drawn.names[columns[1]]), marks)


def _bells(drawn: DrawnRows, model: Discriminant, column: int, shrinkage: float) -> Chart:
    marks: list[Mark] = []
    z, covariances = np.linspace(-3.5, 3.5, 141), _covariances(drawn, model, [column], shrinkage)
    for position, label in enumerate(np.flatnonzero(model.present).tolist()):
        if deviation := np.sqrt(covariances[position].item()):
            across = drawn.unscaled(model.means[position, column] + z * deviation, column)
            density = np.exp(-(z**2) / 2) / (
                np.sqrt(2 * np.pi) * deviation * drawn.preparation.columns.spread[column]
            )
            marks.append(
                Line(across, model.priors[position] * density, colour=label, name=drawn.data.classes[label])
            )
    return Chart("Each class's Gaussian", Axis(drawn.names[column]), Axis("prior × density"), marks)


def _along_directions(drawn: DrawnRows, model: LinearDiscriminant, directions: Array, shares: Array) -> Chart:
    positions = (drawn.x - model.priors @ model.means) @ directions[:, :2]
    if len(shares) == 1:
        marks = drawn.class_histograms(positions[:, 0], np.flatnonzero(model.present).tolist())
        return Chart("The rows along the discriminant", Axis("LD1"), Axis("training rows", whole=True), marks)
    across, up = (Axis(f"LD{at + 1} ({shares[at]:.1%} of the variance between classes)") for at in (0, 1))
    return Chart("The rows along the first two discriminants", across, up, drawn.class_dots(positions))


def _distinguishing(drawn: DrawnRows, model: Discriminant, wanted: tuple[int | None, ...]) -> list[int]:
    """Each None becomes the next numeric column whose class means lie furthest apart, for its spread."""
    between = model.priors @ np.square(model.means - model.priors @ model.means)
    apart = between / np.maximum(drawn.x.var(axis=0), np.finfo(float).tiny + between)
    ranked = drawn.numeric if len(drawn.numeric) == 2 else sorted(drawn.numeric, key=lambda at: -apart[at])
    free = (column for column in ranked if column not in wanted)
    return [next(free) if column is None else column for column in wanted[: len(ranked)]]


def gaussians_page(
    results: Results, index: int, fit: Pipeline, wanted: tuple[int | None, ...], monitor: Monitor
) -> Page:
    """`wanted` holds the two prepared columns to draw against."""
    model, data = fit.model, results.data
    assert isinstance(model, Discriminant)
    drawn, shrinkage = DrawnRows(data, fit.preparation), results.candidates[index].params["shrinkage"]
    columns, charts = _distinguishing(drawn, model, wanted), []
    if isinstance(model, LinearDiscriminant):
        text = "LDA gives every class the same covariance, so the boundaries between them are flat."
    else:
        text = "QDA gives each class its own covariance, so the boundaries between them can curve."
    if len(columns) == 2:
        charts.append(_ellipses(drawn, model, columns, shrinkage))
        text += f" An ellipse holds {HELD_SHARE:.0%} of its class's Gaussian, seen in these two inputs."
    elif columns:
        charts.append(_bells(drawn, model, columns[0], shrinkage))
    header = ["input", *(f"mean in {data.classes[label]}" for label in np.flatnonzero(model.present))]
    tips = [""] * len(header)
    table = drawn.unscaled(model.means, list(range(len(drawn.names)))).T
    if isinstance(model, LinearDiscriminant):
        directions, shares = model.directions()
        header += [f"LD{number + 1}" for number in range(len(shares))]
        tips += [DIRECTION_TIP] * len(shares)
        table = np.hstack([table, directions / fit.columns.spread[:, None]])
        if len(shares):
            charts.append(_along_directions(drawn, model, directions, shares))
    rows: list[list[Cell]] = [
        ["(prior)", *model.priors.tolist(), *[""] * (table.shape[1] - len(model.priors))]
    ]
    rows += [[name, *values] for name, values in zip(drawn.names, table.tolist(), strict=True)]
    return Page(
        tuple(charts), (Sheet(f"{results.label(index)}: the classes", header, rows, tips, digits=6),), text
    )


class GaussiansView(ModelView):
    title = "Gaussians"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.across, self.up = Choice(self.refresh).narrow(20), Choice(self.refresh).narrow(20)
        self._groups = [self.add_control("Across", self.across), self.add_control("Up", self.up)]

    @staticmethod
    def suits(results: Results, model: Model) -> bool:
        return isinstance(model, Discriminant)

    def plan_fit(self, results: Results, index: int, fit: Pipeline) -> Work:
        drawn = DrawnRows(results.data, fit.preparation)
        numeric = (
            [(column, drawn.names[column]) for column in drawn.numeric] if len(drawn.numeric) > 2 else []
        )
        choices = [(None, "the most telling input"), *numeric]
        self.across.offer(choices)
        self.up.offer(option for option in choices if option[0] is None or option[0] != self.across.value)
        for group in self._groups:
            group.setVisible(bool(numeric))
        return partial(gaussians_page, results, index, fit, (self.across.value, self.up.value))
