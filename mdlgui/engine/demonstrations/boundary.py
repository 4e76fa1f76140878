"""Two classes on a line, and the errors of a boundary between them."""

import math
from dataclasses import dataclass

import numpy as np

from mdlgui.engine.base.arrays import Array


def _above(z: float) -> float:
    """The chance that a standard Gaussian exceeds z."""
    return math.erfc(z / math.sqrt(2)) / 2


@dataclass(frozen=True)
class TwoClasses:
    """Gaussians of standard deviation 1 at ∓`distance` / 2. The left one, C₁, has the share `prior`."""

    prior: float
    distance: float

    def joint(self, x: Array) -> tuple[Array, Array]:
        """p(x, C₁) and p(x, C₂)."""
        left, right = (np.exp(-0.5 * (x + side * self.distance / 2) ** 2) for side in (1, -1))
        return self.prior * left / math.sqrt(2 * math.pi), (1 - self.prior) * right / math.sqrt(2 * math.pi)

    @property
    def best_boundary(self) -> float:
        """Where the two joint densities cross."""
        return math.log(self.prior / (1 - self.prior)) / self.distance

    def mistakes(self, boundary: float) -> tuple[float, float]:
        """The shares of all examples that are C₁ right of the boundary, and C₂ left of it."""
        half = self.distance / 2
        return self.prior * _above(boundary + half), (1 - self.prior) * _above(half - boundary)

    def error(self, boundary: float) -> float:
        return sum(self.mistakes(boundary))
