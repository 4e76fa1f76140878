"""Whole-numbered targets under a Gaussian about a model's predictions.

With σ = 2^(level/8) cells, the cells are pooled into bins so that σ is under 16 bins. The bin goes under
a table for that σ and for the sixteenth of a bin that the prediction falls in; the cell within the bin
is uniform. A bin more than 96 away is an outlier: an escape symbol, then its distance in Elias's code.
"""

from functools import cache

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.coding.exact import exp, from_level
from mdlgui.engine.coding.recording import LARGEST
from mdlgui.engine.coding.stream import Reader, Writer, frequencies, natural_bits, symbol_bits, zigzag

LOWEST_LEVEL, HIGHEST_LEVEL = -32, 416
LEVELS = HIGHEST_LEVEL - LOWEST_LEVEL + 1
PHASES = 16
REACH = 96
ESCAPE = 2 * REACH + 1
ESCAPE_SHARE = 2.0**-13
ROUNDING = 2.0**-44  # noise below this share of the targets' size would be the arithmetic's own


def level_stride(rows: int) -> int:
    """More rows repay a more precise gain. Version 1 sends noise levels in such strides too."""
    return 4 if rows < 64 else 2 if rows < 512 else 1


@cache
def _table(level: int) -> Array:
    """(phases, symbols) frequencies, for a level of at most 31."""
    distance = np.arange(-REACH, REACH + 1) - np.arange(PHASES)[:, None] / PHASES
    squares = np.square(distance / from_level(level))
    weights = exp((squares.min(axis=1, keepdims=True) - squares) / 2)
    escape = np.cumsum(weights, axis=1)[:, -1:] * ESCAPE_SHARE
    return frequencies(np.hstack([weights, escape]))


@cache
def _table_bits(level: int) -> Array:
    return symbol_bits(_table(level)).ravel()


def _shift(levels: int | Array) -> Array:
    """A bin holds 2^shift cells."""
    shift: Array = np.maximum((levels >> 3) - 3, 0)
    return shift


def _locate(predictions: Array, shift: Array) -> tuple[Array, Array]:
    """The bin whose middle is at or below each prediction, and the phase beyond that middle."""
    fine = predictions + 0.5
    fine *= np.ldexp(float(PHASES), -shift.astype(np.int32))
    positions = np.rint(fine, out=fine).astype(np.int64)
    positions -= PHASES // 2
    phase = (positions & (PHASES - 1)).astype(np.int16)
    positions >>= 4
    return positions, phase


def bounded(predictions: Array) -> Array:
    """Whatever a model says, as numbers that cells can be measured from."""
    return np.asarray(np.fmin(np.fmax(predictions, -LARGEST, dtype=float), LARGEST))


def residual_bits(cells: Array, predictions: Array, levels: Array) -> Array:
    """(models,) bits for (rows,) cells, from (models, rows) bounded predictions and (models,) levels."""
    shift = _shift(levels)
    centre, phase = _locate(predictions, shift[:, None])
    distance = np.subtract(cells >> shift[:, None], centre, out=centre)
    bits = shift * float(len(cells))
    if distance.max() > REACH or distance.min() < -REACH:
        outliers = np.abs(distance) > REACH
        bits += np.bincount(np.nonzero(outliers)[0], natural_bits(zigzag(distance[outliers]), 7), len(levels))
        distance[outliers] = ESCAPE - REACH
    kinds = (levels - 8 * shift).tolist()
    starts = {
        kind: position * PHASES * (ESCAPE + 1) + REACH for position, kind in enumerate(dict.fromkeys(kinds))
    }
    distance += phase * (ESCAPE + 1)
    distance += np.array([starts[kind] for kind in kinds])[:, None]
    return np.asarray(bits + np.concatenate(list(map(_table_bits, starts))).take(distance).sum(axis=1))


def best_levels(cells: Array, predictions: Array) -> tuple[Array, Array]:
    """(models,) noise levels for (models, rows) bounded predictions, and the residuals' bits under them.

    The root mean square is best for Gaussian noise. Outliers, or noise smaller than a cell, make a lower
    level better; both show as residuals that are mostly far smaller than it, or as a level below 0.
    """
    spread, typical = _error_sizes(cells, predictions)
    floor = max(ROUNDING * float(np.abs(cells).mean()), 2 ** (LOWEST_LEVEL / 8))
    lowest, levels = (
        np.rint(8 * np.log2(np.maximum(sigma, floor))).astype(np.int64) for sigma in (0, spread)
    )
    bits = residual_bits(cells, predictions, levels)
    active = np.flatnonzero((typical < 0.7 * spread) | (levels < 0))
    for drop in (8, 4):
        trying = active
        while len(trying := trying[levels[trying] - drop >= lowest]):
            lower = residual_bits(cells, predictions[trying], levels[trying] - drop)
            better = lower < bits[trying]
            trying = trying[better]
            levels[trying], bits[trying] = levels[trying] - drop, lower[better]
    return levels, bits


def _error_sizes(cells: Array, predictions: Array) -> tuple[Array, Array]:
    """(models,) root mean square errors, and mean absolute ones."""
    errors = predictions - cells
    np.abs(errors, out=errors)
    return np.sqrt(np.einsum("cn,cn->c", errors, errors) / len(cells)), errors.mean(axis=1)


def write_residuals(writer: Writer, cells: Array, predictions: Array) -> float:
    """(rows,) cells given (rows,) predictions, after their noise level. Returns σ, in cells."""
    predictions = bounded(predictions)
    levels, bits = best_levels(cells, predictions[None])
    level = int(levels[0])
    writer.begin("noise level")
    writer.uniform(level - LOWEST_LEVEL, LEVELS)
    writer.begin("residuals")
    if not writer.coding:
        writer.count(bits[0])
        return float(from_level(level))
    shift = _shift(level)
    centre, phase = _locate(predictions, shift)
    distance = (cells >> shift) - centre
    symbols = np.where(np.abs(distance) > REACH, ESCAPE, distance + REACH)
    for position, counts in enumerate(_table(int(level - 8 * shift))):
        writer.symbols(symbols[phase == position], counts)
    for far in distance[symbols == ESCAPE].tolist():
        writer.signed(far, 7)
    writer.uniforms(cells & ((1 << shift) - 1), 1 << shift)
    return float(from_level(level))


def read_residuals(reader: Reader, predictions: Array) -> Array:
    """(rows,) cells."""
    rows = len(predictions)
    stride = level_stride(rows) if reader.version == 1 else 1
    level = LOWEST_LEVEL + stride * reader.uniform((LEVELS - 1) // stride + 1)
    shift = _shift(level)
    centre, phase = _locate(bounded(predictions), shift)
    symbols = np.empty(rows, np.int64)
    for position, counts in enumerate(_table(int(level - 8 * shift))):
        symbols[phase == position] = reader.symbols(counts, int((phase == position).sum()))
    distance = symbols - REACH
    for row in np.flatnonzero(symbols == ESCAPE):
        distance[row] = reader.signed(7, 4 * LARGEST >> int(shift))
    cells: Array = ((centre + distance) << shift) + reader.uniforms(np.full(rows, 1 << shift)).astype(
        np.int64
    )
    reader.require(np.abs(cells).max() <= LARGEST)
    return cells
