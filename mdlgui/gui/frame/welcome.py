"""The card under the panels that shows a newcomer the two ways on."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QVBoxLayout, QWidget

from mdlgui.files.lessons.labs import lesson_text
from mdlgui.gui.session import Session
from mdlgui.gui.widgets.fields import card, link_button
from mdlgui.gui.widgets.text import NoteLabel


class Welcome(QWidget):
    """It leaves once the user has gone on to other data, to more models or to a lab."""

    def __init__(self, session: Session, start_lesson: Callable[[], None]) -> None:
        super().__init__()
        card(self, "hint")
        self.session = session
        self.lesson = link_button("Start lesson 1 →", start_lesson)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(3)
        column.addWidget(NoteLabel("New here?", bold=True))
        column.addWidget(NoteLabel("Drop your own file on this window, or"))
        column.addWidget(self.lesson, 0, Qt.AlignmentFlag.AlignLeft)
        session.setup_changed.connect(self._follow)

    def _follow(self) -> None:
        experiment = self.session.experiment
        at_the_start = experiment.data.source == "builtin:sine" and len(experiment.models or ()) < 2
        self.setVisible(at_the_start and not lesson_text(self.session.lab, self.session.notes))
