"""Least-squares problems, reduced from many rows to one small triangle."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.monitor import Monitor
from mdlgui.engine.models.regression.solvers.penalty import Penalty

BLOCK_VALUES = 32_768  # a block of rows that stays in the cache is factored several times faster


def triangle_of(rows: Array) -> Array:
    """R of the QR factorisation of each (..., rows, columns) matrix."""
    return np.asarray(np.linalg.qr(rows, mode="r"))


def reduce_rows(design: Callable[[Array], Array], x: Array, y: Array, size: int, monitor: Monitor) -> Array:
    """R of the QR factorisation of [Φ t], for a design of `size` columns: (at most size + 1, size + 1).

    Q keeps lengths, so ‖Φw − t‖ = ‖R·[w, −1]‖ for every w: R stands in for the rows, and stacking the
    R of two sets of rows stands in for both.
    """
    step = max(BLOCK_VALUES // (size + 1), min(4 * size, 2048))
    factor: Array = np.empty((0, size + 1))
    for start in range(0, len(y), step):
        monitor.check()
        rows = slice(start, start + step)
        stack = np.empty((len(factor) + len(y[rows]), size + 1), order="F")
        stack[: len(factor)] = factor
        stack[len(factor) :, :-1], stack[len(factor) :, -1] = design(x[rows]), y[rows]
        factor = triangle_of(stack)
    return factor


def squared_errors(factor: Array, weights: Array) -> Array:
    """(splits, candidates), from (splits, any, size + 1) factors and (splits, candidates, size) weights."""
    errors = weights @ factor[..., :-1].mT
    errors -= factor[:, None, :, -1]
    return np.asarray(np.einsum("scm,scm->sc", errors, errors))


@dataclass(frozen=True, eq=False)
class Problem:
    """The training rows of several splits, in one design.

    `factor` is (splits, any, size + 1), upper triangular. `conversion` and `roughness` are those of the
    Basis, with a first axis for the splits; `roughness` is there only if some candidate needs it.
    `rows` are the design and the targets themselves, given for a single split that is small.
    `noisy` is the Basis's `magnifies_rounding`.
    """

    factor: Array
    conversion: Array | None
    roughness: Array | None
    bounded: bool
    rows: tuple[Array, Array] | None = None
    noisy: bool = False

    def penalised(self, size: int, first: int) -> Array:
        """(splits, size − first, size): from the design's weights to those that a penalty applies to."""
        if self.conversion is None:
            return np.broadcast_to(np.eye(size)[first:], (len(self.factor), size - first, size))
        return self.conversion[:, first:size, :size]

    def stacked(self, size: int, penalty: Penalty) -> Array:
        """(splits, any, size): the factor's first rows, then rows whose squares are the quadratic penalty."""
        parts = [self.factor[:, :size, :size]]
        if penalty.l2:
            parts.append(np.sqrt(penalty.l2) * self.penalised(size, penalty.first))
        if penalty.smoothness:
            assert self.roughness is not None
            parts.append(np.sqrt(penalty.smoothness) * self.roughness[..., :size])
        return np.concatenate(parts, axis=1)
