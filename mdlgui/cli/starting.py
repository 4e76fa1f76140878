"""What DATA|PROJECT and the options come to, before anything is run."""

import argparse
import sys
from dataclasses import fields, replace
from pathlib import Path

from mdlgui.cli.options import data_ref, experiment_changes, experiment_from
from mdlgui.engine.base.errors import InputError
from mdlgui.engine.base.monitor import SILENT, Monitor
from mdlgui.engine.data.preparing.formulas import prepared_table
from mdlgui.engine.data.rows.comparisons import target_condition
from mdlgui.engine.experiment import DataRef, ReadOptions
from mdlgui.engine.run.settling_roles import adapt
from mdlgui.files.project import Project, is_project, load_project
from mdlgui.files.sources import load_tables


def starting_project(arguments: argparse.Namespace, monitor: Monitor = SILENT) -> Project:
    """A project keeps its results only if no option changes its experiment."""
    if not is_project(arguments.data):
        return Project(experiment_from(arguments))
    project = load_project(Path(arguments.data), monitor)
    stored, changes = project.experiment, experiment_changes(arguments)
    data = _data(stored.data, arguments)
    if not changes and data == stored.data:
        remark_if_outdated(project)
        return project
    experiment = replace(stored, data=data, edits=stored.edits if data == stored.data else ())
    # An option takes the place of the stored choices that it contradicts.
    if changes.keys() & {"test", "test_share", "test_rows"} or changes.get("split_column"):
        experiment = replace(experiment, test=None, test_share=0.0, test_rows=None)
    if "features" in changes:
        experiment = replace(experiment, ignore=())
    if roles := {name: changes[name] for name in ("target", "task") if name in changes}:
        table, _ = load_tables(replace(experiment, test=None), monitor, dict(project.tables))
        experiment = replace(experiment, columns=changes.get("columns", experiment.columns))
        table = prepared_table(table, experiment)
        if "target" in roles:
            condition = target_condition(roles["target"], table)
            target = table.column(condition.column if condition else roles["target"]).name
            others = tuple(key for key in experiment.features or () if table.column(key).name != target)
            experiment = replace(experiment, task=None, features=others or None)
        experiment = adapt(replace(experiment, **roles), table)
    tables = tuple(pair for pair in project.tables if pair[0] == data or "test" not in changes)
    return Project(
        replace(experiment, **changes), tables, pinned=project.pinned, notes=project.notes, lab=project.lab
    )


def _data(stored: DataRef, arguments: argparse.Namespace) -> DataRef:
    """Generated data can be drawn again with other options; a table that was read cannot be reread."""
    given = data_ref(stored.source, arguments)
    if given.reading != ReadOptions() and not arguments.test:
        raise InputError("A project holds its data already read. For reading options, give the data file.")
    typed = (item.name for item in fields(given.generator))
    changes = {
        name: value
        for name in typed
        if (value := getattr(arguments, "data_seed" if name == "seed" else name)) is not None
    }
    return replace(stored, generator=replace(stored.generator, **changes))


def remark_if_outdated(project: Project) -> None:
    if project.outdated:
        print(
            "Note: the project's settings were changed after its last run. These are that run's results.",
            file=sys.stderr,
        )
