"""B-splines: small overlapping hills from which every smooth piecewise polynomial can be built.

Evenly spaced knots cut an input's range into intervals. A B-spline of degree d is a polynomial in each
interval and is zero outside d + 1 of them, so one weight moves the curve only nearby. Degree 0 is a box,
and each further degree blends two neighbours of the degree below (de Boor, A Practical Guide to Splines).
"""

from dataclasses import dataclass

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.storable import storable
from mdlgui.engine.models.regression.bases.additive import AdditiveBasis

ON_A_KNOT = 1e-9  # in intervals. A value on a knot belongs to the step above it, however it was rounded


def b_splines(u: Array, intervals: int, degree: int) -> Array:
    """(rows, intervals + degree, inputs) values, for u of shape (rows, 1, inputs). Level outside [0, 1].

    A two-part code relies on this giving the same bits everywhere, so it uses only + − × and ÷.
    """
    position = np.clip(u, 0, 1) * intervals
    interval = np.minimum(np.floor(position + ON_A_KNOT), intervals - 1)
    within = position - interval

    nonzero = [np.ones_like(within)]
    for order in range(1, degree + 1):
        below = [0.0, *nonzero, 0.0]
        nonzero = [
            ((within + (order - j)) * below[j] + ((j + 1) - within) * below[j + 1]) / order
            for j in range(order + 1)
        ]

    rows, count, inputs = len(u), intervals + degree, u.shape[2]
    first = (np.arange(rows)[:, None, None] * count + interval.astype(np.intp)) * inputs + np.arange(inputs)
    values = np.zeros(rows * count * inputs)
    for j, heights in enumerate(nonzero):
        values[j * inputs :][first] = heights
    return values.reshape(rows, count, inputs)


@storable("spline-basis")
@dataclass(frozen=True, eq=False)
class BSplines(AdditiveBasis):
    """`width` is the gap between two knots, and `count` is the number of intervals plus the degree."""

    @property
    def intervals(self) -> int:
        return round(1 / self.width)

    @property
    def degree(self) -> int:
        return self.count - self.intervals

    def _cells(self) -> int:
        return self.intervals

    def _curves(self, u: Array) -> Array:
        return b_splines(u, self.intervals, self.degree)

    def _slopes(self, u: Array) -> Array:
        """The difference of two neighbours of the degree below. A step is level between its jumps."""
        if self.degree == 0:
            return np.zeros_like(self._curves(u))
        below = np.pad(b_splines(u, self.intervals, self.degree - 1), ((0, 0), (1, 1), (0, 0)))
        return np.asarray(-np.diff(below, axis=1) * self.intervals)

    def _curve_name(self, index: int) -> str:
        return f"{'spline' if self.degree else 'step'} {index + 1}"
