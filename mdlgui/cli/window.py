"""Open the window of MDL Lab, set up by the options and already running."""

import argparse
import os
import sys
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from mdlgui.cli.options import add_experiment_options
from mdlgui.cli.outputs import add_output_options, requested_outputs, write_outputs
from mdlgui.cli.qt_check import check_qt
from mdlgui.cli.starting import starting_project
from mdlgui.engine.base.errors import InputError
from mdlgui.engine.experiment import Experiment
from mdlgui.files.project import is_project

if TYPE_CHECKING:
    from PySide6.QtWidgets import QApplication

    from mdlgui.gui.window import Window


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
    app, window = _new_window()
    document = window.project.document
    if is_project(arguments.data):
        document.adopt(project, Path(arguments.data))
        if project.results is None or (outputs and project.results.stage != "done"):
            window.session.run()
    else:
        document.begin(project.experiment)
        if os.path.exists(arguments.data):
            window.project.recent.add(Path(arguments.data))
    if report := getattr(arguments, "--report"):
        window.exporting.report_when_done(report)
    if outputs := [(output, path) for output, path in outputs if output.flag != "--report"]:
        window.run_exports.when_done(partial(write_outputs, outputs), getattr(arguments, "--save"))
    window.show()
    return app.exec()


def started_from_desktop() -> bool:
    """Whether nobody reads standard error: Windows gives a window none, and our Linux menu entry says so."""
    return sys.stderr is None or bool(os.environ.get("MDLGUI_DESKTOP"))


def show_failure(error: Exception) -> int:
    """Open the window on its first example, with the reason why it could not start as it was asked to."""
    app, window = _new_window()
    window.project.document.begin(Experiment())
    window.show()
    if isinstance(error, InputError):
        window.refuse(error)
    else:
        sys.excepthook(type(error), error, error.__traceback__)
    return app.exec()


def _new_window() -> tuple["QApplication", "Window"]:
    check_qt()
    from mdlgui.gui.app import application
    from mdlgui.gui.faults import FaultHandler
    from mdlgui.gui.project.preferences import home_folder
    from mdlgui.gui.window import Window

    app, home = application(), home_folder()
    window = Window(home)
    FaultHandler(window, home / "errors.log").install()
    return app, window
