"""A date becomes its trend, and the weekday, month and hour where those vary among the training rows.

The trend is the number of days since 1970. Weekday and month are categories. The hour also goes round, as a
point on the clock face (sine and cosine), so that 23:59 lies next to 00:01.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.storable import storable
from mdlgui.engine.data.dataset import Input
from mdlgui.engine.data.preparing.calendar import hours_of, month_of, weekday_of
from mdlgui.engine.steps.expansions.expansion import Expansion
from mdlgui.engine.steps.step import TrainingRows

WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
SHORTEST_MONTH = 28  # days; between dates that are never closer, the weekday is an accident


class DatePart(NamedTuple):
    of_days: Callable[[Array], Array]
    levels: tuple[str, ...] = ()


DATE_PARTS = {
    "trend": DatePart(lambda days: days),
    "weekday": DatePart(weekday_of, WEEKDAYS),
    "month": DatePart(lambda days: month_of(days) - 1, MONTHS),
    "hour": DatePart(hours_of),
    "sine of the hour": DatePart(lambda days: np.sin(2 * np.pi * hours_of(days) / 24)),
    "cosine of the hour": DatePart(lambda days: np.cos(2 * np.pi * hours_of(days) / 24)),
}


def varying_parts(days: Array) -> tuple[str, ...]:
    """The parts that tell these (rows,) moments apart. Times of day all lie in one day, so have no trend."""
    moments = np.unique(days[~np.isnan(days)])
    whole_days = np.unique(np.floor(moments))
    parts = ["trend"] if len(whole_days) > 1 else []
    if len(np.unique(weekday_of(whole_days))) > 1 and np.diff(whole_days).min() < SHORTEST_MONTH:
        parts.append("weekday")
    if len(np.unique(month_of(whole_days))) > 1:
        parts.append("month")
    if len(np.unique(hours_of(moments))) > 1:
        parts += ["hour", "sine of the hour", "cosine of the hour"]
    return tuple(parts) or ("trend",)


@storable("date-parts")
@dataclass(frozen=True, eq=False)
class DateParts(Expansion):
    """`parts` names those of each date."""

    title = "the parts of a date"
    form = "date"
    parts: tuple[tuple[str, ...], ...]

    @classmethod
    def learn(cls, rows: TrainingRows) -> "DateParts":
        places = cls.places_in(rows.columns)
        return DateParts(places, tuple(varying_parts(rows.x[:, place]) for place in places))

    def expand(self, index: int, values: Array) -> Array:
        return np.column_stack([DATE_PARTS[part].of_days(values) for part in self.parts[index]])

    def quantities(self, index: int, item: Input) -> list[Input]:
        return [Input(f"{item.name}: {part}", DATE_PARTS[part].levels) for part in self.parts[index]]
