"""Growing many of scikit-learn's trees on the same rows, with other weights or other targets for each.

Its estimators check the targets again for every tree. On a small table that takes longer than growing the
tree, and holds the interpreter, so a second core cannot help. The compiled builder behind them does neither.
It is private, so it is called only in the releases where it is known to give the estimators' trees.
"""

from typing import Any, NamedTuple

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.models.scikit_learn import release_of

FIRST_UNKNOWN_RELEASE = (1, 10)
NO_LIMIT = np.iinfo(np.int32).max


class Growth(NamedTuple):
    """All that makes the trees of one ensemble differ from those of another."""

    inputs_per_split: int
    depth: int | None
    min_leaf: int
    leaves: int | None = None
    random_cuts: bool = False


def is_known(sklearn: Any) -> bool:
    return release_of(sklearn) < FIRST_UNKNOWN_RELEASE


class TreeGrower:
    """Targets are numbers if `classes` is 0, and otherwise the indices of so many classes, all with rows."""

    def __init__(self, sklearn: Any, x: Array, classes: int, growth: Growth) -> None:
        self.module, self.classes, self.growth = sklearn.tree, classes, growth
        self.x = np.asfortranarray(x, np.float32)  # a split reads one column at a time
        self.known_release = is_known(sklearn)

    def grow(self, y: Array, weights: Array, random: np.random.RandomState) -> Any:
        """What an estimator would have as its `tree_`. `weights` is (rows,) float64."""
        y = np.ascontiguousarray(y[:, None], float)
        return (self._by_builder if self.known_release else self._by_estimator)(y, weights, random)

    def _by_estimator(self, y: Array, weights: Array, random: np.random.RandomState) -> Any:
        tried, depth, min_leaf, leaves, random_cuts = self.growth
        kind = self.module.DecisionTreeClassifier if self.classes else self.module.DecisionTreeRegressor
        limits = {"max_depth": depth, "min_samples_leaf": min_leaf, "max_leaf_nodes": leaves}
        tree = kind(splitter="random" if random_cuts else "best", max_features=tried, **limits)
        return tree.set_params(random_state=random).fit(self.x, y, weights).tree_

    def _by_builder(self, y: Array, weights: Array, random: np.random.RandomState) -> Any:
        tried, depth, min_leaf, leaves, random_cuts = self.growth
        rows, columns = self.x.shape
        values_per_node = np.array([max(self.classes, 1)], np.intp)
        criteria, trees = self.module._criterion, self.module._tree
        impurity = criteria.Gini(1, values_per_node) if self.classes else criteria.MSE(1, rows)
        kind = self.module._splitter.RandomSplitter if random_cuts else self.module._splitter.BestSplitter
        splitter = kind(impurity, tried, min_leaf, 0.0, random, None)
        limits = (2 * min_leaf, min_leaf, 0.0, depth or NO_LIMIT)
        if leaves:
            builder = trees.BestFirstTreeBuilder(splitter, *limits, leaves, 0.0)
        else:
            builder = trees.DepthFirstTreeBuilder(splitter, *limits, 0.0)
        tree = trees.Tree(columns, values_per_node, 1)
        builder.build(tree, self.x, y, weights, None)
        return tree
