"""Open the window of MDL Lab, set up by the options and already running."""

import argparse
import os
import sys
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from mdlgui.cli.options import add_experiment_options
from mdlgui.cli.outputs import Output, add_output_options, requested_outputs, write_outputs
from mdlgui.cli.qt_check import check_qt
from mdlgui.cli.starting import starting_project
from mdlgui.engine.base.errors import InputError
from mdlgui.engine.base.monitor import Monitor
from mdlgui.engine.experiment import Experiment
from mdlgui.files.project import Project, is_project
from mdlgui.files.starting_models import models_for_new

if TYPE_CHECKING:
    from PySide6.QtWidgets import QApplication

    from mdlgui.gui.window import Window

PATIENCE_MS, RUN_PATIENCE_MS, DRAWING_PATIENCE_MS = 300, 150, 50
Outputs = list[tuple[Output, Path]]


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "data",
        nargs="?",
        metavar="DATA|PROJECT",
        help="a file, a folder of IDX files, builtin:NAME or a .mdlproj file",
    )
    add_experiment_options(parser)
    add_output_options(parser)


def run(arguments: argparse.Namespace) -> int:
    unnamed, arguments.data = arguments.data is None, arguments.data or "builtin:sine"
    if is_project(arguments.data):
        return _run_project(arguments)
    project = starting_project(arguments)
    outputs = requested_outputs(arguments, project.experiment)
    on_disk = os.path.exists(arguments.data)
    app, window = _new_window()
    from mdlgui.gui.session import OPENING

    experiment = project.experiment
    if unnamed and not outputs and experiment == Experiment():
        experiment = OPENING
    else:
        experiment = replace(experiment, models=experiment.models or models_for_new(experiment.data))
    with window.session.runs.criteria_held():
        window.project.document.begin(experiment)
        if on_disk:
            window.project.recent.add(Path(arguments.data))
        _write_when_done(window, arguments, outputs)
        _show_when_ready(window)
    return app.exec()


def _run_project(arguments: argparse.Namespace) -> int:
    """The project is read on a worker, so that a large one opens behind a live window with progress."""
    app, window = _new_window()
    from mdlgui.gui.project.project_file import ProjectFile

    document, runner = window.project.document, window.session.runner
    refusals: list[InputError] = []

    def read(monitor: Monitor) -> tuple[Project, ProjectFile, Outputs]:
        file = ProjectFile.as_it_is(Path(arguments.data))
        project = starting_project(arguments, monitor)
        return project, file, requested_outputs(arguments, project.experiment)

    def adopt(found: tuple[Project, ProjectFile, Outputs]) -> None:
        project, file, outputs = found
        document.adopt(project, file)
        if project.results is None or (outputs and project.results.stage != "done"):
            window.session.run()
        _write_when_done(window, arguments, outputs)

    def refuse(error: InputError) -> None:
        if started_from_desktop() or document.modified:
            if document.modified:
                window.session.run()
            else:
                document.begin()
            window.show()
            window.refuse(error)
        else:
            refusals.append(error)
            window.close()

    runner.submit("open", read, document.unless_edited(adopt), refuse, title=Path(arguments.data).name)
    _wait_briefly(window)
    status = 0
    if not refusals:
        window.show()
        status = app.exec()
    if refusals:
        raise refusals[0]
    return status


def _write_when_done(window: "Window", arguments: argparse.Namespace, outputs: Outputs) -> None:
    if report := getattr(arguments, "--report"):
        window.exporting.report_when_done(report)
    if outputs := [(output, path) for output, path in outputs if output.flag != "--report"]:
        window.exporting.when_done(partial(write_outputs, outputs), getattr(arguments, "--save"))


def _show_when_ready(window: "Window") -> None:
    """A small run has results in a moment. Painted at each step on the way, the window would flicker."""
    session, runner = window.session, window.session.runner
    _wait_briefly(window)
    _wait_until(window, lambda: session.results is not None or not session.running, RUN_PATIENCE_MS)
    window.setUpdatesEnabled(False)
    window.show()
    _wait_until(window, lambda: runner.lanes <= {"run"}, DRAWING_PATIENCE_MS)
    window.setUpdatesEnabled(True)
    window.repaint()


def _wait_briefly(window: "Window") -> None:
    """For the settings and a small project, which say how large the window is and what it shows."""
    preferences, runner = window.project.preferences, window.session.runner
    _wait_until(window, lambda: preferences.is_loaded and not runner.active("open"), PATIENCE_MS)


def _wait_until(window: "Window", ready: Callable[[], bool], milliseconds: int) -> None:
    from PySide6.QtCore import QEventLoop, QTimer

    runner, loop = window.session.runner, QEventLoop()

    def quit_if_ready() -> None:
        if ready():
            loop.quit()

    patience = QTimer(singleShot=True, interval=milliseconds)
    patience.timeout.connect(loop.quit)
    patience.start()
    signals = runner.busy_changed, window.session.results_changed
    for signal in signals:
        signal.connect(quit_if_ready)
    if not ready():
        loop.exec()
    for signal in signals:
        signal.disconnect(quit_if_ready)


def started_from_desktop() -> bool:
    """Whether nobody reads standard error: Windows gives a window none, and our Linux menu entry says so."""
    return sys.stderr is None or bool(os.environ.get("MDLGUI_DESKTOP"))


def show_failure(error: Exception) -> int:
    """Open the window on its first example, with the reason why it could not start as it was asked to."""
    app, window = _new_window()
    window.project.document.begin()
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
