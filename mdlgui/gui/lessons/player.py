"""Going through a lesson: its steps and stages, the student's answers, and its links."""

import secrets
from collections.abc import Callable
from dataclasses import replace

from PySide6.QtCore import QObject, Signal

from mdlgui.engine.base.errors import InputError
from mdlgui.engine.experiment import Experiment
from mdlgui.files.lessons.labs import start_of
from mdlgui.files.lessons.lesson import UNOPENED, LessonStep, Stage, hides_verdict, parse_lesson
from mdlgui.files.lessons.live_numbers import Facts, holds, names_claimed, names_in
from mdlgui.files.lessons.questions import Question
from mdlgui.files.lessons.settings import (
    is_personal,
    lines_so_far,
    settings_of_link,
    uses_workbench,
    with_own_seed,
)
from mdlgui.files.project.contents import Lab
from mdlgui.gui.lessons.scene import LessonScene
from mdlgui.gui.lessons.texts import lesson_texts
from mdlgui.gui.lessons.workbench import Workbench

NO_NOTES = "Write the lesson in the notes, and it appears here. Begin with a heading: `# Title`."


class LessonPlayer(QObject):
    """`name` is that of a built-in lesson. It is empty for the project's own, whose progress is saved."""

    moved = Signal()  # to another stage, step or text
    answered = Signal()

    def __init__(self, workbench: Workbench) -> None:
        super().__init__(workbench.shell.frame)
        self.workbench, self.session, self.document = workbench, workbench.shell.session, workbench.document
        self.scene = LessonScene(workbench)
        self.name, self.playing = "", False
        self.lesson = parse_lesson("")
        self._progress = Lab()
        self._last_true: dict[Stage, Facts] = {}
        self.scene.facts_changed.connect(self._remember_facts)
        self.session.notes_changed.connect(self._follow_notes)
        self.session.edited.connect(self._excuse_changes)

    @property
    def lab(self) -> Lab:
        return self._progress if self.name else self.session.lab

    @property
    def practice(self) -> bool:
        """Only in a students' copy do the answers count: they come first, and stay as given."""
        return bool(self.name) or not self.lab.text

    @property
    def previewing(self) -> bool:
        """The author is trying out their own text."""
        return not self.name and not self.lab.text

    @property
    def needs_number(self) -> bool:
        """A lab that gives each student their own sample cannot begin without their number."""
        return not self.name and is_personal(self.lab.text) and not self.lab.number

    def begin_as(self, number: str) -> None:
        self._store(replace(self.lab, number=number, reached=()))
        self.play()

    @property
    def position(self) -> int:
        return max(min(self.lab.step, len(self.lesson.steps) - 1), 0)

    @property
    def step(self) -> LessonStep:
        return self.lesson.steps[self.position]

    @property
    def stages(self) -> list[Stage]:
        """Those of this step that are on screen."""
        return self.step.stages[: max(self._reached()[self.position], 0) + 1]

    @property
    def present_stages(self) -> list[Stage]:
        """Those since the last button that changed something. The earlier ones describe what was."""
        stages = self.stages
        changes = [at for at, stage in enumerate(stages) if stage.link.startswith("set:")]
        return stages[max(changes, default=0) :]

    def facts_for(self, stage: Stage) -> Facts | None:
        """The live numbers for which its text was last true. None if it makes claims that never were.

        A step's opening words are not lost by pressing on before their results have come.
        """
        if self.describes_screen(stage):
            return self.scene.facts
        passed = stage is self.stages[0] and stage not in self.present_stages
        return self._last_true.get(stage, None if stage.claims and not passed else {})

    def describes_screen(self, stage: Stage) -> bool:
        present = stage in self.present_stages
        return present and all(holds(claim, self.scene.facts) for claim in stage.claims)

    def _remember_facts(self) -> None:
        if self.playing and self.scene.up_to_date:
            for stage in filter(self.describes_screen, self.stages):
                self._last_true[stage] = self.scene.facts

    @property
    def coming(self) -> Stage | None:
        return next(iter(self.step.stages[len(self.stages) :]), None)

    @property
    def at_end(self) -> bool:
        return self.coming is None and self.position == len(self.lesson.steps) - 1

    @property
    def needs_answer(self) -> bool:
        """Whether a prediction must be made before going on."""
        if self.coming is None or (self.practice and not self.scene.covered):
            return False
        return not all(
            question.answered_by(self.answer_to(question)) for question in self.stages[-1].questions
        )

    def answer_to(self, question: Question) -> str:
        return dict(self.lab.answers).get(question.number, "")

    def answer(self, question: Question, text: str) -> None:
        answers = dict(self.lab.answers) | {question.number: text}
        given = tuple(sorted(pair for pair in answers.items() if pair[1]))
        self._store(replace(self.lab, answers=given, origin=self.lab.origin or secrets.token_hex(8)))
        self.answered.emit()

    def play(self, name: str = "") -> None:
        """Begin a built-in lesson, or go on with the project's where it was left."""
        self.stop()
        self.name, self.playing, self._progress = name, True, Lab()
        self.lesson = parse_lesson(self._text())
        self._last_true.clear()
        self.scene.given = {self.session.experiment}
        if self.lab.start is None:
            self._store(replace(self.lab, start=self.session.experiment))
        if self.needs_number:
            self.scene.cover(True)
            self.moved.emit()
            return
        sets_up = self.name or self.lab.text or self.lesson.settings or self.step.settings
        self._open_step(self.position, keep_work=bool(self.lab.reached) or not sets_up)

    def stop(self) -> None:
        self.name, self.playing = "", False
        self.scene.clear()
        self.workbench.checks.hush(False)

    def start_again(self) -> None:
        """A students' copy keeps its answers."""
        if self.practice:
            self._store(replace(self.lab, answers=(), reached=()))
        self._open_step(0, afresh=True)

    def forward(self) -> None:
        coming = self.coming
        if self.needs_number:
            self.document.say("Type your student number first.")
        elif self.needs_answer:
            self.document.say("Answer the question first.")
        elif coming is not None:
            self._reach(self.position, len(self.stages), coming.link)
        elif not self.at_end:
            self._open_step(self.position + 1)

    def back(self) -> None:
        if self.practice and len(self.stages) > 1:
            self._reach(self.position, len(self.stages) - 2)
            self.restore_step()
        elif self.position > 0:
            self._open_step(self.position - 1)

    def restore_step(self) -> None:
        """Undo the student's own changes, so that the step's text describes the screen again."""
        self._open_step(self.position)

    def follow(self, link: str) -> None:
        """A link can change the experiment or a figure, or turn to a tab or the manual, and nothing else."""
        kind, _, path = link.partition(":")
        if kind == "set":
            self._trying(lambda: self.scene.apply([settings_of_link(link)]))
        elif kind == "tab":
            self._trying(lambda: self.scene.show_tab(path))
        elif kind == "help":
            self.workbench.show_help(path)
        else:
            self.document.say(f"MDL Lab does not open this link: {link}")

    def _text(self) -> str:
        if self.name:
            return lesson_texts()[self.name].source
        return with_own_seed(self.lab.text, self.lab.number) or self.session.notes or NO_NOTES

    def _store(self, lab: Lab) -> None:
        if self.name:
            self._progress = lab
        else:
            self.session.set_lab(lab)

    def _reached(self) -> list[int]:
        """One for each step, however the text has been edited."""
        count = len(self.lesson.steps)
        return [*self.lab.reached, *[UNOPENED] * count][:count]

    def _reach(self, position: int, last_stage: int, link: str = "") -> None:
        reached = self._reached()
        reached[position] = last_stage
        self._store(replace(self.lab, step=position, reached=tuple(reached)))
        self.scene.cover(hides_verdict(self.lesson, reached))
        self.workbench.checks.hush(bool(self.name and self.stages[-1].questions))
        if link:
            self.follow(link)
        blocks = [block for stage in self.stages for block in stage.blocks]
        texts = [block if isinstance(block, str) else block.prompt for block in blocks]
        claims = [claim for stage in self.stages for claim in stage.claims]
        names = names_in(" ".join([self.lesson.opening, *texts])) | names_claimed(" ".join(claims))
        names = names.union(*(block.live_names for block in blocks if isinstance(block, Question)))
        self.scene.want(frozenset(names))
        self._remember_facts()
        self.moved.emit()

    def _open_step(self, position: int, keep_work: bool = False, afresh: bool = False) -> None:
        first_time = not self.lab.reached
        self.scene.up_to_date = self.scene.up_to_date and self.lesson.steps[position].settings is None
        self._reach(position, max(self._reached()[position], 0))
        if self.step.settings is not None or first_time or afresh or keep_work:
            self._trying(lambda: self._set_up(keep_work))

    def _set_up(self, keep_work: bool) -> None:
        lines = lines_so_far(self.lesson, self.step, len(self.stages))
        if "figure" in dict(lines[0]):
            self.scene.apply(lines)
        elif not keep_work:
            self.scene.apply(lines, self.start)

    @property
    def start(self) -> Experiment:
        return start_of(self._text(), self.lab.start or self.session.experiment)

    def _trying(self, action: Callable[[], None]) -> None:
        try:
            action()
        except InputError as error:
            self.session.runner.refused.emit(error)

    def _follow_notes(self) -> None:
        if self.playing and not self.name and not self.lab.text:
            self.lesson = parse_lesson(self._text())
            self._reach(self.position, max(self._reached()[self.position], 0))

    def _excuse_changes(self) -> None:
        """What the lesson itself has set up and run is no work to save."""
        session, saved = self.session, self.document.saved
        if not self.playing or saved is None or session.experiment not in self.scene.given:
            return
        if self.name and not uses_workbench(self.lesson):
            return
        now = {name: getattr(session, name) for name in ("experiment", "results", "picked")}
        if any(getattr(saved, name) != value for name, value in now.items()):
            self.document.excuse(replace(saved, **now))
