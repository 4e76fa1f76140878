"""The calendar and the clock, for dates that are held as days since 1970. A gap stays NaN."""

import numpy as np

from mdlgui.engine.base.arrays import Array

MOST_DAYS = 1e9  # a number beyond it is no date
THURSDAY = 3  # 1 January 1970


def year_of(days: Array) -> Array:
    return np.asarray(1970 + _months_since_1970(days) // 12)


def month_of(days: Array) -> Array:
    """January is 1."""
    return np.asarray(1 + _months_since_1970(days) % 12)


def weekday_of(days: Array) -> Array:
    """Monday is 0."""
    return np.asarray((np.floor(days) + THURSDAY) % 7)


def hours_of(days: Array) -> Array:
    """Since midnight, to the second: 09:30 is 9.5."""
    return np.asarray(np.rint(days % 1 * 86_400) / 3600)


def _months_since_1970(days: Array) -> Array:
    known = np.abs(days) < MOST_DAYS
    dates = np.floor(np.where(known, days, 0)).astype(np.int64).astype("datetime64[D]")
    return np.where(known, dates.astype("datetime64[M]").astype(float), np.nan)
