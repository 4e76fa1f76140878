"""A Chart says what a figure shows, in data units and plain text, with no Qt object in it.

So it can be built on a worker, checked in a test, and drawn in any theme or file format.
Marks are drawn in order. A `name` is written on its line, or else in the legend.
NaN leaves a gap.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.gui.theme import Colour

Numbers: TypeAlias = Array | Sequence[float]
Style: TypeAlias = Literal["solid", "dashed", "dotted"]
Shades: TypeAlias = Literal["amount", "mistakes", "error", "diverging", "grey", "rows", "classes"]

MOST_POINTS = 4000  # more only hide each other, and slow every frame
SYMBOLS = ("o", "t1", "s", "d", "t", "p", "star", "h", "+", "x")


@dataclass(frozen=True, eq=False, kw_only=True)
class Mark:
    colour: Colour = "ink"
    name: str = ""
    alpha: float = 1.0
    framed: bool = True  # the axes are fitted to it


@dataclass(frozen=True, eq=False)
class Line(Mark):
    x: Numbers
    y: Numbers
    width: float = 2.0
    style: Style = "solid"


@dataclass(frozen=True, eq=False)
class Points(Mark):
    """An infinite coordinate is the plot's edge. `shift` moves them right and down, in pixels."""

    x: Numbers
    y: Numbers
    size: float = 7.0
    symbol: str = "o"
    hollow: bool = False
    shift: tuple[float, float] = (0, 0)
    rows: Array | None = None  # of points that are rows: their places in the table, from 0


@dataclass(frozen=True, eq=False)
class Band(Mark):
    """The area between two curves."""

    x: Numbers
    low: Numbers
    high: Numbers


@dataclass(frozen=True, eq=False)
class Segments(Mark):
    """Separate straight lines, such as error bars or a tree's branches."""

    x0: Numbers
    y0: Numbers
    x1: Numbers
    y1: Numbers
    width: float = 1.2
    style: Style = "solid"


@dataclass(frozen=True, eq=False)
class Boxes(Mark):
    """Rectangles, such as bars. An infinite side reaches the plot's edge; `alpha` 0 leaves the outline."""

    x0: Numbers
    y0: Numbers
    x1: Numbers
    y1: Numbers
    outline: Colour | None = None
    width: float = 1.0


@dataclass(frozen=True, eq=False)
class Cells(Mark):
    """A heatmap or an image. `values[row, column]` is centred on x = column, y = row.

    `extent` (left, bottom, right, top) places it elsewhere. `limits` are the values at the two ends of
    the shades; "classes" gives whole numbers their series colours. `texts` are shown while they fit,
    and `ends` label the colour bar in place of the limits.
    """

    values: Array
    shades: Shades = "amount"
    limits: tuple[float, float] = (0.0, 1.0)
    extent: tuple[float, float, float, float] | None = None
    texts: Sequence[Sequence[str]] | None = None
    ends: tuple[str, str] | None = None

    @property
    def corners(self) -> tuple[float, float, float, float]:
        return self.extent or (-0.5, -0.5, self.values.shape[1] - 0.5, self.values.shape[0] - 0.5)


@dataclass(frozen=True, eq=False)
class Texts(Mark):
    """`anchor` is the point of each text that sits at (x, y): (0, 0) is its top left, (1, 1) bottom right.

    With `room`, a (width, height) in data units, a text shrinks to fit and hides if it cannot; each may
    have a width of its own. A `card` is a box of that colour behind it. An infinite coordinate is the
    plot's edge.
    """

    x: Numbers
    y: Numbers
    texts: Sequence[str]
    anchor: tuple[float, float] = (0.5, 0.5)
    room: tuple[Numbers | float, float] | None = None
    bold: bool = False
    card: Colour | None = None


@dataclass(frozen=True, eq=False)
class Rule(Mark):
    """A line right across the plot. Dragging a `movable` vertical one makes the Plot emit `rule_moved`."""

    at: float
    vertical: bool = True
    width: float = 1.2
    style: Style = "dashed"
    movable: bool = False


@dataclass(frozen=True)
class Axis:
    """`ticks` pairs places with their texts. Without `limits` the axis is fitted to the marks."""

    label: str = ""
    log: bool = False
    limits: tuple[float, float] | None = None
    ticks: Sequence[tuple[float, str]] | None = None
    whole: bool = False  # ticks at whole numbers only
    inverted: bool = False
    hidden: bool = False
    zooms: bool = True
    above: bool = False  # an x axis along the top
    dated: bool = False  # its numbers are days since 1970


@dataclass(frozen=True, eq=False)
class Chart:
    """`tip(x, y)` gives the tooltip under the pointer, and `candidate_at(x, y)` the one that a click selects.

    With `square`, both axes have the same scale.
    """

    title: str
    x: Axis
    y: Axis
    marks: Sequence[Mark]
    tip: Callable[[float, float], str] | None = None
    square: bool = False
    compact: bool = False  # on paper it is about as tall as it is wide
    candidate_at: Callable[[float, float], int] | None = None


def thinned(rows: int, most: int = MOST_POINTS) -> Array:
    """The sorted indices of the rows to draw: all of them, or a fixed random sample."""
    if rows <= most:
        return np.arange(rows)
    return np.sort(np.random.default_rng(0).choice(rows, most, replace=False))


def sample_note(rows: int, most: int = MOST_POINTS) -> str:
    """For the title of a chart of `thinned` rows."""
    return f" ({most:,} of {rows:,} rows drawn)" if rows > most else ""
