"""Every built-in lesson is played through, and what its text claims is held against the engine's numbers."""

import pytest

from mdlgui.files.lessons.lesson import WHY, parse_lesson
from mdlgui.files.lessons.live_numbers import holds, names_in
from mdlgui.gui.lessons.texts import lesson_texts


@pytest.mark.parametrize("name", lesson_texts())
def test_a_lessons_claims_hold_at_every_step(student, name):
    player, checked = student.player, 0
    student.open(name)
    while True:
        stage, where = player.stages[-1], f"step {player.place + 1}"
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
