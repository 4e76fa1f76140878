"""Everything that least squares needs to know about some rows, in a form that can be merged."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import reduce

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.monitor import Monitor

# Pixels less 128 multiply to at most 2¹⁴, so float32 adds up 2¹⁰ such products with no rounding at all.
EXACT_PIXEL_ROWS = 1024
MAX_SIDE = 4000  # of a matrix to factorise, which is one call that keeps the cores busy even after Stop
KEPT_BYTES = 200_000_000
BLOCK_PRODUCTS = 1_500_000_000


@dataclass(frozen=True, eq=False)
class Moments:
    """`mean`, `low` and `high` are (inputs,), and `counts` is (classes,).

    With the inputs X centred and the targets T one-hot, `gram` is XᵀX and `cross` is XᵀT.
    """

    counts: Array
    mean: Array
    low: Array
    high: Array
    gram: Array
    cross: Array

    @property
    def rows(self) -> int:
        return int(self.counts.sum())

    def __add__(self, other: "Moments") -> "Moments":
        """Chan's update. Nothing large is subtracted, so an outlier in one part spoils no other."""
        share = other.rows / (self.rows + other.rows)
        apart = other.mean - self.mean
        gram = np.outer(self.rows * share * apart, apart)
        gram += self.gram
        gram += other.gram
        mix = other.counts / other.rows - self.counts / self.rows
        return Moments(
            self.counts + other.counts,
            self.mean + share * apart,
            np.minimum(self.low, other.low),
            np.maximum(self.high, other.high),
            gram,
            self.cross + other.cross + np.outer(self.rows * share * apart, mix),
        )


def merges_folds(folds: int, inputs: int) -> bool:
    """Whether the Moments of so many folds are small enough to keep."""
    return 0 < folds * (8 * inputs**2 + 2000) <= KEPT_BYTES


def moments_of(x: Array, y: Array, classes: int, monitor: Monitor) -> Moments:
    """`x` is (rows, inputs) with no gaps. Sums over uint8 pixels are exact."""
    if x.dtype == np.uint8:
        return _pixel_moments(x, y, classes, monitor)
    step = min(max(BLOCK_PRODUCTS // x.shape[1] ** 2, 64), 32_768)
    return reduce(Moments.__add__, (_block(x[at], y[at], classes) for at in _blocks(len(x), step, monitor)))


def _blocks(rows: int, step: int, monitor: Monitor) -> Iterator[slice]:
    for start in range(0, rows, step):
        monitor.advance(start / rows)
        yield slice(start, start + step)


def _block(x: Array, y: Array, classes: int) -> Moments:
    mean = x.mean(axis=0, dtype=float)
    centred = x - mean
    return Moments(
        np.bincount(y, minlength=classes),
        mean,
        x.min(axis=0).astype(float),
        x.max(axis=0).astype(float),
        centred.T @ centred,
        centred.T @ (y[:, None] == np.arange(classes)),
    )


def _pixel_moments(x: Array, y: Array, classes: int, monitor: Monitor) -> Moments:
    gram, class_sums = np.zeros((x.shape[1], x.shape[1])), np.zeros((x.shape[1], classes))
    for at in _blocks(len(x), EXACT_PIXEL_ROWS, monitor):
        shifted = np.subtract(x[at], 128, dtype=np.float32)
        gram += shifted.T @ shifted
        class_sums += shifted.T @ (y[at, None] == np.arange(classes)).astype(np.float32)
    # Undo the shift while the sums are whole numbers: centring then leaves a dark pixel's few digits intact.
    counts, sums = np.bincount(y, minlength=classes), class_sums.sum(axis=1)
    gram += np.add.outer(128 * sums, 128 * (sums + 128 * len(x)))
    class_sums += 128 * counts
    sums = class_sums.sum(axis=1)
    mean = sums / len(x)
    gram -= np.outer(sums, mean)
    low, high = x.min(axis=0).astype(float), x.max(axis=0).astype(float)
    return Moments(counts, mean, low, high, gram, class_sums - np.outer(mean, counts))


def spectrum(gram: Array) -> tuple[Array, Array]:
    """The (rank,) eigenvalues of XᵀX that are not zero and their (inputs, rank) eigenvectors.

    No column of X may be zero.
    """
    sizes = np.sqrt(gram.diagonal())
    graded = len(gram) > 0 and sizes.max() > (100 if len(gram) <= 300 else 1e5) * sizes.min()
    values, vectors = np.linalg.eigh(gram / np.outer(sizes, sizes) if graded else gram)
    kept = values > values.max(initial=0) * 1e-14
    values, vectors = values[kept], vectors[:, kept]
    if graded:
        # Rounding in a column of millions would drown a column of thousandths. So the rank was judged on
        # columns of one length, and the sizes go back in on a square root, largest first.
        order = np.argsort(-sizes)
        root = (vectors * np.sqrt(values) * sizes[:, None])[order]
        vectors[order], singular, _ = np.linalg.svd(root, full_matrices=False)
        values = singular**2
    return values, vectors
