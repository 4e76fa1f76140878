"""Not following a curve far beyond the rows that it was fitted to.

A polynomial fitted to cars of 46 to 230 horsepower can promise 1,400 miles a gallon at 300. No row speaks
for that. With `reach` 0, such a car counts as one of 230 horsepower, as it does for a tree.
"""

from dataclasses import dataclass

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.parameters import Parameter
from mdlgui.engine.base.storable import storable
from mdlgui.engine.steps.columns import Columns
from mdlgui.engine.steps.step import Step, TrainingRows


@storable("reach")
@dataclass(frozen=True, eq=False)
class Reach(Step):
    """`low` and `high` are (columns,). The training rows lie between them, so it changes no fit."""

    title = "a limited reach"
    parameters = (
        Parameter(
            "reach",
            "reach",
            "How far past its training range an input is followed, as a share of that range. A value further "
            "out counts as one at that limit. 0 keeps a curve flat beyond the data.",
            None,
            "float",
            high=1e6,
            suggest="0,1",
            advanced=True,
            unset="no limit",
            task="regression",
        ),
    )
    low: Array
    high: Array

    @classmethod
    def learn(cls, rows: TrainingRows) -> "Reach":
        low, high = rows.x.min(axis=0).astype(float), rows.x.max(axis=0).astype(float)
        margin = np.where(rows.columns.categorical, np.inf, rows.params["reach"] * (high - low))
        return Reach(low - margin, high + margin)

    def transform(self, x: Array) -> Array:
        return x if x.dtype == np.uint8 else np.clip(x, self.low, self.high)  # pixels have their own limits

    def describe(self, before: Columns) -> Columns:
        return before
