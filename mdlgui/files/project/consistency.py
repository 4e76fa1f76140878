"""Checking that the parts of an opened project belong together, before anything is drawn from them."""

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.monitor import Monitor
from mdlgui.engine.data.dataset import Dataset
from mdlgui.engine.data.table import Table
from mdlgui.engine.fitting.pipeline import output_blocks
from mdlgui.engine.run.results import Results
from mdlgui.files.project.contents import Project


def check_project(project: Project, monitor: Monitor) -> None:
    """Raises ValueError, or whatever a model with arrays of the wrong shape raises."""
    for _, table in project.tables:
        _check_table(table)
    for run in project.runs:
        _check_dataset(run.data)
        _check_run(run, monitor)
    count = len(project.results.candidates) if project.results else 0
    _require(project.picked is None or 0 <= project.picked < count, "the picked candidate and the results")


def _require(condition: bool, parts: str) -> None:
    if not condition:
        raise ValueError(f"{parts} do not agree")


def _indices(values: Array, low: int, count: int) -> bool:
    return values.dtype.kind in "iu" and bool(((low <= values) & (values < count)).all())


def _check_table(table: Table) -> None:
    for column in table.columns:
        _require(column.values.shape == (table.rows,), "the columns' lengths")
        _require(not column.coded or _indices(column.values, -1, len(column.levels)), "a column's categories")
    if table.pixels is not None and table.image_shape:
        _require(table.pixels.shape == (table.rows, np.prod(table.image_shape)), "the images' sizes")
    if table.test:
        _check_table(table.test)


def _check_dataset(data: Dataset) -> None:
    _require(data.x.shape == (data.rows, len(data.inputs)), "the inputs and the targets")
    _require(data.y.shape == data.source_rows.shape == (data.rows,), "the rows and their numbers")
    _require(not data.classes or _indices(data.y, 0, len(data.classes)), "the targets and the classes")
    _require(len(data.file_classes) == len(data.classes), "the classes and their names")
    if data.test:
        _require((data.test.inputs, data.test.classes) == (data.inputs, data.classes), "the two sets of rows")
        _check_dataset(data.test)


def _check_run(run: Results, monitor: Monitor) -> None:
    study, count = run.study, len(run.candidates)
    _require(
        [(c.entry, c.family) for c in run.candidates] == [(c.entry, c.family) for c in study.candidates],
        "the candidates and the model grids",
    )
    records = run.records.each
    _require(
        len(records) == count
        and all(record.splits is None or record.splits.shape == (study.plan.count,) for record in records)
        and run.baseline.train.shape == run.baseline.validation.shape == (1,)
        and all(len(part) == count for part in run.assessments.values()),
        "the candidates and their scores",
    )
    if run.luck is not None:
        shares = (run.luck.wins, run.luck.level_with_winner)
        _require(all(vector.shape == (count,) for vector in shares), "the candidates and their luck")
    named = (*run.choice.values(), *(run.nested.winners if run.nested else ()))
    _require(all(0 <= index < count for index in named), "the candidates and their numbers")
    classes = len(run.data.classes)
    per_row = (classes,) if classes else ()
    for outputs in (kept for record in records for kept in (record.held_out, record.test_outputs)):
        _require(outputs is None or outputs.shape[1:] == per_row, "the predictions and the classes")
    for entry in range(len(run.sweeps)) if run.stage != "validating" else ():
        members = study.members(entry)
        if fits := [fit for index in members if (fit := run.fits[index])]:
            _, found = next(output_blocks(run.family(members[0]), fits, run.data.x[:1], classes, monitor))
            _require(found.shape == (len(fits), 1, *per_row), "the models and the data")
