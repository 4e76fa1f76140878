"""Gradient boosting: a sum of small trees, each fitted to what those before it still get wrong.

    F_m(x) = F_(m−1)(x) + rate · tree_m(x)

Each tree is fitted to the slope of the loss: for squared error, the residuals. For classes F is the
log-odds and the loss is the log loss; more than two classes get a tree each in every round (Friedman,
2001). One run serves every number of rounds.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.monitor import SILENT, Monitor
from mdlgui.engine.base.parameters import Parameter, Params
from mdlgui.engine.base.storable import storable
from mdlgui.engine.fitting.family import Cost, Failure, Family, Shape, Training
from mdlgui.engine.fitting.model import History
from mdlgui.engine.models.class_outputs import (
    among_present,
    class_outputs,
    log_loss,
    present_classes,
    score_count,
)
from mdlgui.engine.models.ensembles.boosting_runs import BoostingRun, constant_run, exact_run, histogram_run
from mdlgui.engine.models.ensembles.packed import PackedTrees
from mdlgui.engine.models.iterative.grouping import fit_in_groups, groups_of, outputs_in_groups
from mdlgui.engine.models.iterative.tracking import tracked_rows
from mdlgui.engine.models.scikit_learn import with_scikit_learn
from mdlgui.engine.models.trees.columns import TOO_LARGE, fits_float32

EXACT_ROWS = 10_000  # on more, the form "auto" is the histogram form; stored codes rely on the number
SCORED_ROWS = 20_000
DIVERGED = "Boosting diverged: its predictions grew without bound. Lower the rate."

# Seconds for each, by the benchmark `forecasts`.
BINNING_A_CELL, BINNING_AN_INPUT = 1e-7, 3e-4
HISTOGRAM_TREE, HISTOGRAM_LEAF, INPUT_AT_A_LEAF = 3e-4, 6e-5, 3e-6
CELL_IN_A_LEVEL, ROW_IN_A_LEVEL = 6e-10, 1e-8
EXACT_TREE, SORTING, NEWTON_LEAF = 1.5e-4, 6e-9, 4e-6


@storable("gradient-boosted")
@dataclass(frozen=True, eq=False)
class BoostingModel:
    """The (scores,) `start`, plus the answers of the first `rounds` × scores of `trees`.

    The leaves' values include the rate, and the models of a path share the trees. `present` is (classes,)
    bool, the classes that had training rows; a model of a number has None.
    """

    trees: PackedTrees
    start: Array
    rounds: int
    present: Array | None
    history: History

    def outputs(self, x: Array) -> Array:
        return _path_outputs([self], x, SILENT)[0]

    def impurity_shares(self, columns: int) -> Array:
        """(columns,) each one's share of all that the splits gained: Friedman's relative influence."""
        gains: Array = self.trees.gains(self.rounds * len(self.start), columns).sum(axis=0)
        return gains / (gains.sum() or 1)


class Boosting(Family):
    name = "boosting"
    title = "Gradient boosting"
    summary = "A sum of small trees, each fitted to what those before it still get wrong."
    tasks = ("regression", "classification")
    iterative = True
    trained_by_scikit_learn = True
    parameters = (
        Parameter(
            "rounds",
            "rounds",
            "How many trees are added, one after another (n_estimators in scikit-learn). Too many overfit.",
            100,
            low=1,
            high=100_000,
            log=True,
            suggest="1,2,5,10,20,50,100,200,300",
        ),
        Parameter(
            "depth",
            "depth",
            "The depth of each tree (max_depth in scikit-learn): how many inputs can act together.",
            3,
            low=1,
            high=100_000,
            suggest="1..4",
        ),
        Parameter(
            "rate",
            "learning rate",
            "The share of each tree's answer that is added (learning_rate in scikit-learn, shrinkage in "
            "textbooks). A lower rate needs more rounds, and often predicts better.",
            0.1,
            "float",
            low=1e-9,
            high=10,
            log=True,
            suggest="0.01,0.03,0.1,0.3",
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
            suggest="1,5,20,50",
            advanced=True,
        ),
        Parameter(
            "leaves",
            "leaves",
            "The most leaves in each tree, which then makes its best splits first (max_leaf_nodes in "
            "scikit-learn). The depth still applies.",
            None,
            low=2,
            high=100_000,
            log=True,
            suggest="2,4,8",
            unset="no limit",
            advanced=True,
        ),
        Parameter(
            "form",
            "form",
            "exact tries every threshold, as scikit-learn's GradientBoosting does. histogram first puts each "
            "input into 255 bins, as its HistGradientBoosting does, and is far quicker on large tables. "
            f"auto is exact up to {EXACT_ROWS:,} rows.",
            "auto",
            "choice",
            choices=("auto", "exact", "histogram"),
            advanced=True,
        ),
    )

    def for_size(self, shape: Shape, grid: Sequence[Params]) -> tuple[Sequence[Params], str]:
        if any(params["form"] != "auto" for params in grid) or shape.rows <= EXACT_ROWS:
            return grid, ""
        note = (
            f"{self.title} uses the histogram form, because there are more than {EXACT_ROWS:,} rows: each "
            "input is first put into 255 bins, as in scikit-learn's HistGradientBoosting. "
            "Set its form to exact to try every threshold, which is slower."
        )
        return [params | {"form": "histogram"} for params in grid], note

    def fit_path(self, training: Training, grid: Sequence[Params]) -> Sequence[BoostingModel | Failure]:
        if not fits_float32(training.x):
            return [Failure(TOO_LARGE)] * len(grid)
        run = partial(_run_settings, rows=len(training.y))
        return with_scikit_learn(
            lambda sklearn: fit_in_groups(training, grid, run, partial(_boost, sklearn)), training.monitor
        )

    def outputs(self, models: Sequence[BoostingModel], x: Array, monitor: Monitor) -> Array:
        return outputs_in_groups(
            models, lambda model: model.trees, partial(_path_outputs, x=x, monitor=monitor)
        )

    def scored_training_rows(self, shape: Shape) -> int:
        return min(shape.rows, SCORED_ROWS)

    def cost(self, shape: Shape, grid: Sequence[Params], splits: int) -> Cost:
        seconds = kept_bytes = 0.0
        cells = shape.rows * shape.inputs
        for positions in groups_of(grid, partial(_run_settings, rows=shape.rows)):
            params = grid[positions[0]]
            trees = max(grid[at]["rounds"] for at in positions) * score_count(shape.classes)
            full = 2.0 ** min(params["depth"], 60)
            leaves = min(full, params["leaves"] or full, shape.rows / params["min_leaf"] / 1.5 + 1)
            levels = min(params["depth"], 1.3 * math.log2(leaves + 1))
            if uses_histograms(params, shape.rows):
                each = (
                    HISTOGRAM_TREE
                    + leaves * (HISTOGRAM_LEAF + INPUT_AT_A_LEAF * shape.inputs)
                    + levels * (CELL_IN_A_LEVEL * cells + ROW_IN_A_LEVEL * shape.rows)
                )
                seconds += BINNING_A_CELL * cells + BINNING_AN_INPUT * shape.inputs
            else:
                sorting = SORTING * cells * math.log2(shape.rows + 1) * (0.3 if shape.images else 1)
                each = EXACT_TREE + levels * sorting + bool(shape.classes) * NEWTON_LEAF * leaves
            seconds += trees * each
            kept_bytes += trees * leaves * 200
        return Cost((splits + 1) * seconds, kept_bytes + 24 * cells + 32 * shape.rows * max(shape.classes, 1))


def uses_histograms(params: Params, rows: int) -> bool:
    return bool(params["form"] == "histogram" or (params["form"] == "auto" and rows > EXACT_ROWS))


def _run_settings(params: Params, rows: int) -> tuple[object, ...]:
    """All that makes one run differ from another."""
    return uses_histograms(params, rows), *(params[name] for name in ("depth", "rate", "min_leaf", "leaves"))


def _boost(sklearn: Any, training: Training, grid: Sequence[Params]) -> list[BoostingModel | Failure]:
    """One run, as long as the longest candidate."""
    longest = max(grid, key=lambda params: params["rounds"])
    x, y, watch, present = training.x, training.y, training.watch, None
    if training.classes:
        present = present_classes(y, training.classes)
        x, y = among_present(x, y, present)
        watch = watch and among_present(*watch, present)
    with np.errstate(over="ignore", invalid="ignore"):
        if (y == y[0]).all():
            run = constant_run(float(y[0]), longest["rounds"])
        else:
            train = histogram_run if uses_histograms(longest, len(y)) else exact_run
            run = train(sklearn, x, y, longest, training)
        train_losses = _losses(run, longest["rounds"], x, y, training)
        watched = _losses(run, longest["rounds"], *watch, training) if watch and len(watch[1]) else None
    loss = "log loss" if training.classes else "mean squared error"
    models: list[BoostingModel | Failure] = []
    for rounds in (params["rounds"] for params in grid):
        history = History("round", loss, train_losses[:rounds], None if watched is None else watched[:rounds])
        finite = np.isfinite(history.train).all()
        models.append(
            BoostingModel(run.trees, run.start, rounds, present, history) if finite else Failure(DIVERGED)
        )
    return models


def _staged_scores(run: BoostingRun, rounds: int, x: Array, monitor: Monitor) -> Iterator[Array]:
    """The (scores, rows) sums after each round. It is one array, which the next round overwrites."""
    scores = np.repeat(run.start[:, None], len(x), axis=1)
    for tree, answers in enumerate(run.trees.answers(x, rounds * len(scores), monitor), 1):
        scores[(tree - 1) % len(scores)] += answers
        if tree % len(scores) == 0:
            yield scores


def _losses(run: BoostingRun, rounds: int, x: Array, y: Array, training: Training) -> Array:
    """(rounds,) the mean loss on these rows after each round."""
    x, y = tracked_rows(x, y)
    staged = _staged_scores(run, rounds, x, training.monitor)
    if training.classes:
        return np.array([log_loss(scores, y) / len(y) for scores in staged])
    return np.array([np.square(scores[0] - y).sum() / len(y) for scores in staged])


def _path_outputs(models: Sequence[BoostingModel], x: Array, monitor: Monitor) -> list[Array]:
    """One pass through the trees, for models of one run."""
    first, wanted, found = models[0], {model.rounds for model in models}, {}
    run = BoostingRun(first.trees, first.start)
    for rounds, scores in enumerate(_staged_scores(run, max(wanted), x, monitor), 1):
        if rounds in wanted:
            found[rounds] = (
                scores[0].copy() if first.present is None else class_outputs(scores, first.present, True)
            )
    return [found[model.rounds] for model in models]
