"""JSON records: a list of objects, an object that holds such a list, or one object on each line."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from typing import Any

from mdlgui.engine.base.errors import InputError
from mdlgui.engine.base.monitor import Monitor
from mdlgui.engine.data.table import Table
from mdlgui.engine.experiment import ReadOptions
from mdlgui.files.reading.grid import Grid
from mdlgui.files.reading.limits import check_size
from mdlgui.files.reading.text import Text

MOST_CHARACTERS = 200_000_000  # the whole text is parsed at once, and then takes ten times its size
_START = re.compile(r'\s*(\[\s*)?\{\s*"')
_SPACE = re.compile(r"\s*")


def is_json(text: Text) -> bool:
    return _START.match("".join(block[:1000] for block in text.blocks[:2])) is not None


def read_records(text: Text, name: str, options: ReadOptions, monitor: Monitor) -> Table:
    """A record's keys name the columns. An object inside it gives columns such as address.city."""
    if sum(map(len, text.blocks)) > MOST_CHARACTERS:
        raise InputError(
            f"{name} has more than {MOST_CHARACTERS:,} characters, the limit for JSON. Save it as CSV."
        )
    try:
        records = [dict(_cells(record)) for record in _records("\n".join(text.blocks), name, monitor)]
    except json.JSONDecodeError as error:
        raise InputError(f"{name} is not valid JSON on line {error.lineno}: {error.msg}.") from None
    except RecursionError:
        raise InputError(f"{name} is nested too deeply to be a table.") from None
    names = list(dict.fromkeys(chain.from_iterable(records)))
    check_size(name, len(records), len(names))
    rows = chain([names], ([record.get(key, "") for key in names] for record in records))
    grid = Grid(name, replace(options, header=True, skip_rows=0), "", monitor)
    return grid.table_of_rows(*grid.start(enumerate(rows, 1)))


def _records(text: str, name: str, monitor: Monitor) -> list[dict[str, Any]]:
    def checked(record: dict[str, Any]) -> dict[str, Any]:
        monitor.check()
        return record

    # Numbers stay as they are written, so that a long identifier keeps its digits.
    decoder = json.JSONDecoder(object_hook=checked, parse_float=str, parse_int=str, parse_constant=str)
    values, text, at = [], text.rstrip(), 0
    while at < len(text):
        value, at = decoder.raw_decode(text, at + len(_SPACE.findall(text, at, at + 1000)[0]))
        values.append(value)
    if len(values) > 1:
        lists = [values]
    else:
        lists = [values[0]] if isinstance(values[0], list) else list(values[0].values())
    tables = [found for found in lists if _are_records(found)]
    if not tables and len(values) == 1 and not any(isinstance(value, list | dict) for value in lists):
        return values  # a single record
    if len(tables) != 1:
        raise InputError(
            f'{name} is JSON, but not one list of records, such as [{{"age": 31}}, {{"age": 45}}].'
        )
    return list(tables[0])


def _are_records(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(item, dict) for item in value)


def _cells(record: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, str]]:
    for key, value in record.items():
        if isinstance(value, dict):
            yield from _cells(value, f"{prefix}{key}.")
        else:
            items = value if isinstance(value, list) else [value]
            text = "; ".join(str(item) for item in items if item is not None)
            # JSON can spell half of a character, which no file could be written with.
            yield (prefix + key).encode(errors="replace").decode(), text.encode(errors="replace").decode()
