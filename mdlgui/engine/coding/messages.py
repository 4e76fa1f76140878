"""One model's messages: taken apart for the window, written as bytes, and read back.

    code = TwoPartCode(sender, family, fit, params, monitor)    # searches the precision
    message = code.at(code.best, monitor)                       # or any other of code.precisions
    message.parts, message.total, code.no_model_bits, message.outputs(x)

All of it can take long, so it belongs on a worker. `files.code_file.write_code` makes the file.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.errors import InputError
from mdlgui.engine.base.monitor import SILENT, Monitor
from mdlgui.engine.base.parameters import Params
from mdlgui.engine.coding.codecs.encoder import ModelEncoder
from mdlgui.engine.coding.preamble import checksum, read_preamble, target_column
from mdlgui.engine.coding.prequential.message import read_prequential, why_astray, write_prequential
from mdlgui.engine.coding.prequential.schedule import Schedule
from mdlgui.engine.coding.recipe import read_recipe
from mdlgui.engine.coding.sender import CODES, DATA_PARTS, MODEL_PARTS, SHARED_PARTS, Sender, model_and_data
from mdlgui.engine.coding.stream import Reader, Undecodable, Writer
from mdlgui.engine.coding.targets import Alphabet
from mdlgui.engine.coding.two_part import best_precision, read_two_part, write_two_part
from mdlgui.engine.data.overview import cell_text
from mdlgui.engine.data.table import Column, Kind, Table
from mdlgui.engine.fitting.family import Family
from mdlgui.engine.fitting.pipeline import Pipeline

PART_HELP = {
    "names": "The names of the target, its classes and the inputs, as far as the file's header lacks room.",
    "structure": "Which kind of model it is and its shape: a degree, a tree's splits, the inputs kept.",
    "weights": "The weights or leaf values, rounded to whole steps.",
    "noise level": "How far the targets stray from the model: σ for numbers, a gain for classes.",
    "residuals": "The targets given the rounded model: −log₂ of the probability that it gives each.",
    "digits": "The targets' range, how many decimals they were recorded with, and any digits beyond those.",
    "other rows": "Rows that the model does not use, such as test rows. They are sent with no model.",
    "order": "The block that each row goes in, where groups or the order in time decide that.",
}


@dataclass(frozen=True, eq=False)
class Length:
    """`parts` are in bits, in the order of PART_HELP. Those that cost nothing are left out."""

    parts: dict[str, float]

    @property
    def model_bits(self) -> float:
        return model_and_data(self.parts)["model"]

    @property
    def data_bits(self) -> float:
        return model_and_data(self.parts)["data"]

    @property
    def total(self) -> float:
        return self.model_bits + self.data_bits

    @property
    def own(self) -> "Length":
        """Without what every model pays alike. It is the length that a textbook speaks of."""
        return Length({name: bits for name, bits in self.parts.items() if name not in SHARED_PARTS})


def _parts(writer: Writer) -> dict[str, float]:
    return {name: writer.parts[name] for name in (*MODEL_PARTS, *DATA_PARTS) if writer.parts.get(name)}


@dataclass(frozen=True, eq=False)
class Message(Length):
    """A two-part message at one precision.

    `weights` (weights,) are the whole numbers that it sends, in units of `step`. For basis models they
    belong to the orthonormal basis; a network has a step for each layer, and this is the last one's.
    `noise` is σ in the target's units, or for classes the gain on the scores.
    """

    precision: int
    weights: Array
    step: float
    noise: float
    _outputs: Callable[[Array, Monitor], Array]

    def outputs(self, x: Array, monitor: Monitor = SILENT) -> Array:
        """The quantised model's (rows,) predictions or (rows, classes) probabilities on unscaled inputs."""
        return self._outputs(x, monitor)


@dataclass(frozen=True, eq=False)
class Encoded(Length):
    """A message as the range coder's bytes, with the checksums that its file carries."""

    stream: bytes
    inputs_checksum: int
    targets_checksum: int
    uniform_bits: float
    no_model_bits: float


def _encoded(sender: Sender, code: str, write: Callable[[Writer], object], monitor: Monitor) -> Encoded:
    if sender.counts:
        raise InputError(
            f"Each row stands for as many cases as '{sender.counts}' says, and a code's file has one "
            "target a row. To write one, give a table with a row for each case."
        )
    writer, data = Writer(coding=True, monitor=monitor), sender.data
    sender.open(writer, code)
    write(writer)
    sender.close(writer)
    checksums = checksum(data.x), checksum(target_column(data))
    return Encoded(_parts(writer), writer.finish(), *checksums, sender.uniform_bits, sender.no_model_bits)


class TwoPartCode:
    """One candidate's two-part messages. An InputError says why a candidate has none.

    Each of the `precisions` has a step √2 times finer than the one before; `best` is the one that the
    MDL criterion reports: the shortest of those that keep the fit, or with `faithful` off the shortest of
    all. `no_model_bits` goes with a message's total, and `plain_bits` with its `own`.
    """

    def __init__(
        self,
        sender: Sender,
        family: Family,
        fit: Pipeline,
        params: Params,
        monitor: Monitor,
        faithful: bool = True,
    ) -> None:
        self._sender = sender
        self._quantiser = ModelEncoder(sender, family, monitor).quantiser(fit, params)
        self.best = best_precision(sender, self._quantiser, monitor, faithful)
        self.precisions = self._quantiser.precisions
        self.uniform_bits, self.no_model_bits = sender.uniform_bits, sender.no_model_bits
        self.plain_bits = sender.plain_bits(sender.symbols)

    def at(self, precision: int, monitor: Monitor = SILENT) -> Message:
        hypothesis = self._quantiser.at(precision, monitor)
        writer = self._sender.counter(monitor)
        alphabet = self._sender.alphabet
        noise = write_two_part(writer, self._sender, self._quantiser, hypothesis)
        prepare = self._quantiser.frame.preparation.transform
        return Message(
            _parts(writer),
            precision,
            hypothesis.integers,
            hypothesis.step * alphabet.unit * alphabet.cell,
            noise * alphabet.cell,
            lambda x, monitor: alphabet.shown(hypothesis.predict(prepare(x), monitor), noise),
        )

    def encode(self, precision: int, monitor: Monitor = SILENT) -> Encoded:
        sender, quantiser, hypothesis = self._sender, self._quantiser, self._quantiser.at(precision, monitor)
        return _encoded(
            sender, "two-part", lambda writer: write_two_part(writer, sender, quantiser, hypothesis), monitor
        )


def encode_prequential(
    sender: Sender,
    family: Family,
    params: Params,
    monitor: Monitor = SILENT,
    structure_bits: float = 0.0,
    schedule: Schedule | None = None,
) -> Encoded:
    """It needs no fit to all rows. Its recipe is counted as at least `structure_bits`."""

    def write(writer: Writer) -> None:
        write_prequential([writer], sender, family, [params], monitor, schedule)
        writer.parts["structure"] = max(writer.parts["structure"], structure_bits)

    return _encoded(sender, "prequential", write, monitor)


@dataclass(frozen=True, eq=False)
class Decoded:
    """`values` (table rows,) are numbers or indices into `classes`, NaN where the message has none.

    `unsent` of those gaps are rows that a subsample left out; the others had no target.
    """

    target: str
    values: Array
    classes: tuple[str, ...]
    unsent: int = 0
    dated: bool = False

    def texts(self, rows: slice = slice(None)) -> list[str]:
        """One cell per row, empty for a gap."""
        if self.classes:
            names = _spelled(np.array(self.classes, float), "date") if self.dated else self.classes
            return [names[int(value)] if value >= 0 else "" for value in self.values[rows].tolist()]
        return _spelled(self.values[rows], "date" if self.dated else "numeric")


def _spelled(values: Array, kind: Kind) -> list[str]:
    column = Column("", kind, values)
    return [cell_text(column, value) for value in values.tolist()]


def decode(
    stream: bytes,
    version: int,
    inputs_checksum: int,
    targets_checksum: int,
    table: Table,
    monitor: Monitor = SILENT,
) -> Decoded:
    """The targets, from a message and a table that has the input columns. A target column is ignored."""
    reader, code, recipe = Reader(stream, version), CODES[0], None
    try:
        preamble = read_preamble(reader, table)
        data, values = preamble.data, preamble.column
        if checksum(data.x) != inputs_checksum:
            raise InputError(
                f"The inputs in {table.name} are not those that the code was made from. It needs the same "
                "values, with the rows and columns in the same order and read with the same options."
            )
        alphabet, code = Alphabet.read(reader, len(data.classes)), CODES[reader.uniform(len(CODES))]
        if code == "two-part":
            symbols = read_two_part(reader, data, alphabet, monitor)
        else:
            recipe = read_recipe(reader, data.rows)
            symbols = read_prequential(reader, recipe, data, alphabet, monitor)
        values[data.source_rows] = alphabet.read_rest(reader, symbols)
        reader.require(checksum(values) == targets_checksum)
    except Undecodable:
        raise InputError(
            "The targets cannot be recovered: what was decoded fails the code's checksum. "
            + (
                "The code was altered after it was written. Encode the data again."
                if code == "two-part"
                else why_astray(recipe, monitor)
            )
        ) from None
    return Decoded(data.target, values, data.classes, preamble.unsent, preamble.dated)
