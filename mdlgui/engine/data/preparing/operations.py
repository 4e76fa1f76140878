"""What a formula's operators and functions do. Each takes Columns, and works on one row at a time.

A truth is a number: 1 or 0. A gap gives a gap, and so does what has no value, such as log(0). Only `missing`
sees a gap; and `and` and `or` ignore one where the rest settles the answer. A constant has one row.
"""

import operator
from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.errors import InputError
from mdlgui.engine.data.dataset import labels_of, ranks, recode
from mdlgui.engine.data.preparing.calendar import days_from_numbers, hours_of, month_of, weekday_of, year_of
from mdlgui.engine.data.preparing.forms import holds_dates
from mdlgui.engine.data.table import Column, Kind, number_text

MOST_JOINED_CHARACTERS = 10_000


class Operation(NamedTuple):
    """`example` is what the editor shows. With `most` None it takes any number of values."""

    compute: Callable[..., Column]
    fewest: int = 1
    most: int | None = 1
    example: str = ""


def number_column(values: Array, kind: Kind = "numeric") -> Column:
    return Column("", kind, np.where(np.isfinite(values), values, np.nan).astype(float))


def word_column(codes: Array, labels: Sequence[str]) -> Column:
    """`codes` index the `labels`, which may repeat. A code of -1 is a gap, and so is an empty label."""
    levels = sorted({labels[code] for code in np.unique(codes[codes >= 0])} - {""})
    place = {level: index for index, level in enumerate(levels)}
    recoded = np.array([*(place.get(label, -1) for label in labels), -1], np.int32)[codes]
    return Column("", "categorical", recoded, tuple(levels))


def numbers_in(column: Column) -> Array:
    """An ordered category counts as its ranks, and a category such as 1, 2, 3 as those numbers."""
    if column.order:
        return ranks(column, column.order)
    if not column.coded:
        return column.values.astype(float)
    try:
        return np.array([*map(float, column.levels), np.nan])[column.values]
    except ValueError:
        example = next((level for level in column.levels if not level[0].isdecimal()), column.levels[-1])
        raise InputError(
            f"A number is needed here, and '{example[:30]}' is text. Compare it first, as in "
            f'(Sex == "male") * Age, or join texts with +.'
        ) from None


def _days_in(column: Column) -> Array:
    if column.kind == "date" or column.empty:
        return numbers_in(column)
    if holds_dates(column):
        return days_from_numbers(column.values)
    try:
        moments = [datetime.fromisoformat(text).replace(tzinfo=None) for text in labels_of(column)[1]]
    except ValueError:
        raise InputError('A date is needed here: a column of dates, or one such as "2024-01-31".') from None
    days = [(moment - datetime(1970, 1, 1)) / timedelta(days=1) for moment in moments]
    return np.array([*days, np.nan])[labels_of(column)[0]]


def truths_in(column: Column) -> Array:
    values = numbers_in(column)
    if not np.isin(values[~np.isnan(values)], (0, 1)).all():
        raise InputError("A condition is needed here, such as Age < 18.")
    return values


def _truth(holds: Array, gaps: Array) -> Column:
    return number_column(np.where(gaps, np.nan, holds))


def _constant(column: Column) -> Column:
    if column.name or len(column.values) != 1:
        raise InputError("After its first value, this function takes plain numbers or quoted text.")
    return column


def _quote(column: Column) -> str:
    return "".join(labels_of(_constant(column))[1])


def _is_words(column: Column) -> bool:
    return column.coded and not column.order and not column.empty


def _arithmetic(function: Callable[..., Array]) -> Callable[..., Column]:
    def compute(*columns: Column) -> Column:
        values = np.broadcast_arrays(*map(numbers_in, columns))
        return number_column(np.where(np.isnan(values).any(axis=0), np.nan, function(*values)))

    return compute


def _add(left: Column, right: Column) -> Column:
    """Texts are joined, which crosses two categories."""
    if not (_is_words(left) or _is_words(right)):
        dated = (left.kind == "date") != (right.kind == "date")
        return number_column(numbers_in(left) + numbers_in(right), "date" if dated else "numeric")
    (first, starts), (second, ends) = labels_of(left), labels_of(right)
    if max(map(len, starts), default=0) + max(map(len, ends), default=0) > MOST_JOINED_CHARACTERS:
        raise InputError(f"Joined texts may have {MOST_JOINED_CHARACTERS:,} characters.")
    pairs, codes = np.unique(np.column_stack(np.broadcast_arrays(first, second)), axis=0, return_inverse=True)
    return word_column(codes.ravel(), [starts[a] + ends[b] if min(a, b) >= 0 else "" for a, b in pairs])


def _subtract(left: Column, right: Column) -> Column:
    """The difference of two dates is in days."""
    if left.kind == "date" and right.kind == "numeric":
        return number_column(left.values - right.values, "date")
    values_in = _days_in if "date" in (left.kind, right.kind) else numbers_in
    return number_column(values_in(left) - values_in(right))


def _comparison(holds: Callable[[Array, Array], Array]) -> Callable[[Column, Column], Column]:
    def compare(left: Column, right: Column) -> Column:
        sides = left, right
        if "date" in (left.kind, right.kind):
            a, b = map(_days_in, sides)
        elif (order := left.order or right.order) and left.coded and right.coded:
            a, b = (ranks(side, order) for side in sides)
            if unknown := [side.levels[0] for side in sides if not side.name and {*side.levels} - {*order}]:
                raise InputError(f"'{unknown[0]}' is none of the levels {', '.join(order)}.")
        elif holds in (operator.eq, operator.ne) and (_is_words(left) or _is_words(right)):
            levels = (left if _is_words(left) else right).levels
            a, b = (recode(side, levels) for side in sides)
        else:
            a, b = (numbers_in(side if side.coded else replace(side, order=())) for side in sides)
        return _truth(holds(a, b), np.isnan(a) | np.isnan(b))

    return compare


def _logic(settling: int) -> Callable[..., Column]:
    """One 0 settles `and`, and one 1 settles `or`."""

    def combine(*columns: Column) -> Column:
        truths = np.array(np.broadcast_arrays(*map(truths_in, columns)))
        settled = (truths == settling).any(axis=0)
        return _truth(np.where(settled, settling, 1 - settling), np.isnan(truths).any(axis=0) & ~settled)

    return combine


def _among(value: Column, *options: Column) -> Column:
    return _logic(1)(*(_comparison(operator.eq)(value, option) for option in options))


def _choose(condition: Column, yes: Column, no: Column) -> Column:
    holds = truths_in(condition)
    if not (_is_words(yes) or _is_words(no)):
        chosen = np.where(np.isnan(holds), np.nan, np.where(holds == 1, numbers_in(yes), numbers_in(no)))
        return number_column(chosen, "date" if yes.kind == no.kind == "date" else "numeric")
    (first, labels), (second, others) = labels_of(yes), labels_of(no)
    codes = np.where(holds == 1, first, np.where(second < 0, -1, second + len(labels)))
    return word_column(np.where(np.isnan(holds), -1, codes), (*labels, *others))


def _round(column: Column, digits: Column | None = None) -> Column:
    places = 0.0 if digits is None else numbers_in(_constant(digits))[0]
    if places not in range(-15, 16):
        raise InputError("Round to a whole number of digits, from -15 to 15.")
    return number_column(np.round(numbers_in(column), int(places)))


def _bins(column: Column, *limits: Column) -> Column:
    """A value on a limit belongs to the bin above it."""
    edges, values = np.concatenate([numbers_in(_constant(limit)) for limit in limits]), numbers_in(column)
    if np.isnan(edges).any() or (np.diff(edges) <= 0).any():
        raise InputError("The limits of the bins must rise, as in bins(Age, 18, 65).")
    names = list(map(number_text, edges))
    labels = [
        f"under {names[0]}",
        *(f"{a} to under {b}" for a, b in pairwise(names)),
        f"{names[-1]} and over",
    ]
    return word_column(np.where(np.isnan(values), -1, np.searchsorted(edges, values, "right")), labels)


def _of_each_text(column: Column, measure: Callable[[str], float]) -> Column:
    codes, texts = labels_of(column)
    return number_column(np.array([*map(measure, texts), np.nan])[codes])


def _contains(column: Column, part: Column) -> Column:
    wanted = _quote(part)
    return _of_each_text(column, lambda text: wanted in text)


def _between(column: Column, before: Column, after: Column) -> Column:
    """An empty `before` is the text's start, and an empty `after` its end. If either is absent: a gap."""
    opening, closing = _quote(before), _quote(after)

    def piece(text: str) -> str:
        start = text.find(opening)
        stop = text.find(closing, start + len(opening)) if closing else len(text)
        return text[start + len(opening) : stop].strip() if min(start, stop) >= 0 else ""

    codes, texts = labels_of(column)
    return word_column(codes, list(map(piece, texts)))


def _date_part(part: Callable[[Array], Array]) -> Callable[[Column], Column]:
    return lambda column: number_column(part(_days_in(column)))


OPERATORS: dict[str, Callable[..., Column]] = {
    "+": _add,
    "-": _subtract,
    "*": _arithmetic(np.multiply),
    "/": _arithmetic(np.divide),
    "**": _arithmetic(np.power),
    "minus": _arithmetic(np.negative),
    "==": _comparison(operator.eq),
    "!=": _comparison(operator.ne),
    "<": _comparison(operator.lt),
    "<=": _comparison(operator.le),
    ">": _comparison(operator.gt),
    ">=": _comparison(operator.ge),
    "in": _among,
    "and": _logic(0),
    "or": _logic(1),
    "not": lambda column: number_column(1 - truths_in(column)),
    "if": _choose,
}
FUNCTIONS = {
    "log": Operation(_arithmetic(np.log), example="log(Fare)"),
    "log1p": Operation(_arithmetic(np.log1p), example="log1p(Fare)"),
    "exp": Operation(_arithmetic(np.exp), example="exp(x)"),
    "sqrt": Operation(_arithmetic(np.sqrt), example="sqrt(Area)"),
    "abs": Operation(_arithmetic(np.abs), example="abs(x)"),
    "min": Operation(_arithmetic(lambda *values: np.min(values, axis=0)), 2, None, "min(Fare, 100)"),
    "max": Operation(_arithmetic(lambda *values: np.max(values, axis=0)), 2, None, "max(Age, 1)"),
    "round": Operation(_round, 1, 2, "round(Fare, 1)"),
    "missing": Operation(lambda column: number_column(column.missing()), example="missing(Age)"),
    "bins": Operation(_bins, 2, None, "bins(Age, 18, 65)"),
    "length": Operation(lambda column: _of_each_text(column, len), example="length(Name)"),
    "contains": Operation(_contains, 2, 2, 'contains(Name, "Mrs")'),
    "between": Operation(_between, 3, 3, 'between(Name, ", ", ".")'),
    "year": Operation(_date_part(year_of), example="year(Date)"),
    "month": Operation(_date_part(month_of), example="month(Date)"),
    "weekday": Operation(_date_part(weekday_of), example="weekday(Date)"),
    "hour": Operation(_date_part(lambda days: np.floor(hours_of(days))), example="hour(Date)"),
}
