"""One run of gradient boosting by scikit-learn, in either of its forms, copied into our own arrays.

The targets `y` are numbers, or the indices of classes that all have rows.
"""

from collections.abc import Callable
from itertools import count
from typing import Any, NamedTuple

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.monitor import Monitor
from mdlgui.engine.base.parameters import Params
from mdlgui.engine.fitting.family import Training
from mdlgui.engine.models.ensembles.packed import PackedTrees, copied_tree, one_tree, packed


class BoostingRun(NamedTuple):
    """`start` is (scores,), the best constant. The trees go round by round, one for each score."""

    trees: PackedTrees
    start: Array


def constant_run(target: float, rounds: int) -> BoostingRun:
    """For targets that are all equal: every tree is a leaf that adds nothing."""
    none, zero = np.zeros(1, int), np.zeros(1)
    return BoostingRun(packed([one_tree(none, zero, none, none, zero, zero)] * rounds), np.array([target]))


def exact_run(sklearn: Any, x: Array, y: Array, params: Params, training: Training) -> BoostingRun:
    ensemble, rounds = sklearn.ensemble, params["rounds"]
    kind = ensemble.GradientBoostingClassifier if training.classes else ensemble.GradientBoostingRegressor
    estimator = kind(n_estimators=rounds, random_state=training.seed, **_tree_settings(params))
    estimator.fit(x, y, monitor=lambda done, *_: _report(training.monitor, done, rounds))
    grown = [each.tree_ for each in estimator.estimators_.ravel()]
    trees = packed([copied_tree(tree, params["rate"] * tree.value[:, 0, 0]) for tree in grown])
    if not training.classes:
        return BoostingRun(trees, np.array([y.mean()]))
    logs = np.log(np.bincount(y))
    return BoostingRun(trees, np.diff(logs) if len(logs) == 2 else logs - logs.mean())


def histogram_run(sklearn: Any, x: Array, y: Array, params: Params, training: Training) -> BoostingRun:
    """This estimator has no public view of its trees or its progress, so three private names are used."""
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

    def reporting(slopes: Callable[..., object]) -> Callable[..., object]:
        def report_and_compute(**arguments: object) -> object:
            _report(training.monitor, next(done), rounds)
            return slopes(**arguments)

        return report_and_compute

    # Every round begins by asking the loss for its slopes, which is the moment to report and to stop.
    loss = estimator._get_loss

    def reporting_loss(sample_weight: None) -> object:
        made = loss(sample_weight)
        made.gradient, made.gradient_hessian = reporting(made.gradient), reporting(made.gradient_hessian)
        return made

    estimator._get_loss = reporting_loss
    try:
        estimator.fit(x, y)
    finally:
        del estimator._get_loss  # a circle, which would keep the estimator until the next collection
    fields = ("feature_idx", "num_threshold", "left", "right", "value", "gain")
    grown = [tree.nodes for trees in estimator._predictors for tree in trees]
    trees = packed([one_tree(*(nodes[field] for field in fields)) for nodes in grown])
    return BoostingRun(trees, estimator._baseline_prediction.ravel())


def _tree_settings(params: Params) -> dict[str, object]:
    return {
        "learning_rate": params["rate"],
        "max_depth": params["depth"],
        "min_samples_leaf": params["min_leaf"],
        "max_leaf_nodes": params["leaves"],
    }


def _report(monitor: Monitor, done: int, rounds: int) -> None:
    monitor.advance(done / rounds, f"round {done + 1:,} of {rounds:,}")
