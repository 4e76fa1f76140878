"""The maximum-likelihood weights of a design, and how uncertain they are.

For least squares their covariance is σ²(ΦᵀΦ)⁻¹, with σ² estimated as RSS / (rows − weights). For logistic
regression it is the inverse of the log-likelihood's curvature at its maximum. See Hastie, Tibshirani and
Friedman, The Elements of Statistical Learning, 3.2 and 4.4.
"""

from dataclasses import dataclass
from functools import partial

import numpy as np

from mdlgui.engine.analysis.inference.design import Design
from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.monitor import Monitor
from mdlgui.engine.base.stoppable import stoppable
from mdlgui.engine.models.class_outputs import log_loss, score_count, softmax
from mdlgui.engine.models.linear_classifiers.logistic.curvature import log_loss_hessian
from mdlgui.engine.models.linear_classifiers.logistic.newton import LogisticProblem
from mdlgui.engine.models.regression.solvers.problem import reduce_rows, triangle_of

DEPENDENT = 1e-10  # a term with no more than this root mean square of its own repeats the earlier ones
EXACT = 1e-24  # of Σt²: a residual sum of squares below this is rounding
FLAT = 1e-7  # along a direction with a mean p(1 − p) below this, every row is classified with certainty
CONVERGED = 1e-13  # far finer than predicting needs, so that a weight with no limit is seen to have none
UNEVEN_P, UNEVEN_RATIO = 0.01, 1.5


@dataclass(frozen=True, eq=False)
class Estimate:
    """`kept` are the terms that add something to those before them, and `weights` is (scores, kept).

    A number has one score, and K classes have K − 1: the log odds of each against the first. The covariance
    of the flattened weights is `root @ root.T`. Where classes can be separated the likelihood has no
    maximum, and `unbounded` marks the columns of `root` along which it keeps rising.
    `deviance` is the residual sum of squares, or −2 ln likelihood. `freedom` is rows − weights.
    """

    factor: Array  # R of [Φ t]
    kept: Array
    weights: Array
    root: Array
    unbounded: Array
    deviance: float
    freedom: int

    @property
    def exact(self) -> bool:
        """No residual is left, so there is no noise to estimate and `root` is NaN."""
        return bool(np.isnan(self.root).any())


def independent_columns(factor: Array) -> Array:
    """Those that are no combination of the ones before them. The first column is the constant."""
    basis, kept = np.empty((len(factor), 0)), []
    for position, column in enumerate(factor.T):
        for _ in range(2):  # the second pass removes what rounding left of the first
            column = column - basis @ (basis.T @ column)
        if (length := np.linalg.norm(column)) > DEPENDENT * abs(factor[0, 0]):
            basis = np.column_stack([basis, column / length])
            kept.append(position)
    return np.array(kept)


def estimate(design: Design, monitor: Monitor) -> Estimate:
    return stoppable(partial(_estimate, design, monitor), design.basis.size, monitor)


def _estimate(design: Design, monitor: Monitor) -> Estimate:
    y = design.data.y
    factor = reduce_rows(design.basis.design, design.x, y.astype(float), design.basis.size, monitor)
    kept = independent_columns(factor[:, :-1])
    size = len(kept)
    reduced = triangle_of(factor[:, [*kept, -1]])
    inverse = np.linalg.inv(reduced[:size, :size])
    if design.data.classes:
        return _logistic(design, factor, kept, inverse, monitor)
    squares, freedom = float(np.square(reduced[size:, -1]).sum()), len(y) - size
    noise = np.sqrt(squares / freedom) if freedom and squares > EXACT * float(y @ y) else np.nan
    weights = inverse @ reduced[:size, -1]
    return Estimate(factor, kept, weights[None], noise * inverse, np.zeros(size, bool), squares, freedom)


def _logistic(design: Design, factor: Array, kept: Array, inverse: Array, monitor: Monitor) -> Estimate:
    """Solved on the orthonormal terms Φ·R⁻¹, whose curvatures are then means of p(1 − p)."""
    present, y = np.unique(design.data.y, return_inverse=True)
    terms, step = np.empty((len(kept), len(y))), 200_000 // len(kept) + 1
    for start in range(0, len(y), step):
        monitor.check()
        terms[:, start : start + step] = (
            inverse.T @ design.basis.design(design.x[start : start + step])[:, kept].T
        )

    problem = LogisticProblem(terms, y, l2=0, l1=0, monitor=monitor, tolerance=CONVERGED)
    with np.errstate(all="ignore"):
        weights, _ = problem.solve(np.zeros((score_count(len(present)), len(kept))), lambda *_: None)
    scores = weights @ terms
    curvature = log_loss_hessian(terms, softmax(scores), monitor)
    if len(weights) > 1:  # the first class is the reference, with weights of 0
        weights, curvature = weights[1:] - weights[0], curvature[len(kept) :, len(kept) :]
    curvatures, directions = np.linalg.eigh(curvature)
    root = np.kron(np.eye(len(weights)), inverse) @ (directions / np.sqrt(np.maximum(curvatures, 1e-15)))
    deviance = 2 * float(log_loss(scores, y))
    return Estimate(
        factor, kept, weights @ inverse.T, root, curvatures < FLAT, deviance, len(y) - weights.size
    )


def uneven_noise(design: Design, fit: Estimate) -> str:
    """A warning if the residuals plainly differ in size, along the fitted value or along an input.

    The rows are cut into quarters, and Levene's test asks whether their mean absolute residuals differ.
    """
    from scipy.special import fdtrc

    if design.data.classes or fit.exact or design.data.rows < 40:
        return ""
    fitted = design.basis.design(design.x)[:, fit.kept] @ fit.weights[0]
    sizes, ratio = np.abs(design.data.y - fitted), 0.0
    directions = [fitted, *design.x.T[:20]]
    for along in directions:
        quarter = np.searchsorted(np.quantile(along, [0.25, 0.5, 0.75]), along)
        quarter = np.unique(quarter, return_inverse=True)[1]
        counts = np.bincount(quarter)
        means = np.bincount(quarter, sizes) / counts
        if len(counts) > 1 and counts.min() >= 10 and means.min() > 0:
            between = counts @ np.square(means - sizes.mean()) / (len(counts) - 1)
            within = np.square(sizes - means[quarter]).sum() / (len(sizes) - len(counts))
            if fdtrc(len(counts) - 1, len(sizes) - len(counts), between / within) < UNEVEN_P / len(
                directions
            ):
                ratio = max(ratio, means.max() / means.min())
    if ratio < UNEVEN_RATIO:
        return ""
    return (
        f"The intervals assume noise of one size, but the residuals are {ratio:.1f} times as large in one "
        "part of the data as in another. So they are too narrow in the one, and too wide in the other."
    )
