"""What a model family is: declared parameters, and a way to fit a whole path of candidates at once."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Protocol, runtime_checkable

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.monitor import Monitor
from mdlgui.engine.base.parameters import Parameter, Params
from mdlgui.engine.data.prepared import CompactRows, PreparedRows
from mdlgui.engine.experiment import Task
from mdlgui.engine.fitting.model import Model


@dataclass(frozen=True)
class Failure:
    """Why one candidate has no model, and what to try instead."""

    reason: str


@dataclass(frozen=True, eq=False)
class Training(PreparedRows):
    """What a family learns from. It changes none of it.

    `watch` is held-out (x, y) for a History; it must never influence the fit. `show(index in grid, model)`
    draws a half-trained model. A training that a prequential code repeats is `replayed`: it must keep the
    arithmetic of the first release, so it takes no faster route that could end elsewhere.
    """

    image_shape: tuple[int, int] | None = None
    watch: tuple[Array, Array] | None = None
    show: Callable[[int, Model], None] | None = None
    replayed: bool = False


@dataclass(frozen=True)
class Shape:
    """The size of a problem. `inputs` counts prepared columns, and `spare_levels` are 0 in any one row."""

    rows: int
    inputs: int
    classes: int = 0
    images: bool = False
    spare_levels: int = 0
    replayed: bool = False  # as in Training


@dataclass(frozen=True)
class Cost:
    """A rough forecast, good to a factor of about three on two cores."""

    seconds: float
    peak_bytes: float


class Family(ABC):
    name: str
    title: str
    summary: str
    tasks: tuple[Task, ...]
    parameters: tuple[Parameter, ...] = ()  # those that matter most to complexity come first
    probabilistic: bool = True  # its class scores are probabilities
    iterative: bool = False  # its models have a History
    trained_by_scikit_learn: bool = False  # so its arithmetic can change with that library's release
    most_rows: int | None = None  # on more, it could not finish
    weights_measure_complexity: bool = True  # so that a price per weight, as in AIC, is fair

    @abstractmethod
    def fit_path(self, training: Training, grid: Sequence[Params]) -> Sequence[Model | Failure]:
        """One model per entry of `grid`, sharing all the work that can be shared.

        Every entry has a value for every declared parameter.
        """

    @abstractmethod
    def cost(self, shape: Shape, grid: Sequence[Params], splits: int) -> Cost:
        """Of validating `grid` on so many splits and then fitting it to all rows."""

    def outputs(self, models: Sequence[Any], x: Array, monitor: Monitor) -> Array:
        """(models, rows) or (models, rows, classes), for models from one `fit_path`.

        Override it where they can share work, or where one call is too long to go unchecked.
        """
        found = []
        for model in models:
            monitor.check()
            found.append(model.outputs(x))
        return np.stack(found)

    def logits(self, outputs: Array) -> Array:
        """For scores that are no probabilities: the (rows, classes) numbers whose softmax, scaled, is.

        The predicted class stays the same. Prequential codes replay this, so its arithmetic is frozen.
        """
        return outputs.astype(float)

    def for_size(self, shape: Shape, grid: Sequence[Params]) -> tuple[Sequence[Params], str]:
        """The grid with the choices made that follow from the size of the whole table, and a note on them.

        They are made once, so that every split and the fit to all rows train the same kind of model.
        """
        return grid, ""

    def scored_training_rows(self, shape: Shape) -> int:
        """How many training rows the training score is measured on; fewer if predicting is costly."""
        return shape.rows


@runtime_checkable
class LinearInWeights(Protocol):
    """A family whose scores are linear in its weights, so that the evidence can integrate them out."""

    @property
    def likelihood(self) -> str:
        """How targets follow from scores: "gaussian" for BasisModels, "softmax" for LinearClassifiers."""


@runtime_checkable
class TakesCompactRows(Protocol):
    """A family that needs no 0/1 column for each level, and so no memory for rows × levels."""

    def fit_compact(
        self, rows: CompactRows, y: Array, classes: int, grid: Sequence[Params], monitor: Monitor
    ) -> Sequence[Model]:
        """As `fit_path`."""

    def compact_outputs(self, models: Sequence[Any], rows: CompactRows, monitor: Monitor) -> Array:
        """As `outputs`."""
