"""The lessons' texts, in resources/lessons/.

A file NN-NAME.html has the title on its first line and the question on its second. The rest is a Jinja
template of Qt rich text, whose part after NOTICE is filled with facts from the live results.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, partial
from typing import TYPE_CHECKING, TypeAlias

from mdlgui.engine.base.formatting import figure
from mdlgui.files.builtin import resource

if TYPE_CHECKING:
    from jinja2 import Template

Facts: TypeAlias = Mapping[str, object]

NOTICE = "<h4>What to notice</h4>"


@dataclass(frozen=True)
class LessonText:
    number: int
    title: str
    question: str
    body: str

    @property
    def heading(self) -> str:
        return f"{self.number}. {self.title}"

    def html(self, facts: Facts | str) -> str:
        """In place of the facts there may be the reason why there are none."""
        fixed, _, live = self.body.partition(NOTICE)
        if isinstance(facts, str):
            live, facts = "<p>{{ reason }}</p>", {"reason": facts}
        return f"<h3>{self.question}</h3>{fixed}{NOTICE}{_template(live).render(facts)}"


def _percent(share: float, decimals: int = 1) -> str:
    return f"{share:.{decimals}%}"


@cache
def _template(source: str) -> "Template":
    from jinja2 import Environment, StrictUndefined

    environment = Environment(autoescape=True, undefined=StrictUndefined)
    environment.filters.update(figure=partial(figure, digits=3), whole="{:,.0f}".format, percent=_percent)
    return environment.from_string(source)


@cache
def lesson_texts() -> dict[str, LessonText]:
    texts = {}
    for path in sorted(resource("lessons").glob("*.html")):
        number, _, name = path.stem.partition("-")
        texts[name] = LessonText(int(number), *path.read_text(encoding="utf-8").split("\n", 2))
    return texts


def is_lesson(notes: str) -> bool:
    """Notes that begin with a heading are an instructor's lesson; others are a student's own."""
    return notes.lstrip().startswith("# ")
