"""Random forests: the average of many deep trees, each grown on its own resample of the rows.

One deep tree has little bias and much variance, and averaging lowers the variance. That alone is bagging
(Breiman, 1996). A forest also lets each split choose among a random few of the inputs, which makes the
trees less alike and their average steadier (Breiman, 2001).

A resample leaves out about 37% of the rows. Predicting each row by the trees that left it out gives the
out-of-bag error, an estimate of the test error that needs no further training.

Extremely randomised trees get their variety another way: each sees all the rows, and chooses among one random
cut for each input that it tries (Geurts, Ernst and Wehenkel, 2006). Their average is smoother.

The first 50 trees of a forest of 200 are the forest of 50, so one forest serves every number of trees.
"""

import math
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.monitor import SILENT, Monitor
from mdlgui.engine.base.parameters import Parameter, Params
from mdlgui.engine.base.storable import storable
from mdlgui.engine.fitting.family import Cost, Failure, Family, Shape, Training
from mdlgui.engine.fitting.out_of_bag import OutOfBag
from mdlgui.engine.models.ensembles.packed import GrownTree, PackedTrees, copied_tree, packed
from mdlgui.engine.models.ensembles.private_names import Growth, TreeGrower
from mdlgui.engine.models.iterative.grouping import fit_in_groups, groups_of, outputs_in_groups
from mdlgui.engine.models.scikit_learn import with_scikit_learn
from mdlgui.engine.models.trees.columns import TOO_LARGE, fits_float32

SCORED_ROWS = 20_000

# Seconds for each, by the benchmark `forecasts`.
TREE, ROW_IN_A_LEVEL = 2e-4, 2e-8
RANDOM_CUT, SORTING = 1e-8, 3e-9  # a value that a node looks at; sorting takes log₂ rows of these
CLASS_SHARE, CLASS_COUNT = 2e-8, 1e-9  # a row under each class past the tenth: predicted, and at a cut


@storable("forest")
@dataclass(frozen=True, eq=False)
class ForestModel:
    """The average of the first `size` of `trees`, which the models of a path share.

    `seeds` is (trees,): each tree's resample can be drawn again from its seed, if they were `resampled`.
    """

    trees: PackedTrees
    seeds: Array
    size: int
    resampled: bool = True

    def outputs(self, x: Array) -> Array:
        return _path_outputs([self], x, SILENT)[0]

    def out_of_bag(self, x: Array, sizes: Collection[int], monitor: Monitor) -> Iterator[OutOfBag]:
        """For forests of these sizes, rising. `x` must be the rows that the trees were grown on."""
        total = np.zeros((len(x), *self.trees.value.shape[1:]))
        voters = np.zeros(len(x))
        random = np.random.RandomState()
        for position, answers in enumerate(self.trees.answers(x, max(sizes), monitor)):
            left_out = np.flatnonzero(_resample(random, self.seeds[position], len(x)) == 0)
            total[left_out] += answers[left_out]
            voters[left_out] += 1
            if position + 1 in sizes:
                rows = np.flatnonzero(voters)
                yield OutOfBag(rows, (total[rows].T / voters[rows]).T)

    def impurity_shares(self, columns: int) -> Array:
        """(columns,) each one's share of the impurity that a tree removes, averaged over the trees."""
        gains = self.trees.gains(self.size, columns)
        gains = gains[gains.sum(axis=1) > 0]
        shares: Array = (gains / gains.sum(axis=1, keepdims=True)).sum(axis=0) / max(len(gains), 1)
        return shares


class Forest(Family):
    name = "forest"
    title = "Random forest"
    summary = "The average of many deep trees, each grown on a resample of the rows. Bagging is one case."
    tasks = ("regression", "classification")
    trained_by_scikit_learn = True
    parameters = (
        Parameter(
            "trees",
            "trees",
            "How many trees are averaged (n_estimators in scikit-learn). More of them do not overfit.",
            100,
            low=1,
            high=100_000,
            log=True,
            suggest="1,2,5,10,25,50,100,200",
        ),
        Parameter(
            "inputs",
            "inputs per split",
            "The share of the inputs that each split may choose from (max_features in scikit-learn), "
            "rounded down. 1 is all of them, which is bagging. sqrt is the square root of their number. "
            "auto is sqrt for classes and 1 for a number.",
            "auto",
            "float",
            low=1e-6,
            high=1,
            choices=("auto", "sqrt", "log2"),
            suggest="0.1,0.25,0.5,1",
        ),
        Parameter(
            "depth",
            "depth",
            "The most questions on the way to a leaf (max_depth in scikit-learn). "
            "With none, each tree grows until its leaves are pure.",
            None,
            low=1,
            high=100_000,
            suggest="2,4,8,16",
            unset="no limit",
        ),
        Parameter(
            "min_leaf",
            "rows per leaf",
            "The fewest training rows that a leaf may hold (min_samples_leaf in scikit-learn).",
            1,
            low=1,
            high=1e9,
            log=True,
            simpler="high",
            suggest="1,2,5,10,20",
        ),
        Parameter(
            "cuts",
            "cuts",
            "best finds each input's best threshold, on a resample of the rows. random draws the threshold "
            "and uses all the rows (ExtraTrees in scikit-learn), so it has no out-of-bag score.",
            "best",
            "choice",
            choices=("best", "random"),
        ),
    )

    def fit_path(self, training: Training, grid: Sequence[Params]) -> Sequence[ForestModel | Failure]:
        if not fits_float32(training.x):
            return [Failure(TOO_LARGE)] * len(grid)
        growth = partial(_growth, columns=training.x.shape[1], classes=training.classes)
        return with_scikit_learn(
            lambda sklearn: fit_in_groups(training, grid, growth, partial(_grow, sklearn)), training.monitor
        )

    def outputs(self, models: Sequence[ForestModel], x: Array, monitor: Monitor) -> Array:
        return outputs_in_groups(
            models, lambda model: model.trees, partial(_path_outputs, x=x, monitor=monitor)
        )

    def out_of_bag(
        self, models: Sequence[ForestModel], x: Array, monitor: Monitor
    ) -> Iterator[tuple[int, OutOfBag]]:
        for positions in groups_of(models, lambda model: model.trees):
            if not models[positions[0]].resampled:
                continue
            sizes = sorted({models[at].size for at in positions})
            for size, found in zip(
                sizes, models[positions[0]].out_of_bag(x, set(sizes), monitor), strict=True
            ):
                yield from ((at, found) for at in positions if models[at].size == size)

    def scored_training_rows(self, shape: Shape) -> int:
        return min(shape.rows, SCORED_ROWS)

    def cost(self, shape: Shape, grid: Sequence[Params], splits: int) -> Cost:
        seconds = kept_bytes = 0.0
        growth = partial(_growth, columns=shape.inputs, classes=shape.classes)
        for positions in groups_of(grid, growth):
            trees = max(grid[at]["trees"] for at in positions)
            tried, depth, min_leaf, _, random_cuts = growth(grid[positions[0]])
            per_row = (0.2 if shape.classes else 0.63) * (2 if random_cuts else 1)
            leaves = min(shape.rows * per_row / min_leaf, 2.0 ** min(depth or 60, 60))
            levels = min(1.3 * math.log2(leaves + 2), depth or math.inf)
            per_value = RANDOM_CUT if random_cuts else SORTING * math.log2(shape.rows + 1)
            cutting = per_value * shape.rows * tried * (0.5 if shape.images else 1)
            seconds += trees * (TREE + levels * (cutting + ROW_IN_A_LEVEL * shape.rows))
            seconds += (
                trees * shape.rows * max(shape.classes - 10, 0) * (CLASS_SHARE + CLASS_COUNT * levels * tried)
            )
            kept_bytes += trees * 2 * leaves * (20 + 8 * max(shape.classes, 1))
        return Cost((splits + 1) * seconds, 2 * kept_bytes + 20 * shape.rows * shape.inputs)


def inputs_per_split(inputs: str | float, columns: int, classes: int) -> int:
    if inputs == "auto":
        inputs = "sqrt" if classes else 1.0
    if isinstance(inputs, str):
        return max(int(math.sqrt(columns) if inputs == "sqrt" else math.log2(columns)), 1)
    return max(int(inputs * columns), 1)


def _resample(random: np.random.RandomState, seed: int, rows: int) -> Array:
    """(rows,) how often each row is drawn, in as many draws as there are rows."""
    random.seed(seed)  # twenty times quicker than making another generator
    return np.bincount(random.randint(0, rows, rows), minlength=rows)


def _growth(params: Params, columns: int, classes: int) -> Growth:
    tried = inputs_per_split(params["inputs"], columns, classes)
    return Growth(tried, params["depth"], params["min_leaf"], random_cuts=params["cuts"] == "random")


def _grow(sklearn: Any, training: Training, grid: Sequence[Params]) -> list[ForestModel]:
    """One forest, with the seeds and the resamples that scikit-learn's own forests draw."""
    x, y, present = training.x, training.y, np.zeros(0, int)
    if training.classes:
        present, y = np.unique(y, return_inverse=True)
    grower = TreeGrower(sklearn, x, len(present), _growth(grid[0], x.shape[1], training.classes))
    size = max(params["trees"] for params in grid)
    seeds = np.random.RandomState(training.seed).randint(np.iinfo(np.int32).max, size=size)
    random, resampled = np.random.RandomState(), not grower.growth.random_cuts

    def grown(position: int) -> GrownTree:
        training.monitor.advance(position / size, f"tree {position + 1:,} of {size:,}")
        draws = _resample(random, seeds[position], len(y)) if resampled else np.ones(len(y))
        random.seed(seeds[position])
        tree = grower.grow(y, draws.astype(float), random)
        if not training.classes:
            return copied_tree(tree, tree.value[:, 0, 0])
        shares = np.zeros((tree.node_count, training.classes))
        shares[:, present] = tree.value[:, 0]
        return copied_tree(tree, shares)

    shared = packed(map(grown, range(size)))
    return [ForestModel(shared, seeds, params["trees"], resampled) for params in grid]


def _path_outputs(models: Sequence[ForestModel], x: Array, monitor: Monitor) -> list[Array]:
    """One pass through the trees, for models that share them."""
    trees, sizes = models[0].trees, {model.size for model in models}
    total, means = np.zeros((len(x), *trees.value.shape[1:])), {}
    for size, answers in enumerate(trees.answers(x, max(sizes), monitor), 1):
        total += answers
        if size in sizes:
            means[size] = total / size
    return [means[model.size] for model in models]
