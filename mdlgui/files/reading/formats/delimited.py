"""Delimited text: guessing the separator, splitting the lines, and a quick way for plain numbers."""

import csv
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, islice

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.errors import InputError
from mdlgui.engine.base.monitor import SILENT, Monitor
from mdlgui.engine.data.table import Table
from mdlgui.engine.experiment import ReadOptions
from mdlgui.files.reading.cells import Row
from mdlgui.files.reading.content import BLOCK, FORMATS, line_blocks
from mdlgui.files.reading.grid import SAMPLE_ROWS, SPACES, Grid
from mdlgui.files.reading.images import pixel_rows
from mdlgui.files.reading.layout import Layout, filled, sort_of, usual_width
from mdlgui.files.reading.levels import numbers_as_labels
from mdlgui.files.reading.limits import check_size
from mdlgui.files.reading.numbers import is_number

# Among equally good separators the first wins: a comma may be a decimal mark, a tab is never anything else.
SEPARATORS = {"\t": "tab", ";": "semicolon", "|": "bar", ",": "comma", SPACES: "space"}
_SAMPLE_LETTERS = 100_000
_TWO_NUMBERS = re.compile(r"\s*[-+]?[\d.]+\s+[-+]?[\d.]+(\s|$)")
_BARE_NUMBER = re.compile(r"(?:^|[,;\t ])-?[\d.]+(?=[,;\t ]|$)", re.MULTILINE)
_ONE_CELL = re.compile(r'"[^"]*(?:""[^"]*)*";*|[^";]*;+')
_SINGLY_QUOTED = re.compile(r"(?:^|[,;\t ])'[^'\n]*'(?=[,;\t ]|$)", re.MULTILINE)


def read_delimited(text: str, name: str, options: ReadOptions, monitor: Monitor) -> Table:
    if not text or text.isspace():
        raise InputError(f"{name} is empty.")
    skip = options.skip_rows or 0
    sample = _first_lines(islice(chain.from_iterable(line_blocks(text, monitor.quiet())), skip, None))
    written = "\n".join(sample)[:_SAMPLE_LETTERS]
    if 10 * len(re.findall("[\0-\x08\x0e-\x1a]", written)) > len(written) > 0:
        raise InputError(f"{name} does not hold text, so it is not a table. {FORMATS}")
    if re.match(r"\s*\S+( \d+:\S+){2,} *\n\S+( \d+:\S+)+", written[:2000]):
        raise InputError(f"{name} is in the sparse format of LIBSVM. {FORMATS}")
    separator = options.separator
    if separator in (None, ",") and _is_wrapped(sample):
        inner = _split(islice(chain.from_iterable(line_blocks(text, monitor.quiet())), skip, None), ";", '"')
        unwrapped = "\n" * skip + "\n".join(";".join(cells).rstrip(";") for _, cells in inner)
        table = read_delimited(unwrapped, name, options, monitor)
        return replace(table, notes=("Each line was saved as one cell, and is split again.", *table.notes))
    if hint := re.match(r'"?sep=(.)"?[,;]*$', written, re.MULTILINE):  # a line meant for Excel
        separator, skip = separator or hint[1], skip + 1
    quote = (
        "'" if 2 * len(_SINGLY_QUOTED.findall(written)) > max(written.count('"'), len(sample) / 2) else '"'
    )
    if separator is None and _is_one_column(sample):
        separator = "\t"
    elif separator is None:
        separator = max(SEPARATORS, key=lambda mark: _merit(sample, mark, quote, monitor))
    elif len(separator) != 1 or separator in "\"'\r\n":
        raise InputError(f"The separator must be one character, or one of {', '.join(SEPARATORS.values())}.")

    grid = Grid(name, options, separator, monitor.part(0.6, 1))
    called = f"{SEPARATORS[separator]}s" if separator in SEPARATORS else f"'{separator}'"
    if separator in written or (separator == SPACES and "\t" in written):
        grid.remarks.notes.append(f"Cells are separated by {called}.")
    lines = islice(chain.from_iterable(line_blocks(text, monitor.part(0, 0.6))), skip, None)
    layout, rows = grid.start(_split(lines, separator, quote, skip + 1))
    if not options.transpose:
        _check_length(text, layout, grid)
    # After semicolons, 1.234 may be a thousand, which only the careful way notices.
    plain = separator != ";" and options.decimal != "," and not options.transpose
    if plain and "date" not in dict(options.kinds).values():
        matrix = _plain_numbers(text, layout, replace(grid, monitor=monitor))
        if matrix is not None:
            return replace(grid, monitor=monitor.quiet()).table_of_numbers(layout, matrix)
    table = grid.table_of_rows(layout, rows)
    return (
        _digits_as_categories(table, options) if quote == "'" and not _BARE_NUMBER.search(written) else table
    )


def _check_length(text: str, layout: Layout, grid: Grid) -> None:
    """Counting lines is much quicker than reading them up to the limit."""
    lines = 1 - layout.first_line
    for start in range(0, len(text), BLOCK):
        grid.monitor.check()
        lines += text.count("\n", start, start + BLOCK)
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


def _split(lines: Iterable[str], separator: str, quote: str, first_line: int = 1) -> Iterator[Row]:
    latest = ""

    def fed() -> Iterator[str]:
        nonlocal latest
        for line in lines:
            latest = line.replace("\t", " ").strip() if separator == SPACES else line
            yield latest + "\n"

    reader = csv.reader(fed(), delimiter=separator, quotechar=quote, skipinitialspace=True, strict=True)
    number = first_line
    while True:
        try:
            for cells in reader:
                yield number, cells
                number = first_line + reader.line_num
            return
        except csv.Error:
            if first_line + reader.line_num > number + 1 or latest.count(quote) % 2:
                raise InputError(
                    f"Line {number} opens a quote ({quote}) that is not closed. Correct it in the file."
                ) from None
            yield number, _split_leniently(latest, separator, quote)  # as in: "Big" Joe,3
            number += 1


def _split_leniently(line: str, separator: str, quote: str) -> list[str]:
    try:
        return next(csv.reader([line], delimiter=separator, quotechar=quote, skipinitialspace=True))
    except csv.Error:  # a cell beyond the csv module's limit
        return line.split(separator)


def _merit(lines: list[str], separator: str, quote: str, monitor: Monitor) -> float:
    """How many rows this separator splits into equally many clean cells, less those that it leaves ragged."""
    monitor.check()
    if not any(separator in line or (separator == SPACES and "\t" in line) for line in lines):
        return 0.0 if separator == "," else -len(lines)
    try:
        rows = list(_split(lines, separator, quote))
    except InputError:  # the sample may end inside a quote
        rows = [(at, _split_leniently(line, separator, quote)) for at, line in enumerate(lines)]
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


def _is_one_column(lines: list[str]) -> bool:
    """A name over numbers, only some of which have a comma."""
    name, *cells = filled(lines) or [""]
    return "," not in name and {"," in cell for cell in cells} == {True, False} and all(map(is_number, cells))


def _block_of_numbers(lines: list[str], delimiter: str | None, width: int) -> Array | None:
    if width > 100 and delimiter and (pixels := pixel_rows(lines, delimiter, width)) is not None:
        return pixels
    joined = "".join(lines)
    whole = not any(letter in joined for letter in ".eEnN")  # integers are read twice as fast
    try:
        part = np.loadtxt(lines, np.int64 if whole else float, comments=None, delimiter=delimiter, ndmin=2)
    except ValueError:
        return None
    if part.shape[1] != width or not np.isfinite(part).all():
        return None
    return part.astype(np.uint8 if whole and 0 <= part.min() <= part.max() <= 255 else float)


def _plain_numbers(text: str, layout: Layout, grid: Grid) -> Array | None:
    """(rows, columns), in uint8 if that holds it; None unless every cell of the data is a plain number."""
    width, skip = len(layout.header), layout.first_line - 1
    delimiter = None if grid.separator == SPACES else grid.separator
    parts: list[Array] = []
    rows = seen = blank = 0
    for block in line_blocks(text, grid.monitor):
        lines, skip = block[skip:], max(0, skip - len(block))
        if written := next(
            (len(lines) - back for back, line in enumerate(reversed(lines)) if line.strip()), 0
        ):
            if (part := _block_of_numbers(lines[:written], delimiter, width)) is None:
                return None
            parts.append(part)
            rows += len(part)
            blank = seen + written - rows
            check_size(grid.name, rows, width)
        seen += len(lines)
    if not parts:
        return None
    grid.count_blank(blank)
    small = width > 100 and all(part.dtype == np.uint8 for part in parts)
    matrix = np.empty((rows, width), np.uint8 if small else float)
    while parts:  # from the end, so that each part is freed as soon as it is copied
        grid.monitor.check()
        part = parts.pop()
        matrix[rows - len(part) : rows] = part
        rows -= len(part)
    return matrix
