"""Keeping some of the inputs. `subsets.py` finds which, once for all the sizes of a sweep."""

from dataclasses import dataclass

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.parameters import Parameter, Params
from mdlgui.engine.base.storable import storable
from mdlgui.engine.data.dataset import Dataset
from mdlgui.engine.steps.columns import Columns
from mdlgui.engine.steps.step import Step


@storable("keep-columns")
@dataclass(frozen=True, eq=False)
class KeepColumns(Step):
    title = "a selection of inputs"
    parameters = (
        Parameter(
            "keep",
            "inputs kept",
            "Use only this many inputs, the best by their ranking on the training rows of each split.",
            None,
            low=1,
            suggest="1..10",
            advanced=True,
            unset="all",
        ),
        Parameter(
            "rank",
            "ranking",
            "How the inputs to keep are found: each alone, by the F statistic or by mutual information; or "
            "for a linear fit, by adding the most useful (forward), dropping the least useful (backward) or "
            "trying every subset (exhaustive).",
            "anova",
            "choice",
            choices=("anova", "mutual-information", "forward", "backward", "exhaustive"),
            advanced=True,
        ),
    )
    kept: Array

    @classmethod
    def wanted(cls, params: Params, data: Dataset) -> bool:
        return (params.get("keep") or len(data.inputs)) < len(data.inputs)

    def transform(self, x: Array) -> Array:
        return x.take(self.kept, axis=1)

    def describe(self, before: Columns) -> Columns:
        return before.take(self.kept)
