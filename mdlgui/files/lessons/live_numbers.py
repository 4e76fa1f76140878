"""Live numbers in a lesson's text, `{{train}}`, and the claims about them, `train < validation`."""

import math
import operator
import re
from collections.abc import Mapping
from itertools import pairwise
from numbers import Integral
from typing import TypeAlias

from mdlgui.engine.base.formatting import figure
from mdlgui.engine.base.parameters import value_text

Facts: TypeAlias = Mapping[str, str | int | float]
FactTable: TypeAlias = dict[str, str | int | float]  # while it is being filled

UNKNOWN = "…"
_PLACE = re.compile(r"\{\{\s*([\w.-]+)\s*(%?)\s*\}\}")
_COMPARISONS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_SIGN = re.compile(r"\s*(<=|>=|<|>|=)\s*")
_TERM = re.compile(r"(?:(\d*\.?\d+)\s*[*×]\s*)?(.*)", re.DOTALL)


def names_in(text: str) -> set[str]:
    return {name for name, _ in _PLACE.findall(text)}


def names_claimed(claim: str) -> set[str]:
    return set(re.findall(r"[a-zA-Z][\w.-]*", re.sub(r'"[^"]*"', "", claim)))


def literal(text: str) -> str:
    """Markdown that shows exactly this text, which may be a class name from anyone's file."""
    return re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", " ".join(text.split()))


def short(value: float) -> str:
    """Three digits, but a round value as one would type it: 0.09, and not 0.0900."""
    is_round = abs(value) < 1000 and math.isclose(value, float(f"{value:.2g}"))
    return value_text(float(value)).replace("-", "−") if is_round else figure(value, 3).removesuffix(".0")


def filled(markdown: str, facts: Facts) -> str:
    def spelt(found: re.Match[str]) -> str:
        value = facts.get(found[1], UNKNOWN)
        if isinstance(value, str):
            return literal(value)
        if found[2]:
            return short(100 * float(f"{value:.3g}")) + "%"  # rounded as the share is in a table
        return f"{value:,}" if isinstance(value, Integral) else short(value)

    return _PLACE.sub(spelt, markdown)


def in_full(text: str, facts: Facts) -> str:
    """As plain text, with enough digits to judge an answer by."""

    def spelt(found: re.Match[str]) -> str:
        value = facts.get(found[1], UNKNOWN)
        return value if isinstance(value, str) else f"{value * (100 if found[2] else 1):.10g}{found[2]}"

    return _PLACE.sub(spelt, text)


def holds(claim: str, facts: Facts) -> bool:
    """A claim is a chain of comparisons between names, numbers, multiples (`2 * train`) and "texts"."""
    pieces = _SIGN.split(claim)
    values = [_value(term, facts) for term in pieces[::2]]
    for sign, (left, right) in zip(pieces[1::2], pairwise(values), strict=True):
        if sign == "=":
            true = left is not None and left == right
        else:
            true = isinstance(left, float) and isinstance(right, float) and _COMPARISONS[sign](left, right)
        if not true:
            return False
    return len(values) > 1


def _value(term: str, facts: Facts) -> str | float | None:
    if term.startswith('"'):
        return term.strip('"')
    match = _TERM.fullmatch(term)
    assert match is not None
    factor, name = match.groups()
    if isinstance(known := facts.get(name), str):
        return known
    try:
        return float(factor or 1) * float(name if known is None else known)
    except ValueError:
        return None
