"""The terms of a model that is linear in its weights, as its receiver computes them."""

import math
from dataclasses import dataclass, replace
from typing import Literal, TypeAlias

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.monitor import Monitor
from mdlgui.engine.coding.codecs.frame import Frame
from mdlgui.engine.coding.exact import cos_turns, exp, total
from mdlgui.engine.coding.stream import Reader, Writer
from mdlgui.engine.models.regression.bases.b_splines import b_splines
from mdlgui.engine.models.regression.bases.powers import PolynomialBasis

Curve: TypeAlias = Literal["powers", "bumps", "steps", "waves", "splines"]
# The file format has room for these four. A message announces splines as "no bumps", which no model has.
CURVES: tuple[Curve, ...] = ("powers", "bumps", "steps", "waves")
MOST_VALUES = 200_000_000  # in a design of (terms, rows)
BLOCK_VALUES = 1 << 17
SORTING_ROWS = 512
GOLDEN = 0.6180339887498949  # its multiples give every row a different weight


@dataclass(frozen=True)
class Terms:
    """`count` is the degree, or the number of curves along each input; `width` 0 is the usual one.

    The constant comes first. `support` lists the other terms that a sparse model uses; None is all.
    `degree` is that of the pieces of splines.
    """

    curve: Curve
    count: int
    width: float = 0.0
    support: tuple[int, ...] | None = None
    degree: int = 0

    @property
    def series(self) -> "Terms":
        """Of two with the same series, the smaller is the first terms of the larger."""
        nested = self.support is None and self.curve in ("powers", "waves")
        return Terms(self.curve, 0, self.width, degree=self.degree) if nested else self

    def full_size(self, frame: Frame) -> int:
        columns = len(frame.columns)
        if self.curve == "powers":
            return math.comb(columns + self.count, self.count)
        curved = int((frame.columns.level < 0).sum())
        return 1 + columns - curved + self.count * curved

    def size(self, frame: Frame) -> int:
        return self.full_size(frame) if self.support is None else 1 + len(self.support)

    def design(self, frame: Frame, x: Array, monitor: Monitor) -> Array:
        """(terms, rows) for prepared inputs; within [−1, 1] on the Frame's own rows."""
        low, high = frame.x.min(axis=0).astype(float), frame.x.max(axis=0).astype(float)
        order = self._order(frame, low, high)
        design, step = np.empty((self.size(frame), len(x))), BLOCK_VALUES // self.full_size(frame) + 64
        for start in range(0, len(x), step):
            monitor.check()
            rows = slice(start, start + step)
            design[:, rows] = self._block(frame, x[rows].astype(float), low, high)[order]
        return design

    def _order(self, frame: Frame, low: Array, high: Array) -> Array | slice:
        """Terms of one degree are sorted by their values, so the order of the columns changes no length."""
        columns, size = len(low), self.full_size(frame)
        if frame.version == 1 or columns == 1:
            return slice(None)
        if self.curve == "powers":
            ends = [math.comb(columns + degree, degree) for degree in range(self.count + 1)]
        else:
            curved = int((frame.columns.level < 0).sum())
            ends = [1, *(size - curved * later for later in range(self.count, -1, -1))]
        degrees = np.searchsorted(
            ends, np.arange(size) if self.support is None else [0, *self.support], "right"
        )
        sample = self._block(frame, frame.x[:SORTING_ROWS].astype(float), low, high)
        fingerprints = total(sample * (np.arange(1, sample.shape[1] + 1) * GOLDEN % 1))
        return np.lexsort((fingerprints, degrees))

    def _block(self, frame: Frame, x: Array, low: Array, high: Array) -> Array:
        if self.curve != "powers":
            curved = frame.columns.level < 0
            along = ((x - low) / np.where(high > low, high - low, 1.0)).T[curved]
            design = np.vstack([np.ones(len(x)), x.T[~curved], self._curves(along).reshape(-1, len(x))])
        elif self.support is None:
            design = PolynomialBasis(low, high, self.count).design(x).T
        else:  # a zero weight belongs to a plain power, not to a Chebyshev polynomial
            reach = np.maximum(high, -low)
            design = PolynomialBasis(low, high, self.count).functions(x / np.where(reach > 0, reach, 1.0)).T
        return design if self.support is None else design[[0, *self.support]]

    def _curves(self, along: Array) -> Array:
        """(count, inputs, rows), for (inputs, rows) with their ranges mapped to [0, 1]."""
        if self.curve == "splines":
            return b_splines(along.T[:, None], self.count - self.degree, self.degree).transpose(1, 2, 0)
        index = np.arange(self.count)[:, None, None]
        if self.curve == "waves":
            return cos_turns(along * (index // 2 + 1) / (self.width or 1.0) - (1 - index % 2) / 4)
        gap = 1 / (self.count - 1) if self.count > 1 else 0.5
        away = along - (index * gap if self.count > 1 else np.full_like(index, 0.5, float))
        if self.curve == "bumps":
            return exp(-np.square(away / (self.width or gap)) / 2)
        return np.asarray(1 / (1 + exp(-away / (self.width or gap / 2))))


def write_terms(writer: Writer, terms: Terms, frame: Frame) -> None:
    if terms.curve == "splines":
        writer.uniform(CURVES.index("bumps"), len(CURVES))
        writer.natural(0)
        writer.natural(terms.degree, 2)
        writer.natural(terms.count - terms.degree - 1, 1)
    elif terms.curve == "powers":  # one bit more for each degree, so each is half as likely as the last
        writer.uniform(CURVES.index("powers"), len(CURVES))
        for degree in range(terms.count + 1):
            writer.flag(degree < terms.count)
    else:
        writer.uniform(CURVES.index(terms.curve), len(CURVES))
        writer.natural(terms.count)
    if terms.curve not in ("powers", "splines"):
        writer.flag(terms.width > 0)
        if terms.width:
            writer.decimal(terms.width)
    writer.flag(terms.support is not None)
    if terms.support is not None:
        writer.subset(np.isin(np.arange(1, terms.full_size(frame)), terms.support))


def _read_degree(reader: Reader) -> int:
    degree = 0
    while reader.flag():
        degree += 1
        reader.require(degree <= 1000)
    return degree


def read_terms(reader: Reader, frame: Frame) -> Terms:
    curve = CURVES[reader.uniform(len(CURVES))]
    count = _read_degree(reader) if curve == "powers" and reader.version > 1 else reader.natural(most=1000)
    if (curve, count) == ("bumps", 0):
        degree, intervals = reader.natural(2, most=9), 1 + reader.natural(1, most=1000)
        terms = Terms("splines", intervals + degree, degree=degree)
    else:
        terms = Terms(curve, count, reader.decimal() if curve != "powers" and reader.flag() else 0.0)
    reader.require(terms.full_size(frame) * frame.data.rows <= MOST_VALUES)
    if not reader.flag():
        return terms
    return replace(
        terms, support=tuple((1 + np.flatnonzero(reader.subset(terms.full_size(frame) - 1))).tolist())
    )
