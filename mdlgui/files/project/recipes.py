"""Large values that a project makes again on opening, exactly, in place of storing them.

    builtin            a table that ships with MDL Lab, from its reference and a SHA-256 checksum
    test-set, pixels   that part of a table
    column             one column, from a matrix and an index
    rows               a subsample of images, from a matrix and row numbers
    prepared           the training rows that nearest neighbours remember, from a preparation and inputs

Generated data is stored in full.
"""

import hashlib
import json
from collections.abc import Callable, Iterator
from dataclasses import fields, replace
from typing import Any

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.errors import InputError
from mdlgui.engine.base.monitor import Monitor
from mdlgui.engine.data.dataset import Dataset
from mdlgui.engine.data.table import Table
from mdlgui.engine.experiment import DataRef
from mdlgui.engine.run.records import Records
from mdlgui.engine.run.results import Results
from mdlgui.engine.steps.preparation import Preparation
from mdlgui.files.builtin import BUNDLED, builtin_name, load_builtin
from mdlgui.files.project.contents import Project
from mdlgui.files.project.packing import COMPARED_FROM, Recipe

BLOCK_ROWS = 4096
KEPT_OUTPUT_BYTES = 2_000_000

_STEPS: dict[str, Callable[..., Any]] = {
    "test-set": lambda table: table.test,
    "pixels": lambda table: table.pixels,
    "column": lambda matrix, position: matrix[:, position],
    "rows": lambda matrix, rows: matrix[rows],
    "prepared": Preparation.transform,
}


def rebuild(name: str, ingredients: tuple[Any, ...], monitor: Monitor) -> Any:
    if name != "builtin":
        return _STEPS[name](*ingredients)
    ref, expected = ingredients
    table = _bundled(ref, monitor)
    if table is None or checksum(table) != expected:
        raise InputError(
            f"This project was made with other built-in data ({ref.source}) than this copy of MDL Lab has. "
            "Open it with the version that saved it, or install MDL Lab again."
        )
    return table


def _bundled(ref: DataRef, monitor: Monitor) -> Table | None:
    name = builtin_name(ref)
    return load_builtin(name, ref, monitor) if name in BUNDLED else None


def checksum(table: Table) -> str:
    """Of the names and values alone, so that it outlives changes to how a table is read or described."""
    digest = hashlib.sha256(json.dumps([(c.name, c.levels) for c in table.columns]).encode())
    if table.pixels is not None:
        digest.update(np.ascontiguousarray(table.pixels).data)
    for column in table.columns:
        if table.pixels is None or column.name == table.target:
            digest.update(column.values.astype("<f8").data)
    digest.update(checksum(table.test).encode() if table.test else b"")
    return digest.hexdigest()


def recipes_for(project: Project, monitor: Monitor) -> dict[int, Recipe]:
    """By the id of the value that each one makes."""
    tables = dict(project.tables)
    for run in project.runs:
        ref = run.experiment.data
        if run.data.x.dtype == np.uint8 and ref not in tables and (table := _bundled(ref, monitor)):
            tables[ref] = table
    found = [recipe for ref, table in tables.items() for recipe in _table_recipes(ref, table)]
    images = [t.pixels for top in tables.values() for t in (top, top.test) if t and t.pixels is not None]
    for run in project.runs:
        for data in filter(None, (run.data, run.data.test)):
            found += _image_rows(data, images, monitor)
        found += _remembered_inputs(run, monitor)
    return {id(recipe.value): recipe for recipe in found}


def _table_recipes(ref: DataRef, table: Table) -> Iterator[Recipe]:
    bundled = builtin_name(ref) in BUNDLED
    if bundled:
        yield Recipe(table, "builtin", (ref, checksum(table)))
    if bundled and table.test:
        yield Recipe(table.test, "test-set", (table,))
    for part in (table, table.test):
        if part is None or part.pixels is None:
            continue
        if bundled:
            yield Recipe(part.pixels, "pixels", (part,))
            continue
        views = (column.values for column in part.columns if column.name != part.target)
        for position, values in enumerate(views):
            yield Recipe(values, "column", (part.pixels, position))


def _image_rows(data: Dataset, images: list[Array], monitor: Monitor) -> Iterator[Recipe]:
    if data.x.dtype != np.uint8 or any(data.x is pixels for pixels in images):
        return
    for pixels in images:
        if data.source_rows.max() < len(pixels) and _makes(
            pixels.__getitem__, data.source_rows, data.x, monitor
        ):
            yield Recipe(data.x, "rows", (pixels, data.source_rows))
            return


def _remembered_inputs(run: Results, monitor: Monitor) -> Iterator[Recipe]:
    """Nearest neighbours keep their prepared training rows, which are four times the size of the images."""
    seen: set[int] = set()
    for fit in filter(None, run.fits):
        for array in _large_arrays(fit.model, seen):
            if _makes(fit.preparation.transform, run.data.x, array, monitor):
                yield Recipe(array, "prepared", (fit.preparation, run.data.x))


def _large_arrays(value: Any, seen: set[int]) -> Iterator[Array]:
    if id(value) in seen:
        return
    seen.add(id(value))
    if isinstance(value, np.ndarray) and value.nbytes >= COMPARED_FROM:
        yield value
    for item in fields(value) if hasattr(value, "__dataclass_fields__") else ():
        yield from _large_arrays(getattr(value, item.name), seen)


def _makes(step: Callable[[Array], Array], source: Array, wanted: Array, monitor: Monitor) -> bool:
    """Whether a step that works row by row turns `source` into exactly `wanted`."""
    for start in range(0, len(source), BLOCK_ROWS):
        monitor.check()
        made = step(source[start : start + BLOCK_ROWS])
        if made.dtype != wanted.dtype or not np.array_equal(made, wanted[start : start + BLOCK_ROWS]):
            return False
    return len(source) == len(wanted)


def slimmed(run: Results, picked: int | None) -> Results:
    """Large held-out and test outputs stay only for the winners and the pick; views recompute the rest."""
    kept = (outputs for record in run.records.each for outputs in (record.held_out, record.test_outputs))
    if sum(outputs.nbytes for outputs in kept if outputs is not None) <= KEPT_OUTPUT_BYTES:
        return run
    wanted = {picked, run.selected, *(run.best_of(entry) for entry in range(len(run.sweeps)))}
    records = (
        record if index in wanted else replace(record, held_out=None, test_outputs=None)
        for index, record in enumerate(run.records.each)
    )
    return replace(run, records=Records(tuple(records)))
