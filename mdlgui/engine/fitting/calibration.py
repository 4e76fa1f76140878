"""Calibration: making a classifier's confidence agree with how often it is right.

A support vector machine gives scores, not probabilities. Five neighbours that agree say 1, and are
sometimes wrong. Held-out rows show how much such a claim is worth, and one number mends it:

    p = softmax(gain · logits)

This is temperature scaling (Guo and others, ICML 2017). The gain is the one under which the held-out
classes cost the fewest bits. It never changes which class is predicted, so it changes no error rate.
"""

import math
from dataclasses import dataclass

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.storable import storable
from mdlgui.engine.fitting.family import Family

MOST_ROWS = 3000  # plenty for two numbers
PADDINGS = (0.001, 0.03, 0.5)  # added to a probability before its logarithm is taken, since it may be 0
NEWTON_STEPS = 30
FURTHEST = 1e6  # a logit so far behind the best stands for a class that training never saw


@storable("calibration")
@dataclass(frozen=True)
class Calibration:
    """No probability is below about `floor`. With no `gain`, that is the only change."""

    floor: float
    gain: float | None = None
    padding: float = 0.0

    @staticmethod
    def floor_only(rows: int) -> "Calibration":
        """So many rows cannot show that anything is much rarer than one in that many."""
        return Calibration(floor=max(0.1 / rows, 1e-5))

    @staticmethod
    def learn(family: Family, outputs: Array, y: Array) -> "Calibration":
        """From (rows, classes) outputs for rows that the model was not trained on."""
        floor = Calibration.floor_only(len(y)).floor
        if len(y) > MOST_ROWS:
            sample = np.random.default_rng(0).choice(len(y), MOST_ROWS, replace=False)
            outputs, y = outputs[sample], y[sample]
        tried = [
            Calibration(floor, _best_gain(_logits(family, outputs, padding), y), padding)
            for padding in (PADDINGS if family.probabilistic else (0.0,))
        ]
        return min(tried, key=lambda one: class_bits(one.probabilities(family, outputs), y).sum())

    def probabilities(self, family: Family, outputs: Array) -> Array:
        """(rows, classes), from outputs of that shape."""
        if self.gain is not None:
            outputs = _softmax(self.gain * _logits(family, outputs, self.padding)).T
        raised = np.maximum(outputs, self.floor / outputs.shape[1], dtype=float)
        return np.asarray(raised / raised.sum(axis=1, keepdims=True))


def class_bits(probabilities: Array, y: Array) -> Array:
    """(rows,) −log₂ p(actual class)."""
    return np.asarray(-np.log2(probabilities[np.arange(len(y)), y]))


def _logits(family: Family, outputs: Array, padding: float) -> Array:
    """(classes, rows), since numpy sums a short last axis slowly. Each row's best class has 0."""
    logits = np.log(outputs.astype(float) + padding) if family.probabilistic else family.logits(outputs)
    logits = np.ascontiguousarray(logits.T)
    return np.asarray(np.maximum(logits - logits.max(axis=0), -FURTHEST))


def _softmax(logits: Array) -> Array:
    weights = np.exp(np.maximum(logits, -300))
    return np.asarray(weights / weights.sum(axis=0))


def _best_gain(logits: Array, y: Array) -> float:
    """The cost is least where the logit that the model expects equals, on average, the actual class's.

    With no mistakes that would take an infinite gain. So, after Platt (1999), one more row is imagined,
    whose class is any.
    """
    possible = logits > -FURTHEST
    actual = logits[y, np.arange(len(y))]
    typical = float(logits[possible].mean())
    if typical == 0:  # it never prefers a class
        return 1.0
    wanted = (actual[actual > -FURTHEST].sum() + typical) / (len(y) + 1)
    least = gain = 0.01 / abs(typical)  # above 0, so that the predicted class stays the likeliest
    for _ in range(NEWTON_STEPS):
        p = _softmax(gain * logits)
        expected = (p * logits).sum(axis=0)
        variance = float(((p * logits**2).sum(axis=0) - expected**2).mean())
        before, gain = gain, max(gain + (wanted - expected.mean()) / max(variance, 1e-300), gain / 2, least)
        if math.isclose(before, gain, rel_tol=0.01):
            break
    return float(gain)
