"""From a Table and the columns' roles to a Dataset, counting every row that is left out."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.errors import InputError
from mdlgui.engine.base.notes import Mend, Note
from mdlgui.engine.data.dataset import Dataset, Input, Origin, input_matrix, labels_of
from mdlgui.engine.data.edits import apply_edits
from mdlgui.engine.data.overview import listed
from mdlgui.engine.data.preparing.forms import AS_READ, input_of, with_texts_of
from mdlgui.engine.data.preparing.formulas import (
    NO_FILTER,
    Codes,
    check_orders,
    columns_behind,
    prepared_table,
    rows_where,
    without_codes,
)
from mdlgui.engine.data.preparing.record import PREPARED, preparation_notes
from mdlgui.engine.data.rows.arranging import (
    in_time_order,
    put_aside,
    rows_note,
    with_groups,
    without_shared_groups,
)
from mdlgui.engine.data.rows.comparisons import with_target
from mdlgui.engine.data.spelling import spelled_like
from mdlgui.engine.data.table import Column, Table, number_text
from mdlgui.engine.experiment import Experiment

MAX_CLASSES = 1000
MAX_LEVELS = 10_000
MAX_COUNTED_CELLS = 20_000_000
LARGEST_VALUE = 1e100  # its square, summed over all rows, must still be a float64
DROP_BELOW = 0.05  # rows with gaps are dropped if they are fewer than this share, else imputed


def assemble(experiment: Experiment, table: Table, test: Table | None) -> tuple[Dataset, list[Note]]:
    """`experiment` names its target, features, task and split column. Returns warnings too."""
    assert experiment.target is not None and experiment.features is not None
    warnings: list[Note] = []
    original = tuple(column.name for column in table.columns)
    codes = _missing_codes(experiment, table)
    check_orders(without_codes(table, codes), experiment.levels)
    table = prepared_table(table, experiment) if codes else table  # a code may have been found since
    table = with_target(without_codes(table, codes), experiment.target)
    table, deleted = apply_edits(table, experiment.edits)
    if experiment.edits:
        warnings.append(rows_note("rows", len(experiment.edits), "added, moved or deleted on the plot."))
    columns = table.by_name()
    marked = {table.column(key).name for key in experiment.mark_gaps}
    forms = dict(experiment.forms)
    inputs = tuple(_input(columns[name], forms.get(name, AS_READ), codes) for name in experiment.features)
    inputs = tuple(
        replace(item, marked=True) if item.name in marked and item.form != "text" else item for item in inputs
    )
    warnings += preparation_notes(experiment, table, inputs)
    target = columns[experiment.target]
    if test is not None:
        test = with_target(without_codes(prepared_table(test, experiment), codes), experiment.target)
        inputs = with_texts_of(test, inputs)
        test = spelled_like(replace(test, warnings=()), [*inputs, Input(target.name, target.levels)])
        warnings += [note.of_test_set() for note in test.warnings]
    test_target = None if test is None else _test_target(test, table, target)
    classes = _classes(target, test_target) if experiment.task == "classification" else ()

    wanted = ~deleted & ~rows_left_out(experiment, table, warnings) & _filtered(experiment, table, warnings)
    labelled = _labelled_rows(table, target, inputs, classes, wanted, "", warnings)
    policy = experiment.missing or ("impute" if any(item.marked for item in inputs) else None)
    data, impute = _settle_gaps(labelled, policy, "", warnings)
    if experiment.counts:
        data = one_row_a_case(data, table.column(experiment.counts))
    data = in_time_order(with_groups(data, experiment, table, warnings), experiment, table, warnings)
    held: Dataset | None = None
    if test is not None and test_target is not None:
        notes: list[Note] = []
        wanted = _filtered(experiment, test, notes)
        held = _labelled_rows(test, test_target, inputs, classes, wanted, "Test set: ", notes)
        held, _ = _settle_gaps(held, "impute" if impute else experiment.missing, "Test set: ", notes)
        warnings += [note.of_test_set() for note in notes]
        if experiment.counts in test.by_name():
            held = one_row_a_case(held, test.column(experiment.counts))
    else:
        data, held = put_aside(data, experiment, table, warnings)
    if held is not None and data.groups is not None:
        held = without_shared_groups(data, held, experiment, table, warnings)
    origin = None if experiment.counts else _origin(original, target, labelled, data)
    if experiment.subsample is not None and experiment.subsample < data.rows:
        if experiment.subsample < 2:
            raise InputError("A subsample needs at least 2 rows.")
        warnings.append(
            Note("rows", None, f"A random {experiment.subsample:,} of the {data.rows:,} rows are used.")
        )
        drawn = draw_subsample(data.rows, experiment.subsample, experiment.seed)
        data = in_time_order(data.take(np.argsort(data.source_rows)[drawn]), experiment, table, [])
    _check_target(data)
    if held is not None:
        warnings += [note.of_test_set() for note in islice(_unseen_in_training(data, held), 5)]
    if len(classes) > max(20, data.rows / 2):
        warnings.append(
            Note(
                "rows",
                target.name,
                f"'{target.name}' has {len(classes):,} classes in {data.rows:,} rows, so most have too few "
                "rows to learn from. Choose another target, or regression if it is a number.",
            )
        )
    as_generated = (*experiment.features, target.name) == original and bool(classes) == target.coded
    truth = table.truth if as_generated else None
    data = _with_sources(data, table, codes) if experiment.columns else data
    return replace(data, test=held if held and held.rows else None, truth=truth, origin=origin), warnings


def rows_left_out(experiment: Experiment, table: Table, warnings: list[Note]) -> Array:
    """(rows,) bool."""
    left_out = np.zeros(table.rows, bool)
    for number in experiment.without_rows:
        if not (number.isdecimal() and 1 <= int(number) <= table.rows):
            raise InputError(f"There is no row '{number}' to leave out. The rows are 1 to {table.rows:,}.")
        left_out[int(number) - 1] = True
    if count := int(left_out.sum()):
        numbers, undo = listed(list(experiment.without_rows), 10), Mend("Put back", {"without_rows": ()})
        warnings.append(rows_note("rows", count, f"left out: {numbers}.", undo=undo))
    return left_out


def one_row_a_case(data: Dataset, counts: Column) -> Dataset:
    """Each row as often as `counts` says, so that splits, scores and codes all deal in cases."""
    times = counts.values[data.source_rows].astype(float)
    if counts.kind != "numeric" or not ((times >= 0) & (times == np.floor(times))).all():
        raise InputError(f"'{counts.name}' cannot count cases: every row needs a whole number, 0 or more.")
    if times.sum() > (most := MAX_COUNTED_CELLS // (len(data.inputs) + 1)):
        raise InputError(
            f"'{counts.name}' counts {times.sum():,.0f} cases, and the limit for this table is {most:,}. "
            "Divide the counts by a common number."
        )
    return data.take(np.repeat(np.arange(data.rows), times.astype(int)))


def _unseen_in_training(data: Dataset, test: Dataset) -> Iterator[Note]:
    """Classes and categories that only the test set has, which are often just spelled differently."""
    if data.classes and (new := test.y[~np.isin(test.y, data.y)]).size:
        what = f"of a class that no training row has, such as '{data.classes[new[0]]}'"
        yield rows_note("test-set", len(new), f"{what}, and so cannot be predicted correctly.")
    for item, known, codes in zip(data.inputs, data.x.T, test.x.T, strict=True):
        if item.levels and not item.form and (count := (~np.isin(codes, known) & ~np.isnan(codes)).sum()):
            what = f"in a category of '{item.name}' that no training row has"
            yield rows_note("test-set", count, f"{what}; it counts as none of the known ones.", item.name)


def draw_subsample(rows: int, count: int, seed: int) -> Array:
    """(count,) ascending places among `rows`. Code files rely on this draw staying as it is."""
    return np.sort(np.random.RandomState(seed).permutation(rows)[:count])


def _origin(columns: tuple[str, ...], target: Column, labelled: Dataset, used: Dataset) -> Origin:
    rows, dated = len(target.values), target.kind == "date"
    blank, unused = np.ones((2, rows), bool)
    blank[labelled.source_rows] = unused[used.source_rows] = False
    aside = unused[labelled.source_rows]
    return Origin(columns, rows, np.flatnonzero(blank), labelled.source_rows[aside], labelled.y[aside], dated)


def _missing_codes(experiment: Experiment, table: Table) -> Codes:
    """By the columns' exact names."""
    codes = tuple((table.column(key), code) for key, code in experiment.missing_codes)
    if worded := [column.name for column, _ in codes if column.coded]:
        raise InputError(f"'{worded[0]}' holds words, so no number in it can stand for a missing value.")
    return tuple((column.name, code) for column, code in codes)


def _input(column: Column, use: str, codes: Codes) -> Input:
    item = input_of(column, use, tuple(code for name, code in codes if name == column.name))
    if len(item.levels) > MAX_LEVELS and not item.form:
        raise InputError(
            f"Column '{column.name}' has {len(column.levels):,} different values, too many for a category "
            f"(the limit is {MAX_LEVELS:,}). Leave it out of the inputs."
        )
    return item


def _with_sources(data: Dataset, table: Table, codes: Codes) -> Dataset:
    """With what it takes to compute its new columns for other rows."""
    behind = columns_behind((item.name for item in data.inputs if table.column(item.name).formula), table)
    columns = [column for column in table.columns if column.name in behind]
    return replace(
        data,
        formulas=tuple((column.name, column.formula) for column in columns if column.formula),
        sources=tuple(_input(column, "text", codes) for column in columns),
    )


def _filtered(experiment: Experiment, table: Table, warnings: list[Note]) -> Array:
    """(rows,) bool: those that the filter keeps."""
    kept = rows_where(experiment.where, table)
    if experiment.where:
        what = f"left out by the filter {experiment.where}"
        warnings.append(rows_note(PREPARED, (~kept).sum(), what, undo=NO_FILTER))
    return kept


def _test_target(test: Table, table: Table, target: Column) -> Column:
    if test.pixels is not None and test.target and target.name == table.target:
        return test.column(test.target)
    return test.column(target.name)


def _classes(target: Column, test_target: Column | None) -> tuple[str, ...]:
    """Sorted; a class that only the test set has is listed too, so that its rows count as errors."""
    names = set(labels_of(target)[1])
    if len(names) > MAX_CLASSES:
        raise InputError(
            f"'{target.name}' has {len(names):,} different values, too many for classes (the limit is "
            f"{MAX_CLASSES:,}). Choose another target, or regression if it is a number."
        )
    if test_target is not None:
        test_names = set(labels_of(test_target)[1])
        if not names & test_names:
            raise InputError(
                f"The test set's '{test_target.name}' shares no class with the training rows: it has "
                f"'{min(test_names, default='')}' where they have '{min(names, default='')}'. "
                "Spell them alike."
            )
        names |= test_names
    numeric = not target.coded and not (test_target and test_target.coded)
    return tuple(sorted(names, key=float) if numeric else sorted(names))


def _labelled_rows(
    table: Table,
    target: Column,
    inputs: tuple[Input, ...],
    classes: tuple[str, ...],
    wanted: Array,
    prefix: str,
    warnings: list[Note],
) -> Dataset:
    if classes:
        codes, names = labels_of(target)
        y = np.array([*map(classes.index, names), -1])[codes]
    elif target.coded:
        raise InputError(
            f"{prefix}'{target.name}' holds text, so it cannot be the target of a regression. "
            "Choose classification, or another target."
        )
    else:
        y = target.values.astype(float)
    x = input_matrix(table, inputs)
    shape = table.image_shape if x is table.pixels else None
    data = Dataset(x, y, inputs, target.name, np.arange(table.rows), classes, shape)
    unlabelled = target.missing() & wanted
    if unlabelled.any():
        why = f"left out because '{target.name}' is missing."
        warnings.append(rows_note("gaps", unlabelled.sum(), why, target.name))
    if not (kept := wanted & ~unlabelled).all():
        data = data.take(np.flatnonzero(kept))
    if data.x.dtype != np.uint8 and not (_plainly_small(data.x) and _plainly_small(data.y)):
        for name, values in (
            (target.name, data.y),
            *zip((item.name for item in inputs), data.x.T, strict=True),
        ):
            if (huge := np.abs(values) > LARGEST_VALUE).any():
                raise InputError(
                    f"{prefix}Column '{name}' holds {values[huge][0]:g} in row "
                    f"{data.source_rows[huge][0] + 1}, which is too large to compute with. "
                    "Correct it, or list it as a missing mark."
                )
    return data


def _plainly_small(values: Array) -> bool:
    """One quick pass shows that most tables have no gap and no huge number, as either would spoil the sum."""
    with np.errstate(all="ignore"):
        return bool(np.vdot(values, values) <= LARGEST_VALUE**2) if values.dtype.kind == "f" else True


def _settle_gaps(
    data: Dataset, policy: str | None, prefix: str, warnings: list[Note]
) -> tuple[Dataset, bool]:
    """Drop the rows with missing inputs, or leave them for the preprocessing; also says which was done."""
    if data.x.dtype == np.uint8 or _plainly_small(data.x) or not (gaps := np.isnan(data.x)).any():
        return data, False
    affected = np.asarray(gaps.any(axis=1))
    names = [f"'{item.name}'" for item, has in zip(data.inputs, list(gaps.T), strict=True) if has.any()]
    where = ", ".join(names[:4]) + (f" and {len(names) - 4} more columns" if len(names) > 4 else "")
    if policy == "drop" or (policy is None and not prefix and affected.mean() < DROP_BELOW):
        if affected.all():
            raise InputError(
                f"{prefix}Every row misses a value in {where}. Impute them, or use other inputs."
            )
        warnings.append(rows_note("gaps", affected.sum(), f"left out because of missing values in {where}."))
        return data.take(np.flatnonzero(~affected)), False
    how = "imputed with the training rows' mean, or commonest category"
    if any(marked := [data.inputs[at].marked for at in np.flatnonzero(gaps.any(axis=0))]):
        how = "marked as missing" if all(marked) else f"marked as missing, or else {how}"
    kept = rows_note("gaps", affected.sum(), f"kept with missing values in {where}; these are {how}.")
    warnings.append(replace(kept, rows=None))
    return data, True


def _check_target(data: Dataset) -> None:
    if data.rows < 2:
        raise InputError(
            f"At least 2 rows with a value of '{data.target}' are needed; there are {data.rows}."
        )
    if (data.y == data.y[0]).all():
        if data.classes:
            cause = f"'{data.target}' has one class only ('{data.classes[data.y[0]]}')"
        else:
            cause = f"'{data.target}' is constant (always {number_text(data.y[0])})"
        raise InputError(f"{cause}, so there is nothing to predict. Choose another target.")
