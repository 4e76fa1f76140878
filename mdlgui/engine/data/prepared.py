"""Training rows after the preprocessing, as the rankings of inputs and the model families take them."""

from dataclasses import dataclass, field

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.monitor import SILENT, Monitor


@dataclass(frozen=True, eq=False)
class PreparedRows:
    """`x` is (rows, prepared columns), C-ordered, with no gaps; float32 for images.

    `y` holds numbers if `classes` is 0, else class indices; a class may be absent, and is then never
    predicted. `one_hot` gives the (start, stop) columns of each category, and `words` those of each text.
    """

    x: Array
    y: Array
    classes: int = 0
    seed: int = 0
    monitor: Monitor = SILENT
    one_hot: tuple[tuple[int, int], ...] = ()
    words: tuple[tuple[int, int], ...] = field(default=(), kw_only=True)


@dataclass(frozen=True, eq=False)
class CompactRows:
    """Prepared rows that say where each category's 1 is, in place of all its 0/1 columns.

    `numbers` is (rows, the other columns). `levels` is (rows, categories): the place of the 1 among that
    category's columns, or -1 for a level that the training rows lack.
    """

    numbers: Array
    levels: Array
    one_hot: tuple[tuple[int, int], ...] = ()

    @staticmethod
    def of(x: Array, one_hot: tuple[tuple[int, int], ...]) -> "CompactRows":
        """From (rows, prepared columns)."""
        levels = np.empty((len(x), len(one_hot)), np.intp)
        for position, (start, stop) in enumerate(one_hot):
            columns = x[:, start:stop]
            levels[:, position] = np.where(columns.any(axis=1), columns.argmax(axis=1), -1)
        numbers = x.compress(numeric_columns(x.shape[1], one_hot), axis=1) if one_hot else x
        return CompactRows(numbers, levels, one_hot)

    @property
    def numeric(self) -> Array:
        """(prepared columns,) bool: those in `numbers`."""
        columns = self.numbers.shape[1] + sum(stop - start for start, stop in self.one_hot)
        return numeric_columns(columns, self.one_hot)

    def expanded(self) -> Array:
        """(rows, prepared columns)."""
        if not self.one_hot:
            return self.numbers
        numeric = self.numeric
        x = np.zeros((len(self.numbers), len(numeric)), self.numbers.dtype)
        x[:, numeric] = self.numbers
        for levels, (start, _) in zip(self.levels.T, self.one_hot, strict=True):
            rows = np.flatnonzero(levels >= 0)
            x[rows, start + levels[rows]] = 1
        return x


def numeric_columns(columns: int, one_hot: tuple[tuple[int, int], ...]) -> Array:
    """(columns,) bool: those that are no level of a category."""
    numeric = np.ones(columns, bool)
    for start, stop in one_hot:
        numeric[start:stop] = False
    return numeric
