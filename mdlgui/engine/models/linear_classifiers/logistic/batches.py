"""Logistic regression on large data: mini-batches, with all the penalties trained together.

The steps are gradient descent with momentum on centred inputs, at a rate that falls to zero. The rate
follows from the inputs' variances, so there is nothing to tune.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.parameters import Params
from mdlgui.engine.fitting.family import Training
from mdlgui.engine.models.class_outputs import log_loss, log_loss_slopes, loss_of_guessing, per_class
from mdlgui.engine.models.iterative.penalties import shrink_towards_zero
from mdlgui.engine.models.iterative.tracking import Tracker
from mdlgui.engine.models.linear_classifiers.logistic.newton import CAUTIONS, free_weights
from mdlgui.engine.models.linear_classifiers.model import LinearClassifier

BATCH = 512
MOMENTUM = 0.9
STEPS = 700


def epoch_count(rows: int) -> int:
    return int(np.clip(round(STEPS * BATCH / rows), 3, 100))


def batch_path(training: Training, blank: LinearClassifier, grid: Sequence[Params]) -> list[LinearClassifier]:
    """`training` holds the terms of `blank` and only the classes present. Images stay in float32."""
    x, y, monitor = training.x, training.y, training.monitor
    random, tracker = np.random.default_rng(training.seed), Tracker(x, y, training.watch)
    mean, strides, intercept_stride = _geometry(tracker.rows[0])
    width = len(blank.intercepts)
    weights, velocity, signs = np.zeros((3, len(grid) * width, x.shape[1]), x.dtype)
    intercepts, drift = np.zeros((2, len(weights)), x.dtype)
    # Momentum adds up each gradient 1 / (1 − MOMENTUM) times, so the penalties must pull as often.
    penalties = np.array([[params["l2"], params["l1"]] for params in grid]) / len(x) / (1 - MOMENTUM)
    l2, l1 = (penalties.repeat(width, axis=0).T[:, :, None] * strides).astype(x.dtype)

    def scores_of(rows: Array) -> Array:
        scores: Array = rows @ weights.T + (intercepts - weights @ mean)
        return scores.T.reshape(len(grid), width, len(rows))

    def model_of(at: int) -> LinearClassifier:
        own = slice(at * width, (at + 1) * width)
        slopes = weights[own].astype(float)
        return replace(
            blank,
            weights=slopes.T.copy(),
            intercepts=intercepts[own] - slopes @ mean,
            parameter_count=free_weights(slopes, min(x.shape[1], len(x) - 1)),
            history=tracker.history("epoch", "log loss", at),
        )

    epochs, count = epoch_count(len(x)), -(-len(x) // BATCH)
    decays, shrinks = l2.any(), l1.any()
    for epoch in range(epochs):
        order = random.permutation(len(x))
        for number in range(count):
            done = (epoch * count + number) / (epochs * count)
            monitor.advance(done, f"epoch {epoch + 1} of {epochs}")
            rows, rate = order[number::count], 1 - done
            batch = x.take(rows, axis=0)
            slopes = log_loss_slopes(scores_of(batch), y[rows]).reshape(-1, len(rows)) / len(rows)
            total = slopes.sum(axis=1)
            velocity *= MOMENTUM
            velocity += slopes @ batch - total[:, None] * mean
            drift *= MOMENTUM
            drift += total
            weights -= rate * strides * velocity
            intercepts -= rate * intercept_stride * drift
            if shrinks:
                shrink_towards_zero(weights, rate * l1, signs)
            if decays:
                weights /= 1 + rate * l2
        tracker.record(lambda rows, labels: log_loss(scores_of(rows), labels) / len(labels))
        if training.show is not None and tracker.due():
            for at in range(len(grid)):
                training.show(at, model_of(at))

    models, (rows, labels) = [model_of(at) for at in range(len(grid))], tracker.rows
    for at, scores in enumerate(scores_of(rows)):
        if log_loss(scores, labels) / len(labels) > 1.05 * loss_of_guessing(labels):
            models[at] = replace(models[at], caution=CAUTIONS["unfinished"])
        elif not penalties[at].any() and (per_class(scores).argmax(axis=0) == labels).all():
            models[at] = replace(models[at], caution=CAUTIONS["separable"])
    return models


def _geometry(sample: Array) -> tuple[Array, Array, float]:
    """The inputs' (inputs,) mean, an (inputs,) step size for each, and one for the intercepts."""
    mean, variance = sample.mean(axis=0, dtype=float), sample.var(axis=0, dtype=float)
    # Inputs are evened out, but a rare one is not magnified: it would be learned by heart.
    variance = np.maximum(variance, np.median(variance[variance > 0]) if variance.any() else 1)
    even = (sample - mean.astype(sample.dtype)) / np.sqrt(variance).astype(sample.dtype)
    direction = np.random.default_rng(0).normal(size=len(mean)).astype(sample.dtype)
    for _ in range(6):  # the power method, for the largest variance in any direction
        direction = even @ (direction / (np.linalg.norm(direction) or 1)) @ even / len(even)
    largest, total = float(np.linalg.norm(direction)), float(np.vdot(even, even)) / len(even)
    # The loss curves by at most largest / 4, and momentum is stable below rate × curvature = 3.8.
    # The second term holds down the noise of a batch, which grows with the total variance.
    rate = 1 / (max(largest, 1) / 12 + 2 * total / BATCH)
    return mean.astype(sample.dtype), (rate / variance).astype(sample.dtype), rate
