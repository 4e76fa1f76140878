"""Opening and closing lessons, the student's work meanwhile, and an instructor's own lessons."""

import re
from dataclasses import replace

from PySide6.QtCore import QUrl
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMessageBox

from mdlgui.engine.experiment import DataRef, Experiment
from mdlgui.files.project import Project, save_project
from mdlgui.gui.lessons.texts import lesson_texts
from mdlgui.gui.lessons.topics import LESSONS
from mdlgui.gui.views import TABS

NOTES = "# Petals\n\nIs a<b and <b>this</b> bold? See the [folds](tab:folds).\n\n![](plot.png)"


def question(window):
    return next((box for box in window.findChildren(QMessageBox) if box.isVisible()), None)


def test_every_lesson_has_a_text_a_command_and_working_links(student):
    assert list(lesson_texts()) == list(LESSONS)
    tabs = {kind.title.lower().replace(" ", "-") for kind in TABS} | {"lesson"}
    for name, text in lesson_texts().items():
        assert student.window.findChild(QAction, f"lesson {name}")
        kind = LESSONS[name]
        lesson = kind(student.pane if hasattr(kind, "experiment") else student.session)
        assert set(re.findall(r'"try:(\w+)', text.body)) <= set(lesson.steps())
        assert set(re.findall(r'"tab:([\w-]+)', text.body)) <= tabs


def test_unsaved_work_is_asked_about_but_a_lessons_own_changes_are_not(student):
    window, session = student.window, student.session
    session.apply(seed=7)
    student.open("overfitting")
    question(window).button(QMessageBox.StandardButton.Cancel).click()
    assert session.experiment.seed == 7 and not student.pane.isVisible()
    student.open("overfitting")
    question(window).button(QMessageBox.StandardButton.Discard).click()
    student.wait()
    student.click("try:rows/300")
    assert not window.isWindowModified()
    window.undo.trigger()
    assert not window.isWindowModified()
    session.apply(seed=7)
    student.click("try:rows/300")
    assert window.isWindowModified() and session.experiment.seed == 7


def test_a_figure_leaves_the_work_alone_and_within_reach(student):
    window, session, pane = student.window, student.session, student.pane
    session.apply(seed=7)
    results, sizes = window.settle(), window.splitter.sizes()
    student.open("bayes")
    assert question(window) is None and session.results is results
    assert not window.verdict.isVisible() and not window.data_panel.isVisible()
    pane.setCurrentIndex(1)
    assert window.verdict.isVisible() and window.data_panel.isVisible() and not pane.view.isVisible()
    pane.setCurrentIndex(0)
    assert pane.view.isVisible()
    session.open(DataRef("builtin:iris"))
    student.wait()
    assert window.verdict.isVisible() and window.data_panel.isVisible()
    pane.setCurrentIndex(0)
    window.findChild(QAction, "close lesson").trigger()
    student.wait()
    assert window.tabs.count() == len(TABS) and window.tabs.tabBar().isVisible()
    assert window.data_panel.isVisible() and window.verdict.isVisible() and window.splitter.sizes() == sizes


def test_a_project_whose_notes_have_a_heading_opens_as_a_lesson(student, tmp_path):
    window, project = student.window, Project(Experiment(DataRef("builtin:iris")), notes=NOTES)
    save_project(project, lesson := tmp_path / "lesson.mdlproj")
    save_project(replace(project, notes="My answer."), homework := tmp_path / "homework.mdlproj")
    window.shell.open_path(lesson)
    student.wait()
    assert student.pane.isVisible() and "Petals Is a<b and <b>this</b> bold?" in student.text
    assert "<img" not in student.pane.reader.toHtml()
    student.click("tab:folds")
    assert window.tabs.tabText(window.tabs.currentIndex()) == "Folds"
    for link in ("try:rows/5", "file:///notes.txt", "tab:nowhere"):
        student.pane.follow(QUrl(link))
        assert link in window.statusBar().currentMessage()
    window.shell.open_path(homework)
    question(window).button(QMessageBox.StandardButton.Discard).click()
    student.wait()
    assert not student.pane.isVisible() and window.data_panel.isVisible()
    window.findChild(QAction, "notes as lesson").trigger()
    student.session.set_notes("# Draft")
    assert student.text == "Draft"


def test_the_gallery_opens_built_in_lessons_and_copies_of_an_instructors(student, tmp_path, monkeypatch):
    window = student.window
    save_project(Project(Experiment(DataRef("builtin:iris")), notes="Look."), tmp_path / "Week 1.mdlproj")
    (tmp_path / "readme.txt").touch()
    monkeypatch.setenv("MDLGUI_LESSONS", str(tmp_path))
    window.findChild(QAction, "lessons").trigger()
    student.wait()
    gallery = window.lessons.gallery
    assert gallery.projects.count() == 1 and gallery.projects.item(0).text() == "Week 1"
    gallery.projects.setCurrentRow(0)
    gallery.projects.itemActivated.emit(gallery.projects.item(0))
    student.wait()
    assert student.text == "Look." and student.session.results.data.classes
    assert window.project.document.path is None and not gallery.isVisible()
    window.lessons.show_gallery()
    gallery.cards["misclassification"].click()
    assert "least" in student.wait()
