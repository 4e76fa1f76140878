"""Filling gaps with the training rows' mean, or their commonest category: scikit-learn's SimpleImputer."""

from dataclasses import dataclass

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.parameters import Params
from mdlgui.engine.base.storable import storable
from mdlgui.engine.data.dataset import Dataset
from mdlgui.engine.steps.columns import Columns
from mdlgui.engine.steps.step import Step, TrainingRows


@storable("impute")
@dataclass(frozen=True, eq=False)
class Impute(Step):
    """`fill` is (columns,)."""

    title = "imputing"
    fill: Array

    @classmethod
    def wanted(cls, params: Params, data: Dataset) -> bool:
        """Always, since new rows may have gaps where the training rows had none."""
        return True

    @classmethod
    def learn(cls, rows: TrainingRows) -> "Impute":
        x = rows.x
        if x.dtype == np.uint8:  # images have no gaps
            return Impute(np.zeros(x.shape[1]))
        fill = x.mean(axis=0)
        if np.isnan(fill).any():
            fill = np.nansum(x, axis=0) / np.maximum((~np.isnan(x)).sum(axis=0), 1)
        for column in np.flatnonzero(rows.columns.categorical):
            fill[column] = level_counts(x[:, column]).argmax()
        return Impute(fill)

    def transform(self, x: Array) -> Array:
        if x.dtype == np.uint8 or not np.isnan(x.min(initial=0)):  # one gap makes the minimum NaN
            return x
        return np.where(np.isnan(x), self.fill, x)

    def describe(self, before: Columns) -> Columns:
        return before


def level_counts(category: Array) -> Array:
    """How often each level occurs among a category's (rows,) indices."""
    return np.bincount(category[category >= 0].astype(int), minlength=1)
