"""Looking at a model as a function: its curve and the basis functions behind it, or its decision regions."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any, TypeAlias

import numpy as np

from mdlgui.engine.analysis.inspection.weights import layers_of
from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.monitor import Monitor
from mdlgui.engine.data.dataset import Dataset
from mdlgui.engine.data.ranking import rank_inputs
from mdlgui.engine.fitting.family import Training
from mdlgui.engine.fitting.pipeline import Pipeline
from mdlgui.engine.models.networks.model import NetworkModel, activations
from mdlgui.engine.models.regression.model import BasisModel
from mdlgui.engine.run.results import Results
from mdlgui.engine.steps.components import Components
from mdlgui.gui.charts.fit import (
    curve_chart,
    curve_inputs,
    drawable,
    predictions_chart,
    regions_chart,
    shows_fit,
    spreading_inputs,
)
from mdlgui.gui.plotting.chart import Axis, Chart, Line, Mark, thinned
from mdlgui.gui.plotting.page import Page
from mdlgui.gui.session import Session
from mdlgui.gui.views.base.parts import fit_in_hand, why_no_fit, with_fitted_rows
from mdlgui.gui.views.base.view import View, Work
from mdlgui.gui.widgets.fields import Choice, check_box

MOST_FUNCTIONS, NAMED_FUNCTIONS = 100, 10
MOST_SLICED = 60  # with more inputs than these, one or two tell nothing


Summands: TypeAlias = tuple[Array, Array, list[str]]  # (rows, terms) values, their weights, their names


def _basis_functions(model: BasisModel, fit: Pipeline, data: Dataset, x: Array) -> Summands:
    names = model.term_names(fit.columns.names)
    return model.basis.functions(x), model.function_weights, names


def _hidden_units(model: NetworkModel, fit: Pipeline, data: Dataset, x: Array) -> Summands:
    values = np.column_stack(
        [np.ones(len(x)), activations(model.weights, model.biases, x, model.activation)[-2]]
    )
    last = layers_of(fit, data)[-1]
    return values, last.weights[:, 0], last.terms


# The kinds of model that are a weighted sum of functions, and what those are called.
SUMMANDS: dict[type, tuple[str, Callable[[Any, Pipeline, Dataset, Array], Summands]]] = {
    BasisModel: ("Basis functions", _basis_functions),
    NetworkModel: ("Hidden units", _hidden_units),
}


def basis_chart(results: Results, fit: Pipeline, across: Axis, weighted: bool) -> Chart | None:
    """The functions of the one input whose weighted sum is the fit; for a network, its last hidden units."""
    model = fit.model
    if type(model) not in SUMMANDS:
        return None
    grid = curve_inputs(results.data)
    x = fit.preparation.transform(grid[:, None])
    title, summands = SUMMANDS[type(model)]
    values, weights, names = summands(model, fit, results.data, x)
    curves = (values * weights if weighted else values).T
    named = len(curves) <= NAMED_FUNCTIONS + 1
    marks: list[Mark] = [Line(grid, curves[0], 1.5, "dashed", colour="muted", name=names[0])]
    marks += [
        Line(grid, curve, 1.5, colour=at, name=names[at + 1] * named)
        for at, curve in enumerate(curves[1 : MOST_FUNCTIONS + 1])
    ]
    if weighted:
        marks.append(
            Line(
                grid,
                curves.sum(axis=0),
                3,
                name=f"their sum: {fit.modelled(results.data).target if fit.target_step else 'the fit'}",
            )
        )
    if weighted:
        title += " times their weights"
    if len(curves) > MOST_FUNCTIONS + 1:
        title += f" (the first {MOST_FUNCTIONS})"
    return Chart(title, across, Axis("w·φ(x)" if weighted else "φ(x)"), marks)


def _axes(data: Dataset) -> list[int]:
    """The inputs to draw against. Regions over inputs with few values would show a handful of dots."""
    if len(data.inputs) > MOST_SLICED:
        return []
    if data.classes:
        return spreading_inputs(data)
    return [at for at, item in enumerate(data.inputs) if not item.levels]


def _distinguishing(
    data: Dataset, fit: Pipeline, wanted: tuple[int | None, ...], monitor: Monitor
) -> list[int]:
    """Each None becomes the next of the numeric inputs that tell most about the target."""
    rows, preparation = thinned(data.rows), fit.preparation.before(Components)
    x, source, one_hot = (
        preparation.transform(data.x[rows]),
        preparation.columns.origin,
        preparation.columns.one_hot,
    )
    training = Training(x, data.y[rows], len(data.classes), monitor=monitor.quiet(), one_hot=one_hot)
    ranked = [] if drawable(data) else rank_inputs(training, source, "anova", len(data.inputs)).tolist()
    usable = set(_axes(data))
    free = iter(
        dict.fromkeys(at for at in (*ranked, *range(len(data.inputs))) if at in usable and at not in wanted)
    )
    return [next(free) if at is None else at for at in wanted]


def model_fit_page(
    results: Results, index: int, wanted: tuple[int | None, ...], weighted: bool, monitor: Monitor
) -> Page:
    """`wanted` holds the numeric inputs to draw against: one for a number, two for classes, or none."""
    data, fit = results.data, fit_in_hand(results, index)
    if fit is None:
        return Page(text=why_no_fit(results, index))
    if results.fits[index] is None:
        results = replace(results, records=results.records.changed(index, fit=fit))
    charts: list[Chart | None] = []
    text, along = "", _distinguishing(data, fit, wanted, monitor) if wanted else []
    if along and data.classes:
        charts.append(regions_chart(results, index, monitor, along))
        text = "Each region has the colour of the class that the model predicts there."
    elif along:
        charts.append(curve := curve_chart(results, index, monitor, False, along[0]))
        if drawable(data) and (basis := basis_chart(results, fit, curve.x, weighted)):
            charts.append(basis)
            text = "The fit is a weighted sum of the functions on the right, which see the scaled input."
    if not shows_fit(data):
        charts.append(predictions_chart(results, index, monitor))
        if along:
            text += (
                " This is one slice through the model: the other inputs are held at their median or "
                "commonest value. The points have other values there, so they need not agree with it."
            )
    return Page(tuple(filter(None, charts)), text=results.records.cautions.get(index) or text.strip())


class ModelFitView(View):
    title = "Fit"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.across, self.up = Choice(self.refresh).narrow(20), Choice(self.refresh).narrow(20)
        self.weighted = check_box("Multiply each function by its weight", self.refresh)
        labels = (("Across", self.across), ("Up", self.up), ("", self.weighted))
        self._groups = [self.add_control(*pair) for pair in labels]

    @staticmethod
    def unavailable(results: Results) -> str:
        """All that would be left is the confusion matrix, which is a part of its own."""
        no_plane = results.data.classes and len(_axes(results.data)) < 2
        return "Decision regions need two inputs that spread the rows." if no_plane else ""

    def plan(self, results: Results, index: int) -> Work:
        data, fit = results.data, fit_in_hand(results, index)
        numeric = [(at, data.inputs[at].name) for at in _axes(data)]
        needed = 2 if data.classes else 1
        choices = [(None, "the most telling input"), *(numeric if len(numeric) > needed else ())]
        self.across.offer(choices)
        self.up.offer(option for option in choices if option[0] is None or option[0] != self.across.value)
        along = (self.across.value, self.up.value)[:needed] if len(numeric) >= needed else ()
        has_basis = fit is not None and type(fit.model) in SUMMANDS
        wanted = (
            len(numeric) > needed,
            len(numeric) > 2 == needed,
            has_basis and needed == 1 and drawable(data),
        )
        for group, seen in zip(self._groups, wanted, strict=True):
            group.setVisible(seen)
        return with_fitted_rows(
            results, partial(model_fit_page, results, index, along, self.weighted.isChecked())
        )
