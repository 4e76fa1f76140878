"""What the codes need to know of a target, be it classes or numbers.

Both are sent as whole numbers, `symbols`: class indices, or the cells of a Recording. A model's
`outputs` are then (rows, classes) scores, or (rows,) predictions counted in cells.
"""

from dataclasses import dataclass

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.coding.labels import class_frequencies, read_labels, write_labels
from mdlgui.engine.coding.recording import LARGEST, WHOLE_NUMBERS, Recording, find_recording
from mdlgui.engine.coding.residuals import read_residuals, write_residuals
from mdlgui.engine.coding.stream import RANGE_BITS, Reader, Writer


@dataclass(frozen=True)
class Alphabet:
    """`classes` is 0 for numbers."""

    classes: int
    recording: Recording = WHOLE_NUMBERS

    @staticmethod
    def of(y: Array, classes: int) -> "Alphabet":
        return Alphabet(classes) if classes else Alphabet(0, find_recording(y))

    @property
    def cell(self) -> float:
        """The width of a cell in the target's own units; 1 for classes."""
        return float(self.recording.values(np.ones(1))[0])

    def symbols(self, y: Array) -> Array:
        return y.astype(np.int64) if self.classes else self.recording.cells(y)

    def write(self, writer: Writer) -> None:
        if not self.classes:
            writer.begin("digits")
            self.recording.write(writer)

    @staticmethod
    def read(reader: Reader, classes: int) -> "Alphabet":
        return Alphabet(classes) if classes else Alphabet(0, Recording.read(reader))

    def write_given(self, writer: Writer, symbols: Array, outputs: Array) -> float:
        """The symbols under a model. Returns the noise: σ in cells, or the gain."""
        return (write_labels if self.classes else write_residuals)(writer, symbols, outputs)

    def read_given(self, reader: Reader, outputs: Array) -> Array:
        return (read_labels if self.classes else read_residuals)(reader, outputs)

    def write_range(self, writer: Writer, symbols: Array) -> range:
        """The symbols that can occur, for sending them with no model."""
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
            self.recording.write_strays(writer, y, symbols)

    def read_rest(self, reader: Reader, symbols: Array) -> Array:
        """(rows,) targets as in a Dataset."""
        return symbols if self.classes else self.recording.read_strays(reader, symbols)

    def shown(self, outputs: Array, noise: float) -> Array:
        """Outputs as predictions in the target's own units, or as class probabilities."""
        if self.classes:
            return class_frequencies(outputs, noise) / (1 << RANGE_BITS)
        return self.recording.values(outputs)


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
    alphabet = Alphabet.read(reader, classes)
    return alphabet.read_rest(reader, read_evenly(reader, rows, alphabet.read_range(reader)))
