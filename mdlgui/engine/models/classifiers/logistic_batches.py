"""Logistic regression on large data: float32 mini-batches, with all the penalties trained together.

The steps are gradient descent with momentum on centred inputs, at a rate that falls to zero. The rate
comes from the largest variance of the inputs in any direction, so there is nothing to tune.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from mdlgui.engine.arrays import Array
from mdlgui.engine.models.classifiers.model import LinearClassifier
from mdlgui.engine.models.classifiers.scores import log_loss, log_loss_slopes
from mdlgui.engine.models.classifiers.tracking import Tracker
from mdlgui.engine.models.family import Training
from mdlgui.engine.parameters import Params

BATCH = 256
MOMENTUM = 0.9
STEPS = 1900
RATE = 2.0


def epoch_count(rows: int) -> int:
    return max(round(STEPS * BATCH / rows), 3)


def batch_path(training: Training, blank: LinearClassifier, grid: Sequence[Params]) -> list[LinearClassifier]:
    """`training` holds the terms of `blank` and only the classes present."""
    x, y, monitor = training.x, training.y, training.monitor
    random, tracker = np.random.default_rng(training.seed), Tracker(x, y, training.watch)
    mean, stride = _geometry(tracker.rows[0])
    shape = (len(grid), len(blank.intercepts))
    weights, velocity = np.zeros((2, x.shape[1], shape[0] * shape[1]), np.float32)
    intercepts, drift = np.zeros((2, weights.shape[1]), np.float32)
    l2, l1 = (
        np.repeat([p[name] / len(x) for p in grid], shape[1]).astype(np.float32) for name in ("l2", "l1")
    )

    def scores_of(rows: Array) -> Array:
        scores: Array = rows @ weights + (intercepts - mean @ weights)
        return scores.T.reshape(*shape, len(rows))

    def model_of(at: int) -> LinearClassifier:
        own = slice(at * shape[1], (at + 1) * shape[1])
        slopes = weights[:, own].astype(float)
        return replace(
            blank,
            weights=slopes,
            intercepts=intercepts[own] - mean @ slopes,
            history=tracker.history("epoch", "log loss", at),
        )

    epochs, count = epoch_count(len(x)), -(-len(x) // BATCH)
    for epoch in range(epochs):
        order = random.permutation(len(x))
        for number in range(count):
            done = (epoch * count + number) / (epochs * count)
            monitor.check()
            if number % 32 == 0:
                monitor.advance(done, f"epoch {epoch + 1} of {epochs}")
            rows = order[number::count]
            batch = x.take(rows, axis=0).astype(np.float32, copy=False)
            slopes = log_loss_slopes(scores_of(batch), y[rows]).reshape(-1, len(rows)) / len(rows)
            total = slopes.sum(axis=1)
            velocity *= MOMENTUM
            velocity += (slopes @ batch).T - np.outer(mean, total)
            drift *= MOMENTUM
            drift += total
            rate = RATE * (1 - done)
            weights -= rate * stride * velocity
            intercepts -= rate * 0.2 * drift
            if l1.any():
                reach = rate / (1 - MOMENTUM) * stride * l1
                weights -= np.maximum(np.minimum(weights, reach), -reach)
            if l2.any():
                weights /= 1 + rate / (1 - MOMENTUM) * stride * l2
        tracker.record(lambda rows, labels: log_loss(scores_of(rows), labels) / len(labels))
        if training.show is not None and tracker.due():
            for at in range(len(grid)):
                training.show(at, model_of(at))
    return [model_of(at) for at in range(len(grid))]


def _geometry(sample: Array) -> tuple[Array, Array]:
    mean = sample.mean(axis=0, dtype=float).astype(np.float32)
    centred = (sample - mean).astype(np.float32)
    direction = np.random.default_rng(0).normal(size=len(mean)).astype(np.float32)
    for _ in range(8):
        direction = centred @ (direction / np.linalg.norm(direction)) @ centred / len(sample)
    return mean, np.full((len(mean), 1), 1 / np.linalg.norm(direction), np.float32)
