"""The built-in lessons: Markdown files in resources/lessons/, named NUMBER-NAME.md."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

from mdlgui.files.builtin import resource
from mdlgui.files.lessons.lesson import parse_lesson


@dataclass(frozen=True)
class LessonText:
    heading: str
    source: str

    @property
    def question(self) -> str:
        return parse_lesson(self.source).opening


@cache
def lesson_texts() -> dict[str, LessonText]:
    texts = {}
    for path in sorted(resource("lessons").glob("[0-9]*.md")):
        number, _, name = path.stem.partition("-")
        source = path.read_text(encoding="utf-8")
        title = source.partition("\n")[0].removeprefix("# ")
        texts[name] = LessonText(f"{number.lstrip('0')}. {title}", source)
    return texts


def example_lab() -> Path:
    return resource("lessons", "example-lab.md")
