"""Write a project's selected model's predictions for new rows."""

import argparse
from pathlib import Path

from mdlgui.cli.progress import progress
from mdlgui.cli.reading_options import add_reading_options, read_options
from mdlgui.cli.starting import remark_if_outdated
from mdlgui.engine.base.formatting import plural
from mdlgui.engine.experiment import DataRef
from mdlgui.files.atomic import check_writable
from mdlgui.files.predictions import predictions_name, read_new_rows, write_predictions
from mdlgui.files.project import load_project


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "project", metavar="PROJECT", type=Path, help="saved by the window or by select --save"
    )
    parser.add_argument("data", metavar="DATA", help="the new rows; columns are matched by name")
    parser.add_argument("-o", "--output", metavar="OUT.csv", type=Path, help="by default, named after DATA")
    parser.add_argument(
        "--submission",
        action="store_true",
        help="write only the identifier and the prediction, under the target's name",
    )
    add_reading_options(parser)


def run(arguments: argparse.Namespace) -> int:
    arguments.output = arguments.output or Path(predictions_name(arguments.data, arguments.submission))
    check_writable(arguments.output, [str(arguments.project), arguments.data])
    with progress() as monitor:
        project = load_project(arguments.project, monitor.part(0, 0.1))
        check_writable(arguments.output, [ref.source for ref, _ in project.tables])
        results, index = project.chosen()
        ref = DataRef(arguments.data, read_options(arguments))
        table = read_new_rows(results, ref, monitor.part(0.1, 0.3))
        warnings = write_predictions(
            results, index, table, arguments.output, monitor.part(0.3, 1), "utf-8", arguments.submission
        )
    remark_if_outdated(project)
    for text in warnings:
        print(f"Note: {text}")
    rows = f"{table.rows:,} row{plural(table.rows)}"
    title, label = results.family(index).title, results.label(index)
    model = label if label.startswith(title) else f"{title} ({label})"
    print(f"Wrote {arguments.output}: {results.data.target} for {rows}, predicted by {model}.")
    return 0
