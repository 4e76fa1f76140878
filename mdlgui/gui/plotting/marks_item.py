"""The graphics item that paints a Chart's marks.

It paints in the plot's pixels, not in data units, so pens and symbols have the same size on a screen
of any density and in every export format, and a curve that shoots off to 1e30 is harmless.
"""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
import pyqtgraph as pg
from pyqtgraph.graphicsItems.ScatterPlotItem import Symbols
from pyqtgraph.Qt.internals import PrimitiveArray
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import (
    QColor,
    QFont,
    QFontMetricsF,
    QImage,
    QPainter,
    QPainterPath,
    QPen,
    QPixmap,
    QTransform,
)

from mdlgui.engine.base.arrays import Array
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
from mdlgui.gui.plotting.line_labels import best_place, corners_along, labelled_lines, sampled
from mdlgui.gui.plotting.shades import shade
from mdlgui.gui.theme import Theme

STYLES = {"solid": Qt.PenStyle.SolidLine, "dashed": Qt.PenStyle.DashLine, "dotted": Qt.PenStyle.DotLine}
FAR = 20_000.0  # pixels; Qt's rasteriser is slow or wrong on coordinates far outside the plot
MOST_RECTANGLES = 4000  # larger heatmaps are drawn as images
STAMP_ABOVE = 200  # so many points are copied from one small picture, unless the output is vector art
SMALLEST_FONT = 0.62  # of the usual size, however much the text is magnified
LINE_GROWTH = 1.5  # lines thicken faster than text grows, as a projector washes thin ones out
MOST_AVOIDED = 24  # marks that labels keep clear of
MOST_BARS = 40  # of one such mark
CARD_PADDING = 3  # pixels


def on_axis(values: Numbers | float, axis: Axis) -> Array:
    """Data units to the view's: the one place where logarithms are taken."""
    array = np.asarray(values, dtype=float)
    if not axis.log:
        return array
    with np.errstate(divide="ignore", invalid="ignore"):
        logarithms: Array = np.log10(np.maximum(array, 0))
    return logarithms


def pen_of(mark: Line | Segments | Rule, theme: Theme, weight: float = 1) -> QPen:
    pen = QPen(theme.colour(mark.colour, mark.alpha), mark.width * weight**LINE_GROWTH, STYLES[mark.style])
    pen.setCapStyle(Qt.PenCapStyle.FlatCap)
    pen.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
    return pen


def paint_symbols(painter: QPainter, mark: Points, theme: Theme, xs: list[float], ys: list[float]) -> None:
    colour = theme.colour(mark.colour, mark.alpha)
    shape = QTransform.fromScale(mark.size, mark.size).map(Symbols[mark.symbol])
    painter.setPen(QPen(colour, max(1.5, mark.size / 8)) if mark.hollow else QPen(Qt.PenStyle.NoPen))
    painter.setBrush(Qt.BrushStyle.NoBrush if mark.hollow else colour)
    for x, y in zip(xs, ys, strict=True):
        painter.drawPath(shape.translated(x, y))


class MarksItem(pg.GraphicsWidget):  # type: ignore[misc]
    """A child of the ViewBox that covers it. `weight` thickens the lines and enlarges the points."""

    def __init__(self, box: pg.ViewBox, theme: Theme, font: QFont) -> None:
        super().__init__(box)
        self.box, self.theme, self.text_font = box, theme, font
        self.chart = Chart("", Axis(), Axis(), ())
        self.vector, self.weight = False, 1.0
        self.grid_lines: Callable[[], list[float]] = list  # their heights, in the view's units
        self.steady = False  # during a drag the labels ride on their lines, and seek no better places
        self._chosen_places: dict[str, int] = {}
        self._texts_drawn: list[QRectF] = []
        self._labels: dict[Mark, QRectF] = {}
        self._labels_were_for: tuple[object, ...] = ()
        self.setAcceptedMouseButtons(Qt.MouseButton.NoButton)
        box.sigResized.connect(self._follow)

    def _follow(self) -> None:
        self.setGeometry(self.box.rect())

    def pixels(self, x: Numbers | float, y: Numbers | float, margin: float = FAR) -> tuple[Array, Array]:
        """Places in this item, kept within `margin` of it."""
        found = []
        for values, axis, (low, high), length, flip in zip(
            (x, y),
            (self.chart.x, self.chart.y),
            self.box.viewRange(),
            (self.width(), self.height()),
            (self.chart.x.inverted, not self.chart.y.inverted),
            strict=True,
        ):
            with np.errstate(over="ignore", invalid="ignore"):
                share = (on_axis(values, axis) - low) / (high - low)
                found.append(np.clip((1 - share if flip else share) * length, -margin, length + margin))
        return found[0], found[1]

    @called_by_qt
    def paint(self, painter: QPainter, *_: Any) -> None:
        painter.setClipRect(self.rect(), Qt.ClipOperation.IntersectClip)
        self._paint_grid(painter)
        self._texts_drawn = []
        for mark in self.chart.marks:
            painter.save()
            painter.setRenderHint(QPainter.RenderHint.Antialiasing, not isinstance(mark, Boxes | Cells))
            self._paint_mark(painter, mark)
            painter.restore()
        self._paint_labels(painter)

    def _paint_grid(self, painter: QPainter) -> None:
        low, high = self.box.viewRange()[1]
        painter.setPen(QPen(self.theme.colour("grid"), 1))
        for position in self.grid_lines():
            y = round((high - position) / (high - low) * self.height())
            painter.drawLine(QLineF(0, y, self.width(), y))

    def label_places(self) -> dict[Mark, QRectF]:
        """Where the name of each labelled line goes. A line that is out of sight has none."""
        if not (lines := labelled_lines(self.chart)):
            return {}
        metrics, area = QFontMetricsF(self._label_font()), self.size()
        kept = self.steady and all(mark.name in self._chosen_places for mark in lines)
        samples = {} if kept else {mark: self._samples(mark) for mark in self.chart.marks[:MOST_AVOIDED]}
        if not kept:
            self._chosen_places = {}
        positions: dict[Mark, QRectF] = {}
        for mark in lines:
            line = samples[mark] if mark in samples else self._samples(mark)
            if len(line) == 0:
                continue
            size = metrics.size(0, mark.name)
            if not kept:
                others = np.concatenate([np.zeros((0, 2)), *(s for m, s in samples.items() if m is not mark)])
                taken = [*self._texts_drawn, *positions.values()]
                self._chosen_places[mark.name] = best_place(line, size, area, others, taken)
            x, y = corners_along(line, size, area)[self._chosen_places[mark.name]].tolist()
            positions[mark] = QRectF(QPointF(x, y), size)
        return positions

    def _samples(self, mark: Mark) -> Array:
        """(samples, 2) pixels that a label should keep clear of."""
        if isinstance(mark, Line):
            return sampled(*self.pixels(mark.x, mark.y), self.size())
        if isinstance(mark, Rule):
            edges = np.array([-np.inf, np.inf])
            at = np.full(2, mark.at)
            return sampled(
                *(self.pixels(at, edges) if mark.vertical else self.pixels(edges, at)), self.size()
            )
        if isinstance(mark, Boxes) and mark.name:  # bars, and not a tint behind them
            corners = np.reshape(self._ends(mark, 0)[:MOST_BARS], (-1, 2, 2))
            shares = np.array([(across, up) for across in (0, 0.5, 1) for up in np.linspace(0, 1, 24)])
            inside: Array = corners[:, :1] + shares * (corners[:, 1:] - corners[:, :1])
            return inside.reshape(-1, 2)
        if isinstance(mark, Points):
            points = np.column_stack(self._places(mark, 0))[:300] + mark.shift
            return np.repeat(points, 3 if len(points) < 100 else 1, axis=0)  # a point hides more easily
        return np.zeros((0, 2))

    def _label_font(self) -> QFont:
        font = QFont(self.text_font)
        font.setBold(True)
        return font

    def _paint_labels(self, painter: QPainter) -> None:
        painter.setFont(self._label_font())
        scene = (self.chart, self.size(), self.box.viewRange(), self._label_font(), self.steady)
        if scene != self._labels_were_for:
            self._labels, self._labels_were_for = self.label_places(), scene
        for mark, position in self._labels.items():
            painter.fillRect(position.adjusted(-1, 1, 1, -1), self.theme.colour("paper", 0.6))
            painter.setPen(self.theme.colour(mark.colour if mark.alpha > 0.5 else "muted"))
            painter.drawText(position, Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip, mark.name)

    def _paint_mark(self, painter: QPainter, mark: Mark) -> None:
        match mark:
            case Line():
                path = self._path(*self.pixels(mark.x, mark.y))
                painter.strokePath(path, pen_of(mark, self.theme, self.weight))
            case Band():
                outline = np.concatenate([mark.x, mark.x[::-1]]), np.concatenate([mark.low, mark.high[::-1]])
                x, y = self.pixels(*outline, margin=2)
                known = np.isfinite(x + y)
                painter.fillPath(self._path(x[known], y[known]), self.theme.colour(mark.colour, mark.alpha))
            case Segments():
                painter.setPen(pen_of(mark, self.theme, self.weight))
                painter.drawLines([QLineF(*ends) for ends in self._ends(mark, FAR)])
            case Rule():
                across, up = map(float, self.pixels(mark.at, mark.at))
                ends = (across, 0, across, self.height()) if mark.vertical else (0, up, self.width(), up)
                painter.setPen(pen_of(mark, self.theme, self.weight))
                if np.isfinite(ends).all():
                    painter.drawLine(QLineF(*ends))
            case Boxes():
                outlined = mark.outline is not None
                pen = QPen(self.theme.colour(mark.outline or 0), mark.width * self.weight)
                painter.setPen(pen if outlined else QPen(Qt.PenStyle.NoPen))
                painter.setBrush(self.theme.colour(mark.colour, mark.alpha))
                for x0, y0, x1, y1 in self._ends(mark, 4):
                    painter.drawRect(QRectF(QPointF(x0, y0), QPointF(x1, y1)).normalized())
            case Points():
                shift = (mark.shift[0] * self.weight, mark.shift[1] * self.weight)
                self._points(painter, replace(mark, size=mark.size * self.weight, shift=shift))
            case Cells():
                self._cells(painter, mark)
            case Texts():
                self._texts(painter, mark)

    @staticmethod
    def _path(x: Array, y: Array) -> QPainterPath:
        path: QPainterPath = pg.arrayToQPath(x, y, connect="finite")
        return path

    def _ends(self, mark: Segments | Boxes, margin: float) -> list[list[float]]:
        corners = (*self.pixels(mark.x0, mark.y0, margin), *self.pixels(mark.x1, mark.y1, margin))
        ends = np.column_stack(np.broadcast_arrays(*corners))
        known: list[list[float]] = ends[np.isfinite(ends).all(axis=1)].tolist()
        return known

    def _places(self, mark: Points | Texts, inset: float) -> tuple[Array, Array]:
        x, y = self.pixels(mark.x, mark.y)
        return (
            np.where(np.isinf(mark.x), x.clip(inset, self.width() - inset), x),
            np.where(np.isinf(mark.y), y.clip(inset, self.height() - inset), y),
        )

    def _points(self, painter: QPainter, mark: Points) -> None:
        x, y = self._places(mark, 0)
        x, y = x + mark.shift[0], y + mark.shift[1]
        inside = (x > -9) & (x < self.width() + 9) & (y > -9) & (y < self.height() + 9)
        x, y = x[inside], y[inside]
        if self.vector or len(x) <= STAMP_ABOVE:
            paint_symbols(painter, mark, self.theme, x.tolist(), y.tolist())
            return
        density, half = abs(painter.deviceTransform().m11()), int(mark.size / 2 + 2)
        side = int(np.ceil(2 * half * density))
        stamp = QImage(side, side, QImage.Format.Format_ARGB32_Premultiplied)
        stamp.setDevicePixelRatio(density)
        stamp.fill(0)
        with QPainter(stamp) as stamping:
            stamping.setRenderHint(QPainter.RenderHint.Antialiasing)
            paint_symbols(stamping, mark, self.theme, [side / density / 2], [side / density / 2])
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        # In one call, since after each call the painting has to win the interpreter back from the workers.
        copies = PrimitiveArray(QPainter.PixmapFragment, 10)
        copies.resize(len(x))
        fields = copies.ndarray()
        fields[:, 0], fields[:, 1] = x, y
        fields[:, 2:] = 0, 0, side, side, 1 / density, 1 / density, 0, 1  # source, scale, angle and opacity
        painter.drawPixmapFragments(*copies.drawargs(), QPixmap.fromImage(stamp))  # type: ignore[call-arg]

    def _cells(self, painter: QPainter, mark: Cells) -> None:
        rows, columns = mark.values.shape
        left, bottom, right, top = mark.corners
        x, y = self.pixels(np.linspace(left, right, columns + 1), np.linspace(bottom, top, rows + 1), 1e6)
        rgba = shade(mark.values, mark.shades, mark.limits, self.theme, mark.alpha)
        if rows * columns > MOST_RECTANGLES:
            upright = np.ascontiguousarray(rgba[:: 1 if y[0] < y[-1] else -1, :: 1 if x[0] < x[-1] else -1])
            if self.vector:  # viewers smooth embedded images, so give them large pixels
                upright = upright.repeat(max(600 // rows, 1), axis=0).repeat(max(1200 // columns, 1), axis=1)
            image = QImage(upright.data, upright.shape[1], upright.shape[0], QImage.Format.Format_RGBA8888)
            painter.drawImage(QRectF(QPointF(x[0], y[0]), QPointF(x[-1], y[-1])).normalized(), image.copy())
            return
        texts = mark.texts or ()
        longest = max((text for line in texts for text in line), key=len, default="")
        large = QFont(self.text_font)
        if columns <= 3:  # a few large numbers are the whole picture
            large.setPointSizeF(1.3 * large.pointSizeF())
            large.setBold(True)
        font = self._fitting([longest], large, abs(x[1] - x[0]) - 3, abs(y[1] - y[0]))
        paper = self.theme.colour("paper").lightness()
        painter.setFont(font or self.text_font)
        for row, line in enumerate(rgba.tolist()):
            for column, (red, green, blue, alpha) in enumerate(line):
                cell = QRectF(QPointF(x[column], y[row]), QPointF(x[column + 1], y[row + 1])).normalized()
                painter.fillRect(cell, QColor(red, green, blue, alpha))
                if font is not None and alpha and texts and texts[row][column]:
                    light = (0.3 * red + 0.59 * green + 0.11 * blue - paper) * alpha / 255 + paper
                    painter.setPen(QColor("black" if light > 128 else "white"))
                    painter.drawText(cell, Qt.AlignmentFlag.AlignCenter, texts[row][column])

    def _texts(self, painter: QPainter, mark: Texts) -> None:
        base = QFont(self.text_font)
        base.setBold(mark.bold)
        xs, ys = self._places(mark, 3)
        across, up = np.array([self.width(), self.height()]) / np.ptp(self.box.viewRange(), axis=1)
        widths, height = mark.room or (np.inf, np.inf)
        padding = 0 if mark.card is None else CARD_PADDING
        widths = np.broadcast_to(widths, xs.shape) * across - 3 * padding
        seen = (xs > -200) & (xs < self.width() + 200) & (ys > -50) & (ys < self.height() + 50) & (widths > 3)
        for at in np.flatnonzero(seen).tolist():
            if (font := self._fitting([text := mark.texts[at]], base, widths[at], height * up)) is not None:
                size = QFontMetricsF(font).size(0, text)
                position = QRectF(QPointF(xs[at], ys[at]), size)
                position.translate(-mark.anchor[0] * size.width(), -mark.anchor[1] * size.height())
                self._texts_drawn.append(position)
                if mark.card is not None:
                    painter.setPen(self.theme.colour(mark.card))
                    for fill in (self.theme.colour("paper"), self.theme.colour(mark.card, 0.18)):
                        painter.setBrush(fill)
                        painter.drawRoundedRect(position.adjusted(-padding, -1, padding, 1), padding, padding)
                painter.setFont(font)
                painter.setPen(self.theme.colour(mark.colour, mark.alpha))
                painter.drawText(position, Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip, text)

    def _fitting(self, texts: list[str], font: QFont, width: float, height: float) -> QFont | None:
        """The font, shrunk until the texts fit; None if they would be too small to read."""
        sizes = [QFontMetricsF(font).size(0, text) for text in texts]
        scale = min(min(width / (size.width() or 1), height / (size.height() or 1)) for size in sizes)
        if scale >= 1:
            return font
        smaller = QFont(font)
        smaller.setPointSizeF(max(int(2 * font.pointSizeF() * scale) / 2, 1))  # Qt caches each size it meets
        return smaller if scale * self.weight >= SMALLEST_FONT else None
