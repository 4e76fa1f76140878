"""The picture of one column against another, which follows from their kinds.

                 against a category      against a number
a category       shares of each          box plots
a number         histograms by class     a scatter plot
"""

from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from mdlgui.engine.analysis.inspection.description import (
    MOST_GROUPS,
    Groups,
    correlation,
    correlations,
    groups_of,
    information_gain,
    is_grouping,
    numbers_of,
    statistics_text,
)
from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.errors import InputError
from mdlgui.engine.base.formatting import figure
from mdlgui.engine.data.assembly import rows_left_out
from mdlgui.engine.data.preparing.forms import CODE
from mdlgui.engine.data.preparing.formulas import rows_where, without_codes
from mdlgui.engine.data.rows.comparisons import with_target
from mdlgui.engine.data.table import Column, Table
from mdlgui.engine.experiment import Experiment
from mdlgui.gui.charts.bars import named_bars
from mdlgui.gui.charts.data import (
    MOST_CLASSES,
    classes_chart,
    correlations_chart,
    group_boxes_chart,
    histograms_chart,
    images_chart,
    scatter_chart,
    shares_chart,
)
from mdlgui.gui.plotting.chart import Points
from mdlgui.gui.plotting.page import Page

MOST_HISTOGRAMS = 4  # more hide each other, so they become box plots
ROW_HINT = "Point at a row to see which it is, and click it to leave it out."


@dataclass(frozen=True, eq=False)
class RowsInUse:
    """The `table` of the rows that the filter and the user have kept, which are these `source_rows`."""

    table: Table
    source_rows: Array
    resolved: Experiment

    @staticmethod
    def of(table: Table, resolved: Experiment) -> "RowsInUse":
        kept = np.ones(table.rows, bool)
        with suppress(InputError):  # the panel shows what is wrong, and the table is pictured as it stands
            table = with_target(without_codes(table, resolved.missing_codes), resolved.target)
            kept = rows_where(resolved.where, table) & ~rows_left_out(resolved, table, [])
        kept[[edit.row for edit in resolved.edits if not edit.cells and edit.row < table.rows]] = False
        if not kept.all() and table.pixels is None:
            table = replace(table, columns=tuple(replace(c, values=c.values[kept]) for c in table.columns))
        return RowsInUse(table, np.flatnonzero(kept), resolved)

    @property
    def classes(self) -> Column | None:
        columns, resolved = self.table.by_name(), self.resolved
        return columns.get(resolved.target or "") if resolved.task == "classification" else None

    def groups_rows(self, column: Column) -> bool:
        if column.name == self.resolved.target:
            return column is self.classes
        return is_grouping(column) or dict(self.resolved.forms).get(column.name) == CODE


def _named_groups(column: Column, most: int = MOST_GROUPS) -> Groups:
    """For a legend, where a bare 0 or 1 would say nothing."""
    return {
        name if column.coded else f"{column.name} {name}": rows
        for name, rows in groups_of(column, most).items()
    }


def column_page(rows: RowsInUse, name: str, against: str) -> Page:
    table, classes = rows.table, rows.classes
    if table.pixels is not None:
        return Page((images_chart(table, classes), *([classes_chart(classes)] if classes else [])))
    columns = table.by_name()
    column, other = columns[name], columns.get(against, columns[name])
    if column.empty or other.empty:
        return Page(text=f"'{column.name if column.empty else other.name}' has no values in these rows.")
    if other.kind == "text":
        column, other = other, column
    title = f"{other.name}, by {'the commonest words of ' if column.kind == 'text' else ''}{column.name}"
    said = [statistics_text(column)]
    if other is column and rows.groups_rows(column):
        groups = groups_of(column)
        sizes = [len(members) for members in groups.values()]
        texts = [f"{size:,}" for size in sizes]
        title = f"Rows {'with each word of' if column.kind == 'text' else 'by'} {name}"
        return Page(
            (named_bars(title, "rows", list(groups), sizes, ["train"] * len(sizes), texts),) if sizes else ()
        )
    if other is column:
        chart = histograms_chart(f"The spread of {name}", column, {"": np.arange(table.rows)})
    elif rows.groups_rows(column) and rows.groups_rows(other):
        chart = shares_chart(title, groups_of(column), _named_groups(other, MOST_CLASSES))
        said = [] if column.kind == "text" else [_gain_text(column, other)]
    elif rows.groups_rows(column):
        chart, said = (
            group_boxes_chart(title, groups_of(column), other, rows.source_rows),
            [statistics_text(other)],
        )
    elif rows.groups_rows(other) and len(groups := _named_groups(other)) <= MOST_HISTOGRAMS:
        chart = histograms_chart(f"{name}, by {other.name}", column, groups)
    elif rows.groups_rows(other):
        chart = group_boxes_chart(f"{name}, by {other.name}", groups_of(other), column, rows.source_rows)
    else:
        chart = scatter_chart(column, other, classes, rows.source_rows)
        r = correlation(numbers_of(column), numbers_of(other))
        said.append(f"Their correlation is {figure(r, 2)}." if np.isfinite(r) else "")
    if not chart.marks or chart.y.ticks == []:
        return Page(text=f"'{column.name}' has too little that recurs to be pictured.")
    has_rows = any(isinstance(mark, Points) and len(mark.x) for mark in chart.marks)
    return Page((chart,), text=" ".join(filter(None, said)), hint=ROW_HINT if has_rows else "")


def _gain_text(column: Column, other: Column) -> str:
    gain, before = information_gain(column, other)
    return f"Information gain: {gain:.3f} of the {before:.3f} bits in {other.name}, measured on these rows."


def correlations_page(rows: RowsInUse) -> Page:
    wanted = {rows.resolved.target, *(rows.resolved.features or ())}
    forms, columns = dict(rows.resolved.forms), list(rows.table.columns)
    columns = [column for column in columns if column.name in wanted and forms.get(column.name) != CODE]
    names, values = correlations(columns, rows.resolved.target) if columns else ([], np.empty(0))
    if len(names) < 2:
        return Page(text="Correlations need two columns of numbers, among the inputs and the target.")
    numbers = sum(column.kind == "numeric" or bool(column.order) for column in columns)
    which = (
        f"the {len(names)} that go most with {names[0]}"
        if names[0] == rows.resolved.target
        else f"the first {len(names)}"
    )
    cut = f" Of {numbers:,} numbers, these are {which}." if numbers > len(names) else ""
    return Page((correlations_chart(names, values),), text=f"Pearson's r: 1 or −1 is a straight line.{cut}")
