"""What the messages about one Dataset share, whichever code and model they use."""

import math
from collections.abc import Mapping
from functools import cached_property

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.monitor import SILENT, Monitor
from mdlgui.engine.coding.integers import write_adaptive
from mdlgui.engine.coding.preamble import in_table_order, write_preamble
from mdlgui.engine.coding.residuals import write_residuals
from mdlgui.engine.coding.stream import Writer
from mdlgui.engine.coding.targets import Alphabet
from mdlgui.engine.data.dataset import Dataset
from mdlgui.engine.experiment import Experiment

CODES = ("two-part", "prequential")
MODEL_PARTS = ("names", "structure", "weights", "noise level")
DATA_PARTS = ("residuals", "digits", "other rows", "order")
SHARED_PARTS = ("names", "digits", "other rows", "order")  # every model pays them alike


def model_and_data(parts: Mapping[str, float]) -> dict[str, float]:
    """The named parts, added up as 'model' and 'data'."""
    return {
        "model": sum(parts.get(name, 0.0) for name in MODEL_PARTS),
        "data": sum(parts.get(name, 0.0) for name in DATA_PARTS),
    }


class Sender:
    """A message is its opening, then what one of the CODES sends, then its closing."""

    def __init__(self, experiment: Experiment, data: Dataset) -> None:
        self.data = in_table_order(data)
        self.scale = experiment.scale or "standard"
        self.seed, self.counts = experiment.seed, experiment.counts
        self.alphabet = Alphabet.of(self.data.y, len(data.classes)).spanning(self.data.y)
        self.symbols = self.alphabet.symbols(self.data.y)

    def open(self, writer: Writer, code: str) -> None:
        write_preamble(writer, self.data, self.seed)
        self.alphabet.write(writer)
        writer.begin("structure")
        writer.uniform(CODES.index(code), len(CODES))

    def close(self, writer: Writer) -> None:
        self.alphabet.write_rest(writer, self.data.y, self.symbols)

    def counter(self, monitor: Monitor = SILENT) -> Writer:
        """A Writer that only counts, and holds the opening and the closing already."""
        writer = Writer(monitor=monitor)
        writer.parts.update(self._frame_parts)
        writer.begin("structure")
        return writer

    @cached_property
    def _frame_parts(self) -> dict[str, float]:
        writer = Writer()
        self.open(writer, CODES[0])
        self.close(writer)
        return writer.parts

    @cached_property
    def uniform_bits(self) -> float:
        """The targets with no model: every class, or every cell from lowest to highest, is as likely."""
        return self.data.rows * math.log2(len(self.alphabet.possible)) + self._frame_parts.get("digits", 0.0)

    @cached_property
    def no_model_bits(self) -> float:
        """The number to hold a file's total against: a whole message that makes no use of the inputs."""
        return self.plain_bits(self.symbols) + sum(self._frame_parts.get(name, 0.0) for name in SHARED_PARTS)

    def plain_bits(self, symbols: Array) -> float:
        """These targets with no model, and nothing else.

        Classes go under their shares, and numbers under their mean and spread. Otherwise a useless model
        would get the credit for noticing that one class is rare, or that few targets are extreme.
        """
        writer, rows, possible = Writer(), len(symbols), self.alphabet.possible
        if self.alphabet.classes:
            write_adaptive(writer, symbols, self.alphabet.classes, np.zeros(rows, int))
            return min(rows * math.log2(len(possible)), writer.bits)
        # The mean is named among points of the range that lie three of its standard errors apart.
        points = math.ceil(len(possible) / max(3 * float(symbols.std()) / math.sqrt(rows), 1))
        step = len(possible) / points
        mean = possible.start + step * round((float(symbols.mean()) - possible.start) / step)
        write_residuals(writer, symbols, np.full(rows, mean))
        return math.log2(points + 1) + writer.bits
