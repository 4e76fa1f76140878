"""What the codes need to know of a target, be it classes or numbers.

Both are sent as whole numbers, `symbols`: class indices, or the cells of a Recording, counted from the
middle of the targets' range. A model's `outputs` are (rows, classes) scores, or (rows,) predictions in
eighths of that range. So nothing that a model sends depends on the target's zero or on its unit.
"""

from dataclasses import dataclass, replace

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.coding.labels import class_frequencies, read_labels, write_labels
from mdlgui.engine.coding.recording import LARGEST, WHOLE_NUMBERS, Recording, find_recording
from mdlgui.engine.coding.residuals import bounded, read_residuals, write_residuals
from mdlgui.engine.coding.stream import RANGE_BITS, Reader, Writer, zigzag


@dataclass(frozen=True)
class Alphabet:
    """`classes` is 0 for numbers. `cells` is the range of the targets' cells, once it is known."""

    classes: int
    recording: Recording = WHOLE_NUMBERS
    cells: range | None = None

    @staticmethod
    def of(y: Array, classes: int) -> "Alphabet":
        return Alphabet(classes) if classes else Alphabet(0, find_recording(y))

    @property
    def cell(self) -> float:
        """The width of a cell in the target's own units; 1 for classes."""
        return float(self.recording.values(np.ones(1))[0])

    def spanning(self, y: Array) -> "Alphabet":
        """The same, but with the range of these targets."""
        if self.classes:
            return self
        cells = self.recording.cells(y)
        return replace(self, cells=range(int(cells.min()), int(cells.max()) + 1))

    @property
    def origin(self) -> int:
        """The cell whose symbol is 0."""
        return (self.cells[0] + self.cells[-1]) // 2 if self.cells else 0

    @property
    def unit(self) -> float:
        """The cells in one unit of a model's outputs."""
        return max(len(self.cells) - 1, 1) / 8 if self.cells else 1.0

    @property
    def possible(self) -> range:
        """The symbols that can occur."""
        if not self.cells:
            return range(self.classes)
        return range(self.cells.start - self.origin, self.cells.stop - self.origin)

    def symbols(self, y: Array) -> Array:
        return y.astype(np.int64) if self.classes else self.recording.cells(y) - self.origin

    def values(self, symbols: Array) -> Array:
        """Targets as in a Dataset, but for any digits beyond the cells."""
        return symbols if self.classes else self.recording.values(symbols + self.origin)

    def in_cells(self, predictions: Array) -> Array:
        """From the target's own units to the scale of the symbols."""
        with np.errstate(over="ignore"):
            return predictions / self.cell - self.origin

    def as_outputs(self, predictions: Array) -> Array:
        """From the target's own units."""
        return bounded(self.in_cells(predictions)) / self.unit

    def write(self, writer: Writer) -> None:
        if self.cells:
            writer.begin("digits")
            self.recording.write(writer)
            writer.large(zigzag(self.cells[0]))
            writer.large(len(self.cells) - 1)

    @staticmethod
    def read(reader: Reader, classes: int) -> "Alphabet":
        if classes:
            return Alphabet(classes)
        recording = Recording.read(reader)
        if reader.version == 1:  # it counts from 0, in cells
            return Alphabet(0, recording)
        folded, span = reader.large(), reader.large()
        low = -(folded + 1) // 2 if folded % 2 else folded // 2
        reader.require(-LARGEST <= low <= low + span <= LARGEST)
        return Alphabet(0, recording, range(low, low + span + 1))

    def write_given(self, writer: Writer, symbols: Array, outputs: Array) -> float:
        """The symbols under a model. Returns the noise: σ in cells, or the gain."""
        if self.classes:
            return write_labels(writer, symbols, outputs)
        return write_residuals(writer, symbols, outputs * self.unit)

    def read_given(self, reader: Reader, outputs: Array) -> Array:
        return read_labels(reader, outputs) if self.classes else read_residuals(reader, outputs * self.unit)

    def write_range(self, writer: Writer, symbols: Array) -> range:
        """The symbols that can occur, where the Alphabet lacks its `cells`."""
        if self.classes:
            return range(self.classes)
        low, high = int(symbols.min()), int(symbols.max())
        writer.signed(low, 6)
        writer.natural(high - low, 6)
        return range(low, high + 1)

    def read_range(self, reader: Reader) -> range:
        if self.classes:
            return range(self.classes)
        low = reader.signed(6, LARGEST)
        return range(low, low + reader.natural(6, LARGEST - low) + 1)

    def write_rest(self, writer: Writer, y: Array, symbols: Array) -> None:
        """Whatever the symbols leave open."""
        if not self.classes:
            writer.begin("digits")
            self.recording.write_strays(writer, y, symbols + self.origin)

    def read_rest(self, reader: Reader, symbols: Array) -> Array:
        """(rows,) targets as in a Dataset."""
        return symbols if self.classes else self.recording.read_strays(reader, symbols + self.origin)

    def shown(self, outputs: Array, noise: float) -> Array:
        """Outputs as predictions in the target's own units, or as class probabilities."""
        if self.classes:
            return class_frequencies(outputs, noise) / (1 << RANGE_BITS)
        return self.values(outputs * self.unit)


def write_evenly(writer: Writer, symbols: Array, possible: range) -> None:
    writer.uniforms(symbols - possible.start, len(possible))


def read_evenly(reader: Reader, rows: int, possible: range) -> Array:
    return reader.uniforms(np.full(rows, len(possible))).astype(np.int64) + possible.start


def write_plain(writer: Writer, y: Array, alphabet: Alphabet) -> None:
    """(rows,) targets with no model, in the current part: every class or cell in range is as likely."""
    symbols = alphabet.symbols(y)
    if not alphabet.classes:
        alphabet.recording.write(writer)
    write_evenly(writer, symbols, alphabet.write_range(writer, symbols))
    if not alphabet.classes:
        alphabet.recording.write_strays(writer, y, symbols)


def read_plain(reader: Reader, rows: int, classes: int) -> Array:
    alphabet = Alphabet(classes) if classes else Alphabet(0, Recording.read(reader))
    return alphabet.read_rest(reader, read_evenly(reader, rows, alphabet.read_range(reader)))
