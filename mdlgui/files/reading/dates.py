"""Dates and times of day, as days since 1970. The order of day and month is settled for a whole column."""

import re
from collections.abc import Callable
from datetime import UTC, datetime, timedelta

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
# Not calendar.month_name, which follows the machine's locale.
_MONTHS = "january february march april may june july august september october november december"
_MONTH_OF = {name[:size]: position for position, name in enumerate(_MONTHS.split(), 1) for size in (3, 4, 9)}
_TIME = r"(?P<h>\d{1,2})(?::|\.(?=\d\d\.))(?P<min>[0-5]\d)(?:[:.](?P<s>[0-5]\d(?:\.\d+)?))? ?(?P<half>[ap]m)?"
_MONTH = r"(?P<m>\d{1,2}|[a-z]{3,9})"
_YEAR = r"(?P<y>\d{4}|\d\d)"
_GAP = r"[-/., ]{1,2}"
_DAY = r"(?P<d>\d{1,2})"
ANY_ORDER = "dates"  # the notation of dates that say nothing of how 01/02 is to be read
_DURATION = re.compile(r"(?:(?P<d>-?\d+) days?,? \+?)?(?P<h>\d+):(?P<min>[0-5]\d):(?P<s>[0-5]\d(?:\.\d+)?)")


def days(moment: datetime) -> float:
    return (moment.replace(tzinfo=moment.tzinfo or UTC) - _EPOCH) / timedelta(days=1)


def _iso(cell: str) -> float:
    if cell[4:5] != "-":
        raise ValueError(cell)
    return days(datetime.fromisoformat(cell))


def _written_as(pattern: str) -> Callable[[str], float]:
    compiled = re.compile(pattern)

    def parse(cell: str) -> float:
        if (found := compiled.fullmatch(cell.lower())) is None:
            raise ValueError(cell)
        parts = found.groupdict()
        hour = int(parts["h"] or 0)
        if parts["half"]:
            hour = hour % 12 + 12 * (parts["half"] == "pm")
        year, month = int(parts.get("y", 1970)), parts.get("m", "1")
        if year < 100:
            year += 1900 if year >= 69 else 2000
        moment = datetime(year, _MONTH_OF.get(month) or int(month), int(parts.get("d") or 1), hour)
        rest = timedelta(minutes=int(parts["min"] or 0), seconds=float(parts["s"] or 0))
        return days(moment + min(rest, datetime.max - moment))

    return parse


def duration(cell: str) -> float:
    """In days: 26:30:00, or 1 day, 2:30:00. Raises ValueError for anything else."""
    if len(cell) > 40 or (found := _DURATION.fullmatch(cell)) is None:
        raise ValueError(cell)
    seconds = 3600 * int(found["h"]) + 60 * int(found["min"]) + float(found["s"])
    return int(found["d"] or 0) + seconds / 86_400


def _with_time(date: str) -> Callable[[str], float]:
    return _written_as(rf"{date}(?:[ t,]+{_TIME})?")


# Each raises ValueError for a cell that is not written its way. The first that fits every cell is used.
NOTATIONS = {
    "ISO": _iso,
    "long year first": _with_time(rf"(?P<y>\d{{4}}){_GAP}{_MONTH}(?:{_GAP}{_DAY})?"),
    "day first": _with_time(rf"{_DAY}{_GAP}{_MONTH}{_GAP}{_YEAR}"),
    "month first": _with_time(rf"{_MONTH}{_GAP}{_DAY}{_GAP}{_YEAR}"),
    "time of day": _written_as(_TIME),
}
# Only on request, since nearly any three small numbers would fit it.
SHORT_YEAR_FIRST = _with_time(rf"(?P<y>\d\d){_GAP}{_MONTH}{_GAP}{_DAY}")


def is_date(cell: str) -> bool:
    if 4 <= len(cell) <= 40 and cell[-1] in "0123456789mMZ":
        for parse in (*NOTATIONS.values(), duration):
            try:
                parse(cell)
                return True
            except ValueError:
                continue
    return False
