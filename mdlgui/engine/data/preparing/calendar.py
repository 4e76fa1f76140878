"""The calendar and the clock, for dates that are held as days since 1970. A gap stays NaN."""

import numpy as np

from mdlgui.engine.base.arrays import Array

MOST_DAYS = 1e9  # a number beyond it is no date
THURSDAY = 3  # 1 January 1970
SERIAL_OF_1970, SERIAL_OF_2100 = 25_569, 73_051  # a spreadsheet counts days from the end of 1899


def days_from_numbers(numbers: Array) -> Array:
    """Dates that are written as plain numbers, each kind known by its size. Any other number is a gap.

    11 April 2021 is 20210411, or 44297 in a spreadsheet, or 1618099200 in Unix's seconds, or that × 1000.
    """
    numbers = numbers.astype(float)
    year, month, day = numbers // 10_000, numbers // 100 % 100, numbers % 100
    spelled = (year >= 1800) & (year < 2200) & (month >= 1) & (month <= 12) & (day >= 1) & (day <= 31)
    months = np.where(spelled, 12 * (year - 1970) + month - 1, 0).astype(np.int64)
    first_days = months.astype("datetime64[M]").astype("datetime64[D]").astype(float)
    kinds = (
        (spelled, first_days + day - 1),
        ((numbers >= SERIAL_OF_1970) & (numbers < SERIAL_OF_2100), numbers - SERIAL_OF_1970),
        ((numbers > 3e8) & (numbers < 4e9), numbers / 86_400),
        ((numbers > 3e11) & (numbers < 4e12), numbers / 86_400_000),
    )
    return np.asarray(np.select([fits for fits, _ in kinds], [days for _, days in kinds], np.nan))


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
