"""A candidate's predictions as CSV: for the rows of a new file, and for the rows that were held out."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from mdlgui.engine.analysis.held_out import held_out
from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.errors import InputError
from mdlgui.engine.base.formatting import plural
from mdlgui.engine.base.monitor import SILENT, Monitor
from mdlgui.engine.base.notes import Note
from mdlgui.engine.data.assembly import LARGEST_VALUE
from mdlgui.engine.data.dataset import Dataset, Input, input_matrix
from mdlgui.engine.data.preparing.forms import with_texts_of
from mdlgui.engine.data.preparing.formulas import with_formulas
from mdlgui.engine.data.roles import names_identifier
from mdlgui.engine.data.rows.arranging import rows_note
from mdlgui.engine.data.spelling import spelled_like
from mdlgui.engine.data.table import Column, Table
from mdlgui.engine.experiment import DataRef
from mdlgui.engine.fitting.pipeline import Pipeline
from mdlgui.engine.run.results import Results
from mdlgui.files.csv_writing import write_columns
from mdlgui.files.sources import as_second_file, load_table

FAR_SHARE = 0.25  # a curve of high degree has gone wild by then
NOTHING_HELD_OUT = "No row is held out without validation. Choose a scheme such as k-fold."


def by_position(table: Table, names: Sequence[str]) -> Table:
    """The table with its inputs called `names`, for rows that cannot be matched by name."""
    count = len(table.columns) - (table.target is not None)
    if count != len(names):
        raise InputError(
            f"These rows have {count:,} column{plural(count)}, but the training rows had {len(names)}. "
            "Give a list of rows, each with the same columns in the same order."
        )
    renamed = (replace(column, name=name) for column, name in zip(table.columns, names, strict=False))
    return replace(table, columns=(*renamed, *table.columns[count:]))


def file_inputs(data: Dataset) -> tuple[Input, ...]:
    """The columns that new rows must have: the inputs, or those that their formulas read."""
    needed = {item.name: item for item in (*data.sources, *data.inputs)}
    return tuple(item for name, item in needed.items() if name not in dict(data.formulas))


def with_new_columns(table: Table, data: Dataset) -> Table:
    """New rows with the formulas' columns, which take the place of any of the same name."""
    if not data.formulas:
        return table
    new, has = {name.casefold() for name, _ in data.formulas}, set(map(str.casefold, table.by_name()))
    if absent := [item.name for item in data.sources if item.name.casefold() not in has | new]:
        raise InputError(f"{table.name} lacks the column {absent[0]}, which a new column is computed from.")
    table = replace(table, columns=tuple(c for c in table.columns if c.name.casefold() not in new))
    orders = tuple((item.name, item.order) for item in data.sources if item.order)
    codes = tuple((item.name, code) for item in data.sources for code in item.missing_codes)
    return with_formulas(table, data.formulas, orders, codes)


def for_new_rows(results: Results, index: int, table: Table) -> tuple[Results, Array]:
    """The table's (rows, inputs) matrix, and the results with that candidate ready for its texts."""
    inputs, fit = with_texts_of(table, results.data.inputs), results.fits[index]
    if fit is not None and inputs != results.data.inputs:
        fit = replace(fit, preparation=fit.preparation.with_texts(inputs))
        results = replace(results, records=results.records.changed(index, fit=fit))
    return results, input_matrix(table, inputs)


def read_new_rows(results: Results, ref: DataRef, monitor: Monitor = SILENT) -> Table:
    """Read a file so that its cells mean what they meant in the training data. No filter applies to it."""
    first, data = results.experiment.data.reading, results.data
    ref = replace(ref, reading=replace(ref.reading, every_row=True))
    inputs, new = file_inputs(data), dict(results.experiment.columns)
    trained = [name for name in (data.origin.columns if data.origin else ()) if name not in new]
    if not _are_numbered(trained):
        table = load_table(as_second_file(ref, first, inputs), monitor)
        return with_new_columns(spelled_like(table, inputs), data)
    # With no row of names, `column 2` is a place, and places shift when the target is left out.
    table = load_table(as_second_file(ref, first, ()), monitor.part(0, 0.5))
    if table.pixels is not None or not _are_numbered(list(table.by_name())):
        return with_new_columns(table, data)
    names = _names_in_training(table, data, trained)
    position_by = dict(zip(names, table.by_name(), strict=True))
    shifted = [replace(item, name=position_by[item.name]) for item in inputs]
    first = replace(first, kinds=tuple((position_by.get(name, ""), kind) for name, kind in first.kinds))
    table = load_table(as_second_file(ref, first, shifted), monitor.part(0.5, 1))
    return with_new_columns(spelled_like(by_position(replace(table, target=None), names), inputs), data)


def _are_numbered(names: Sequence[str]) -> bool:
    return bool(names) and all(name == f"column {at}" for at, name in enumerate(names, 1))


def _names_in_training(table: Table, data: Dataset, trained: Sequence[str]) -> Sequence[str]:
    """The columns' names in the training data, for a table that may lack the target or unused columns."""
    inputs = {item.name for item in file_inputs(data)}
    for names in (trained, [n for n in trained if n != data.target], [n for n in trained if n in inputs]):
        if len(names) == len(table.columns):
            return names
    raise InputError(
        f"{table.name} has {len(table.columns)} columns with no names, and the training data had "
        f"{len(trained)}. Give the same columns in the same order, with or without the target."
    )


def write_predictions(
    results: Results,
    index: int,
    table: Table,
    path: Path,
    monitor: Monitor = SILENT,
    encoding: str = "utf-8-sig",
    submission: bool = False,
) -> list[Note]:
    """One line for each row of `table`, whatever it lacks. Returns what the user should be told.

    A `submission` has only the identifier and the prediction, under the target's name, as a contest asks.
    """
    _check_finished(results, index)
    results, x = for_new_rows(results, index, table)
    data, fit = results.data, results.fits[index]
    assert fit is not None
    see_notes = "The full predictions have a note on each." if submission else "See the note column."
    numbers = np.arange(table.rows) + 1 if table.row_numbers is None else table.row_numbers
    unread = np.isin(numbers, [number for number, _ in table.unreadable])
    notes, warnings = np.full(table.rows, "", object), list(table.warnings)
    notes[unread] = [f"not read: {reason}" for _, reason in table.unreadable]
    if blank := int(numbers[-1]) - table.rows:
        message = f"Skipped {blank:,} blank row{plural(blank)}. Match the predictions by their 'row'."
        warnings.append(Note("rows", None, message))
    if unread.any():
        warnings.append(rows_note("rows", unread.sum(), f"not predicted. {see_notes}"))
    for cells, what, handling in _odd_cells(x, data, fit) if x.dtype != np.uint8 else ():
        affected = np.flatnonzero(cells.any(axis=1) & ~unread)
        for row in affected:
            monitor.check()
            names = ", ".join(data.inputs[position].name for position in np.flatnonzero(cells[row]))
            notes[row] += f"{'; ' if notes[row] else ''}{what}: {names}"
        if len(affected):
            said = f"predicted with a {what}; {handling}. {see_notes}"
            warnings.append(rows_note("rows", len(affected), said))
    if data.classes and not submission and not results.gives_probabilities(index):
        warnings.append(Note("rows", None, f"{results.family(index).title} gives no class probabilities."))
    outputs = results.outputs(index, _computable(x), monitor.part(0, 0.6))
    answers = _answers(results, index, outputs)
    if unread.any():
        answers = [(name, np.where(unread, np.array(None), values)) for name, values in answers]
    if submission:
        named = [(column.name, _cells(column)) for column in identifiers_of(table, data)]
        columns = [(*named, ("row", numbers))[0], (data.target, answers[0][1])]
        write_columns(path, columns, monitor.part(0.6, 1), "utf-8")  # a marking program may trip on a BOM
        return warnings
    if any(notes):
        answers.append(("note", notes))
    taken = {"row", "note", *(name for name, _ in answers)}
    copied = [
        (f"{column.name} in the file" if column.name in taken else column.name, _cells(column))
        for column in identifiers_of(table, data)
    ]
    write_columns(path, [("row", numbers), *copied, *answers], monitor.part(0.6, 1), encoding)
    return warnings


def _computable(x: Array) -> Array:
    return x if x.dtype == np.uint8 else np.where(np.abs(x) > LARGEST_VALUE, np.nan, x)


def _odd_cells(given: Array, data: Dataset, fit: Pipeline) -> Iterator[tuple[Array, str, str]]:
    """Each kind of cell that deserves a note: (rows, inputs) flags, its name, and how it is handled."""
    x, used = _computable(given), np.isin(np.arange(len(data.inputs)), fit.kept_inputs())
    gaps, marked = np.isnan(given) & used, np.array([item.marked for item in data.inputs])
    filled = "the training rows' mean or commonest category stands in"
    yield gaps & ~marked, "missing value", filled
    yield gaps & marked, "marked gap", "the model has learned what such gaps say"
    yield np.isnan(x) & used & ~gaps, "value too large to compute with", filled
    unseen, far = fit.preparation.unseen_levels(x), far_outside(x, data) & used
    yield unseen, "category unseen in training", "it counts as none of the known ones"
    yield far, "value far outside the training range", "the model has seen nothing like it"


def far_outside(x: Array, data: Dataset) -> Array:
    """(rows, inputs) bool: the numbers that lie beyond the training range by more than a share of it."""
    low, high = np.fmin.reduce(data.x), np.fmax.reduce(data.x)
    measured = np.array([not (item.levels or item.order) for item in data.inputs]) & (high > low)
    margin = FAR_SHARE * (high - low)
    return np.asarray(measured & ((x < low - margin) | (x > high + margin)))


def predictions_name(source: str, submission: bool) -> str:
    """After the file that is predicted: test.csv gives test-submission.csv."""
    return f"{Path(source.removesuffix('.gz')).stem}-{'submission' if submission else 'predictions'}.csv"


def identifiers_of(table: Table, data: Dataset) -> list[Column]:
    """The columns that say which row is which: known by their names, or else by values that all differ."""
    used = {name.casefold() for name in (data.target, *(i.name for i in data.inputs if i.form != "text"))}
    unused = [c for c in table.columns if c.name.casefold() not in used and not (c.empty or c.formula)]
    if named := [column for column in unused if names_identifier(column.name)]:
        return named
    if table.pixels is not None:
        return []
    for column in unused:
        present = column.values[~column.missing()]
        whole = column.coded or (column.kind == "numeric" and not (present % 1).any())
        leading = column is table.columns[0]
        if whole and (leading or column.coded) and len(np.unique(present)) == len(present):
            return [column]
    return []


def _cells(column: Column) -> Array:
    return np.array([*column.levels, None], object)[column.values] if column.coded else column.values


def write_held_out(
    results: Results, index: int, path: Path, monitor: Monitor = SILENT, encoding: str = "utf-8-sig"
) -> None:
    """One line each time that a row was held out, in the order of the data's rows."""
    _check_finished(results, index)
    found, data, plan = held_out(results, index, monitor.part(0, 0.6)), results.data, results.study.plan
    if found is None:
        raise InputError(results.failures[index] if plan.count else NOTHING_HELD_OUT, "validation")
    repeat, fold = np.divmod(found.splits, plan.count // plan.repeats)
    actual = np.array(data.file_classes, object)[data.y] if data.classes else data.y
    columns = [
        ("row", data.source_rows[found.rows] + 1),
        *([("repeat", repeat + 1)] if plan.repeats > 1 else []),
        ("fold", fold + 1),
        ("actual", actual[found.rows]),
        *_answers(results, index, found.outputs),
    ]
    order = np.argsort(columns[0][1], kind="stable")
    write_columns(path, [(name, values[order]) for name, values in columns], monitor.part(0.6, 1), encoding)


def _check_finished(results: Results, index: int) -> None:
    if results.stage == "validating":
        raise InputError("The run was stopped before its models were fitted. Run it to the end first.")
    if results.fits[index] is None:
        raise InputError(f"{results.label(index)} has no model. {results.failures[index]}", "models")


def _answers(results: Results, index: int, outputs: Array) -> list[tuple[str, Array]]:
    classes, names = results.data.file_classes, results.data.classes
    if not classes:
        return [("prediction", outputs)]
    shares = (
        zip(classes, results.probabilities(index, outputs).T, strict=True)
        if results.gives_probabilities(index)
        else ()
    )
    best = outputs.argmax(axis=1)
    named = [("name", np.array(names, object)[best])] if names != classes else []
    return [
        ("prediction", np.array(classes, object)[best]),
        *named,
        *((f"p({name})", share) for name, share in shares),
    ]
