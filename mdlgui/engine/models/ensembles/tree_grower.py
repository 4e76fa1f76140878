"""Growing many of scikit-learn's trees on the same rows, with a different resample for each.

Its estimators check the targets again for every tree. On a small table that takes longer than growing the
tree, and holds the interpreter, so a second core cannot help. The compiled builder behind them does neither.
It is private, so it is called only in the releases where it is known to give the estimators' trees.
"""

from typing import Any, NamedTuple

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.models.scikit_learn import release_of

FIRST_UNKNOWN_RELEASE = (1, 10)


class Growth(NamedTuple):
    """All that makes the trees of one forest differ from those of another."""

    inputs_per_split: int
    depth: int | None
    min_leaf: int


class TreeGrower:
    """`y` is numbers if `classes` is 0, and otherwise the indices of so many classes, which all have rows."""

    def __init__(self, sklearn: Any, x: Array, y: Array, classes: int, growth: Growth) -> None:
        self.module, self.classes, self.growth = sklearn.tree, classes, growth
        self.x = np.asfortranarray(x, np.float32)  # a split reads one column at a time
        self.y = np.ascontiguousarray(y[:, None], float)
        self.known_release = release_of(sklearn) < FIRST_UNKNOWN_RELEASE

    def grow(self, weights: Array, random: np.random.RandomState) -> Any:
        """What an estimator would have as its `tree_`. `weights` is (rows,) float64."""
        return (self._by_builder if self.known_release else self._by_estimator)(weights, random)

    def _by_estimator(self, weights: Array, random: np.random.RandomState) -> Any:
        tried, depth, min_leaf = self.growth
        kind = self.module.DecisionTreeClassifier if self.classes else self.module.DecisionTreeRegressor
        estimator = kind(max_features=tried, max_depth=depth, min_samples_leaf=min_leaf, random_state=random)
        return estimator.fit(self.x, self.y, sample_weight=weights).tree_

    def _by_builder(self, weights: Array, random: np.random.RandomState) -> Any:
        tried, depth, min_leaf = self.growth
        rows, columns = self.x.shape
        values_per_node = np.array([max(self.classes, 1)], np.intp)
        criteria = self.module._criterion
        impurity = criteria.Gini(1, values_per_node) if self.classes else criteria.MSE(1, rows)
        splitter = self.module._splitter.BestSplitter(impurity, tried, min_leaf, 0.0, random, None)
        builder = self.module._tree.DepthFirstTreeBuilder(
            splitter, 2 * min_leaf, min_leaf, 0.0, depth or np.iinfo(np.int32).max, 0.0
        )
        tree = self.module._tree.Tree(columns, values_per_node, 1)
        builder.build(tree, self.x, self.y, weights, None)
        return tree
