"""What a fitted model is, and what it may be able to do besides predicting.

Every model gives outputs. Each further ability is a protocol: a model that has the members gets the
criteria and views that need them, and one that lacks them gets a remark in their place.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol, runtime_checkable

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.storable import storable


class Model(Protocol):
    """A fitted model: a frozen, storable dataclass that works on prepared inputs."""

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
    """A model with a table of weights."""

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


@runtime_checkable
class HasHistory(Protocol):
    """A model whose training can be drawn, step by step."""

    @property
    def history(self) -> History | None: ...


@runtime_checkable
class HasCaution(Protocol):
    """A model that can have a doubt about itself, which marks its candidate but leaves it in the running."""

    @property
    def caution(self) -> str:
        """That it did not converge, say. Empty if all is well."""


@runtime_checkable
class HasSquaredError(Protocol):
    """A regression model that kept its training error, which spares the criteria a pass over the rows."""

    @property
    def squared_error(self) -> float:
        """The sum over the rows that it was fitted to."""


def history_of(model: Model) -> History | None:
    return model.history if isinstance(model, HasHistory) else None
