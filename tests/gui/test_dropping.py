import pytest
from PySide6.QtCore import QMimeData, QPoint, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDragMoveEvent, QDropEvent
from PySide6.QtWidgets import QApplication, QLineEdit

from mdlgui.files.project.contents import Lab
from mdlgui.gui.lessons.lab_commands import HandInDialog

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


def test_no_field_in_any_window_takes_a_drop(window):
    HandInDialog(window, Lab(), []).open()
    window.help.show("data.md")
    window.show_notes()
    window.settle()
    shown = [widget for widget in QApplication.allWidgets() if widget.isVisible()]
    assert sum(isinstance(widget, QLineEdit) for widget in shown) >= 4
    assert [widget for widget in shown if widget.acceptDrops()] == [window]
    for other in QApplication.topLevelWidgets():
        other.hide()
