"""The right answers for one student: the lab is followed with their seed, and its live numbers are computed.

All of it comes from the instructor's copy. The results in a hand-in are the student's word, and play no part.
"""

from collections.abc import Callable, Iterator
from functools import cache, reduce
from typing import NamedTuple

from mdlgui.engine.base.errors import InputError
from mdlgui.engine.base.monitor import Monitor
from mdlgui.engine.demonstrations.facts import candidate_with, facts_of
from mdlgui.engine.experiment import Experiment
from mdlgui.engine.run.evaluate import evaluate
from mdlgui.engine.run.results import Results
from mdlgui.engine.run.study import Study, prepare
from mdlgui.files.lessons.labs import start_for
from mdlgui.files.lessons.lesson import Lesson, Stage, parse_lesson
from mdlgui.files.lessons.questions import Question, Tolerance
from mdlgui.files.lessons.settings import Settings, changed, lines_so_far, settings_of_link
from mdlgui.files.project.contents import Project
from mdlgui.files.sources import load_tables


class _Screen(NamedTuple):
    """What a student sees. With no `experiment` it is a figure. The `pick` was made in `picked_in`."""

    experiment: Experiment | None
    pick: str = "winner"
    picked_in: Experiment | None = None


def right_answers(lab: Project, text: str, monitor: Monitor) -> list[Question]:
    """The questions of `text`, which has the student's seed, with numbers in place of the live ones."""

    @cache
    def study(experiment: Experiment) -> Study:
        return prepare(experiment, *load_tables(experiment, monitor, dict(lab.tables)))

    @cache
    def run(experiment: Experiment) -> Results:
        return evaluate(study(experiment), monitor)

    def answered(question: Question, screen: _Screen) -> Question:
        if screen.experiment is None:
            raise InputError(f"Question {question.number} is about a figure, so it needs a fixed answer.")
        results = run(screen.experiment)
        index = results.selected
        if screen.pick != "winner":
            index = candidate_with(run(screen.picked_in or screen.experiment), screen.pick)
        known = question.given(facts_of(results, index, question.live_names, monitor))
        if Tolerance.of(known.keys[0]) is None:
            raise InputError(
                f"The answer to question {question.number}, {question.keys[0]}, gives no number in that step."
            )
        return known

    lesson = parse_lesson(text)
    if not any(question.live_names for question in lesson.questions):
        return lesson.questions
    return [
        answered(question, screen) if question.live_names else question
        for stage, screen in _screens(lesson, start_for(lab, text), study)
        for question in stage.questions
    ]


def _screens(
    lesson: Lesson, start: Experiment, study: Callable[[Experiment], Study]
) -> Iterator[tuple[Stage, _Screen]]:
    """Each stage, with what a student sees there who presses only the lesson's buttons."""

    def after(screen: _Screen, line: Settings) -> _Screen:
        named = dict(line)
        if "figure" in named or (screen.experiment is None and "data" not in named):
            return _Screen(None)
        before = screen.experiment or start
        now = changed(before, line, before.models or study(before).experiment.models or ())
        if "pick" in named:
            return _Screen(now, named["pick"], now)
        # Another sweep has other candidates, and the window then returns to the winner.
        return screen._replace(experiment=now) if before.models == now.models else _Screen(now)

    screen = _Screen(start)
    for step in lesson.steps:
        if step.settings is not None or step is lesson.steps[0]:
            lines = lines_so_far(lesson, step, 1)
            pick = dict(pair for line in lines for pair in line).get("pick", "winner")
            screen = after(reduce(after, lines, _Screen(start)), [("pick", pick)])
        for stage in step.stages:
            if stage.link.startswith("set:"):
                screen = after(screen, settings_of_link(stage.link))
            yield stage, screen
