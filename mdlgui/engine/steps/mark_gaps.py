"""Marking gaps, where being missing says something: a test that was never run, a question left blank.

A number gets a second column, of 1 where it is missing, as with scikit-learn's MissingIndicator. In a
category a gap becomes one more level. Only the inputs that are `marked` are changed.
"""

from dataclasses import dataclass, replace

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.parameters import Params
from mdlgui.engine.base.storable import storable
from mdlgui.engine.data.dataset import Dataset, Input
from mdlgui.engine.steps.columns import Columns
from mdlgui.engine.steps.step import Step, TrainingRows

BLANK = "(blank)"


@storable("mark-gaps")
@dataclass(frozen=True, eq=False)
class MarkGaps(Step):
    """New column j is old column `source[j]`, or its mark if `is_mark[j]`. Its gaps become `blank[j]`."""

    title = "marking gaps"
    source: Array
    is_mark: Array
    blank: Array

    @classmethod
    def wanted(cls, params: Params, data: Dataset) -> bool:
        return any(item.marked for item in data.inputs)

    @classmethod
    def learn(cls, rows: TrainingRows) -> "MarkGaps":
        items = [rows.columns.quantities[source] for source in rows.columns.source]
        copies = [2 if item.marked and not item.levels else 1 for item in items]
        source = np.repeat(np.arange(len(items)), copies)
        blank = np.array([len(item.levels) if item.marked and item.levels else np.nan for item in items])
        return MarkGaps(source, np.diff(source, prepend=-1) == 0, blank[source])

    def transform(self, x: Array) -> Array:
        x = x.take(self.source, axis=1)
        gaps = np.isnan(x)
        return np.where(self.is_mark, gaps, np.where(gaps, self.blank, x))

    def describe(self, before: Columns) -> Columns:
        quantities = []
        for source, is_mark in zip(before.source[self.source], self.is_mark, strict=True):
            item = before.quantities[source]
            if is_mark:
                item = Input(f"{item.name} is missing")
            elif item.marked and item.levels:
                item = replace(item, levels=(*item.levels, BLANK))
            quantities.append(item)
        return Columns.made(quantities, before.origin[self.source])
