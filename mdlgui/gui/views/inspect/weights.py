"""Looking at weights: their table, their sizes, and their path as a penalty grows."""

from dataclasses import replace

import numpy as np

from mdlgui.engine.analysis.inference.design import is_linear_in_weights
from mdlgui.engine.analysis.inspection.weights import WeightTable, layers_of
from mdlgui.engine.analysis.neighbourhood import in_order, slice_through
from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.parameters import Parameter
from mdlgui.engine.base.sheet import Sheet
from mdlgui.engine.models.networks.model import NetworkModel
from mdlgui.gui.charts.bars import named_bars
from mdlgui.gui.charts.parameter_axis import parameter_axis
from mdlgui.gui.plotting.chart import Axis, Chart, Line, Mark, Rule
from mdlgui.gui.plotting.page import Page, named_rows
from mdlgui.gui.views.base.look import Look

PENALTIES = ("l2", "l1", "lp", "smoothness")
DIGITS, FLOAT32_DIGITS = 10, 7
MOST_BARS = 20
MOST_PATHS, NAMED_PATHS = 100, 10
MOST_CELLS = 250_000
SCALED, OWN = "weight on scaled inputs", "in the file's units"


def _largest(sizes: Array, most: int) -> Array:
    """The terms other than the intercept, the largest first."""
    return 1 + np.argsort(-np.nan_to_num(sizes[1:]), kind="stable")[:most]


def _of(layer: WeightTable, output: int) -> str:
    return f" for {layer.outputs[output]}" if len(layer.outputs) > 1 else ""


def _bars(layer: WeightTable, output: int) -> Chart:
    weights = layer.scaled[:, output]
    terms, title = np.arange(int(len(weights) > 1), len(weights)), "Weights"
    if len(terms) > MOST_BARS:
        terms, title = (
            _largest(np.abs(weights), MOST_BARS),
            f"The {MOST_BARS} largest of {len(terms):,} weights",
        )
    colours = [0 if weight > 0 else 1 for weight in weights[terms]]
    return named_bars(
        title + _of(layer, output), SCALED, [layer.terms[at] for at in terms], weights[terms], colours
    )


def _path(look: Look, penalty: Parameter, layer: WeightTable, depth: int, output: int) -> Chart:
    results, index = look.results, look.index
    indices = slice_through(results, index, penalty)
    x, axis = parameter_axis(
        penalty, in_order(penalty, results.sweeps[results.candidates[index].entry][penalty])
    )
    paths = np.full((len(layer.terms), len(indices)), np.nan)
    for position, fit in enumerate(results.fits[at] for at in indices):
        look.monitor.check()
        # While the run goes on, a neighbour may be from a split that lacks a level or a class.
        if fit and (other := layers_of(fit, results.data)[depth]).scaled.shape == layer.scaled.shape:
            paths[:, position] = other.scaled[:, output]
    terms = _largest(np.abs(np.nan_to_num(paths)).sum(axis=1), MOST_PATHS)
    marks: list[Mark] = [Rule(0, vertical=False, style="solid", colour="faint")]
    marks += [Line(x, paths[term], 1, colour="muted", alpha=0.35) for term in terms[NAMED_PATHS:]]
    marks += [
        Line(x, paths[term], colour=at, name=layer.terms[term])
        for at, term in enumerate(np.sort(terms[:NAMED_PATHS]))
    ]
    marks.append(Rule(float(x[indices == index][0]), colour="ink", style="dotted", width=1.5))
    # Almost unpenalised weights can be a million times the selected ones, which would then look like zeros.
    reach = 8 * float(np.abs(layer.scaled[1:, output]).max(initial=0))
    sizes = np.abs(np.nan_to_num(paths[1:])).max(axis=0, initial=0)
    reach = max(reach, 8 * float(np.median(sizes)))
    up = Axis(SCALED, limits=(-reach, reach) if 0 < reach < sizes.max() else None)
    some = f" (the {MOST_PATHS} largest)" if len(layer.terms) - 1 > MOST_PATHS else ""
    return Chart(f"Weights{_of(layer, output)} against {penalty.label}{some}", axis, up, marks)


def _sheet(layer: WeightTable, title: str, scaled: bool, digits: int) -> Sheet:
    """One output has room for both kinds of weight."""
    if len(layer.outputs) == 1:
        values, header = np.hstack([layer.weights, layer.scaled]), [f"weight {OWN}", SCALED]
    else:
        most = max(MOST_CELLS // len(layer.terms), 1)
        values, header = (layer.scaled if scaled else layer.weights)[:, :most], layer.outputs[:most]
        title += " on scaled inputs" if scaled else f" {OWN}"
        if most < len(layer.outputs):
            title += f" (the first {most:,} units)"
    return Sheet(title, ["term", *header], named_rows(layer.terms, values), digits=digits)


def weights_page(look: Look) -> Page:
    """The chart is of one output of one layer, along a swept penalty if there is one."""
    results, index, fit = look.results, look.index, look.fit
    layers = layers_of(fit, look.data)
    depth = look.choice("Layer", {one.title: at for at, one in enumerate(layers)})
    layer, several = layers[depth], len(layers[depth].outputs) > 1
    output = look.choice("for", {name: at for at, name in enumerate(layer.outputs)})
    swept = results.sweeps[results.candidates[index].entry]
    paths = {f"a path against {p.label}": p for p in swept if p.name in PENALTIES}
    penalty = look.choice("as", {**paths, "bars": None}, usual="bars" * (len(results.sweeps) > 2))
    scaled = several and look.flag("Table for scaled inputs", "As scikit-learn gives them behind a scaler.")
    chart = _bars(layer, output) if penalty is None else _path(look, penalty, layer, depth, output)
    chart = replace(chart, title=f"{chart.title}: {look.label}")
    title = ", ".join(filter(None, (look.label, layer.title))) + ": weights"
    sheet = _sheet(layer, title, scaled, FLOAT32_DIGITS if isinstance(fit.model, NetworkModel) else DIGITS)
    sentences = [f"The weights are for {fit.modelled(look.data).target}."] if fit.target_step else []
    if not several and look.data.classes and layer is layers[-1]:
        sentences.append(f"A positive sum stands for {layer.outputs[0]}.")
    if zeros := int((layer.scaled[1:] == 0).sum()):
        sentences.append(f"{zeros:,} of {layer.scaled[1:].size:,} weights are exactly 0.")
    if (fit.columns.level >= 0).any() and is_linear_in_weights(results, index):
        sentences.append("Of a category's weights, only the differences mean anything.")
    return Page((chart,), (sheet,), " ".join(sentences))
