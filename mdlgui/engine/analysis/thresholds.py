"""Every threshold at once: a row is called positive when its score is at least the threshold."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mdlgui.engine.base.arrays import Array


@dataclass(frozen=True, eq=False)
class Thresholds:
    """`levels` descends from infinity through the distinct scores; `tp` and `fp` are the counts at each."""

    levels: Array
    tp: Array
    fp: Array

    @staticmethod
    def of(scores: Array, positive: Array) -> "Thresholds":
        """From (rows,) scores and the (rows,) mask of the positive rows. Both kinds must occur."""
        order = np.argsort(-scores)
        ordered = scores[order].astype(float)
        last = np.flatnonzero(np.append(ordered[1:] != ordered[:-1], True))
        tp = np.cumsum(positive[order])[last]
        return Thresholds(np.append(np.inf, ordered[last]), np.append(0, tp), np.append(0, last + 1 - tp))

    @cached_property
    def recall(self) -> Array:
        """Also called the true positive rate."""
        found: Array = self.tp / self.tp[-1]
        return found

    @cached_property
    def false_positive_rate(self) -> Array:
        found: Array = self.fp / self.fp[-1]
        return found

    @cached_property
    def precision(self) -> Array:
        """NaN at the first level, where no row is called positive."""
        return np.append(np.nan, self.tp[1:] / (self.tp + self.fp)[1:])

    @cached_property
    def errors(self) -> Array:
        found: Array = self.fp + self.tp[-1] - self.tp
        return found

    @property
    def roc_area(self) -> float:
        return float(np.diff(self.false_positive_rate) @ (self.recall[1:] + self.recall[:-1]) / 2)

    @property
    def average_precision(self) -> float:
        """The area under the precision-recall steps; joining the points by lines would flatter it."""
        return float(np.diff(self.recall) @ self.precision[1:])

    def position_by(self, threshold: float) -> int:
        """The level that calls the same rows positive."""
        return int(np.searchsorted(-self.levels, -threshold, side="right")) - 1

    def threshold_at(self, position: int) -> float:
        """A number with few digits that acts as this level does, so that it can be written down."""
        high = float(self.levels[position])
        low = (
            float(self.levels[position + 1])
            if position + 1 < len(self.levels)
            else high - 1e-3 * (abs(high) or 1)
        )
        if position == 0:
            high = low + 1e-3 * (abs(low) or 1)
        rounded = (float(f"{(low + high) / 2:.{digits}g}") for digits in range(1, 18))
        return next((value for value in rounded if low < value <= high), high)

    def least_error(self, usual: float) -> int:
        """The level with the fewest errors; among equals, the one nearest to the `usual` threshold."""
        best = np.flatnonzero(self.errors == self.errors.min())
        return int(best[np.abs(best - self.position_by(usual)).argmin()])

    def matrix(self, position: int) -> Array:
        """[[TN, FP], [FN, TP]]."""
        called = np.array([self.fp[position], self.tp[position]])
        return np.column_stack([np.array([self.fp[-1], self.tp[-1]]) - called, called])
