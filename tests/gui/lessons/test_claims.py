"""Every built-in lesson is played through, and what its text claims is held against the engine's numbers."""

import math
import os
from functools import partial

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel, QSlider
from scipy.stats import chi2
from sklearn.model_selection import KFold, ShuffleSplit, cross_val_score
from sklearn.naive_bayes import GaussianNB

from mdlgui.engine.experiment import Experiment
from mdlgui.engine.run.study import prepare
from mdlgui.files.lessons.lesson import WHY, parse_lesson
from mdlgui.files.lessons.live_numbers import filled, holds, names_in
from mdlgui.files.lessons.settings import changed, settings_of_line
from mdlgui.files.sources import load_table
from mdlgui.gui.lessons.figures.seeds import irises
from mdlgui.gui.lessons.gallery import Gallery, LessonCard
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
        start = control.value()
        highest = start + control.singleStep() if figure.slow else control.maximum()
        for value in (control.minimum(), highest, start):
            control.setValue(value)
            yield


# MDLGUI_ALL_POSITIONS adds the figures that take minutes.
QUICK = ["precision-recall", "misclassification", "smoothness", "sparsity", "bayes"]


@pytest.mark.parametrize("name", lesson_texts() if os.environ.get("MDLGUI_ALL_POSITIONS") else QUICK)
def test_wherever_the_controls_stand_the_text_has_the_pictures_numbers_or_says_that_it_has_not(student, name):
    player = student.player
    student.open(name)
    while True:
        stage = player.stages[-1]
        texts = [block for block in stage.blocks if isinstance(block, str)]
        for _ in other_positions(student.figure) if student.figure and texts else ():
            student.window.settle()
            facts = student.figure.facts
            black = [prose.markdown for prose in student._texts() if prose.property("tone") == "ink"]
            if all(holds(claim, facts) for claim in stage.claims):
                assert names_in(" ".join(texts)) <= facts.keys()
                assert all(filled(text, facts) in black for text in texts)
            else:
                assert student.pane._notice.markdown == CHANGED
                assert not any(filled(text, facts) in black for text in texts)
        if player.at_end:
            break
        student.go_on()


@pytest.mark.parametrize(
    ("name", "link", "words"),
    [
        ("overfitting", "set:degree=9", "this curve of degree 3"),
        ("precision-recall", "set:counts=course", "20 have a disease"),
        ("cross-validation", "set:cv=kfold:5", "does this once"),
        ("regularity", "set:string=coin", "The program grows"),
        ("consistency", "set:order=1", "a random cubic"),
        ("smoothness", "set:lambda=1", "Here it is 0"),
        ("bayes", "set:labels=ABABABA", "fits these labels perfectly"),
        ("trees", "set:show=stump", "makes no mistake"),
        ("paradox", "set:epochs=1", "all random so far"),
        ("bias-variance", "set:degree=9", "Straight lines agree"),
    ],
)
def test_words_that_the_picture_has_made_untrue_turn_grey(student, name, link, words):
    def tone():
        return next(prose.property("tone") for prose in student._texts() if words in prose.markdown)

    student.open(name)
    assert tone() == "ink"
    student.player.follow(link)
    student.wait()
    assert tone() == "muted" and student.pane._notice.markdown == CHANGED


def test_words_from_before_a_button_turn_grey(student):
    student.open("misclassification")
    student.go_on(2)
    black = " ".join(prose.markdown for prose in student._texts() if prose.property("tone") == "ink")
    assert "29.7%" in student.text and "29.7%" not in black and "15.9%" in black


@pytest.mark.parametrize(
    ("settings", "click", "claim"),
    [
        ("figure=boundary", (0, -0.5, 0.1), "boundary = -0.5"),
        ("figure=evidence labels=AAABBBB", (1, 0, 0), 'labels = "BAABBBB"'),
        ("figure=evidence", (0, 128, 0), 'winner = "complex"'),
        ("figure=budget p=1", (0, 1.8, 0.1), "w2 = 0"),
        ("figure=strings string=mandelbrot", (0, 100, 100), "program > 1152"),
    ],
)
def test_a_click_on_a_figure_changes_it(student, tmp_path, settings, click, claim):
    (path := tmp_path / "lesson.md").write_text(f"# Figure\nSet: {settings}\n## Step\nLook.")
    assert not holds(claim, student.open_file(path))
    student.figure.page_widget.clicked.emit(*click)
    assert holds(claim, student.wait())


def test_typing_a_text_measures_it(student):
    student.open("regularity")
    student.figure.own.setPlainText("abcd" * 5)
    assert holds('string = "own"', student.wait()) and student.facts["packed"] == 40


def test_what_lesson_8_says_of_a_spare_weight():
    """It lowers −2 ln L by a chi-square of one degree of freedom, and AIC charges 2."""
    text = lesson_texts()["consistency"].source
    assert f"{chi2.mean(1) / 2 / math.log(2):.1f} bits on average" in text
    assert "One time in six" in text and round(1 / chi2.sf(2, 1)) == 6


def test_putting_a_step_back_repeats_its_buttons_one_by_one(student, tmp_path):
    step = "## Step\nSet: model=tree\nTry: [Another](set:model=knn)"
    (path := tmp_path / "lesson.md").write_text(f"# Models\nSet: data=iris criteria=cv\n{step}")
    student.open_file(path)
    student.go_on()
    student.player.restore_step()
    assert [grid.family for grid in student.session.experiment.models] == ["knn"]


def test_the_scores_by_seed_are_scikit_learns():
    x, y = irises("kfold:5", 0).data.x, irises("kfold:5", 0).data.y
    for cv, splitter in (
        ("holdout:0.2", partial(ShuffleSplit, 1, test_size=0.2)),
        ("kfold:5", partial(KFold, shuffle=True)),
    ):
        for seed in range(5):
            accuracy = cross_val_score(GaussianNB(), x, y, cv=splitter(random_state=seed)).mean()
            assert irises(cv, seed).scores.validation[0] == pytest.approx(1 - accuracy)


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
    cards = window.findChildren(LessonCard)
    assert [card.accessibleName()[:2] for card in cards if "✓" in card.accessibleName()] == ["4."]
    assert len(cards) == 16 and not any(card.findChild(QLabel).pixmap().isNull() for card in cards)
    window.findChild(Gallery).close()


def test_the_gallery_opens_an_instructors_lesson_as_a_student(student, window, tmp_path, monkeypatch):
    (tmp_path / "Week 1.md").write_text("# Week 1\n\nRead me.")
    monkeypatch.setenv("MDLGUI_LESSONS", str(tmp_path))
    student.command("lessons")
    next(card for card in window.findChildren(LessonCard) if card.accessibleName() == "Week 1").click()
    student.wait()
    assert "Read me." in student.text and not student.session.notes
    assert not any(gallery.isVisible() for gallery in window.findChildren(Gallery))
