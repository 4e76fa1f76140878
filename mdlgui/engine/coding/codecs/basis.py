"""Models that are linear in their weights, sent in a basis made orthonormal on the receiver's inputs.

There an error in one weight adds its own square to the sum of squared errors, whatever the others do. So
one step suits every weight, and the best step can be found without touching the rows.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.monitor import Monitor
from mdlgui.engine.coding.codecs.fidelity import drops_little
from mdlgui.engine.coding.codecs.frame import Frame
from mdlgui.engine.coding.codecs.hypothesis import (
    STEP_ORDER,
    Hypothesis,
    Measure,
    Quantiser,
    as_outputs,
    coarsest_step,
    quantise,
    read_present,
    read_step,
    step_size,
    write_present,
    write_step,
)
from mdlgui.engine.coding.codecs.terms import BLOCK_VALUES, Terms, read_terms, write_terms
from mdlgui.engine.coding.exact import total
from mdlgui.engine.coding.integers import integer_bits, read_integers, write_integers
from mdlgui.engine.coding.residuals import ROUNDING, best_levels, bounded
from mdlgui.engine.coding.sender import Sender
from mdlgui.engine.coding.stream import Reader, Writer, natural_bits, zigzag

DEPENDENT = 1e-9  # a term with no more than this root mean square of its own adds nothing new
CLASS_PRECISIONS = range(27)


@dataclass(frozen=True, eq=False)
class Orthonormal:
    """`vectors` (rank, rows) come from the `terms` at the places `kept`, which equal `triangle.T @ vectors`.

    The first so many of them are exactly what the first terms alone would give.
    """

    frame: Frame
    terms: Terms
    vectors: Array
    kept: Array
    triangle: Array

    def rank_of(self, terms: Terms) -> int:
        """How many vectors a smaller basis of the same series has."""
        return int(np.searchsorted(self.kept, terms.size(self.frame)))

    def combine(self, weights: Array, monitor: Monitor) -> Array:
        """(rows, scores) from (rank or fewer, scores) weights, added in order."""
        scores = np.zeros((weights.shape[1], self.vectors.shape[1]))
        for vector, weight in zip(self.vectors, weights, strict=False):
            monitor.check()
            scores += weight[:, None] * vector
        return scores.T

    def extend(self, weights: Array, x: Array, monitor: Monitor) -> Array:
        """The same functions on other prepared inputs."""
        rank = len(weights)
        of_terms = np.linalg.solve(self.triangle[:rank, :rank], weights)
        return np.asarray(self.terms.design(self.frame, x, monitor)[self.kept[:rank]].T @ of_terms)

    def project(self, values: Array) -> Array:
        """(..., rank) weights that reproduce (..., rows) values. A large mean must not blur the rest."""
        mean = values.mean(axis=-1, keepdims=True)
        weights: Array = (values - mean) @ self.vectors.T
        weights[..., :1] += mean / self.vectors[0, 0]
        return weights


def orthonormalise(frame: Frame, terms: Terms, monitor: Monitor) -> Orthonormal:
    """Modified Gram-Schmidt, with sums in a fixed order."""
    design = terms.design(frame, frame.x, monitor)
    size, rows = design.shape
    overlaps, kept, block = np.zeros((min(size, rows), size)), list[int](), BLOCK_VALUES // rows + 1
    for position, vector in enumerate(design):
        length = float(np.sqrt(total(vector * vector)))
        if length <= DEPENDENT * np.sqrt(rows):
            continue
        vector /= length
        overlap = overlaps[len(kept)]
        overlap[position] = length
        kept.append(position)
        if len(kept) == rows:
            break
        for start in range(position + 1, size, block):
            monitor.check()
            later = design[start : start + block]
            overlap[start : start + block] = total(later * vector)
            later -= overlap[start : start + block, None] * vector
    vectors = design if len(kept) == size else design[kept]
    return Orthonormal(frame, terms, vectors, np.array(kept), overlaps[: len(kept), kept])


def write_structure(writer: Writer, terms: Terms, frame: Frame, present: Array) -> None:
    write_terms(writer, terms, frame)
    write_present(writer, present)


class BasisQuantiser(Quantiser):
    """`scores` (rows, scores) are the fitted model's; `present` is empty for numbers."""

    def __init__(self, basis: Orthonormal, terms: Terms, scores: Array, present: Array) -> None:
        self.frame, self.basis, self.terms, self.present = basis.frame, basis, terms, present
        if scores.shape[1] > 1:
            scores = scores[:, 1:] - scores[:, :1]  # only differences between classes matter
        self.weights = basis.project(scores.T.astype(float)).T[: basis.rank_of(terms)]
        self.coarsest, self.precisions = coarsest_step(self.weights), CLASS_PRECISIONS

    def rounded(self, precision: int) -> Array:
        """The weights in whole steps."""
        return quantise(self.weights, step_size(self.coarsest - precision))

    def at(self, precision: int, monitor: Monitor) -> Hypothesis:
        step = self.coarsest - precision
        integers = self.rounded(precision)
        weights = integers * step_size(step)

        def write(writer: Writer) -> None:
            write_structure(writer, self.terms, self.frame, self.present)
            writer.begin("weights")
            write_step(writer, step)
            write_integers(writer, integers)

        return Hypothesis(
            write,
            as_outputs(self.basis.combine(weights, monitor), self.present),
            lambda x, monitor: as_outputs(self.basis.extend(weights, x, monitor), self.present),
            integers.ravel(),
            float(step_size(step)),
        )


class RegressionQuantiser(BasisQuantiser):
    """`predictions` are (rows,) outputs. It picks the precision that `search_steps` picks."""

    def __init__(self, basis: Orthonormal, terms: Terms, predictions: Array, sender: Sender) -> None:
        super().__init__(basis, terms, predictions[:, None], np.zeros(0, bool))
        self.found = search_steps(basis, [terms], predictions[None], sender)
        self.coarsest, self.precisions = int(self.found.coarsest[0]), range(self.found.precisions[0])

    def faithful_precision(self, measure: Measure, monitor: Monitor) -> int:
        return int(self.found.best[0])


@dataclass(frozen=True, eq=False)
class StepSearch:
    """Each array is (models,). `best` is a precision, and the bits are those at it."""

    coarsest: Array
    precisions: Array
    best: Array
    weight_bits: Array
    residual_bits: Array


def search_steps(
    basis: Orthonormal, terms: Sequence[Terms], predictions: Array, sender: Sender
) -> StepSearch:
    """The best step that keeps the fit, for each of (models, rows) outputs, all at once."""
    cells, unit = sender.symbols, sender.alphabet.unit
    rows, models = len(cells), np.arange(len(terms))
    rank_by_terms = {item: basis.rank_of(item) for item in set(terms)}
    ranks = np.array([rank_by_terms[item] for item in terms])
    vectors = basis.vectors[: ranks.max()]
    weights = basis.project(predictions)[:, : len(vectors)] * (np.arange(len(vectors)) < ranks[:, None])
    ideal = basis.project(cells / unit)[: len(vectors)]
    beyond = float(np.square(cells / unit - ideal @ vectors).sum())

    def mean_square(weights: Array) -> Array:
        gaps = weights - ideal
        return np.asarray((beyond + np.einsum("...m,...m->...", gaps, gaps)) / rows)

    largest = np.maximum(np.abs(weights).max(axis=1), 1e-3)
    coarsest = np.ceil(2 * np.log2(largest) + 2.001).astype(np.int64)
    # Finer than the noise, or for an exact fit than a cell, is of no use.
    noise = np.maximum(
        np.sqrt(mean_square(weights)), np.maximum(0.2 * np.sqrt(rows / ranks) / unit, ROUNDING * largest)
    )
    precisions = np.maximum(coarsest - np.floor(2 * np.log2(noise / 8)).astype(np.int64), 1) + 1
    steps = coarsest[:, None] - np.minimum(np.arange(precisions.max()), precisions[:, None] - 1)
    sizes = step_size(steps)[..., None]
    integers = np.rint(weights[:, None] / sizes)
    rounded = integers * sizes
    weight_bits = natural_bits(zigzag(steps), STEP_ORDER) + integer_bits(integers, ranks[:, None])
    # A Gaussian's entropy, bent so that it ends at 0 for noise far below a cell.
    rough = weight_bits + rows / 6 * np.log2(1 + (2 * np.pi * np.e * mean_square(rounded) * unit**2) ** 3)
    faithful = drops_little(weights[:, None], integers, rows * noise[:, None] ** 2)
    rough = np.where(faithful, rough, np.inf)

    # The true count departs from that by a bit or two, which matters most where it is quickest to find.
    tries = np.argsort(rough, axis=1, kind="stable")[:, : 4 if rows <= 256 else 1]
    tried = bounded(rounded[models[:, None], tries].reshape(-1, len(vectors)) @ vectors * unit)
    residual_bits = best_levels(cells, tried)[1].reshape(tries.shape)
    totals = np.where(faithful, weight_bits, np.inf)[models[:, None], tries] + residual_bits
    winner = totals.argmin(axis=1)
    best = tries[models, winner]
    return StepSearch(coarsest, precisions, best, weight_bits[models, best], residual_bits[models, winner])


def read_basis(reader: Reader, frame: Frame, monitor: Monitor) -> Array:
    """The outputs of the model that comes next."""
    terms, present = read_terms(reader, frame), read_present(reader, len(frame.data.classes))
    basis, size = orthonormalise(frame, terms, monitor), read_step(reader)
    integers = read_integers(reader, len(basis.kept) * max(int(present.sum()) - 1, 1))
    return as_outputs(basis.combine(integers.reshape(len(basis.kept), -1) * size, monitor), present)
