"""Every built-in lesson is played through, and what its text claims is held against the engine's numbers."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel, QSlider

from mdlgui.engine.experiment import Experiment
from mdlgui.engine.run.study import prepare
from mdlgui.files.lessons.lesson import WHY, parse_lesson
from mdlgui.files.lessons.live_numbers import filled, holds, names_in
from mdlgui.files.lessons.settings import changed, settings_of_line
from mdlgui.files.sources import load_table
from mdlgui.gui.lessons.pane import CHANGED
from mdlgui.gui.lessons.texts import lesson_texts
from mdlgui.gui.widgets.fields import Choice, Number
from mdlgui.gui.widgets.prose import Prose


@pytest.mark.parametrize("name", lesson_texts())
def test_a_lessons_claims_hold_at_every_step(student, name):
    player, checked = student.player, 0
    student.open(name)
    while True:
        stage, where = player.stages[-1], f"step {player.position + 1}"
        assert student.session.problem is None and student.dialog is None, where
        assert [claim for claim in stage.claims if not holds(claim, student.facts)] == [], where
        texts = " ".join(block for block in stage.blocks if isinstance(block, str))
        assert names_in(texts) <= student.facts.keys(), where
        checked += len(stage.claims)
        if player.at_end:
            break
        student.go_on()
    assert checked >= 2
    assert not student.window.isWindowModified()


@pytest.mark.parametrize("name", lesson_texts())
def test_a_prediction_comes_before_the_action_and_the_reason_after_it(name):
    lesson = parse_lesson(lesson_texts()[name].source)
    assert lesson.problems == [] and all(question.judged for question in lesson.questions)
    for step in lesson.steps:
        first, *later = step.stages
        assert not any(stage.questions for stage in later)
        if first.questions:
            assert later[0].link and later[-1].button == WHY and later[-1].claims, step.title


@pytest.mark.parametrize(
    ("name", "steps", "link", "claim"),
    [
        ("bias-variance", 8, "set:degree=1", "rows = 200; bias > 0.18"),
        ("smoothness", 8, "set:lambda=10", "true-error > unpenalised.true-error"),
        ("smoothness", 11, "set:b=0,0,1,0", "1.33 < B < 1.34"),
        ("misclassification", 5, "set:distance=4&boundary=best", "least < 0.02"),
    ],
)
def test_what_a_link_in_an_explanation_promises_holds(student, name, steps, link, claim):
    student.open(name)
    student.go_on(steps)
    facts = student.click(link)
    assert [part for part in claim.split("; ") if not holds(part, facts)] == [], facts


def test_a_lesson_is_worked_by_keys_alone(qtbot, student, window):
    student.open("precision-recall")
    while not student.player.at_end:
        before = student.text
        qtbot.keyClick(window.focusWidget(), Qt.Key.Key_PageDown)
        student.wait()
        assert student.text != before
    for _ in range(40):
        qtbot.keyClick(window.focusWidget(), Qt.Key.Key_Tab)
        if isinstance(link := window.focusWidget(), Prose) and link.selectedText() == "ten digits":
            break
    qtbot.keyClick(window.focusWidget(), Qt.Key.Key_Return)
    assert student.wait()["positive"] == "0" and len(student.figure.page.classes) == 10


def other_positions(figure):
    """Each yields after a control has been moved, and puts it back in the end."""
    for control in figure.findChildren(Choice):
        start = control.currentIndex()
        for position in (*range(control.count()), start):
            control.setCurrentIndex(position)
            yield
    for control in (*figure.findChildren(QSlider), *figure.findChildren(Number)):
        start, low, high = control.value(), control.minimum(), control.maximum()
        for value in (low, type(start)((low + start) / 2), high, start):
            control.setValue(value)
            yield


@pytest.mark.parametrize("name", ["misclassification", "sparsity", "bayes"])
def test_wherever_the_controls_stand_the_text_has_the_pictures_numbers_or_says_that_it_has_not(student, name):
    player, moves = student.player, 0
    student.open(name)
    while student.figure is not None:
        if (stage := player.stages[-1]).button == WHY:
            texts = [block for block in stage.blocks if isinstance(block, str)]
            for _ in other_positions(student.figure):
                student.window.settle()
                facts, moves = student.figure.facts or {}, moves + 1
                if student.pane._notice.markdown != CHANGED:
                    assert all(holds(claim, facts) for claim in stage.claims)
                    shown = [prose.markdown for prose in student._texts()]
                    assert all(filled(text, facts) in shown for text in texts)
        if player.at_end:
            break
        student.go_on()
    assert moves > 10


def test_a_stored_lesson_is_not_mended_behind_its_back():
    settings = settings_of_line("data=market target=direction model=logistic")
    experiment = changed(Experiment(), settings)
    table = load_table(experiment.data)
    assert "today" in prepare(experiment, table).experiment.features
    assert "today" not in prepare(changed(experiment, [("declined", "")]), table).experiment.features


def test_the_gallery_has_a_picture_of_each_lesson_and_marks_those_done(student, window):
    student.open("misclassification")
    student.go_on(5)
    student.command("lessons")
    cards = window.lessons.gallery.cards
    assert [name for name, card in cards.items() if "✓" in card.heading.text()] == ["misclassification"]
    assert all(not card.findChild(QLabel).pixmap().isNull() for card in cards.values())
    window.lessons.gallery.close()
