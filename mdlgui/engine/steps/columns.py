"""What each column of a matrix stands for, at some point on the way from the table to the model."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.data.dataset import Input


@dataclass(frozen=True, eq=False)
class Columns:
    """Each column shows one of the `quantities`: the table's own inputs, or what a step has made of them.

    Every array has one entry for each column. Column j shows the quantity `source[j]`. If `level[j]` is -1
    it holds (value − offset[j]) / spread[j]; otherwise it is 1 where the category equals `level[j]`.
    It comes from the table's input `origin[j]`, or from several if that is -1. Equal origins are adjacent.
    """

    quantities: tuple[Input, ...]
    source: Array
    level: Array
    offset: Array
    spread: Array
    origin: Array
    derived: bool = False  # the quantities are no longer the table's inputs

    @staticmethod
    def of(inputs: tuple[Input, ...]) -> "Columns":
        """One for each input, as in a Dataset."""
        each = np.arange(len(inputs))
        return Columns(inputs, each, np.full(len(each), -1), np.zeros(len(each)), np.ones(len(each)), each)

    @staticmethod
    def made(quantities: Iterable[Input], origin: Array) -> "Columns":
        """One for each of the new quantities that a step has made."""
        return replace(Columns.of(tuple(quantities)), origin=origin, derived=True)

    def __len__(self) -> int:
        return len(self.source)

    def take(self, wanted: Array) -> "Columns":
        arrays = (self.source, self.level, self.offset, self.spread, self.origin)
        source, level, offset, spread, origin = (array[wanted] for array in arrays)
        return Columns(self.quantities, source, level, offset, spread, origin, self.derived)

    @cached_property
    def categorical(self) -> Array:
        """(columns,) bool: those that show a category, by its index or by one of its levels."""
        flags: Array = np.array([bool(item.levels) for item in self.quantities])[self.source]
        return flags

    @cached_property
    def is_word(self) -> Array:
        """(columns,) bool: those that say whether a text has a word."""
        flags: Array = np.array([item.form == "word" for item in self.quantities])[self.source]
        return flags

    @cached_property
    def words(self) -> tuple[tuple[int, int], ...]:
        """The (start, stop) columns of each text's words. Its length stands before them."""
        edges = np.flatnonzero(np.diff(self.is_word, prepend=False, append=False)).tolist()
        return tuple(zip(edges[::2], edges[1::2], strict=True))

    @cached_property
    def names(self) -> list[str]:
        shown = (self.quantities[source] for source in self.source)
        return [
            item.name + (f" = {item.levels[level]}" if level >= 0 else "")
            for item, level in zip(shown, self.level, strict=True)
        ]

    @cached_property
    def one_hot(self) -> tuple[tuple[int, int], ...]:
        """The (start, stop) columns of each category."""
        if not (is_level := self.level >= 0).any():
            return ()
        spans = (np.flatnonzero(self.source == source) for source in np.unique(self.source[is_level]))
        return tuple((int(span[0]), int(span[-1]) + 1) for span in spans)
