"""Mark a folder or a zip of handed-in labs, and write one row for each to a spreadsheet."""

import argparse
from pathlib import Path

from mdlgui.cli.progress import progress
from mdlgui.files.lessons.marking import write_marks


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("lab", metavar="LAB", type=Path, help="your own copy, which has the right answers")
    parser.add_argument("hand_ins", metavar="HAND-INS", type=Path, help="a folder or a zip of projects")
    parser.add_argument("-o", "--output", metavar="CSV", type=Path, required=True, help="the file to write")


def run(arguments: argparse.Namespace) -> int:
    with progress() as monitor:
        print(write_marks(arguments.lab, arguments.hand_ins, arguments.output, monitor))
    return 0
