"""The work behind a window: its project, autosave, and what is remembered between starts."""

from pathlib import Path

from mdlgui.gui.project.autosave import Autosave
from mdlgui.gui.project.carried_over import CarriedOver
from mdlgui.gui.project.document import Document
from mdlgui.gui.project.named_files import NamedFiles
from mdlgui.gui.project.preferences import Preferences
from mdlgui.gui.project.recent import RecentFiles
from mdlgui.gui.shell import Shell


class ProjectServices:
    """`home` is the folder for preferences and autosaves. Without one, nothing outlives the window."""

    def __init__(self, shell: Shell, home: Path | None) -> None:
        self.preferences = Preferences(shell.session.runner, home)
        self.recent = RecentFiles(shell, self.preferences)
        self.document = Document(shell, self.recent)
        self.named_files = NamedFiles(shell)
        self.carried_over = CarriedOver(self.document)
        self.autosave = None if home is None else Autosave(shell, self.document, home / "autosave")
