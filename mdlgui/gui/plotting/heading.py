"""A plot's title and legend, set above the axes so that they never hide data."""

from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter, QPen

from mdlgui.gui.overrides import called_by_qt
from mdlgui.gui.plotting.chart import Boxes, Cells, Chart, Line, Mark, Points, Rule, Segments
from mdlgui.gui.plotting.line_labels import labelled_lines
from mdlgui.gui.plotting.marks_item import paint_symbols, pen_of
from mdlgui.gui.plotting.shades import shade
from mdlgui.gui.theme import Theme

SWATCH, BAR, GAP, INDENT = 18, 64, 12, 0
MOST_LINES = 3


class Heading(pg.GraphicsWidget):  # type: ignore[misc]
    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self.theme, self.title = theme, ""
        self.entries: list[tuple[QPointF, Mark, str]] = []

    def use_fonts(self, title: QFont, text: QFont) -> None:
        self.text_font, self.title_font = text, QFont(title)
        self.title_font.setBold(True)
        self.metrics = QFontMetricsF(text)
        self.line = QFontMetricsF(title).height() + 2

    def arrange(self, chart: Chart, width: float) -> None:
        """Flow the legend into lines of this width, and take the height that they need."""
        self.title = QFontMetricsF(self.title_font).elidedText(
            chart.title,
            Qt.TextElideMode.ElideRight,
            width - INDENT - self.line,  # the corner has a button
        )
        self.entries = []
        x, line = float(INDENT), int(bool(chart.title))
        on_lines = {mark.name for mark in labelled_lines(chart)}
        named = {mark.name: mark for mark in chart.marks if mark.name and mark.name not in on_lines}
        for mark in named.values():
            text = self.metrics.elidedText(mark.name, Qt.TextElideMode.ElideRight, width / 2)
            needed = self._swatch_width(mark) + 4 + self.metrics.horizontalAdvance(text)
            if x > INDENT and x + needed > width:
                if line == MOST_LINES:
                    self.entries.append((QPointF(x - SWATCH - GAP, line * self.line), Mark(), "…"))
                    break
                x, line = INDENT, line + 1
            self.entries.append((QPointF(x, line * self.line), mark, text))
            x += needed + GAP
        height = (line + bool(self.entries)) * self.line + 6
        if height != self.maximumHeight():
            self.setFixedHeight(height)
        self.update()

    def _swatch_width(self, mark: Mark) -> float:
        if isinstance(mark, Cells):
            return BAR + 8 + sum(map(self.metrics.horizontalAdvance, _ends(mark)))
        return SWATCH - 6 * isinstance(mark, Points)

    @called_by_qt
    def paint(self, painter: QPainter, *_: Any) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        baseline = self.metrics.ascent()
        painter.setPen(self.theme.colour("ink"))
        painter.setFont(self.title_font)
        painter.drawText(QPointF(INDENT, QFontMetricsF(self.title_font).ascent()), self.title)
        painter.setPen(self.theme.colour("muted"))
        painter.setFont(self.text_font)
        for corner, mark, text in self.entries:
            width = self._swatch_width(mark)
            painter.save()
            painter.translate(corner)
            painter.drawText(QPointF(width + 4, baseline), text)
            self._swatch(painter, mark, width, self.metrics.height() / 2)
            painter.restore()

    def _swatch(self, painter: QPainter, mark: Mark, width: float, middle: float) -> None:
        if isinstance(mark, Line | Segments | Rule):
            painter.setPen(pen_of(mark, self.theme))
            painter.drawLine(QLineF(0, middle, width, middle))
        elif isinstance(mark, Points):
            sample = Points([], [], min(max(mark.size, 7), 11), mark.symbol, mark.hollow, colour=mark.colour)
            paint_symbols(painter, sample, self.theme, [width / 2], [middle])
        elif isinstance(mark, Cells):
            low, high = _ends(mark)
            start = self.metrics.horizontalAdvance(low) + 4
            painter.drawText(QPointF(0, self.metrics.ascent()), low)
            painter.drawText(QPointF(start + BAR + 4, self.metrics.ascent()), high)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
            for step, rgba in enumerate(shade(np.linspace(0, 1, BAR // 2), mark.shades, (0, 1), self.theme)):
                painter.fillRect(QRectF(start + 2 * step, middle - 5, 2.5, 10), QColor(*rgba.tolist()))
        elif type(mark) is not Mark:
            outline = mark.outline if isinstance(mark, Boxes) else None
            painter.setPen(QPen(Qt.PenStyle.NoPen) if outline is None else QPen(self.theme.colour(outline)))
            painter.setBrush(self.theme.colour(mark.colour, mark.alpha))
            painter.drawRect(QRectF(0, middle - 5, width, 10))


def _ends(mark: Cells) -> tuple[str, str]:
    low, high = (f"{end:,.0f}" if 1000 <= abs(end) < 1e9 else f"{end:.3g}" for end in mark.limits)
    return mark.ends or (low, high)
