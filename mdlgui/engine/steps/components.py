"""Principal components: a few new inputs that keep as much of the old ones' variance as they can.

The first is the direction in which the prepared inputs vary most, the second the best one at right angles
to it, and so on. The target has no say. They are the right singular vectors of the centred rows, so one
decomposition serves every count. See James and others, An Introduction to Statistical Learning, 6.3.
"""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.monitor import Monitor
from mdlgui.engine.base.parameters import Parameter
from mdlgui.engine.base.stoppable import detached
from mdlgui.engine.base.storable import storable
from mdlgui.engine.data.dataset import Input
from mdlgui.engine.steps.columns import Columns
from mdlgui.engine.steps.step import Step

DIRECT_VALUES = 2_000_000  # larger tables go through XᵀX, which is quicker and keeps half the digits
ROUNDING = 1e-12  # this share of the largest singular value, or of the largest eigenvalue of XᵀX, is none


@storable("principal-components")
@dataclass(frozen=True, eq=False)
class Components(Step):
    """The projection of the columns, less their `mean`, on (columns, count) `directions`.

    `variances` are those of all components, also the ones not kept.
    """

    title = "principal components"
    parameters = (
        Parameter(
            "components",
            "components",
            "Give the model only this many principal components of the scaled inputs: the directions in "
            "which the training rows of each split vary most.",
            None,
            low=1,
            suggest="1..10",
            advanced=True,
            unset="none",
        ),
    )
    mean: Array
    directions: Array
    variances: Array

    def transform(self, x: Array) -> Array:
        """Images are multiplied in their own single precision, and never copied."""
        if x.dtype == np.float32:
            return np.asarray(x @ self.directions.astype(np.float32) - self.mean @ self.directions)
        return np.asarray((x - self.mean) @ self.directions)

    def describe(self, before: Columns) -> Columns:
        count = self.directions.shape[1]
        return Columns.made((Input(f"PC{number + 1}") for number in range(count)), np.full(count, -1))

    def shares(self) -> Array:
        """Of the total variance, for each component."""
        return np.asarray(self.variances / (self.variances.sum() or 1))

    def first(self, count: int) -> "Components":
        """Only so many, or all that there are."""
        return replace(self, directions=np.ascontiguousarray(self.directions[:, :count]))


def learn_components(x: Array, most: int, monitor: Monitor) -> Components:
    """Up to `most` components of the prepared rows `x`. A direction with no variance is no component."""
    monitor.advance(0, "finding the principal components")
    mean = x.mean(axis=0, dtype=float)
    rows, columns = x.shape
    if x.size <= DIRECT_VALUES or rows < columns:
        decompose = partial(np.linalg.svd, x - mean, full_matrices=False)
        _, singular, transposed = decompose() if x.size < 50_000 else detached(decompose, monitor)
        real = singular > ROUNDING * max(singular[0], np.abs(mean).max())
        squares, directions = singular**2, transposed.T
    else:
        squares, directions = detached(partial(np.linalg.eigh, _scatter(x, mean, monitor)), monitor)
        squares, directions = squares[::-1], directions[:, ::-1]
        real = squares > ROUNDING * squares[0]
    count = max(int(real.sum()), 1)
    directions = (directions * real)[:, : min(count, most)]
    # A direction's sign is arbitrary. As in scikit-learn, its largest loading is made positive.
    largest = directions[np.abs(directions).argmax(axis=0), np.arange(directions.shape[1])]
    variances = (squares * real)[:count] / max(rows - 1, 1)
    return Components(mean, np.ascontiguousarray(directions * np.sign(largest)), variances)


def _scatter(x: Array, mean: Array, monitor: Monitor) -> Array:
    """XᵀX of the centred rows."""
    columns = x.shape[1]
    scatter, step = np.zeros((columns, columns)), max(min(10**9 // columns**2, 10**6 // columns), 16)
    for start in range(0, len(x), step):
        monitor.check()
        block = x[start : start + step] - mean
        scatter += block.T @ block
    return scatter
