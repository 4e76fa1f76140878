"""Open the real window, and run the examples and each lesson."""

import argparse
import sys
from pathlib import Path

from mdlgui.cli.qt_check import check_qt
from mdlgui.engine.base.errors import InputError


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--screenshots", metavar="DIR", type=Path, help="save a picture of each step here")
    parser.add_argument("--theme", choices=["light", "dark"], default="light")


def run(arguments: argparse.Namespace) -> int:
    check_qt(display_needed=False)
    if arguments.screenshots is not None:
        try:
            arguments.screenshots.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(f"{arguments.screenshots} cannot be made: {error.strerror}.") from error
    from mdlgui.gui.app import application
    from mdlgui.gui.selftest import selftest
    from mdlgui.gui.theme import THEMES, use_theme

    application()
    use_theme(THEMES[arguments.theme])
    faults = selftest(arguments.screenshots, lambda line: print(line, flush=True))
    for fault in faults:
        print(f"FAILED {fault}", file=sys.stderr)
    print("The self-test failed." if faults else "The self-test passed.")
    return int(bool(faults))
