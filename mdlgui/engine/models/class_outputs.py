"""From a classifier's raw scores to probabilities, losses and outputs.

Only the classes that the training rows hold get a score. Two of them share a single one, the evidence
for the second. Arrays here are (..., scores, rows): numpy reduces over a short last axis very slowly.
"""

import numpy as np

from mdlgui.engine.base.arrays import Array

NEVER = float(np.finfo(np.float32).min)  # the score of a class that training never saw


def present_classes(y: Array, classes: int) -> Array:
    """(classes,) bool."""
    return np.bincount(y, minlength=classes) > 0


def score_count(classes: int) -> int:
    return classes if classes > 2 else 1


def among_present(x: Array, y: Array, present: Array) -> tuple[Array, Array]:
    """The rows whose class is present, with their classes renumbered from 0."""
    if not (known := present[y]).all():
        x, y = x[known], y[known]
    return x, (np.cumsum(present) - 1)[y]


def per_class(scores: Array) -> Array:
    """(..., classes present, rows): a single score becomes two, of which the first is 0."""
    return scores if scores.shape[-2] > 1 else np.concatenate([np.zeros_like(scores), scores], axis=-2)


def softmax(scores: Array) -> Array:
    """(..., classes present, rows) probabilities."""
    probabilities: Array = per_class(scores).copy(order="C")
    probabilities -= probabilities.max(axis=-2, keepdims=True)
    # The floor keeps float32 clear of subnormal numbers, which slow every later product down.
    np.exp(
        np.maximum(probabilities, -60 if probabilities.dtype == np.float32 else -300, out=probabilities),
        out=probabilities,
    )
    probabilities /= probabilities.sum(axis=-2, keepdims=True)
    return probabilities


def log_loss(scores: Array, y: Array) -> Array:
    """(...,) −Σ ln p(actual class)."""
    if scores.shape[-2] == 1:
        against = scores[..., 0, :] * (1 - 2 * y)
        losses = np.maximum(against, 0) + np.log1p(np.exp(-np.abs(against)))
    else:
        behind = scores.astype(float, order="C")
        behind -= behind.max(axis=-2, keepdims=True)
        losses = np.log(np.exp(behind).sum(axis=-2)) - behind[..., y, np.arange(len(y))]
    total: Array = losses.sum(axis=-1, dtype=float)
    return total


def loss_of_guessing(y: Array) -> float:
    """The mean log loss of always answering with the classes' shares."""
    shares = np.unique(y, return_counts=True)[1] / len(y)
    return float(-shares @ np.log(shares))


def log_loss_slopes(scores: Array, y: Array) -> Array:
    """The derivative of `log_loss` by each score: probability less target."""
    slopes = softmax(scores)
    slopes[..., y, np.arange(len(y))] -= 1
    return slopes[..., -scores.shape[-2] :, :]


def class_outputs(scores: Array, present: Array, probabilistic: bool) -> Array:
    """(..., rows, classes), as a Model's `outputs` are."""
    count = int(present.sum())
    if probabilistic:
        found = softmax(scores) if count > 1 else np.ones_like(scores)
    else:
        found = scores if count > 2 else np.concatenate([-scores, scores], axis=-2)[..., :count, :]
    found = np.swapaxes(found, -1, -2)
    if count == len(present):
        return found
    outputs = np.full((*found.shape[:-1], len(present)), 0 if probabilistic else NEVER, found.dtype)
    outputs[..., present] = found
    return outputs
