"""Precision and recall, of any matrix that the student types."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QFont, QFontDatabase
from PySide6.QtWidgets import QLabel, QPlainTextEdit

from mdlgui.engine.analysis.class_scores import average, per_class, workings
from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.errors import InputError
from mdlgui.engine.base.monitor import Monitor
from mdlgui.engine.demonstrations.typed_matrix import LAZY, MATRICES, matrix_text, read_matrix
from mdlgui.files.lessons.live_numbers import FactTable
from mdlgui.gui.lessons.figure import FigureSetting, LessonFigure, LessonPage
from mdlgui.gui.plotting.page import Page
from mdlgui.gui.session import Session
from mdlgui.gui.widgets.fields import Choice, link_button, styled
from mdlgui.gui.widgets.matrix_widget import MatrixPage, MatrixWidget, matrix_page
from mdlgui.gui.widgets.text import NoteLabel

TITLES = {"rare": "A rare class", "course": "The course's matrix", "digits": "Ten digits"}


@dataclass(frozen=True, eq=False)
class TypedPage(LessonPage, MatrixPage):
    """A matrix whose scores are live numbers."""


def typed_page(text: str, positive: int, _: Monitor) -> TypedPage:
    matrix = read_matrix(text)
    classes = ("yes", "no") if len(matrix) == 2 else tuple(map(str, range(len(matrix))))
    positive = positive if 0 <= positive < len(classes) else 0
    page, scores = matrix_page(matrix, classes, "Your matrix", positive), workings(matrix, positive)
    facts: FactTable = {"positive": classes[positive], "rows": int(matrix.sum())}
    for name, score in scores.items():
        facts[name] = score.value if score.bottom else "undefined"
        facts[f"{name}.top"], facts[f"{name}.bottom"] = int(score.top), int(score.bottom)
    facts["macro-F"] = average(matrix, per_class(matrix)["F"], "macro")
    sheets = page.sheets if len(classes) > 2 else page.sheets[:1]  # averages over two classes say little
    return TypedPage(page.charts, sheets, classes=classes, positive=positive, facts=facts)


class PrecisionRecall(LessonFigure):
    page_of = typed_page

    def __init__(self, session: Session) -> None:
        page_widget = MatrixWidget()
        super().__init__(session, page_widget)
        self.editor = styled(QPlainTextEdit(MATRICES["rare"], tabChangesFocus=True), "field")
        self.editor.setFont(QFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont).family()))
        self.editor.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        self.editor.textChanged.connect(self.refresh)
        caption = QLabel("Type your own &counts, a line for each actual class")
        caption.setBuddy(self.editor)
        self.problem, self.positive = NoteLabel(colour="problem"), Choice(self.refresh).narrow()
        for position, widget in enumerate((caption, self.editor, self.problem), 1):
            page_widget.side.insertWidget(position, widget)
        caption.setAlignment(Qt.AlignmentFlag.AlignBottom)
        self.add_control("Positive class", self.positive)
        self.settings = {
            "counts": FigureSetting(lambda text: self.editor.setPlainText(MATRICES.get(text, text))),
            "predict": FigureSetting(lambda name: self._predict(LAZY[name])),
        }
        for name, text in TITLES.items():
            self.add_control("", link_button(text, partial(self.set, "counts", name)))
        page_widget.class_chosen.connect(self.positive.choose)

    @property
    def values(self) -> FactTable:
        return {"counts": self.editor.toPlainText(), "positive": self.positive.currentIndex()}

    def _predict(self, classifier: Callable[[Array, int], Array]) -> None:
        """Of the same examples. In the editor, Undo brings the student's counts back."""
        with suppress(InputError):  # the editor shows it already
            matrix = read_matrix(self.editor.toPlainText())
            self.editor.selectAll()
            positive = min(max(self.positive.currentIndex(), 0), len(matrix) - 1)
            self.editor.insertPlainText(matrix_text(classifier(matrix, positive)))

    def draw(self, page: Page) -> None:
        """A half-typed matrix leaves the last one in view, as the editor stands on the same page."""
        if isinstance(page, TypedPage):
            self.problem.say("")
            self.editor.setFixedHeight((len(page.classes) + 2) * self.editor.fontMetrics().lineSpacing())
            self.positive.offer(enumerate(page.classes))
            self.positive.show_value(page.positive)
            super().draw(page)
        else:
            self.problem.say(f"{page.text} The picture is of the earlier counts.")
