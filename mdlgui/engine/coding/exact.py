"""Arithmetic that gives the same bits on every machine.

A decoder must find exactly the encoder's probabilities. IEEE 754 fixes the result of one +, −, ×, ÷ or
square root, but BLAS adds in any order it likes and every libm rounds exp its own way. So sums here run
in a fixed order or hold whole numbers only, and functions are polynomials evaluated step by step.
"""

import math
from collections.abc import Sequence

import numpy as np

from mdlgui.engine.base.arrays import Array

LN2 = 0.6931471805599453
_EXP = [1 / math.factorial(power) for power in range(13)]
_ARTANH = [2 / (2 * power + 1) for power in range(11)]
_COS = [(-1) ** power / math.factorial(2 * power) for power in range(15)]


def total(values: Array, axis: int = -1) -> Array:
    """The sum from first to last; a running sum has no freedom of order."""
    summed: Array = np.cumsum(values, axis, dtype=float).take(-1, axis)
    return summed


def _polynomial(coefficients: Sequence[float], x: Array) -> Array:
    value = np.full(np.shape(x), coefficients[-1])
    for coefficient in coefficients[-2::-1]:
        value *= x
        value += coefficient
    return value


def exp2(x: Array) -> Array:
    """2 to the power of x, for x clipped to ±900."""
    x = np.clip(x, -900, 900)
    whole = np.rint(x)
    power: Array = np.ldexp(_polynomial(_EXP, (x - whole) * LN2), whole.astype(np.int32))
    return power


def exp(x: Array) -> Array:
    return exp2(x / LN2)


def log(x: Array) -> Array:
    """For x above 0: ln x = 2 artanh((x − 1) / (x + 1)), once a power of two has brought x near 1."""
    exponent = np.frexp(x * math.sqrt(0.5))[1]
    near_one = np.ldexp(x, -exponent)
    ratio = (near_one - 1) / (near_one + 1)
    logarithm: Array = ratio * _polynomial(_ARTANH, ratio * ratio) + exponent * LN2
    return logarithm


def cos_turns(turns: Array) -> Array:
    """cos(2π turns)."""
    angle = (turns - np.rint(turns)) * (2 * math.pi)
    return _polynomial(_COS, angle * angle)


_EIGHTHS = exp2(np.arange(8) / 8)


def from_level(level: int | Array) -> Array:
    """2^(level / 8): steps, gains and noise levels are all sent as such whole numbers."""
    value: Array = np.ldexp(_EIGHTHS[level & 7], np.int32(level >> 3))
    return value


def bit_length(values: Array) -> Array:
    """The number of binary digits of whole numbers below 2^53 in size; 0 for 0."""
    lengths: Array = np.frexp(values)[1]
    return lengths


def product(values: Array, whole: Array) -> Array:
    """(rows, n) numbers times (n, m) whole numbers, at the speed of BLAS.

    Each row is first rounded to as many binary digits as keep every partial sum a whole number below
    2^53. Such sums are exact, so their order does not matter.
    """
    room = 52 - int(bit_length(np.abs(whole).sum(axis=0).max(initial=0)))
    shift = room - bit_length(np.abs(values).max(axis=1, keepdims=True, initial=0))
    rounded = np.rint(np.ldexp(values, shift, dtype=float))
    result: Array = np.ldexp(rounded @ whole.astype(float, copy=False), -shift)
    return result
