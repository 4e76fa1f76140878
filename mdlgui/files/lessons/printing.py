"""A lesson on paper: its text and questions, each followed by the student's answer."""

import re
from collections.abc import Iterator
from dataclasses import replace

from mdlgui.files.lessons.labs import lesson_text
from mdlgui.files.lessons.lesson import WHY, Lesson, parse_lesson
from mdlgui.files.lessons.live_numbers import filled, names_in
from mdlgui.files.project.contents import Lab
from mdlgui.files.report import Opening, Passage


def with_lesson(opening: Opening, lab: Lab, notes: str) -> Opening:
    """The opening of a report on a project that may have a lesson."""
    if not (text := lesson_text(lab, notes)):
        return opening
    lesson = parse_lesson(text)
    student = ", ".join(filter(None, (lab.name, lab.number)))
    return replace(
        opening,
        title=lesson.title or opening.title,
        byline=" · ".join(filter(None, (student, opening.byline))),
        notes=opening.notes if lab.text else "",
        lesson=tuple(passage for passage in _passages(lesson, dict(lab.answers)) if passage.text),
    )


def _passages(lesson: Lesson, answers: dict[int, str]) -> Iterator[Passage]:
    """The explanations are left out, as they are not the student's work and would give answers away."""
    yield _printed(_without_live_numbers(lesson.opening))
    for number, step in enumerate(lesson.steps, 1):
        if len(lesson.steps) > 1:
            yield _printed(f"### Step {number}: {step.title}".removesuffix(": "))
        for stage in step.stages:
            if stage.link:
                yield _printed(f"▸ {stage.button}")
            for block in stage.blocks:
                if not isinstance(block, str):
                    yield _printed(f"**{block.number}\\.** {block.prompt}")
                    yield Passage(answers.get(block.number, "").strip() or "(no answer)", is_answer=True)
                elif stage.button != WHY:
                    yield _printed(_without_live_numbers(block))


def _without_live_numbers(markdown: str) -> str:
    """A sentence that has one was about a moment on screen, and would be printed with a gap."""
    sentences = re.split(r"(?<=[.!?])(?=\s)|(?=\n[-*|#\n])", markdown)
    return "".join(sentence for sentence in sentences if not names_in(sentence)).strip()


def _printed(markdown: str) -> Passage:
    """Links lose their targets. A live number in a question becomes dots."""
    return Passage(filled(re.sub(r"\[([^\[\]]*)\]\([^()]*\)", r"\1", markdown), {}))
