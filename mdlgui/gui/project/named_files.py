"""The question before a file is read that a project names but the user has not picked."""

import os

from PySide6.QtCore import QObject

from mdlgui.files.sources import FileNotPicked
from mdlgui.gui.dialogs import confirm
from mdlgui.gui.shell import Shell


class NamedFiles(QObject):
    def __init__(self, shell: Shell) -> None:
        super().__init__(shell.frame)
        self.frame, self.session = shell.frame, shell.session
        self._asking = False
        self.session.setup_changed.connect(self._ask_if_needed)

    def _ask_if_needed(self) -> None:
        problem = self.session.problem
        if not isinstance(problem, FileNotPicked) or self._asking:
            return

        def answered(agreed: bool) -> None:
            self._asking = False
            if agreed:
                self.session.read_named_file(problem.ref)

        self._asking = True
        question = (
            f"This project wants to read a file on your computer:\n\n"
            f"{os.path.abspath(problem.ref.source)}\n\n"
            "Its contents would become part of the project, and of anything that you hand in."
        )
        confirm(self.frame, question, "&Read this file", answered)
