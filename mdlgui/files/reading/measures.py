"""Cells that are a number or a date in other words: 185 bhp, 2h 50m, 0:56:19, April 11th, 2021."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from mdlgui.engine.data.screening import words_of
from mdlgui.engine.data.table import Column
from mdlgui.files.reading.cells import tidy
from mdlgui.files.reading.numbers import is_number

MINUTES = "minutes"  # the notation of durations
UNIT_MARK = "|"  # in a notation it stands between the decimal mark and the unit

_UNIT = r"(?:[^\W\d_]|[°µ])[\w./°²³]{0,11}(?: [^\W\d_]{1,6}\.?)?"
_WITH_UNIT = re.compile(
    rf"(?P<number>[-+−]?(?:\d[\d.,' ]*)?\d) ?(?P<unit>{_UNIT})"
    r"|(?P<money>Rs\.?|USD|EUR|GBP|INR|CHF) ?(?P<amount>\d[\d.,' ]*)"
)
SHORTENED = "K and M"  # the unit of a column such as €950K, €1.2M
_SHORTENED = re.compile(r"([$€£]? ?\d[\d.,]*) ?([kKMB]?)")  # a small m is metres
_EXPONENTS = {"": "", "k": "e3", "m": "e6", "b": "e9"}
_AMOUNT = r"(\d+(?:\.\d+)?) ?"
_SPELLED_DURATION = re.compile(
    rf"p?(?:{_AMOUNT}d(?:ays?)?[, ]*)?t?(?:{_AMOUNT}h(?:(?:ou)?rs?)?[., ]*)?"
    rf"(?:{_AMOUNT}m(?:in(?:ute)?s?)?[., ]*)?(?:{_AMOUNT}s(?:ec(?:ond)?s?)?\.?)?"
)
_CLOCKED_DURATION = re.compile(r"(?:(\d+):(?=[0-5]\d:))?(\d+):([0-5]\d(?:\.\d+)?)")
_DURATION_WORDS = frozenset(("duration", "elapsed", "length", "runtime", "lap", "pace", "wait", "delay"))
LONGEST_RACE = 8 * 60  # minutes. Times that all lie before 08:00:00 are hardly times of day


def _number_and_unit(cell: str) -> tuple[str, str]:
    """The unit is in lower case and singular, and empty if there is none."""
    found = _WITH_UNIT.fullmatch(tidy(cell)) if len(cell) < 60 else None
    if found is None or is_number(cell):  # such as 1e5, or 20 °C
        return cell, ""
    unit = (found["unit"] or found["money"]).casefold().rstrip(".")
    return found["number"] or found["amount"], unit.removesuffix("s") if len(unit) > 2 else unit


def most_strays(cells: int) -> int:
    """Among so many cells, how many may lack the unit: a tenth, or one in five or more."""
    return max(cells // 10, int(cells >= 5))


def shared_unit(cells: Sequence[str]) -> str:
    """The one unit that nearly all these cells have. A few that recur, such as 3 stars, are a category."""
    suffixes = [found[2].lower() for cell in cells if (found := _SHORTENED.fullmatch(cell))]
    if {"k", "m"} <= set(suffixes) and len(cells) - len(suffixes) <= most_strays(len(cells)):
        return SHORTENED
    unit, rows = Counter(_number_and_unit(cell)[1] for cell in cells).most_common(1)[0] if cells else ("", 0)
    varied = len(set(cells)) > max(2, min(5, len(cells) / 2))
    is_code = bool(re.search(r"\d\d|\d\D", unit))  # 20140502T000000, or 2h 50m
    return unit if varied and len(cells) - rows <= most_strays(len(cells)) and not is_code else ""


def without_unit(chunk: str, unit: str) -> str:
    """A cell with another unit stays as it is, and so will be no number."""
    cells = chunk.split("\n")
    if unit == SHORTENED:
        found = ((cell, _SHORTENED.fullmatch(cell.strip())) for cell in cells)
        return "\n".join(parts[1] + _EXPONENTS[parts[2].lower()] if parts else cell for cell, parts in found)
    parts = {cell: _number_and_unit(cell) for cell in set(cells)}
    return "\n".join(parts[cell][0] if parts[cell][1] == unit else cell for cell in cells)


def minutes(cell: str) -> float:
    """Of 2h 50m, 0:56:19 or 56:19. Raises ValueError for anything else."""
    if len(cell) <= 40 and (found := _CLOCKED_DURATION.fullmatch(cell)):
        amounts: Sequence[str | None] = (None, *found.groups())
    elif len(cell) <= 40 and (found := _SPELLED_DURATION.fullmatch(cell.lower())) and any(found.groups()):
        amounts = found.groups()
    else:
        raise ValueError(cell)
    days, hours, whole, seconds = (float(amount or 0) for amount in amounts)
    return 1440 * days + 60 * hours + whole + seconds / 60


def may_be_ratios(column: Column) -> bool:
    """60:40 is an hour and 40 seconds only if the name says time, or the cells are too varied for ratios."""
    timed = {"time", *_DURATION_WORDS}.intersection(words_of(column.name))
    return not timed and len(column.levels) < 20 and all(cell.count(":") == 1 for cell in column.levels)


def are_durations(clock: Column, cells: Sequence[str]) -> bool:
    """Whether what reads as times of day is more likely how long something took."""
    short = np.nanmax(clock.values) * 1440 < LONGEST_RACE and all(cell.count(":") == 2 for cell in cells)
    return bool(short or _DURATION_WORDS.intersection(words_of(clock.name)))


def plain_date(cell: str) -> str:
    """In a form that `dates.py` reads: 'Sun, April 11th, 2021' is 'April 11, 2021'."""
    for pattern, plain in (
        (r"^(\d{4})(\d\d)(\d\d)[T ](\d\d):?(\d\d)(?::?(\d\d))?Z?$", r"\1-\2-\3 \4:\5:\6"),
        (r"^(\d{4})(\d\d)(\d\d)$", r"\1-\2-\3"),
        (r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? | (?:UTC|GMT)$| at(?= \d)|:$", ""),
        (r"(?<=\d)(?:st|nd|rd|th)\b(?: of)?", ""),
        (r"^([a-z]{3,9})[-., ]+(\d{4})$", r"1 \1 \2"),
    ):
        cell = re.sub(pattern, plain, cell, flags=re.IGNORECASE)
    return cell
