"""A row of widgets that goes on to another line when it has no room, as words do."""

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtWidgets import QLayout, QLayoutItem

from mdlgui.gui.overrides import called_by_qt
from mdlgui.gui.theme import GAP, SMALL_GAP

ENDLESS = 1 << 20  # pixels


class FlowLayout(QLayout):
    def __init__(self) -> None:
        super().__init__()
        self._items: list[QLayoutItem] = []

    @called_by_qt
    def addItem(self, item: QLayoutItem) -> None:
        self._items.append(item)
        self.invalidate()

    @called_by_qt
    def count(self) -> int:
        return len(self._items)

    @called_by_qt
    def itemAt(self, position: int) -> QLayoutItem | None:
        return self._items[position] if 0 <= position < len(self._items) else None

    @called_by_qt
    def takeAt(self, position: int) -> QLayoutItem | None:
        return self._items.pop(position) if 0 <= position < len(self._items) else None

    @called_by_qt
    def expandingDirections(self) -> Qt.Orientation:
        return Qt.Orientation(0)

    @called_by_qt
    def hasHeightForWidth(self) -> bool:
        return True

    @called_by_qt
    def heightForWidth(self, width: int) -> int:
        return max((position.bottom() + 1 for _, position in self._places(width)), default=0)

    @called_by_qt
    def sizeHint(self) -> QSize:
        """All on one line."""
        positions = [position for _, position in self._places(ENDLESS)]
        return QSize(positions[-1].right() + 1, positions[-1].height()) if positions else QSize(0, 0)

    @called_by_qt
    def minimumSize(self) -> QSize:
        return QSize(0, self.heightForWidth(ENDLESS))

    @called_by_qt
    def setGeometry(self, area: QRect) -> None:
        super().setGeometry(area)
        for item, position in self._places(area.width()):
            item.setGeometry(position.translated(area.topLeft()))

    def _places(self, width: int) -> list[tuple[QLayoutItem, QRect]]:
        sizes = [(item, item.sizeHint()) for item in self._items if not item.isEmpty()]
        height = max((size.height() for _, size in sizes), default=0)
        positions, x, y = [], 0, 0
        for item, size in sizes:
            if x > 0 and x + size.width() > width:
                x, y = 0, y + height + SMALL_GAP
            positions.append((item, QRect(x, y, min(size.width(), width), height)))
            x += size.width() + GAP
        return positions
