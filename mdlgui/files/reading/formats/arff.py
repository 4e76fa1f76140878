"""ARFF, the format of Weka: declared attributes, then dense or sparse rows."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime

from mdlgui.engine.base.errors import InputError
from mdlgui.engine.base.monitor import Monitor
from mdlgui.engine.data.table import Column, Kind, Table
from mdlgui.engine.experiment import ReadOptions
from mdlgui.files.reading import dates, limits
from mdlgui.files.reading.cells import Row, collect, tidy
from mdlgui.files.reading.columns import ColumnReader, chosen_kinds, column_names
from mdlgui.files.reading.images import as_images
from mdlgui.files.reading.remarks import Remarks, counted, quoted
from mdlgui.files.reading.text import Text

_QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_START = re.compile(r"(?:\s*+%[^\n]*+)*+\s*+(?:(@relation|@attribute)\b|\S)", re.IGNORECASE)
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]+)\s*(.*)", re.IGNORECASE)
_BEFORE_COMMENT = re.compile(rf"(?:(?<![^\s,{{])(?:{_QUOTED})|[^%])*")
_BETWEEN_COMMAS = re.compile(rf"\s*({_QUOTED}|[^,]*?)\s*,")
_BETWEEN_SPACES = re.compile(rf"{_QUOTED}|[^\s,]+")
_SPARSE_ENTRY = re.compile(rf"\s*(\d{{1,9}})\s+({_QUOTED}|[^,]+?)\s*,")
_WEIGHT = re.compile(r"(?:,\s*|(?<=[\s}]))\{\s*[\d.eE+\-]+\s*\}$")
_WHOLE_WEIGHT = re.compile(r"\{\s*(\d{1,18})(?:\.0*)?\s*\}")
_JAVA_DATE = {
    "yyyy": "%Y",
    "yy": "%y",
    "MMMM": "%B",
    "MMM": "%b",
    "MM": "%m",
    "M": "%m",
    "dd": "%d",
    "d": "%d",
}
_JAVA_DATE |= {"HH": "%H", "H": "%H", "hh": "%I", "h": "%I", "mm": "%M", "ss": "%S", "SSS": "%f", "a": "%p"}
_JAVA_DATE |= {"Z": "%z", "X": "%z", "XXX": "%z", "EEE": "%a"}


@dataclass(frozen=True)
class _Attribute:
    name: str
    kind: Kind
    levels: tuple[str, ...] = ()
    date_format: str = ""

    @property
    def omitted(self) -> str:
        """The value of a cell that a sparse row leaves out."""
        return "0" if self.kind == "numeric" else self.levels[0] if self.levels else ""


def is_arff(text: Text) -> bool:
    starts = (_START.match(block) for block in text.blocks)
    return next((found[1] is not None for found in starts if found), False)


def read_arff(text: Text, name: str, options: ReadOptions, monitor: Monitor) -> Table:
    remarks = Remarks(["The columns and their kinds are as the ARFF header declares."])
    lines = _statements(text, name, monitor.part(0, 0.6))
    attributes = _read_header(lines, name)
    # A file to predict keeps one row for each line, and an older code the rows that it was made from.
    weighs = not (options.every_row or options.words_as_written)
    cells = collect(_read_rows(lines, attributes, name, remarks, weighs), len(attributes), name, monitor)
    names = column_names([attribute.name for attribute in attributes], remarks)
    kinds = chosen_kinds(names, options, remarks)
    reader = ColumnReader(options, cells.lines, remarks, monitor)
    columns: list[Column] = []
    for title, attribute, chunks in zip(names, attributes, cells.columns, strict=True):
        monitor.advance(0.6 + 0.4 * len(columns) / len(names))
        columns.append(_read_column(reader, title, attribute, chunks, kinds.get(title, attribute.kind)))
        chunks.clear()
    table = Table(name, tuple(columns))
    return remarks.attach(as_images(table, None, monitor) or table)


def _statements(text: Text, name: str, monitor: Monitor) -> Iterator[tuple[int, str]]:
    """The numbered lines, without comments and blank ones."""
    for number, line in enumerate(text.lines(monitor), 1):
        if len(line) > limits.MAX_CELL_CHARACTERS < max(map(len, line.split(","))):
            raise limits.too_long_a_cell(name, number)
        if "%" in line and (before := _BEFORE_COMMENT.match(line)):
            line = before[0]
        if line := line.strip():
            yield number, line


def _unquote(token: str) -> str:
    """An unquoted '?' is the missing value, which becomes an empty cell."""
    if len(token) < 2 or token[0] not in "'\"" or token[-1] != token[0]:
        return "" if token == "?" else token
    return re.sub(r"\\(.)", lambda found: " " if found[1] in "nrt" else found[1], token[1:-1])


def _read_header(lines: Iterator[tuple[int, str]], name: str) -> list[_Attribute]:
    attributes: list[_Attribute] = []
    for number, line in lines:
        if line.lower() == "@data" and attributes:
            return attributes
        if declared := _ATTRIBUTE.fullmatch(line):
            written = declared[2]
            while written.startswith("{") and not written.endswith("}") and (more := next(lines, None)):
                written += " " + more[1]
            attributes.append(_attribute(_unquote(declared[1]), written, f"Line {number} of {name}"))
        elif not line.lower().startswith(("@relation", "@input", "@output")):  # the last two are KEEL's
            raise InputError(
                f"Line {number} of {name} should be an @attribute or @data, but is {quoted(line)}."
            )
    raise InputError(f"{name} has no @data line, so it has no rows.")


def _attribute(name: str, written: str, where: str) -> _Attribute:
    written = _WEIGHT.sub("", written).rstrip()  # an attribute's weight, as in numeric {0.5}
    if written.startswith("{") and written.endswith("}"):
        # Weka takes spaces as separators too, but beside commas they are more likely part of a value.
        listed = written[1:-1]
        if "," in re.sub(_QUOTED, "", listed):
            levels = _BETWEEN_COMMAS.findall(listed + ",")
        else:
            levels = _BETWEEN_SPACES.findall(listed)
        return _Attribute(name, "categorical", tuple(map(_unquote, levels)))
    if re.fullmatch(r"(numeric|real|integer)\s*([\[({].*)?", written, re.IGNORECASE):
        return _Attribute(name, "numeric")
    if written.lower() == "string":
        return _Attribute(name, "text")
    if dated := re.fullmatch(r"date\b\s*(.*)", written, re.IGNORECASE):
        return _Attribute(name, "date", date_format=_unquote(dated[1]))
    raise InputError(
        f"{where} gives '{name}' the type {quoted(written)}. The types that can be read are numeric, real, "
        "integer, string, date and a list in braces. A name with spaces needs quotes."
    )


def _read_rows(
    lines: Iterator[tuple[int, str]], attributes: list[_Attribute], name: str, remarks: Remarks, weighs: bool
) -> Iterator[Row]:
    """If it `weighs`, a row of weight 3 is read three times."""
    width, rows, repeated, unused = len(attributes), 0, 0, 0
    omitted = [attribute.omitted for attribute in attributes]
    for number, line in lines:
        times = 1
        if line.endswith("}") and (weight := _WEIGHT.search(line)):
            line = line[: weight.start()].rstrip()
            if weighs and (whole := _WHOLE_WEIGHT.search(weight[0])):
                times, repeated = int(whole[1]), repeated + 1
                limits.check_size(name, rows + times, width)
            else:
                unused += 1
        cells = _sparse_row(line, omitted) if line.startswith("{") else _dense_row(line, width)
        if len(cells) != width:
            raise InputError(
                f"Line {number} of {name} does not have one value for each of the {width} attributes: "
                f"{quoted(line)}. Correct it in the file; a missing value is written '?'."
            )
        rows += times
        yield from ((number, cells.copy()) for _ in range(times))
    if repeated:
        remarks.warn(f"The weights of {counted(repeated, 'row')} are counts: each is read that many times.")
    if unused:
        remarks.warn(f"The weights of {counted(unused, 'row')} are not used: each counts once.")


def _dense_row(line: str, width: int) -> list[str]:
    if "'" in line or '"' in line or "?" in line:
        cells = [_unquote(token) for token in _BETWEEN_COMMAS.findall(line + ",")]
    else:
        cells = line.split(",")
    # Weka also takes spaces as separators, and passes over a doubled or final comma.
    return cells if len(cells) == width else [_unquote(token) for token in _BETWEEN_SPACES.findall(line)]


def _sparse_row(line: str, omitted: list[str]) -> list[str]:
    """No cells if the row is malformed."""
    cells, entries, at = omitted.copy(), line[1:-1].strip().removesuffix(",") + ",", 0
    while entry := _SPARSE_ENTRY.match(entries, at):
        if int(entry[1]) >= len(cells):
            return []
        cells[int(entry[1])], at = _unquote(entry[2]), entry.end()
    return cells if line.endswith("}") and entries[at:] in ("", ",") else []


def _read_column(
    reader: ColumnReader, name: str, attribute: _Attribute, chunks: list[str], kind: Kind
) -> Column:
    if (
        kind != "date"
        and "numeric" in (kind, attribute.kind)
        and (found := reader.numbers(name, chunks, ".", kind))
    ):
        return found
    column = reader.words(name, chunks, kind, frozenset())
    if kind == "date":
        pattern = re.sub(
            r"'([^']*)'|([A-Za-z])\2*",
            lambda part: part[1] or _JAVA_DATE.get(part[0], part[0]),
            attribute.date_format,
        )
        try:
            if not pattern:
                return reader.dated(column, dates.NOTATIONS["ISO"])
            return reader.dated(column, lambda cell: dates.days(datetime.strptime(cell, pattern)))
        except (ValueError, re.error):
            raise InputError(
                f"Column '{name}' has a date that is not written as {attribute.date_format or 'yyyy-MM-dd'}. "
                "Correct it, or read the column as text.",
                option="--kind",
            ) from None
    declared = {tidy(part) for level in attribute.levels for part in (level, *level.split())}
    if declared and (undeclared := set(column.levels) - declared):
        reader.remarks.warn(
            f"Column '{name}' holds {quoted(min(undeclared))}, which its @attribute line does not list. "
            "It counts as a category of its own.",
            name,
        )
    return column
