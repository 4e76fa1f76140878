"""Least squares on targets of ±1: one eigendecomposition gives the weights for every penalty."""

from collections.abc import Sequence

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.monitor import Monitor
from mdlgui.engine.models.class_outputs import score_count
from mdlgui.engine.models.linear_classifiers.least_squares.moments import Moments, spectrum
from mdlgui.engine.models.linear_classifiers.model import LinearClassifier
from mdlgui.engine.steps.scale import is_constant


def ridge_path(
    moments: Moments, offset: Array, spread: Array, penalties: Sequence[float]
) -> list[LinearClassifier]:
    """For the inputs (x − offset) / spread. With XᵀX = V diag(s) Vᵀ, w = V diag(1 / (s + λ)) VᵀXᵀt."""
    varying = np.flatnonzero(~is_constant(moments.low, moments.high))
    values, vectors = spectrum(
        moments.gram[varying].take(varying, axis=1) / np.outer(spread[varying], spread[varying])
    )
    directions = np.zeros((len(spread), len(values)))
    directions[varying] = vectors
    along = directions.T @ (moments.cross / spread[:, None])
    return _path(values, directions, along, (moments.mean - offset) / spread, moments.counts, penalties)


def wide_ridge_path(
    x: Array, y: Array, classes: int, penalties: Sequence[float], monitor: Monitor
) -> list[LinearClassifier]:
    """The same for more inputs than rows, from XXᵀ = U diag(s) Uᵀ and V = XᵀU diag(1 / √s)."""
    mean = x.mean(axis=0, dtype=float)
    centred = (x - mean) * ~is_constant(x.min(axis=0), x.max(axis=0))
    values, vectors = np.linalg.eigh(centred @ centred.T)
    monitor.check()
    kept = values > values.max() * 1e-14
    values, vectors = values[kept], vectors[:, kept]
    directions = centred.T @ (vectors / np.sqrt(values))
    along = (vectors * np.sqrt(values)).T @ (y[:, None] == np.arange(classes))
    return _path(values, directions, along, mean, np.bincount(y, minlength=classes), penalties)


def _path(
    values: Array, directions: Array, along: Array, mean: Array, counts: Array, penalties: Sequence[float]
) -> list[LinearClassifier]:
    """`along` is VᵀXᵀT for one-hot T; the targets that are fitted are 2T − 1."""
    present = counts > 0
    scored = np.flatnonzero(present)[-score_count(int(present.sum())) :]
    shrink = 1 / np.add.outer(values, penalties)
    shrunk = 2 * along[:, None, scored] * shrink[:, :, None]
    weights = np.hsplit(
        directions @ shrunk.reshape(len(values), len(penalties) * len(scored)), len(penalties)
    )
    balance = 2 * counts[scored] / counts.sum() - 1
    return [
        LinearClassifier(w.copy(), balance - mean @ w, present, False, len(scored) * (1 + float(effective)))
        for w, effective in zip(weights, values @ shrink, strict=True)
    ]
