"""Hand in, Export for students, and Mark."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import count

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QFormLayout, QLineEdit, QMessageBox, QWidget

from mdlgui.engine.base.formatting import plural
from mdlgui.engine.base.monitor import Monitor
from mdlgui.engine.experiment import Experiment
from mdlgui.files.atomic import check_writable
from mdlgui.files.lessons.labs import for_students, hand_in_name, lesson_text
from mdlgui.files.lessons.lesson import parse_lesson
from mdlgui.files.lessons.settings import is_personal
from mdlgui.files.project import SUFFIX, save_project
from mdlgui.files.project.contents import Lab
from mdlgui.gui.dialogs import ask_for_folder, ask_to_open, ask_to_save, confirm_replacing, tell
from mdlgui.gui.lessons.workbench import Workbench
from mdlgui.gui.project.document import PROJECTS
from mdlgui.gui.project.snapshot import snapshot, with_all_tables
from mdlgui.gui.widgets.text import NoteLabel

Button = QDialogButtonBox.StandardButton


class HandInDialog(QDialog):
    def __init__(self, parent: QWidget, lab: Lab, unanswered: list[int]) -> None:
        super().__init__(parent)
        self.setWindowTitle("Hand in")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setMinimumWidth(420)
        self.name, self.number = QLineEdit(lab.name), QLineEdit(lab.number)
        self.number.setReadOnly(is_personal(lab.text))  # the data was made from it
        self.buttons = QDialogButtonBox(Button.Save | Button.Cancel)
        form = QFormLayout(self)
        form.addRow(
            NoteLabel("This saves a project and a PDF, both named after you. Send them to your instructor.")
        )
        form.addRow("&Name", self.name)
        form.addRow("Student n&umber", self.number)
        if unanswered:
            listed = ", ".join(map(str, unanswered))
            form.addRow(
                NoteLabel(f"You have not answered question{plural(len(unanswered))} {listed}.", "warning")
            )
        form.addRow(self.buttons)
        self.buttons.accepted.connect(self.accept)
        self.buttons.rejected.connect(self.reject)
        for field in (self.name, self.number):
            field.textChanged.connect(self._enable)
        self._enable()

    def _enable(self) -> None:
        named = all(hand_in_name(field.text(), "") for field in (self.name, self.number))
        self.buttons.button(Button.Save).setEnabled(named)


class LabCommands:
    """`given` returns the experiments that the open lesson has set up itself."""

    def __init__(self, workbench: Workbench, given: Callable[[], set[Experiment]]) -> None:
        self.frame, self.session = workbench.shell.frame, workbench.shell.session
        self.document, self.tabs, self._given = workbench.document, workbench.tabs, given

    def hand_in(self) -> None:
        lab = self.session.lab
        answers, questions = dict(lab.answers), parse_lesson(lesson_text(lab, self.session.notes)).questions
        unanswered = [q.number for q in questions if not q.answered_by(answers.get(q.number, ""))]
        dialog = HandInDialog(self.frame, lab, unanswered)
        dialog.accepted.connect(
            lambda: self._hand_in(dialog.name.text().strip(), dialog.number.text().strip())
        )
        dialog.open()

    def _hand_in(self, name: str, number: str) -> None:
        from mdlgui.gui.exporting.reporting import write_report

        session = self.session
        session.set_lab(replace(session.lab, name=name, number=number))
        suggestion = self.document.suggestion("").parent / (hand_in_name(name, number) + SUFFIX)
        if (path := ask_to_save(self.frame, "Hand in", suggestion, PROJECTS)) is None:
            return
        pdf = path.with_suffix(".pdf")

        def print_it() -> None:
            chapters = self.tabs.usual_chapters() if session.results else []
            saved = f"Saved {path.name} and {pdf.name} in {path.parent}.\n\nSend both to your instructor."
            write_report(session, chapters, pdf, lambda: tell(self.frame, "Hand in", saved))

        confirm_replacing(self.frame, [pdf], lambda: self.document.save_to(path, print_it))

    def export_for_students(self) -> None:
        session = self.session
        if session.lab.start in (None, session.experiment) or session.experiment in self._given():
            self._export()
            return
        box = QMessageBox(QMessageBox.Icon.Question, "Export for students", "", parent=self.frame)
        box.setText("You have changed the experiment since the lesson began. Where should students start?")
        box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        accept = QMessageBox.ButtonRole.AcceptRole
        box.addButton("As it is &now", accept).clicked.connect(self._export_from_here)
        box.addButton("As it &began", accept).clicked.connect(self._export)
        box.addButton(QMessageBox.StandardButton.Cancel)
        box.open()

    def _export_from_here(self) -> None:
        self.session.set_lab(replace(self.session.lab, start=self.session.experiment))
        self._export()

    def _export(self) -> None:
        if self.session.lab.start is None:  # the marking starts there too, whatever is tried in between
            self.session.set_lab(replace(self.session.lab, start=self.session.experiment))
        project, own = snapshot(self.session), self.document.path
        path = ask_to_save(
            self.frame, "Export for students", self.document.suggestion(f"-students{SUFFIX}"), PROJECTS
        )
        if path is None:
            return

        def work(monitor: Monitor) -> str:
            from mdlgui.files.lessons.answer_key import right_answers

            check_writable(path, [str(own)] if own else [])
            text = lesson_text(project.lab, project.notes)
            questions = right_answers(project, text, monitor.quiet())  # refuses a lab that cannot be marked
            save_project(with_all_tables(for_students(project), monitor), path, monitor)
            judged = sum(question.judged for question in questions)
            summary = (
                f"Saved {path.name}, without the right answers. Keep this project: marking needs it, and "
                f"will judge {judged} of the {len(questions)} answers."
            )
            return "\n\n".join([summary, *parse_lesson(text).problems])

        done = partial(tell, self.frame, "Export for students")
        self.session.runner.submit(f"export {path}", work, done, title=path.name)

    def mark(self, zipped: bool = False) -> None:
        """By the lab that is open, if it is the instructor's copy. The marks go beside the hand-ins."""
        from mdlgui.files.lessons.marking import write_marks

        frame, session = self.frame, self.session
        is_own_copy = not session.lab.text and parse_lesson(lesson_text(session.lab, session.notes)).questions
        opened = snapshot(session) if is_own_copy else None
        lab = self.document.path or self.document.suggestion(SUFFIX) if opened else None
        lab = lab or ask_to_open(
            frame, "Your own copy of the lab, with the right answers", f"Labs (*{SUFFIX} *.md)"
        )
        if lab is None:
            return
        if zipped:
            hand_ins = ask_to_open(frame, "The zip of hand-ins", "Zip archives (*.zip)")
        else:
            hand_ins = ask_for_folder(frame, "The folder of hand-ins")
        if hand_ins is None:
            return

        def work(monitor: Monitor) -> str:
            # An earlier sheet may hold the instructor's own marks, so it is never replaced.
            names = (f"{hand_ins.stem}-marks{f'-{again}' * (again > 1)}.csv" for again in count(1))
            output = next(path for name in names if not (path := hand_ins.parent / name).exists())
            return write_marks(lab, hand_ins, output, monitor, opened)

        session.runner.submit("marking", work, partial(tell, frame, "Marks"), title="Marking")
