"""The bases made of powers of the inputs: the straight line or plane, and polynomials."""

import itertools
import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.storable import storable
from mdlgui.engine.models.regression.bases.basis import Basis, quadrature

MAX_GROWTH = 1e5  # how much worse conditioned a shared basis may be than a split's own


@storable("linear-basis")
@dataclass(frozen=True, eq=False)
class LinearBasis(Basis):
    """1, x₁, x₂, ..."""

    bounded = False

    @property
    def size(self) -> int:
        return len(self.low) + 1

    @property
    def decades(self) -> float:
        return math.log10(max(self.high.max(), -self.low.min(), 1))

    def design(self, x: Array) -> Array:
        return np.hstack([np.ones((len(x), 1)), x])

    def conversion(self, offset: Array | None = None, spread: Array | None = None) -> Array | None:
        if offset is None or spread is None:
            return None
        matrix = np.zeros((*offset.shape[:-1], self.size, self.size))
        slopes = np.arange(1, self.size)
        matrix[..., 0, 0], matrix[..., 0, 1:], matrix[..., slopes, slopes] = 1, offset, spread
        return matrix

    def coefficients(self, weights: Array, offset: Array, spread: Array) -> Array:
        # Without the matrix, since there may be tens of thousands of inputs.
        slopes = weights[1:] / spread
        return np.concatenate([[weights[0] - slopes @ offset], slopes])

    def roughness(self, low: Array, high: Array, spread: Array) -> Array:
        return np.diag(np.sqrt((high - low) * spread), 1)[:-1]

    def serves(self, low: Array, high: Array) -> Array:
        return np.asarray(((high - low) * MAX_GROWTH >= self.high - self.low).all(axis=1))

    def term_names(self, inputs: Sequence[str]) -> list[str]:
        return ["intercept", *inputs]


@storable("polynomial-basis")
@dataclass(frozen=True, eq=False)
class PolynomialBasis(Basis):
    """Every product of inputs up to `degree`, in the order of scikit-learn's PolynomialFeatures.

    High powers are nearly collinear, so the design has the Chebyshev polynomial T_k(u) in place of
    each power x^k, where u is the input with its range mapped to [−1, 1].
    """

    degree: int

    @property
    def size(self) -> int:
        return math.comb(len(self.low) + self.degree, self.degree)

    @cached_property
    def decades(self) -> float:
        centre, half = self._frame
        return self.degree * math.log10(
            np.maximum(np.abs(centre) + half, 2 * (np.abs(centre) + 1) / half).max()
        )

    def design(self, x: Array) -> Array:
        centre, half = self._frame
        return self._products(_chebyshev(((x - centre) / half).T, self.degree))

    def functions(self, x: Array) -> Array:
        powers = np.ones((self.degree + 1, *x.T.shape))
        for k in range(self.degree):
            np.multiply(powers[k], x.T, out=powers[k + 1])
        return self._products(powers)

    def conversion(self, offset: Array | None = None, spread: Array | None = None) -> Array:
        centre, half = self._frame
        shift = (((0 if offset is None else offset) - centre) / half)[..., None]
        slope = ((1 if spread is None else spread) / half)[..., None]
        # table[k, ..., i, m] is the coefficient of z^m in T_k(slope·z + shift), for input i.
        table = np.zeros((self.degree + 1, *shift.shape[:-1], self.degree + 1))
        table[0, ..., 0] = 1
        for k in range(self.degree):
            times_u = shift * table[k]
            times_u[..., 1:] += slope * table[k, ..., :-1]
            table[k + 1] = 2 * times_u - table[k - 1] if k else times_u
        if len(centre) == 1:
            return np.moveaxis(table[..., 0, :], 0, -1)
        sources, powers = _factors(len(centre), self.degree)
        divisor, term, lowered = _divisors(len(centre), self.degree)
        matrix = np.zeros((*shift.shape[:-2], self.size, self.size))
        entries = np.moveaxis(table, 0, -1)[..., sources[term], lowered, powers[term]]
        matrix[..., divisor, term] = entries.prod(axis=-1)
        return matrix

    def roughness(self, low: Array, high: Array, spread: Array) -> Array:
        centre, half = self._frame
        nodes, shares = quadrature(self.degree + 1)
        derivative = np.polynomial.chebyshev.chebder(np.eye(self.degree + 1))
        sources, powers = _factors(len(centre), self.degree)
        mean, total = np.ones((self.size, self.size)), np.zeros((self.size, self.size))
        for i, length in enumerate(high - low):
            values = _chebyshev((low[i] + length * nodes - centre[i]) / half[i], self.degree)
            slopes = derivative.T @ values[: len(derivative)] / half[i]
            power = (powers * (sources == i)).sum(axis=1)
            overlap, bending = (((part * shares) @ part.T)[np.ix_(power, power)] for part in (values, slopes))
            total = total * overlap + mean * bending * length * spread[i]
            mean *= overlap
        strengths, directions = np.linalg.eigh(total[1:, 1:])
        return np.pad((directions * np.sqrt(strengths.clip(0))).T, ((0, 0), (1, 0)))

    def serves(self, low: Array, high: Array) -> Array:
        # A polynomial that is at most 1 on a share s of the range can reach T_degree(2/s − 1) on the rest.
        least_share = 2 / (1 + math.cosh(math.acosh(MAX_GROWTH) / max(self.degree, 1)))
        return np.asarray((high - low >= least_share * (self.high - self.low)).all(axis=1))

    def term_names(self, inputs: Sequence[str]) -> list[str]:
        names = [f"({name})" if " = " in name and self.degree > 1 else name for name in inputs]
        return [
            " × ".join(names[i] + (f"^{k}" if k > 1 else "") for i, k in term) or "intercept"
            for term in _terms(len(inputs), self.degree)
        ]

    @cached_property
    def _frame(self) -> tuple[Array, Array]:
        half = (self.high - self.low) / 2
        return self.low + half, np.where(half > 0, half, 1.0)

    def _products(self, table: Array) -> Array:
        """(rows, size), from the (degree + 1, inputs, rows) values of each input's polynomials."""
        if len(self.low) == 1:
            return table[:, 0].T
        sources, powers = _factors(len(self.low), self.degree)
        product: Array = table[powers[:, 0], sources[:, 0]]
        for position in range(1, powers.shape[1]):
            product *= table[powers[:, position], sources[:, position]]
        return product.T


def _chebyshev(u: Array, degree: int) -> Array:
    """(degree + 1, *u.shape) values of T_0, T_1, ..."""
    values, twice = np.empty((degree + 1, *u.shape)), 2 * u
    values[0], values[1:2] = 1, u
    for k in range(1, degree):
        np.subtract(twice * values[k], values[k - 1], out=values[k + 1])
    return values


@lru_cache(maxsize=64)
def _terms(inputs: int, degree: int) -> list[tuple[tuple[int, int], ...]]:
    """Each term as (input, power) pairs: x₀²·x₃ is ((0, 2), (3, 1))."""
    return [
        tuple(Counter(chosen).items())
        for total in range(degree + 1)
        for chosen in itertools.combinations_with_replacement(range(inputs), total)
    ]


@lru_cache(maxsize=64)
def _factors(inputs: int, degree: int) -> tuple[Array, Array]:
    """The terms as two (size, factors) arrays, of inputs and of powers, padded with powers of 0."""
    width = max(min(inputs, degree), 1)
    padded = np.array([term + ((0, 0),) * (width - len(term)) for term in _terms(inputs, degree)])
    return padded[..., 0], padded[..., 1]


@lru_cache(maxsize=16)
def _divisors(inputs: int, degree: int) -> tuple[Array, Array, Array]:
    """Every pair of a term and a term that divides it: the divisor, the term, and the divisor's powers."""
    position = {term: index for index, term in enumerate(_terms(inputs, degree))}
    pairs = np.array(
        [
            (position[tuple(pair for pair in zip(sources, lowered, strict=True) if pair[1])], term, *lowered)
            for term, (sources, powers) in enumerate(zip(*_factors(inputs, degree), strict=True))
            for lowered in itertools.product(*(range(power + 1) for power in powers))
        ]
    )
    return pairs[:, 0], pairs[:, 1], pairs[:, 2:]
