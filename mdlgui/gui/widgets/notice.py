"""A strip above the verdict that asks something, and blocks nothing."""

from collections.abc import Callable, Mapping

from PySide6.QtWidgets import QWidget

from mdlgui.gui.widgets.fields import card, small_button
from mdlgui.gui.widgets.layouts import across
from mdlgui.gui.widgets.text import NoteLabel


class Notice(QWidget):
    def __init__(self, answers: Mapping[str, Callable[[], object]]) -> None:
        super().__init__()
        self.text = NoteLabel(bold=True)
        self.buttons = {title: small_button(title, act) for title, act in answers.items()}
        across(self.text, *self.buttons.values(), on=card(self, "alert"), grows=self.text)
        self.hide()
