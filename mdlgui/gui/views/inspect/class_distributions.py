"""Looking at naive Bayes: the priors, and each input's distribution within each class."""

from dataclasses import replace
from functools import partial

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.monitor import Monitor
from mdlgui.engine.base.sheet import Cell, Sheet
from mdlgui.engine.data.dataset import Dataset
from mdlgui.engine.fitting.model import Model
from mdlgui.engine.fitting.pipeline import Pipeline
from mdlgui.engine.models.naive_bayes import NaiveBayesModel
from mdlgui.engine.run.results import Results
from mdlgui.gui.charts.bars import histogram
from mdlgui.gui.plotting.chart import Axis, Boxes, Chart, Line, Mark
from mdlgui.gui.plotting.page import Page
from mdlgui.gui.session import Session
from mdlgui.gui.views.base.parts import ModelView
from mdlgui.gui.views.base.view import Work
from mdlgui.gui.widgets.fields import Choice, check_box

TEXT = (
    "A row's score for a class is the prior times the height here of each of its inputs. Standard "
    "deviations divide by the class's rows (not by one fewer), and the smoothing is included."
)
BINS = 24


def _gaussians(fit: Pipeline, model: NaiveBayesModel) -> tuple[Array, Array]:
    """(classes, columns) means and standard deviations in the file's own units."""
    spread = fit.columns.spread
    return model.mean * spread + fit.columns.offset, np.sqrt(model.variance + model.extra_variance) * spread


def _bells(data: Dataset, fit: Pipeline, model: NaiveBayesModel, column: int, rows: bool) -> Chart:
    present, source = np.flatnonzero(model.counts).tolist(), fit.columns.source[column]
    mean, deviation = (part[:, column] for part in _gaussians(fit, model))
    low, high = (mean - 3.5 * deviation)[present].min(), (mean + 3.5 * deviation)[present].max()
    if fit.columns.derived:
        x = np.concatenate([fit.preparation.transform(part) for part in np.array_split(data.x, 16)])
        data = replace(data, x=x, inputs=fit.columns.quantities)
    edges, marks, peaks = np.linspace(low, high, BINS + 1), list[Mark](), []
    for label in present:
        if rows:
            values = data.x[data.y == label, source]
            heights = np.histogram(values, edges)[0] / (max(np.isfinite(values).sum(), 1) * np.diff(edges))
            marks.append(histogram(edges, heights, label)[0])
        z = np.linspace(-6, 6, 241)
        density = np.exp(-(z**2) / 2) / (deviation[label] * np.sqrt(2 * np.pi))
        marks.append(
            Line(mean[label] + z * deviation[label], density, colour=label, name=data.classes[label])
        )
        peaks.append(density.max())
    # A class that is constant here has a spike, which would flatten all the others.
    ceiling = 5 * min(peaks)
    name = data.inputs[source].name
    axes = (
        Axis(name, limits=(low, high)),
        Axis("density", limits=(0, ceiling) if max(peaks) > ceiling else None),
    )
    return Chart(f"p({name} | class)" + (", over each class's rows" if rows else ""), *axes, marks)


def _levels(data: Dataset, fit: Pipeline, model: NaiveBayesModel, columns: Array) -> Chart:
    item, present = data.inputs[fit.columns.source[columns[0]]], np.flatnonzero(model.counts).tolist()
    shares, width = model.level_probabilities()[:, columns], 0.8 / len(present)
    marks = []
    for position, label in enumerate(present):
        left = np.arange(len(columns)) - 0.4 + position * width
        marks.append(Boxes(left, [0], left + width, shares[label], colour=label, name=data.classes[label]))
    ticks = [(at, item.levels[level]) for at, level in enumerate(fit.columns.level[columns])]
    return Chart(
        f"P({item.name} | class)", Axis(item.name, ticks=ticks), Axis("probability", limits=(0, 1)), marks
    )


def distributions_page(data: Dataset, fit: Pipeline, source: int, rows: bool, monitor: Monitor) -> Page:
    model = fit.model
    assert isinstance(model, NaiveBayesModel)
    present, numeric, shares = np.flatnonzero(model.counts), model.numeric, model.level_probabilities()
    mean, deviation = _gaussians(fit, model)
    table: list[list[Cell]] = [["", "prior", *(model.counts / model.counts.sum())[present].tolist()]]
    for column, name in enumerate(fit.columns.names):
        parts = (
            {"mean": mean, "standard deviation": deviation} if numeric[column] else {"probability": shares}
        )
        table += [[name, what, *values[present, column].tolist()] for what, values in parts.items()]
    columns = np.flatnonzero(fit.columns.source == source)
    first = int(columns[0])
    chart = _bells(data, fit, model, first, rows) if numeric[first] else _levels(data, fit, model, columns)
    header = ["input", "parameter", *(f"class {data.classes[label]}" for label in present)]
    return Page((chart,), (Sheet("Naive Bayes' parameters", header, table, digits=6),), TEXT)


class DistributionsView(ModelView):
    title = "Distributions"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.input = Choice(self.refresh).narrow(24)
        self.rows = check_box("Show the rows as histograms", self.refresh, checked=True)
        self.add_control("Input", self.input)
        self.add_control("", self.rows)

    @staticmethod
    def suits(results: Results, model: Model) -> bool:
        return isinstance(model, NaiveBayesModel)

    def plan_fit(self, results: Results, index: int, fit: Pipeline) -> Work:
        inputs, sources = fit.columns.quantities, fit.columns.source
        before = self.input.count()
        self.input.offer((source, inputs[source].name) for source in np.unique(sources).tolist())
        if (
            results.data.image_shape
            and self.input.count() != before
            and isinstance(fit.model, NaiveBayesModel)
        ):
            self.input.show_value(sources[fit.model.mean.var(axis=0).argmax()])  # the first pixel is blank
        self.rows.setEnabled(not inputs[self.input.value].levels)
        return partial(distributions_page, results.data, fit, self.input.value, self.rows.isChecked())
