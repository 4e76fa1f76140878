"""A question, and the field in which the student answers it."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import (
    QAbstractButton,
    QGridLayout,
    QLineEdit,
    QPlainTextEdit,
    QRadioButton,
    QWidget,
)

from mdlgui.files.lessons.live_numbers import Facts
from mdlgui.files.lessons.questions import Question
from mdlgui.gui.overrides import called_by_qt
from mdlgui.gui.theme import SMALL_GAP
from mdlgui.gui.widgets.fields import card, styled
from mdlgui.gui.widgets.prose import Prose
from mdlgui.gui.widgets.text import NoteLabel

LINES = 5  # of a field for free text


class _OptionText(Prose):
    """A radio button's own text cannot wrap."""

    def __init__(self, markdown: str, button: QAbstractButton) -> None:
        super().__init__(markdown)
        self._button = button

    @called_by_qt
    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._button.click()


class AnswerField(QWidget):
    """`inputs` are a radio button for each option, or else the one field to type in."""

    def __init__(self, question: Question, answer: str, answered: Callable[[str], None]) -> None:
        super().__init__()
        card(self, "hint")
        self.question, self.answer, self._answered = question, answer, answered
        self.prompt, self.remark = Prose(), NoteLabel(bold=True)
        self.inputs: list[QWidget] = []
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, SMALL_GAP)
        self._grid.setSpacing(SMALL_GAP)
        self._grid.setColumnStretch(1, 1)
        self._add_row(self.prompt)
        if question.kind == "choice":
            for option in question.options:
                self._add_option(option)
        else:
            self._add_entry()
        self._add_row(self.remark)
        self.remark.say("")
        self.setFocusProxy(self.inputs[0])

    def lock(self) -> None:
        """A prediction stays as it was made."""
        for widget in self.inputs:
            if isinstance(widget, QLineEdit | QPlainTextEdit):
                widget.setReadOnly(True)
            else:
                widget.setEnabled(False)

    def show_key(self, facts: Facts) -> None:
        """Where the lesson's text has the right answer, and any live numbers in it are known."""
        question = self.question.given(facts)
        if question.judged and self.question.live_names <= facts.keys():
            right = question.is_right(self.answer)
            self.remark.say("✓ Right." if right else f"The answer: {' or '.join(question.keys)}")

    def _add_row(self, widget: QWidget) -> None:
        self._grid.addWidget(widget, self._grid.rowCount(), 0, 1, 2)

    def _add_option(self, option: str) -> None:
        button, row = QRadioButton(), self._grid.rowCount()
        button.setAccessibleName(option)
        button.setChecked(option == self.answer)
        button.clicked.connect(lambda: self._change(option))
        self._grid.addWidget(button, row, 0, Qt.AlignmentFlag.AlignTop)
        self._grid.addWidget(_OptionText(option, button), row, 1)
        self.inputs.append(button)

    def _add_entry(self) -> None:
        entry: QLineEdit | QPlainTextEdit
        if self.question.kind == "number":
            entry = QLineEdit(self.answer, placeholderText="A number, with % if it has one")
            entry.textChanged.connect(self._change)
        else:
            entry = box = QPlainTextEdit(self.answer, placeholderText="Your answer", tabChangesFocus=True)
            styled(box, "field")
            box.setFixedHeight(LINES * self.fontMetrics().lineSpacing())
            box.textChanged.connect(lambda: self._change(box.toPlainText()))
        entry.setAccessibleName(self.question.prompt)
        self._add_row(entry)
        self.inputs.append(entry)

    def _change(self, answer: str) -> None:
        self.answer = answer
        unreadable = answer.strip(" -−+.,") and not self.question.answered_by(answer)
        self.remark.say("Type only a number, such as 0.25." if unreadable else "")
        self._answered(answer)
