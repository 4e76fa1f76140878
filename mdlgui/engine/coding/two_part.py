"""The two-part code: a quantised model, then the targets under that quantised model."""

import math
from collections.abc import Callable, Sequence
from functools import partial

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.errors import InputError
from mdlgui.engine.base.monitor import Monitor
from mdlgui.engine.base.parameters import Params
from mdlgui.engine.coding.codecs.basis import BasisQuantiser, read_basis, search_steps, write_structure
from mdlgui.engine.coding.codecs.bayes import BayesQuantiser, read_bayes
from mdlgui.engine.coding.codecs.encoder import ModelEncoder
from mdlgui.engine.coding.codecs.frame import Frame
from mdlgui.engine.coding.codecs.hypothesis import Hypothesis, Quantiser
from mdlgui.engine.coding.codecs.layers import LayersQuantiser, read_layers
from mdlgui.engine.coding.codecs.terms import Terms
from mdlgui.engine.coding.codecs.trees import BoostedQuantiser, TreeQuantiser, read_boosted, read_tree
from mdlgui.engine.coding.codecs.weighted import NO_CLASSES
from mdlgui.engine.coding.residuals import LEVELS
from mdlgui.engine.coding.sender import Sender, model_and_data
from mdlgui.engine.coding.stream import Reader, Writer
from mdlgui.engine.coding.targets import Alphabet
from mdlgui.engine.data.dataset import Dataset
from mdlgui.engine.fitting.pipeline import Pipeline

# A kind's place is its number in a file, so a new kind goes at the end.
KINDS: tuple[tuple[type[Quantiser], Callable[[Reader, Frame, Monitor], Array]], ...] = (
    (BasisQuantiser, read_basis),
    (LayersQuantiser, read_layers),
    (TreeQuantiser, read_tree),
    (BoostedQuantiser, read_boosted),
    (BayesQuantiser, read_bayes),
)
KIND_ORDER = 2
BATCH_VALUES = 40_000  # predictions searched together; more would not stay in the processor's cache

Length = tuple[dict[str, float], int]  # a message's parts, and its precision


def _write_kind(writer: Writer, kind: type[Quantiser], frame: Frame) -> None:
    writer.begin("structure")
    writer.natural(
        next(position for position, (base, _) in enumerate(KINDS) if issubclass(kind, base)), KIND_ORDER
    )
    frame.write(writer)


def write_two_part(writer: Writer, sender: Sender, quantiser: Quantiser, hypothesis: Hypothesis) -> float:
    """Returns the noise: σ in cells, or the gain."""
    _write_kind(writer, type(quantiser), quantiser.frame)
    hypothesis.write(writer)
    return sender.alphabet.write_given(writer, sender.symbols, hypothesis.outputs)


def read_two_part(reader: Reader, data: Dataset, alphabet: Alphabet, monitor: Monitor) -> Array:
    """(rows,) symbols."""
    _, read = KINDS[reader.natural(KIND_ORDER, len(KINDS) - 1)]
    return alphabet.read_given(reader, read(reader, Frame.read(reader, data), monitor))


def _parts(
    sender: Sender, quantiser: Quantiser, hypothesis: Hypothesis, monitor: Monitor
) -> dict[str, float]:
    writer = sender.counter(monitor)
    write_two_part(writer, sender, quantiser, hypothesis)
    return writer.parts


def _measure(
    sender: Sender, quantiser: Quantiser, monitor: Monitor, hypothesis: Hypothesis
) -> tuple[float, float]:
    bits = model_and_data(_parts(sender, quantiser, hypothesis, monitor))
    return bits["model"], bits["data"]


def best_precision(sender: Sender, quantiser: Quantiser, monitor: Monitor, faithful: bool = True) -> int:
    """Unless it is to be `faithful`, rounding may turn the model into a quite different one."""
    search = quantiser.faithful_precision if faithful else quantiser.best_precision
    return search(partial(_measure, sender, quantiser, monitor), monitor)


def two_part_lengths(
    encoder: ModelEncoder, grid: Sequence[Params], fits: Sequence[Pipeline], monitor: Monitor
) -> list[Length | InputError]:
    """The shortest message that keeps each fit, or why it has none."""
    sender, found = encoder.sender, dict[int, Length | InputError]()
    by_series: dict[tuple[Frame, Terms | None], dict[int, Terms | None]] = {}
    for position, (fit, params) in enumerate(zip(fits, grid, strict=True)):
        try:
            terms = encoder.terms(fit, params)
            by_series.setdefault((encoder.frame(fit), terms and terms.series), {})[position] = terms
        except InputError as error:
            found[position] = error
    for (frame, _), members in by_series.items():
        monitor.advance(len(found) / len(fits))
        if nested := {position: terms for position, terms in members.items() if terms}:
            encoder.basis(frame, max(nested.values(), key=lambda terms: terms.count))
        if nested and not sender.data.classes:
            positions, size = list(nested), BATCH_VALUES // sender.data.rows + 1
            for batch in (positions[start : start + size] for start in range(0, len(positions), size)):
                monitor.advance(len(found) / len(fits))
                lengths = _regression_lengths(
                    encoder, frame, [nested[at] for at in batch], [fits[at] for at in batch]
                )
                found.update(zip(batch, lengths, strict=True))
            continue
        for position in members:
            monitor.advance(len(found) / len(fits))
            try:
                quantiser = encoder.quantiser(fits[position], grid[position])
            except InputError as error:
                found[position] = error
                continue
            precision = best_precision(sender, quantiser, monitor)
            found[position] = _parts(sender, quantiser, quantiser.at(precision, monitor), monitor), precision
    return [found[position] for position in range(len(fits))]


def _regression_lengths(
    encoder: ModelEncoder, frame: Frame, terms: list[Terms], fits: list[Pipeline]
) -> list[Length]:
    """What a RegressionQuantiser for each would count, for a batch of one nest."""
    sender, structures = encoder.sender, {}
    basis = encoder.basis(frame, max(terms, key=lambda item: item.count))
    search = search_steps(basis, terms, encoder.predictions(fits), sender)
    for item in set(terms):
        writer = sender.counter()
        _write_kind(writer, BasisQuantiser, frame)
        write_structure(writer, item, frame, NO_CLASSES)
        structures[item] = writer.parts | {"noise level": math.log2(LEVELS)}
    return [
        (structures[item] | {"weights": weights, "residuals": residuals}, precision)
        for item, weights, residuals, precision in zip(
            terms,
            search.weight_bits.tolist(),
            search.residual_bits.tolist(),
            search.best.tolist(),
            strict=True,
        )
    ]
