"""The right answers for one student: the lab is followed with their seed, and its live numbers are computed.

All of it comes from the instructor's copy. The results in a hand-in are the student's word, and play no part.
"""

from collections.abc import Iterator

from mdlgui.engine.base.errors import InputError
from mdlgui.engine.base.monitor import Monitor
from mdlgui.engine.demonstrations.facts import candidate_with, facts_of
from mdlgui.engine.experiment import Experiment
from mdlgui.engine.run.evaluate import evaluate
from mdlgui.engine.run.results import Results
from mdlgui.engine.run.study import Study, prepare
from mdlgui.files.lessons.labs import start_of
from mdlgui.files.lessons.lesson import Stage, parse_lesson
from mdlgui.files.lessons.questions import Question, Tolerance
from mdlgui.files.lessons.settings import Settings, changed, settings_of_line, settings_of_link
from mdlgui.files.project.contents import Project
from mdlgui.files.sources import load_tables


def right_answers(lab: Project, text: str, monitor: Monitor) -> list[Question]:
    """The questions of `text`, which has the student's seed, with numbers in place of the live ones."""
    runs: dict[Experiment, Results] = {}
    questions = {question.number: question for question in parse_lesson(text).questions}
    if not any(question.live_names for question in questions.values()):
        return list(questions.values())
    for stage, experiment, pick in _screens(lab, text, monitor):
        for question in (question for question in stage.questions if question.live_names):
            if experiment is None:
                raise InputError(f"Question {question.number} is about a figure, so it needs a fixed answer.")
            if experiment not in runs:
                runs[experiment] = evaluate(_study(lab, experiment, monitor), monitor)
            results = runs[experiment]
            index = results.selected if pick == "winner" else candidate_with(results, pick)
            questions[question.number] = known = question.given(
                facts_of(results, index, question.live_names, monitor)
            )
            if Tolerance.of(known.keys[0]) is None:
                raise InputError(
                    f"The answer to question {question.number}, {question.keys[0]}, "
                    "gives no number in that step."
                )
    return list(questions.values())


def _study(lab: Project, experiment: Experiment, monitor: Monitor) -> Study:
    return prepare(experiment, *load_tables(experiment, monitor, dict(lab.tables)))


def _screens(lab: Project, text: str, monitor: Monitor) -> Iterator[tuple[Stage, Experiment | None, str]]:
    """Each stage, with what a student sees there who presses only the lesson's buttons. None is a figure."""
    lesson, start = parse_lesson(text), start_of(text, lab.lab.start or lab.experiment)
    opening = dict(settings_of_line(lesson.settings))

    def after(now: Experiment | None, settings: Settings) -> Experiment | None:
        if "figure" in dict(settings) or (now is None and "data" not in dict(settings)):
            return None
        now = now or start
        guessed = () if now.models or not settings else _study(lab, now, monitor).experiment.models
        return changed(now, settings, guessed or ())

    first = None if "figure" in opening else start
    now, pick = first, opening.get("pick", "winner")
    for step in lesson.steps:
        if step.settings is not None:
            own = settings_of_line(step.settings)
            now, pick = after(first, own), (opening | dict(own)).get("pick", "winner")
        for stage in step.stages:
            if stage.link.startswith("set:"):
                pressed = settings_of_link(stage.link)
                # Another sweep has other candidates, and the window then returns to the winner.
                before, now = now, after(now, pressed)
                kept = before is not None and now is not None and before.models == now.models
                pick = dict(pressed).get("pick", pick if kept else "winner")
            yield stage, now, pick
