"""The scores that candidates can be judged by.

A score is a function of statistics: sums over rows, which add up across blocks and across splits.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.errors import InputError
from mdlgui.engine.experiment import Task


@dataclass(frozen=True)
class Score:
    """`statistics(y, outputs)` maps (rows,) and (candidates, rows[, classes]) to (candidates, sums).

    `value` maps (..., sums) to (...). A score that is not `per_row`, a mean over rows, makes no sense
    on one or two rows, so leave-out schemes compute it once on the pooled predictions.
    Regression statistics are given `y` and `outputs` less a common centre, which keeps R² accurate.
    """

    name: str
    title: str
    formula: str
    task: Task
    statistics: Callable[[Array, Array], Array]
    value: Callable[[Array], Array]
    higher_is_better: bool = False
    per_row: bool = True
    needs_probabilities: bool = False

    @property
    def sign(self) -> float:
        """Multiplying by it makes lower better."""
        return -1.0 if self.higher_is_better else 1.0

    def shortfall(self, value: float) -> float:
        """How far a value is from a perfect score. Given that distance, it gives the value back."""
        return 1 - value if self.higher_is_better else value


def _with_count(total: Array, rows: int, *others: float) -> Array:
    statistics = np.empty((len(total), 2 + len(others)))
    statistics[:, 0], statistics[:, 1:] = total, (rows, *others)
    return statistics


def _squared(y: Array, outputs: Array) -> Array:
    errors = outputs - y
    return _with_count(np.einsum("cn,cn->c", errors, errors), len(y), y.sum(), float(y @ y))


def _absolute(y: Array, outputs: Array) -> Array:
    return _with_count(np.abs(outputs - y).sum(axis=1), len(y))


def _mistakes(y: Array, outputs: Array) -> Array:
    if outputs.strides[1] > outputs.strides[2] or outputs.shape[2] > 20:
        return _with_count((outputs.argmax(axis=2) != y).sum(axis=1), len(y))
    # Stored class by class, the same first maximum is found several times sooner a class at a time.
    top, guess = outputs[..., 0].copy(), np.zeros(outputs.shape[:2], np.uint8)
    for number in range(1, outputs.shape[2]):
        np.maximum(guess, (outputs[..., number] > top) * np.uint8(number), out=guess)
        np.maximum(top, outputs[..., number], out=top)
    return _with_count(np.count_nonzero(guess != y.astype(np.uint8), axis=1), len(y))


def _surprise(y: Array, outputs: Array) -> Array:
    tiny = np.finfo(float).eps
    given = np.clip(outputs[:, np.arange(len(y)), y].astype(float), tiny, 1 - tiny)
    return _with_count(-np.log(given).sum(axis=1), len(y))


def _per_class(y: Array, outputs: Array) -> Array:
    """Hits, predictions and actual rows of each class, side by side."""
    candidates, _, classes = outputs.shape
    guesses = outputs.argmax(axis=2)
    cells = guesses + classes * np.arange(candidates)[:, None]  # one bin for each candidate and class
    hits = np.bincount(cells[guesses == y], minlength=candidates * classes).reshape(candidates, classes)
    predicted = np.bincount(cells.ravel(), minlength=candidates * classes).reshape(candidates, classes)
    actual = np.broadcast_to(np.bincount(y, minlength=classes), hits.shape)
    return np.concatenate([hits, predicted, actual], axis=1).astype(float)


def _mean(statistics: Array) -> Array:
    mean: Array = statistics[..., 0] / statistics[..., 1]
    return mean


def _r_squared(statistics: Array) -> Array:
    spread = statistics[..., 3] - statistics[..., 2] ** 2 / statistics[..., 1]
    explained: Array = 1 - statistics[..., 0] / np.where(spread > 1e-12 * statistics[..., 3], spread, np.nan)
    return explained


def _class_mean(top: Array, bottom: Array) -> Array:
    mean: Array = (top / np.maximum(bottom, 1)).sum(axis=-1) / (bottom > 0).sum(axis=-1)
    return mean


def _balanced_accuracy(statistics: Array) -> Array:
    hits, _, actual = np.split(statistics, 3, axis=-1)
    return _class_mean(hits, actual)


def _macro_f(statistics: Array) -> Array:
    hits, predicted, actual = np.split(statistics, 3, axis=-1)
    return _class_mean(2 * hits, predicted + actual)


_ALL = (
    Score("mse", "MSE", "Mean squared error: Σ(t − y)² / N, in squared target units.", "regression",
          _squared, _mean),
    Score("rmse", "RMSE", "Root mean squared error: √(Σ(t − y)² / N), in target units.", "regression",
          _squared, lambda statistics: np.sqrt(_mean(statistics)), per_row=False),
    Score("mae", "MAE", "Mean absolute error: Σ|t − y| / N, in target units.", "regression",
          _absolute, _mean),
    Score("r2", "R²", "Share of variance explained: 1 − Σ(t − y)² / Σ(t − mean t)².", "regression",
          _squared, _r_squared, higher_is_better=True, per_row=False),
    Score("error", "error rate", "Wrong predictions / all predictions.", "classification",
          _mistakes, _mean),
    Score("accuracy", "accuracy", "Right predictions / all predictions.", "classification",
          _mistakes, lambda statistics: 1 - _mean(statistics), higher_is_better=True),
    Score("balanced-accuracy", "balanced accuracy", "The mean of the classes' recalls.", "classification",
          _per_class, _balanced_accuracy, higher_is_better=True, per_row=False),
    Score("macro-f", "macro F", "The mean over classes of 2·TP / (2·TP + FP + FN).", "classification",
          _per_class, _macro_f, higher_is_better=True, per_row=False),
    Score("log-loss", "log loss", "−Σ ln p(actual class) / N, in nats.", "classification",
          _surprise, _mean, needs_probabilities=True),
)  # fmt: skip
SCORES = {score.name: score for score in _ALL}


def score_for(name: str | None, task: Task) -> Score:
    """The named score; by default the mean squared error or the error rate."""
    fitting = {key: score for key, score in SCORES.items() if score.task == task}
    if name is None:
        return next(iter(fitting.values()))
    if name.lower() not in fitting:
        raise InputError(
            f"'{name}' is not a score for {task}. Choose from {', '.join(fitting)}.", "validation"
        )
    return fitting[name.lower()]
