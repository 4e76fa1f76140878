"""The stream that a message is written to and read from: constriction's range coder, with a count of bits.

Each method of `Writer` has its mirror image in `Reader`. A Writer without a coder only counts, so the
bits that a criterion shows and the bits in a file come from the same lines.
"""

import math
import string
from collections.abc import Iterator
from typing import Any

import constriction
import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.monitor import SILENT, Monitor
from mdlgui.engine.coding.exact import bit_length

# Of the format that a Writer writes; a Reader reads every one up to it. Version 3 only adds to 2: readings,
# schedules and new parameters, which a reader of 2 would take for an altered code.
VERSION = 3
RANGE_BITS = 24  # constriction's probabilities are multiples of 2^−24
DIGIT_BITS = 10  # a large uniform number goes in digits of this size, which the coder spreads evenly
LONGEST_TEXT = 1 << 20

_models = constriction.stream.model


class Undecodable(Exception):
    """The stream holds something that no encoder writes."""


def frequencies(weights: Array) -> Array:
    """(..., symbols) weights as whole numbers of at least 1 that add up to 2^24 along the last axis."""
    spare = (1 << RANGE_BITS) - weights.shape[-1]
    edges = np.cumsum(weights, axis=-1, dtype=float)
    edges = np.floor(edges / edges[..., -1:] * spare)
    edges[..., 1:] -= edges[..., :-1].copy()
    counts: Array = edges + 1
    return counts


def symbol_bits(counts: Array) -> Array:
    bits: Array = RANGE_BITS - np.log2(counts)
    return bits


def natural_bits(values: Array, order: int = 0) -> Array:
    """The length of `Writer.natural`."""
    return np.asarray(2 * bit_length((values >> order) + 1) - 1 + order)


def zigzag(values: Any) -> Any:
    """0, −1, 1, −2, ... as 0, 1, 2, 3, ..."""
    return 2 * abs(values) - (values < 0)


def three_digits(value: float) -> float:
    return float(f"{value:.2e}")


def _letter_weights() -> Array:
    weights = np.ones(256)
    for letters, weight in (
        (string.ascii_uppercase + string.digits, 16),
        (string.ascii_lowercase + " _-", 64),
        ("cdlmpu", 160),
        ("aeinorst", 320),
    ):
        weights[list(letters.encode())] = weight
    return weights


_LETTERS = frequencies(_letter_weights())


def _categorical(counts: Array) -> tuple[Any, ...]:
    """The coder adds 1 to each weight and has nothing left to round, so it uses exactly `counts`."""
    if counts.ndim == 1:
        return (_models.Categorical(counts - 1, perfect=False),)
    return _models.Categorical(perfect=False), counts - 1


def _digits(sizes: Array) -> Iterator[tuple[Array, Array, Array]]:
    """Numbers below uint64 `sizes`, top digit first: (which numbers have it, its shift, its size)."""
    last = sizes - np.uint64(1)
    shift = np.maximum(bit_length(last.astype(float)) - DIGIT_BITS, 0).astype(np.uint64)
    radix = (last >> shift) + np.uint64(1)
    while (used := radix > 1).any():
        yield used, shift[used], radix[used]
        width = np.minimum(shift, np.uint64(DIGIT_BITS))
        shift, radix = shift - width, np.uint64(1) << width


class Writer:
    """`parts` holds the bits so far, under the name that `begin` gave last.

    Every count checks the `monitor`, so that Stop can end a long message.
    """

    def __init__(self, coding: bool = False, monitor: Monitor = SILENT) -> None:
        self.monitor = monitor
        self.parts: dict[str, float] = {}
        self._part = ""
        self._coder = constriction.stream.queue.RangeEncoder() if coding else None

    @property
    def coding(self) -> bool:
        return self._coder is not None

    @property
    def bits(self) -> float:
        return sum(self.parts.values())

    def begin(self, part: str) -> None:
        self._part = part

    def count(self, bits: float) -> None:
        self.monitor.check()
        self.parts[self._part] = self.parts.get(self._part, 0.0) + float(bits)

    def finish(self) -> bytes:
        assert self._coder is not None
        return bytes(self._coder.get_compressed().astype("<u4").tobytes())

    def symbols(self, symbols: Array, counts: Array) -> None:
        """(n,) symbols under `frequencies`: (symbols,) for all of them, or (n, symbols) for each."""
        given = counts[symbols] if counts.ndim == 1 else counts[np.arange(len(symbols)), symbols]
        self.count(symbol_bits(given).sum())
        self.uncounted(symbols, counts)

    def uncounted(self, symbols: Array, counts: Array) -> None:
        """As `symbols`, for a caller that has a quicker way to count them."""
        if self._coder is not None and len(symbols):
            self._coder.encode(symbols.astype(np.int32), *_categorical(counts))

    def uniforms(self, values: Array, sizes: int | Array) -> None:
        """(n,) whole numbers, each from 0 up to but not including its size."""
        sizes = np.broadcast_to(np.asarray(sizes, np.uint64), values.shape)
        self.count(np.log2(sizes.astype(float)).sum())
        self.uncounted_uniforms(values, sizes)

    def uncounted_uniforms(self, values: Array, sizes: Array) -> None:
        if self._coder is not None:
            rest = values.astype(np.uint64)
            for used, shift, radix in _digits(sizes.astype(np.uint64)):
                digit = rest[used] >> shift
                rest[used] -= digit << shift
                self._coder.encode(digit.astype(np.int32), _models.Uniform(), radix.astype(np.int32))

    def uniform(self, value: int, size: int) -> None:
        assert 0 <= value < size
        if self._coder is None:
            self.count(math.log2(size))
        else:
            self.uniforms(np.array([value], np.uint64), size)

    def flag(self, value: bool) -> None:
        self.uniform(int(value), 2)

    def natural(self, value: int, order: int = 0) -> None:
        """Any number from 0 up, in the exponential Golomb code. Order 0 is Elias's gamma code."""
        shifted = int(value) + (1 << order)
        length = shifted.bit_length() - 1
        if self._coder is None:
            self.count(length - order + 1)
        else:
            for position in range(order, length + 1):
                self.flag(position < length)
        self.uniform(shifted - (1 << length), 1 << length)

    def signed(self, value: int, order: int = 0) -> None:
        self.natural(zigzag(int(value)), order)

    def large(self, value: int) -> None:
        """A number from 0 to 2^60 that may well be large: its bit length, and then its lower digits."""
        length = value.bit_length()
        self.natural(length, 3)
        if length:
            self.uniform(value - (1 << length - 1), 1 << length - 1)

    def decimal(self, value: float) -> None:
        """A number above 0, as `three_digits` rounds it. Round numbers cost as much as others."""
        digits, _, exponent = f"{value:.2e}".replace(".", "").partition("e")
        self.uniform(int(digits) - 100, 900)
        self.signed(int(exponent), 4)

    def subset(self, members: Array) -> None:
        """(n,) bool: how many are in, then each under that share."""
        inside, size = int(members.sum()), len(members)
        self.flag(2 * inside > size)
        self.natural(min(inside, size - inside))
        if 0 < inside < size:
            self.symbols(members.astype(int), frequencies(np.array([size - inside, inside])))

    def text(self, text: str) -> None:
        letters = np.frombuffer(text.encode(), np.uint8)
        self.natural(len(letters), 2)
        self.symbols(letters, _LETTERS)


class Reader:
    def __init__(self, words: bytes, version: int = VERSION) -> None:
        self.version = version
        self._coder = constriction.stream.queue.RangeDecoder(np.frombuffer(words, "<u4").astype(np.uint32))

    def require(self, condition: object) -> None:
        if not condition:
            raise Undecodable

    def _decode(self, *arguments: Any) -> Any:
        try:
            return self._coder.decode(*arguments)
        except (AssertionError, ValueError) as error:
            raise Undecodable from error

    def symbol(self, counts: Array) -> int:
        return int(self._decode(*_categorical(counts)))

    def symbols(self, counts: Array, amount: int = 0) -> Array:
        """One per row of (n, symbols) counts, or else `amount` of them."""
        extra = (amount,) if counts.ndim == 1 else ()
        return np.asarray(self._decode(*_categorical(counts), *extra), np.int64)

    def uniforms(self, sizes: Array) -> Array:
        """(n,) uint64."""
        sizes = sizes.astype(np.uint64)
        values = np.zeros(len(sizes), np.uint64)
        for used, shift, radix in _digits(sizes):
            values[used] += self._decode(_models.Uniform(), radix.astype(np.int32)).astype(np.uint64) << shift
        self.require((values < sizes).all())
        return values

    def uniform(self, size: int) -> int:
        self.require(size > 0)
        return int(self.uniforms(np.array([size], np.uint64))[0])

    def flag(self) -> bool:
        return bool(self._decode(_models.Uniform(), np.array([2], np.int32))[0])

    def natural(self, order: int = 0, most: int = 1 << 60) -> int:
        length = order
        while self.flag():
            length += 1
            self.require(length < 62)
        value = self.uniform(1 << length) + (1 << length) - (1 << order)
        self.require(value <= most)
        return value

    def signed(self, order: int = 0, most: int = 1 << 59) -> int:
        value = self.natural(order, 2 * most)
        return -(value + 1 >> 1) if value & 1 else value >> 1

    def large(self) -> int:
        length = self.natural(3, 60)
        return (1 << length - 1) + self.uniform(1 << length - 1) if length else 0

    def decimal(self) -> float:
        return float(f"{self.uniform(900) + 100}e{self.signed(4, 324) - 2}")

    def subset(self, size: int) -> Array:
        most_are_in, fewer = self.flag(), self.natural(most=size)
        inside = size - fewer if most_are_in else fewer
        if 0 < inside < size:
            return self.symbols(frequencies(np.array([size - inside, inside])), size).astype(bool)
        return np.full(size, inside > 0)

    def text(self) -> str:
        letters = self.symbols(_LETTERS, self.natural(2, LONGEST_TEXT)).astype(np.uint8).tobytes()
        try:
            return letters.decode()
        except UnicodeDecodeError as error:
            raise Undecodable from error
