"""Which inputs matter: to the selected model, by shuffling them, and each on its own, by a test."""

from functools import partial

import numpy as np

from mdlgui.engine.analysis.inspection.importances import Importances, importance_seconds, importances
from mdlgui.engine.base.formatting import p_cell, plural, significant
from mdlgui.engine.base.monitor import Monitor
from mdlgui.engine.base.sheet import Cell, Sheet
from mdlgui.engine.data.dataset import Dataset
from mdlgui.engine.data.ranking import INFORMATION_ROWS, InputScores, input_scores
from mdlgui.engine.fitting.pipeline import prepared_for
from mdlgui.engine.run.results import Results
from mdlgui.gui.charts.bars import named_bars
from mdlgui.gui.plotting.chart import Axis, Cells, Chart, Segments
from mdlgui.gui.plotting.page import Page
from mdlgui.gui.session import Session
from mdlgui.gui.views.base.costly import CostlyView, CostlyWork, Need
from mdlgui.gui.views.base.view import Work
from mdlgui.gui.widgets.fields import Choice
from mdlgui.gui.widgets.page_widget import PageWidget

MOST_BARS, MOST_NAMED = 20, 4
MEASURES = {
    "shuffling": "what shuffling it costs this model",
    "anova": "its own F test (ANOVA)",
    "information": "its own mutual information",
}


def _change(results: Results) -> str:
    return f"{'fall' if results.score.higher_is_better else 'rise'} in {results.score.title}"


def _importance_bars(found: Importances, title: str, unit: str) -> Chart:
    shown, clear = found.order()[:MOST_BARS], found.clear()
    if len(shown) < len(found.names):
        title += f" (the first {MOST_BARS})"
    lengths, errors, positions = found.worsening[shown], found.standard_error[shown], np.arange(len(shown))
    colours = ["validation" if clear[at] else "faint" for at in shown]
    bars = named_bars(
        title, f"{unit}, ± 1 standard error", [found.names[at] for at in shown], lengths, colours
    )
    whiskers = Segments(lengths - errors, positions, lengths + errors, positions)
    return Chart(bars.title, bars.x, bars.y, [*bars.marks, whiskers])


def _importance_image(found: Importances, title: str, shape: tuple[int, int]) -> Chart:
    image = np.zeros(shape[0] * shape[1])
    for pixels, worsening in zip(found.patches, found.worsening, strict=True):
        image[pixels] = worsening
    cells = Cells(image.reshape(shape), limits=(0, float(image.max()) or 1))
    return Chart(title, Axis(hidden=True), Axis(hidden=True, inverted=True), [cells], square=True)


def _finding(found: Importances, data: Dataset) -> str:
    if data.image_shape:
        return "Neighbouring pixels stand in for each other, so they are shuffled a patch at a time."
    names = found.that_matter()
    if not names:
        return "No input clearly matters on its own: shuffling any one changes the score within chance."
    more = f", then {len(names) - MOST_NAMED} more" if len(names) > MOST_NAMED else ""
    return f"The model relies on {', '.join(names[:MOST_NAMED])}{more}."


def importance_page(results: Results, index: int, need: Need[Importances], monitor: Monitor) -> Page:
    found, data, unit = need.get(monitor), results.data, _change(results)
    if data.image_shape:
        chart = _importance_image(found, f"The {unit} when a patch is shuffled", data.image_shape)
    else:
        chart = _importance_bars(found, "How much each input matters", unit)
    rows: list[list[Cell]] = [
        [found.names[at], float(found.worsening[at]), float(found.standard_error[at])] for at in found.order()
    ]
    tips = ["", "The permutation importance: shuffled against unshuffled.", "From the choice of rows scored."]
    sheet = Sheet(f"{results.label(index)}: importances", ["input", unit, "± s.e."], rows, tips, digits=3)
    sentences = [
        _finding(found, data),
        f"Each input was shuffled {found.shuffles} time{plural(found.shuffles)} on {found.rows}, "
        f"whose {results.score.title} is otherwise {significant(found.unshuffled)}.",
        "This shows what the model uses, not what causes the target, and related inputs can hide each other.",
    ]
    if not data.image_shape and len(found.names) < len(data.inputs):
        sentences.append(f"Only the {len(found.names)} inputs with the highest F statistic were tried.")
    return Page((chart,), (sheet,), " ".join(sentences))


def _scores_of(results: Results, monitor: Monitor) -> InputScores:
    experiment = results.experiment
    whole, training = prepared_for(results.data, experiment.scale or "standard", experiment.seed, monitor)
    return input_scores(training, whole.columns.origin)


def ranking_page(data: Dataset, need: Need[InputScores], by_information: bool, monitor: Monitor) -> Page:
    scores = need.get(monitor)
    order = np.argsort(scores.information, kind="stable")[::-1] if by_information else scores.order
    chi_square = bool(data.classes) and any(item.levels for item in data.inputs)
    statistic, information = "F or χ²" if chi_square else "F", "mutual information (nats)"
    rows: list[list[Cell]] = [
        [
            data.inputs[at].name,
            float(scores.statistic[at]),
            p_cell(scores.p[at]),
            float(scores.information[at]),
        ]
        for at in order
    ]
    tips = [
        "",
        "The ANOVA F statistic. A category against classes has χ² in its place.",
        "The chance of so large a statistic if the input had nothing to do with the target.",
        "How much the input tells of the target, by any kind of link. It is an estimate.",
    ]
    sheet = Sheet("The inputs, ranked", ["input", statistic, "p", information], rows, tips)
    shown = order[:MOST_BARS]
    amounts = np.nan_to_num((scores.information if by_information else scores.statistic)[shown], posinf=0)
    title = f"Each input alone against {data.target}"
    if len(shown) < len(order):
        title += f" (the first {MOST_BARS})"
    names, unit = [data.inputs[at].name for at in shown], information if by_information else statistic
    text = (
        f"No model is involved. These are for all {data.rows:,} rows; "
        "“inputs kept” ranks in the same way inside each split."
    )
    if not by_information and any(item.levels for item in data.inputs):
        text += " The order is that of p, since a statistic's size depends on a category's number of levels."
    if data.rows > INFORMATION_ROWS:
        text += f" Mutual information is estimated on {INFORMATION_ROWS:,} of the rows."
    return Page((named_bars(title, unit, names, amounts, ["train"] * len(shown)),), (sheet,), text)


class InputsView(CostlyView):
    title = "Inputs"

    def __init__(self, session: Session) -> None:
        super().__init__(session, PageWidget(sheets_beside=True))
        self.measure = Choice(self.refresh)
        self.measure.offer(MEASURES.items())
        self.add_control("Rank each input by", self.measure)
        self.page_widget.splitter.setSizes([5500, 4500])

    def plan(self, results: Results, index: int) -> Work:
        data = results.data
        if self.measure.value == "shuffling":
            seconds = importance_seconds(results, index)
            shuffled = Need(results, ("importances", index), seconds, partial(importances, results, index))
            return CostlyWork(partial(importance_page, results, index, shuffled), [shuffled], "Shuffling")
        seconds = 2e-8 * data.x.size + 3e-6 * min(data.rows, INFORMATION_ROWS) * len(data.inputs)
        scores = Need(results, "input scores", seconds, partial(_scores_of, results))
        page = partial(ranking_page, data, scores, self.measure.value == "information")
        return CostlyWork(page, [scores], "Ranking the inputs")
