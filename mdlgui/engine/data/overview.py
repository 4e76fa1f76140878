"""A table described column by column, for `mdlgui inspect` and the Data tab."""

from dataclasses import dataclass
from typing import Literal, TypeAlias, get_args

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.formatting import figure
from mdlgui.engine.data.dataset import labels_of
from mdlgui.engine.data.preparing.forms import wordy_texts
from mdlgui.engine.data.roles import guess_roles
from mdlgui.engine.data.rows.comparisons import target_condition
from mdlgui.engine.data.rows.grouping import group_column
from mdlgui.engine.data.screening import screen
from mdlgui.engine.data.table import Column, Table, number_text
from mdlgui.engine.experiment import Experiment

Role: TypeAlias = Literal["target", "input", "split", "ignored"]
ROLES: tuple[Role, ...] = get_args(Role)

BINS = 16
END_OF_9999 = 253_402_300_800  # seconds; databases write the moment before it for 'never'
MOST_DAYS = 1e9  # from 1970; a number beyond it is no date


@dataclass(frozen=True, eq=False)
class ColumnSummary:
    """`counts` is (bars,): a histogram from `low` to `high`, or how often the commonest levels occur.

    The numbers are None for a coded column, and for one with no values.
    """

    missing: int
    counts: Array
    mean: float | None = None
    low: float | None = None
    high: float | None = None


def summarise_column(column: Column) -> ColumnSummary:
    present = column.values if column.values.dtype.kind == "u" else column.values[~column.missing()]
    missing = len(column.values) - len(present)
    if column.kind == "text" or not len(present):
        return ColumnSummary(missing, np.zeros(0, int))
    if column.coded:
        return ColumnSummary(missing, np.sort(np.bincount(present))[::-1][:BINS])
    values = present.astype(float, copy=False)
    low, high = float(values.min()), float(values.max())
    # Halved and divided first, so that nothing overflows near the largest float.
    half_range = high / 2 - low / 2
    bars = int(high - low) + 1 if half_range < BINS / 2 and (values == np.floor(values)).all() else BINS
    positions = ((values / 2 - low / 2) / (half_range or 1.0) * bars).astype(int)
    counts = np.bincount(np.minimum(positions, bars - 1), minlength=bars)
    mean = values.mean() if max(-low, high) < 1e290 else (values / len(values)).sum()
    return ColumnSummary(missing, counts, float(mean), low, high)


def column_roles(resolved: Experiment, table: Table) -> dict[str, tuple[Role, str]]:
    """Each column's role and, if it is left out, the reason. `resolved` comes from `resolve_roles`."""
    condition = target_condition(resolved.target, table)
    every_column = bool(resolved.every_column)
    guessed = guess_roles(table, condition.column if condition else resolved.target, every_column)
    reasons = guessed.reasons | screen(table, guessed.inputs, wordy_texts(table) if every_column else ())
    if condition:
        reasons[condition.column] = "is compared to make the target"
    if (groups := group_column(resolved.groups, table)) is not None:
        reasons[groups.name] = "makes the groups"
    if resolved.counts:
        reasons[resolved.counts] = "counts the cases"
    roles: dict[str, tuple[Role, str]] = {
        column.name: ("ignored", reasons.get(column.name, "")) for column in table.columns
    }
    roles |= dict.fromkeys(resolved.features or (), ("input", ""))
    if resolved.split_column:
        roles[resolved.split_column] = ("split", "marks the training and test rows")
    if resolved.target:
        roles[resolved.target] = ("target", "")
    return roles


def class_counts(target: Column) -> dict[str, int]:
    codes, names = labels_of(target)
    return dict(zip(names, np.bincount(codes[codes >= 0], minlength=len(names)).tolist(), strict=True))


def cell_text(column: Column, value: float) -> str:
    """One of the column's values in words; empty if it is missing."""
    if column.coded:
        return column.levels[int(value)] if value >= 0 else ""
    if np.isnan(value):
        return ""
    if column.kind == "numeric":
        return number_text(value)
    if abs(value) > MOST_DAYS:
        return number_text(value)
    # Rounded to a millisecond and then cut, so that 23:59:59.997 stays on its day.
    second = round(value * 86_400_000) // 1000
    moment = str(np.datetime64(second - (second == END_OF_9999), "s")).replace("T", " ")
    # Times of day are stored as moments of the first day of 1970.
    timeless = 0 < value < 1 or (value == 0 and np.nanmax(column.values[:1000], initial=0) < 1)
    return moment[11:] if timeless else moment.removesuffix(" 00:00:00")


def values_text(column: Column, summary: ColumnSummary, rounded: bool = False) -> str:
    if column.coded:
        return f"{len(column.levels):,} different: {listed([level[:24] for level in column.levels[:4]], 3)}"
    if summary.low is None or summary.high is None or summary.mean is None:
        return ""
    if summary.low == summary.high:
        return f"always {cell_text(column, summary.low)}"
    if column.kind == "date":
        return f"{cell_text(column, summary.low)} to {cell_text(column, summary.high)}"
    mean = figure(summary.mean, 3) if rounded else f"{summary.mean:.6g}"
    low, high = (f"{end:.{3 if rounded and abs(end) < 100 else 7}g}" for end in (summary.low, summary.high))
    return f"{low} to {high}, mean {mean}"


def listed(items: list[str], most: int) -> str:
    return ", ".join(items[:most]) + (", …" if len(items) > most else "")
