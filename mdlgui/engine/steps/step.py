"""What a step is: something that is learned from the training rows, and then done to any rows alike.

Learning it anew in every split keeps the held-out rows from leaking into the model. A learned step is a
frozen, storable dataclass. `Step` acts on the inputs, and `TargetStep` on a numeric target.
"""

from abc import ABC, abstractmethod
from collections.abc import Hashable
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any, ClassVar, cast

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.parameters import Parameter, Params
from mdlgui.engine.data.dataset import Dataset
from mdlgui.engine.experiment import Scale
from mdlgui.engine.steps.columns import Columns


@dataclass(frozen=True, eq=False)
class TrainingRows:
    """What a step learns from: `x` as the steps before it left it, and the candidate's own settings."""

    x: Array
    y: Array
    classes: int
    columns: Columns
    scale: Scale
    params: Params


class Step(ABC):
    """Until one-hot encoding, a category is the index of its level. Until imputing, a gap is NaN."""

    title: ClassVar[str]  # completes "It cannot follow …"
    parameters: ClassVar[tuple[Parameter, ...]] = ()  # every model gains these

    @classmethod
    def wanted(cls, params: Params, data: Dataset) -> bool:
        """Whether a candidate takes this step. By default, if it sets one of the step's parameters."""
        return any(params.get(p.name, p.default) != p.default for p in cls.parameters)

    @classmethod
    def learn(cls, rows: TrainingRows) -> "Step":
        """Needed by the steps in INPUT_STEPS."""
        raise NotImplementedError

    @abstractmethod
    def transform(self, x: Array) -> Array:
        """(rows, columns before) to (rows, columns after). It never changes `x`."""

    @abstractmethod
    def describe(self, before: Columns) -> Columns:
        """The columns after it. Unless it only shifts, stretches or picks them, they are `Columns.made`."""

    @cached_property
    def key(self) -> Hashable:
        """Equal for two steps that have learned the same."""
        learned = (getattr(self, item.name) for item in fields(cast(Any, self)))
        return type(self), *(value.tobytes() if isinstance(value, np.ndarray) else value for value in learned)


class TargetStep(ABC):
    """A rising function of the target, which the model is fitted to in its place. It learns nothing."""

    title: ClassVar[str]
    parameter: ClassVar[Parameter]  # every regression model gains it

    @abstractmethod
    def check(self, data: Dataset) -> None:
        """Raises InputError if these targets have no transform."""

    @abstractmethod
    def name_of(self, target: str) -> str:
        """What the transformed target is called."""

    @abstractmethod
    def transform(self, y: Array) -> Array: ...

    @abstractmethod
    def inverse(self, predictions: Array) -> Array:
        """From the model's scale back to the file's units."""

    @abstractmethod
    def log_jacobian(self, y: Array) -> Array:
        """ln of the transform's slope at each y. Adding it turns a log density into the file's units."""
