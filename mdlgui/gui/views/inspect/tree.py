"""A tree, drawn and as a table of rules; and the members of a boosted model, one at a time."""

import numpy as np

from mdlgui.engine.analysis.inspection.tree_outline import TreeOutline, impurity_drops
from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.formatting import figure
from mdlgui.engine.base.sheet import Cell, Sheet
from mdlgui.engine.fitting.pipeline import Pipeline
from mdlgui.engine.models.ensembles.boosting import BoostingModel
from mdlgui.engine.models.ensembles.forest import ForestModel
from mdlgui.engine.models.trees.adaboost import BoostedTrees
from mdlgui.engine.models.trees.nodes import Tree
from mdlgui.gui.charts.tree import tree_map
from mdlgui.gui.plotting.page import Page
from mdlgui.gui.views.base.look import Look

HINT = "Click a node for its branch alone. The wheel spreads the tree out."
MOST_CLASSES = 20
MOST_MEMBERS = 2000


def impurity_shares(fit: Pipeline) -> Array:
    """(columns,) shares of the impurity that the questions of a model of trees remove."""
    model, columns = fit.model, len(fit.columns)
    if isinstance(model, BoostedTrees):
        each = [impurity_drops(Tree(nodes, nodes.left < 0), columns) for nodes in model.trees[: model.rounds]]
        return np.asarray(np.average(each, axis=0, weights=model.says[: model.rounds]))
    assert isinstance(model, Tree | ForestModel | BoostingModel)
    return impurity_drops(model, columns) if isinstance(model, Tree) else model.impurity_shares(columns)


def _rules(look: Look, outline: TreeOutline, impurity: str) -> Sheet:
    tree, nodes, classes = outline.tree, outline.tree.nodes, look.data.classes
    counted = classes if len(classes) <= MOST_CLASSES else ()
    rows: list[list[Cell]] = []
    for node in outline.walk(0, ~tree.leaves):
        look.monitor.check()
        test = "│  " * max(int(nodes.depth[node]) - 1, 0) + outline.arrival(node)
        answer: Cell = outline.answer(node) if classes else float(nodes.value[node])
        sizes = int(nodes.depth[node]), int(nodes.rows[node]), float(nodes.impurity[node])
        by_class = nodes.value[node].astype(int).tolist() + nodes.outputs[node].tolist() if counted else []
        rows.append([test, answer if tree.leaves[node] else "", *sizes, *by_class])
    header = ["if", f"then {look.data.target} is", "depth", "rows", impurity]
    header += [f"{what} of {name}" for what in ("rows", "share") for name in counted]
    tips = ["An indented test applies to the rows that passed the test above it."]
    return Sheet(f"Rules of {look.label}", header, rows, tips, digits=6)


def _members_page(look: Look, model: BoostedTrees) -> Page:
    trees = model.trees[: min(model.rounds, MOST_MEMBERS)]
    outlines = [TreeOutline(Tree(nodes, nodes.left < 0), look.fit, look.data) for nodes in trees]
    member = look.choice("Round", {str(at + 1): at for at in range(len(trees))})
    look.interaction.on_row = lambda row: {"Round": str(row + 1)}
    rows: list[list[Cell]] = []
    for at, (nodes, outline) in enumerate(zip(trees, outlines, strict=True)):
        look.monitor.check()
        leaves = nodes.value[nodes.left < 0]
        error = float(1 - leaves.max(axis=1).sum() / leaves.sum())
        answers = [
            outline.answer(max(child, 0)) if child < 0 or nodes.left[child] < 0 else "asks on"
            for child in outline.children[0]
        ]
        rows.append(
            [at + 1, float(model.says[at]), error, outline.question(0) if len(leaves) > 1 else "", *answers]
        )
    header = ["round", "weight α", "weighted error ε", "first question", "if yes", "if no"]
    tips = [
        "",
        "α = ln((1 − ε) / ε) + ln(classes − 1), as in scikit-learn. Some books halve every α.",
        "The share of that round's row weights that the tree gets wrong.",
    ]
    title = f"The tree of round {member + 1}, with the weight {figure(float(model.says[member]), 3)}"
    text = "Each tree votes for one class with its weight, and the heaviest class wins."
    chart = tree_map(outlines[member], title, "weighted Gini index").chart
    return Page((chart,), (Sheet(f"Members of {look.label}", header, rows, tips, digits=6),), text)


def tree_page(look: Look) -> Page:
    tree, params = look.fit.model, look.results.candidates[look.index].params
    if isinstance(tree, BoostedTrees):
        return _members_page(look, tree)
    assert isinstance(tree, Tree)
    outline, nodes = TreeOutline(tree, look.fit, look.data), tree.nodes
    impurity = "entropy" if params.get("impurity") == "entropy" else "Gini index"
    impurity = impurity if look.data.classes else "variance"
    # The trees of a sweep share one growth. What lies below this one's depth limit was never part of it.
    limit = np.inf if params["depth"] is None else params["depth"]
    pruned = (~outline.kept & (nodes.depth <= limit)).any() and look.flag(
        "Pruned branches in grey", usual=True
    )
    grey_depth = limit if pruned else 0
    grown, top = look.settings.get("branch", (None, 0))
    top = top if grown is nodes else 0
    while not (outline.kept[top] or nodes.depth[top] <= grey_depth):
        top = int(nodes.parent[top])
    leaves, depth = int(tree.leaves.sum()), nodes.depth[tree.leaves].max()
    title = f"{look.label}: {leaves:,} {'leaf' if leaves == 1 else 'leaves'}, {depth} deep"
    if top:
        title += f". The branch where {outline.arrival(top)}"
        look.button("Up one level", {"branch": (nodes, int(nodes.parent[top]))})
        look.button("Whole tree", {"branch": (nodes, 0)})
    drawn = tree_map(outline, title, impurity, top, grey_depth)
    look.interaction.on_click = lambda _, x, y: {"branch": (nodes, drawn.node_at(x, y))}
    return Page(
        (drawn.chart,), (_rules(look, outline, impurity),), "Yes goes left, and no goes right.", hint=HINT
    )
