"""A table described column by column, for `mdlgui inspect` and the Data tab."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np

from mdlgui.engine.data.dataset import labels_of
from mdlgui.engine.data.preparing.calendar import MOST_DAYS
from mdlgui.engine.data.preparing.forms import wordy_texts
from mdlgui.engine.data.roles import guess_roles
from mdlgui.engine.data.rows.comparisons import target_condition
from mdlgui.engine.data.rows.grouping import group_column
from mdlgui.engine.data.screening import screen
from mdlgui.engine.data.table import Column, Table, number_text
from mdlgui.engine.experiment import Experiment

Role: TypeAlias = Literal["target", "input", "split", "ignored"]

END_OF_9999 = 253_402_300_800  # seconds; databases write the moment before it for 'never'


@dataclass(frozen=True, eq=False)
class ColumnSummary:
    """The numbers are None for a coded column, and for one with no values."""

    missing: int
    mean: float | None = None
    low: float | None = None
    high: float | None = None


def summarise_column(column: Column) -> ColumnSummary:
    present = column.values if column.values.dtype.kind == "u" else column.values[~column.missing()]
    missing = len(column.values) - len(present)
    if column.coded or not len(present):
        return ColumnSummary(missing)
    values = present.astype(float, copy=False)
    low, high = float(values.min()), float(values.max())
    mean = values.mean() if max(-low, high) < 1e290 else (values / len(values)).sum()  # so as not to overflow
    return ColumnSummary(missing, float(mean), low, high)


def column_roles(resolved: Experiment, table: Table) -> dict[str, tuple[Role, str]]:
    """Each column's role and, if it is left out, the reason. `resolved` comes from `resolve_roles`."""
    condition = target_condition(resolved.target, table)
    every_column = resolved.every_column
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


def values_text(column: Column, summary: ColumnSummary) -> str:
    if column.coded:
        return f"{len(column.levels):,} different: {listed([level[:24] for level in column.levels[:4]], 3)}"
    if summary.low is None or summary.high is None or summary.mean is None:
        return ""
    if summary.low == summary.high:
        return f"always {cell_text(column, summary.low)}"
    if column.kind == "date":
        return f"{cell_text(column, summary.low)} to {cell_text(column, summary.high)}"
    return f"{summary.low:.7g} to {summary.high:.7g}, mean {summary.mean:.6g}"


def listed(items: list[str], most: int) -> str:
    return ", ".join(items[:most]) + (", …" if len(items) > most else "")
