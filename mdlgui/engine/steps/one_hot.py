"""One-hot encoding: a category becomes a column of 0 and 1 for each level that the training rows have.

Any other level is 0 in all of them, as with scikit-learn's OneHotEncoder(handle_unknown="ignore").
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.parameters import Params
from mdlgui.engine.base.storable import storable
from mdlgui.engine.data.dataset import Dataset
from mdlgui.engine.data.prepared import CompactRows
from mdlgui.engine.steps.columns import Columns
from mdlgui.engine.steps.impute import level_counts
from mdlgui.engine.steps.step import Step, TrainingRows


@storable("one-hot")
@dataclass(frozen=True, eq=False)
class OneHotEncoding(Step):
    """New column j is old column `source[j]` if `level[j]` is -1, and else is 1 where that equals it."""

    title = "one-hot encoding"
    source: Array
    level: Array

    @classmethod
    def wanted(cls, params: Params, data: Dataset) -> bool:
        return any(item.levels or item.form == "date" for item in data.inputs)

    @classmethod
    def learn(cls, rows: TrainingRows) -> "OneHotEncoding":
        levels = [np.array([-1])] * len(rows.columns)
        for column in np.flatnonzero(rows.columns.categorical):
            counts = level_counts(rows.x[:, column])
            levels[column] = np.flatnonzero(counts) if counts.any() else np.array([0])
        source = np.repeat(np.arange(len(levels)), [len(seen) for seen in levels])
        return OneHotEncoding(source, np.concatenate(levels))

    def transform(self, x: Array) -> Array:
        return self.compact(x).expanded()

    def compact(self, x: Array) -> CompactRows:
        """The same rows, saying only where each category's 1 is."""
        levels = np.empty((len(x), len(self._spans)), np.intp)
        for category, (start, stop) in enumerate(self._spans):
            given, known = x[:, self.source[start]], self.level[start:stop]
            nearest = np.minimum(np.searchsorted(known, given), len(known) - 1)
            levels[:, category] = np.where(known[nearest] == given, nearest, -1)
        return CompactRows(x.take(self.source[self.level < 0], axis=1), levels, self._spans)

    @cached_property
    def _spans(self) -> tuple[tuple[int, int], ...]:
        """The (start, stop) new columns of each category."""
        categories = np.unique(self.source[self.level >= 0])
        starts, stops = (np.searchsorted(self.source, categories, side) for side in ("left", "right"))
        return tuple(zip(starts.tolist(), stops.tolist(), strict=True))

    def describe(self, before: Columns) -> Columns:
        return replace(before.take(self.source), level=self.level)
