"""Models with a Gaussian for each class: naive Bayes, LDA and QDA. They differ only in the covariances."""

from collections.abc import Iterator
from typing import TypeAlias

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.sheet import Cell, Sheet
from mdlgui.engine.models.discriminants import LinearDiscriminant, QuadraticDiscriminant
from mdlgui.engine.models.naive_bayes import NaiveBayesModel
from mdlgui.gui.charts.fit import class_dots, class_histograms
from mdlgui.gui.plotting.chart import Axis, Chart, Line, Mark, Points, thinned
from mdlgui.gui.plotting.page import Page, named_rows
from mdlgui.gui.views.base.look import Look

Discriminant: TypeAlias = LinearDiscriminant | QuadraticDiscriminant
GaussianModel: TypeAlias = NaiveBayesModel | Discriminant
HELD_SHARE = 0.95  # of a class's Gaussian, inside its ellipse
DIRECTION_TIP = (
    "The slopes of this discriminant, in the file's units. Its sign is arbitrary. Its variance within a "
    "class is 1 when divided by the rows; books that divide by rows − classes print slightly smaller slopes."
)


def _classes(model: GaussianModel) -> tuple[Array, Array, Array]:
    """The classes that it has seen, their priors, and their (classes, columns) means."""
    if isinstance(model, NaiveBayesModel):
        labels = np.flatnonzero(model.counts)
        return labels, model.counts[labels] / model.counts.sum(), model.mean[labels]
    return np.flatnonzero(model.present), model.priors, model.means


def _covariances(look: Look, model: GaussianModel, columns: list[int]) -> Iterator[Array]:
    """Of these columns alone, class by class. A discriminant's are measured on the rows that are drawn."""
    labels, _, means = _classes(model)
    if isinstance(model, NaiveBayesModel):
        yield from map(np.diag, (model.variance + model.extra_variance)[labels][:, columns])
        return
    drawn, shrinkage = thinned(look.data.rows), look.results.candidates[look.index].params["shrinkage"]
    places = np.searchsorted(labels, look.data.y[drawn]).clip(max=len(labels) - 1)
    away = look.fit.preparation.transform(look.data.x[drawn]) - means[places]
    for place in range(len(labels)):
        rows = away if isinstance(model, LinearDiscriminant) else away[places == place]
        plain = rows[:, columns].T @ rows[:, columns]
        sphere = np.eye(len(columns)) * np.square(rows).sum() / rows.shape[1]
        yield ((1 - shrinkage) * plain + shrinkage * sphere) / max(len(rows), 1)


def _gaussians(look: Look, inputs: list[int]) -> list[tuple[int, float, Array, Array]]:
    """Each class with its prior, and the mean and covariance of these inputs in the file's units."""
    model, seen = look.fit.model, look.fit.columns
    columns = [
        int(column) for at in inputs for column in np.flatnonzero((seen.source == at) & (seen.level < 0))[:1]
    ]
    if not isinstance(model, GaussianModel) or seen.derived or len(columns) < len(inputs):
        return []
    spread, offset = seen.spread[columns], seen.offset[columns]
    return [
        (int(label), prior, mean[columns] * spread + offset, covariance * np.outer(spread, spread))
        for label, prior, mean, covariance in zip(
            *_classes(model), _covariances(look, model, columns), strict=True
        )
    ]


def class_bells(look: Look, along: int) -> list[Chart]:
    """One chart, or none for other models."""
    z, bells = np.linspace(-3.5, 3.5, 141), []
    for label, prior, mean, covariance in _gaussians(look, [along]):
        if deviation := np.sqrt(covariance.item()):
            density = np.exp(-(z**2) / 2) / (np.sqrt(2 * np.pi) * deviation)
            bells.append(
                Line(mean + z * deviation, prior * density, colour=label, name=look.data.classes[label])
            )
    if not bells:
        return []
    peaks = [np.max(bell.y) for bell in bells]
    ceiling = 5 * np.median(
        peaks
    )  # a class that is constant here has a spike, which would flatten the others
    up = Axis("prior × density", limits=(0, 1.05 * min(max(peaks), ceiling)))
    return [Chart("Each class's Gaussian", Axis(look.data.inputs[along].name), up, bells)]


def class_ellipses(look: Look, along: list[int]) -> Iterator[Mark]:
    angles, radius = np.linspace(0, 2 * np.pi, 121), np.sqrt(-2 * np.log(1 - HELD_SHARE))
    circle = radius * np.column_stack([np.cos(angles), np.sin(angles)])
    for label, _, mean, covariance in _gaussians(look, along):
        variances, axes = np.linalg.eigh(covariance)
        ring = mean + circle * np.sqrt(np.maximum(variances, 0)) @ axes.T
        yield Line(ring[:, 0], ring[:, 1], colour=label)
        yield Points(
            mean[:1], mean[1:], 13, "+", name=f"means; an ellipse holds {HELD_SHARE:.0%} of a Gaussian"
        )


def _along_directions(look: Look, model: LinearDiscriminant, directions: Array, shares: Array) -> Chart:
    data, rows = look.data, thinned(look.data.rows)
    places = (look.fit.preparation.transform(data.x[rows]) - model.priors @ model.means) @ directions[:, :2]
    if len(shares) == 1:
        marks = class_histograms(data, rows, places[:, 0])
        return Chart("The rows along the discriminant", Axis("LD1"), Axis("training rows", whole=True), marks)
    across, up = (Axis(f"LD{at + 1} ({shares[at]:.1%} of the variance between classes)") for at in (0, 1))
    return Chart("The rows along the first two discriminants", across, up, class_dots(data, rows, places))


def classes_page(look: Look) -> Page:
    model, seen = look.fit.model, look.fit.columns
    assert isinstance(model, GaussianModel)
    labels, priors, means = _classes(model)
    tables = {"mean": means * seen.spread + seen.offset}
    text = "QDA gives each class its own covariance, so the boundaries between them can curve."
    if isinstance(model, NaiveBayesModel):
        tables["standard deviation"] = np.sqrt(model.variance + model.extra_variance)[labels] * seen.spread
        shares = model.level_probabilities()[labels]
        text = "Standard deviations divide by the class's rows, not by one fewer. Smoothing is included."
    rows: list[list[Cell]] = [["", "prior", *priors.tolist()]]
    for column, name in enumerate(seen.names):
        counted = isinstance(model, NaiveBayesModel) and not model.numeric[column]
        parts = {"probability": shares} if counted else tables
        rows += [[name, what, *values[:, column].tolist()] for what, values in parts.items()]
    header = ["input", "parameter", *(f"class {look.data.classes[label]}" for label in labels)]
    charts, sheets = [], [Sheet(f"{look.label}: the classes", header, rows, digits=6)]
    if isinstance(model, LinearDiscriminant):
        text = "LDA gives every class the same covariance, so the boundaries between them are flat."
        directions, shares = model.directions()
        if len(shares):
            charts.append(_along_directions(look, model, directions, shares))
            names = ["input", *(f"LD{number + 1}" for number in range(len(shares)))]
            slopes = named_rows(seen.names, directions / seen.spread[:, None])
            sheets.append(Sheet("The discriminants", names, slopes, ["", *[DIRECTION_TIP] * len(shares)]))
    return Page(tuple(charts), tuple(sheets), text)
