"""What a basis is: the functions φ_j of a model that is linear in its weights."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from mdlgui.engine.base.arrays import Array


@dataclass(frozen=True, eq=False)
class Basis(ABC):
    """`low` and `high` are (inputs,): the range of the prepared training inputs.

    A basis has two forms that span the same functions, each with the constant 1 first. `functions` are
    those of the textbook, and a penalty applies to their weights. `design` is the form to compute in.
    """

    low: Array
    high: Array

    bounded = True  # the design lies in [−1, 1] on the training rows, so a tiny column is rounding

    @property
    @abstractmethod
    def size(self) -> int:
        """The number of functions, the constant included."""

    @property
    def series(self) -> Hashable:
        """Of two bases of a family with the same series, the smaller is the first columns of the larger."""
        return ()

    @property
    def decades(self) -> float:
        """Its functions and its conversion hold no number above about 10 to this power."""
        return 0.0

    @property
    def magnifies_rounding(self) -> bool:
        """Whether it has curves of several inputs, of which one may be a rounded function of the others."""
        return self.bounded and len(self.low) > 1

    @abstractmethod
    def design(self, x: Array) -> Array:
        """(rows, size) float64, for (rows, inputs) prepared inputs."""

    def functions(self, x: Array) -> Array:
        """(rows, size) values of the φ_j."""
        return self.design(x)

    def conversion(self, offset: Array | None = None, spread: Array | None = None) -> Array | None:
        """From weights of `design(x)` to weights of `functions((x − offset) / spread)`.

        It is (..., size, size) and upper triangular for (..., inputs) arguments; None is the identity.
        """
        return None

    @abstractmethod
    def roughness(self, low: Array, high: Array, spread: Array) -> Array:
        """S, (any, size), such that ‖S·weights‖² = ∫ y′(z)² dz for z = x / spread and x from low to high.

        Several inputs add their integrals, each averaged over the ranges of the others.
        """

    @abstractmethod
    def serves(self, low: Array, high: Array) -> Array:
        """(splits,) bool: whether it can replace the basis of rows with these (splits, inputs) ranges."""

    @abstractmethod
    def term_names(self, inputs: Sequence[str]) -> list[str]:
        """One name per function."""

    def coefficients(self, weights: Array, offset: Array, spread: Array) -> Array:
        """(size,) weights of the functions of unscaled inputs x * spread + offset, from the design's."""
        conversion = self.conversion(-offset / spread, 1 / spread)
        return weights.copy() if conversion is None else conversion @ weights


@lru_cache(maxsize=16)
def quadrature(count: int) -> tuple[Array, Array]:
    """Gauss-Legendre nodes and weights on [0, 1]: exact for polynomials of degree below 2·count."""
    nodes, weights = np.polynomial.legendre.leggauss(count)
    return (nodes + 1) / 2, weights / 2
