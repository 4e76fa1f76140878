"""The work behind a window: its project, autosave, and what is remembered between starts."""

from pathlib import Path
from typing import TYPE_CHECKING

from mdlgui.gui.exporting.handing_in import RunExports
from mdlgui.gui.project.autosave import Autosave
from mdlgui.gui.project.document import Document
from mdlgui.gui.project.layout import SavedLayout
from mdlgui.gui.project.preferences import Preferences
from mdlgui.gui.project.recent import RecentFiles

if TYPE_CHECKING:
    from mdlgui.gui.window import Window


class ProjectServices:
    """`home` is the folder for preferences and autosaves. Without one, nothing outlives the window."""

    def __init__(self, window: "Window", home: Path | None) -> None:
        preferences = Preferences(home)
        self.recent = RecentFiles(window, preferences)
        self.document = Document(window, self.recent)
        self.run_exports = RunExports(window, self.document)
        self.layout = SavedLayout(window, preferences)
        self.autosave = None if home is None else Autosave(window, self.document, home / "autosave")
