"""Rebuilding values from a project's entries. Only storable types are made, and each field is checked."""

import math
from collections.abc import Callable
from dataclasses import fields, replace
from functools import cache
from types import UnionType
from typing import IO, Any, Literal, Union, get_args, get_origin, get_type_hints

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.monitor import Monitor
from mdlgui.engine.base.storable import STORABLE
from mdlgui.engine.experiment import DataRef
from mdlgui.engine.fitting.model import Model
from mdlgui.engine.run.candidates import Candidate
from mdlgui.files.project.packing import NUMERIC_KINDS
from mdlgui.files.project.recipes import rebuild

BLOCK = 1 << 20


class Unknown(Exception):
    """A type or a field that this version of the program does not have."""


def unpack(entries: list[dict[str, Any]], arrays: IO[bytes], size: int, monitor: Monitor) -> Any:
    """The last entry's value. `arrays` holds `size` bytes: every array's, in order."""
    declared = (math.prod(e["shape"]) * np.dtype(e["array"]).itemsize for e in entries if "array" in e)
    if sum(declared) != size:
        raise ValueError("its arrays do not have the stated size")
    values: list[Any] = []
    for entry in entries:
        monitor.check()
        if "array" in entry:
            values.append(_read_array(entry, arrays, size, monitor))
        elif "tuple" in entry:
            values.append(_value(entry["tuple"], values))
        elif "recipe" in entry:
            values.append(rebuild(entry["recipe"], _value(entry["from"], values), monitor.quiet()))
        else:
            given = {name: _value(packed, values) for name, packed in entry["fields"].items()}
            values.append(
                _build(*entry["convert"](given)) if "convert" in entry else _build(entry["type"], given)
            )
    return values[-1]


def _read_array(entry: dict[str, Any], source: IO[bytes], size: int, monitor: Monitor) -> Array:
    dtype = np.dtype(entry["array"]).newbyteorder("<")
    if dtype.kind not in NUMERIC_KINDS:
        raise ValueError("an array holds something other than numbers")
    array = np.empty(entry["shape"], dtype.name)
    raw = array.reshape(-1).view(np.uint8).data
    for start in range(0, len(raw), BLOCK):
        monitor.advance(source.tell() / size, "opening the project")
        raw[start : start + BLOCK] = source.read(min(BLOCK, len(raw) - start))
    return array


def _value(packed: Any, values: list[Any]) -> Any:
    if isinstance(packed, list):
        return tuple(_value(item, values) for item in packed)
    if not isinstance(packed, dict):
        return packed
    if "ref" in packed:
        return values[packed["ref"]]
    return float(packed["float"]) if "float" in packed else dict(_value(packed["dict"], values))


def _build(tag: str, given: dict[str, Any]) -> Any:
    if tag not in STORABLE:
        raise Unknown(tag)
    tests = _field_tests(tag)
    for name, value in given.items():
        if name not in tests:
            raise Unknown(f"{tag}.{name}")
        if not tests[name](value):
            raise ValueError(f"{tag}.{name} holds the wrong kind of value")
    built = STORABLE[tag](**given)
    if isinstance(built, DataRef):
        return replace(built, picked=False)
    return built.completed() if isinstance(built, Candidate) else built


@cache
def _field_tests(tag: str) -> dict[str, Callable[[Any], bool]]:
    hints = get_type_hints(STORABLE[tag])
    return {item.name: _test_for(hints[item.name]) for item in fields(STORABLE[tag])}


def _test_for(hint: Any) -> Callable[[Any], bool]:
    """Whether a value is of the annotated type."""
    origin, arguments = get_origin(hint), get_args(hint)
    if hint is Any:
        return lambda value: True
    if hint is Model:
        return lambda value: hasattr(value, "outputs")
    if hint == Array:
        return lambda value: isinstance(value, np.ndarray)
    if origin is None:
        return lambda value: isinstance(value, int | float if hint is float else hint)
    if origin is Literal:
        return lambda value: value in arguments
    parts = [_test_for(argument) for argument in arguments if argument is not ...]
    if origin in (Union, UnionType):
        return lambda value: any(part(value) for part in parts)
    if origin is dict:
        return lambda v: isinstance(v, dict) and all(map(parts[0], v)) and all(map(parts[1], v.values()))
    if origin is not tuple:
        raise TypeError(f"{hint} is not storable")
    if ... in arguments:
        return lambda value: isinstance(value, tuple) and all(map(parts[0], value))
    return lambda value: (
        isinstance(value, tuple)
        and len(value) == len(parts)
        and all(part(item) for part, item in zip(parts, value, strict=True))
    )
