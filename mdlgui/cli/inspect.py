"""Not built yet."""

import argparse


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("data")


def run(arguments: argparse.Namespace) -> int:
    raise NotImplementedError
