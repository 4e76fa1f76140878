"""The options that override how a file is read."""

import argparse
import re

from mdlgui.engine.data.table import KINDS
from mdlgui.engine.experiment import DATE_ORDERS, SEPARATORS, ReadOptions

_SEPARATOR_NAMED = {name + plural: mark for mark, name in SEPARATORS.items() for plural in ("", "s")}
_SEPARATOR_NAMED |= {"\\t": "\t", "whitespace": " ", "pipe": "|"}
_DECIMAL_NAMED = {"point": ".", "dot": ".", "comma": ","}


def _yes_or_no(text: str) -> bool:
    if text.lower() not in ("yes", "true", "1", "no", "false", "0", "none"):
        raise argparse.ArgumentTypeError(f"write yes or no, not '{text}'")
    return text.lower() in ("yes", "true", "1")


def _date_order(text: str) -> str:
    """Also takes day, dayfirst and dmy."""
    for order, letters in zip(DATE_ORDERS, ("dmy", "mdy", "ymd"), strict=True):
        if re.fullmatch(rf"{order.split()[0]}([-_ ]?first)?|{letters}", text, re.IGNORECASE):
            return order
    raise argparse.ArgumentTypeError(f"write day-first, month-first or year-first, not '{text}'")


def _marks(text: str) -> list[str]:
    return [mark.strip() for mark in text.split(",")]


def _kind(text: str) -> tuple[str, str]:
    column, _, kind = text.rpartition("=")
    if not column or kind.strip().lower() not in KINDS:
        raise argparse.ArgumentTypeError(f"write COLUMN=KIND, where KIND is one of {', '.join(KINDS)}")
    return column.strip(), kind.strip().lower()


def add_reading_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("reading a file (each is guessed unless given)")
    group.add_argument(
        "--separator",
        metavar="S",
        type=lambda text: _SEPARATOR_NAMED.get(text.lower(), text),
        help=f"{', '.join(SEPARATORS.values())}, or any one character",
    )
    group.add_argument(
        "--decimal",
        metavar="MARK",
        type=lambda text: _DECIMAL_NAMED.get(text.lower(), text),
        help="point or comma",
    )
    group.add_argument(
        "--date-order",
        metavar="ORDER",
        type=_date_order,
        help="day-first, month-first or year-first, for dates such as 01/02/03",
    )
    group.add_argument("--encoding", metavar="E", help="such as utf-8, cp1252 or cp1251")
    group.add_argument(
        "--header", metavar="yes|no", nargs="?", const=True, type=_yes_or_no, help="the first row holds names"
    )
    group.add_argument("--skip-rows", metavar="N", type=int, help="lines above the table")
    group.add_argument("--sheet", metavar="S", help="of a workbook, by name or 1-based number")
    group.add_argument("--transpose", action="store_true", help="each line of the file is a column")
    for option, meaning in (
        ("--missing-marks", "more cells that mean missing, as in --missing-marks=-200,unknown"),
        ("--not-missing", "cells that do not mean missing, such as NA"),
    ):
        group.add_argument(option, metavar="A,B", type=_marks, action="extend", help=meaning)
    group.add_argument(
        "--kind", metavar="C=KIND", type=_kind, action="append", help=f"repeatable. KIND: {', '.join(KINDS)}"
    )


def read_options(arguments: argparse.Namespace) -> ReadOptions:
    return ReadOptions(
        separator=arguments.separator,
        decimal=arguments.decimal,
        date_order=arguments.date_order,
        encoding=arguments.encoding,
        header=arguments.header,
        skip_rows=arguments.skip_rows,
        sheet=arguments.sheet,
        transpose=arguments.transpose,
        missing_marks=tuple(arguments.missing_marks or ()),
        not_missing=tuple(arguments.not_missing or ()),
        kinds=tuple(arguments.kind or ()),
    )
