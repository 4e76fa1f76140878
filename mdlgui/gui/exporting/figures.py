"""A Chart as a picture, an SVG or a PDF: always in the light theme, on white."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from PySide6.QtCore import QBuffer, QIODevice, QMarginsF, QRect, QRectF, QSize, QSizeF, Qt
from PySide6.QtGui import QImage, QPageSize, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QApplication
from shiboken6 import delete

from mdlgui.gui.plotting.chart import Chart
from mdlgui.gui.plotting.plot import Plot
from mdlgui.gui.theme import LIGHT

DENSITY = 3  # pixels of a PNG per pixel on screen: about 300 dots per inch


@dataclass(frozen=True, eq=False)
class Figure:
    """`zoom` is the view's [[left, right], [bottom, top]], if the user has zoomed."""

    chart: Chart
    width: int
    height: int
    zoom: list[list[float]] | None = None

    @staticmethod
    def on_screen(plot: Plot) -> "Figure":
        zoom = plot.box.viewRange() if plot.zoomed else None
        return Figure(plot.chart, max(plot.width(), 420), max(plot.height(), 280), zoom)

    def paint(self, painter: QPainter, target: QRectF | None = None, vector: bool = True) -> None:
        plot = Plot(LIGHT)
        plot.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
        plot.resize(self.width, self.height)
        plot.show()
        plot.show_chart(self.chart)
        if self.zoom is not None:
            plot.zoom_to(*self.zoom)
        plot.paint_onto(painter, target or QRectF(0, 0, self.width, self.height), vector)
        delete(plot)

    def image(self) -> QImage:
        image = QImage(self.width * DENSITY, self.height * DENSITY, QImage.Format.Format_RGB32)
        with QPainter(image) as painter:
            self.paint(painter, QRectF(image.rect()), vector=False)
        image.setDotsPerMeterX(image.dotsPerMeterX() * DENSITY)
        image.setDotsPerMeterY(image.dotsPerMeterY() * DENSITY)
        return image

    def svg(self) -> bytes:
        buffer, generator = open_buffer(), QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)  # 1.1 can clip
        generator.setOutputDevice(buffer)
        generator.setResolution(screen_dpi())
        generator.setSize(QSize(self.width, self.height))
        generator.setViewBox(QRect(0, 0, self.width, self.height))
        generator.setTitle(self.chart.title)
        generator.setDescription("Drawn by MDL Lab")
        with QPainter(generator) as painter:
            self.paint(painter)
        return contents(buffer)

    def pdf(self) -> bytes:
        buffer, inches = open_buffer(), QSizeF(self.width, self.height) / screen_dpi()
        page = QPageSize(inches, QPageSize.Unit.Inch, "", QPageSize.SizeMatchPolicy.ExactMatch)
        with painting_pdf(buffer, page, self.chart.title) as (_, painter):
            self.paint(painter)
        return contents(buffer)


def screen_dpi() -> int:
    """Text is measured at this resolution, so an export at any other garbles its layout."""
    return round(QApplication.primaryScreen().logicalDotsPerInch())


def open_buffer() -> QBuffer:
    buffer = QBuffer()
    buffer.open(QIODevice.OpenModeFlag.WriteOnly)
    return buffer


def contents(buffer: QBuffer) -> bytes:
    return bytes(buffer.data().data())


def png(image: QImage) -> bytes:
    """An image belongs to no thread, so a worker can do this."""
    buffer = open_buffer()
    image.save(buffer, "PNG")  # type: ignore[call-overload]
    return contents(buffer)


@contextmanager
def painting_pdf(buffer: QBuffer, page: QPageSize, title: str) -> Iterator[tuple[QPdfWriter, QPainter]]:
    writer = QPdfWriter(buffer)
    writer.setResolution(screen_dpi())
    writer.setPageSize(page)
    writer.setPageMargins(QMarginsF())
    writer.setTitle(title)
    writer.setCreator("MDL Lab")
    with QPainter(writer) as painter:
        painter.setRenderHint(QPainter.RenderHint.LosslessImageRendering)
        yield writer, painter
