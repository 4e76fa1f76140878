"""AdaBoost: a vote of small trees, each trained with more weight on the rows that the last one got wrong.

    α = ln((1 − error) / error) + ln(classes − 1)

A tree's vote counts α, and the weights of its mistakes grow by exp(α). This is SAMME (Zhu, Zou, Rosset
and Hastie, 2009), as scikit-learn computes it.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.monitor import SILENT, Monitor
from mdlgui.engine.base.parameters import Parameter, Params
from mdlgui.engine.base.storable import storable
from mdlgui.engine.fitting.family import Cost, Failure, Family, Shape, Training
from mdlgui.engine.fitting.model import History
from mdlgui.engine.models.iterative.grouping import fit_in_groups, outputs_in_groups
from mdlgui.engine.models.trees.columns import TOO_LARGE, SortedColumns, fits_float32, sort_columns
from mdlgui.engine.models.trees.growing import grow, growing_cost
from mdlgui.engine.models.trees.impurity import ClassTargets
from mdlgui.engine.models.trees.nodes import Nodes

NO_BETTER_THAN_CHANCE = "The first tree is no better than guessing, so nothing can be boosted. Raise depth."


@storable("boosted-trees")
@dataclass(frozen=True, eq=False)
class BoostedTrees:
    """The first `rounds` of `trees` vote, each for the heaviest class of the tip that a row reaches.

    `trees` and their (trees,) `says`, the weights of their votes, are those of the whole run, which
    the models of a path share. `present` is (classes,) bool: the classes that had training rows.
    """

    trees: tuple[Nodes, ...]
    says: Array
    rounds: int
    present: Array
    history: History
    caution: str = ""

    def outputs(self, x: Array) -> Array:
        return self.staged_outputs(x, [self.rounds], SILENT)[self.rounds]

    def staged_outputs(self, x: Array, rounds: Sequence[int], monitor: Monitor) -> dict[int, Array]:
        """(rows, classes) probabilities after each of these numbers of rounds."""
        votes, found, wanted = np.zeros((len(x), len(self.present))), {}, set(rounds)
        for done in range(1, max(rounds) + 1):
            monitor.check()
            votes[np.arange(len(x)), _classify(self.trees[done - 1], x)] += self.says[done - 1]
            if done in wanted:
                classes = int(self.present.sum())
                sharpness = classes / max(classes - 1, 1) ** 2 / self.says[:done].sum()
                odds = np.exp(votes * sharpness) * self.present
                found[done] = odds / odds.sum(axis=1, keepdims=True)
        return found


class AdaBoost(Family):
    name = "adaboost"
    title = "AdaBoost"
    summary = "A weighted vote of small trees, each trained to mend the mistakes of those before it."
    tasks = ("classification",)
    iterative = True
    parameters = (
        Parameter(
            "rounds",
            "rounds",
            "How many trees are trained, one after another (n_estimators in scikit-learn).",
            50,
            low=1,
            high=100_000,
            log=True,
            suggest="1..200:16",
        ),
        Parameter(
            "depth",
            "depth",
            "The depth of each tree. A tree of depth 1, a stump, asks a single question.",
            1,
            low=1,
            suggest="1..4",
        ),
    )

    def fit_path(self, training: Training, grid: Sequence[Params]) -> list[BoostedTrees | Failure]:
        if not fits_float32(training.x):
            return [Failure(TOO_LARGE)] * len(grid)
        inputs = sort_columns(training.x, training.monitor.part(0, 0.05), training.replayed)
        rest = replace(training, monitor=training.monitor.part(0.05, 1))
        return fit_in_groups(rest, grid, lambda params: params["depth"], partial(_fit_one_depth, inputs))

    def outputs(self, models: Sequence[BoostedTrees], x: Array, monitor: Monitor) -> Array:
        def together(run: Sequence[BoostedTrees]) -> list[Array]:
            staged = run[0].staged_outputs(x, [model.rounds for model in run], monitor)
            return [staged[model.rounds] for model in run]

        return outputs_in_groups(models, lambda model: id(model.trees), together)

    def cost(self, shape: Shape, grid: Sequence[Params], splits: int) -> Cost:
        growing = growing_cost(shape, [d for d, rounds in _longest_runs(grid).items() for _ in range(rounds)])
        return Cost((splits + 1) * growing.seconds, growing.peak_bytes)


def _longest_runs(grid: Sequence[Params]) -> dict[int, int]:
    """The most rounds that are asked for at each depth."""
    return dict(sorted((params["depth"], params["rounds"]) for params in grid))


def _fit_one_depth(
    inputs: SortedColumns, training: Training, grid: Sequence[Params]
) -> list[BoostedTrees | Failure]:
    run = _boost(training, inputs, grid)
    return [_after(run, params["rounds"]) for params in grid]


def _classify(tree: Nodes, x: Array) -> Array:
    classes: Array = tree.value.argmax(axis=1)[tree.tips(x)]
    return classes


def _boost(training: Training, inputs: SortedColumns, grid: Sequence[Params]) -> BoostedTrees | None:
    """The longest model of one run; None if not even one tree could be used."""
    y, monitor = training.y, training.monitor
    [(depth, rounds)] = _longest_runs(grid).items()
    present = np.bincount(y, minlength=training.classes) > 0
    classes = np.count_nonzero(present)
    scored = [(training.x, y), *([training.watch] if training.watch else [])]
    votes = [np.zeros((len(actual), training.classes)) for _, actual in scored]
    says, errors = np.zeros(rounds), np.zeros((len(scored), rounds))
    weight = np.full(len(y), 1 / len(y))
    trees: list[Nodes] = []

    def so_far(caution: str = "") -> BoostedTrees:
        history = History("round", "error rate", *errors[:, : len(trees)])
        return BoostedTrees(tuple(trees), says[: len(trees)], len(trees), present, history, caution)

    for done in range(rounds):
        monitor.advance(done / rounds, f"round {done + 1:,} of {rounds:,}")
        weight = np.maximum(weight, np.finfo(float).eps)
        tree = grow(inputs, ClassTargets(y, training.classes, weight=weight), depth, 1, monitor.quiet())
        guesses = [_classify(tree, x) for x, _ in scored]
        wrong = guesses[0] != y
        error = float(np.average(wrong, weights=weight))
        if error > 0 and error >= (1 - 1 / classes) - 1e-14:
            reason = f"Boosting ended after round {done}: the next tree was no better than guessing."
            return so_far(reason) if trees else None
        trees.append(tree)
        says[done] = math.log((1 - error) / error) + math.log(classes - 1) if error > 0 else 1.0
        for position, (_, actual) in enumerate(scored):
            votes[position][np.arange(len(actual)), guesses[position]] += says[done]
            errors[position, done] = np.mean(votes[position].argmax(axis=1) != actual)
        if error == 0:
            return so_far(f"Boosting ended after round {done + 1}, whose tree fits every training row.")
        for position, params in enumerate(grid):
            if training.show and params["rounds"] > done:
                training.show(position, so_far())
        weight = np.exp(np.log(weight) + says[done] * wrong)
        weight /= weight.sum()
    return so_far()


def _after(run: BoostedTrees | None, rounds: int) -> BoostedTrees | Failure:
    if run is None:
        return Failure(NO_BETTER_THAN_CHANCE)
    if rounds > run.rounds:
        return run
    watched = run.history.validation
    history = replace(
        run.history,
        train=run.history.train[:rounds],
        validation=None if watched is None else watched[:rounds],
    )
    return replace(run, rounds=rounds, history=history, caution="")
