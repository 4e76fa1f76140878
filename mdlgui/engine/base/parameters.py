"""Parameter declarations, and the little language of values: 3, 1,3,5, 1..10 and 1e-8..1e2:30."""

import math
import re
from dataclasses import dataclass
from functools import partial
from typing import Any, Literal, TypeAlias

import numpy as np

from mdlgui.engine.base.errors import InputError

Value: TypeAlias = int | float | str | None
Params: TypeAlias = dict[str, Any]

MAX_CANDIDATES = 10_000


@dataclass(frozen=True)
class Parameter:
    """The form field, the help, the parsing and the plot axis all come from this declaration.

    `kind` "layers" is 256 (an int) or "64x32" (text). A default of None means "no limit" or
    "automatic", typed as `none`. `simpler` is the end of the range with the simpler models; choices
    are equally simple unless it is "high", which makes the later ones simpler.
    A number may have `choices` too: words such as `sqrt`, for a value that follows from the data.
    `suggest` is a good sweep. Advanced parameters are shown only once they are set.
    The window shows a default of None as `unset`, and leaves out a parameter that is for another `task`.
    """

    name: str
    label: str
    help: str
    default: Value
    kind: Literal["int", "float", "choice", "layers"] = "int"
    low: float = 0
    high: float = math.inf
    choices: tuple[str, ...] = ()
    log: bool = False
    simpler: Literal["low", "high"] = "low"
    suggest: str = ""
    advanced: bool = False
    unset: Literal["auto", "all", "none", "no limit"] = "auto"
    task: Literal["regression", "classification"] | None = None

    def parse(self, text: str) -> tuple[Value, ...]:
        """The distinct values that `text` lists, in the order given."""
        tidy = re.sub(r"\s*(\.\.|:|[x×](?=\s*\d))\s*", r"\1", text.lower().replace("−", "-"))
        pieces = [piece for piece in re.split(r"[,;\s]+", tidy) if piece]
        if not pieces:
            raise self._refusal(text, "no value is given")
        if any(re.match(r"0\d", piece) for piece in pieces[1:]):
            raise self._refusal(text, "commas separate values, so write decimals with a point, as in 0.01")
        values: dict[Value, None] = {}
        for piece in pieces:
            values.update(dict.fromkeys(self._range(piece) if ".." in piece else [self._single(piece)]))
        return tuple(values)

    def complexity(self, value: Value) -> float:
        """Grows with the complexity of the model that this value gives."""
        if self.kind == "choice":
            return -self.choices.index(str(value)) if self.simpler == "high" else 0.0
        if value is None:
            return math.inf
        if value in self.choices:  # its size is not known here, so it goes before the numbers
            return self.choices.index(str(value)) - len(self.choices)
        size = sum(map(int, value.split("x"))) if isinstance(value, str) else value
        return size if self.simpler == "low" else -size

    def _single(self, text: str) -> Value:
        if text in self.choices:
            return text
        if self.kind == "choice":
            raise self._refusal(text, f"choose from {', '.join(self.choices)}")
        if self.default is None and text in ("none", "all", "auto"):
            return None
        if self.kind == "layers" and len(sizes := re.split("[x×]", text)) > 1:
            return "x".join(str(self._number(size)) for size in sizes)
        return self._number(text)

    def _number(self, text: str) -> int | float:
        try:
            number = float(text)
        except ValueError:
            words = "".join(f"{word}, " for word in self.choices)
            raise self._refusal(
                text, f"write {words}a number, a list such as 1,3,5 or a range such as 1..10"
            ) from None
        if not (math.isfinite(number) and self.low <= number <= self.high):
            upper = f" and at most {self.high:g}" if self.high < math.inf else ""
            raise self._refusal(text, f"it must be at least {self.low:g}{upper}")
        if self.kind == "float":
            return number
        if number != int(number):
            raise self._refusal(text, "it must be a whole number")
        return int(number)

    def _range(self, text: str) -> list[Value]:
        match = re.fullmatch(r"(.+?)\.\.([^:]+)(?::(\d+))?", text)
        if match is None or self.kind == "choice":
            raise self._refusal(text, "write a range as 1..10, or as 1e-8..1e2:30 for 30 log-spaced values")
        first, last = self._number(match[1]), self._number(match[2])
        if first > last:
            raise self._refusal(text, "put the smaller end first")
        if match[3] is None and (first != int(first) or last != int(last)):
            raise self._refusal(text, f"say how many values you want, as in {text}:20")
        count = int(match[3]) if match[3] else int(last - first) + 1
        if not 1 <= count <= MAX_CANDIDATES:
            raise self._refusal(text, f"a range holds 1 to {MAX_CANDIDATES:,} values")
        if match[3] is None:
            return [first + step for step in range(count)]
        if first <= 0:
            raise self._refusal(text, "a log-spaced range starts above 0; list 0 apart, as in 0,1e-6..1:20")
        spaced = np.geomspace(first, last, count).tolist()
        # Rounding turns 9.999999999999999e-06 into the 1e-05 that was meant.
        return [float(f"{value:.14g}") if self.kind == "float" else round(value) for value in spaced]

    def _refusal(self, text: str, reason: str) -> InputError:
        return InputError(f"'{text}' will not do for {self.name}: {reason}.", "models")


def value_text(value: Value) -> str:
    """A value for people to read."""
    if value is None:
        return "none"
    if not isinstance(value, float):
        return str(value)
    return f"{float(f'{value:.3g}'):g}".replace("e-0", "e-").replace("e+0", "e").replace("e+", "e")


# A penalty or a smoothing: a real number that is swept by its logarithm, and of which more is simpler.
strength = partial(Parameter, kind="float", log=True, simpler="high")
