"""Looking at a forest or at gradient boosting: what its many trees add up to."""

from functools import partial

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.formatting import significant
from mdlgui.engine.base.monitor import Monitor
from mdlgui.engine.base.sheet import Cell, Sheet
from mdlgui.engine.fitting.model import Model
from mdlgui.engine.fitting.pipeline import Pipeline
from mdlgui.engine.models.ensembles.boosting import BoostingModel
from mdlgui.engine.models.ensembles.forest import ForestModel
from mdlgui.engine.run.results import Results
from mdlgui.gui.charts.bars import named_bars
from mdlgui.gui.plotting.chart import Axis, Chart, Line, Mark, Points, Rule, thinned
from mdlgui.gui.plotting.page import Page
from mdlgui.gui.session import Session
from mdlgui.gui.views.base.parts import ModelView
from mdlgui.gui.views.base.view import Work
from mdlgui.gui.views.inspect.learned.plane import DrawnRows
from mdlgui.gui.widgets.fields import Choice

MOST_BARS, MOST_SIZES, MOST_LEVELS = 12, 60, 30
DEPENDENCE_ROWS, DEPENDENCE_POINTS = 200, 50
PICTURES = {"out-of-bag": "the out-of-bag score", "dependence": "one input's effect"}
ABOUT_SHARES = (
    "The shares come from training rows and favour inputs with many values: compare them with Inputs."
)


def _shares(fit: Pipeline, model: ForestModel | BoostingModel) -> Array:
    """By input: a category's columns are added up."""
    source = fit.columns.source
    return np.bincount(source, model.impurity_shares(len(source)))


def _out_of_bag(results: Results, index: int, fit: Pipeline, monitor: Monitor) -> tuple[Chart, str]:
    model, data, score, job = fit.model, results.data, results.score, results.study.job([index])
    assert isinstance(model, ForestModel)
    sizes = np.unique(np.geomspace(1, model.size, MOST_SIZES).round().astype(int))
    values = [
        score.value(job.statistics(data.y[rows], fit.to_file_units(outputs)[None]))[0]
        if len(rows)
        else np.nan
        for rows, outputs in model.out_of_bag(fit.preparation.transform(data.x), sizes.tolist(), monitor)
    ]
    marks: list[Mark] = [
        Line(sizes, values, colour="fit", name="out-of-bag"),
        Points(sizes[-1:], values[-1:], colour="fit"),
    ]
    if np.isfinite(validation := float(results.scores.validation[index])):
        marks.append(Rule(validation, vertical=False, colour="validation", name="validation, all trees"))
    chart = Chart(
        f"Out-of-bag {score.title} as trees are added", Axis("trees", whole=True), Axis(score.title), marks
    )
    text = (
        f"The out-of-bag {score.title} is {significant(values[-1])}: each row is predicted by the trees "
        "whose resamples left it out. Where the curve is flat, more trees will not help."
    )
    return chart, text


def _dependence(results: Results, fit: Pipeline, source: int, monitor: Monitor) -> tuple[Chart, str]:
    """Friedman's partial dependence: the mean output when every row is given the same value of one input."""
    data, drawn = results.data, DrawnRows(results.data, fit.preparation)
    item, columns = (
        fit.columns.quantities[source],
        np.flatnonzero(fit.columns.source == source),
    )
    if item.levels:
        settings = np.eye(min(len(columns), MOST_LEVELS), len(columns))
        positions = np.arange(len(settings))
        ticks = [(at, item.levels[fit.columns.level[columns[at]]]) for at in positions.tolist()]
        across = Axis(item.name, ticks=ticks, limits=(-0.5, len(positions) - 0.5))
    else:
        low, high = np.quantile(drawn.x[:, columns[0]], [0.01, 0.99])
        settings = np.linspace(low, high, DEPENDENCE_POINTS)[:, None]
        positions, across = drawn.unscaled(settings[:, 0], int(columns[0])), Axis(item.name)
    x, means = drawn.x[thinned(len(drawn.x), DEPENDENCE_ROWS)], []
    for setting in settings:
        monitor.check()
        x[:, columns] = setting
        means.append(fit.model.outputs(x).mean(axis=0))
    curves = np.reshape(means, (len(settings), -1)).T
    marks: list[Mark] = []
    for label in [1] if len(data.classes) == 2 else range(len(curves)):
        name = data.classes[label] if len(data.classes) > 2 else ""
        kind = partial(Points, size=11) if item.levels else Line
        marks.append(kind(positions, curves[label], colour=label if data.classes else "fit", name=name))
    up = f"P({data.classes[1] if len(data.classes) == 2 else 'class'})" if data.classes else data.target
    text = f"On the left is the mean prediction for {len(x):,} training rows, all given the same {item.name}."
    return Chart(f"Partial dependence on {item.name}", across, Axis(up), marks), text


def ensemble_page(
    results: Results, index: int, fit: Pipeline, out_of_bag: bool, source: int | None, monitor: Monitor
) -> Page:
    """The inputs' shares, beside a forest's out-of-bag curve or else the effect of the input `source`."""
    model = fit.model
    assert isinstance(model, ForestModel | BoostingModel)
    shares, inputs = _shares(fit, model), fit.columns.quantities
    used = np.unique(fit.columns.source)
    order = used[np.argsort(-shares[used], kind="stable")].tolist()
    if out_of_bag:
        beside, text = _out_of_bag(results, index, fit, monitor)
    else:
        beside, text = _dependence(results, fit, order[0] if source is None else source, monitor)
    shown = order[:MOST_BARS]
    title = "What the splits use" + (f" (the first {MOST_BARS})" if len(shown) < len(order) else "")
    unit = "share of the impurity removed"
    bars = named_bars(title, unit, [inputs[at].name for at in shown], shares[shown], ["train"] * len(shown))
    rows: list[list[Cell]] = [[inputs[at].name, float(shares[at])] for at in order]
    tips = [
        "",
        "feature_importances_ in scikit-learn. For boosting it is also called the relative influence.",
    ]
    sheet = Sheet(f"{results.label(index)}: what the splits use", ["input", unit], rows, tips)
    return Page((beside, bars), (sheet,), f"{text} {ABOUT_SHARES}")


class EnsembleView(ModelView):
    title = "Trees"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.picture, self.input = Choice(self.refresh), Choice(self.refresh).narrow(24)
        self.picture.offer(PICTURES.items())
        self._picture_group = self.add_control("Show", self.picture)
        self._input_group = self.add_control("Effect of", self.input)

    @staticmethod
    def suits(results: Results, model: Model) -> bool:
        return isinstance(model, ForestModel | BoostingModel)

    def plan_fit(self, results: Results, index: int, fit: Pipeline) -> Work:
        bagged = isinstance(fit.model, ForestModel) and fit.model.resampled
        out_of_bag = bagged and self.picture.value == "out-of-bag"
        inputs, sources = fit.columns.quantities, np.unique(fit.columns.source)
        self.input.offer([(None, "the most used input"), *((at, inputs[at].name) for at in sources.tolist())])
        self._picture_group.setVisible(bagged)
        self._input_group.setVisible(not out_of_bag)
        return partial(ensemble_page, results, index, fit, out_of_bag, self.input.value)
