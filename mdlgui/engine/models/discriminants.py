"""Linear and quadratic discriminant analysis: each class is a Gaussian, and Bayes' rule chooses.

    ln p(class k | x) = ln π_k − ½ ln |Σ_k| − ½ (x − μ_k)ᵀ Σ_k⁻¹ (x − μ_k) + constant

QDA gives each class its own covariance Σ_k. LDA pools them, so the squares of x cancel and the boundaries
are flat. Covariances are the maximum-likelihood ones, which divide by the number of rows. Shrinkage s
replaces Σ by (1 − s) Σ + s · (mean variance) · I. That moves only the eigenvalues, so one decomposition
serves every s. See Hastie, Tibshirani and Friedman, The Elements of Statistical Learning, 4.3.

N rows vary in at most N directions. With more columns than that, Σ is never formed: its axes are the singular
vectors of the centred rows, and all other directions share the one variance that shrinkage gives them.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, partial

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.monitor import SILENT, Monitor
from mdlgui.engine.base.parameters import Parameter, Params
from mdlgui.engine.base.stoppable import stoppable
from mdlgui.engine.base.storable import storable
from mdlgui.engine.fitting.family import Cost, Failure, Family, Shape, Training
from mdlgui.engine.models.class_outputs import class_outputs
from mdlgui.engine.models.iterative.grouping import outputs_in_groups

FLAT = 1e-8  # a direction with less variance than this, of inputs scaled to 1, has none
BLOCK_VALUES = 500_000
# Seconds for each cell, or each term of a product, by the benchmark `forecasts`.
CENTRING, READING, SCORING, PRODUCT, DECOMPOSING = 2e-8, 4e-9, 3e-8, 4e-11, 6e-10
TOO_LARGE = "The inputs are too large for their variances to be computed. Scale them."
NO_SPREAD = "No input varies within a class, so there is no covariance to estimate. Use more rows."
NO_CLASS_SPREAD = (
    "A class has only one distinct training row, so it has no covariance. Use LDA, or more rows."
)
SINGULAR = (
    "A class has no spread in some direction: it has too few rows for so many inputs, or an input is "
    "constant within it. Raise the shrinkage above 0, or use fewer inputs."
)
SHRINKAGE = Parameter(
    "shrinkage",
    "shrinkage",
    "How far the covariance is pulled towards equal, uncorrelated variances: from 0, not at all, to 1. "
    "It helps when there are few rows for the number of inputs.",
    0.0,
    "float",
    high=1,
    simpler="high",
    suggest="0,0.01,0.03,0.1,0.2,0.4,0.7,1",
)


@storable("linear-discriminant")
@dataclass(frozen=True, eq=False)
class LinearDiscriminant:
    """Of the classes `present`, (classes,) bool: their (present,) `priors` and (present, columns) `means`.

    The log-probabilities are (x − centre) @ weights + intercepts, less a constant, where the centre is the
    mean of all rows. `rank` counts the directions in which the inputs vary.
    """

    present: Array
    priors: Array
    means: Array
    weights: Array
    intercepts: Array
    rank: int

    @property
    def parameter_count(self) -> float:
        """A slope for each direction and an intercept, for every class but one."""
        return float((len(self.priors) - 1) * (self.rank + 1))

    def directions(self) -> tuple[Array, Array]:
        """Fisher's (columns, discriminants) directions, and their shares of the variance between classes.

        The first parts the class means most, measured in standard deviations within a class, which are 1.
        """
        roots = np.sqrt(self.priors)
        between = roots[:, None] * ((self.means - self.priors @ self.means) @ self.weights) * roots
        variances, mixtures = np.linalg.eigh(between)
        kept = np.flatnonzero(variances > FLAT * variances[-1])[::-1]
        directions = (self.weights * roots) @ mixtures[:, kept] / np.sqrt(variances[kept])
        rising = (self.means[-1] - self.means[0]) @ directions >= 0  # the sign is free
        return np.where(rising, directions, -directions), variances[kept] / variances[kept].sum()

    def outputs(self, x: Array) -> Array:
        scores = (x - self.priors @ self.means) @ self.weights + self.intercepts
        return class_outputs(scores.T, self.present, True)


@storable("quadratic-discriminant")
@dataclass(frozen=True, eq=False)
class QuadraticDiscriminant:
    """As a LinearDiscriminant, but with a covariance for each class.

    `axes` is (present, columns, directions), and is shared along a path. Along them the class's rows are
    uncorrelated, with the (present, directions) `variances`. If the axes are fewer than the columns, every
    direction at right angles to them has the (present,) `other_variance`.
    """

    present: Array
    priors: Array
    means: Array
    axes: Array
    variances: Array
    rank: int
    other_variance: Array | None = None

    @property
    def parameter_count(self) -> float:
        """The terms of a quadratic in each direction, for every class but one."""
        return (len(self.priors) - 1) * (self.rank * (self.rank + 3) / 2 + 1)

    def outputs(self, x: Array) -> Array:
        return _quadratic_outputs([self], x, SILENT)[0]


class Lda(Family):
    name = "lda"
    title = "LDA"
    summary = "Linear discriminant analysis: a Gaussian for each class, all with one covariance."
    tasks = ("classification",)
    parameters = (SHRINKAGE,)

    def fit_path(self, training: Training, grid: Sequence[Params]) -> list[LinearDiscriminant | Failure]:
        rows, columns = training.x.shape
        fit = _fit_wide_linear if rows < columns and not training.replayed else _fit_linear
        return stoppable(partial(fit, training, grid), columns, training.monitor)

    def cost(self, shape: Shape, grid: Sequence[Params], splits: int) -> Cost:
        cells, axes = shape.rows * shape.inputs, _axis_count(shape, shape.rows)
        covariance = cells * (CENTRING + PRODUCT * axes)
        decomposing = DECOMPOSING * shape.inputs * axes**2
        predicting = len(grid) * (1e-4 + READING * cells + SCORING * shape.rows * shape.classes)
        seconds = 5e-4 + covariance + decomposing + predicting
        return Cost((splits + 1) * seconds, 24 * cells + 64 * shape.inputs * axes)


class Qda(Family):
    name = "qda"
    title = "QDA"
    summary = "Quadratic discriminant analysis: a Gaussian for each class, each with its own covariance."
    tasks = ("classification",)
    parameters = (SHRINKAGE,)

    def fit_path(self, training: Training, grid: Sequence[Params]) -> list[QuadraticDiscriminant | Failure]:
        rows, columns = np.bincount(training.y).max(), training.x.shape[1]
        fit = _fit_wide_quadratic if rows < columns and not training.replayed else _fit_quadratic
        return stoppable(partial(fit, training, grid), columns, training.monitor)

    def outputs(self, models: Sequence[QuadraticDiscriminant], x: Array, monitor: Monitor) -> Array:
        together = partial(_quadratic_outputs, x=x, monitor=monitor)
        return outputs_in_groups(models, lambda model: id(model.axes), together)

    def cost(self, shape: Shape, grid: Sequence[Params], splits: int) -> Cost:
        cells, axes = shape.rows * shape.inputs, _axis_count(shape, shape.rows / shape.classes)
        projecting = cells * (CENTRING / 2 + 2.5 * PRODUCT * axes)
        decomposing = DECOMPOSING * shape.inputs * axes**2
        each_class = 3e-4 + projecting + decomposing + len(grid) * (3e-5 + SCORING * shape.rows)
        whitening = DECOMPOSING * shape.inputs * _axis_count(shape, shape.rows) ** 2
        held = 24 * cells + 40 * shape.inputs * axes * (shape.classes + 1)
        return Cost((splits + 1) * (whitening + shape.classes * each_class), held)


def _axis_count(shape: Shape, rows: float) -> float:
    """Of the covariance of so many rows."""
    return float(shape.inputs if shape.replayed else min(shape.inputs, rows))


def _moments(training: Training, pooled: bool) -> tuple[Array, Array, Array, Array]:
    """Which classes are present, their priors and means, and their covariances: one if `pooled`."""
    counts, columns = np.bincount(training.y, minlength=training.classes), training.x.shape[1]
    labels, step = np.flatnonzero(counts), max(BLOCK_VALUES // columns, 256)
    means = np.zeros((len(labels), columns))
    covariances = np.zeros((1 if pooled else len(labels), columns, columns))
    for position, label in enumerate(labels):
        training.monitor.advance(position / len(labels))
        members = training.x[training.y == label]
        # Measured from the first member, a column that is constant has no rounding left to look like spread.
        first = members[0].astype(float)
        means[position] = first + (members - members[0]).mean(axis=0, dtype=float)
        for start in range(0, len(members), step):
            training.monitor.check()
            away = members[start : start + step] - means[position]
            with np.errstate(over="ignore", invalid="ignore"):
                covariances[0 if pooled else position] += away.T @ away
    covariances /= counts.sum() if pooled else counts[labels, None, None]
    return counts > 0, counts[labels] / counts.sum(), means, covariances


def _whitening(covariance: Array) -> Array:
    """(columns, rank) directions along which rows with this covariance are uncorrelated, with variance 1.

    Directions with no variance are left out, such as the sum of a category's one-hot columns.
    """
    spread = np.sqrt(np.diag(covariance))
    spread[spread == 0] = 1
    variances, axes = np.linalg.eigh(covariance / spread / spread[:, None])
    varies = variances > FLAT
    whitening: Array = axes[:, varies] / np.sqrt(variances[varies]) / spread[:, None]
    return whitening


def _shrunk(variances: Array, shrinkage: float) -> Array:
    variances = np.maximum(variances, 0)
    shrunk: Array = (1 - shrinkage) * variances + shrinkage * variances.mean(axis=-1, keepdims=True)
    return shrunk


def _fit_linear(training: Training, grid: Sequence[Params]) -> list[LinearDiscriminant | Failure]:
    present, priors, means, (covariance,) = _moments(training, pooled=True)
    if not np.isfinite(covariance).all():
        return [Failure(TOO_LARGE)] * len(grid)
    if not covariance.any():
        return [Failure(NO_SPREAD)] * len(grid)
    unshrunk = _whitening(covariance)
    decomposed = cache(lambda: np.linalg.eigh(covariance))
    models: list[LinearDiscriminant | Failure] = []
    for params in grid:
        training.monitor.check()
        whitening = unshrunk
        if params["shrinkage"]:
            variances, axes = decomposed()
            whitening = axes / np.sqrt(_shrunk(variances, params["shrinkage"]))
        centres = (means - priors @ means) @ whitening
        intercepts = np.log(priors) - np.square(centres).sum(axis=1) / 2
        weights = whitening @ centres.T
        models.append(LinearDiscriminant(present, priors, means, weights, intercepts, unshrunk.shape[1]))
    return models


def _fit_quadratic(training: Training, grid: Sequence[Params]) -> list[QuadraticDiscriminant | Failure]:
    present, priors, means, covariances = _moments(training, pooled=False)
    if not np.isfinite(covariances).all():
        return [Failure(TOO_LARGE)] * len(grid)
    away = means - means[0]
    away -= priors @ away
    whitening = _whitening(np.tensordot(priors, covariances, 1) + (away.T * priors) @ away)

    @cache
    def decomposed(shrunk: bool) -> tuple[Array, Array]:
        """Without shrinkage, only the directions in which the rows as a whole vary are used."""
        variances, axes = [], []
        for covariance in covariances:
            training.monitor.check()
            own = np.linalg.eigh(covariance if shrunk else whitening.T @ covariance @ whitening)
            variances.append(own.eigenvalues)
            axes.append(own.eigenvectors if shrunk else whitening @ own.eigenvectors)
        return np.array(variances), np.array(axes)

    models: list[QuadraticDiscriminant | Failure] = []
    for shrinkage in (params["shrinkage"] for params in grid):
        variances, axes = decomposed(shrinkage > 0)
        if shrinkage:
            variances = _shrunk(variances, shrinkage)
        if (variances <= (0 if shrinkage else FLAT)).any():
            models.append(Failure(NO_CLASS_SPREAD if shrinkage else SINGULAR))
        else:
            models.append(QuadraticDiscriminant(present, priors, means, axes, variances, whitening.shape[1]))
    return models


def _centred_classes(training: Training) -> tuple[Array, Array, Array, list[Array]]:
    """Which classes are present, their priors and means, and each one's rows less its mean."""
    counts = np.bincount(training.y, minlength=training.classes)
    means, centred = [], []
    for label in np.flatnonzero(counts):
        members = training.x[training.y == label].astype(float, copy=False)
        means.append(members[0] + (members - members[0]).mean(axis=0))  # exact for a constant column
        centred.append(members - means[-1])
    return counts > 0, counts[counts > 0] / counts.sum(), np.array(means), centred


def _principal_axes(centred: Array) -> tuple[Array, Array]:
    """The variances and (columns, rows) axes of the rows' covariance: if X = U·S·Vᵀ, then XᵀX = V·S²·Vᵀ."""
    axes, singular, _ = np.linalg.svd(centred.T, full_matrices=False)
    return singular**2 / len(centred), axes


def _whitening_of_rows(centred: Array) -> Array:
    """As `_whitening`, from the rows in place of their covariance."""
    spread = np.sqrt(np.square(centred).mean(axis=0))
    spread[spread == 0] = 1
    variances, axes = _principal_axes(centred / spread)
    varies = variances > FLAT
    whitening: Array = axes[:, varies] / np.sqrt(variances[varies]) / spread[:, None]
    return whitening


def _fit_wide_linear(training: Training, grid: Sequence[Params]) -> list[LinearDiscriminant | Failure]:
    present, priors, means, by_class = _centred_classes(training)
    centred, away = np.concatenate(by_class), (means - priors @ means).T
    if not centred.any():
        return [Failure(NO_SPREAD)] * len(grid)
    whitening, mean_variance = _whitening_of_rows(centred), np.square(centred).mean()
    decomposed = cache(partial(_principal_axes, centred))
    models: list[LinearDiscriminant | Failure] = []
    for shrinkage in (params["shrinkage"] for params in grid):
        training.monitor.check()
        if shrinkage:  # the weights are Σ⁻¹(μ_k − μ), along the axes and then beside them
            variances, axes = decomposed()
            other_variance = shrinkage * mean_variance
            along = axes.T @ away
            weights = axes @ (along / ((1 - shrinkage) * variances + other_variance)[:, None])
            weights += (away - axes @ along) / other_variance
        else:
            weights = whitening @ (whitening.T @ away)
        intercepts = np.log(priors) - (away * weights).sum(axis=0) / 2
        models.append(LinearDiscriminant(present, priors, means, weights, intercepts, whitening.shape[1]))
    return models


def _fit_wide_quadratic(training: Training, grid: Sequence[Params]) -> list[QuadraticDiscriminant | Failure]:
    present, priors, means, by_class = _centred_classes(training)
    away = training.x - training.x[0].astype(float)
    whitening = _whitening_of_rows(away - away.mean(axis=0))
    columns, rank = whitening.shape

    @cache
    def decomposed() -> tuple[Array, Array]:
        """A smaller class's spare axes are 0. Their variance is that of all the other directions."""
        most = max(map(len, by_class))
        variances, axes = np.zeros((len(priors), most)), np.zeros((len(priors), columns, most))
        for position, centred in enumerate(by_class):
            training.monitor.check()
            variances[position, : len(centred)], axes[position, :, : len(centred)] = _principal_axes(centred)
        return variances, axes

    def unshrunk() -> QuadraticDiscriminant | Failure:
        """It exists only if the columns repeat each other so much that every class fills their span."""
        if min(map(len, by_class)) <= rank:
            return Failure(SINGULAR)
        variances, axes = map(
            np.array, zip(*(_principal_axes(rows @ whitening) for rows in by_class), strict=True)
        )
        if (variances <= FLAT).any():
            return Failure(SINGULAR)
        return QuadraticDiscriminant(present, priors, means, whitening @ axes, variances, rank)

    def shrunk(shrinkage: float) -> QuadraticDiscriminant | Failure:
        variances, axes = decomposed()
        other_variance = shrinkage * variances.sum(axis=1) / columns
        if not other_variance.all():
            return Failure(NO_CLASS_SPREAD)
        variances = (1 - shrinkage) * variances + other_variance[:, None]
        return QuadraticDiscriminant(present, priors, means, axes, variances, rank, other_variance)

    return [shrunk(params["shrinkage"]) if params["shrinkage"] else unshrunk() for params in grid]


def _quadratic_outputs(models: Sequence[QuadraticDiscriminant], x: Array, monitor: Monitor) -> list[Array]:
    """For models that share their axes, onto which the rows are projected only once."""
    first = models[0]
    variances = np.stack([model.variances for model in models])
    others = [model.other_variance for model in models if model.other_variance is not None]
    scores = np.empty((len(models), len(first.priors), len(x)))
    step = max(BLOCK_VALUES // x.shape[1], 256)
    for rows in (slice(start, start + step) for start in range(0, len(x), step)):
        for position, (mean, axes) in enumerate(zip(first.means, first.axes, strict=True)):
            monitor.check()
            away = x[rows] - mean
            squares = np.square(away @ axes)
            distances = (1 / variances[:, position]) @ squares.T
            if others:
                beside_axes = np.maximum(np.vecdot(away, away) - squares.sum(axis=1), 0)
                distances += beside_axes / np.array(others)[:, [position]]
            scores[:, position, rows] = -np.fmin(distances, 1e300) / 2
    log_determinants = np.log(variances).sum(axis=2)
    if others:
        log_determinants += (x.shape[1] - variances.shape[2]) * np.log(others)
    scores += (np.log(first.priors) - log_determinants / 2)[:, :, None]
    return list(class_outputs(scores, first.present, True))
