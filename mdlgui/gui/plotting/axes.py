"""Axes with round, readable ticks and plain-text labels, and the range that frames a Chart's marks."""

import html
import math
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtGui import QFont, QFontMetricsF, QPen

from mdlgui.engine.data.preparing.calendar import MOST_DAYS
from mdlgui.gui.overrides import called_by_qt
from mdlgui.gui.plotting.chart import (
    Axis,
    Band,
    Boxes,
    Cells,
    Chart,
    Line,
    Mark,
    Numbers,
    Points,
    Rule,
    Segments,
    Texts,
)
from mdlgui.gui.plotting.marks_item import on_axis
from mdlgui.gui.theme import Theme

LONGEST_TICK = 13  # times the height of a line
# numpy's name for a unit, its days, and the strides that are round
CALENDAR = (
    ("Y", 365.25, (1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 5000)),
    ("M", 30.44, (1, 2, 3, 6)),
    ("D", 1, (1, 2, 7, 14)),
    ("h", 1 / 24, (1, 2, 3, 6, 12)),
    ("m", 1 / 1440, (1, 2, 5, 10, 15, 30)),
    ("s", 1 / 86_400, (1, 2, 5, 10, 15, 30)),
)
_RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def power_text(value: float, digits: int = 3) -> str:
    """0.05 and 2,000 as they are; 1e-6 as 10⁻⁶."""
    if 1e-3 <= abs(value) < 1e6 or value == 0:
        return f"{float(f'{value:.6g}'):,g}".replace("-", "−")
    leading, power = f"{value:.{digits - 1}e}".split("e")
    factor = f"{float(leading):.{digits}g}×".removeprefix("1×").replace("-", "−")
    return f"{factor}10{str(int(power)).translate(_RAISED)}"


def round_ticks(low: float, high: float, most: int, whole: bool = False) -> list[tuple[float, str]]:
    rough = (high - low) / max(most, 1)
    unit = 10.0 ** math.floor(math.log10(rough))
    step = max(next(unit * size for size in (1, 2, 5, 10) if unit * size >= rough * 0.999), float(whole))
    positions = [count * step for count in range(math.ceil(low / step), math.floor(high / step) + 1)]
    if len(positions) < 2 and not (whole and step == 1):  # one tick would give no scale
        return round_ticks(low, high, 2 * max(most, 1), whole)
    decimals, largest = max(0, -math.floor(math.log10(step))), max(abs(low), abs(high))
    if largest >= 1e7 or largest < 1e-3:
        digits = math.ceil(math.log10(largest / step)) + 1
        return [(position, power_text(position, digits)) for position in positions]
    comma = "," if largest >= 10_000 else ""
    return [(position, f"{position:{comma}.{decimals}f}".replace("-", "−")) for position in positions]


def log_ticks(low: float, high: float, most: int) -> list[tuple[float, str]]:
    """Between two powers of ten, which are also the ticks' units."""
    low, high = max(low, -300), min(high, 300)
    if high <= low:
        return []
    if high - low < 1:
        values = [value for value, _ in round_ticks(10**low, 10**high, most)]
    else:
        stride = math.ceil((high - low) / max(most, 1))
        factors = (1, 2, 5) if 3 * (high - low) <= most else (1, 3) if 2 * (high - low) <= most else (1,)
        powers = range(math.floor(low / stride) * stride, math.ceil(high) + 1, stride)
        values = [factor * 10.0**power for power in powers for factor in factors]
    return [(math.log10(value), power_text(value)) for value in values if low <= math.log10(value) <= high]


def date_ticks(low: float, high: float, most: int) -> list[tuple[float, str]]:
    """At round years, months, days or times of day, between two numbers of days since 1970."""
    if max(-low, high) > MOST_DAYS:
        return round_ticks(low, high, most)
    unit, length, strides = next((one for one in CALENDAR if high - low > 2 * one[1]), CALENDAR[-1])
    stride = next((one for one in strides if (high - low) / length / one <= most), strides[-1])
    first, last = (
        np.datetime64(round(day * 86_400), "s").astype(f"M8[{unit}]").astype(int) for day in (low, high)
    )
    start = first - (first + 1970 * (unit == "Y")) % stride
    moments = np.arange(start, last + 1, stride).astype(f"M8[{unit}]")
    days = moments.astype("M8[s]").astype(float) / 86_400
    texts = [str(moment) for moment in moments]
    if length < 1:  # times of day are stored as moments of 1 January 1970
        clocks = np.datetime_as_string(moments, "s" if unit == "s" else "m").tolist()
        texts = [
            clock[11:] if day % 1 or 0 <= day <= 1 else clock[:10]
            for day, clock in zip(days, clocks, strict=True)
        ]
    return [(day, text) for day, text in zip(days.tolist(), texts, strict=True) if low <= day <= high]


class PlainAxis(pg.AxisItem):  # type: ignore[misc]
    _shown: tuple[Axis, Theme] | None = None
    _written: tuple[str, str | None] = ("", None)

    def __init__(self, side: str) -> None:
        super().__init__(side, maxTickLength=3 if side == "bottom" else 0)
        self.axis = Axis()
        self._texts: dict[float, str] = {}
        self.enableAutoSIPrefix(False)
        self.setStyle(hideOverlappingLabels=False, tickAlpha=255, textFillLimits=[(0, 10.0)])

    def use_font(self, font: QFont) -> None:
        self.metrics, self._shown = QFontMetricsF(font), None
        self.setTickFont(font)
        self.label.setFont(font)

    def grid_places(self) -> list[float]:
        """The ticks of a numeric axis that runs upwards; faint lines cross the plot there."""
        if self.axis.hidden or self.axis.inverted or self.axis.ticks is not None:
            return []
        low, high = self.range
        return [position for position, _ in self._ticks(low, high, self.height())]

    def show_axis(self, axis: Axis, theme: Theme) -> None:
        if self._shown != (axis, theme):
            self.axis, self._shown = axis, (axis, theme)
            self.setVisible(not axis.hidden)
            line = theme.colour("faint", float(self.orientation == "bottom"))
            self.setPen(QPen(line, 1))  # a cosmetic pen would be a hairline in exports
            self.setTextPen(theme.colour("muted" if axis.ticks is None else "ink"))
            self.labelStyle["color"] = theme.roles["ink"]
            self._write_label()
            if self.orientation != "left":
                self.setHeight(0 if axis.hidden else self.metrics.height() * (1 + bool(axis.label)) + 9)

    def _write_label(self) -> None:
        """It may reach a little past the ends of its axis, but not into the plot's title."""
        length = self.height() if self.orientation == "left" else self.width()
        room = length + 3 * self.metrics.height()
        text = html.escape(self.metrics.elidedText(self.axis.label, Qt.TextElideMode.ElideRight, room))
        if (text, self.labelStyle.get("color")) != self._written:
            self._written = text, self.labelStyle.get("color")
            self.setLabel(text or None)
            super().resizeEvent(None)  # which centres it

    @called_by_qt
    def resizeEvent(self, event: object = None) -> None:
        super().resizeEvent(event)
        if event is not None and self._shown is not None:
            self._write_label()

    def make_room(self, low: float, high: float, length: float) -> None:
        """Take the width that the ticks need now; pyqtgraph would find out one frame late."""
        texts = [text for _, text in self._ticks(low, high, length)]
        widest = max(map(self.metrics.horizontalAdvance, texts), default=0)
        width = 0 if self.axis.hidden else widest + 12 + bool(self.axis.label) * (self.metrics.height() + 4)
        if width != self.fixedWidth:
            self.setWidth(width)

    def _ticks(self, low: float, high: float, length: float) -> list[tuple[float, str]]:
        upright = self.orientation == "left"
        if not high > low:
            return []
        if self.axis.ticks is None:
            lines_apart = 3 if upright else 2.4 if self.axis.whole else 4.4
            most = max(int(length / (lines_apart * self.metrics.height())), 4)
            if self.axis.dated:
                return date_ticks(low, high, max(2 * most // 3, 3))
            return (
                log_ticks(low, high, most) if self.axis.log else round_ticks(low, high, most, self.axis.whole)
            )
        placed = sorted((float(on_axis(position, self.axis)), text) for position, text in self.axis.ticks)
        placed = [(position, text) for position, text in placed if low <= position <= high]
        room = LONGEST_TICK * self.metrics.height() if upright else max(length / max(len(placed), 1) - 6, 48)
        kept, end = [], -math.inf
        for position, whole in placed:
            text = self.metrics.elidedText(whole, Qt.TextElideMode.ElideRight, room)
            half = (self.metrics.ascent() if upright else self.metrics.horizontalAdvance(text) + 5) / 2
            if (pixel := (position - low) / (high - low) * length) - half >= end:
                kept.append((position, text))
                end = pixel + half
        return kept

    def tickValues(self, first: float, last: float, length: float) -> list[tuple[float, list[float]]]:
        self._texts = dict(self._ticks(min(first, last), max(first, last), length))
        return [(1.0, list(self._texts))]

    def tickStrings(self, values: list[float], *_: Any) -> list[str]:
        return [self._texts[value] for value in values]


def _reach(mark: Mark, side: int) -> list[Numbers]:
    match mark:
        case Line() | Points():
            return [(mark.x, mark.y)[side]]
        case Band():
            return [mark.low, mark.high] if side else [mark.x]
        case Segments() | Boxes():
            return [mark.y0, mark.y1] if side else [mark.x0, mark.x1]
        case Cells():
            return [mark.corners[side::2]]
        case Rule() if mark.vertical != bool(side):
            return [[mark.at]]
    return []


def framing(chart: Chart, side: int) -> tuple[float, float]:
    """The range of the x (0) or y (1) axis, in the view's units."""
    axis = (chart.x, chart.y)[side]
    parts = [axis.limits] if axis.limits else [p for m in chart.marks if m.framed for p in _reach(m, side)]
    values = on_axis(np.concatenate([[], *map(np.ravel, parts)]), axis)
    values = values[np.abs(values) < 1e200]
    if len(values) == 0:
        return 0.0, 1.0
    low, high = float(values.min()), float(values.max())
    if high - low <= 1e-12 * abs(high):
        return low - (abs(low) / 10 or 1), high + (abs(low) / 10 or 1)
    snug = axis.limits or any(isinstance(mark, Cells) and mark.framed for mark in chart.marks)
    margin = 0 if snug else (high - low) * 0.05
    at_the_top = [m for m in chart.marks if isinstance(m, Texts | Points) and np.isposinf(m.y).any()]
    headroom = 2 * margin if side == 1 and at_the_top else 0
    return low - margin, high + margin + headroom
