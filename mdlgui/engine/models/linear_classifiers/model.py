"""The fitted model of every linear classifier."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from operator import attrgetter

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.storable import storable
from mdlgui.engine.fitting.model import History
from mdlgui.engine.models.class_outputs import class_outputs, score_count
from mdlgui.engine.models.regression.bases.powers import PolynomialBasis

BLOCK_TERMS = 4_000_000


@storable("linear-classifier")
@dataclass(frozen=True, eq=False)
class LinearClassifier:
    """scores = terms(x) @ weights + intercepts, with (terms, scores) weights.

    `present` is (classes,) bool: the classes that the training rows held. Each has a score, except that
    two classes share one, which is positive for the second. The terms are the prepared inputs and, up to
    `degree`, their products. If `probabilistic`, the outputs are the softmax of the scores.
    """

    weights: Array
    intercepts: Array
    present: Array
    probabilistic: bool
    parameter_count: float
    degree: int = 1
    history: History | None = None
    caution: str = ""

    def terms(self, x: Array) -> Array:
        """(rows, terms), without the constant."""
        return x if self.degree == 1 else self._basis(x.shape[1]).functions(x)[:, 1:]

    def scores(self, x: Array) -> Array:
        """(rows, scores): the logits, if `probabilistic`."""
        weights, step = self.weights.astype(x.dtype, copy=False), max(BLOCK_TERMS // len(self.weights), 1)
        # Stored score by score, because softmax and the count of mistakes run along the rows.
        blocks = [weights.T @ self.terms(x[at : at + step]).T for at in range(0, max(len(x), 1), step)]
        scores: Array = (blocks[0] if len(blocks) == 1 else np.concatenate(blocks, axis=1)).T
        scores += self.intercepts.astype(x.dtype)
        return scores

    def outputs(self, x: Array) -> Array:
        return class_outputs(self.scores(x).T, self.present, self.probabilistic)

    def flat_weights(self) -> Array:
        """Score by score, each with its intercept first."""
        return np.column_stack([self.intercepts, self.weights.T]).ravel()

    def intercept_mask(self) -> Array:
        return np.tile(np.arange(len(self.weights) + 1) == 0, len(self.intercepts))

    def coefficients(self, offset: Array, spread: Array) -> Array:
        """One row per class, or with two classes one vector. An absent class has the intercept −∞."""
        if self.degree == 1:
            slopes = self.weights.T / spread
            rows = np.column_stack([self.intercepts - slopes @ offset, slopes])
        else:
            basis = self._basis(len(offset))
            chebyshev = np.linalg.solve(basis.conversion(), np.vstack([self.intercepts, self.weights]))
            rows = (basis.conversion(-offset / spread, 1 / spread) @ chebyshev).T
        if len(self.present) == 2 and self.present.all():
            return rows.ravel()
        table = np.zeros((len(self.present), rows.shape[1]))
        table[~self.present, 0] = -np.inf
        table[np.flatnonzero(self.present)[-len(rows) :]] = rows
        return table

    def term_names(self, inputs: Sequence[str]) -> list[str]:
        return self._basis(len(inputs)).term_names(inputs)

    def _basis(self, inputs: int) -> PolynomialBasis:
        return PolynomialBasis(np.full(inputs, -1.0), np.ones(inputs), self.degree)


def joint_outputs(models: Sequence[LinearClassifier], x: Array) -> Array:
    """(models, rows, classes) for models of one path, by one product for each degree."""
    first, parts = models[0], []
    for _, alike in groupby(models, attrgetter("degree")):
        group = list(alike)
        weights = np.hstack([model.weights for model in group], dtype=x.dtype)
        joint = replace(
            group[0], weights=weights, intercepts=np.hstack([model.intercepts for model in group])
        )
        parts.append(joint.scores(x))
    scores = (parts[0] if len(parts) == 1 else np.hstack(parts)).reshape(len(x), len(models), -1)
    return class_outputs(scores.transpose(1, 2, 0), first.present, first.probabilistic)


def blank_classifier(terms: int, present: Array, probabilistic: bool, degree: int = 1) -> LinearClassifier:
    """All weights zero."""
    scores = score_count(int(present.sum()))
    return LinearClassifier(np.zeros((terms, scores)), np.zeros(scores), present, probabilistic, 0.0, degree)
