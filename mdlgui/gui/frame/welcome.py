"""The card under the panels that shows a newcomer the two ways on."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QVBoxLayout, QWidget

from mdlgui.gui.session import Session
from mdlgui.gui.widgets.fields import card, link_button
from mdlgui.gui.widgets.text import Note


class Welcome(QWidget):
    """It leaves once the user has gone on to other data, or to more models."""

    def __init__(self, session: Session, start_lesson: Callable[[], None]) -> None:
        super().__init__()
        card(self, "hint")
        self.session = session
        self.lesson = link_button("Start lesson 1 →", start_lesson)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(3)
        column.addWidget(Note("New here?", bold=True))
        column.addWidget(Note("Drop your own file on this window, or"))
        column.addWidget(self.lesson, 0, Qt.AlignmentFlag.AlignLeft)
        session.setup_changed.connect(self._follow)

    def _follow(self) -> None:
        experiment = self.session.experiment
        self.setVisible(experiment.data.source == "builtin:sine" and len(experiment.models or ()) < 2)
