"""Decision trees: split the rows by one yes-or-no question at a time, until each group is nearly of a kind.

Each split is the one that most lowers the impurity: 1 − Σp² (Gini) or −Σp·log p (entropy) over the
classes' shares p, or the variance of a number. A leaf answers with its commonest class or its mean. This
is CART (Breiman, Friedman, Olshen and Stone, 1984).

One grown tree serves every depth, smallest node, significance level and strength of pruning.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.monitor import Monitor
from mdlgui.engine.base.parameters import Parameter, Params, strength
from mdlgui.engine.fitting.family import Cost, Failure, Family, Shape, Training
from mdlgui.engine.models.trees import pruning
from mdlgui.engine.models.trees.columns import TOO_LARGE, SortedColumns, fits_float32, sort_columns
from mdlgui.engine.models.trees.growing import grow, growing_cost
from mdlgui.engine.models.trees.impurity import ClassTargets, NumericTargets
from mdlgui.engine.models.trees.nodes import Nodes, Tree
from mdlgui.engine.models.trees.sklearn_ties import SklearnTieGrower, refusal

PRUNING_PARTS = 3  # reduced-error pruning holds back one row in so many
INNER_FOLDS = 5  # these choose the strength of cost-complexity pruning when none is given
INNER_STRENGTHS = 24
PRUNED_ANYWAY = (
    "It is pruned by cost-complexity too, because ccp_alpha is set. "
    "To compare ways of pruning, leave ccp_alpha out or add a second tree model."
)

# Seconds for each, by the benchmark `forecasts`.
PRUNING, SCORING = 1e-4, 3e-8  # a candidate; and a row under one class


class DecisionTree(Family):
    name = "tree"
    title = "Decision tree"
    summary = "Asks yes-or-no questions about one input at a time, and answers with the leaf it reaches."
    tasks = ("regression", "classification")
    parameters = (
        Parameter(
            "depth",
            "depth",
            "The most questions on the way to a leaf (max_depth in scikit-learn). "
            "With none, the tree grows until its leaves are pure.",
            None,
            suggest="1..12",
            unset="no limit",
        ),
        Parameter(
            "min_leaf",
            "rows per leaf",
            "The fewest training rows that a leaf may hold (min_samples_leaf in scikit-learn).",
            1,
            low=1,
            log=True,
            simpler="high",
            suggest="1,2,5,10,20,50",
        ),
        Parameter(
            "min_split",
            "rows to split",
            "A node with fewer training rows than this becomes a leaf (min_samples_split in scikit-learn).",
            2,
            low=2,
            log=True,
            simpler="high",
            suggest="2,5,10,20,50,100",
            advanced=True,
        ),
        strength(
            "ccp_alpha",
            "pruning α",
            "Prune by cost-complexity: a branch stays only if it lowers the tree's mean impurity by more "
            "than α for each leaf it adds. The same number as scikit-learn's ccp_alpha.",
            None,
            suggest="1e-4..0.3:15",
            unset="none",
            advanced=True,
        ),
        Parameter(
            "significance",
            "significance",
            "Stop where the best split's p-value is above this level: a chi-square test for classes, "
            "an F test for numbers. With none, no test is made.",
            None,
            "float",
            high=1,
            log=True,
            suggest="1e-8..1:9",
            unset="none",
            advanced=True,
        ),
        Parameter(
            "prune",
            "pruning",
            "Cut back the grown tree. reduced-error: where that does no harm on a third of the training "
            "rows, held back for it. cost-complexity: by pruning α, which is found by cross-validation if "
            "you give none. mdl: to the shortest description of the tree and the targets.",
            "none",
            "choice",
            choices=("none", "reduced-error", "cost-complexity", "mdl"),
            simpler="high",
        ),
        Parameter(
            "impurity",
            "impurity",
            "What a split should lower: the Gini index 1 − Σp², or the entropy −Σp log₂ p (information "
            "gain). A tree that predicts a number always lowers the variance.",
            "gini",
            "choice",
            choices=("gini", "entropy"),
            task="classification",
        ),
        Parameter(
            "ties",
            "ties",
            "Which input wins when several split equally well. first: the leftmost. scikit-learn: the one "
            "that DecisionTreeClassifier draws when its random_state is this run's seed. That is slower, "
            "and is for classes in small tables.",
            "first",
            "choice",
            choices=("first", "scikit-learn"),
        ),
    )

    def fit_path(self, training: Training, grid: Sequence[Params]) -> list[Tree | Failure]:
        if not fits_float32(training.x):
            return [Failure(TOO_LARGE)] * len(grid)
        reason = refusal(training)
        refused = [bool(reason) and params["ties"] == "scikit-learn" for params in grid]
        trees = iter(
            self._fit(training, [params for params, no in zip(grid, refused, strict=True) if not no])
        )
        return [Failure(reason) if no else next(trees) for no in refused]

    def _fit(self, training: Training, grid: Sequence[Params]) -> list[Tree]:
        monitor = training.monitor
        inputs = sort_columns(training.x, monitor.part(0, 0.1), training.replayed)
        plan = _growths(grid, len(training.y), training.classes)
        grown, drawn = {}, SklearnTieGrower(training.x, training.seed)
        for done, (growth, depth) in enumerate(plan.items()):
            part = monitor.part(0.1, 1).part(done / len(plan), (done + 1) / len(plan))
            grown[growth] = _grow(training, inputs, drawn, growth, depth, part)
        compared = len({params["prune"] for params in grid}) > 1
        trees = []
        for params in grid:
            main, *inner = (grown[growth] for growth in _needs(params, len(training.y), training.classes))
            alpha = _cross_validated_alpha(main, inner, params, monitor) if inner else params["ccp_alpha"]
            monitor.check()
            surprising = compared and alpha and params["prune"] != "cost-complexity"
            leaves = _leaves(main, params, alpha, inputs.cuts)
            trees.append(Tree(main.nodes, leaves, alpha or 0.0, PRUNED_ANYWAY if surprising else ""))
        return trees

    def outputs(self, models: Sequence[Tree], x: Array, monitor: Monitor) -> Array:
        tips: dict[Nodes, Array] = {}
        found = []
        for model in models:
            monitor.check()
            if model.nodes not in tips:
                tips[model.nodes] = model.nodes.tips(x)
            found.append(model.outputs_at(tips[model.nodes]))
        return np.stack(found)

    def cost(self, shape: Shape, grid: Sequence[Params], splits: int) -> Cost:
        depths = list(_growths(grid, shape.rows, shape.classes).values())
        growing = growing_cost(shape, depths)
        choosing = len(grid) * (PRUNING + SCORING * shape.rows * max(shape.classes, 2))
        return Cost((splits + 1) * (growing.seconds + choosing), growing.peak_bytes + len(grid) * shape.rows)


@dataclass(frozen=True)
class _Growth:
    """All that makes one grown tree differ from another. It does not see part `held` of `parts`.

    scikit-learn's draws depend on where growth stops, so a tree that follows them serves one depth and one
    `min_split` alone, which are `drawn_for`.
    """

    min_leaf: int
    entropy: bool
    drawn_for: tuple[float, int] | None
    parts: int = 0
    held: int = 0


@dataclass(frozen=True, eq=False)
class _Grown:
    """`losses` are those of each node on the rows that were held back."""

    nodes: Nodes
    losses: Array

    @cached_property
    def p_values(self) -> Array:
        return pruning.p_values(self.nodes)

    def stops(self, params: Params) -> Array:
        stops: Array = (self.nodes.depth >= _depth(params)) | (self.nodes.rows < params["min_split"])
        return stops if params["significance"] is None else stops | (self.p_values > params["significance"])


def _depth(params: Params) -> float:
    return math.inf if params["depth"] is None else float(params["depth"])


def _needs(params: Params, rows: int, classes: int) -> list[_Growth]:
    """The candidate's own tree, then those of its inner cross-validation, if it has one."""
    drawn_for = (_depth(params), params["min_split"]) if params["ties"] == "scikit-learn" else None
    settings = params["min_leaf"], classes > 0 and params["impurity"] == "entropy", drawn_for
    if rows > 1 and params["prune"] == "reduced-error":
        return [_Growth(*settings, PRUNING_PARTS)]
    searches = rows > 1 and params["prune"] == "cost-complexity" and params["ccp_alpha"] is None
    return [
        _Growth(*settings),
        *(_Growth(*settings, INNER_FOLDS, at) for at in range(INNER_FOLDS * searches)),
    ]


def _growths(grid: Sequence[Params], rows: int, classes: int) -> dict[_Growth, int]:
    """The trees to grow, and how deep."""
    depths: dict[_Growth, int] = {}
    for params in grid:
        for growth in _needs(params, rows, classes):
            depths[growth] = max(depths.get(growth, 0), int(min(_depth(params), rows)))
    return depths


def _grow(
    training: Training,
    inputs: SortedColumns,
    drawn: SklearnTieGrower,
    growth: _Growth,
    depth: int,
    monitor: Monitor,
) -> _Grown:
    y = training.y
    held = np.zeros(len(y), bool)
    if growth.parts:
        # Dealt out in the order of the targets, so that every part has its share of each class.
        shuffled = np.random.RandomState(training.seed).permutation(len(y))
        held[shuffled[y[shuffled].argsort(kind="stable")][growth.held :: growth.parts]] = True
    targets = ClassTargets(y, training.classes, growth.entropy) if training.classes else NumericTargets(y)
    rows = np.flatnonzero(~held)
    if growth.drawn_for is not None and isinstance(targets, ClassTargets):
        nodes = drawn.grow(targets, depth, growth.min_leaf, growth.drawn_for[1], monitor, rows)
    else:
        nodes = grow(inputs, targets, depth, growth.min_leaf, monitor, rows)
    return _Grown(nodes, pruning.held_out_losses(nodes, training.x[held], y[held]))


def _leaves(grown: _Grown, params: Params, alpha: float | None, cuts: Array) -> Array:
    nodes, stops = grown.nodes, grown.stops(params)
    if alpha:
        stops = pruning.cost_complexity(nodes, stops, alpha)
    if params["prune"] == "reduced-error":
        return pruning.cheapest(nodes, stops, grown.losses)
    if params["prune"] == "mdl":
        return pruning.shortest_description(nodes, stops, cuts)
    return nodes.leaves_under(stops)


def _cross_validated_alpha(main: _Grown, inner: list[_Grown], params: Params, monitor: Monitor) -> float:
    """The largest of the strengths with the least held-out loss, from one that leaves only the root."""
    alphas = main.nodes.impurity[0] * np.geomspace(1, 0.1 / main.nodes.rows[0], INNER_STRENGTHS)
    losses = np.zeros(len(alphas))
    for fold in inner:
        stops = fold.stops(params)
        for position, alpha in enumerate(alphas):
            monitor.check()
            losses[position] += fold.losses[pruning.cost_complexity(fold.nodes, stops, alpha)].sum()
    return float(alphas[np.argmax(losses <= losses.min() * (1 + pruning.ROUNDING))])
