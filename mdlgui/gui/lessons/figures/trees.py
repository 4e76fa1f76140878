"""Trees and boosting: stopping early, pruning afterwards, and a vote of weak classifiers."""

from dataclasses import replace

from mdlgui.engine.analysis.inspection.tree_outline import TreeOutline
from mdlgui.engine.base.monitor import Monitor
from mdlgui.engine.base.sheet import Cell, Sheet
from mdlgui.engine.demonstrations.teaching_data import chessboard
from mdlgui.engine.experiment import DataRef, Experiment, GeneratorOptions, ModelGrid
from mdlgui.engine.models.trees.nodes import Tree
from mdlgui.engine.run.evaluate import evaluate
from mdlgui.engine.run.study import prepare
from mdlgui.files.lessons.live_numbers import FactTable, filled
from mdlgui.files.sources import load_table
from mdlgui.gui.charts.bars import named_bars
from mdlgui.gui.charts.fit import fit_chart
from mdlgui.gui.charts.tree import tree_map
from mdlgui.gui.lessons.figure import LessonFigure, LessonPage
from mdlgui.gui.plotting.chart import Chart

MOONS = DataRef("builtin:moons", generator=GeneratorOptions(rows=400, noise=0.35))
MODELS = {
    "full": ("Grown in full", ModelGrid("tree")),
    "early": ("Stopped early", ModelGrid.of("tree", significance="0.001")),
    "pruned": ("Pruned", ModelGrid.of("tree", prune="cost-complexity")),
    "stump": ("One question", ModelGrid.of("adaboost", rounds="1")),
    "few": ("A vote of 5", ModelGrid.of("adaboost", rounds="5")),
    "many": ("A vote of 50", ModelGrid.of("adaboost", rounds="50")),
}
LINE_UPS = {
    "full": ("a full tree", ("full",)),
    "trees": ("three trees", ("full", "early", "pruned")),
    "questions": ("the pruned tree's questions", ("pruned",)),
    "stump": ("one question", ("stump",)),
    "boosting": ("boosting", ("stump", "few", "many")),
}


def trees_page(points: str, show: str, monitor: Monitor) -> LessonPage:
    names = LINE_UPS[show][1]
    data = MOONS if points == "moons" else chessboard()
    experiment = Experiment(
        data, models=tuple(MODELS[name][1] for name in names), cv="stratified:5", criteria=("cv",)
    )
    results = evaluate(prepare(experiment, load_table(data)), monitor)
    charts: list[Chart] = []
    rows: list[list[Cell]] = []
    facts: FactTable = {}
    for at, (name, fit) in enumerate(zip(names, results.fits, strict=True)):
        title, scores = MODELS[name][0], results.scores
        if fit is not None and isinstance(fit.model, Tree):
            leaves = facts[f"{name}.leaves"] = int(fit.model.leaves.sum())
            title += f": {leaves} {'leaf' if leaves == 1 else 'leaves'}"
        facts[f"{name}.train"], facts[f"{name}.validation"] = scores.train[at], scores.validation[at]
        rows.append(
            [title, *(float(found[at]) for found in (scores.train, scores.validation, scores.standard_error))]
        )
        if chart := fit_chart(results, at, monitor, folds=False):
            across, up = (replace(axis, hidden=show != "questions") for axis in (chart.x, chart.y))
            charts.append(replace(chart, title=title, x=across, y=up))
        if show == "questions" and fit is not None and isinstance(fit.model, Tree):
            outline = TreeOutline(fit.model, fit, results.data)
            charts.append(tree_map(outline, "Its questions", "Gini index").chart)
    if len(names) > 1:
        errors = results.scores.validation
        titles = [MODELS[name][0] for name in names]
        texts = [filled("{{error%}}", {"error": error}) for error in errors.tolist()]
        colours = ["validation"] * len(names)
        charts.append(named_bars("Mistakes on held-out rows", "error rate", titles, errors, colours, texts))
    header = ["model", "error on training rows", "error on held-out rows", "± standard error"]
    return LessonPage(tuple(charts), (Sheet("Side by side", header, rows, digits=3),), facts=facts)


class Trees(LessonFigure):
    page_of = trees_page
    slow = True

    def add_controls(self) -> None:
        self.add_choice("points", "Points", {"moons": "two moons", "chessboard": "a chessboard"})
        self.add_choice("show", "Show", {name: title for name, (title, _) in LINE_UPS.items()})
