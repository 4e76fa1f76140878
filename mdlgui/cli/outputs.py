"""The options that write a run to files. Adding one is a line in OUTPUTS."""

import argparse
import os
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from mdlgui.cli.qt_check import check_qt
from mdlgui.engine.base.errors import InputError
from mdlgui.engine.base.monitor import Monitor
from mdlgui.engine.experiment import Experiment
from mdlgui.files.atomic import check_writable
from mdlgui.files.predictions import NOTHING_HELD_OUT, write_held_out
from mdlgui.files.project import SUFFIX, Project, save_project


@dataclass(frozen=True)
class Output:
    """`write` gets a Project with finished results. `beside` names the other files that it may write."""

    flag: str
    suffixes: tuple[str, ...]
    help: str
    write: Callable[[Project, Path, Monitor], None]
    beside: Callable[[Path], Sequence[Path]] = lambda path: ()


def _held_out(project: Project, path: Path, monitor: Monitor) -> None:
    write_held_out(*project.chosen(), path, monitor, "utf-8")


def _script(project: Project, path: Path, monitor: Monitor) -> None:
    from mdlgui.files.script import write_script

    write_script(*project.chosen(), path, monitor, project.pinned)


def _beside_script(path: Path) -> list[Path]:
    """Refuses a name that a script cannot have."""
    from mdlgui.files.script import check_script_name, files_beside

    check_script_name(path)
    return files_beside(path)


def _report(project: Project, path: Path, monitor: Monitor) -> None:
    if sys.platform == "linux":  # elsewhere there is always a display, and offscreen Qt finds no fonts
        os.environ["QT_QPA_PLATFORM"] = "offscreen"
    check_qt()
    from mdlgui.gui.app import application
    from mdlgui.gui.exporting.reporting import write_report_alone

    application()
    write_report_alone(project, path)


OUTPUTS = (
    Output("--save", (SUFFIX,), "a project: the data, the settings and the results", save_project),
    Output("--report", (".html", ".pdf"), "a report: method, verdict, figures and tables", _report),
    Output("--script", (".py",), "a scikit-learn script, with its data beside it", _script, _beside_script),
    Output("--held-out", (".csv",), "the selected model's held-out predictions, with their folds", _held_out),
)


def add_output_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("outputs")
    for output in OUTPUTS:
        metavar = "|".join(f"F{suffix}" for suffix in output.suffixes)
        group.add_argument(output.flag, dest=output.flag, metavar=metavar, type=Path, help=output.help)


def requested_outputs(arguments: argparse.Namespace, experiment: Experiment) -> list[tuple[Output, Path]]:
    """The outputs asked for, after refusing any that could not be written or would replace an input."""
    wanted = [(output, path) for output in OUTPUTS if (path := getattr(arguments, output.flag))]
    inputs = [arguments.data, *(ref.source for ref in (experiment.data, experiment.test) if ref)]
    for output, path in wanted:
        for target in (path, *output.beside(path)):
            check_writable(target, inputs)
        if path.suffix.lower() not in output.suffixes:
            raise InputError(
                f"{output.flag} needs a name that ends in {' or '.join(output.suffixes)}, "
                f"such as {path.stem}{output.suffixes[0]}."
            )
    if experiment.cv == "none" and getattr(arguments, "--held-out"):
        raise InputError(NOTHING_HELD_OUT)
    return wanted


def write_outputs(outputs: Sequence[tuple[Output, Path]], project: Project, monitor: Monitor) -> None:
    for done, (output, path) in enumerate(outputs):
        output.write(project, path, monitor.part(done / len(outputs), (done + 1) / len(outputs)))
