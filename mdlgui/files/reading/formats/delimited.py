"""Delimited text: guessing the separator and the quotes."""

import re
from collections.abc import Iterable
from dataclasses import replace
from itertools import chain

import numpy as np

from mdlgui.engine.base.errors import InputError
from mdlgui.engine.base.monitor import SILENT, Monitor
from mdlgui.engine.data.roles import names_identifier
from mdlgui.engine.data.table import NUMBERS, Table
from mdlgui.engine.experiment import SEPARATORS, ReadOptions
from mdlgui.files.reading.content import FORMATS
from mdlgui.files.reading.formats.splitting import CellSplitter, plain_numbers
from mdlgui.files.reading.grid import SAMPLE_ROWS, SPACES, Grid
from mdlgui.files.reading.layout import Layout, are_trained_names, extent, filled, sort_of, usual_width
from mdlgui.files.reading.levels import numbers_as_labels
from mdlgui.files.reading.limits import check_size
from mdlgui.files.reading.numbers import is_number
from mdlgui.files.reading.text import Text

_SAMPLE_LETTERS = 100_000
_TWO_NUMBERS = re.compile(r"\s*[-+]?[\d.]+\s+[-+]?[\d.]+(\s|$)")
_BARE_NUMBER = re.compile(r"(?:^|[,;\t ])-?[\d.]+(?=[,;\t ]|$)", re.MULTILINE)
_ONE_CELL = re.compile(r'"[^"]*(?:""[^"]*)*";*|[^";]*;+')
_SINGLY_QUOTED = re.compile(r"(?:^|[,;\t ])'[^'\n]*'(?=[,;\t ]|$)", re.MULTILINE)


def read_delimited(text: Text, name: str, options: ReadOptions, monitor: Monitor) -> Table:
    if not any(map(str.strip, text.blocks)):
        raise InputError(f"{name} is empty.")
    skip = options.skip_rows or 0
    sample = _first_lines(text.lines(monitor.quiet(), skip))
    written = "\n".join(sample)[:_SAMPLE_LETTERS]
    if 10 * len(re.findall("[\0-\x08\x0e-\x1a]", written)) > len(written) > 0:
        raise InputError(
            f"{name} does not hold text, so it is not a table. {FORMATS} "
            "If it is text after all, its encoding must be named, such as UTF-16.",
            option="--encoding utf-16-le",
        )
    separator = options.separator
    if separator in (None, ",") and _is_wrapped(sample):
        inner = CellSplitter(name, ";", '"').rows(text.lines(monitor.quiet(), skip))
        lines = (";".join(cells).rstrip(";") + "\n" for _, cells in inner)
        unwrapped = Text.of(chain(["\n" * skip], lines), name, monitor)
        table = read_delimited(unwrapped, name, options, monitor)
        return replace(table, notes=("Each line was saved as one cell, and is split again.", *table.notes))
    if hint := re.match(r'"?sep=(.)"?[,;]*$', written, re.MULTILINE):  # a line meant for Excel
        separator, skip = separator or hint[1], skip + 1
    quote = (
        "'" if 2 * len(_SINGLY_QUOTED.findall(written)) > max(written.count('"'), len(sample) / 2) else '"'
    )
    if separator is None and _is_one_column(sample, options):
        separator = "\t"
    elif separator is None:
        separator = max(SEPARATORS, key=lambda mark: _merit(sample, mark, quote, monitor))
    elif len(separator) != 1 or separator in "\"'\r\n":
        raise InputError(f"The separator must be one character, or one of {', '.join(SEPARATORS.values())}.")

    grid = Grid(name, options, separator, monitor.part(0.6, 1))
    called = f"{SEPARATORS[separator]}s" if separator in SEPARATORS else f"'{separator}'"
    if separator in written or (separator == SPACES and "\t" in written):
        grid.remarks.notes.append(f"Cells are separated by {called}.")
    splitter = CellSplitter(name, separator, quote)
    if not options.transpose:  # splitting a line of millions of cells whole would freeze the window
        check_size(name, 0, extent(splitter.leniently(max(sample, key=len, default=""))))
    first_pass = monitor.part(0, 0.6) if options.transpose else monitor.quiet()
    layout, rows = grid.start(splitter.rows(text.lines(first_pass, skip), skip + 1))
    if options.transpose:
        table = grid.table_of_rows(layout, rows)
    else:
        _check_length(text, layout, grid)
        if _may_be_plain(layout, grid) and (
            plain := plain_numbers(text, layout, replace(grid, monitor=monitor))
        ):
            return replace(grid, monitor=monitor.quiet()).table_of_numbers(layout, *plain)
        table = grid.table_of_rows(layout, splitter.body(text, layout, monitor.part(0, 0.6)))
    return (
        _digits_as_categories(table, options) if quote == "'" and not _BARE_NUMBER.search(written) else table
    )


def _may_be_plain(layout: Layout, grid: Grid) -> bool:
    """Whether a cell that looks like a plain number is one. After semicolons, 1.234 may be a thousand."""
    options = grid.options
    commas = grid.separator == ";" or options.decimal == ","
    other_ways = {way for _, way in options.notations} - {".", NUMBERS}
    identified = options.every_row and any(map(names_identifier, layout.header))
    return not (
        identified
        or layout.headings
        or commas
        or other_ways
        or layout.kinds
        or layout.roles
        or "date" in dict(options.kinds).values()
    )


def _check_length(text: Text, layout: Layout, grid: Grid) -> None:
    """Counting lines is much quicker than reading them up to the limit."""
    lines = 1 - layout.first_line
    for block in text.blocks:
        grid.monitor.check()
        lines += block.count("\n") + 1
        check_size(grid.name, lines, len(layout.header))


def _digits_as_categories(table: Table, options: ReadOptions) -> Table:
    """Weka puts single quotes round categories only, so '1', '2' and '3' are no numbers."""
    numeric = [column for column in table.columns if column.kind == "numeric"]
    if "numeric" in dict(options.kinds).values() or any(
        not np.isin(c.values[~c.missing()], range(10)).all() for c in numeric
    ):
        return table
    coded = {column.name: numbers_as_labels(column, "categorical", SILENT) for column in numeric}
    return replace(table, columns=tuple(coded.get(column.name, column) for column in table.columns))


def _first_lines(lines: Iterable[str]) -> list[str]:
    sample, count, letters = [], 0, 0
    for line in lines:
        sample.append(line[: 10 * _SAMPLE_LETTERS])
        count, letters = count + bool(line.strip()), letters + len(line)
        if (count and len(sample) >= SAMPLE_ROWS) or (letters >= _SAMPLE_LETTERS and count >= 5):
            break
    return sample


def _merit(lines: list[str], separator: str, quote: str, monitor: Monitor) -> float:
    """How many rows this separator splits into equally many clean cells, less those that it leaves ragged."""
    monitor.check()
    if not any(separator in line or (separator == SPACES and "\t" in line) for line in lines):
        return 0.0 if separator == "," else -len(lines)
    splitter = CellSplitter("", separator, quote)
    try:
        rows = list(splitter.rows(lines))
    except InputError:  # the sample may end inside a quote
        rows = [(at, splitter.leniently(line)) for at, line in enumerate(lines)]
    rows = [row for row in rows if filled(row[1])]
    if not rows or (width := usual_width(rows)) == 1:
        return 0.0 if separator == "," else -1.0
    others = [mark for mark in '\t;|,"' if mark != separator]

    def clean(cell: str) -> bool:
        return (
            not (any(mark in cell for mark in others) or _TWO_NUMBERS.match(cell)) or sort_of(cell) == "value"
        )

    regular = [at for at, (_, cells) in enumerate(rows) if len(cells) == width]
    merit = sum(1.0 if all(map(clean, rows[at][1][:10])) else 0.5 for at in regular)
    if separator == SPACES:
        # Spaces split a file of tabs just as well, and its title too; and prose above a table is no fault.
        only_in_name = len(regular) == 1 and len(rows[-1][1]) == 1
        return merit - 1.25 * any("\t" in line for line in lines) - (1 if only_in_name else 0.25)
    ragged = [len(cells) for _, cells in rows[regular[0] :] if len(cells) != width]
    return merit - sum(1 if size > width and separator == "\t" else 0.25 for size in ragged)


def _is_wrapped(lines: list[str]) -> bool:
    """Where Excel expects semicolons it opens a file of commas as one column, and may save it so."""
    first, *rest = [line.strip() for line in filled(lines)] or [""]
    if not first.endswith(('"', ";")) or "," not in first or is_number(first.strip('";')):
        return False
    return all(map(_ONE_CELL.fullmatch, (first, *rest)))


def _is_one_column(lines: list[str], options: ReadOptions) -> bool:
    """A name that the training data has; or a name over numbers, only some of which have a comma."""
    name, *cells = filled(lines) or [""]
    if are_trained_names([name.strip('"')], options):
        return True
    with_comma = {"," in cell for cell in cells}
    if not (with_comma == {True, False} or (with_comma == {True} and options.decimal == ",")):
        return False
    return "," not in name and all(map(is_number, cells))
