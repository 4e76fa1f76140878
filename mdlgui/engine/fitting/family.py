"""What a model family is: declared parameters, and a way to fit a whole path of candidates at once."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Protocol, runtime_checkable

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.monitor import SILENT, Monitor
from mdlgui.engine.base.parameters import Parameter, Params
from mdlgui.engine.base.storable import storable
from mdlgui.engine.experiment import Task

if TYPE_CHECKING:
    from mdlgui.engine.fitting.cross_validation import Job, Route


class Model(Protocol):
    """A fitted model: a frozen, storable dataclass that works on prepared inputs.

    Besides the protocols below it may have a `caution` text (it did not converge, say), which marks
    the candidate but leaves it in the running.
    """

    def outputs(self, x: Array) -> Array:
        """(rows,) predictions, or (rows, classes) scores whose first maximum is the predicted class."""


@runtime_checkable
class Counted(Protocol):
    """A model that AIC and BIC apply to."""

    @property
    def parameter_count(self) -> float:
        """Free parameters; the effective number under a penalty, where that is known."""


@runtime_checkable
class Weighted(Protocol):
    """A model that the textbook description length applies to."""

    def flat_weights(self) -> Array:
        """(weights,) as the penalty sees them, intercepts included."""

    def intercept_mask(self) -> Array:
        """(weights,) bool: the weights that a penalty leaves alone."""


@runtime_checkable
class HasCoefficients(Protocol):
    def coefficients(self, offset: Array, spread: Array) -> Array:
        """(terms,) or (outputs, terms), intercept first, for unscaled inputs x * spread + offset."""

    def term_names(self, inputs: Sequence[str]) -> list[str]:
        """One name per coefficient, given the names of the prepared columns."""


@storable("history")
@dataclass(frozen=True, eq=False)
class History:
    """The `history` of a model that learns in steps. `validation` is there if rows were watched."""

    step: str  # "epoch" or "round"
    loss: str  # "log loss", "error rate", ...
    train: Array
    validation: Array | None = None


@dataclass(frozen=True)
class Failure:
    """Why one candidate has no model, and what to try instead."""

    reason: str


@dataclass(frozen=True, eq=False)
class Training:
    """What a family learns from. It changes none of it.

    `x` is (rows, prepared columns), C-ordered, with no gaps; float32 for images. `y` holds numbers if
    `classes` is 0, else class indices; a class may be absent, and is then never predicted.
    `one_hot` gives the (start, stop) columns of each category. `watch` is held-out (x, y) for a
    History; it must never influence the fit. `show(index in grid, model)` draws a half-trained model.
    """

    x: Array
    y: Array
    classes: int = 0
    seed: int = 0
    monitor: Monitor = SILENT
    one_hot: tuple[tuple[int, int], ...] = ()
    image_shape: tuple[int, int] | None = None
    watch: tuple[Array, Array] | None = None
    show: Callable[[int, Model], None] | None = None


@dataclass(frozen=True)
class Shape:
    """The size of a problem; `inputs` counts prepared columns."""

    rows: int
    inputs: int
    classes: int = 0
    images: bool = False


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

    def shortcut(self, job: "Job") -> "Route | None":
        """A way through all the splits that is faster than fitting each, if there is one for this job."""
        return None

    def scored_training_rows(self, shape: Shape) -> int:
        """How many training rows the training score is measured on; fewer if predicting is costly."""
        return shape.rows
