"""The widget that lays out a Page: its charts in a grid, its words, and its sheets."""

from collections.abc import Callable

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QGridLayout, QSplitter, QWidget

from mdlgui.gui.plotting.page import Page
from mdlgui.gui.plotting.plot import Plot
from mdlgui.gui.theme import GAP
from mdlgui.gui.widgets.fields import link_button
from mdlgui.gui.widgets.layouts import across, down
from mdlgui.gui.widgets.sheet_table import SheetTable
from mdlgui.gui.widgets.terms import explained
from mdlgui.gui.widgets.text import NoteLabel, tooltip


class PageWidget(QWidget):
    """`plots[i]` shows the Page's chart i, and `tables[i]` its sheet i. Both are reused.

    `sheets_beside` puts the sheets (laid out by `side`) to the right of the charts, in place of below them.
    If it `folds`, a page with charts keeps its sheets behind a link.
    """

    clicked = Signal(int, float, float)  # the chart's place, x and y; also as a rule is dragged
    row_chosen = Signal(int, int)  # the sheet's place, and its row

    def __init__(
        self, sheets_beside: bool = False, new_plot: Callable[[], Plot] = Plot, folds: bool = False
    ) -> None:
        super().__init__()
        self.plots: list[Plot] = []
        self.tables: list[SheetTable] = []
        self._new_plot, self._columns = new_plot, 0
        self.note, self.reason = NoteLabel(colour="muted", size="small"), NoteLabel(colour="muted")
        self._folds, self._page = folds, Page()
        self.numbers = link_button("", lambda: None)
        self.numbers.setCheckable(True)
        self.numbers.toggled.connect(self._show_parts)
        self.reason.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.reason.setMargin(20)
        self._charts, self._sheets = QWidget(), QWidget()
        self._grid = QGridLayout(self._charts)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setSpacing(GAP)
        self.side = across(on=self._sheets, gap=GAP)
        self.splitter = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False)
        self.splitter.addWidget(self._charts)
        self.splitter.addWidget(self._sheets)
        self.put_sheets(sheets_beside)
        self.splitter.setSizes([6500, 3500])
        last_line = across(self.note, gap=GAP, grows=self.note)
        last_line.addWidget(self.numbers, 0, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignBottom)
        down(self.splitter, last_line, on=self, gap=4, grows=self.splitter).addWidget(self.reason, 1)
        self.splitter.hide()
        self.numbers.hide()

    def plot(self, position: int) -> Plot:
        """The plot for a place, made now if need be, so that its signals can be connected."""
        while (new := len(self.plots)) <= position:
            self.plots.append(self._new_plot())
            self.plots[new].clicked.connect(lambda x, y, at=new: self.clicked.emit(at, x, y))
            self.plots[new].rule_moved.connect(lambda x, at=new: self.clicked.emit(at, x, 0))
            self._grid.addWidget(self.plots[new], 0, new)
            self._columns = 0
        return self.plots[position]

    def table(self, position: int) -> SheetTable:
        while (new := len(self.tables)) <= position:
            self.tables.append(SheetTable())
            self.tables[new].row_chosen.connect(lambda row, at=new: self.row_chosen.emit(at, row))
            self.side.addWidget(self.tables[new])
        return self.tables[position]

    def share_width(self, charts: tuple[int, ...], sheets: tuple[int, ...]) -> None:
        """Give the first plots, and the first tables, widths in these proportions."""
        for position, share in enumerate(charts):
            policy = self.plot(position).sizePolicy()
            policy.setHorizontalStretch(share)
            self.plots[position].setSizePolicy(policy)
        for position, share in enumerate(sheets):
            self.side.setStretchFactor(self.table(position), share)

    def put_sheets(self, beside: bool) -> None:
        if beside != (self.splitter.orientation() == Qt.Orientation.Horizontal):
            self.splitter.setOrientation(Qt.Orientation.Horizontal if beside else Qt.Orientation.Vertical)
            self.side.setDirection(
                self.side.Direction.TopToBottom if beside else self.side.Direction.LeftToRight
            )
            self.splitter.setSizes([5500, 4500])

    def _show_parts(self) -> None:
        page, unfolded = self._page, self.numbers.isChecked()
        foldable = self._folds and bool(page.charts and page.sheets)
        self.numbers.setVisible(foldable)
        self.numbers.setText("Hide the numbers" if unfolded else "Show the numbers")
        if page.charts or page.sheets:  # a splitter with no child in sight is slow to recover its size
            self._charts.setVisible(bool(page.charts))
            self._sheets.setVisible(bool(page.sheets) and (unfolded or not foldable))

    def show_page(self, page: Page) -> None:
        empty = not (page.charts or page.sheets)
        self.note.say("" if empty else f"{page.text} {page.hint}".strip())
        self.note.setToolTip(tooltip(explained(page.text)))
        self.reason.say(page.text if empty else "")
        self.splitter.setVisible(not empty)
        self._page = page
        self._show_parts()
        for position, chart in enumerate(page.charts):
            self.plot(position).show_chart(chart)
        for position, sheet in enumerate(page.sheets):
            self.table(position).show_sheet(sheet)
        for position, plot in enumerate(self.plots):
            plot.setVisible(position < len(page.charts))
        for position, table in enumerate(self.tables):
            table.setVisible(position < len(page.sheets))
        if (columns := 2 if len(page.charts) == 4 else 3) != self._columns:
            self._columns = columns
            for position, plot in enumerate(self.plots):
                self._grid.addWidget(plot, *divmod(position, columns))
