"""Trees and boosting: stopping early, pruning afterwards, and a vote of weak classifiers."""

from dataclasses import replace
from functools import partial

import numpy as np

from mdlgui.engine.base.errors import InputError
from mdlgui.engine.base.monitor import Monitor
from mdlgui.engine.base.sheet import Cell, Sheet
from mdlgui.engine.demonstrations.chessboard import chessboard
from mdlgui.engine.experiment import DataRef, Experiment, GeneratorOptions, ModelGrid
from mdlgui.engine.models.trees.adaboost import BoostedTrees
from mdlgui.engine.models.trees.nodes import Tree
from mdlgui.engine.run.choosing import lowest
from mdlgui.engine.run.results import Results
from mdlgui.gui.charts.fit import fit_chart
from mdlgui.gui.lessons.lesson import Steps, WorkbenchLesson
from mdlgui.gui.lessons.texts import Facts
from mdlgui.gui.plotting.page import Page
from mdlgui.gui.session import Session
from mdlgui.gui.views.base.parts import saying
from mdlgui.gui.views.base.view import View, Work

MODELS = {
    "trees": (
        ModelGrid("tree"),
        ModelGrid.of("tree", significance="0.001"),
        ModelGrid.of("tree", prune="cost-complexity"),
    ),
    "stumps": (ModelGrid.of("adaboost", rounds="1,2,3,5,10,20,30,50"),),
}
MOONS = DataRef("builtin:moons", generator=GeneratorOptions(rows=400, noise=0.35))
KINDS = {(False, False): "Grown in full", (True, False): "Stopped early", (False, True): "Pruned"}


def exhibits(results: Results) -> list[tuple[str, int, int]]:
    """(title, index, leaves or rounds): the best tree of each kind, or else three stages of boosting."""
    if not results.study.plan.count:
        raise InputError("These models are compared on held-out rows. Choose a scheme under Panels.")
    losses = results.score.sign * results.scores.validation
    trees: dict[str, dict[int, int]] = {title: {} for title in KINDS.values()}
    rounds: dict[int, int] = {}
    for at, (candidate, fit) in enumerate(zip(results.candidates, results.fits, strict=True)):
        if fit is None or at in results.failures:
            continue
        if isinstance(fit.model, BoostedTrees):
            rounds[fit.model.rounds] = at
        elif isinstance(fit.model, Tree):
            params = candidate.params
            stops = (
                params["significance"] is not None or params["depth"] is not None or params["min_leaf"] > 1
            )
            if kind := KINDS.get((stops, params["prune"] != "none" or bool(params["ccp_alpha"]))):
                trees[kind][at] = int(fit.model.leaves.sum())
    found = []
    for title, leaves in trees.items():
        among = np.isin(np.arange(len(losses)), list(leaves))
        if (best := lowest(np.where(among, losses, np.nan), results.candidates)) is not None:
            found.append((title, best, leaves[best]))
    if rounds and not found:
        counts = sorted(rounds)
        stages = dict.fromkeys((counts[0], counts[(len(counts) - 1) // 2], counts[-1]))
        found = [("Boosted", rounds[count], count) for count in stages]
    if not found:
        raise InputError("There is no tree and no AdaBoost among the models. Add one, or start again.")
    return found


def _size(title: str, count: int) -> str:
    one, many = ("round", "rounds") if title == "Boosted" else ("leaf", "leaves")
    return f"{count:,} {one if count == 1 else many}"


def trees_page(results: Results, monitor: Monitor) -> Page:
    shown, scores, score = exhibits(results), results.scores, results.score.title
    charts = [
        replace(chart, title=f"{title}: {_size(title, size)}")
        for title, at, size in shown
        if (chart := fit_chart(results, at, monitor, folds=False))
    ]
    columns = {f"training {score}": scores.train, f"validation {score}": scores.validation}
    columns |= {"± s.e.": scores.standard_error} | (
        {"true error": results.true_error} if results.data.truth else {}
    )
    rows: list[list[Cell]] = [
        [title, _size(title, size), *(float(values[at]) for values in columns.values()), results.label(at)]
        for title, at, size in shown
    ]
    return Page(tuple(charts), (Sheet("Side by side", ["model", "size", *columns, "candidate"], rows),))


class TreesView(View):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.page_widget.splitter.setSizes([8000, 2000])

    def plan(self, results: Results, index: int) -> Work:
        return saying("Training…") if results.stage == "validating" else partial(trees_page, results)


class Trees(WorkbenchLesson):
    experiment = Experiment(MOONS, models=MODELS["trees"], cv="stratified:5", criteria=("cv",))
    view = TreesView

    def steps(self) -> Steps:
        return {
            "moons": lambda name: self.pane.run(replace(self.experiment, models=MODELS[name])),
            "chessboard": lambda: self.pane.run(replace(self.experiment, data=chessboard())),
        }

    @staticmethod
    def facts(results: Results, index: int, monitor: Monitor) -> Facts | str:
        shown = [
            {
                "title": title,
                "count": size,
                "size": _size(title, size),
                "train": results.scores.train[at],
                "validation": results.scores.validation[at],
                "loss": float(f"{results.score.sign * results.scores.validation[at]:.3g}"),  # as it is shown
            }
            for title, at, size in exhibits(results)
        ]
        named = {item["title"]: item for item in shown}
        return {
            "score": results.score.title,
            **dict(zip(("full", "early", "pruned"), map(named.get, KINDS.values()), strict=True)),
            "stages": shown if "Boosted" in named else (),
        }
