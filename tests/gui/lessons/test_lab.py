"""The example lab is set, answered, handed in and marked, all in the window."""

import csv
from pathlib import Path

import pypdfium2
import pytest
from PySide6.QtWidgets import QDialogButtonBox, QFileDialog

from mdlgui.engine.base.monitor import SILENT
from mdlgui.files.lessons.answer_key import right_answers
from mdlgui.files.lessons.labs import for_students, start_of
from mdlgui.files.lessons.settings import AS_WRITTEN, with_own_seed
from mdlgui.files.project import Project, save_project
from mdlgui.gui.lessons.lab_commands import HandInDialog
from mdlgui.gui.lessons.texts import example_lab
from mdlgui.gui.widgets.text import NoteLabel

GROUNDS = "=1+1 <b>CV</b> & *stars*"


@pytest.fixture
def files(monkeypatch, tmp_path):
    """Every file dialog takes the name that is suggested, in one folder."""
    (folder := tmp_path / "in").mkdir()
    positions = {"Hand in": folder}

    def save_name(_, title, suggestion, kinds):
        return str(positions.get(title, tmp_path) / Path(suggestion).name), ""

    monkeypatch.setattr(QFileDialog, "getSaveFileName", save_name)
    monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (str(example_lab()), ""))
    monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(folder))
    return tmp_path


def test_the_example_lab_goes_from_the_instructor_to_the_student_and_back(
    student, window, files, monkeypatch
):
    student.command("example lab")
    student.command("export for students")
    assert "judge 4 of the 6" in student.dialog.text()
    student.dialog.accept()
    student.open_file(next(files.glob("*-students.mdlproj")))

    assert not student.pane.fields and not student.pane.forward.isEnabled()
    instructors = window.session.experiment.data
    student.pane.number.setText("007")
    student.go_on()
    assert window.session.experiment.data != instructors
    assert not window.verdict.isVisible() and not student.pane.forward.isEnabled()
    student.answer("10, the most flexible")
    student.go_on()
    assert window.verdict.isVisible() and not student.pane.fields[0].inputs[0].isEnabled()
    student.go_on()
    scores = window.session.results.scores
    student.answer(str(scores.train.argmin()), 0)
    student.answer(f"{scores.validation[3]:.3f}".replace(".", ","), 1)
    student.go_on()
    student.answer("shrink")
    student.go_on(2)
    student.answer(GROUNDS)
    student.go_on()
    dialog = window.findChild(HandInDialog)
    dialog.name.setText("Inês Sá")
    assert dialog.number.isReadOnly() and dialog.number.text() == "007"
    dialog.buttons.button(QDialogButtonBox.StandardButton.Save).click()
    student.wait()
    student.dialog.accept()
    pages = pypdfium2.PdfDocument(files / "in" / "007-Inês-Sá.pdf")
    printed = " ".join(" ".join(page.get_textpage().get_text_range() for page in pages).split())
    assert "Inês Sá, 007" in printed and GROUNDS in printed and "(no answer)" in printed
    assert not any(mark in printed for mark in ("**", "](", "{{", "Set:", "[x]", "…"))

    (files / "in" / "cut-short.mdlproj").write_bytes(
        (files / "in" / "007-Inês-Sá.mdlproj").read_bytes()[:900]
    )
    student.command("example lab")
    monkeypatch.setattr(QFileDialog, "getOpenFileName", None)  # the lab that is open does the marking
    (files / "in-marks.csv").write_text("the instructor's own")
    student.command("mark")
    assert "Q3: 1 of 1 right" in student.dialog.text()
    student.dialog.accept()
    with (files / "in-marks-2.csv").open(encoding="utf-8-sig", newline="") as file:
        marked, damaged = csv.DictReader(file)
    assert [marked[f"Q{number} mark"] for number in (1, 2, 3, 5)] == ["wrong", "right", "right", "right"]
    assert (marked["chosen model"], marked["data changed"]) == (
        f"Polynomial (degree {scores.validation.argmin()})",
        "no",
    )
    assert (marked["total"], marked["total out of"], marked["blank"]) == ("3", "7", "Q4")
    assert f"'{GROUNDS}" in marked.values() and "damaged" in damaged["problem"]


def test_a_check_does_not_give_away_a_lessons_question(student, window):
    student.open("fooled")
    assert window.check_strip.checks and not window.check_strip.isVisible()
    student.command("close lesson")
    assert window.check_strip.isVisible()


def test_plots_side_by_side_are_equally_wide(student):
    student.open("trees")
    student.go_on()
    widths = [plot.width() for plot in student.figure.page_widget.plots]
    assert len(widths) == 4 and max(widths) - min(widths) <= 1


def test_the_preview_shows_what_is_not_understood(student, window):
    window.session.set_notes("# Lab\n## Step\nQuestion: How?\nAnswer: {{winner.valid}} ± 2%\n\nPoints: some")
    student.command("notes as lesson")
    assert any("Points: some" in label.text() for label in student.pane.area.findChildren(NoteLabel))
    assert "no live number here called winner.valid" in student.pane._notice.markdown.replace("\\", "")


def test_a_lab_that_could_not_be_marked_is_not_handed_out(student, window, files):
    window.session.set_notes("# Lab\n## Step\nQuestion: Which?\nAnswer: {{winner.model}}")
    student.command("notes as lesson")
    assert "winner.model" in student.pane._notice.markdown.replace("\\", "")
    student.command("export for students")
    assert "gives no number" in student.dialog.text() and not list(files.glob("*.mdlproj"))
    student.dialog.accept()


ROUTE = """\
# Route
Set: data=sine data-seed=student model=polynomial degree=1..9 criteria=cv,bic pick=degree:2
## Step
{ASK}
Try: [a](set:pick=bic)
{ASK}
Try: [b](set:noise=3)
{ASK}
## Step
Try: [c](set:model=knn&k=1,3)
{ASK}
Try: [d](set:model=tree&depth=1,2)
{ASK}
## Step
Set: rows=50
{ASK}
""".replace("{ASK}", "Question: How much?\nAnswer: {{validation}}\n")


def test_the_marker_sees_what_the_student_sees(student, tmp_path):
    lab = Project(start_of(ROUTE, AS_WRITTEN), notes=ROUTE)
    save_project(for_students(lab), path := tmp_path / "lab.mdlproj")
    student.open_file(path)
    student.pane.number.setText("12")
    seen, session, player = [], student.session, student.player
    while len(seen) < 6:
        student.go_on()
        if player.stages[-1].questions:
            seen.append(session.results.scores.validation[session.selected])
            student.answer("1")
    keys = [float(question.keys[0]) for question in right_answers(lab, with_own_seed(ROUTE, "12"), SILENT)]
    assert keys == pytest.approx(seen) and len(set(keys)) == 6 and session.lab.origin
