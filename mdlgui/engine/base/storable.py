"""The list of value types that a project file may hold.

A project stores frozen dataclasses field by field, under a tag. Only types marked here can be rebuilt,
so opening a file never runs code from it. Tags and field names are part of the file format: a new
field needs a default, and a renamed one needs a migration.

Fields may hold None, bool, int, float, str, numeric arrays, tuples, dicts with str or int keys, and
other storable values.
"""

from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")

STORABLE: dict[str, type] = {}
NOT_STORED = {"stored": False}  # the metadata of a field that is left out of the file


def storable(tag: str) -> Callable[[type[T]], type[T]]:
    def register(cls: type[T]) -> type[T]:
        if STORABLE.setdefault(tag, cls) is not cls:
            raise TypeError(f"two types share the tag {tag!r}")
        return cls

    return register
