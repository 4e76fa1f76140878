"""Bars for a few named amounts, and the outline of a histogram."""

from collections.abc import Sequence

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.gui.plotting.chart import Axis, Band, Boxes, Chart, Line, Mark, Numbers, Rule, Texts
from mdlgui.gui.theme import Colour


def named_bars(
    title: str,
    unit: str,
    names: Sequence[str],
    amounts: Numbers,
    colours: Sequence[Colour],
    texts: Sequence[str] = (),
) -> Chart:
    """Lying bars from the top down, with `texts` at their ends."""
    lengths, positions = np.array(amounts, dtype=float), np.arange(len(names))
    marks: list[Mark] = [
        Boxes([0], [at - 0.36], [length], [at + 0.36], colour=colour)
        for at, (length, colour) in enumerate(zip(lengths, colours, strict=True))
    ]
    marks.append(Rule(0, style="solid", colour="muted"))
    if texts:
        marks.append(Texts(lengths, positions, [f" {text}" for text in texts], (0, 0.5)))
    across = Axis(
        unit,
        limits=(0, (1.1 + max(map(len, texts)) / 30) * float(np.nanmax(lengths)) or 1) if texts else None,
    )
    down = Axis(ticks=list(enumerate(names)), limits=(-0.6, max(len(names), 4) - 0.4), inverted=True)
    return Chart(title, across, down, marks)


def histogram(edges: Array, heights: Array, colour: Colour, name: str = "", floor: float = 0) -> list[Mark]:
    """A tint and then its outline, so that several can overlap. `edges` has one more entry than `heights`."""
    x, y = edges.repeat(2), np.maximum(np.pad(heights.repeat(2), 1), floor)
    return [
        Band(x, np.full(len(x), floor), y, colour=colour, alpha=0.2),
        Line(x, y, 1.8, colour=colour, name=name),
    ]
