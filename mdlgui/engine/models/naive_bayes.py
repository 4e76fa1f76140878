"""Naive Bayes: Bayes' rule, with the inputs taken to be independent within each class.

    p(class | x) ∝ p(class) · Π_j p(x_j | class)

Each factor is a Gaussian for a number, and a table of counts for a category. See Hastie, Tibshirani and
Friedman, The Elements of Statistical Learning, 6.6.3.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.monitor import SILENT, Monitor
from mdlgui.engine.base.parameters import Parameter, Params
from mdlgui.engine.base.storable import storable
from mdlgui.engine.fitting.family import Cost, Family, Shape, Training

BLOCK_VALUES = 60_000
LEAST_COUNT = 1e-10  # in place of 0, so that a row which no class has seen still gets an answer


@storable("naive-bayes")
@dataclass(frozen=True, eq=False)
class NaiveBayesModel:
    """`counts` is (classes,): each class's training rows, from which its prior follows.

    `mean` and `variance` are (classes, columns), as measured, and are shared along a path. `one_hot`
    gives the (start, stop) columns of each category, where `mean` is the share of each level. Smoothing
    adds `extra_variance` to each number's variance and `laplace` to each level's count.
    """

    counts: Array
    mean: Array
    variance: Array
    one_hot: tuple[tuple[int, int], ...]
    extra_variance: float
    laplace: float

    @property
    def numeric(self) -> Array:
        """(columns,) bool: those that follow a Gaussian."""
        return _numeric(self.mean.shape[1], self.one_hot)

    def level_probabilities(self) -> Array:
        """(classes, columns) P(level | class); 1 in the numeric columns."""
        found = np.ones(self.mean.shape)
        for start, stop in self.one_hot:
            seen = self.mean[:, start:stop] * self.counts[:, None] + max(self.laplace, LEAST_COUNT)
            found[:, start:stop] = seen / seen.sum(axis=1, keepdims=True)
        return found

    def outputs(self, x: Array, monitor: Monitor = SILENT) -> Array:
        present, numeric = np.flatnonzero(self.counts), self.numeric
        variance = self.variance[:, numeric] + self.extra_variance
        mean, precision = self.mean[:, numeric], 1 / variance
        constant = np.log(np.maximum(self.counts, 1)) - np.log(variance).sum(axis=1) / 2
        log_levels = np.log(self.level_probabilities()[:, ~numeric])
        joint = np.full((len(x), len(self.counts)), -np.inf)
        for rows in _blocks(x):
            numbers = x[rows].compress(numeric, axis=1).astype(float)
            categories = x[rows].compress(~numeric, axis=1) @ log_levels.T
            for label in present:
                monitor.check()
                away = numbers - mean[label]
                distance = np.minimum(np.square(away, out=away) @ precision[label], 1e300)
                joint[rows, label] = constant[label] + categories[:, label] - distance / 2
        odds = np.exp(joint - joint.max(axis=1, keepdims=True))
        probabilities: Array = odds / odds.sum(axis=1, keepdims=True)
        return probabilities


class NaiveBayes(Family):
    name = "naive-bayes"
    title = "Naive Bayes"
    summary = "Bayes' rule, with the inputs taken to be independent within each class."
    tasks = ("classification",)
    parameters = (
        Parameter(
            "var_smoothing",
            "variance smoothing",
            "This share of the largest input's variance is added to every variance, as in scikit-learn's "
            "GaussianNB. More of it makes the model less sure of itself.",
            1e-9,
            "float",
            low=1e-30,
            high=1e30,
            log=True,
            simpler="high",
            suggest="1e-9..10:11",
            advanced=True,
        ),
        Parameter(
            "laplace",
            "Laplace smoothing",
            "Added to the count of every level of a category in every class (alpha in scikit-learn's "
            "CategoricalNB). 0 gives the plain frequencies of a hand exercise.",
            1.0,
            "float",
            high=1e30,
            log=True,
            simpler="high",
            suggest="0.01..100:9",
            advanced=True,
        ),
    )

    def fit_path(self, training: Training, grid: Sequence[Params]) -> list[NaiveBayesModel]:
        counts, mean, variance = class_moments(training)
        share = counts / counts.sum()
        overall = share @ (variance + np.square(mean - share @ mean))
        numeric = _numeric(len(overall), training.one_hot)
        varies = training.x.min(axis=0) < training.x.max(axis=0)
        largest = float(overall[numeric & varies].max(initial=0)) or 1.0
        return [
            NaiveBayesModel(
                counts, mean, variance, training.one_hot, largest * p["var_smoothing"], p["laplace"]
            )
            for p in grid
        ]

    def outputs(self, models: Sequence[NaiveBayesModel], x: Array, monitor: Monitor) -> Array:
        return np.stack([model.outputs(x, monitor) for model in models])

    def cost(self, shape: Shape, grid: Sequence[Params], splits: int) -> Cost:
        values = shape.rows * shape.inputs
        each = 3e-4 + 1e-8 * values + len(grid) * (1e-4 + 1e-9 * values * (shape.classes + 2))
        return Cost(
            (splits + 1) * each, values * (5 if shape.images else 16) + 64 * shape.classes * shape.inputs
        )


def class_moments(training: Training) -> tuple[Array, Array, Array]:
    """The (classes,) row counts and the (classes, columns) means and variances; 0 for an absent class."""
    x, counts = training.x, np.bincount(training.y, minlength=training.classes)
    mean, variance = np.zeros((2, training.classes, x.shape[1]))
    for label in np.flatnonzero(counts):
        training.monitor.advance(label / training.classes)
        members = x[training.y == label]
        mean[label] = members.mean(axis=0, dtype=float)
        for rows in _blocks(members):
            training.monitor.check()
            variance[label] += np.square(members[rows] - mean[label]).sum(axis=0)
    return counts, mean, variance / np.maximum(counts, 1)[:, None]


def _numeric(columns: int, one_hot: tuple[tuple[int, int], ...]) -> Array:
    numeric = np.ones(columns, bool)
    for start, stop in one_hot:
        numeric[start:stop] = False
    return numeric


def _blocks(x: Array) -> list[slice]:
    step = max(16, BLOCK_VALUES // x.shape[1])
    return [slice(start, start + step) for start in range(0, len(x), step)]
