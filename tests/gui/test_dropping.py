import pytest
from PySide6.QtCore import QMimeData, QPoint, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDragMoveEvent, QDropEvent
from PySide6.QtWidgets import QApplication, QLineEdit

COPY, MOVE = Qt.DropAction.CopyAction, Qt.DropAction.MoveAction
SHIFT = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.ShiftModifier


@pytest.mark.parametrize("kind", [QDragEnterEvent, QDragMoveEvent, QDropEvent])
@pytest.mark.parametrize("offered", [COPY | MOVE, MOVE])
def test_a_dragged_file_is_never_taken_as_a_move(window, tmp_path, kind, offered):
    path = tmp_path / "table.csv"
    path.write_text("x,y\n" + "".join(f"{i},{i * i}\n" for i in range(30)))
    mime = QMimeData()
    mime.setUrls([QUrl.fromLocalFile(str(path))])
    field = next(field for field in window.findChildren(QLineEdit) if field.isVisible())
    event = kind(field.mapTo(window, QPoint(5, 5)), offered, mime, *SHIFT)
    assert event.proposedAction() == MOVE
    QApplication.sendEvent(window.windowHandle(), event)
    window.settle()
    assert event.isAccepted() == bool(offered & COPY)
    assert not event.isAccepted() or event.dropAction() == COPY
