"""Showing text as text: Qt would read `a<b` in a label or tooltip as HTML, and `&` in a menu as a key."""

import html

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QFont, QResizeEvent
from PySide6.QtWidgets import QLabel, QSizePolicy

from mdlgui.gui.overrides import called_by_qt


def tooltip(text: str) -> str:
    return text and "<qt>" + html.escape(text).replace("\n", "<br>") + "</qt>"


def menu_text(text: str) -> str:
    """For menus, buttons, check boxes and tabs."""
    return text.replace("&", "&&")


class NoteLabel(QLabel):
    """Wrapping, selectable plain text in one of the theme's colours. It hides while it is empty.

    `size` is a name in the theme's TYPE_SCALE.
    """

    def __init__(self, text: str = "", colour: str = "ink", bold: bool = False, size: str = "") -> None:
        super().__init__()
        self.setProperty("scale", size)
        self.colour, self.lines, self._hugs = colour, 0, False
        self._look: tuple[object, ...] = ()
        self._heights: dict[int, int] = {}  # by width
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setWordWrap(True)
        self.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        policy = QSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)
        if bold:
            font = QFont()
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
        self.updateGeometry()

    def hug(self) -> None:
        """Ask for the width of the text on one line, so that a link can follow its last word."""
        self._hugs = True
        policy = self.sizePolicy()
        policy.setHorizontalPolicy(QSizePolicy.Policy.Preferred)
        self.setSizePolicy(policy)
        self.setMinimumWidth(1)

    @called_by_qt
    def sizeHint(self) -> QSize:
        return self.fontMetrics().size(0, self.text()) + QSize(4, 0) if self._hugs else super().sizeHint()

    @called_by_qt
    def heightForWidth(self, width: int) -> int:
        """Layouts ask again and again, and Qt would wrap the text anew each time."""
        look = (self.text(), self.lines, self.font(), self.contentsMargins(), self.margin())
        if look != self._look or len(self._heights) > 20:
            self._look, self._heights = look, {}
        if width not in self._heights:
            least = self.lines * self.fontMetrics().lineSpacing() + 2
            self._heights[width] = max(super().heightForWidth(width), least)
        return self._heights[width]

    def _tint(self) -> None:
        if self.property("tone") != self.colour:
            self.setProperty("tone", self.colour)
            if self.testAttribute(Qt.WidgetAttribute.WA_WState_Polished):
                self.style().polish(self)


def caption(text: str = "") -> QLabel:
    """The grey word beside a field."""
    label = QLabel(text, textFormat=Qt.TextFormat.PlainText)
    label.setProperty("tone", "muted")
    return label


class ListLabel(QLabel):
    """One grey line, set to the right, with as many parts of a list as fit. Its tooltip has them all."""

    def __init__(self) -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText)
        self._parts: list[str] = []
        self.setProperty("tone", "muted")
        self.setProperty("scale", "small")
        self.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)

    def say(self, parts: list[str]) -> None:
        self._parts, metrics, room = parts, self.fontMetrics(), self.width() - 4
        self.setToolTip(tooltip("\n".join(parts)))
        fitting = (" · ".join(parts[:count]) for count in range(len(parts), 0, -1))
        self.setText(next((text for text in fitting if metrics.horizontalAdvance(text) <= room), ""))

    @called_by_qt
    def resizeEvent(self, event: QResizeEvent) -> None:
        self.say(self._parts)


class LineLabel(QLabel):
    """Plain text on one line, which ends in "…" if it must. Its tooltip has it all."""

    def __init__(self) -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText)
        self.whole = ""
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)

    def say(self, text: str) -> None:
        self.whole = " ".join(text.split())
        self.setToolTip(tooltip(text))
        self.setText(self.fontMetrics().elidedText(self.whole, Qt.TextElideMode.ElideRight, self.width()))

    @called_by_qt
    def resizeEvent(self, event: QResizeEvent) -> None:
        self.say(self.whole)
