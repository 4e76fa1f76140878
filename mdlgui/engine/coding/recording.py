"""The precision that a column of numbers was recorded with.

Values such as 18.5, 21 and 9.5 are whole multiples of 5/10¹, so they are the cells 37, 42 and 19. A
model predicts the cell, which keeps an exact fit from costing −∞ bits. A stray value between two cells,
such as 1/3, is sent as its nearest cell and then as its place among all the float64 values in that cell.
"""

from dataclasses import dataclass

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.coding.stream import Reader, Writer

LARGEST = 1 << 50  # multiples up to here, and the edges half-way between them, are exact in float64
MOST_DECIMALS = 300


@dataclass(frozen=True)
class Recording:
    """Cell j stands for j · multiple / 10^decimals."""

    decimals: int
    multiple: int = 1

    @property
    def last_cell(self) -> int:
        """It and its negative reach to infinity."""
        return LARGEST // self.multiple

    def values(self, cells: Array) -> Array:
        """One correctly rounded division gives the very number that reading its decimals gives."""
        power, scaled = float(10 ** abs(self.decimals)), cells * float(self.multiple)
        return scaled / power if self.decimals >= 0 else scaled * power

    def in_cells(self, values: Array) -> Array:
        with np.errstate(over="ignore"):
            return np.clip(values / self.values(np.ones(1)), -self.last_cell, self.last_cell)

    def cells(self, values: Array) -> Array:
        """(n,) int64: the cell that holds each value."""
        cells = np.rint(self.in_cells(values)).astype(np.int64)
        cells -= values < self._lower_edges(cells)
        cells += values >= self._lower_edges(cells + 1)
        return cells

    def _lower_edges(self, cells: Array) -> Array:
        edges = self.values(cells - 0.5)
        return np.where(cells <= -self.last_cell, -np.inf, np.where(cells > self.last_cell, np.inf, edges))

    def _floats_in(self, cells: Array) -> tuple[Array, Array]:
        """The rank of each cell's first float64 value, and how many it holds."""
        first = _rank(self._lower_edges(cells))
        return first, _rank(self._lower_edges(cells + 1)) - first

    def write(self, writer: Writer) -> None:
        writer.signed(self.decimals, 2)
        writer.natural(self.multiple - 1)

    @staticmethod
    def read(reader: Reader) -> "Recording":
        return Recording(reader.signed(2, MOST_DECIMALS), reader.natural(most=LARGEST - 1) + 1)

    def write_strays(self, writer: Writer, values: Array, cells: Array) -> None:
        """What the receiver of `cells` still lacks to know `values`."""
        stray = self.values(cells) != values
        writer.subset(stray)
        if stray.any():
            first, count = self._floats_in(cells[stray])
            writer.uniforms(_rank(values[stray]) - first, count)

    def read_strays(self, reader: Reader, cells: Array) -> Array:
        """(n,) the values."""
        values, stray = self.values(cells), reader.subset(len(cells))
        first, count = self._floats_in(cells[stray])
        reader.require(count.all())
        ranks = (first + reader.uniforms(count) - _MIDDLE).view(np.int64)
        values[stray] = np.copysign(np.abs(ranks).view(np.float64), ranks)
        return values


WHOLE_NUMBERS = Recording(0)
_MIDDLE = np.uint64(1 << 63)


def _rank(values: Array) -> Array:
    """uint64 places in the ascending list of all float64 values."""
    sizes = np.abs(values).view(np.int64)
    ranks: Array = np.where(values < 0, -sizes, sizes).view(np.uint64) + _MIDDLE
    return ranks


def find_recording(values: Array) -> Recording:
    """The one that sends (n,) values in the fewest bits, of those that fit at least half of them."""
    sizes = np.sort(np.abs(values[values != 0]))
    if not len(sizes):
        return WHOLE_NUMBERS
    digits = int(np.floor(np.log10(sizes[(len(sizes) - 1) * 9 // 10]))) + 1
    finest = min(15 - digits, MOST_DECIMALS)
    options: list[tuple[float, Recording]] = []
    for decimals in range(min(max(-digits, min(0, finest - 15) if finest < 0 else 0), finest), finest + 1):
        recording = Recording(decimals)
        cells = np.rint(recording.in_cells(values))
        fitting = recording.values(cells) == values
        if 2 * fitting.sum() >= len(values) and cells[fitting].any():
            recording = Recording(decimals, int(np.gcd.reduce(cells[fitting].astype(np.int64))))
            if fitting.all() and not options:
                return recording
        elif decimals < finest:
            continue
        options.append((_rough_bits(recording, values), recording))
        if fitting.all():
            break
    return min(options, key=lambda option: option[0])[1]


def _rough_bits(recording: Recording, values: Array) -> float:
    """Up to a constant: narrower cells cost every row more, and wider ones cost the strays."""
    writer = Writer()
    recording.write_strays(writer, values, recording.cells(values))
    return writer.bits - len(values) * float(np.log2(recording.values(np.ones(1))[0]))
