"""The universal code for quantised weights.

A whole number is its bit length, its lower binary digits and its sign. The lengths go under Laplace's
rule of succession, so a few weights cost about log₂ of their size each, while a great many zeros cost
almost nothing. Weights that lie on an image are counted apart by what their `neighbours` were: those
so many places back.
"""

from functools import lru_cache

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.monitor import SILENT, Monitor
from mdlgui.engine.coding.exact import bit_length
from mdlgui.engine.coding.stream import Reader, Writer, frequencies, natural_bits

LONGEST = 50
BUSIEST = 7  # neighbourhoods whose bit lengths add up to more than this are counted together


@lru_cache(maxsize=4)
def _log_factorials(digits: int) -> Array:
    """log₂ n! for n below 2^digits."""
    return np.concatenate([[0.0], np.cumsum(np.log2(np.arange(1, 1 << digits)))])


def _succession_bits(histograms: Array, symbols: int | Array) -> Array:
    """The cost of sequences with these (..., symbols) counts, which does not depend on their order."""
    slots = histograms.sum(axis=-1) + symbols - 1
    table = _log_factorials(max(int(slots.max(initial=0)).bit_length(), 12))
    bits: Array = table[slots] - table[symbols - 1] - table[histograms].sum(axis=-1)
    return bits


def integer_bits(values: Array, used: Array) -> Array:
    """(...,) lengths of `write_integers` for the first `used` (...,) of (..., n) values; the rest are 0."""
    lengths = bit_length(values).reshape(-1, values.shape[-1])
    longest = lengths.max(axis=1)
    width = int(longest.max()) + 1
    positions = lengths + width * np.arange(len(lengths))[:, None]
    histograms = np.bincount(positions.ravel(), minlength=width * len(lengths)).reshape(-1, width)
    histograms[:, 0] -= values.shape[-1] - np.broadcast_to(used, values.shape[:-1]).ravel()
    bits: Array = natural_bits(longest, 2) + _succession_bits(histograms, longest + 1) + lengths.sum(axis=1)
    return bits.reshape(values.shape[:-1])


def _around(values: Array, neighbours: tuple[int, ...]) -> Array:
    sums = np.zeros(len(values), np.int64)
    for back in neighbours:
        sums[back:] += values[: max(len(values) - back, 0)]
    return sums


def write_adaptive(writer: Writer, symbols: Array, size: int, contexts: Array) -> None:
    """(n,) symbols below `size`, each under the counts so far in its context, plus one."""
    if size < 2 or not len(symbols):
        return
    histograms = np.bincount(contexts * size + symbols, minlength=(contexts.max() + 1) * size)
    writer.count(_succession_bits(histograms.reshape(-1, size), size).sum())
    if not writer.coding:
        return
    seen = np.ones((contexts.max() + 1, size))
    for start in range(0, len(symbols), 4096):
        block, where = symbols[start : start + 4096], contexts[start : start + 4096]
        weights = np.empty((len(block), size))
        for context in np.unique(where):
            news = np.eye(size)[block[where == context]]
            weights[where == context] = seen[context] + np.cumsum(news, axis=0) - news
            seen[context] += news.sum(axis=0)
        writer.uncounted(block, frequencies(weights))


class AdaptiveReader:
    """Reads what `write_adaptive` wrote, one symbol at a time."""

    def __init__(self, reader: Reader, size: int, contexts: int) -> None:
        self.reader, self.seen = reader, np.ones((contexts, size))

    def next(self, context: int) -> int:
        seen = self.seen[context]
        symbol = self.reader.symbol(frequencies(seen)) if len(seen) > 1 else 0
        seen[symbol] += 1
        return symbol


def write_integers(writer: Writer, values: Array, neighbours: tuple[int, ...] = ()) -> None:
    """Whole numbers below 2^50 in size, in the order of `ravel`."""
    values = values.ravel().astype(np.int64)
    lengths = bit_length(values).astype(np.int64)
    longest, live = int(lengths.max(initial=0)), lengths > 0
    writer.natural(longest, 2)
    write_adaptive(writer, lengths, longest + 1, np.minimum(_around(lengths, neighbours), BUSIEST))
    leading = 1 << (lengths[live] - 1)
    writer.uniforms(np.abs(values[live]) - leading, leading)
    negative = (values[live] < 0).astype(np.int64)
    if neighbours:
        write_adaptive(writer, negative, 2, np.clip(_around(np.sign(values), neighbours)[live], -2, 2) + 2)
    else:
        writer.uniforms(negative, 2)


def read_integers(
    reader: Reader, count: int, neighbours: tuple[int, ...] = (), monitor: Monitor = SILENT
) -> Array:
    """(count,) int64."""
    source = AdaptiveReader(reader, reader.natural(2, LONGEST) + 1, BUSIEST + 1)
    found: list[int] = []
    for position in range(count):
        monitor.check()
        busy = sum(found[-back] for back in neighbours if back <= position)
        found.append(source.next(min(busy, BUSIEST)))
    lengths = np.array(found, np.int64)
    live = np.flatnonzero(lengths)
    leading = 1 << (lengths[live] - 1)
    values, signs = np.zeros((2, count), np.int64)
    values[live] = leading + reader.uniforms(leading).astype(np.int64)
    if neighbours:
        source = AdaptiveReader(reader, 2, 5)
        for position in live.tolist():
            monitor.check()
            leaning = sum(signs[position - back] for back in neighbours if back <= position)
            signs[position] = 1 - 2 * source.next(min(max(leaning, -2), 2) + 2)
    else:
        signs[live] = 1 - 2 * reader.uniforms(np.full(len(live), 2)).astype(np.int64)
    return np.asarray(values * signs)
