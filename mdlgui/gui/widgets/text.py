"""Showing text as text: Qt would read `a<b` in a label or tooltip as HTML, and `&` in a menu as a key."""

import html

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QLabel, QSizePolicy

from mdlgui.gui.theme import theme_of


def tooltip(text: str) -> str:
    return text and "<qt>" + html.escape(text).replace("\n", "<br>") + "</qt>"


def menu_text(text: str) -> str:
    """For menus, buttons, check boxes and tabs."""
    return text.replace("&", "&&")


class Note(QLabel):
    """Wrapping, selectable plain text in one of the theme's colours. It hides while it is empty."""

    def __init__(self, text: str = "", colour: str = "ink", bold: bool = False) -> None:
        super().__init__()
        self.colour, self.lines = colour, 0
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setWordWrap(True)
        self.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        policy = QSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)
        if bold:
            font = self.font()
            font.setBold(True)
            self.setFont(font)
        self.say(text)

    def say(self, text: str) -> None:
        self.setText(text)
        self._tint()
        if not text or self.parentWidget() is not None:  # showing a parentless label would open a window
            self.setVisible(bool(text or self.lines))

    def reserve(self, lines: int) -> None:
        """Keep room for so many lines, so that a plot beside it stays still as the text changes."""
        self.lines = lines
        self.setAlignment(Qt.AlignmentFlag.AlignTop | Qt.AlignmentFlag.AlignLeft)
        self.setMinimumHeight(lines * self.fontMetrics().lineSpacing() + 2)

    def heightForWidth(self, width: int) -> int:
        return max(super().heightForWidth(width), self.minimumHeight())

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.PaletteChange:
            self._tint()

    def _tint(self) -> None:
        wanted = theme_of(self).colour(self.colour)
        if self.palette().windowText().color() != wanted:
            palette = QPalette()
            palette.setColor(QPalette.ColorRole.WindowText, wanted)
            self.setPalette(palette)
