"""Arranging a Dataset's rows for validation: their groups, their order in time, and the test set."""

import re
from dataclasses import replace

import numpy as np

from mdlgui.engine.base.errors import InputError
from mdlgui.engine.base.notes import Mend, Note
from mdlgui.engine.data.dataset import Dataset
from mdlgui.engine.data.roles import training_rows
from mdlgui.engine.data.rows.comparisons import rows_named
from mdlgui.engine.data.rows.grouping import group_column, groups_in, identical_groups
from mdlgui.engine.data.table import Table
from mdlgui.engine.experiment import Experiment
from mdlgui.engine.schemes import plan_of
from mdlgui.engine.schemes.holdout import Holdout, StratifiedHoldout


def rows_note(kind: str, count: int, what: str, column: str | None = None, undo: Mend | None = None) -> Note:
    """Says `what` was done to so many rows: "3 rows were left out"."""
    rows = "1 row was" if count == 1 else f"{count:,} rows were"
    return Note(kind, column, f"{rows} {what}", (undo,) if undo else (), rows=int(count))


def goes_forward(experiment: Experiment) -> bool:
    """Naming the time order, and no scheme, asks for forward splits."""
    return experiment.cv.strip().lower().startswith("forward") if experiment.cv else bool(experiment.order_by)


def with_groups(data: Dataset, experiment: Experiment, table: Table, warnings: list[Note]) -> Dataset:
    if not experiment.groups:
        return data
    column = group_column(experiment.groups, table)
    if column is None:
        return replace(data, groups=identical_groups(data.x, data.y))
    return replace(data, groups=groups_in(column, warnings)[data.source_rows])


def in_time_order(data: Dataset, experiment: Experiment, table: Table, warnings: list[Note]) -> Dataset:
    """Rows of the same moment keep their order."""
    if not experiment.order_by:
        return data
    column = table.column(experiment.order_by)
    # Words sort by time only if they are all written alike, as 2023-Q4 or "week 07" are.
    if column.coded and len({re.sub(r"\d", "0", level) for level in column.levels}) > 1:
        raise InputError(
            f"'{column.name}' holds words such as '{column.levels[0]}', which do not tell the order in time. "
            "Choose a column of dates or numbers.",
            "validation",
        )
    timed = np.flatnonzero(~column.missing()[data.source_rows])
    if len(timed) < data.rows:
        why = f"left out because '{column.name}' is missing."
        warnings.append(rows_note("gaps", data.rows - len(timed), why, column.name))
    return data.take(timed[np.argsort(column.values[data.source_rows[timed]], kind="stable")])


def put_aside(
    data: Dataset, experiment: Experiment, table: Table, warnings: list[Note]
) -> tuple[Dataset, Dataset | None]:
    """The training rows, and the test rows that the same table holds, if any."""
    if experiment.test_rows:
        tested = rows_named(experiment.test_rows, table)[data.source_rows]
        if tested.all() or not tested.any():
            raise InputError(
                f"'{experiment.test_rows}' holds for {'every' if tested.any() else 'no'} row, and the "
                "test set needs some of them. Choose other test rows.",
                "validation",
            )
        what = f"put aside as the test set: {experiment.test_rows}."
        warnings.append(rows_note("test-set", tested.sum(), what))
    elif experiment.split_column:
        tested = ~training_rows(table.column(experiment.split_column))[data.source_rows]
        warnings.append(
            Note(
                "test-set",
                experiment.split_column,
                f"Column '{experiment.split_column}' marks {(~tested).sum():,} rows for training "
                f"and {tested.sum():,} as the test set.",
            )
        )
    elif experiment.test_share:
        data, test = _share_aside(data, experiment)
        warnings.append(rows_note("test-set", test.rows, "put aside as the test set before the selection."))
        return data, test
    else:
        return data, None
    return data.take(np.flatnonzero(~tested)), data.take(np.flatnonzero(tested))


def _share_aside(data: Dataset, experiment: Experiment) -> tuple[Dataset, Dataset]:
    """As train_test_split does; stratified for classes, if each has two rows. In time, the latest rows."""
    forward, rows = goes_forward(experiment), data.to_split()
    if forward and rows.groups is not None:  # numbered in the order of their first rows
        rows = replace(rows, groups=np.unique(rows.group_of, return_index=True)[1][rows.group_of])
    stratified = data.classes and 1 not in np.bincount(data.y) and not forward
    scheme = StratifiedHoldout() if stratified else Holdout()
    train, test = next(
        iter(plan_of(scheme, experiment.test_share, rows, experiment.seed, shuffle=not forward))
    )
    return data.take(train), data.take(test)


def without_shared_groups(
    data: Dataset, test: Dataset, experiment: Experiment, table: Table, warnings: list[Note]
) -> Dataset:
    """A test set that the user chose may cut through groups. It loses the rows that training has met."""
    if group_column(experiment.groups, table) is None:
        same = identical_groups(np.vstack([data.x, test.x]), np.append(data.y, test.y))
        met, cause = np.isin(same[data.rows :], same[: data.rows]), "a training row is identical"
    elif data.groups is not None and test.groups is not None:
        met, cause = np.isin(test.groups, data.groups), f"a training row has the same '{experiment.groups}'"
    else:  # another file may number its groups afresh
        return test
    if met.all():
        raise InputError(
            f"No test row is left, because for each {cause}. Choose another test set, or no groups.",
            "validation",
        )
    if met.any():
        warnings.append(rows_note("test-set", met.sum(), f"left out because {cause}.").of_test_set())
    return test.take(np.flatnonzero(~met))
