"""A confusion matrix beside its arithmetic. Pointing at a score lights up the cells it is made of."""

from dataclasses import dataclass

from PySide6.QtCore import QEvent, QObject, Signal

from mdlgui.engine.analysis.class_scores import FORMULAS, arithmetic_sheet, classes_sheet
from mdlgui.engine.base.arrays import Array
from mdlgui.gui.charts.confusion import confusion_chart, lit, score_at
from mdlgui.gui.overrides import called_by_qt
from mdlgui.gui.plotting.page import Page
from mdlgui.gui.theme import magnification
from mdlgui.gui.widgets.page_widget import PageWidget


@dataclass(frozen=True, eq=False)
class MatrixPage(Page):
    """Its first chart is a matrix of `classes`, and its first sheet the arithmetic for `positive`."""

    classes: tuple[str, ...] = ()
    positive: int = 0


def matrix_page(
    matrix: Array, classes: tuple[str, ...], title: str, positive: int = 0, share_of: str = ""
) -> MatrixPage:
    chart = confusion_chart(matrix, classes, title, share_of, positive, margins=True)
    sheets = arithmetic_sheet(matrix, classes, positive), classes_sheet(matrix, classes)
    return MatrixPage((chart,), sheets, classes=classes, positive=positive)


class MatrixWidget(PageWidget):
    """Shows a MatrixPage with its arithmetic, and any other Page as a PageWidget does."""

    class_chosen = Signal(int)  # by a click on its scores in the matrix's margins

    _matrix: MatrixPage | None = None
    _share = 0  # of the width, in percent

    def __init__(self, folds: bool = False) -> None:
        super().__init__(sheets_beside=True, folds=folds)
        self._lit: tuple[str, int] | None = None
        self.arithmetic = self.table(0)
        self.arithmetic.setMouseTracking(True)
        self.arithmetic.entered.connect(lambda index: self._light_row(index.row()))
        self.arithmetic.row_chosen.connect(self._light_row)
        self.arithmetic.installEventFilter(self)
        self.plot(0).hovered.connect(lambda x, y: self._light(self._score_at(x, y)))
        self.plot(0).clicked.connect(self._clicked)
        self._sheets.setMinimumWidth(160)

    def show_page(self, page: Page) -> None:
        self._matrix, self._lit = page if isinstance(page, MatrixPage) else None, None
        super().show_page(page)
        self._share_width()
        if self._matrix is not None:
            self.arithmetic.fit_height()
            self.arithmetic.resizeColumnsToContents()
        else:
            self.arithmetic.setMaximumHeight(1 << 20)

    def _share_width(self) -> None:
        """In large type a matrix of many classes needs most of the room, or its numbers would not fit."""
        crowded = self._matrix is not None and len(self._matrix.classes) > 5 and magnification() > 1.2
        if (share := 76 if crowded else 54) != self._share:
            self._share = share
            self.splitter.setSizes([100 * share, 100 * (100 - share)])

    @called_by_qt
    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.FontChange:
            self._share_width()

    def _score_at(self, x: float, y: float) -> tuple[str, int] | None:
        """A matrix that is drawn without margins has no limits on its axes."""
        if self._matrix is None or self._matrix.charts[0].x.limits is None:
            return None
        return score_at(x, y, len(self._matrix.classes))

    def _clicked(self, x: float, y: float) -> None:
        if (found := self._score_at(x, y)) is not None:
            self.class_chosen.emit(found[1])

    def _light_row(self, row: int) -> None:
        if self._matrix is not None:
            self._light((list(FORMULAS)[row], self._matrix.positive))

    def _light(self, score: tuple[str, int] | None) -> None:
        if self._matrix is not None and score != self._lit:
            self._lit, chart = score, self._matrix.charts[0]
            self.plots[0].show_chart(
                chart if score is None else lit(chart, *score, len(self._matrix.classes))
            )

    @called_by_qt
    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Leave, QEvent.Type.FocusOut):
            self._light(None)
        return False
