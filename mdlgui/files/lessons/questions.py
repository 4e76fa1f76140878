"""A lesson's questions, and whether an answer is right."""

import re
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Literal

from mdlgui.files.lessons.live_numbers import Facts, in_full, names_in

_DECIMAL = r"[+-]?(?:\d{1,30}(?:\.\d{0,30})?|\.\d{1,30})(?:e[+-]?\d{1,3})?"
_NUMBER = re.compile(rf"(?P<top>{_DECIMAL})(?:/(?P<bottom>{_DECIMAL}))?(?P<percent>%)?")
_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?%?")
_PLUS_MINUS = re.compile(r"±|\+/?-")


def readings(text: str) -> list[Fraction]:
    """The numbers that typed text can mean: 0.25, 0,25, 1/4 and 25% are all a quarter.

    Only a text such as 1,250 has two readings. Fractions are exact, so 0.3 is within 0.1 of 0.2.
    """
    tidy = re.sub(r"\s*([/%])\s*", r"\1", text.strip().lower().replace("−", "-"))
    spellings = [tidy.replace(",", "")] if _THOUSANDS.fullmatch(tidy) else []
    spellings.append(tidy.replace(",", "."))
    values = []
    for spelling in spellings:
        if match := _NUMBER.fullmatch(spelling):
            divisor = Fraction(match["bottom"] or 1) * (100 if match["percent"] else 1)
            if divisor:
                values.append(Fraction(match["top"]) / divisor)
    return values


@dataclass(frozen=True)
class Tolerance:
    """The numbers that count as right: `value` ± `margin`."""

    value: Fraction
    margin: Fraction

    @staticmethod
    def of(key: str) -> "Tolerance | None":
        """From '3', '0.25 ± 0.01' or '250 ± 2%'. None for any other text."""
        value_text, *rest = _PLUS_MINUS.split(key.rstrip(". "), maxsplit=1)
        margin_text = rest[0].strip() if rest else "0"
        values, margins = readings(value_text), readings(margin_text)
        if not (values and margins):
            return None
        relative = margin_text.endswith("%") and "%" not in value_text
        return Tolerance(values[0], abs(margins[0] * values[0] if relative else margins[0]))

    def admits(self, number: Fraction) -> bool:
        return abs(number - self.value) <= self.margin


@dataclass(frozen=True)
class Question:
    """`keys` are the right options, or the right number as written, or a model answer in words.

    A student's copy has no keys. `number` counts from 1 through the whole lesson. `points` are
    those that the lesson states. A `prediction` is made before its result can be seen.
    """

    number: int
    prompt: str
    kind: Literal["choice", "number", "text"] = "text"
    options: tuple[str, ...] = ()
    keys: tuple[str, ...] = ()
    points: float | None = None
    prediction: bool = False

    @property
    def worth(self) -> float:
        """A guess earns nothing either way, so that nobody gains by looking first."""
        return self.points if self.points is not None else 0 if self.prediction else 1

    @property
    def live_names(self) -> set[str]:
        """The live numbers in its right answer."""
        return names_in(self.keys[0]) if self.kind == "number" and self.keys else set()

    def given(self, facts: Facts) -> "Question":
        """With these values for its live numbers."""
        return replace(self, keys=(in_full(self.keys[0], facts),)) if self.live_names else self

    @property
    def judged(self) -> bool:
        return self.kind != "text" and bool(self.keys)

    def answered_by(self, answer: str) -> bool:
        return bool(readings(answer) if self.kind == "number" else answer.strip())

    def is_right(self, answer: str) -> bool | None:
        """None where only a person can tell."""
        if not self.judged:
            return None
        if self.kind == "choice":
            return answer in self.keys
        tolerance, numbers = Tolerance.of(self.keys[0]), readings(answer)
        if tolerance is None or (answer.strip() and not numbers):
            return None
        return any(map(tolerance.admits, numbers))
