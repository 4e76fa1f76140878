"""Recover a target column from its code and the input columns."""

import argparse
from pathlib import Path

import numpy as np

from mdlgui.cli.options import add_source_options, data_ref
from mdlgui.cli.progress import progress
from mdlgui.engine.base.errors import InputError
from mdlgui.files import CODE_SUFFIX
from mdlgui.files.atomic import check_writable
from mdlgui.files.code_file import decode_file, read_code, save_targets
from mdlgui.files.sources import load_table


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("code", metavar=f"F{CODE_SUFFIX}", type=Path, help="written by mdlgui encode")
    parser.add_argument("data", metavar="DATA", help="the data that was encoded; it need not hold the target")
    parser.add_argument("-o", "--output", metavar="OUT.csv", type=Path, required=True)
    parser.add_argument(
        "--exact",
        action="store_true",
        help="write text such as =A1 as it is, with no apostrophe to keep a spreadsheet from calculating it",
    )
    add_source_options(parser)


def run(arguments: argparse.Namespace) -> int:
    if arguments.output.resolve() in (arguments.code.resolve(), Path(arguments.data).resolve()):
        raise InputError(f"{arguments.output} is needed for decoding. Give the output another name.")
    content = read_code(arguments.code)
    check_writable(arguments.output)
    with progress() as monitor:
        ref = data_ref(arguments.data, arguments)
        decoded = decode_file(content, ref, load_table(ref, monitor, inputs_only=True), monitor)
    save_targets(arguments.output, decoded, arguments.exact)
    print(
        f"{arguments.output} has {np.isfinite(decoded.values).sum():,} values of '{decoded.target}'. "
        "They match the code's checksum."
    )
    if decoded.unsent:
        print(f"The code is of a subsample, so {decoded.unsent:,} other rows are left empty.")
    return 0
