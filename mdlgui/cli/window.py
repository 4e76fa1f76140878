"""Open the window of MDL Lab, set up by the options and already running."""

import argparse
import os
from functools import partial
from pathlib import Path

from mdlgui.cli.options import add_experiment_options
from mdlgui.cli.outputs import add_output_options, requested_outputs, write_outputs
from mdlgui.cli.qt_check import check_qt
from mdlgui.cli.starting import starting_project
from mdlgui.files.project import is_project


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "data",
        nargs="?",
        default="builtin:sine",
        metavar="DATA|PROJECT",
        help="a file, a folder of IDX files, builtin:NAME or a .mdlproj file",
    )
    add_experiment_options(parser)
    add_output_options(parser)


def run(arguments: argparse.Namespace) -> int:
    project = starting_project(arguments)
    outputs = requested_outputs(arguments, project.experiment)
    check_qt()
    from mdlgui.gui.app import application
    from mdlgui.gui.faults import FaultHandler
    from mdlgui.gui.keeping.preferences import home_folder
    from mdlgui.gui.window import Window

    app, home = application(), home_folder()
    window = Window(home)
    FaultHandler(window, home / "errors.log").install()
    keeping = window.keeping
    if is_project(arguments.data):
        keeping.document.adopt(project, Path(arguments.data))
        if project.results is None or (outputs and project.results.stage != "done"):
            window.session.run()
    else:
        keeping.document.begin(project.experiment)
        if os.path.exists(arguments.data):
            keeping.recent.add(Path(arguments.data))
    if report := getattr(arguments, "--report"):
        window.exporting.report_when_done(report)
    if outputs := [(output, path) for output, path in outputs if output.flag != "--report"]:
        keeping.handing_in.when_done(partial(write_outputs, outputs), getattr(arguments, "--save"))
    window.show()
    return app.exec()
