"""The widget that draws a Chart, and reports the pointer in data units."""

from collections.abc import Callable

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPoint, QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QContextMenuEvent, QFont, QHelpEvent, QKeyEvent, QMouseEvent, QPainter, QResizeEvent
from PySide6.QtWidgets import QMenu, QToolTip, QWidget

from mdlgui.gui.overrides import called_by_qt
from mdlgui.gui.plotting.axes import PlainAxis, framing
from mdlgui.gui.plotting.chart import Axis, Chart, Numbers, Points, Rule
from mdlgui.gui.plotting.heading import Heading
from mdlgui.gui.plotting.marks_item import MarksItem
from mdlgui.gui.plotting.row_pointer import RowPointer
from mdlgui.gui.plotting.spotlight import Spotlight
from mdlgui.gui.theme import TYPE_SCALE, Theme, magnification, text_font, theme_of
from mdlgui.gui.widgets.icons import IconButton
from mdlgui.gui.widgets.text import tooltip

USUAL_SIZE = (240, 180)
REACH = 9  # pixels within which the pointer is on a point or a rule


class Plot(pg.GraphicsView):  # type: ignore[misc]
    """The wheel zooms and a drag pans. A given `theme` is kept; otherwise it follows the window's."""

    clicked = Signal(float, float)
    hovered = Signal(float, float)  # NaN when the pointer leaves
    rule_moved = Signal(float)

    _ready = False  # Qt sends events while the base class is still being built

    def __init__(self, theme: Theme | None = None, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.chart = Chart("", Axis(hidden=True), Axis(hidden=True), ())
        self._fixed_theme, self.theme = theme, theme or theme_of(self)
        self.zoomed = self.frozen = False
        self._pressed: QPointF | None = None
        self._drag: Callable[[float, float], None] | None = None
        self._spotlight: Spotlight | None = None
        self.box = pg.ViewBox(enableMenu=False, defaultPadding=0)
        self.box.disableAutoRange()
        self.heading, self.marks = Heading(self.theme), MarksItem(self.box, self.theme, text_font())
        self.axes = [PlainAxis("bottom"), PlainAxis("left")]  # and one along the top, if a chart wants it
        self.marks.grid_lines = self.axes[1].grid_places
        self.enlarge = IconButton("maximize-2", "Fill the window", self.toggle_spotlight)
        self.enlarge.setParent(self)
        self.enlarge.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # on the plot, Enter does the same
        self.grid = pg.GraphicsLayout()
        self.grid.setContentsMargins(2, 2, 12, 2)
        self.grid.setSpacing(0)
        self.grid.addItem(self.heading, 0, 0, 1, 2)
        self.grid.addItem(self.axes[1], 2, 0)
        self.grid.addItem(self.box, 2, 1)
        self.grid.addItem(self.axes[0], 3, 1)
        for axis in self.axes:
            axis.linkToView(self.box)
        self.setCentralItem(self.grid)
        self.setMinimumSize(160, 110)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.box.sigRangeChangedManually.connect(self._zoomed_by_hand)
        self._ready = True
        self._follow_theme()

    @called_by_qt
    def sizeHint(self) -> QSize:
        """Qt's is the size that it last had, so plots side by side would not share their room equally."""
        return QSize(*USUAL_SIZE)

    def toggle_spotlight(self) -> None:
        if self._spotlight is not None:
            self._spotlight.end()
            return
        self._spotlight = Spotlight(self, self._spotlight_ended)
        self.enlarge.show_icon("minimize-2", "Back to the usual size (Esc)")

    def _spotlight_ended(self) -> None:
        self._spotlight = None
        self.enlarge.show_icon("maximize-2", "Fill the window")

    def _follow_theme(self) -> None:
        """An exported plot keeps its theme, and the usual sizes."""
        self.theme = self._fixed_theme or theme_of(self)
        self.marks.weight = 1.0 if self._fixed_theme else magnification()
        title, text = QFont(text_font()), QFont(text_font())
        title.setPointSizeF(title.pointSizeF() * self.marks.weight)
        text.setPointSizeF(title.pointSizeF() * TYPE_SCALE["small"])
        self.marks.text_font = text
        self.heading.use_fonts(title, text)
        for axis in self.axes:
            axis.use_font(text)
        self._redraw()

    def show_chart(self, chart: Chart) -> None:
        """The user's zoom stays for as long as the axes mean the same."""
        old, self.chart = self.chart, chart
        self.zoomed &= all(
            (a.label, a.log, a.ticks) == (b.label, b.log, b.ticks) and (b.zooms or a == b)
            for a, b in ((old.x, chart.x), (old.y, chart.y))
        ) and (old.title == chart.title or not chart.x.hidden)
        self.setAccessibleName(chart.title)
        self._redraw()

    def reset_zoom(self) -> None:
        self.zoomed = False
        self._redraw()

    def zoom_to(self, across: list[float], up: list[float]) -> None:
        self.box.setRange(xRange=across, yRange=up, padding=0)
        self._zoomed_by_hand()

    def paint_onto(self, painter: QPainter, target: QRectF, vector: bool) -> None:
        """For export: paint the plot at its present size, with no embedded bitmaps of points if `vector`."""
        self.marks.vector = vector
        painter.fillRect(target, self.theme.colour("paper"))
        self.scene().prepareForPaint()
        self.scene().render(painter, target, self.grid.geometry())
        self.marks.vector = False

    def data_at(self, position: QPointF) -> tuple[float, float]:
        point = self.box.mapSceneToView(self.mapToScene(position.toPoint()))
        x, y = (
            10 ** min(value, 300) if axis.log else value
            for value, axis in ((point.x(), self.chart.x), (point.y(), self.chart.y))
        )
        return x, y

    def position_of(self, x: float, y: float) -> QPoint:
        """Where a point of the data is in this widget."""
        position: QPoint = self.mapFromScene(self.marks.mapToScene(*map(float, self.marks.pixels(x, y))))
        return position

    def nearest(self, x: float, y: float, xs: Numbers, ys: Numbers) -> int | None:
        """The index of the point of (xs, ys) that the pointer at (x, y) is on, if any."""
        (px, py), (pxs, pys) = self.marks.pixels(x, y), self.marks.pixels(xs, ys)
        distances = np.nan_to_num(np.hypot(pxs - px, pys - py), nan=np.inf)
        return int(distances.argmin()) if len(distances) and distances.min() <= REACH else None

    def row_at(self, x: float, y: float) -> int | None:
        """The table's row that the pointer is on, where the points are rows."""
        for mark in self.chart.marks:
            if not isinstance(mark, Points) or mark.rows is None:
                continue
            if (at := self.nearest(x, y, mark.x, mark.y)) is not None:
                return int(mark.rows[at])
        return None

    def grab_at(self, x: float, y: float) -> Callable[[float, float], None] | None:
        """What a drag that starts here should call as it moves; None pans the plot."""
        for mark in self.chart.marks:
            if isinstance(mark, Rule) and mark.movable and self.nearest(x, y, [mark.at], [y]) is not None:
                return lambda x, y: self.rule_moved.emit(x)
        return None

    @property
    def _pointer(self) -> RowPointer | None:
        found: RowPointer | None = self.window().findChild(RowPointer)
        return found

    def _zoomed_by_hand(self) -> None:
        self.zoomed = True
        self._redraw()

    def _redraw(self) -> None:
        chart = self.marks.chart = self.chart
        self.marks.theme = self.heading.theme = self.theme
        if self.backgroundBrush().color() != (paper := self.theme.colour("paper")):
            self.setBackground(paper)
        self.heading.arrange(chart, self.width() - 16)
        if chart.x.above and len(self.axes) == 2:
            self.axes.append(top := PlainAxis("top"))
            self.grid.addItem(top, 1, 1)
            top.linkToView(self.box)
            top.use_font(self.marks.text_font)
        below, above = (Axis(hidden=True), chart.x) if chart.x.above else (chart.x, Axis(hidden=True))
        for item, axis in zip(self.axes, (below, chart.y, above), strict=False):
            item.show_axis(axis, self.theme)
        self.box.invertX(chart.x.inverted)
        self.box.invertY(chart.y.inverted)
        self.box.setAspectLocked(chart.square)
        self.box.setMouseEnabled(chart.x.zooms, chart.y.zooms)
        kept = self.zoomed or self.frozen
        across, up = self.box.viewRange() if kept else (framing(chart, 0), framing(chart, 1))
        self.grid.layout.activate()
        self.axes[1].make_room(up[0], up[1], self.box.height())
        self.grid.layout.activate()
        if not kept:
            self.box.setRange(xRange=across, yRange=up, padding=0)
        self.marks.update()
        side = round(self.heading.line)
        self.enlarge.setGeometry(self.width() - side - 1, 1, side, side)

    def inside(self, position: QPointF) -> bool:
        return bool(self.box.sceneBoundingRect().contains(self.mapToScene(position.toPoint())))

    def close(self) -> bool:
        """pyqtgraph's own takes the viewport away while events are still on their way to it."""
        return QWidget.close(self)

    @called_by_qt
    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        if self._ready:
            self._redraw()

    @called_by_qt
    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if self._ready and event.type() in (QEvent.Type.StyleChange, QEvent.Type.FontChange):
            self._follow_theme()

    @called_by_qt
    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.toggle_spotlight()
        else:
            event.ignore()

    @called_by_qt
    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip:
            tip, position = self.chart.tip, QPointF(event.pos())
            text = tip(*self.data_at(position)) if tip and self.inside(position) else ""
            if (row := self.row_at(*self.data_at(position))) is not None and self._pointer:
                text = self._pointer.describe(row)
            QToolTip.showText(event.globalPos(), tooltip(text), self)
            return True
        return bool(super().viewportEvent(event))

    @called_by_qt
    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and self.inside(event.position()):
            self._pressed = event.position()
            self._drag = self.grab_at(*self.data_at(event.position()))
            self.frozen = self._drag is not None  # axes that moved would carry the pointer's target away
            if self._drag is None:
                super().mousePressEvent(event)

    @called_by_qt
    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    @called_by_qt
    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        x, y = self.data_at(event.position())
        if self._pressed is not None and (event.position() - self._pressed).manhattanLength() > 3:
            self._pressed = None
        if self._drag is not None:
            if self._pressed is None:
                self._drag(x, y)
            return
        grabs = self.inside(event.position()) and self.grab_at(x, y) is not None
        self.viewport().setCursor(Qt.CursorShape.OpenHandCursor if grabs else Qt.CursorShape.ArrowCursor)
        self.hovered.emit(x, y)
        super().mouseMoveEvent(event)

    @called_by_qt
    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        pressed, drag, self._pressed, self._drag, self.frozen = self._pressed, self._drag, None, None, False
        if drag is None:
            super().mouseReleaseEvent(event)
        if pressed is not None:
            x, y = self.data_at(event.position())
            if drag is None and (row := self.row_at(x, y)) is not None and self._pointer:
                self._pointer.offer(row, event.globalPosition().toPoint())
            self.clicked.emit(x, y)

    @called_by_qt
    def leaveEvent(self, event: QEvent) -> None:
        super().leaveEvent(event)
        self.hovered.emit(np.nan, np.nan)

    @called_by_qt
    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        event.ignore()  # the window makes the menu

    def fill_menu(self, menu: QMenu, x: float, y: float) -> None:
        menu.addAction("Reset &zoom", self.reset_zoom).setEnabled(self.zoomed)
        menu.addAction("&Fill the window, or go back", self.toggle_spotlight)
