"""The Lessons menu. Only the titles are read at the start; the rest is built when it is first wanted."""

import os
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

from mdlgui.gui.dialogs import ask_for_folder
from mdlgui.gui.lessons.texts import is_lesson, lesson_texts
from mdlgui.gui.lessons.workbench import Workbench
from mdlgui.gui.project.preferences import Preferences
from mdlgui.gui.widgets.text import menu_text

if TYPE_CHECKING:
    from mdlgui.gui.lessons.gallery import Gallery
    from mdlgui.gui.lessons.pane import LessonPane


class Lessons:
    def __init__(self, workbench: Workbench, home: Path | None, preferences: Preferences) -> None:
        self.workbench, shell = workbench, workbench.shell
        self.shell, self._home = shell, home
        self._preferences = preferences
        command, menu = partial(shell.command, "Lessons"), shell.menus["Lessons"]
        command("&Gallery…", "lessons", self.show_gallery, "Ctrl+L")
        menu.addSeparator()
        for name, text in lesson_texts().items():
            command(menu_text(text.heading), f"lesson {name}", partial(self.open, name))
        menu.addSeparator()
        command("Show the &notes as a lesson", "notes as lesson", lambda: self.pane.show_notes())
        command("Choose the lessons &folder…", "lessons folder", self._choose_folder)
        self.closer = command("&Close the lesson", "close lesson", self.close)
        self.closer.setEnabled(False)
        shell.session.restored.connect(self._restored)
        shell.closing.connect(self.close)  # before the layout is remembered

    @cached_property
    def pane(self) -> "LessonPane":
        from mdlgui.gui.lessons.pane import LessonPane

        return LessonPane(self.workbench, self.closer, self.show_gallery)

    @cached_property
    def gallery(self) -> "Gallery":
        from mdlgui.gui.lessons.gallery import Gallery

        return Gallery(self.shell, self.open, lambda path: self.pane.open_project(path))

    @property
    def folder(self) -> Path | None:
        """Where an instructor's lessons are."""
        named = self._preferences.get("lessons folder", str) or os.environ.get("MDLGUI_LESSONS")
        return Path(named) if named else self._home and self._home / "lessons"

    def open(self, name: str) -> None:
        self.pane.open_lesson(name)

    def close(self) -> None:
        if self.closer.isEnabled():
            self.pane.close_lesson()

    def show_gallery(self) -> None:
        self.gallery.offer(self.folder)

    def _choose_folder(self) -> None:
        if folder := ask_for_folder(self.shell.frame, "The folder with your instructor's lessons"):
            self._preferences.put({"lessons folder": str(folder)})
            self.show_gallery()

    def _restored(self) -> None:
        """Other work has come into the window, so a lesson on the earlier work ends."""
        if is_lesson(self.shell.session.notes):
            self.pane.show_notes()
        else:
            self.close()
