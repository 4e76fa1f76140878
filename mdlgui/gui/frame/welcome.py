"""The card under the panels that shows a newcomer the two ways on."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from mdlgui.files.lessons.labs import lesson_text
from mdlgui.gui.session import Session
from mdlgui.gui.widgets.fields import card, link_button
from mdlgui.gui.widgets.layouts import across, down
from mdlgui.gui.widgets.text import NoteLabel


class Welcome(QWidget):
    """It leaves once the user has gone on to other data, to more models or to a lab."""

    def __init__(self, session: Session, start_lesson: Callable[[], None]) -> None:
        super().__init__()
        card(self, "hint")
        self.session = session
        self.lesson = link_button("Start lesson 1 →", start_lesson)
        offer = NoteLabel("Drop your own file on this window, or")
        down(NoteLabel("New here?", bold=True), offer, across(self.lesson, None), on=self, gap=3)
        session.setup_changed.connect(self._follow)

    def _follow(self) -> None:
        experiment = self.session.experiment
        at_the_start = experiment.data.source == "builtin:sine" and len(experiment.models or ()) < 2
        self.setVisible(at_the_start and not lesson_text(self.session.lab, self.session.notes))
