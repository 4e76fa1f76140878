"""Whole numbers under Student's t distribution, which is the Gaussian with its σ still in doubt.

For an even number ν of degrees of freedom its distribution function needs only arithmetic and a square
root, so every machine gets the same value (Abramowitz and Stegun, 26.7.4). With u = ν / (ν + z²):

    F(z) = 1/2 + z / (2√(ν + z²)) · (1 + u/2 + (1·3)/(2·4) u² + ... ), with ν/2 terms

A number is sent by halving the range of the targets again and again, each half under its probability.
The probability outside that range is left unused. Sharing it out would shorten the file a little, but a wild
forecast would then cost no more than admitting ignorance, and the length would no longer tell models apart.
"""

from dataclasses import dataclass

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.coding.stream import Reader, Writer, frequencies
from mdlgui.engine.coding.targets import Alphabet
from mdlgui.engine.steps.step import TargetStep

MOST_FREEDOM = 30
SURPRISE = 2.0**-8  # spread evenly over the range, so that an outlier costs at most 8 bits more than no model
FLAT = 1 / 64  # over this share of the scale, the density is taken to be constant
_SERIES = np.cumprod([1.0, *((2 * j - 1) / (2 * j) for j in range(1, MOST_FREEDOM // 2))])


@dataclass(frozen=True)
class TransformedCells:
    """The cells of an Alphabet, seen through a step on the target."""

    alphabet: Alphabet
    step: TargetStep

    def of_cells(self, cells: Array) -> Array:
        return self.step.transform((cells + self.alphabet.origin) * self.alphabet.cell)

    def slope_at(self, cells: Array) -> Array:
        """How far the transformed target rises over one cell."""
        values = np.maximum(cells + self.alphabet.origin, 0.5) * self.alphabet.cell
        return np.asarray(self.alphabet.cell * np.exp(self.step.log_jacobian(values)))


@dataclass(frozen=True, eq=False)
class Forecast:
    """For some models: (models, rows) `location` and `scale` in cells, and (models, 1) even `freedom`.

    With a transformed `target` they are on its scale. A cell's probability is that between its transformed
    edges, so the bits are still those of the targets as the file has them.
    """

    location: Array
    scale: Array
    freedom: Array
    possible: range
    target: TransformedCells | None = None

    def scale_at(self, cells: Array) -> Array:
        """(models, rows): the scale in cells, near these (rows,) cells."""
        return self.scale if self.target is None else self.scale / self.target.slope_at(cells)

    def _below(self, edges: Array) -> Array:
        z = ((edges if self.target is None else self.target.of_cells(edges)) - self.location) / self.scale
        total = self.freedom + z * z
        u, series = self.freedom / total, np.zeros(z.shape)
        for term in reversed(range(int(self.freedom.max()) // 2)):
            series = series * u + _SERIES[term] * (2 * term < self.freedom)
        return np.asarray(0.5 + z / (2 * np.sqrt(total)) * series)

    def probability(self, start: Array, stop: Array) -> Array:
        """(models, rows): of the cells from `start` up to but not including `stop`."""
        forecast = np.maximum(self._below(stop - 0.5) - self._below(start - 0.5), 0)
        return np.asarray((1 - SURPRISE) * forecast + SURPRISE * (stop - start) / len(self.possible))

    def bits(self, cells: Array) -> Array:
        """(models,) what sending the (rows,) cells costs."""
        reach = np.floor(self.scale_at(cells) * FLAT / 2)
        share = self.probability(cells - reach, cells + reach + 1) / (2 * reach + 1)
        return np.asarray(-np.log2(share).sum(axis=1))


class _Bisection:
    """Each row's interval of cells, from the whole range down to where the one model's density is flat."""

    def __init__(self, forecast: Forecast) -> None:
        self.forecast, rows = forecast, forecast.location.shape[1]
        self.start = np.full(rows, forecast.possible.start, np.int64)
        self.stop = np.full(rows, forecast.possible.stop, np.int64)
        inside = np.minimum(forecast.probability(self.start, self.stop)[0], 1)
        self.inside_or_not = frequencies(np.column_stack([inside, 1 - inside]))

    @property
    def open(self) -> Array:
        """(rows,) bool: the intervals that are still to be halved."""
        return np.asarray(
            self.stop - self.start > np.maximum(self.forecast.scale_at(self.start)[0] * FLAT, 1)
        )

    @property
    def middle(self) -> Array:
        return np.asarray((self.start + self.stop) // 2)

    def halves(self) -> Array:
        """(open rows, 2) frequencies."""
        lower = self.forecast.probability(self.start, self.middle)[0]
        upper = self.forecast.probability(self.middle, self.stop)[0]
        return frequencies(np.column_stack([lower, upper])[self.open])

    def narrow(self, upper: Array) -> None:
        """To the upper or the lower half, for each open row."""
        rows, middle = np.flatnonzero(self.open), self.middle
        self.start[rows[upper]] = middle[rows[upper]]
        self.stop[rows[~upper]] = middle[rows[~upper]]


def write_cells(writer: Writer, cells: Array, forecast: Forecast) -> None:
    """Under the Forecast of one model. The caller counts the bits."""
    intervals = _Bisection(forecast)
    writer.uncounted(np.zeros(len(cells), int), intervals.inside_or_not)
    while intervals.open.any():
        upper = (cells >= intervals.middle)[intervals.open]
        writer.uncounted(upper, intervals.halves())
        intervals.narrow(upper)
    writer.uncounted_uniforms(cells - intervals.start, intervals.stop - intervals.start)


def read_cells(reader: Reader, forecast: Forecast) -> Array:
    intervals = _Bisection(forecast)
    reader.require(not reader.symbols(intervals.inside_or_not).any())
    while intervals.open.any():
        intervals.narrow(reader.symbols(intervals.halves()).astype(bool))
    return np.asarray(intervals.start + reader.uniforms(intervals.stop - intervals.start).astype(np.int64))
