"""The notes: the student's own comments, which go into the project."""

from PySide6.QtWidgets import QPlainTextEdit, QVBoxLayout, QWidget

from mdlgui.gui.session import Session


class NotesPane(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.editor = QPlainTextEdit(session.notes, tabChangesFocus=True)
        self.editor.setAccessibleName("Notes")
        self.editor.setPlaceholderText(
            "What did you try, what did you see, and why did you choose this model?\n"
            "These notes are saved with the project."
        )
        self.editor.textChanged.connect(self._typed)
        session.restored.connect(self._restored)
        session.notes_changed.connect(self._follow_notes)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self.editor)
        self.setFocusProxy(self.editor)

    def _typed(self) -> None:
        self.session.set_notes(self.editor.toPlainText())

    def _follow_notes(self) -> None:
        if self.editor.toPlainText() != self.session.notes:
            self._restored()

    def _restored(self) -> None:
        self.editor.setPlainText(self.session.notes)
