"""The Lessons menu. Only the titles are read at the start; the rest is built when it is first wanted."""

import os
from collections.abc import Callable
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtGui import QAction

from mdlgui.files.lessons.labs import MARKDOWN, for_students, lesson_text, load_lesson, start_of
from mdlgui.files.lessons.lesson import hides_verdict, parse_lesson
from mdlgui.files.lessons.settings import AS_WRITTEN, is_personal, uses_workbench
from mdlgui.files.project import Project
from mdlgui.files.project.contents import Lab
from mdlgui.gui.dialogs import ask_for_folder
from mdlgui.gui.lessons.lab_commands import LabCommands
from mdlgui.gui.lessons.texts import example_lab, lesson_texts
from mdlgui.gui.lessons.workbench import Workbench
from mdlgui.gui.project.preferences import Preferences
from mdlgui.gui.widgets.text import menu_text

if TYPE_CHECKING:
    from mdlgui.gui.lessons.pane import LessonPane


def _to_be_read(project: Project) -> Project:
    """The text leaves the notes, so that nothing that the student writes there can harm it."""
    if project.lab.text:
        return project
    return replace(project, notes="", lab=Lab(text=project.notes, start=project.lab.start))


class Lessons:
    def __init__(self, workbench: Workbench, home: Path | None, preferences: Preferences) -> None:
        self.workbench, self._home, self._preferences = workbench, home, preferences
        self.shell, self.session, self.document = workbench.shell, workbench.shell.session, workbench.document
        self.is_open = self._panels_were_shown = False
        self.labs = LabCommands(workbench, lambda: self.pane.player.scene.given if self.is_open else set())
        self.commands: dict[str, QAction] = {}
        self._add_commands()
        self.shell.openers[MARKDOWN] = self.open_file
        self.session.restored.connect(self._restored)
        self.session.opened.connect(self._data_opened)
        self.session.setup_changed.connect(self._reveal_problem)
        self.session.edited.connect(self._enable_commands)
        self.shell.closing.connect(self._put_away)  # before the layout is remembered
        self._enable_commands()

    def _add_commands(self) -> None:
        menu = self.shell.menus["Lessons"]

        def command(text: str, name: str, slot: Callable[[], object], keys: str = "") -> None:
            self.commands[name] = self.shell.command(menu, text, name, slot, keys)

        command("&Gallery…", "lessons", self.show_gallery, "Ctrl+L")
        menu.addSeparator()
        for name, text in lesson_texts().items():
            command(menu_text(text.heading), f"lesson {name}", partial(self.open, name))
        menu.addSeparator()
        command("Go &forward", "lesson forward", partial(self.turn, 1), "PgDown")
        command("Go &back", "lesson back", partial(self.turn, -1), "PgUp")
        command("&Close the lesson", "close lesson", self.close)
        command("Show this &project's lesson", "project lesson", self.show_own)
        command("&Hand in…", "hand in", self.labs.hand_in)
        command("Choose the &lessons folder…", "lessons folder", self._choose_folder)
        menu = menu.addMenu("For &instructors")
        command("Show the &notes as a lesson", "notes as lesson", self.show_notes)
        command("&Export for students…", "export for students", self.labs.export_for_students)
        command("&Mark a folder of hand-ins…", "mark", self.labs.mark)
        command("Mark a &zip of hand-ins…", "mark zip", partial(self.labs.mark, zipped=True))
        command(
            "Open the example &lab, with its answers", "example lab", lambda: self.open_file(example_lab())
        )

    @cached_property
    def pane(self) -> "LessonPane":
        from mdlgui.gui.lessons.pane import LessonPane
        from mdlgui.gui.lessons.player import LessonPlayer

        player = LessonPlayer(self.workbench)
        player.moved.connect(self._enable_commands)
        player.moved.connect(self._note_if_done)
        return LessonPane(player, self.commands, self.open)

    @property
    def folder(self) -> Path | None:
        """Where an instructor's lessons are."""
        named = self._preferences.get("lessons folder", str) or os.environ.get("MDLGUI_LESSONS")
        return Path(named) if named else self._home and self._home / "lessons"

    def open(self, name: str) -> None:
        """A built-in lesson. One that takes over the workbench first offers to save what is there."""
        source = lesson_texts()[name].source

        def take_over() -> None:
            self.document.adopt(Project(start_of(source, AS_WRITTEN)), None)
            self._play(name)

        if uses_workbench(parse_lesson(source)):
            self.document.after_asking(take_over)
        else:
            self._play(name)

    def open_file(self, path: Path, prepare: Callable[[Project], Project] = lambda project: project) -> None:
        """As an untitled copy, so that Save cannot overwrite the instructor's file."""
        self.document.replace_work(
            lambda monitor: prepare(load_lesson(path, monitor)),
            lambda project: self.document.adopt(project, None),
            path.name,
        )

    def show_own(self) -> None:
        self._play("")

    def show_notes(self) -> None:
        """For the author: the experiment on screen becomes the lesson's start."""
        self.session.set_lab(replace(self.session.lab, start=None, step=0, reached=()))
        self.show_own()

    def turn(self, by: int) -> None:
        """Page Down and Page Up."""
        if self.is_open:
            (self.pane.player.forward if by > 0 else self.pane.player.back)()

    def close(self) -> None:
        """A lab that is hiding the verdict stays, or comes back from behind a built-in lesson."""
        if self._hiding():
            self.show_own()
        else:
            self._put_away()

    def show_gallery(self) -> None:
        from mdlgui.gui.lessons.gallery import Gallery, LessonCard

        cards = []
        for name, text in lesson_texts().items():
            heading = f"{text.heading}  ✓" if self._is_done(name) else text.heading
            cards.append(LessonCard(partial(self.open, name), heading, text.question, name))
        as_student = partial(self.open_file, example_lab(), for_students)
        cards.append(
            LessonCard(as_student, "An example lab", "Answer it, and hand it in.", example_lab().stem)
        )
        Gallery(self.shell, cards, self.folder, partial(self.open_file, prepare=_to_be_read)).open()

    def _is_done(self, name: str) -> bool:
        return bool(self._preferences.get(f"lessons done/{name}", str))

    def _note_if_done(self) -> None:
        if (player := self.pane.player).name and player.at_end and not self._is_done(player.name):
            self._preferences.put({f"lessons done/{player.name}": "yes"})

    def _play(self, name: str) -> None:
        panels = self.workbench.panels
        if not self.is_open:
            self.is_open, self._panels_were_shown = True, not panels.isHidden()
        panels.setVisible(self._panels_were_shown and not name)  # a built-in lesson needs the room
        self.workbench.side_pane.put(self.pane, "Lesson")
        self.pane.player.play(name)
        self.pane.setFocus()

    def _put_away(self) -> None:
        if self.is_open:
            self.is_open = False
            self.pane.player.stop()
            self.workbench.side_pane.take(self.pane)
            if self._panels_were_shown:
                self.workbench.panels.show()
            self._enable_commands()

    def _own_text(self) -> str:
        return lesson_text(self.session.lab, self.session.notes)

    def _hiding(self) -> bool:
        lab = self.session.lab
        unnumbered = is_personal(lab.text) and not lab.number
        return unnumbered or (bool(lab.text) and hides_verdict(parse_lesson(lab.text), lab.reached))

    def _enable_commands(self) -> None:
        own, hiding, theirs = bool(self._own_text()), self._hiding(), bool(self.session.lab.text)
        own_is_open = self.is_open and not self.pane.player.name
        for name, enabled in {
            "lesson forward": self.is_open,
            "lesson back": self.is_open,
            "close lesson": self.is_open and not (hiding and own_is_open),
            "project lesson": own and not own_is_open,
            "hand in": own and not hiding,
            "notes as lesson": not theirs,
            "export for students": own,
        }.items():
            self.commands[name].setEnabled(enabled)

    def _choose_folder(self) -> None:
        if folder := ask_for_folder(self.shell.frame, "The folder with your instructor's lessons"):
            self._preferences.put({"lessons folder": str(folder)})
            self.show_gallery()

    def _restored(self) -> None:
        """Other work has come into the window, so a lesson on the earlier work ends."""
        self._put_away()
        if self._own_text():
            self.show_own()

    def _data_opened(self) -> None:
        """The student has turned to data of their own, which a built-in lesson says nothing about."""
        if self.is_open and self.pane.player.name:
            self.close()

    def _reveal_problem(self) -> None:
        """Its way out is in the panel that it concerns."""
        if self.is_open and self.session.problem is not None:
            self.workbench.panels.show()
