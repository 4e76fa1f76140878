"""Made-up data for the lessons: generated curves, and tables with one trap each as pasted cells."""

from collections.abc import Callable, Iterable
from itertools import pairwise

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.data.generators import GENERATORS
from mdlgui.engine.experiment import DataRef, GeneratorOptions


def generated(name: str, options: GeneratorOptions) -> tuple[Array, Array]:
    """The (rows,) inputs and targets of a noisy curve."""
    x, t = GENERATORS[name].table(options).columns
    return x.values, t.values


def _pasted(title: str, header: str, lines: Iterable[str]) -> DataRef:
    return DataRef(title, pasted="\n".join((header, *lines)))


def chessboard() -> DataRef:
    """Four squares of alternating class, with 5% of the labels flipped. No first question helps."""
    random = np.random.RandomState(0)
    points = random.uniform(-1, 1, (400, 2))
    black = (points.prod(axis=1) > 0) ^ (random.uniform(size=len(points)) < 0.05)
    lines = (f"{x:.3f},{y:.3f},{'AB'[side]}" for (x, y), side in zip(points, black.tolist(), strict=True))
    return _pasted("Chessboard", "x1,x2,class", lines)


def market() -> DataRef:
    """Today's direction is the sign of today's change. Yesterday's change says nothing about it."""
    changes = np.random.RandomState(0).standard_normal(301)
    lines = (
        f"{yesterday:.3f},{today:.3f},{'up' if today > 0 else 'down'}"
        for yesterday, today in pairwise(changes)
    )
    return _pasted("Market", "yesterday,today,direction", lines)


def voices() -> DataRef:
    """Six recordings of each of 40 speakers. Who is ill has nothing to do with the voice."""
    random = np.random.RandomState(1)
    speakers = random.uniform(0, 10, (40, 2))
    lines = (
        f"speaker {at + 1},{pitch:.2f},{tremor:.2f},{('healthy', 'ill')[at % 2]}"
        for at, voice in enumerate(speakers)
        for pitch, tremor in voice + 0.12 * random.standard_normal((6, 2))
    )
    return _pasted("Voices", "speaker,pitch,tremor,health", lines)


def prices() -> DataRef:
    """A random walk: each day's price is the last one's plus a step that nobody can foresee."""
    walk = 100 + np.random.RandomState(3).standard_normal(240).cumsum()
    return _pasted("Prices", "day,price", (f"{day},{price:.2f}" for day, price in enumerate(walk, 1)))


TEACHING_DATA: dict[str, Callable[[], DataRef]] = {
    "chessboard": chessboard,
    "market": market,
    "voices": voices,
    "prices": prices,
}
