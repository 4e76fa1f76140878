"""The lesson format: Markdown in which a few kinds of line have a meaning. It is parsed, and never run.

A lesson is a list of steps. A step is a list of stages, which appear one after another: first the text
and its prediction, then what follows each `Try:`, and last the `### Why`.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import pairwise
from typing import TypeAlias

from mdlgui.files.lessons.live_numbers import in_full, names_in
from mdlgui.files.lessons.questions import Question, Tolerance, readings

Block: TypeAlias = str | Question  # a str is Markdown

WHY, REVEAL = "Why?", "Submit, and show the results"
UNOPENED = -1  # in place of the last stage shown of a step
MOST_POINTS = 1000
NUMBER_FIELD = "a number"  # what a student's copy has in place of the right number

_TITLE = re.compile(r"#\s+(.*\S)")
_STEP = re.compile(r"##\s+step\b[\s\d]*[:.]?\s*(.*)", re.IGNORECASE)
_WHY = re.compile(r"###\s+why\??", re.IGNORECASE)
_KEYWORD = re.compile(
    r"(?:[-*>]\s+|\d+[.)]\s+)?[*_]*(set|try|hide|holds|question|answer|points)(?:\s*\d+)?[*_]*\s*:[*_]*\s*(.*)",
    re.IGNORECASE,
)
_OPTION = re.compile(r"(?:[-*+]|\d+[.)])\s*\[\s*([xX]?)\s*\]\s*(.*\S)")
_LINK = re.compile(r"\[(.+)\]\(<?(\w+:.*?)>?\)")
_FENCE = re.compile(r"```|~~~")


@dataclass(eq=False)
class Stage:
    """The `button` leads to it, and follows its `link`. Its text is true while its `claims` hold."""

    button: str = ""
    link: str = ""
    blocks: list[Block] = field(default_factory=list)
    claims: list[str] = field(default_factory=list)

    @property
    def questions(self) -> list[Question]:
        return [block for block in self.blocks if isinstance(block, Question)]


@dataclass
class LessonStep:
    """`settings` change the lesson's start; with None the step leaves the student's work as it is."""

    title: str = ""
    settings: str | None = None
    hides_verdict: bool = False
    stages: list[Stage] = field(default_factory=lambda: [Stage()])

    @property
    def reveal(self) -> int:
        """The stage that ends the hiding: the one after the first questions."""
        return 1 + next((at for at, stage in enumerate(self.stages) if stage.questions), 0)

    def links(self, scheme: str) -> Iterator[str]:
        """Those of its buttons and of its text that begin with `scheme`, in order."""
        for stage in self.stages:
            texts = [block for block in stage.blocks if isinstance(block, str)]
            written = re.findall(r"\]\(<?([^)>]*)", "\n".join(texts))
            yield from (link for link in (stage.link, *written) if link.startswith(scheme))


@dataclass
class Lesson:
    """`opening` is the Markdown above the first step. `for_students` is the source less its answers."""

    title: str = ""
    opening: str = ""
    settings: str = ""
    steps: list[LessonStep] = field(default_factory=list)
    for_students: str = ""
    problems: list[str] = field(default_factory=list)

    @property
    def questions(self) -> list[Question]:
        return [question for step in self.steps for stage in step.stages for question in stage.questions]


def is_lesson(notes: str) -> bool:
    """Notes that begin with a heading, or have steps, are an instructor's; others are a student's own."""
    return notes.lstrip().startswith("# ") or any(map(_STEP.fullmatch, notes.splitlines()))


def hides_verdict(lesson: Lesson, reached: Sequence[int]) -> bool:
    """From the moment that a hiding step is opened until it is answered, whichever step is on screen."""
    pairs = zip(lesson.steps, reached, strict=False)
    return any(step.hides_verdict and UNOPENED < stage < step.reveal for step, stage in pairs)


@lru_cache(maxsize=64)
def parse_lesson(source: str) -> Lesson:
    """Any text is a lesson: what has no meaning here stays Markdown. Callers share the result."""
    parser = _LessonParser()
    lesson_lines = [kept for line in source.splitlines() for kept in parser.read(line)]
    return parser.finish("\n".join(lesson_lines))


class _LessonParser:
    def __init__(self) -> None:
        self.lesson = Lesson(steps=[LessonStep()])  # the first holds what stands above any step's heading
        self.count = 0
        self.asked: Stage | None = None  # the stage of the step's latest question
        self.paragraph = ""  # "question" or "answer" while one goes on over several lines
        self.fenced = False

    def read(self, line: str) -> Iterator[str]:
        """Take in a line, and yield what a student's copy has in its place."""
        text, step = line.strip(), self.lesson.steps[-1]
        keyword, option = _KEYWORD.fullmatch(text), _OPTION.fullmatch(text)
        paragraph, self.paragraph = self.paragraph, ""
        if fence := _FENCE.match(text):
            self.fenced = not self.fenced
        if paragraph == "answer" and (self.fenced or fence):
            self.paragraph = paragraph
        elif self.fenced or fence:
            self._add_text(line)
            yield line
        elif option and self.asked:
            self._add_option(option[2], right=bool(option[1]))
            yield f"- [ ] {option[2]}"
        elif keyword and keyword[1].lower() == "answer" and self.asked:
            yield from self._add_answer(keyword[2])
        elif self._add_structure(text) or (keyword and self._add_keyword(keyword[1].lower(), keyword[2])):
            yield line
        elif paragraph == "answer" and text and not text.startswith("#"):
            self.paragraph = paragraph
        elif paragraph == "question" and text and not text.startswith("#"):
            self._amend(prompt=f"{step.stages[-1].questions[-1].prompt} {text}".strip())
            self.paragraph = paragraph
            yield line
        else:
            self._add_text(line)
            if option or (keyword and (keyword[1].lower() != "try" or "](" in text)):
                self.lesson.problems.append(f"This line is not understood, and is shown as text: {text}")
            yield line

    def _add_structure(self, text: str) -> bool:
        steps = self.lesson.steps
        if (title := _TITLE.fullmatch(text)) and not self.lesson.title and len(steps) == 1:
            self.lesson.title = title[1]
        elif heading := _STEP.fullmatch(text):
            steps.append(LessonStep(heading[1]))
            self.asked = None
        elif _WHY.fullmatch(text) and len(steps) > 1:
            steps[-1].stages.append(Stage(WHY))
        else:
            return False
        return True

    def _add_keyword(self, keyword: str, rest: str) -> bool:
        """Whether the line was one. 'Try: another degree' is only a sentence."""
        step = self.lesson.steps[-1]
        if keyword == "set" and (rest == "start" or re.match(r"[\w-]+=", rest)):
            step.settings = "" if rest == "start" else rest
        elif keyword == "hide" and "verdict" in rest.lower():
            step.hides_verdict = True
        elif keyword == "holds":
            step.stages[-1].claims += [claim.strip() for claim in rest.split(";")]
        elif keyword == "try" and (link := _LINK.fullmatch(rest)):
            step.stages.append(Stage(link[1], link[2]))
        elif (
            keyword == "points"
            and self.asked
            and (points := readings(rest))
            and 0 <= points[0] <= MOST_POINTS
        ):
            self._amend(points=float(points[0]))
        elif keyword == "question":
            self.count += 1
            self.asked, self.paragraph = step.stages[-1], "question"
            self.asked.blocks.append(Question(self.count, rest))
        else:
            return False
        return True

    def _add_text(self, line: str) -> None:
        blocks = self.lesson.steps[-1].stages[-1].blocks
        if blocks and isinstance(blocks[-1], str):
            blocks[-1] += f"\n{line}"
        elif line.strip():
            blocks.append(line)

    def _question(self) -> Question:
        assert self.asked is not None
        return self.asked.questions[-1]

    def _amend(self, **changes: object) -> None:
        assert self.asked is not None
        question = self._question()
        self.asked.blocks[self.asked.blocks.index(question)] = replace(question, **changes)  # type: ignore[arg-type]

    def _add_option(self, text: str, right: bool) -> None:
        question = self._question()
        keys = (*question.keys, text) if right else question.keys
        self._amend(kind="choice", options=(*question.options, text), keys=keys)

    def _add_answer(self, key: str) -> Iterator[str]:
        question, self.paragraph = self._question(), "answer"
        if question.kind == "choice":
            if key in question.options:
                self._amend(keys=(*question.keys, key))
            else:
                self.lesson.problems.append(
                    f"Question {question.number} has no option '{key}', so that line marks none."
                )
        elif key.lower() == NUMBER_FIELD or Tolerance.of(in_full(key, dict.fromkeys(names_in(key), 1))):
            self._amend(kind="number", keys=() if key.lower() == NUMBER_FIELD else (key,))
            yield f"Answer: {NUMBER_FIELD}"
        else:
            self._amend(keys=(key,))
            if re.match(r"[-−+]?\.?\d", key) or "{{" in key:
                self.lesson.problems.append(
                    f"Question {question.number} is taken as free text. For a number, write only the number "
                    "and its tolerance, as in 'Answer: 0.25 ± 0.01' or 'Answer: {{validation}} ± 2%'."
                )

    def finish(self, for_students: str) -> Lesson:
        lesson, top = self.lesson, self.lesson.steps[0]
        lesson.for_students, lesson.settings, top.settings = for_students, top.settings or "", None
        only_text = len(top.stages) == 1 and not top.stages[0].questions
        if only_text and len(lesson.steps) > 1:
            lesson.opening = "\n".join(map(str, top.stages[0].blocks)).strip()
            del lesson.steps[0]
            lesson.steps[0].hides_verdict |= top.hides_verdict
        for step in lesson.steps:
            if step.hides_verdict and step.reveal == len(step.stages):
                step.stages.append(Stage(REVEAL))
            for at, (stage, following) in enumerate(pairwise(step.stages), 1):
                hidden = step.hides_verdict and at == step.reveal
                for question in stage.questions:
                    # A live answer is about the screen as it is, and so is no guess at what a button brings.
                    if hidden or (following.link and not question.live_names):
                        stage.blocks[stage.blocks.index(question)] = replace(question, prediction=True)
        return lesson
