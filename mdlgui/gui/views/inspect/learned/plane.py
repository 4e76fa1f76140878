"""A model's own columns as the axes of a chart, with the training rows on it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.data.dataset import Dataset
from mdlgui.engine.steps.preparation import Preparation
from mdlgui.gui.charts.bars import histogram
from mdlgui.gui.charts.fit import dots
from mdlgui.gui.plotting.chart import SYMBOLS, Axis, Mark, thinned

BINS = 36


@dataclass(frozen=True, eq=False)
class DrawnRows:
    """The training rows, or a sample of them if they are many, as the model sees them."""

    data: Dataset
    preparation: Preparation

    @cached_property
    def rows(self) -> Array:
        return thinned(self.data.rows)

    @cached_property
    def x(self) -> Array:
        """(rows, prepared columns)."""
        return self.preparation.transform(self.data.x[self.rows]).astype(float)

    @cached_property
    def y(self) -> Array:
        return self.data.y[self.rows]

    @cached_property
    def names(self) -> list[str]:
        return self.preparation.columns.names

    @cached_property
    def numeric(self) -> list[int]:
        """The prepared columns that are not a category's."""
        return [int(column) for column in np.flatnonzero(self.preparation.columns.level < 0)]

    def unscaled(self, values: Array, columns: int | list[int]) -> Array:
        """Prepared values of these columns, in the file's own units."""
        found: Array = (
            values * self.preparation.columns.spread[columns] + self.preparation.columns.offset[columns]
        )
        return found

    def span(self, column: int) -> Array:
        """The two ends of an axis that holds the column's prepared values."""
        low, high = self.x[:, column].min(), self.x[:, column].max()
        margin = 0.08 * ((high - low) or 1)
        return np.array([low - margin, high + margin])

    def axis(self, column: int) -> Axis:
        low, high = self.unscaled(self.span(column), column).tolist()
        return Axis(self.names[column], limits=(low, high))

    def class_dots(self, positions: Array) -> list[Mark]:
        """The rows at these (rows, 2) places, with a colour and a symbol for each class."""
        marks: list[Mark] = []
        for label in np.unique(self.y).tolist():
            across, up = positions[self.y == label].T
            name, symbol = self.data.classes[label], SYMBOLS[label % len(SYMBOLS)]
            marks.append(dots(across, up, label, name, self.data.rows, symbol))
        return marks

    def class_histograms(self, values: Array, labels: list[int]) -> list[Mark]:
        """How the (rows,) values fall in each of these classes."""
        edges = np.histogram_bin_edges(values[np.isin(self.y, labels)], BINS)
        marks: list[Mark] = []
        for label in labels:
            counts = np.histogram(values[self.y == label], edges)[0]
            marks += histogram(edges, counts, label, self.data.classes[label])
        return marks
