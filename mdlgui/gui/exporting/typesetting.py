"""Setting a report on A4 pages, with its figures as vector art. Only a lesson is formatted text."""

import textwrap
from collections.abc import Generator, Iterator, Sequence

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import (
    QAbstractTextDocumentLayout,
    QFont,
    QFontMetricsF,
    QPageSize,
    QPainter,
    QPalette,
    QPdfWriter,
    QPen,
    QTextDocument,
    QTextLayout,
    QTextOption,
)
from PySide6.QtWidgets import QApplication

from mdlgui.files.report import Facts, Opening, PrintedSheet, printed
from mdlgui.gui.exporting.figures import Figure, contents, open_buffer, painting_pdf
from mdlgui.gui.plotting.chart import Cells, Chart
from mdlgui.gui.plotting.page import Page
from mdlgui.gui.theme import LIGHT
from mdlgui.gui.widgets.prose import printed_html

# The page's own units, in which a figure has about the size that it has on screen.
WIDTH, HEIGHT, MARGIN = 920, 1301, 70
LINE = WIDTH - 2 * MARGIN
BODY, SMALL, LABELS = 13, 12, 135
WIDEST_CELL, PADDING = 330, 12
SMALL_MATRIX, FIGURE, TALL_FIGURE = 170, 240, 400
AROUND_ROWS, ROW = 100, 20  # a figure with named rows is as tall as these need


def figures_of(page: Page) -> list[Figure]:
    return [Figure(chart, LINE, _height_of(chart)) for chart in page.charts]


def _height_of(chart: Chart) -> int:
    if chart.y.hidden:
        return TALL_FIGURE
    rows = len(chart.y.ticks or ())
    least = SMALL_MATRIX if rows and isinstance(next(iter(chart.marks), None), Cells) else FIGURE
    return min(max(AROUND_ROWS + ROW * rows, least), TALL_FIGURE)


def _font(pixels: int, bold: bool = False) -> QFont:
    font = QFont(QApplication.font())
    font.setPixelSize(pixels)
    font.setBold(bold)
    font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    return font


def _lines(text: str, font: QFont, width: float) -> Iterator[str]:
    option = QTextOption()
    option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
    for paragraph in text.expandtabs(4).splitlines():
        layout, units = QTextLayout(paragraph, font), paragraph.encode("utf-16-le")  # Qt counts in these
        layout.setTextOption(option)
        layout.beginLayout()
        while (line := layout.createLine()).isValid():
            line.setLineWidth(width)
            yield units[2 * line.textStart() :][: 2 * line.textLength()].decode("utf-16-le")
        layout.endLayout()


def _line_bottoms(document: QTextDocument) -> list[float]:
    bottoms, block = [], document.begin()
    while block.isValid():
        top, layout = document.documentLayout().blockBoundingRect(block).top(), block.layout()
        bottoms += [top + layout.lineAt(at).rect().bottom() for at in range(layout.lineCount())]
        block = block.next()
    return sorted(bottoms)


class _Setter:
    def __init__(self, writer: QPdfWriter, painter: QPainter) -> None:
        self.writer, self.painter, self.y, self.page = writer, painter, float(MARGIN), 1
        painter.scale(writer.width() / WIDTH, writer.width() / WIDTH)
        self._number()

    def _number(self) -> None:
        self._put(WIDTH / 2, HEIGHT - MARGIN / 2, str(self.page), _font(SMALL), "muted")

    def _put(self, x: float, baseline: float, text: str, font: QFont, colour: str = "ink") -> None:
        self.painter.setFont(font)
        self.painter.setPen(LIGHT.colour(colour))
        self.painter.drawText(QPointF(x, baseline), text)

    def _rule(self, width: float) -> None:
        self.painter.setPen(QPen(LIGHT.colour("muted"), 0.6))
        self.painter.drawLine(QLineF(MARGIN, self.y, MARGIN + width, self.y))

    def need(self, height: float) -> bool:
        """Turn the page if this would not fit, and say whether it was turned."""
        if self.y + height <= HEIGHT - MARGIN:
            return False
        self.writer.newPage()
        self.y, self.page = MARGIN, self.page + 1
        self._number()
        return True

    def text(
        self, text: str, size: int = BODY, bold: bool = False, colour: str = "ink", indent: int = 0
    ) -> None:
        font = _font(size, bold)
        for line in _lines(text, font, LINE - indent):
            self.need(1.4 * size)
            self._put(MARGIN + indent, self.y + size, line, font, colour)
            self.y += 1.4 * size
        self.y += 3

    def markdown(self, markdown: str) -> None:
        """It is cut between two of its lines where a page ends."""
        document = QTextDocument()
        document.setDefaultFont(_font(BODY))
        document.setDocumentMargin(0)
        document.setHtml(printed_html(markdown))
        document.setTextWidth(LINE)
        context = QAbstractTextDocumentLayout.PaintContext()
        context.palette.setColor(QPalette.ColorRole.Text, LIGHT.colour("ink"))
        self.y += 10
        top, bottoms = 0.0, _line_bottoms(document)
        while bottoms:
            self.need(bottoms[0] - top + 3 * BODY)  # a heading or a question keeps a line with it
            room = HEIGHT - MARGIN - self.y
            bottom = max([bottoms[0], *(found for found in bottoms if found - top <= room)])
            context.clip = piece = QRectF(0, top, LINE, bottom - top)
            self.painter.save()
            self.painter.translate(MARGIN, self.y - top)
            self.painter.setClipRect(piece)
            document.documentLayout().draw(self.painter, context)
            self.painter.restore()
            self.y += bottom - top
            top, bottoms = bottom, [found for found in bottoms if found > bottom]
        self.y += 4

    def heading(self, text: str, followed_by: float = 60) -> None:
        self.y += 16
        self.need(40 + followed_by)
        self.text(text, 18, bold=True)
        self._rule(LINE)
        self.y += 8

    def facts(self, facts: Facts) -> None:
        for heading, rows in facts.items():
            self.heading(heading)
            for label, text in rows:
                self.need(1.4 * BODY)
                self._put(MARGIN, self.y + BODY, label, _font(BODY), "muted")
                self.text(text, indent=LABELS)

    def figure(self, figure: Figure) -> None:
        self.need(figure.height)
        figure.paint(self.painter, QRectF(MARGIN, self.y, figure.width, figure.height))
        self.y += figure.height + 6

    def table(self, table: PrintedSheet, titled: bool) -> Iterator[None]:
        """A table too wide for the page goes on below, with its first column repeated."""
        measure = QFontMetricsF(_font(SMALL, True)).horizontalAdvance
        titles = [textwrap.wrap(title, 14, break_long_words=False) or [""] for title in table.sheet.header]
        widths = [
            min(
                max(map(measure, [*title, *sorted((row[at] for row in table.rows), key=len)[-3:]])),
                WIDEST_CELL,
            )
            + PADDING
            for at, title in enumerate(titles)
        ]
        groups = [[0]]
        for column in range(1, len(widths)):
            if sum(widths[at] for at in groups[-1]) + widths[column] > LINE:
                groups.append([0])
            groups[-1].append(column)
        self.y += 6
        self.need(min(len(table.rows) + 5, 14) * 1.5 * SMALL)
        self.text(table.sheet.title * titled, SMALL + 1, bold=True)
        for columns in groups:
            depth = max(len(titles[at]) for at in columns)
            padded = [[""] * (depth - len(title)) + title for title in titles]
            for row, cells in enumerate(table.rows):
                if self.need((1 if row else depth + 2) * 1.5 * SMALL) or row == 0:
                    for line in range(depth):
                        self._row(table, {at: padded[at][line] for at in columns}, widths, -1)
                    self._rule(sum(widths[at] for at in columns))
                self._row(table, {at: cells[at] for at in columns}, widths, row)
                if row % 40 == 39:
                    yield
            self.y += 10
        for footnote in table.footnotes:
            self.text(footnote, SMALL, colour="muted")

    def _row(self, table: PrintedSheet, cells: dict[int, str], widths: list[float], row: int) -> None:
        x, height = float(MARGIN), 1.5 * SMALL
        if row > 0 and row % 2:
            stripe = QRectF(x, self.y, sum(widths[at] for at in cells), height)
            self.painter.fillRect(stripe, LIGHT.colour(LIGHT.window))
        for column, whole in cells.items():
            font = _font(SMALL, row < 0 or (row, column) in table.sheet.marked)
            metrics, room = QFontMetricsF(font), widths[column] - PADDING
            text = metrics.elidedText(whole, Qt.TextElideMode.ElideRight, room + PADDING / 2)
            slack = 0 if table.left[column] else room - metrics.horizontalAdvance(text)
            self._put(x + PADDING / 2 + slack, self.y + 1.1 * SMALL, text, font)
            x += widths[column]
        self.y += height


def report_pdf(opening: Opening, pages: Sequence[tuple[str, Page]]) -> Generator[None, None, bytes]:
    """It yields between short steps, so that the window can go on painting."""
    buffer = open_buffer()
    with painting_pdf(buffer, QPageSize(QPageSize.PageSizeId.A4), opening.title) as (writer, painter):
        setter = _Setter(writer, painter)
        setter.text(opening.title, 24, bold=True)
        setter.text(opening.byline, SMALL, colour="muted")
        for passage in opening.lesson:
            yield
            if passage.is_answer:
                setter.text(passage.text, colour="accent", indent=2 * BODY)
            elif passage.text:
                setter.markdown(passage.text)
        setter.heading(opening.verdict.headline)
        setter.text(opening.verdict.subline, BODY + 2)
        setter.facts(opening.answer)
        if opening.notes:
            setter.heading("Notes")
            setter.text(opening.notes)
        for title, page in pages:
            figures = figures_of(page)
            setter.heading(title, figures[0].height if figures else 260)
            for figure in figures:
                yield
                setter.figure(figure)
            setter.text(page.text)
            for sheet in page.sheets:
                yield
                yield from setter.table(printed(sheet), sheet.title != title)
        setter.facts(opening.background)
    return contents(buffer)
