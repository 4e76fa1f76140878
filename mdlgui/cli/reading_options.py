"""The options that override how a file is read."""

import argparse

from mdlgui.engine.experiment import ReadOptions


def add_reading_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--transpose", action="store_true")


def read_options(arguments: argparse.Namespace) -> ReadOptions:
    return ReadOptions(transpose=arguments.transpose)
