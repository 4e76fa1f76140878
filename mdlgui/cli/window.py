"""Open the window of MDL Lab, set up by the options and already running."""

import argparse

from mdlgui.cli.options import add_experiment_options, experiment_from
from mdlgui.cli.qt_check import check_qt


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "data",
        nargs="?",
        default="builtin:sine",
        metavar="DATA|PROJECT",
        help="a file, a folder of IDX files, builtin:NAME or a .mdlproj file",
    )
    add_experiment_options(parser)


def run(arguments: argparse.Namespace) -> int:
    experiment = experiment_from(arguments)
    check_qt()
    from mdlgui.gui.app import application
    from mdlgui.gui.faults import FaultHandler, log_path
    from mdlgui.gui.window import Window

    app, window = application(), Window()
    FaultHandler(window, log_path()).install()
    window.session.begin(experiment)
    window.show()
    return app.exec()
