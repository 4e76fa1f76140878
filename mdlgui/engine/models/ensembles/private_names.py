"""All that we use of scikit-learn beyond its public interface. No other module names any of it.

A release may change these without notice. So pyproject.toml admits only the releases that were tested, and
each use has a guard for one that was installed all the same.
"""

from collections.abc import Callable
from contextlib import ExitStack
from operator import attrgetter
from threading import Lock
from typing import Any, NamedTuple

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.errors import InputError
from mdlgui.engine.models.ensembles.packed import GrownTree
from mdlgui.engine.models.scikit_learn import release_of

FIRST_UNKNOWN_RELEASE = (1, 11)
FIRST_WITH_CATEGORIES = (1, 10)  # its trees are told which columns are categories
NO_LIMIT = np.iinfo(np.int32).max

# Without these, the public estimators do the work, more slowly.
TREE_BUILDER = (
    *("tree._criterion.Gini", "tree._criterion.MSE"),
    *("tree._splitter.BestSplitter", "tree._splitter.RandomSplitter"),
    *("tree._tree.BestFirstTreeBuilder", "tree._tree.DepthFirstTreeBuilder", "tree._tree.Tree"),
)
LOSSES = ("_loss.HalfSquaredError", "_loss.HalfBinomialLoss", "_loss.HalfMultinomialLoss")
# A histogram estimator has no public view of its progress or its trees. We use its `_get_loss`, its
# `_baseline_prediction`, and these fields of the nodes of its `_predictors`.
NODE_FIELDS = ("feature_idx", "num_threshold", "left", "right", "value", "gain")

_binning = Lock()


def has_all(owner: Any, names: tuple[str, ...]) -> bool:
    try:
        attrgetter(*names)(owner)
    except AttributeError:
        return False
    return True


class Growth(NamedTuple):
    """All that makes the trees of one ensemble differ from those of another."""

    inputs_per_split: int
    depth: int | None
    min_leaf: int
    leaves: int | None = None
    random_cuts: bool = False


class TreeGrower:
    """Grows many trees on the same rows, with other weights or other targets for each.

    The estimators check the targets again for every tree. On a small table that takes longer than growing the
    tree, and holds the interpreter, so a second core cannot help. The compiled builder does neither.
    Targets are numbers if `classes` is 0, and otherwise the indices of so many classes, all with rows.
    """

    def __init__(self, sklearn: Any, x: Array, classes: int, growth: Growth) -> None:
        self.module, self.classes, self.growth = sklearn.tree, classes, growth
        self.x = np.asfortranarray(x, np.float32)  # a split reads one column at a time
        self.release = release_of(sklearn)
        self.has_builder = self.release < FIRST_UNKNOWN_RELEASE and has_all(sklearn, TREE_BUILDER)

    def grow(self, y: Array, weights: Array, random: np.random.RandomState) -> Any:
        """What an estimator would have as its `tree_`. `weights` is (rows,) float64."""
        y = np.ascontiguousarray(y[:, None], float)
        return (self._by_builder if self.has_builder else self._by_estimator)(y, weights, random)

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
        no_categories = [np.full(columns, -1, np.intp)] if self.release >= FIRST_WITH_CATEGORIES else []
        tree = trees.Tree(columns, values_per_node, 1, *no_categories)
        builder.build(tree, self.x, y, weights, None)
        return tree


def loss_and_start(sklearn: Any, y: Array, classes: int) -> tuple[Any, Array]:
    """The loss of gradient boosting, and the (scores,) constant that makes it least. It needs LOSSES."""
    losses = sklearn._loss
    if not classes:
        return losses.HalfSquaredError(), np.array([y.mean(dtype=float)])
    shares = np.bincount(y) / len(y)
    loss = losses.HalfMultinomialLoss(n_classes=classes) if classes > 2 else losses.HalfBinomialLoss()
    return loss, loss.link.link(shares[None] if classes > 2 else shares[1:]).ravel()


def fit_histograms(
    estimator: Any, x: Array, y: Array, each_round: Callable[[], None]
) -> tuple[list[GrownTree], Array]:
    """The trees, round by round, and the (scores,) constant that they start from.

    While it checks and bins the inputs, scikit-learn swaps Python's warning filters for a copy and back.
    Two threads at once would leave the wrong ones in place, so until its first round a fit has a lock.
    """
    usual_loss = getattr(estimator, "_get_loss", None)

    def reporting(slopes: Callable[..., object]) -> Callable[..., object]:
        def report_and_compute(**arguments: object) -> object:
            until_first_round.close()
            each_round()
            return slopes(**arguments)

        return report_and_compute

    # Every round begins by asking the loss for its slopes, which is the moment to report and to stop.
    def reporting_loss(sample_weight: None) -> object:
        assert usual_loss is not None
        made = usual_loss(sample_weight)
        made.gradient, made.gradient_hessian = reporting(made.gradient), reporting(made.gradient_hessian)
        return made

    estimator._get_loss = reporting_loss
    with ExitStack() as until_first_round:
        until_first_round.enter_context(_binning)
        try:
            estimator.fit(x, y)
        finally:
            del estimator._get_loss  # a circle, which would keep the estimator until the next collection
    try:
        grown = [tree.nodes for trees in estimator._predictors for tree in trees]
        trees = [GrownTree(*(nodes[field] for field in NODE_FIELDS)) for nodes in grown]
        return trees, estimator._baseline_prediction.ravel()
    except (AttributeError, ValueError):
        raise InputError(
            "MDL Lab cannot read the histogram boosting of this release of scikit-learn. Set the form to "
            "exact, or install MDL Lab again, which brings a release that it knows.",
            "models",
        ) from None
