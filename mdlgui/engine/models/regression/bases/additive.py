"""Bases that lay the same row of curves along each input: bumps, steps, waves or splines."""

from abc import abstractmethod
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from itertools import compress

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.storable import storable
from mdlgui.engine.models.regression.bases.basis import Basis, quadrature
from mdlgui.engine.models.regression.solvers.problem import triangle_of

MAX_CELLS = 2000  # of the quadrature behind the smoothness penalty


@dataclass(frozen=True, eq=False)
class AdditiveBasis(Basis):
    """The constant, the one-hot columns as they are, then `count` curves of each other input.

    A curve is a function of u, the input with its training range mapped to [0, 1]. So `width` is a share
    of that range, and the scaling of the inputs changes nothing.
    """

    count: int
    width: float
    one_hot: tuple[tuple[int, int], ...] = ()

    @abstractmethod
    def _curves(self, u: Array) -> Array:
        """(rows, count, inputs) values, for u of shape (rows, 1, inputs)."""

    @abstractmethod
    def _slopes(self, u: Array) -> Array:
        """Their derivatives with respect to u."""

    @abstractmethod
    def _curve_name(self, index: int) -> str: ...

    @property
    def size(self) -> int:
        indicators = sum(stop - start for start, stop in self.one_hot)
        return 1 + indicators + self.count * (len(self.low) - indicators)

    @property
    def series(self) -> Hashable:
        return self.count, self.width

    def design(self, x: Array) -> Array:
        curved = self._curved()
        u = (x[:, curved] - self.low[curved]) / self._ranges()[curved]
        curves = self._curves(u[:, None]).reshape(len(x), self.count * u.shape[1])
        return np.hstack([np.ones((len(x), 1)), x[:, ~curved], curves])

    def roughness(self, low: Array, high: Array, spread: Array) -> Array:
        cells = self._cells()
        nodes, shares = quadrature(10)
        u = (np.arange(cells)[:, None] + nodes).reshape(-1, 1, 1) / cells
        along_u = triangle_of(self._slopes(u)[..., 0] * np.sqrt(np.tile(shares, cells) / cells)[:, None])
        # z = x / spread runs (high − low) / spread times as far as u.
        curved, stretch = self._curved(), np.sqrt(spread / self._ranges())
        curves = np.kron(along_u, np.diag(stretch[curved]))
        straight = np.eye(int((~curved).sum()), self.size, 1)
        return np.vstack([straight, np.pad(curves, ((0, 0), (1 + len(straight), 0)))])

    def serves(self, low: Array, high: Array) -> Array:
        return np.asarray(((low == self.low) & (high == self.high)).all(axis=1))

    def term_names(self, inputs: Sequence[str]) -> list[str]:
        curved = self._curved()
        straight = [name for name, bent in zip(inputs, curved, strict=True) if not bent]
        others = list(compress(inputs, curved))
        curves = [f"{self._curve_name(j)} of {name}" for j in range(self.count) for name in others]
        return ["intercept", *straight, *curves]

    def _cells(self) -> int:
        """Into how many equal parts to cut a range, so that the curves are simple within each."""
        return min(int(self.count / min(self.width, 1)) + 1, MAX_CELLS)

    def _curved(self) -> Array:
        curved = np.ones(len(self.low), dtype=bool)
        for start, stop in self.one_hot:
            curved[start:stop] = False
        return curved

    def _ranges(self) -> Array:
        return np.where(self.high > self.low, self.high - self.low, 1.0)

    def _distances(self, u: Array) -> Array:
        """In widths, from centres that are evenly spaced from 0 to 1; a single one is at 1/2."""
        centres = np.arange(self.count) / (self.count - 1) if self.count > 1 else np.array([0.5])
        return np.asarray((u - centres[:, None]) / self.width)


def centre_gap(count: int) -> float:
    return 1 / (count - 1) if count > 1 else 0.5


@storable("gaussian-basis")
@dataclass(frozen=True, eq=False)
class Bumps(AdditiveBasis):
    """exp(−(u − μ_j)² / 2s²)"""

    def _curves(self, u: Array) -> Array:
        return np.asarray(np.exp(-(self._distances(u) ** 2) / 2))

    def _slopes(self, u: Array) -> Array:
        return np.asarray(-self._distances(u) * self._curves(u) / self.width)

    def _curve_name(self, index: int) -> str:
        return f"bump {index + 1}"


@storable("sigmoid-basis")
@dataclass(frozen=True, eq=False)
class Steps(AdditiveBasis):
    """1 / (1 + exp(−(u − μ_j) / s))"""

    def _curves(self, u: Array) -> Array:
        return np.asarray((1 + np.tanh(self._distances(u) / 2)) / 2)  # the same, and never overflows

    def _slopes(self, u: Array) -> Array:
        values = self._curves(u)
        return np.asarray(values * (1 - values) / self.width)

    def _curve_name(self, index: int) -> str:
        return f"step {index + 1}"


@storable("fourier-basis")
@dataclass(frozen=True, eq=False)
class Waves(AdditiveBasis):
    """sin(2πu/s), cos(2πu/s), sin(4πu/s), cos(4πu/s), ..."""

    @property
    def series(self) -> Hashable:
        return self.width

    def _curves(self, u: Array) -> Array:
        frequency, phase = self._harmonics()
        return np.asarray(np.sin(frequency * u + phase))

    def _slopes(self, u: Array) -> Array:
        frequency, phase = self._harmonics()
        return np.asarray(frequency * np.cos(frequency * u + phase))

    def _curve_name(self, index: int) -> str:
        return f"{'cos' if index % 2 else 'sin'} {index // 2 + 1}"

    def _harmonics(self) -> tuple[Array, Array]:
        index = np.arange(self.count)[:, None]
        return 2 * np.pi * (index // 2 + 1) / self.width, index % 2 * np.pi / 2
