"""Run the selection with no window, and print a table or JSON."""

import argparse
import json
from dataclasses import replace

from mdlgui.cli.options import add_experiment_options
from mdlgui.cli.outputs import add_output_options, requested_outputs, write_outputs
from mdlgui.cli.progress import progress
from mdlgui.cli.starting import starting_project
from mdlgui.cli.text_summary import text_summary
from mdlgui.engine.base.monitor import Monitor
from mdlgui.engine.reporting.summary import summarise
from mdlgui.engine.run.evaluate import evaluate
from mdlgui.engine.run.study import prepare
from mdlgui.files.project import Project, is_project
from mdlgui.files.sources import load_tables
from mdlgui.files.starting_models import models_for_new


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "data",
        metavar="DATA|PROJECT",
        help="a file, a folder of IDX files, builtin:NAME, or a project (rerun only with options)",
    )
    parser.add_argument("--json", action="store_true", help="print JSON in place of the table")
    add_experiment_options(parser)
    add_output_options(parser)


def run(arguments: argparse.Namespace) -> int:
    with progress() as monitor:
        project = starting_project(arguments, monitor.quiet())
        if not (is_project(arguments.data) or project.experiment.models):
            project = Project(replace(project.experiment, models=models_for_new(project.experiment.data)))
        outputs = requested_outputs(arguments, project.experiment)
        if project.results is None or project.results.stage != "done":
            project = _evaluated(project, monitor)
    results, _ = project.chosen()
    text = (
        json.dumps(summarise(results), indent=1, allow_nan=False) if arguments.json else text_summary(results)
    )
    try:
        print(text, flush=True)  # first, so that a full disk does not cost the answer
    finally:
        with progress() as monitor:
            write_outputs(outputs, project, monitor)
    return 0


def _evaluated(project: Project, monitor: Monitor) -> Project:
    experiment = project.experiment
    tables = load_tables(experiment, monitor, dict(project.tables))
    results = evaluate(prepare(experiment, *tables), monitor)
    return replace(
        project, tables=Project.tables_of(experiment, *tables), results=results, picked=None, outdated=False
    )
