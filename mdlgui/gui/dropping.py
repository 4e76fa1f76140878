"""Files dropped on the window are taken as copies, because after a move a file manager deletes its own."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QDropEvent

from mdlgui.gui.overrides import called_by_qt

COPY = Qt.DropAction.CopyAction


class FileDrops(QObject):
    """An event filter for the native window. Nothing else takes a drop: see style.qss."""

    def __init__(self, parent: QObject, open_path: Callable[[Path], None]) -> None:
        super().__init__(parent)
        self._open_path = open_path

    @called_by_qt
    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QDropEvent):  # entering and moving are kinds of it
            return False
        files = [url.toLocalFile() for url in event.mimeData().urls() if url.isLocalFile()]
        if not files:
            return False
        if not event.possibleActions() & COPY:
            event.ignore()
            return True
        event.setDropAction(COPY)
        event.accept()
        if event.type() == QEvent.Type.Drop:
            self._open_path(Path(files[0]))
        return True
