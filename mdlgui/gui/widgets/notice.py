"""A strip above the verdict that asks something, and blocks nothing."""

from collections.abc import Callable, Mapping

from PySide6.QtWidgets import QHBoxLayout, QWidget

from mdlgui.gui.widgets.fields import card, small_button
from mdlgui.gui.widgets.text import NoteLabel


class Notice(QWidget):
    def __init__(self, answers: Mapping[str, Callable[[], object]]) -> None:
        super().__init__()
        self.text = NoteLabel(bold=True)
        self.buttons = {title: small_button(title, act) for title, act in answers.items()}
        row = QHBoxLayout(card(self, "alert"))
        row.setContentsMargins(0, 0, 0, 0)
        for widget in (self.text, *self.buttons.values()):
            row.addWidget(widget, int(widget is self.text))
        self.hide()
