"""Lucide's icons, from `resources/icons`, in the theme's colours."""

from collections.abc import Callable
from functools import cache

from PySide6.QtCore import QEvent, QSize, Qt
from PySide6.QtGui import QIcon, QPainter, QPaintEvent, QPixmap
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QSizePolicy, QToolButton, QWidget

from mdlgui.files.builtin import resource
from mdlgui.gui.overrides import called_by_qt
from mdlgui.gui.theme import theme_of
from mdlgui.gui.widgets.fields import styled
from mdlgui.gui.widgets.text import tooltip

DRAWN_PIXELS = 64  # enough for large type on a dense screen


@cache
def _picture(name: str, colour: str) -> QPixmap:
    drawing = resource("icons", f"{name}.svg").read_bytes().replace(b"currentColor", colour.encode())
    picture = QPixmap(DRAWN_PIXELS, DRAWN_PIXELS)
    picture.fill(Qt.GlobalColor.transparent)
    with QPainter(picture) as painter:
        QSvgRenderer(drawing).render(painter)
    return picture


class Sign(QWidget):
    """An icon beside a text, as high as its letters."""

    def __init__(self, icon: str, colour: str) -> None:
        super().__init__()
        self._icon, self._colour = icon, colour
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)

    @called_by_qt
    def sizeHint(self) -> QSize:
        return QSize(1, 1) * self.fontMetrics().height()

    @called_by_qt
    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            QIcon(_picture(self._icon, theme_of(self).roles[self._colour])).paint(painter, self.rect())


class IconButton(QToolButton):
    """Its icon follows the theme and the size of the text. `name` is what a screen reader says."""

    def __init__(self, icon: str, name: str, pressed: Callable[[], object], colour: str = "muted") -> None:
        super().__init__()
        self._colour = colour
        styled(self, "flat")
        self.show_icon(icon, name)
        self.clicked.connect(lambda: pressed())

    def show_icon(self, icon: str, name: str) -> None:
        self._icon = icon
        self.setAccessibleName(name)
        self.setToolTip(tooltip(name))
        self._draw()

    def show_text(self, text: str) -> None:
        self.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.setText(text)

    def _draw(self) -> None:
        theme, side = theme_of(self), round(self.fontMetrics().height() * 0.9)
        icon = QIcon(_picture(self._icon, theme.roles[self._colour]))
        icon.addPixmap(_picture(self._icon, theme.roles["disabled"]), QIcon.Mode.Disabled)
        self.setIcon(icon)
        self.setIconSize(QSize(side, side))

    @called_by_qt
    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() in (QEvent.Type.StyleChange, QEvent.Type.FontChange):
            self._draw()
