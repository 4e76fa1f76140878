"""Naive Bayes: Bayes' rule, with the inputs taken to be independent within each class.

    p(class | x) ∝ p(class) · Π_j p(x_j | class)

Each factor is a Gaussian for a number, and a table of counts for a category. See Hastie, Tibshirani and
Friedman, The Elements of Statistical Learning, 6.6.3. A text is multinomial: each of its words is one more
draw from the class's table of words, as in scikit-learn's MultinomialNB.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.monitor import SILENT, Monitor
from mdlgui.engine.base.parameters import Params, strength
from mdlgui.engine.base.storable import storable
from mdlgui.engine.data.prepared import CompactRows, numeric_columns
from mdlgui.engine.fitting.family import Cost, Family, Shape, Training

BLOCK_VALUES = 60_000
LEAST_COUNT = 1e-10  # in place of 0, so that a row which no class has seen still gets an answer

# Seconds for each, by the benchmark `forecasts`.
FIT, CANDIDATE = 3e-4, 1e-4
SUMMING, SCORING = 1e-8, 1e-9  # a value; and a value under one class


@storable("naive-bayes")
@dataclass(frozen=True, eq=False)
class NaiveBayesModel:
    """`counts` is (classes,): each class's training rows, from which its prior follows.

    `mean` and `variance` are (classes, columns), as measured, and are shared along a path. `one_hot`
    gives the (start, stop) columns of each category, where `mean` is the share of each level, and `words`
    those of each text. Smoothing adds `extra_variance` to each number's variance and `laplace` to each count.
    """

    counts: Array
    mean: Array
    variance: Array
    one_hot: tuple[tuple[int, int], ...]
    extra_variance: float
    laplace: float
    words: tuple[tuple[int, int], ...] = ()

    @property
    def numeric(self) -> Array:
        """(columns,) bool: those that follow a Gaussian."""
        return numeric_columns(self.mean.shape[1], (*self.one_hot, *self.words))

    def level_probabilities(self) -> Array:
        """(classes, columns) P(level | class) or P(word | class); 1 in the numeric columns."""
        found = np.ones(self.mean.shape)
        for start, stop in (*self.one_hot, *self.words):
            seen = self.mean[:, start:stop] * self.counts[:, None] + max(self.laplace, LEAST_COUNT)
            found[:, start:stop] = seen / seen.sum(axis=1, keepdims=True)
        return found

    def outputs(self, x: Array, monitor: Monitor = SILENT) -> Array:
        return self.probabilities(CompactRows.of(x, self.one_hot), monitor)

    def probabilities(self, x: CompactRows, monitor: Monitor) -> Array:
        """(rows, classes). A level that training never saw is evidence for no class."""
        present, numeric = np.flatnonzero(self.counts), self.numeric
        variance = self.variance[:, numeric] + self.extra_variance
        mean, precision = self.mean[:, numeric], 1 / variance
        constant = np.log(np.maximum(self.counts, 1)) - np.log(variance).sum(axis=1) / 2
        joint = np.full((len(x.numbers), len(self.counts)), -np.inf)
        log_levels, categories = np.log(self.level_probabilities()).T, np.zeros(joint.shape)
        for levels, (start, _) in zip(x.levels.T, self.one_hot, strict=True):
            monitor.check()
            seen = levels >= 0
            categories[seen] += log_levels[start + levels[seen]]
        is_word = ~numeric[x.numeric]
        log_words = log_levels[x.numeric][is_word]
        for rows in _blocks(x.numbers):
            numbers = x.numbers[rows].astype(float)
            if self.words:
                categories[rows] += numbers[:, is_word] @ log_words
                numbers = numbers[:, ~is_word]
            for label in present:
                monitor.check()
                away = numbers - mean[label]
                distance = np.minimum(np.square(away, out=away) @ precision[label], 1e300)
                joint[rows, label] = constant[label] + categories[rows, label] - distance / 2
        odds = np.exp(joint - joint.max(axis=1, keepdims=True))
        probabilities: Array = odds / odds.sum(axis=1, keepdims=True)
        return probabilities


class NaiveBayes(Family):
    name = "naive-bayes"
    title = "Naive Bayes"
    summary = "Bayes' rule, with the inputs taken to be independent in each class; multinomial on text."
    tasks = ("classification",)
    parameters = (
        strength(
            "var_smoothing",
            "variance smoothing",
            "This share of the largest input's variance is added to every variance, as in scikit-learn's "
            "GaussianNB. More of it makes the model less sure of itself.",
            1e-9,
            low=1e-30,
            high=1e30,
            suggest="1e-9..10:11",
            advanced=True,
        ),
        strength(
            "laplace",
            "Laplace smoothing",
            "Added to the count of every level of a category, and of every word, in every class (alpha in "
            "scikit-learn). 0 gives the plain frequencies of a hand exercise.",
            1.0,
            high=1e30,
            suggest="0.01..100:9",
            advanced=True,
        ),
    )

    def fit_path(self, training: Training, grid: Sequence[Params]) -> list[NaiveBayesModel]:
        rows = CompactRows.of(training.x, training.one_hot)
        return self.fit_compact(rows, training.y, training.classes, grid, training.monitor, training.words)

    def fit_compact(
        self,
        rows: CompactRows,
        y: Array,
        classes: int,
        grid: Sequence[Params],
        monitor: Monitor,
        words: tuple[tuple[int, int], ...] = (),
    ) -> list[NaiveBayesModel]:
        counts, mean, variance = _class_moments(rows, y, classes, monitor)
        share = counts / counts.sum()
        overall = share @ (variance + np.square(mean - share @ mean))
        varies = rows.numbers.min(axis=0) < rows.numbers.max(axis=0)
        varies &= numeric_columns(len(overall), words)[rows.numeric]
        largest = float(overall[rows.numeric][varies].max(initial=0)) or 1.0
        return [
            NaiveBayesModel(
                counts, mean, variance, rows.one_hot, largest * p["var_smoothing"], p["laplace"], words
            )
            for p in grid
        ]

    def outputs(self, models: Sequence[NaiveBayesModel], x: Array, monitor: Monitor) -> Array:
        return self.compact_outputs(models, CompactRows.of(x, models[0].one_hot), monitor)

    def compact_outputs(
        self, models: Sequence[NaiveBayesModel], rows: CompactRows, monitor: Monitor
    ) -> Array:
        return np.stack([model.probabilities(rows, monitor) for model in models])

    def cost(self, shape: Shape, grid: Sequence[Params], splits: int) -> Cost:
        values = shape.rows * max(shape.inputs - shape.spare_levels, 1)
        each = FIT + SUMMING * values + len(grid) * (CANDIDATE + SCORING * values * (shape.classes + 2))
        return Cost(
            (splits + 1) * each, values * (5 if shape.images else 16) + 64 * shape.classes * shape.inputs
        )


def _class_moments(x: CompactRows, y: Array, classes: int, monitor: Monitor) -> tuple[Array, Array, Array]:
    """The (classes,) row counts and the (classes, columns) means and variances; 0 for an absent class."""
    counts, numeric = np.bincount(y, minlength=classes), x.numeric
    sizes = np.maximum(counts, 1)[:, None]
    mean, variance = np.zeros((2, classes, len(numeric)))
    for label in np.flatnonzero(counts):
        monitor.advance(label / classes)
        members = x.numbers[y == label]
        centre = mean[label, numeric] = members.mean(axis=0, dtype=float)
        for rows in _blocks(members):
            monitor.check()
            variance[label, numeric] += np.square(members[rows] - centre).sum(axis=0)
    variance /= sizes
    for levels, (start, stop) in zip(x.levels.T, x.one_hot, strict=True):
        monitor.check()
        cells = (y * (stop - start) + levels)[levels >= 0]
        shares = np.bincount(cells, minlength=classes * (stop - start)).reshape(classes, -1) / sizes
        mean[:, start:stop], variance[:, start:stop] = shares, shares * (1 - shares)
    return counts, mean, variance


def _blocks(x: Array) -> list[slice]:
    step = max(16, BLOCK_VALUES // max(x.shape[1], 1))
    return [slice(start, start + step) for start in range(0, len(x), step)]
