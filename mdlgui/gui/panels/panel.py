"""What the three panels share: a frame, and a place for the problems that they can put right."""

from PySide6.QtWidgets import QGroupBox, QPushButton, QVBoxLayout

from mdlgui.engine.base.errors import Topic
from mdlgui.gui.preparation import Setup
from mdlgui.gui.session import Session
from mdlgui.gui.widgets.text import Note

PANEL_WIDTH = 290


class Panel(QGroupBox):
    topic: Topic

    def __init__(self, title: str, session: Session) -> None:
        super().__init__(title)
        self.session = session
        self.problem, self.remedy = Note(colour="problem"), QPushButton()
        self.remedy.clicked.connect(self._take_remedy)
        self.body = QVBoxLayout()
        self.body.setSpacing(4)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(7, 5, 7, 5)
        layout.setSpacing(4)
        layout.addLayout(self.body)
        layout.addWidget(self.problem)
        layout.addWidget(self.remedy)
        self.remedy.hide()
        session.setup_changed.connect(self.refresh)

    def show_setup(self, setup: Setup) -> None:
        raise NotImplementedError

    def refresh(self) -> None:
        problem = self.session.problem
        mine = problem if problem is not None and problem.topic == self.topic else None
        self.problem.say(str(mine or ""))
        self.remedy.setVisible(bool(mine and mine.remedy))
        if mine and mine.remedy:
            self.remedy.setText(mine.remedy[0])
        self.show_setup(self.session.setup)

    def _take_remedy(self) -> None:
        if (problem := self.session.problem) is not None and problem.remedy is not None:
            self.session.apply(**problem.remedy[1])
