"""One run of gradient boosting by scikit-learn, in either of its forms, copied into our own arrays.

The targets `y` are numbers, or the indices of classes that all have rows.
"""

from collections.abc import Iterator
from itertools import count
from typing import Any, NamedTuple

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.monitor import Monitor
from mdlgui.engine.base.parameters import Params
from mdlgui.engine.fitting.family import Training
from mdlgui.engine.models.ensembles.packed import GrownTree, PackedTrees, copied_tree, packed
from mdlgui.engine.models.ensembles.private_names import (
    LOSSES,
    Growth,
    TreeGrower,
    fit_histograms,
    has_all,
    loss_and_start,
)
from mdlgui.engine.models.scikit_learn import WRITTEN_WITH, release_of

FIRST_WITH_PLAIN_TREES = (1, 9)  # earlier releases boost trees that split by another rule
FIRST_WITH_RUNNING_SUMS = (1, 10)  # earlier releases sum a leaf's rows pairwise, which rounds differently


class BoostingRun(NamedTuple):
    """`start` is (scores,), the best constant. The trees go round by round, one for each score."""

    trees: PackedTrees
    start: Array


def constant_run(target: float, rounds: int) -> BoostingRun:
    """For targets that are all equal: every tree is a leaf that adds nothing."""
    none, zero = np.zeros(1, int), np.zeros(1)
    return BoostingRun(packed([GrownTree(none, zero, none, none, zero, zero)] * rounds), np.array([target]))


def exact_run(sklearn: Any, x: Array, y: Array, params: Params, training: Training) -> BoostingRun:
    """On a small table the estimator spends most of a round on its own checks, which our loop leaves out.

    The loop can also round as another release does, which a stored code needs.
    """
    known = release_of(sklearn) >= FIRST_WITH_PLAIN_TREES and has_all(sklearn, LOSSES)
    trees = (_trees_by_loop if known else _trees_by_estimator)(sklearn, x, y, params, training)
    if not training.classes:
        return BoostingRun(packed(trees), np.array([y.mean()]))
    logs = np.log(np.bincount(y))
    return BoostingRun(packed(trees), np.diff(logs) if len(logs) == 2 else logs - logs.mean())


def _trees_by_loop(
    sklearn: Any, x: Array, y: Array, params: Params, training: Training
) -> Iterator[GrownTree]:
    """The estimator's arithmetic to the last digit, since rounding decides between equally good splits."""
    classes = int(y.max()) + 1 if training.classes else 0
    loss, start = loss_and_start(sklearn, y, classes)
    growth = Growth(x.shape[1], params["depth"], params["min_leaf"], params["leaves"])
    grower, random = TreeGrower(sklearn, x, 0, growth), np.random.RandomState(training.seed)
    as_today = params.get(WRITTEN_WITH, release_of(sklearn)) >= FIRST_WITH_RUNNING_SUMS
    newton_steps = _newton_steps if as_today else _pairwise_newton_steps
    targets, weights, scores = y.astype(float), np.ones(len(y)), np.tile(start, (len(y), 1))
    for done in range(params["rounds"]):
        _report(training.monitor, done, params["rounds"])
        all_residuals = -loss.gradient(targets, scores).reshape(scores.shape)
        for score, residuals in enumerate(all_residuals.T):
            tree = grower.grow(residuals, weights, random)
            leaf_of_row, steps = tree.apply(grower.x), tree.value[:, 0, 0]
            if classes:
                in_class = y == (score if classes > 2 else 1)
                steps = newton_steps(leaf_of_row, residuals, in_class - residuals, classes, len(steps))
            steps = params["rate"] * steps
            scores[:, score] += steps.take(leaf_of_row)
            yield copied_tree(tree, steps)


def _newton_steps(leaf_of_row: Array, residuals: Array, chances: Array, classes: int, nodes: int) -> Array:
    """(nodes,) for each leaf, its rows' slope of the log loss over their curvature."""
    slopes = np.bincount(leaf_of_row, residuals, nodes) * ((classes - 1) / classes if classes > 2 else 1.0)
    curvatures = np.bincount(leaf_of_row, chances * (1 - chances), nodes)
    return np.asarray(np.divide(slopes, curvatures, out=np.zeros(nodes), where=np.abs(curvatures) > 1e-150))


def _pairwise_newton_steps(
    leaf_of_row: Array, residuals: Array, chances: Array, classes: int, nodes: int
) -> Array:
    """The same steps, as a ratio of means that are each taken by itself."""
    order = leaf_of_row.argsort(kind="stable")
    slopes_and_curvatures = np.array([residuals, chances * (1 - chances)]).take(order, axis=1)
    damping = (classes - 1) / classes if classes > 2 else 1.0
    steps, first = np.zeros(nodes), 0
    for leaf, rows in enumerate(np.bincount(leaf_of_row).tolist()):
        if rows:
            slope, curvature = slopes_and_curvatures[:, first : first + rows].sum(axis=1).tolist()
            if abs(curvature / rows) >= 1e-150:
                steps[leaf] = slope / rows * damping / (curvature / rows)
            first += rows
    return steps


def _trees_by_estimator(
    sklearn: Any, x: Array, y: Array, params: Params, training: Training
) -> Iterator[GrownTree]:
    ensemble, rounds = sklearn.ensemble, params["rounds"]
    kind = ensemble.GradientBoostingClassifier if training.classes else ensemble.GradientBoostingRegressor
    estimator = kind(n_estimators=rounds, random_state=training.seed, **_tree_settings(params))
    estimator.fit(x, y, monitor=lambda done, *_: _report(training.monitor, done, rounds))
    grown = [each.tree_ for each in estimator.estimators_.ravel()]
    return (copied_tree(tree, params["rate"] * tree.value[:, 0, 0]) for tree in grown)


def histogram_run(sklearn: Any, x: Array, y: Array, params: Params, training: Training) -> BoostingRun:
    ensemble, rounds = sklearn.ensemble, params["rounds"]
    kind = (
        ensemble.HistGradientBoostingClassifier
        if training.classes
        else ensemble.HistGradientBoostingRegressor
    )
    estimator = kind(
        max_iter=rounds, early_stopping=False, random_state=training.seed, **_tree_settings(params)
    )
    done = count()
    trees, start = fit_histograms(estimator, x, y, lambda: _report(training.monitor, next(done), rounds))
    return BoostingRun(packed(trees, np.float64), start)


def _tree_settings(params: Params) -> dict[str, object]:
    return {
        "learning_rate": params["rate"],
        "max_depth": params["depth"],
        "min_samples_leaf": params["min_leaf"],
        "max_leaf_nodes": params["leaves"],
    }


def _report(monitor: Monitor, done: int, rounds: int) -> None:
    monitor.advance(done / rounds, f"round {done + 1:,} of {rounds:,}")
