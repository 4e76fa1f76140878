"""What penalties prefer: smooth polynomials, and weights that are exactly 0."""

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.errors import InputError
from mdlgui.engine.base.monitor import Monitor
from mdlgui.engine.data.table import Table
from mdlgui.engine.experiment import Experiment, ModelGrid
from mdlgui.engine.fitting.model import Weighted
from mdlgui.engine.run.evaluate import evaluate
from mdlgui.engine.run.study import prepare

MOST_WEIGHTS, LARGEST_WEIGHT = 8, 1e6
CURVATURE = np.array([[1.0, 0.25], [0.25, 0.8]])  # of the squared error of two weights
STRENGTHS = np.geomspace(10, 1e5, 33)


def read_weights(text: str) -> Array:
    """(weights,) from numbers with spaces between them, the constant first."""
    words = text.replace("−", "-").replace(";", " ").split()
    try:
        weights = np.array([float(word.removesuffix(",")) for word in words])
    except ValueError:
        weights = np.empty(0)
    if not (1 <= len(weights) <= MOST_WEIGHTS and (np.abs(weights) <= LARGEST_WEIGHT).all()):
        raise InputError(
            f"Type 1 to {MOST_WEIGHTS} weights of at most a million, with spaces between them "
            "and a point before any decimals, such as 0 1.5 -2."
        )
    return weights


def smoothness_matrix(size: int) -> Array:
    """(size, size) P, such that wᵀPw = ∫ y′(x)² dx over [0, 1] for y = Σ w_j x^j."""
    j, i = np.indices((size, size))
    matrix: Array = j * i / np.maximum(i + j - 1, 1)
    return matrix


def roughness(weights: Array) -> float:
    return float(weights @ smoothness_matrix(len(weights)) @ weights)


def ball(p: float) -> Array:
    """(points, 2) around |w₁|^p + |w₂|^p = 1, through its four corners and crowded near them."""
    middle = 0.5 ** (1 / p)
    near = middle * np.concatenate([[0], np.geomspace(1e-12, 1e-3, 90), np.linspace(1e-3, 1, 1500)])
    eighth = np.column_stack([near, (1 - near**p) ** (1 / p)])
    quarter = np.concatenate([eighth, eighth[::-1, ::-1]])
    half = np.concatenate([quarter, quarter[::-1] * [1, -1]])
    return np.concatenate([half, -half])


def excess_error(weights: Array, unpenalised: Array) -> Array:
    """(points,) how far the squared error at (points, 2) weights lies above its least value."""
    away = weights - unpenalised
    excess: Array = ((away @ CURVATURE) * away).sum(axis=-1)
    return excess


def best_in_ball(unpenalised: Array, p: float) -> Array:
    """(2,) weights of least error with |w₁|^p + |w₂|^p ≤ 1."""
    if (np.abs(unpenalised) ** p).sum() <= 1:
        return unpenalised
    edge = ball(p)
    edge = edge[edge.all(axis=1)] if p > 1 else edge  # with no corner, a tiny weight is not yet 0
    best: Array = edge[excess_error(edge, unpenalised).argmin()]
    return best


def contour(unpenalised: Array, excess: float) -> Array:
    """(points, 2) around the ellipse of this `excess_error`."""
    angles = np.linspace(0, 2 * np.pi, 200)
    circle = np.sqrt(excess) * np.column_stack([np.cos(angles), np.sin(angles)])
    ellipse: Array = unpenalised + circle @ np.linalg.inv(np.linalg.cholesky(CURVATURE))
    return ellipse


def weight_paths(table: Table, penalty: str, monitor: Monitor) -> Array:
    """(strengths, inputs) weights of a linear model of standardised inputs, under 'l1' or 'l2'."""
    grid = ModelGrid.of("linear", **{penalty: ",".join(map(str, STRENGTHS.tolist()))})
    results = evaluate(prepare(Experiment(models=(grid,), cv="none", criteria=("cv",)), table), monitor)
    weights = {
        candidate.params[penalty]: fit.model.flat_weights()[~fit.model.intercept_mask()]
        for candidate, fit in zip(results.candidates, results.fits, strict=True)
        if fit and isinstance(fit.model, Weighted)
    }
    return np.array([weights[strength] for strength in sorted(weights)])
