"""A path of logistic regressions of one degree, each solved to convergence from the one before."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.monitor import Monitor
from mdlgui.engine.base.parameters import Params
from mdlgui.engine.fitting.family import Training
from mdlgui.engine.models.class_outputs import log_loss
from mdlgui.engine.models.iterative.tracking import Tracker
from mdlgui.engine.models.linear_classifiers.least_squares.moments import spectrum
from mdlgui.engine.models.linear_classifiers.logistic.curvature import DIRECT_WEIGHTS, weighted_gram
from mdlgui.engine.models.linear_classifiers.logistic.newton import CAUTIONS, LogisticProblem, State
from mdlgui.engine.models.linear_classifiers.logistic.sparse import SparseDesign, suits_sparse
from mdlgui.engine.models.linear_classifiers.model import LinearClassifier
from mdlgui.engine.steps.scale import is_constant

VANISHING_PENALTIES = (1.0, 0.01)  # the first only gives the second its start


def exact_path(training: Training, blank: LinearClassifier, grid: Sequence[Params]) -> list[LinearClassifier]:
    """`training` holds the terms of `blank` and only the classes present."""
    x, monitor = training.x, training.monitor
    varying = np.flatnonzero(~is_constant(x.min(axis=0), x.max(axis=0)))
    design = np.ones((len(varying) + 1, len(x)))
    for row in range(0, len(x), 8192):
        monitor.check()
        design[1:, row : row + 8192] = x[row : row + 8192, varying].T
    mean = design[1:].mean(axis=1)
    design[1:] -= mean[:, None]
    # The levels of a category add up to the constant, so one of them says nothing new.
    categories = training.one_hot if blank.degree == 1 else ()
    redundant = sum(bool(((start <= varying) & (varying < stop)).any()) for start, stop in categories)
    solve: Callable[..., tuple[Array, State]] = LogisticProblem.solve
    if blank.degree == 1 and suits_sparse(training, len(blank.intercepts)):
        solve = SparseDesign.of(training, varying, design, mean).solve

    def model_of(weights: Array) -> LinearClassifier:
        slopes = np.zeros_like(blank.weights)
        slopes[varying] = weights[:, 1:].T
        return replace(blank, weights=slopes, intercepts=weights[:, 0] - weights[:, 1:] @ mean)

    tracker = Tracker(x, training.y, training.watch)

    def stepped(at: int, weights: Array, loss: float) -> None:
        tracker.record(
            lambda terms, y: log_loss(replace(model_of(weights), degree=1).scores(terms).T, y) / len(y), loss
        )
        if training.show is not None and tracker.due():
            training.show(at, replace(model_of(weights), history=tracker.history("Newton step", "log loss")))

    models: dict[int, LinearClassifier] = {}
    weights, last_l2 = np.empty(0), -1.0
    for done, at in enumerate(sorted(range(len(grid)), key=lambda at: (-grid[at]["l1"], -grid[at]["l2"]))):
        monitor.advance(done / len(grid))
        problem = LogisticProblem(design, training.y, grid[at]["l2"], grid[at]["l1"], monitor)
        penalised = problem.l1 > 0 or problem.l2 > 0
        # Without a penalty there may be no minimum, and where it stops must not depend on the sweep.
        start = weights if penalised and problem.l2 <= last_l2 else problem.start()
        last_l2 = problem.l2
        tracker.restart()
        with np.errstate(all="ignore"):
            weights, state = solve(problem, start, partial(stepped, at))
            if state == "separable" and not training.replayed and _one_of_many(weights, problem):
                tracker.restart()
                weights = problem.start()
                for l2 in VANISHING_PENALTIES:
                    weights, _ = solve(replace(problem, l2=l2), weights, partial(stepped, at))
        rank = min(len(varying) - redundant, len(x) - 1)
        if not penalised and 0 < len(varying) <= DIRECT_WEIGHTS:
            weights, rank = _smallest_equivalent(weights, design, rank, monitor)
        models[at] = replace(
            model_of(weights),
            parameter_count=problem.parameter_count(weights, rank),
            history=tracker.history("Newton step", "log loss"),
            caution=CAUTIONS[state],
        )
    return [models[at] for at in range(len(grid))]


def _one_of_many(weights: Array, problem: LogisticProblem) -> bool:
    """Whether many weights separate all the rows, so that countless other boundaries would do so too.

    Newton's method may stop at any of them, and with many inputs most predict badly. A vanishing penalty
    picks the one with the widest margin, which gradient descent also tends to (Soudry and others, 2018).
    """
    return weights.size > DIRECT_WEIGHTS and float(log_loss(weights @ problem.design, problem.y)) < np.log(2)


def _smallest_equivalent(weights: Array, design: Array, rank: int, monitor: Monitor) -> tuple[Array, int]:
    """Of all weights with the same scores, such as those of a category, the smallest; and the terms' rank."""
    directions = spectrum(weighted_gram(design[1:], np.ones(design.shape[1]), monitor))[1]
    if directions.shape[1] == len(directions):
        return weights, rank
    smallest = np.column_stack([weights[:, 0], weights[:, 1:] @ directions @ directions.T])
    # High powers can look dependent without being so, and then the scores would change.
    if np.allclose(smallest @ design, weights @ design, rtol=1e-6, atol=1e-6):
        return smallest, directions.shape[1]
    return weights, rank
