"""The report's HTML on A4 pages. QTextDocument lays it out, and the figures go over it as vector art."""

from collections.abc import Generator, Iterator, Mapping
from typing import cast

from PySide6.QtCore import QPointF, QRectF, QSizeF, QUrl
from PySide6.QtGui import QFont, QImage, QPageSize, QTextBlock, QTextCursor, QTextDocument, QTextFormat

from mdlgui.gui.exporting.figures import Figure, contents, open_buffer, painting_pdf
from mdlgui.gui.theme import LIGHT, text_font

# The page's own units, in which a figure has about the size that it has on screen.
WIDTH, HEIGHT, MARGIN = 920, 1301, 70
LINE, DEPTH = WIDTH - 2 * MARGIN, HEIGHT - 2 * MARGIN
TEXT_SIZE = 14
FOLLOWING = 70  # the room for the first lines under a heading or a figure


def _blocks(document: QTextDocument) -> Iterator[QTextBlock]:
    return map(document.findBlockByNumber, range(document.blockCount()))


def _box(block: QTextBlock) -> QRectF:
    layout = block.document().documentLayout()
    layout.documentSize()  # Qt lays out lazily, and crashes when asked about a line that it has not reached
    return layout.blockBoundingRect(block)


def _pictures(block: QTextBlock) -> Iterator[tuple[str, QRectF]]:
    """Each one's address, and its place in the document."""
    for part in block.textFormats():
        if part.format.isImageFormat():
            corner, picture = _box(block).topLeft(), part.format.toImageFormat()
            line = block.layout().lineForTextPosition(part.start)
            left, _ = cast(tuple[float, int], line.cursorToX(part.start))
            yield (
                picture.name(),
                QRectF(corner + QPointF(left, line.y()), QSizeF(picture.width(), picture.height())),
            )


def _keep_together(document: QTextDocument) -> None:
    """A heading goes to the page on which its text starts, and a figure to that of its caption."""
    for block in _blocks(document):
        if block.blockFormat().headingLevel() or any(_pictures(block)):
            box, turned = _box(block), block.blockFormat()
            if box.top() // DEPTH != (box.bottom() + FOLLOWING) // DEPTH:
                turned.setPageBreakPolicy(QTextFormat.PageBreakFlag.PageBreak_AlwaysBefore)
                QTextCursor(block).setBlockFormat(turned)


def report_pdf(html: str, title: str, figures: Mapping[str, Figure]) -> Generator[None, None, bytes]:
    """`figures` are by their addresses. It yields between short steps, so that the window goes on."""
    document, font, blank = QTextDocument(), QFont(text_font()), QImage(1, 1, QImage.Format.Format_RGB32)
    blank.fill(LIGHT.colour("paper"))
    font.setPixelSize(TEXT_SIZE)
    font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    document.setDefaultFont(font)
    document.setUseDesignMetrics(True)
    document.setDocumentMargin(0)
    for source in figures:
        document.addResource(QTextDocument.ResourceType.ImageResource, QUrl(source), blank)
    document.setHtml(html)
    document.setPageSize(QSizeF(LINE, DEPTH))
    _keep_together(document)
    pictures = [picture for block in _blocks(document) for picture in _pictures(block)]
    buffer = open_buffer()
    with painting_pdf(buffer, QPageSize(QPageSize.PageSizeId.A4), title) as (writer, painter):
        painter.scale(writer.width() / WIDTH, writer.width() / WIDTH)
        painter.translate(MARGIN, MARGIN)
        for page in range(document.pageCount()):
            if page:
                writer.newPage()
                painter.translate(0, -DEPTH)
            shown = QRectF(0, page * DEPTH, LINE, DEPTH)
            document.drawContents(painter, shown)
            painter.setFont(font)
            painter.setPen(LIGHT.colour("muted"))
            painter.drawText(QPointF(LINE / 2, shown.bottom() + MARGIN / 2), str(page + 1))
            yield
            for source, place in pictures:
                if shown.contains(place.center()):
                    figures[source].paint(painter, place)
                    yield
    return contents(buffer)
