"""Faults in the order of the rows: time order that the splits ignore, and sorted classes that they keep.

Whether neighbours resemble each other is measured by 1 − (mean squared step from a row to the next) / (twice
the variance). It is about 0 for rows in random order, and near 1 for a series that moves slowly (von Neumann,
Annals of Mathematical Statistics 12, 1941).
"""

from collections.abc import Iterator

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.notes import Mend
from mdlgui.engine.checks.check import Check, DataToCheck
from mdlgui.engine.checks.sample import Sample, at_both_ends
from mdlgui.engine.data.assembly import DROP_BELOW
from mdlgui.engine.data.preparing.forms import holds_dates
from mdlgui.engine.data.screening import TIME_WORDS, words_of
from mdlgui.engine.data.table import Column
from mdlgui.engine.schemes import parse_scheme

FEWEST_MOMENTS = 20
ALIKE_BY_DATE = 0.3
ALIKE = 0.5  # by a number called a time, which may yet be a duration
ALIKE_WITH_NO_CLOCK = 0.8
CLASSES_ALIKE_WITH_NO_CLOCK = 0.6  # a series that hovers at a boundary changes class often
_CLOCK_WORDS = TIME_WORDS | {"seconds", "minutes", "hours", "days", "datum", "fecha", "zeit", "frame", "tick"}
# These give an age, not a moment.
_ORIGINS = {"birth", "born", "dob", "birthday", "birthdate", "built", "model"}


def time_order(to_check: DataToCheck) -> Iterator[Check]:
    resolved, sample, table = to_check.resolved, to_check.sample, to_check.table
    scheme, _ = parse_scheme(resolved.cv or "none")
    mixes_rows = scheme.complementary and (resolved.shuffle or scheme.exhaustive)
    if not (to_check.validates and mixes_rows) or resolved.groups or table.pixels is not None or table.truth:
        return
    if resolved.counts:
        return
    brief = "mixed folds let a model peek at the future"
    forward = {"cv": "forward:5", "repeats": 1, "sample_splits": None}
    harm = f"so {brief} and the scores may flatter."
    columns = [table.columns[position] for position in at_both_ends(len(table.columns))]
    clocks = [c for c in columns if c.name != to_check.target_column and _is_clock(c, sample)]
    for column in clocks:
        if not _goes_round(column, sample):
            fact = f"Rows that are close in '{column.name}' resemble each other"
            mend = Mend("Use forward splits", forward | {"order_by": column.name})
            # A curve over a plain number, such as seconds in an experiment, is seldom meant to forecast.
            is_curve = [item.name for item in sample.rows.inputs] == [column.name] and not _is_dated(column)
            yield to_check.mend(
                Check("time-order", column.name, f"{fact}, {harm}", (mend,), brief=brief),
                f"{fact}, so each model is trained on earlier rows and scored on later ones.",
                "used forward splits",
                "Mix the rows",
                free=to_check.splits_are_open and not is_curve and column.missing().mean() < DROP_BELOW,
            )
            return
    if clocks or _drifts(sample):
        message = f"Each row resembles the one before, as in a time series, {harm}"
        yield Check("time-order", None, message, (Mend("Use forward splits", forward),), brief=brief)


def _is_clock(column: Column, sample: Sample) -> bool:
    """It tells the time, and targets that are close in time are alike."""
    words = words_of(column.name)
    if column.kind != "date" and not (_CLOCK_WORDS.intersection(words) and not column.coded):
        return False
    if _ORIGINS.intersection(words):
        return False
    times, y, classes = sample.values_of(column), sample.rows.y, bool(sample.rows.classes)
    known = ~np.isnan(times)
    times, y = times[known], y[known]
    if len(np.unique(times)) < FEWEST_MOMENTS or (
        column.kind == "date" and np.ptp(times) < 1 and times.max() <= 1
    ):
        return False
    steps = np.diff(times)
    in_order = max((steps >= 0).mean(), (steps <= 0).mean()) > 0.9
    if column.kind != "date" and not (in_order or {"date", "timestamp", "datetime"}.intersection(words)):
        return False  # such as the time that something took
    likeness = _likeness(y[np.argsort(times, kind="stable")], classes)
    if in_order:  # several series may stand one after another
        likeness = max(likeness, _likeness(y, classes))
    return bool(likeness >= max(ALIKE_BY_DATE if column.kind == "date" else ALIKE, 3 / np.sqrt(len(y))))


def _is_dated(column: Column) -> bool:
    return holds_dates(column) or bool({"date", "timestamp", "datetime", "year"} & {*words_of(column.name)})


def _goes_round(column: Column, sample: Sample) -> bool:
    """The hour of the day, say. Sorting by it would put this morning before yesterday evening."""
    if _is_dated(column):
        return False
    steps = np.diff(sample.values_of(column))
    return bool((steps > 0).any() and (steps < 0).any())


def _drifts(sample: Sample) -> bool:
    """With no column of times, the target and most inputs must wander, and no sorting may explain it."""
    y, classes = sample.rows.y, len(sample.rows.classes)
    least = CLASSES_ALIKE_WITH_NO_CLOCK if classes else ALIKE_WITH_NO_CLOCK
    if len(y) < 30 or _likeness(y, classes > 0) < least or _is_sorted(y, classes):
        return False
    numbers = [x[~np.isnan(x)] for item, x in sample.inputs if not item.levels]
    if not numbers or any(_is_sorted(x, 0) for x in numbers):
        return False
    return bool(np.mean([_likeness(x, False) >= ALIKE_WITH_NO_CLOCK for x in numbers]) >= 0.5)


def _likeness(values: Array, classes: bool) -> float:
    """For classes, a step is 1 if the class changes."""
    if len(values) < 2 or np.ptp(values) == 0:
        return 0.0
    if classes:
        shares = np.bincount(values) / len(values)
        return float(1 - np.mean(np.diff(values) != 0) / (1 - shares @ shares))
    return float(1 - np.mean(np.diff(values) ** 2) / (2 * values.var()))


def _is_sorted(values: Array, classes: int) -> bool:
    steps = np.diff(values)
    if classes:
        return bool(np.count_nonzero(steps) <= 2 * classes and _likeness(values, True) > 0.7)
    rises, falls = np.count_nonzero(steps > 0), np.count_nonzero(steps < 0)
    return bool(min(rises, falls) < 0.03 * (rises + falls))  # a file may be sorted in a few pieces


def sorted_target(to_check: DataToCheck) -> Iterator[Check]:
    """Stratified folds take from every class, so sorted classes do them no harm."""
    resolved, data = to_check.resolved, to_check.data
    scheme, _ = parse_scheme(resolved.cv or "none")
    in_turn = scheme.name == "forward" and data.classes and not resolved.order_by  # a quantity may well grow
    if not in_turn and (
        resolved.shuffle or scheme.exhaustive or scheme.stratified or data.groups is not None
    ):
        return
    if data.rows >= 10 and _is_sorted(data.y, len(data.classes)):
        unseen = "classes" if data.classes else "values"
        message = (
            f"The rows are sorted by '{data.target}' and not shuffled, so a model is scored on {unseen} "
            "that it has hardly seen."
        )
        mend = Mend("Shuffle", {"shuffle": True, "cv": None} if in_turn else {"shuffle": True})
        yield Check("sorted", data.target, message, (mend,))
