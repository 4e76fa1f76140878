"""What a criterion is: a way to score candidates from their fit to all rows, with no rows held out.

The training error always favours the most flexible model, so each criterion has the form

    misfit to the training rows + a price for complexity

and reports those parts by name. They differ in the price. See Hastie, Tibshirani and Friedman, The Elements
of Statistical Learning, chapter 7.
"""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import cast

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.monitor import SILENT, Monitor
from mdlgui.engine.base.parameters import Params
from mdlgui.engine.base.storable import storable
from mdlgui.engine.data.dataset import Dataset
from mdlgui.engine.experiment import Experiment
from mdlgui.engine.fitting.family import Family
from mdlgui.engine.fitting.model import HasSquaredError
from mdlgui.engine.fitting.pipeline import Pipeline, output_blocks


@storable("assessment")
@dataclass(frozen=True, eq=False)
class Assessment:
    """`parts` add up to `total`. `details` are other numbers worth keeping, such as a chosen precision."""

    total: float
    parts: dict[str, float]
    details: dict[str, float] = field(default_factory=dict)


@storable("unavailable")
@dataclass(frozen=True)
class Unavailable:
    reason: str
    on_request: bool = False  # asking for the criterion by name would give a value


ON_REQUEST = Unavailable("It takes a while for this model, so it runs only on request.", on_request=True)


def is_on_request(answer: Assessment | Unavailable) -> bool:
    return isinstance(answer, Unavailable) and answer.on_request


@dataclass(frozen=True, eq=False)
class FittedGrid:
    """The candidates of one grid that could be fitted to all rows of `data`. Their target's step is one."""

    experiment: Experiment
    data: Dataset
    family: Family
    grid: Sequence[Params]
    fits: Sequence[Pipeline]
    monitor: Monitor = SILENT

    @cached_property
    def on_model_scale(self) -> "FittedGrid":
        """The same models, as if the transformed target were the file's own."""
        if self.fits[0].target_step is None:
            return self
        fits = [replace(fit, target_step=None) for fit in self.fits]
        return replace(self, data=self.fits[0].modelled(self.data), fits=fits)

    @property
    def log_jacobian(self) -> float:
        """Added to a log density of the targets on the model's scale, it gives that in the file's units."""
        step = self.fits[0].target_step
        return 0.0 if step is None else float(step.log_jacobian(self.data.y).sum())

    @cached_property
    def losses(self) -> Array:
        """(candidates,): the sum of squared errors, or for classes −ln of the likelihood."""
        if isinstance(self.fits[0].model, HasSquaredError) and self.fits[0].target_step is None:
            return np.array([cast(HasSquaredError, fit.model).squared_error for fit in self.fits])
        data, total = self.data, np.zeros(len(self.fits))
        for rows, outputs in output_blocks(self.family, self.fits, data.x, len(data.classes), self.monitor):
            if data.classes:
                given = outputs[:, np.arange(outputs.shape[1]), data.y[rows]].astype(float)
                total -= np.log(np.maximum(given, np.finfo(float).eps)).sum(axis=1)
            else:
                errors = outputs - data.y[rows]
                total += np.einsum("cn,cn->c", errors, errors)
        return total


class Criterion(ABC):
    name: str
    title: str
    unit: str
    formula: str
    higher_is_better: bool = False
    json_keys: Mapping[str, str]  # key in a candidate's JSON -> "total" or the name of a part
    resolution: float = 0.01  # it cannot separate totals this close: their odds are about 1.01 to 1
    customary: bool = True  # a verdict quotes it without being asked to

    @abstractmethod
    def assess(self, fitted: FittedGrid, monitor: Monitor) -> Sequence[Assessment | Unavailable]:
        """One answer per fit."""

    def across_grids(self, answers: Sequence[Assessment | Unavailable]) -> Sequence[Assessment | Unavailable]:
        """The final answers for all of a run's candidates, where one's value depends on the others."""
        return answers

    def caution(self, family: Family) -> str:
        """Why its values for this family may mislead. Empty if all is well."""
        return ""

    def cheap(self, fitted: FittedGrid) -> bool:
        """Whether it runs without being asked for by name."""
        return True
