"""Principal components: a few new inputs that keep as much of the old ones' variance as they can.

The first is the direction in which the prepared inputs vary most, the second the best one at right angles
to it, and so on. The target has no say. They are the right singular vectors of the centred rows, so one
decomposition serves every count. See James and others, An Introduction to Statistical Learning, 6.3.
"""

from dataclasses import dataclass
from functools import partial

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.monitor import Monitor
from mdlgui.engine.base.stoppable import detached
from mdlgui.engine.base.storable import storable
from mdlgui.engine.data.dataset import Input
from mdlgui.engine.data.prepared import CompactRows
from mdlgui.engine.steps.scale import Preprocessor

DIRECT_VALUES = 2_000_000  # larger tables go through XᵀX, which is quicker and keeps half the digits
ROUNDING = 1e-12  # this share of the largest singular value, or of the largest eigenvalue of XᵀX, is none


@storable("components")
@dataclass(frozen=True, eq=False)
class Components(Preprocessor):
    """`before`, and then the projection of its columns, less their `mean`, on (columns, count) `directions`.

    The inherited arrays describe the components, as numbers that need no more scaling. `variances` are those
    of all components, also the ones not kept.
    """

    before: Preprocessor
    mean: Array
    directions: Array
    variances: Array

    @property
    def of_inputs(self) -> Preprocessor:
        return self.before

    @property
    def key(self) -> tuple[bytes, int]:
        return self.before.source.tobytes(), len(self.source)

    def compact(self, x: Array) -> CompactRows:
        return CompactRows.of(project(self.before.transform(x), self.mean, self.directions), ())

    def sources(self, inputs: tuple[Input, ...]) -> tuple[Input, ...]:
        return tuple(Input(f"PC{number + 1}") for number in self.source)

    def shares(self) -> Array:
        """Of the total variance, for each component."""
        return np.asarray(self.variances / (self.variances.sum() or 1))

    def first(self, count: int) -> "Components":
        """Only so many, or all that there are."""
        return _components(self.before, self.mean, self.directions[:, :count], self.variances)


def project(x: Array, mean: Array, directions: Array) -> Array:
    """(rows, count) float64. Images are multiplied in their own single precision, and never copied."""
    if x.dtype == np.float32:
        return np.asarray(x @ directions.astype(np.float32) - mean @ directions)
    return np.asarray((x - mean) @ directions)


def learn_components(before: Preprocessor, x: Array, most: int, monitor: Monitor) -> Components:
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
    return _components(
        before, mean, directions * np.sign(largest), (squares * real)[:count] / max(rows - 1, 1)
    )


def _scatter(x: Array, mean: Array, monitor: Monitor) -> Array:
    """XᵀX of the centred rows."""
    columns = x.shape[1]
    scatter, step = np.zeros((columns, columns)), max(min(10**9 // columns**2, 10**6 // columns), 16)
    for start in range(0, len(x), step):
        monitor.check()
        block = x[start : start + step] - mean
        scatter += block.T @ block
    return scatter


def _components(before: Preprocessor, mean: Array, directions: Array, variances: Array) -> Components:
    count = directions.shape[1]
    return Components(
        source=np.arange(count),
        level=np.full(count, -1),
        fill=np.zeros(count),
        offset=np.zeros(count),
        spread=np.ones(count),
        before=before,
        mean=mean,
        directions=np.ascontiguousarray(directions),
        variances=variances,
    )
