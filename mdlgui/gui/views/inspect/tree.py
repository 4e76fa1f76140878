"""Looking at trees: the drawing, the same as a table of rules, and the members of a boosted model."""

import math
from dataclasses import dataclass
from functools import partial

import numpy as np

from mdlgui.engine.analysis.inspection.tree_outline import TreeOutline
from mdlgui.engine.base.monitor import Monitor
from mdlgui.engine.base.sheet import Cell, Sheet
from mdlgui.engine.fitting.model import Model
from mdlgui.engine.fitting.pipeline import Pipeline
from mdlgui.engine.models.trees.adaboost import BoostedTrees
from mdlgui.engine.models.trees.nodes import Nodes, Tree
from mdlgui.engine.run.results import Results
from mdlgui.gui.charts.tree import TreeMap, tree_map
from mdlgui.gui.plotting.chart import Axis, Boxes, Chart
from mdlgui.gui.plotting.page import Page
from mdlgui.gui.session import Session
from mdlgui.gui.views.base.parts import ModelView
from mdlgui.gui.views.base.view import Work
from mdlgui.gui.widgets.fields import check_box, small_button

READING = "Start at the top: yes goes left and no goes right."
HINT = (
    "The wheel spreads the tree out and a drag moves it. "
    "Click a node to see its branch alone, or rest the pointer on it for details."
)
SHARES = "A leaf shows its commonest class and that class's share of its rows; Rules has every share."
MOST_CLASSES = 20
MOST_MEMBERS = 2000


@dataclass(frozen=True, eq=False)
class TreePage(Page):
    positions: TreeMap | None = None


def _outline(results: Results, fit: Pipeline) -> TreeOutline:
    assert isinstance(fit.model, Tree)
    return TreeOutline(fit.model, fit, results.data)


def _impurity(results: Results, index: int) -> str:
    if not results.data.classes:
        return "variance"
    return "entropy" if results.candidates[index].params.get("impurity") == "entropy" else "Gini index"


def tree_page(
    results: Results, index: int, fit: Pipeline, top: int, pruned: bool, monitor: Monitor
) -> TreePage:
    outline = _outline(results, fit)
    tree, limit = outline.tree, results.candidates[index].params["depth"]
    # The trees of a sweep share one growth. What lies below this one's depth limit was never part of it.
    grey_depth = 0 if not pruned else math.inf if limit is None else limit
    while not (outline.kept[top] or tree.nodes.depth[top] <= grey_depth):
        top = int(tree.nodes.parent[top])
    leaves, depth = int(tree.leaves.sum()), tree.nodes.depth[tree.leaves].max()
    title = f"{results.label(index)}: {leaves:,} {'leaf' if leaves == 1 else 'leaves'}, {depth} deep"
    title += f". The branch where {outline.arrival(top)}" if top else ""
    positions = tree_map(outline, title, _impurity(results, index), top, grey_depth)
    text = f"{READING} {SHARES}" if results.data.classes else READING
    return TreePage((positions.chart,), text=text, hint=HINT, positions=positions)


class TreeView(ModelView):
    title = "Tree"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.top = 0
        self._grown: Nodes | None = None
        self.up = small_button("Up one level", self._up)
        self.whole = small_button("Whole tree", partial(self.show_branch, 0))
        self.pruned = check_box("Show pruned branches in grey", self.refresh, checked=True)
        for control in (self.whole, self.up, self.pruned):
            self.add_control("", control)
        self.page_widget.clicked.connect(self._descend)

    @staticmethod
    def suits(results: Results, model: Model) -> bool:
        return isinstance(model, Tree)

    def plan_fit(self, results: Results, index: int, fit: Pipeline) -> Work:
        if (grown := _outline(results, fit).tree.nodes) is not self._grown:
            self.top, self._grown = 0, grown
        self.up.setEnabled(self.top > 0)
        return partial(tree_page, results, index, fit, self.top, self.pruned.isChecked())

    def show_branch(self, node: int) -> None:
        self.top = node
        self.page_widget.plot(0).reset_zoom()
        self.refresh()

    def _up(self) -> None:
        if self._grown is not None:
            self.show_branch(int(self._grown.parent[self.top]))

    def _descend(self, _: int, x: float, y: float) -> None:
        if isinstance(self.page, TreePage) and self.page.positions and not self._stale:
            self.show_branch(self.page.positions.node_at(x, y))


def rules_page(results: Results, index: int, fit: Pipeline, monitor: Monitor) -> Page:
    outline = _outline(results, fit)
    tree, nodes, classes = outline.tree, outline.tree.nodes, results.data.classes
    counted = classes if len(classes) <= MOST_CLASSES else ()
    rows: list[list[Cell]] = []
    for node in outline.walk(0, ~tree.leaves):
        monitor.check()
        answer: Cell = outline.answer(node) if classes else float(nodes.value[node])
        rows.append(
            [
                "│  " * max(int(nodes.depth[node]) - 1, 0) + outline.arrival(node),
                answer if tree.leaves[node] else "",
                int(nodes.depth[node]),
                int(nodes.rows[node]),
                float(nodes.impurity[node]),
                *(nodes.value[node].astype(int).tolist() if counted else ()),
                *(nodes.outputs[node].tolist() if counted else ()),
            ]
        )
    header = ["if", f"then {results.data.target} is", "depth", "rows", _impurity(results, index)]
    header += [f"{what} of {name}" for what in ("rows", "share") for name in counted]
    sheet = Sheet(f"Rules of {results.label(index)}", header, rows, digits=6)
    return Page(
        sheets=(sheet,), text="Read down: an indented test applies to the rows that passed the test above it."
    )


class RulesView(ModelView):
    title = "Rules"

    @staticmethod
    def suits(results: Results, model: Model) -> bool:
        return isinstance(model, Tree)

    def plan_fit(self, results: Results, index: int, fit: Pipeline) -> Work:
        return partial(rules_page, results, index, fit)


def members_page(results: Results, index: int, fit: Pipeline, member: int, monitor: Monitor) -> Page:
    model = fit.model
    assert isinstance(model, BoostedTrees)
    count = min(model.rounds, MOST_MEMBERS)
    member, says, rounds = min(member, count - 1), model.says[:count], np.arange(1, count + 1)
    outlines = [TreeOutline(Tree(n, n.left < 0), fit, results.data) for n in model.trees[:count]]
    rows: list[list[Cell]] = []
    for at, outline in enumerate(outlines):
        monitor.check()
        nodes = outline.tree.nodes
        tips = nodes.value[nodes.left < 0]
        error = float(1 - tips.max(axis=1).sum() / tips.sum())
        answers = [
            outline.answer(max(child, 0)) if child < 0 or nodes.left[child] < 0 else "asks on"
            for child in outline.children[0]
        ]
        rows.append([at + 1, float(says[at]), error, outline.question(0) if len(tips) > 1 else "", *answers])
    header = ["round", "weight α", "weighted error ε", "first question", "if yes", "if no"]
    tips_of_columns = [
        "",
        "α = ln((1 − ε) / ε) + ln(classes − 1), as in scikit-learn. Some books halve every α.",
        "The share of that round's row weights that the tree gets wrong.",
    ]
    bars = [
        Boxes(rounds - 0.4, [0], rounds + 0.4, says, colour="train"),
        Boxes([member + 0.6], [0], [member + 1.4], [says[member]], "fit", colour="fit", name="drawn beside"),
    ]
    title = "The weight of each tree's vote"
    if count < model.rounds:
        title += f" (the first {count:,})"
    charts = (
        Chart(title, Axis("round", whole=True), Axis("weight α"), bars),
        tree_map(outlines[member], f"The tree of round {member + 1}", "weighted Gini index").chart,
    )
    text = "Each tree votes for one class with its weight, and the heaviest class wins."
    sheet = Sheet(f"Members of {results.label(index)}", header, rows, tips_of_columns, digits=6)
    return Page(charts, (sheet,), text, hint="Click a bar or a row.")


class MembersView(ModelView):
    title = "Members"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.page_widget.row_chosen.connect(self.refresh)
        self.page_widget.plot(0).clicked.connect(
            lambda x, _: self.page_widget.table(0).selectRow(round(x) - 1)
        )

    @staticmethod
    def suits(results: Results, model: Model) -> bool:
        return isinstance(model, BoostedTrees)

    def plan_fit(self, results: Results, index: int, fit: Pipeline) -> Work:
        return partial(
            members_page, results, index, fit, max(self.page_widget.table(0).currentIndex().row(), 0)
        )
