"""A lesson that an instructor saved in a project."""

from mdlgui.engine.experiment import Experiment
from mdlgui.files.project import Project, load_project, save_project


def test_a_lesson_of_plain_notes_opens_as_it_was_saved(student, tmp_path):
    path, session = tmp_path / "lesson.mdlproj", student.session
    tables = Project.tables_of(session.experiment, session.setup.table, None)
    save_project(Project(session.experiment, tables, session.results, 1, notes="# Lines\n\nEnough?"), path)
    student.open_file(path)
    assert "Enough?" in student.text and session.picked == 1 and not student.window.isWindowModified()


def test_what_a_lesson_runs_needs_no_saving_and_keeps_its_file(student, tmp_path):
    path = tmp_path / "lesson.mdlproj"
    save_project(Project(Experiment(criteria=("cv",)), notes="# Lines\n\nEnough?"), path)
    student.open_file(path)
    assert student.session.results and not student.window.isWindowModified()
    student.command("save")
    assert student.dialog is None and load_project(path).results is not None
