"""Storable values as a list of JSON entries and a list of arrays.

An entry refers only to earlier entries, and the last is the project. Whatever is shared has one entry.

    {"type": "experiment", "fields": {...}}    a value of the class marked @storable("experiment")
    {"array": "float64", "shape": [30, 1]}     the next bytes of arrays.bin: little-endian, row by row
    {"tuple": [...]}                           a tuple that may be shared
    {"recipe": "rows", "from": [...]}          a value that is made again on opening: see `recipes.py`

Inside an entry, {"ref": 7} is entry 7 (counted from 0), a list is a tuple, {"dict": [[key, value], ...]} is
a dictionary, and {"float": "nan"}, "inf" or "-inf" is a number that JSON lacks.
"""

import hashlib
import math
from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from typing import Any, NamedTuple

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.monitor import Monitor
from mdlgui.engine.base.storable import NOT_STORED, STORABLE

NUMERIC_KINDS = "biuf"
INLINE_ITEMS = 8  # a longer tuple gets an entry, so that it can be shared
COMPARED_FROM = 1 << 16  # bytes; pinned runs hold equal copies of the same large inputs


class Recipe(NamedTuple):
    """How to make `value` again from other values, in place of storing it."""

    value: object
    name: str
    ingredients: tuple[object, ...]


class Packer:
    """An entry refers only to earlier ones, and whatever is shared has a single entry."""

    def __init__(self, recipes: Mapping[int, Recipe], monitor: Monitor) -> None:
        self.entries: list[dict[str, Any]] = []
        self.arrays: list[Array] = []
        self._recipes, self._monitor = recipes, monitor
        self._tags = {cls: tag for tag, cls in STORABLE.items()}
        self._places: dict[object, int] = {}

    def pack(self, value: Any) -> Any:
        if isinstance(value, np.generic):
            value = value.item()
        if isinstance(value, float) and not math.isfinite(value):
            return {"float": repr(value)}
        if value is None or isinstance(value, int | float | str):
            return value
        if isinstance(value, tuple) and len(value) <= INLINE_ITEMS and not any(map(is_dataclass, value)):
            return [self.pack(item) for item in value]
        if isinstance(value, dict):
            return {"dict": [[self.pack(key), self.pack(item)] for key, item in value.items()]}
        if id(value) not in self._places:
            self._monitor.check()
            self._places[id(value)] = self._place(value)
        return {"ref": self._places[id(value)]}

    def _place(self, value: Any) -> int:
        if recipe := self._recipes.get(id(value)):
            return self._add({"recipe": recipe.name, "from": list(map(self.pack, recipe.ingredients))})
        if isinstance(value, np.ndarray) and value.dtype.kind in NUMERIC_KINDS:
            return self._array(np.asarray(value, value.dtype.newbyteorder("<"), order="C"))
        if isinstance(value, tuple):
            return self._add({"tuple": [self.pack(item) for item in value]})
        if type(value) not in self._tags:
            raise TypeError(f"{type(value).__qualname__} is not storable")
        stored = [item.name for item in fields(value) if item.init and item.metadata != NOT_STORED]
        packed = {name: self.pack(getattr(value, name)) for name in stored}
        return self._add({"type": self._tags[type(value)], "fields": packed})

    def _array(self, array: Array) -> int:
        content = hashlib.sha256(array.data).digest() if array.nbytes >= COMPARED_FROM else len(self.arrays)
        key = (array.dtype.name, array.shape, content)
        if key not in self._places:
            self.arrays.append(array)
            self._places[key] = self._add({"array": array.dtype.name, "shape": array.shape})
        return self._places[key]

    def _add(self, entry: dict[str, Any]) -> int:
        self.entries.append(entry)
        return len(self.entries) - 1
