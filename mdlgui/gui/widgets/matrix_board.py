"""A confusion matrix beside its arithmetic. Pointing at a score lights up the cells it is made of."""

from dataclasses import dataclass

from PySide6.QtCore import QEvent, QObject, Signal
from PySide6.QtWidgets import QLabel

from mdlgui.engine.arrays import Array
from mdlgui.engine.class_scores import FORMULAS, arithmetic_sheet, classes_sheet
from mdlgui.gui.charts.confusion import confusion_chart, lit, score_at
from mdlgui.gui.page import Page
from mdlgui.gui.widgets.board import Board
from mdlgui.gui.widgets.fields import Choice, row_of


@dataclass(frozen=True, eq=False)
class MatrixPage(Page):
    """Its first chart is a matrix of `classes`, and its first sheet the arithmetic for `positive`."""

    classes: tuple[str, ...] = ()
    positive: int = 0


def matrix_page(
    matrix: Array, classes: tuple[str, ...], title: str, positive: int = 0, share_of: str = ""
) -> MatrixPage:
    chart = confusion_chart(matrix, classes, title, share_of, positive)
    sheets = arithmetic_sheet(matrix, classes, positive), classes_sheet(matrix, classes)
    return MatrixPage((chart,), sheets, classes=classes, positive=positive)


class MatrixBoard(Board):
    """Shows a MatrixPage with its arithmetic, and any other Page as a Board does.

    Its owner answers `positive_chosen` with a new page, for the class that `positive_among` gives.
    """

    positive_chosen = Signal()

    def __init__(self) -> None:
        super().__init__(sheets_beside=True)
        self._page: MatrixPage | None = None
        self._classes: tuple[str, ...] = ()
        self._lit: tuple[str, int] | None = None
        self.positive = Choice(
            lambda _: self.positive_chosen.emit(), tip="The class that counts as positive, against the rest."
        ).narrow()
        self._heading = row_of(QLabel("Positive class"), self.positive)
        self.side.addWidget(self._heading)
        self.arithmetic = self.table(0)
        self.arithmetic.setMouseTracking(True)
        self.arithmetic.entered.connect(lambda index: self._light_row(index.row()))
        self.arithmetic.row_chosen.connect(self._light_row)
        self.arithmetic.installEventFilter(self)
        self.plot(0).hovered.connect(lambda x, y: self._light(self._score_at(x, y)))
        self.plot(0).clicked.connect(self._clicked)
        self.table(1).row_chosen.connect(self._choose_class)
        self.splitter.setSizes([5500, 4500])

    def positive_among(self, classes: tuple[str, ...]) -> int:
        """The chosen class. For new classes it is the first or, as in scikit-learn, the second of two."""
        if classes != self._classes:
            self._classes = classes
            self.positive.offer(enumerate(classes))
            self.positive.show_value(int(len(classes) == 2))
        return int(self.positive.value)

    def show_page(self, page: Page) -> None:
        self._page, self._lit = page if isinstance(page, MatrixPage) else None, None
        super().show_page(page)
        self._heading.setVisible(self._page is not None)
        if self._page is not None:
            self.positive_among(self._page.classes)
            self.positive.show_value(self._page.positive)
            self.arithmetic.fit_height()
        else:
            self.arithmetic.setMaximumHeight(1 << 20)

    def _score_at(self, x: float, y: float) -> tuple[str, int] | None:
        return None if self._page is None else score_at(x, y, len(self._page.classes))

    def _clicked(self, x: float, y: float) -> None:
        if (found := self._score_at(x, y)) is not None:
            self._choose_class(found[1])

    def _choose_class(self, place: int) -> None:
        if self._page is not None and place < len(self._page.classes):
            self.positive.choose(place)

    def _light_row(self, row: int) -> None:
        if self._page is not None:
            self._light((list(FORMULAS)[row], self._page.positive))

    def _light(self, score: tuple[str, int] | None) -> None:
        if self._page is not None and score != self._lit:
            self._lit, chart = score, self._page.charts[0]
            self.plots[0].show_chart(chart if score is None else lit(chart, *score, len(self._page.classes)))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Leave, QEvent.Type.FocusOut):
            self._light(None)
        return False
