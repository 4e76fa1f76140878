"""Strings with and without regularity, the Python programs that print them, and what compressors achieve.

The programs are only shown and measured. Each string is worked out here, and a test runs the programs.
"""

import bz2
import gzip
import lzma
import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.errors import InputError

LONGEST = 4000  # Python refuses to print whole numbers of more than 4,300 digits
MOST_TYPED = 100_000
GUARD_DIGITS = 9
SIDE, ZOOM, DEEPEST = 200, 4, 16  # deeper, neighbouring pixels would differ by little more than rounding
COMPRESSORS = ("gzip", "bzip2", "xz")


@dataclass(frozen=True)
class Specimen:
    """`program` prints `text`; it is empty if none is known."""

    text: str
    program: str = ""


def repeated(length: int) -> Specimen:
    return Specimen("00001" * (length // 5), f'print("00001"*{length // 5})')


def quoted(text: str) -> Specimen:
    """For digits with no known rule, which a program can only spell out."""
    return Specimen(text, f'print("{text}")')


def _series(length: int, first: int, step: str, following: Callable[[int, int], int]) -> Specimen:
    """The sum of terms, each `following` from the last and its number k. `step` says the same in Python."""
    total = term = first * 10 ** (length + GUARD_DIGITS)
    k = 1
    while term := following(term, k):
        total, k = total + term, k + 1
    lines = f"s=a={first}*10**{length + GUARD_DIGITS};k=1", f"while a:{step};s+=a;k+=1"
    return Specimen(str(total)[:length], "\n".join((*lines, f"print(str(s)[:{length}])")))


@lru_cache(maxsize=4)
def pi_digits(length: int) -> Specimen:
    """π = 2 (1 + 1/3 + (1·2)/(3·5) + …)"""
    return _series(length, 2, "a=a*k//(2*k+1)", lambda a, k: a * k // (2 * k + 1))


def e_digits(length: int) -> Specimen:
    """e = 1 + 1/1! + 1/2! + …"""
    return _series(length, 1, "a//=k", lambda a, k: a // k)


def typed(text: str) -> Specimen:
    if len(text) > MOST_TYPED:
        raise InputError(f"That is {len(text):,} characters. Shorten it to {MOST_TYPED:,} or fewer.")
    return Specimen(text)


@dataclass(frozen=True)
class Viewport:
    """A square of the complex plane. Its pixel (i, j) is the point (left + i, bottom + j) / scale."""

    left: int = -145
    bottom: int = -100
    depth: int = 0

    @property
    def scale(self) -> int:
        return 72 << 2 * self.depth

    def towards(self, i: int, j: int) -> "Viewport":
        """ZOOM times closer, with this pixel in the middle."""
        if self.depth == DEEPEST:
            return self
        left, bottom = ((start + at) * ZOOM - SIDE // 2 for start, at in ((self.left, i), (self.bottom, j)))
        return Viewport(left, bottom, self.depth + 1)


@lru_cache(maxsize=8)
def mandelbrot(view: Viewport) -> Specimen:
    """A hexadecimal digit per pixel: the steps of z → z² + c until |z| reaches 2, modulo 16."""
    most = 64 * (1 + view.depth)
    a, b = (
        grid.ravel() / view.scale
        for grid in np.meshgrid(view.left + np.arange(SIDE), view.bottom + np.arange(SIDE))
    )
    steps, inside = np.full(SIDE**2, most), np.arange(SIDE**2)
    x, y = np.zeros((2, SIDE**2))
    for step in range(1, most):
        x, y = x * x - y * y + a, 2 * x * y + b
        if not (stays := x * x + y * y < 4).all():
            steps[inside[~stays]] = step
            x, y, a, b, inside = x[stays], y[stays], a[stays], b[stays], inside[stays]
    program = (
        f"for k in range({SIDE**2}):\n"
        f" a=(k%{SIDE}{view.left:+})/{view.scale};b=(k//{SIDE}{view.bottom:+})/{view.scale};x=y=n=0\n"
        f" while n<{most} and x*x+y*y<4:x,y,n=x*x-y*y+a,2*x*y+b,n+1\n"
        ' print(end="%x"%(n%16))'
    )
    return Specimen("".join(f"{count:x}" for count in (steps % 16).tolist()), program)


@lru_cache(maxsize=16)
def sizes(specimen: Specimen) -> dict[str, int]:
    """In bits. 'packed' gives each of the K different symbols log₂ K bits, and leaves out their list."""
    text, raw = specimen.text, specimen.text.encode(errors="replace")
    files = gzip.compress(raw), bz2.compress(raw), lzma.compress(raw, preset=2)
    found = {"as text": 8 * len(raw), "packed": math.ceil(len(text) * math.log2(max(len(set(text)), 2)))}
    found |= {name: 8 * len(file) for name, file in zip(COMPRESSORS, files, strict=True)}
    return found | ({"program": 8 * len(specimen.program)} if specimen.program else {})


def picture(text: str) -> Array:
    """(rows, columns), nearly square: each symbol's rank among the symbols, from 0 to 1. NaN fills it up."""
    symbols, ranks = np.unique([ord(symbol) for symbol in text], return_inverse=True)
    columns = math.isqrt(max(len(text) - 1, 0)) + 1
    cells = np.full(max(-(-len(text) // columns), 1) * columns, np.nan)
    cells[: len(text)] = ranks / max(len(symbols) - 1, 1)
    return cells.reshape(-1, columns)
