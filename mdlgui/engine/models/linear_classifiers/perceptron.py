"""The perceptron: a linear classifier that changes its weights only after a mistake (Rosenblatt, 1958).

    on a mistake:  w_right ← w_right + η·x,  w_predicted ← w_predicted − η·x

This is stochastic gradient descent on the loss max(0, best wrong score − right score). All the rates and
penalties of a sweep step through the rows together, and one run serves every number of epochs.
"""

from collections.abc import Sequence
from dataclasses import replace
from operator import itemgetter

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.monitor import Monitor
from mdlgui.engine.base.parameters import Parameter, Params
from mdlgui.engine.fitting.family import Cost, Family, Shape, Training
from mdlgui.engine.models.class_outputs import among_present, per_class, present_classes, score_count
from mdlgui.engine.models.iterative.grouping import fit_in_groups, groups_of
from mdlgui.engine.models.iterative.penalties import l1_penalty, l2_penalty
from mdlgui.engine.models.iterative.tracking import Tracker
from mdlgui.engine.models.linear_classifiers.model import LinearClassifier, blank_classifier, joint_outputs

STEPS_PER_EPOCH = 1000
_settings = itemgetter("rate", "l2", "l1")

# Seconds for each, by the benchmark `forecasts`.
FIT, BATCH, UPDATING_A_WEIGHT = 1e-3, 1.5e-5, 2e-9
TRAINING_ROW, TRAINING_PRODUCT = 1e-7, 2e-10
SCORING_ROW, SCORING_PRODUCT = 2e-8, 5e-11


class Perceptron(Family):
    name = "perceptron"
    title = "Perceptron"
    summary = "A linear classifier that corrects its weights after each mistake."
    tasks = ("classification",)
    probabilistic = False
    iterative = True
    parameters = (
        Parameter(
            "epochs",
            "epochs",
            "Passes over the training rows, each in a new random order. A sweep costs only its longest run.",
            10,
            high=100_000,
            suggest="1..30",
        ),
        l2_penalty("Perceptron's alpha in scikit-learn is λ / rows.", "0.001..10:9"),
        l1_penalty("Perceptron's alpha in scikit-learn is λ / rows.", "0.001..10:9"),
        Parameter(
            "rate",
            "learning rate",
            "η in w ← w + η·t·x, divided by the number of the epoch. "
            "The weights start at zero, so without L2 it only scales them.",
            1.0,
            "float",
            low=1e-9,
            high=1e6,
            log=True,
            suggest="0.001..1:4",
            advanced=True,
        ),
        Parameter(
            "batch",
            "batch size",
            "Rows judged between two corrections. Left automatic, it is 1 for each 1,000 training rows.",
            None,
            low=1,
            log=True,
            simpler="high",
            suggest="1,10,100",
            advanced=True,
        ),
    )

    def fit_path(self, training: Training, grid: Sequence[Params]) -> list[LinearClassifier]:
        return fit_in_groups(training, grid, itemgetter("batch"), _train)

    def outputs(self, models: Sequence[LinearClassifier], x: Array, monitor: Monitor) -> Array:
        return joint_outputs(models, x)

    def cost(self, shape: Shape, grid: Sequence[Params], splits: int) -> Cost:
        seconds, weights = 0.0, shape.inputs * score_count(shape.classes)
        for positions in groups_of(grid, itemgetter("batch")):
            runs = len({_settings(grid[at]) for at in positions})
            steps = shape.rows / _batch_size(grid[positions[0]], shape.rows)
            epoch = steps * (BATCH + UPDATING_A_WEIGHT * runs * weights)
            epoch += shape.rows * (TRAINING_ROW + runs * weights * TRAINING_PRODUCT)
            epoch *= 2 if any(grid[at]["l1"] or grid[at]["l2"] for at in positions) else 1
            seconds += epoch * max(grid[at]["epochs"] for at in positions)
        seconds += FIT + len(grid) * shape.rows * (SCORING_PRODUCT * weights + SCORING_ROW)
        memory = shape.rows * shape.inputs * (9 if shape.images else 24) + 40 * len(grid) * weights
        return Cost(seconds * (splits + 1), memory)


def _batch_size(params: Params, rows: int) -> int:
    return int(params["batch"] or -(-rows // STEPS_PER_EPOCH))


def _train(training: Training, grid: Sequence[Params]) -> list[LinearClassifier]:
    x, present = training.x, present_classes(training.y, training.classes)
    y = among_present(x, training.y, present)[1]
    blank = blank_classifier(x.shape[1], present, probabilistic=False)
    tracker = Tracker(x, y, training.watch and among_present(*training.watch, present))
    runs = groups_of(grid, _settings)
    rule = _Rule([_settings(grid[positions[0]]) for positions in runs], x, len(blank.intercepts))
    random, size = np.random.default_rng(training.seed), _batch_size(grid[0], len(x))

    def model_of(run: int) -> LinearClassifier:
        weights = rule.weights[run].astype(float)
        return replace(
            blank,
            weights=weights[:, 1:].T.copy(),
            intercepts=weights[:, 0].copy(),
            parameter_count=float(np.count_nonzero(weights[:, 1:]) + len(weights)),
            history=tracker.history("epoch", "error rate", run),
        )

    models: dict[int, LinearClassifier] = {}
    longest = max(params["epochs"] for params in grid)
    for epoch in range(longest + 1):
        if epoch:
            training.monitor.advance((epoch - 1) / longest, f"epoch {epoch} of {longest}")
            rule.epoch(epoch, y, random.permutation(len(x)), size, training.monitor)
            tracker.record(rule.error_rates)
        showing = training.show is not None and tracker.due()
        for run, positions in enumerate(runs):
            models |= {at: model_of(run) for at in positions if grid[at]["epochs"] == epoch}
            if showing and training.show is not None:
                training.show(max(positions, key=lambda at: grid[at]["epochs"]), model_of(run))
    return [models[at] for at in range(len(grid))]


class _Rule:
    """(runs, scores, 1 + inputs) weights, intercept first, and the steps that change them.

    Each run has a product of its own, so that its rounding, and with it every decision about a close
    row, is the same in a sweep as it is alone.
    """

    def __init__(self, settings: list[tuple[float, float, float]], x: Array, scores: int) -> None:
        self.x, self.weights = x, np.zeros((len(settings), scores, 1 + x.shape[1]), x.dtype)
        self.rate, self.l2, self.l1 = np.array(settings, x.dtype).T[:, :, None, None]
        # L1 is cumulative (Tsuruoka, Tsujii and Ananiadou, 2009): what a weight at zero could not pay of
        # the pull so far, it pays as soon as it moves. That keeps it at exactly zero.
        self.owed, self.paid = np.zeros_like(self.l1), np.zeros_like(self.weights[:, :, 1:])

    def error_rates(self, x: Array, y: Array) -> Array:
        scores = (per_class(w[:, 1:] @ x.T + w[:, :1]) for w in self.weights)
        return np.array([np.count_nonzero(each.argmax(axis=0) != y) for each in scores]) / max(len(y), 1)

    def epoch(self, number: int, y: Array, order: Array, size: int, monitor: Monitor) -> None:
        weights, classes = self.weights, np.arange(self.weights.shape[1])[:, None]
        slopes, decays, shrinks = weights[:, :, 1:], self.l2.any(), self.l1.any()
        # At a constant rate the last few mistakes decide the result: on MNIST, anywhere from 80% to 90%.
        rate = self.rate / number
        kept, l1_step = np.maximum(1 - rate * self.l2 / len(order), 0), rate * self.l1 / len(order)
        chunk = size * max(256 // size, 1)
        for start in range(0, len(order), chunk):
            rows = order[start : start + chunk]
            inputs = np.ones((len(rows), weights.shape[2]), weights.dtype)
            inputs[:, 1:] = self.x[rows]
            targets = (y[rows] == classes if len(classes) > 1 else 2 * y[None, rows] - 1).astype(inputs.dtype)
            handicap = np.where(targets > 0, -np.inf, 0).astype(inputs.dtype)
            for at in range(0, len(rows), size):
                monitor.check()
                batch, wanted = inputs[at : at + size], targets[:, at : at + size]
                scores = weights @ batch.T
                # A tie counts as a mistake, or weights of zero would never move.
                if len(classes) == 1:
                    wrong, push = scores * wanted <= 0, wanted
                else:
                    rivals = scores + handicap[:, at : at + size]
                    wrong = rivals.max(axis=1, keepdims=True) >= (scores * wanted).sum(axis=1, keepdims=True)
                    push = wanted - (rivals.argmax(axis=1, keepdims=True) == classes)
                if decays:
                    slopes *= kept ** len(batch)
                if np.count_nonzero(wrong):
                    weights += (wrong * push * rate) @ batch
                if shrinks:
                    self.owed += l1_step * len(batch)
                    signs = np.sign(slopes)
                    change = np.maximum(-signs * slopes, -(self.owed + signs * self.paid)) * signs
                    slopes += change
                    self.paid += change
