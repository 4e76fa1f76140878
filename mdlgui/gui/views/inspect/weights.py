"""Looking at weights: their table, their sizes, and their path as a penalty grows."""

from functools import partial

import numpy as np

from mdlgui.engine.analysis.inference.design import is_linear_in_weights
from mdlgui.engine.analysis.inspection.weights import WeightTable, layer_names, layers_of
from mdlgui.engine.analysis.neighbourhood import in_order, slice_through
from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.monitor import Monitor
from mdlgui.engine.base.parameters import Parameter
from mdlgui.engine.base.sheet import Cell, Sheet
from mdlgui.engine.fitting.model import HasCoefficients, Model
from mdlgui.engine.fitting.pipeline import Pipeline
from mdlgui.engine.models.networks.model import NetworkModel
from mdlgui.engine.run.results import Results
from mdlgui.gui.charts.bars import named_bars
from mdlgui.gui.charts.parameter_axis import parameter_axis
from mdlgui.gui.plotting.chart import Axis, Chart, Line, Mark, Rule
from mdlgui.gui.plotting.page import Page
from mdlgui.gui.session import Session
from mdlgui.gui.views.base.parts import ModelView
from mdlgui.gui.views.base.view import Work
from mdlgui.gui.widgets.fields import Choice, check_box
from mdlgui.gui.widgets.page_widget import PageWidget

PENALTIES = ("l2", "l1", "lp", "smoothness")
DIGITS, FLOAT32_DIGITS = 10, 7
MOST_BARS = 24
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
    terms = np.sort(_largest(np.abs(weights), MOST_BARS)) if len(weights) > 1 else np.array([0])
    title = (
        "Weights"
        if len(weights) <= MOST_BARS + 1
        else f"The {MOST_BARS} largest of {len(weights) - 1:,} weights"
    )
    colours = ["validation" if weight > 0 else "train" for weight in weights[terms]]
    return named_bars(
        title + _of(layer, output), SCALED, [layer.terms[at] for at in terms], weights[terms], colours
    )


def _path(
    results: Results,
    index: int,
    penalty: Parameter,
    layer: WeightTable,
    depth: int,
    output: int,
    monitor: Monitor,
) -> Chart:
    indices = slice_through(results, index, penalty)
    x, axis = parameter_axis(
        penalty, in_order(penalty, results.sweeps[results.candidates[index].entry][penalty])
    )
    paths = np.full((len(layer.terms), len(indices)), np.nan)
    for position, fit in enumerate(results.fits[at] for at in indices):
        monitor.check()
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
    rows: list[list[Cell]] = [[term, *row] for term, row in zip(layer.terms, values.tolist(), strict=True)]
    return Sheet(title, ["term", *header], rows, digits=digits)


def weights_page(
    results: Results,
    index: int,
    fit: Pipeline,
    depth: int,
    output: int,
    penalty: Parameter | None,
    scaled: bool,
    monitor: Monitor,
) -> Page:
    """Of the layer at `depth`. The chart is of one `output`, along the swept `penalty` if there is one."""
    layer = (layers := layers_of(fit, results.data))[depth]
    chart = (
        _bars(layer, output)
        if penalty is None
        else _path(results, index, penalty, layer, depth, output, monitor)
    )
    title = ", ".join(filter(None, (results.label(index), layer.title))) + ": weights"
    sheet = _sheet(layer, title, scaled, FLOAT32_DIGITS if isinstance(fit.model, NetworkModel) else DIGITS)
    zeros, count = int((layer.scaled[1:] == 0).sum()), layer.scaled[1:].size
    sentences = [f"The table is of {sheet.title}."] if len(layer.outputs) > 1 else []
    if len(layer.outputs) == 1 and results.data.classes and layer is layers[-1]:
        sentences.append(f"A positive sum stands for {layer.outputs[0]}.")
    if (fit.columns.level >= 0).any() and is_linear_in_weights(results, index):
        sentences.append(
            "Every level of a category has a weight here, so only their differences mean anything. "
            "Coefficients measures them against the first level, as books do."
        )
    if zeros:
        sentences.append(f"{zeros:,} of {count:,} are exactly 0 on the scaled inputs.")
    sentences.append("The chart has the weights as a penalty sees them, without the intercept.")
    if not _swept_penalties(results, index):
        sentences.append("Sweep L2 or L1 under Models to see their path.")
    return Page((chart,), (sheet,), " ".join(sentences))


def _swept_penalties(results: Results, index: int) -> list[Parameter]:
    return [p for p in results.sweeps[results.candidates[index].entry] if p.name in PENALTIES]


class WeightsView(ModelView):
    title = "Weights"

    def __init__(self, session: Session) -> None:
        super().__init__(session, PageWidget(sheets_beside=True))
        self.layer, self.output, self.chart = (Choice(self.refresh) for _ in range(3))
        self.output.narrow(14)
        self.scaled = check_box(
            "Table for scaled inputs", self.refresh, "As scikit-learn gives them behind a scaler."
        )
        labels = {"Layer": self.layer, "Chart": self.chart, "for": self.output}
        self._groups = {choice: self.add_control(label, choice) for label, choice in labels.items()}
        self._units = self.add_control("", self.scaled)
        self._penalties: list[Parameter] = []
        self.page_widget.splitter.setSizes([5500, 4500])
        self.page_widget.note.reserve(2)

    @staticmethod
    def suits(results: Results, model: Model) -> bool:
        return isinstance(model, HasCoefficients | NetworkModel)

    def plan_fit(self, results: Results, index: int, fit: Pipeline) -> Work:
        names = layer_names(fit.model, fit.modelled(results.data))
        self.layer.offer(enumerate(names))
        self.output.offer(enumerate(list(names.values())[self.layer.value]))
        penalties = _swept_penalties(results, index)
        self.chart.offer([*((p, f"path against {p.label}") for p in penalties), (None, "bars")])
        if penalties != self._penalties:
            self._penalties = penalties
            self.chart.show_value(penalties[0] if penalties else None)
        for choice, group in self._groups.items():
            group.setVisible(choice.count() > 1)
        self._units.setVisible(self.output.count() > 1)
        settings = self.layer.value, self.output.value, self.chart.value, self.scaled.isChecked()
        return partial(weights_page, results, index, fit, *settings)
