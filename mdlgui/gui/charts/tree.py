"""A decision tree, drawn from one node down. Zooming spreads it sideways until every node can be read."""

from dataclasses import dataclass

import numpy as np

from mdlgui.engine.analysis.inspection.tree_outline import TreeOutline
from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.formatting import figure, plural
from mdlgui.gui.plotting.chart import Axis, Chart, Mark, Points, Segments, Texts
from mdlgui.gui.theme import Colour

MOST_LEVELS = 10  # below the top node; more would leave no height for two lines of text
LONGEST_NAME = 24


@dataclass(frozen=True, eq=False)
class TreeMap:
    """A chart, and the (drawn,) places of the `nodes` in it."""

    chart: Chart
    nodes: Array
    x: Array
    y: Array

    def node_at(self, x: float, y: float) -> int:
        return _nearest(self.nodes, self.x, self.y, x, y)


def _nearest(nodes: Array, xs: Array, ys: Array, x: float, y: float) -> int:
    """The nearest on the level that is pointed at."""
    level = np.clip(round(y), ys.min(), ys.max())
    return int(nodes[np.where(ys == level, np.abs(xs - x), np.inf).argmin()])


def _places(outline: TreeOutline, order: list[int], forks: Array) -> Array:
    """(nodes,) across. The ends stand side by side, and a fork stands midway above its children.

    The ends of a pruned branch are squeezed, so that the tree that is left gets most of the room.
    """
    ends = np.array([node for node in order if not forks[node]])
    owners = np.where(outline.kept[ends], ends, outline.tree.leaf_of()[ends])
    sharing = np.bincount(owners)[owners]
    widths = (1 + np.log2(sharing) / 2) / sharing
    x = np.zeros(len(forks))
    x[ends] = (np.cumsum(widths) - widths / 2) / widths.sum()
    for node in reversed(order):
        if forks[node]:
            x[node] = x[outline.children[node]].mean()
    return x


def _rooms(x: Array, y: Array) -> Array:
    """The width that each node's text may take without meeting its neighbours' or the plot's edge."""
    rooms = np.zeros(len(x))
    for level in np.unique(y):
        row = x[y == level]
        gaps = np.diff(row, prepend=-row[0], append=2 - row[-1])
        rooms[y == level] = np.minimum(gaps[:-1], gaps[1:])
    return rooms


def _clipped(text: str) -> str:
    return text if len(text) <= LONGEST_NAME else text[: LONGEST_NAME - 1] + "…"


def _rows_text(rows: int) -> str:
    return f"{rows:,} row{plural(rows)}"


def _share_text(share: float) -> str:
    """Only a pure leaf says 100%."""
    return f"({min(share, 0.99) if share < 1 else 1:.0%})"


def _label(outline: TreeOutline, node: int) -> str:
    tree = outline.tree
    if tree.leaves[node] or tree.nodes.left[node] < 0:
        share = f" {_share_text(tree.nodes.outputs[node].max())}" if outline.data.classes else ""
        return f"{_clipped(outline.answer(node))}{share}\n{_rows_text(int(tree.nodes.rows[node]))}"
    name, test = map(_clipped, outline.condition(node))
    return f"{name}\n{test}?"


def _description(outline: TreeOutline, node: int, impurity: str) -> str:
    nodes, way, at = outline.tree.nodes, [], node
    while at:
        way.append(outline.arrival(at))
        at = nodes.parent[at]
    lines = ["If " + "\nand ".join(way[::-1]) + ":"] if way else []
    lines.append(f"{_rows_text(int(nodes.rows[node]))}, {impurity} {figure(float(nodes.impurity[node]))}")
    if classes := outline.data.classes:
        shares = nodes.outputs[node]
        commonest = [at for at in np.argsort(-shares, kind="stable")[:6] if shares[at]]
        lines.append(", ".join(f"{classes[at]} {shares[at]:.1%}" for at in commonest))
    lines.append(f"As a leaf it answers {outline.answer(node)}.")
    if not outline.kept[node]:
        lines.append("It was grown and then pruned away.")
    elif outline.tree.leaves[node] and nodes.left[node] >= 0:
        lines.append(f"Grown further, it would ask: {outline.question(node)}?")
    return "\n".join(lines)


def tree_map(outline: TreeOutline, title: str, impurity: str, top: int = 0, grey_depth: float = 0) -> TreeMap:
    """Pruned branches are drawn in grey as far as `grey_depth`. `impurity` names the tree's measure."""
    tree, nodes, classes = outline.tree, outline.tree.nodes, outline.data.classes
    asks = outline.kept & ~tree.leaves
    grown = (nodes.left >= 0) & (asks | (nodes.depth < grey_depth))
    forks = grown & (nodes.depth < nodes.depth[top] + MOST_LEVELS)
    order = np.array(outline.walk(top, forks))
    across = _places(outline, order.tolist(), forks)
    x, y, kept, below = across[order], nodes.depth[order], outline.kept[order], order != top
    parents, rooms = nodes.parent[order], _rooms(x, y)
    marks: list[Mark] = []
    for edges, colour, name in ((below & ~kept, "faint", "pruned"), (below & kept, "muted", "")):
        if edges.any():
            ends = across[parents[edges]], y[edges] - 1, x[edges], y[edges]
            marks.append(Segments(*ends, 1.3, colour=colour, name=name))
    if (unseen := grown[order] & ~forks[order]).any():
        ends = x[unseen], y[unseen], x[unseen], y[unseen] + 0.55
        marks.append(Segments(*ends, style="dotted", colour="muted", name="goes on"))
    if forks[top]:
        halfway = (across[outline.children[top]] + across[top]) / 2
        for side, word in enumerate(("yes  ", "  no")):
            marks.append(Texts([halfway[side]], [y[0] + 0.5], [word], (1 - side, 1), colour="muted"))
    groups: list[tuple[Array, Colour, str]] = [(~kept, "faint", ""), (asks[order], "muted", "")]
    if classes:
        answers = nodes.value[order].argmax(axis=1)
        groups += [
            (tree.leaves[order] & (answers == at), at, f"predicts {name}") for at, name in enumerate(classes)
        ]
    else:
        groups.append((tree.leaves[order], 0, f"predicted {outline.data.target}"))
    for members, card, name in (group for group in groups if group[0].any()):
        texts, ink = [_label(outline, node) for node in order[members]], "muted" if card == "faint" else "ink"
        marks.append(
            Points(x[members], y[members], 5 if card in ("faint", "muted") else 7, colour=card, name=name)
        )
        marks.append(Texts(x[members], y[members], texts, room=(rooms[members], 0.85), card=card, colour=ink))
    depth = Axis(
        "depth", limits=(y[0] - 0.5, max(y.max(), y[0] + 2) + 0.6), whole=True, inverted=True, zooms=False
    )

    def tip(at_x: float, at_y: float) -> str:
        return _description(outline, _nearest(order, x, y, at_x, at_y), impurity)

    return TreeMap(Chart(title, Axis(limits=(0, 1), hidden=True), depth, marks, tip), order, x, y)
