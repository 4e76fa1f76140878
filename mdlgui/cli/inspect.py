"""Show how a file is read: its rows, its columns' kinds and roles, and what was skipped."""

import argparse
import json
from dataclasses import replace
from typing import Any

from mdlgui.cli.options import add_data_options, experiment_from
from mdlgui.cli.progress import progress
from mdlgui.engine.base.errors import InputError
from mdlgui.engine.checks import as_json
from mdlgui.engine.checks.check import Check
from mdlgui.engine.data.overview import (
    cell_text,
    class_counts,
    column_roles,
    listed,
    summarise_column,
    values_text,
)
from mdlgui.engine.data.preparing.formulas import prepared_table
from mdlgui.engine.data.rows.comparisons import with_target
from mdlgui.engine.data.table import Column, Table
from mdlgui.engine.experiment import Experiment
from mdlgui.engine.run.settling_roles import resolve_roles
from mdlgui.engine.run.study import examine, unused_columns
from mdlgui.files.sources import load_table

MOST_LISTED = 60


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("data", metavar="DATA", help="a file, a folder of IDX files, or builtin:NAME")
    parser.add_argument("--json", action="store_true", help="print JSON in place of the table")
    add_data_options(parser)


def run(arguments: argparse.Namespace) -> int:
    experiment = replace(experiment_from(arguments), every_column=True)  # as auto, the default, takes them
    with progress() as monitor:
        table = prepared_table(load_table(experiment.data, monitor), experiment)
    try:
        examined = examine(experiment, table)
        found = describe(examined.resolved, table, examined.checks, unused_columns(examined, table))
    except InputError:  # a table that cannot be run can still be described
        found = describe(resolve_roles(experiment, table), table, (), {})
    print(json.dumps(found, indent=1, allow_nan=False) if arguments.json else _as_text(found, table))
    return 0


def describe(
    resolved: Experiment, table: Table, checks: tuple[Check, ...], unused: dict[str, str]
) -> dict[str, Any]:
    roles = {
        name: (role, unused.get(name, why)) for name, (role, why) in column_roles(resolved, table).items()
    }
    target = with_target(table, resolved.target).column(resolved.target or "")
    classes = class_counts(target) if resolved.task == "classification" else None
    return {
        "rows": table.rows,
        "target": resolved.target,
        "task": resolved.task,
        "class_counts": classes,
        "test_rows": table.test.rows if table.test else None,
        "image_shape": table.image_shape,
        "sheets": table.sheets,
        "notes": table.notes,
        "warnings": [str(note) for note in (*table.warnings, *checks)],
        "checks": as_json(checks),
        "columns": [_describe_column(column, *roles[column.name]) for column in table.columns],
    }


def _describe_column(column: Column, role: str, reason: str) -> dict[str, Any]:
    summary = summarise_column(column)
    ends: list[Any] = [summary.low, summary.high]
    if column.kind == "date":
        ends = [None if end is None else cell_text(column, end) for end in ends]
    return {
        "name": column.name,
        "kind": column.kind,
        "role": role,
        "reason": reason or None,
        "missing": summary.missing,
        "mean": summary.mean if column.kind == "numeric" else None,
        "min": ends[0],
        "max": ends[1],
        "levels": column.levels if column.kind == "categorical" else None,
    }


def _as_text(found: dict[str, Any], table: Table) -> str:
    rows = [("", "column", "kind", "role", "missing", "values")]
    for position, about in enumerate(found["columns"][:MOST_LISTED], 1):
        role = about["role"] + (f" ({about['reason']})" if about["reason"] else "")
        column = table.columns[position - 1]
        values = values_text(column, summarise_column(column))
        rows.append((str(position), about["name"], about["kind"], role, f"{about['missing']:,}", values))
    widths = [max(map(len, cells)) for cells in zip(*rows, strict=True)]
    lines = [f"{table.name}: {table.rows:,} rows, {len(table.columns):,} columns", *table.notes, ""]
    lines += ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
    if len(table.columns) > MOST_LISTED:
        lines.append(f"and {len(table.columns) - MOST_LISTED:,} more columns, which --json lists")
    lines += ["", f"Target: {found['target']} ({found['task']})"]
    if counts := found["class_counts"]:
        lines.append("Classes: " + listed([f"{name} ({count:,})" for name, count in counts.items()], 20))
    return "\n".join([*lines, *(f"Warning: {warning}" for warning in found["warnings"])])
