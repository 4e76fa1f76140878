"""The notes: the student's own comments, which go into the project."""

from PySide6.QtWidgets import QPlainTextEdit

from mdlgui.gui.session import Session


class NotesPane(QPlainTextEdit):
    def __init__(self, session: Session) -> None:
        super().__init__(session.notes, tabChangesFocus=True)
        self.session = session
        self.setAccessibleName("Notes")
        self.setPlaceholderText(
            "What did you try, what did you see, and why did you choose this model?\n"
            "These notes are saved with the project."
        )
        self.textChanged.connect(lambda: session.set_notes(self.toPlainText()))
        session.restored.connect(self._show_notes)  # which also forgets the typing that could be undone
        session.notes_changed.connect(self._follow_notes)

    def _follow_notes(self) -> None:
        if self.toPlainText() != self.session.notes:
            self._show_notes()

    def _show_notes(self) -> None:
        self.setPlainText(self.session.notes)
