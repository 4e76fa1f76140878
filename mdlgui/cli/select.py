"""Run the selection with no window, and print a table or JSON."""

import argparse
import json

from mdlgui.cli.options import add_experiment_options, experiment_from
from mdlgui.cli.progress import progress
from mdlgui.cli.text_summary import text_summary
from mdlgui.engine.evaluate import evaluate
from mdlgui.engine.study import prepare
from mdlgui.engine.summary import summarise
from mdlgui.files.sources import load_tables


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("data", metavar="DATA", help="a file, a folder of IDX files, or builtin:NAME")
    parser.add_argument("--json", action="store_true", help="print JSON in place of the table")
    add_experiment_options(parser)


def run(arguments: argparse.Namespace) -> int:
    experiment = experiment_from(arguments)
    with progress() as monitor:
        results = evaluate(prepare(experiment, *load_tables(experiment, monitor)), monitor)
    print(
        json.dumps(summarise(results), indent=1, allow_nan=False) if arguments.json else text_summary(results)
    )
    return 0
