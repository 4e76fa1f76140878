"""The design matrix of an unpenalised fit, as a statistics book writes it.

Our models give every level of a category a column, and share the effect out among them. That predicts the
same, but no single weight can then be tested. Here the first level is the reference and has no column, so
each other level's weight is its difference from the reference.
"""

from dataclasses import dataclass, replace

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.errors import InputError
from mdlgui.engine.data.dataset import Dataset
from mdlgui.engine.fitting.model import Weighted
from mdlgui.engine.models.linear_classifiers.logistic.family import Logistic
from mdlgui.engine.models.regression.bases.additive import AdditiveBasis
from mdlgui.engine.models.regression.bases.basis import Basis
from mdlgui.engine.models.regression.bases.powers import PolynomialBasis
from mdlgui.engine.models.regression.family import BasisFamily
from mdlgui.engine.models.regression.model import BasisModel
from mdlgui.engine.run.results import Results
from mdlgui.engine.steps.preparation import Preparation

PENALTY_NAMES = ("l2", "l1", "lp", "smoothness")
MOST_WEIGHTS = 500
MOST_VALUES = 30_000_000  # rows × weights


@dataclass(frozen=True, eq=False)
class Design:
    """`basis` takes the `columns` of what `preparation` gives. `x` is those columns for all of `data`."""

    data: Dataset
    preparation: Preparation
    columns: Array
    basis: Basis
    x: Array

    def at(self, x: Array) -> Array:
        """(rows, terms), for inputs in the file's own units."""
        return self.basis.design(self.preparation.transform(x)[:, self.columns].astype(float))

    def sources(self) -> dict[str, Array]:
        """By name, the columns of `x` that each input has."""
        owners, inputs = self.preparation.columns.source[self.columns], self.preparation.columns.quantities
        return {inputs[at].name: np.flatnonzero(owners == at) for at in np.unique(owners)}

    def without(self, columns: Array) -> "Design":
        """These columns made constant, which takes every term that holds them out of the fit."""
        x = self.x.copy()
        x[:, columns] = x[0, columns]
        return replace(self, x=x)

    def references(self) -> dict[int, str]:
        """For each column of `x` that is a level of a category, the level that it is measured against."""
        source, level = self.preparation.columns.source, self.preparation.columns.level
        return {
            position: self.preparation.columns.quantities[source[column]].levels[
                level[source == source[column]][0]
            ]
            for position, column in enumerate(self.columns)
            if level[column] >= 0
        }


def is_linear_in_weights(results: Results, index: int) -> bool:
    """Whether the candidate is a basis regression or a logistic regression, of a table's columns."""
    return isinstance(results.family(index), BasisFamily | Logistic) and not results.data.image_shape


def is_unpenalised(results: Results, index: int) -> bool:
    params = results.candidates[index].params
    return is_linear_in_weights(results, index) and not any(params.get(name) for name in PENALTY_NAMES)


def design_seconds(results: Results, index: int) -> float:
    """A forecast for one fit of the candidate's design."""
    weights, steps = min(_weight_count(results, index), MOST_WEIGHTS), 10 if results.data.classes else 1
    return 1e-3 + steps * results.data.rows * weights * (2e-8 + 2e-10 * weights)


def _weight_count(results: Results, index: int) -> int:
    fit = results.fits[index]
    return len(fit.model.flat_weights()) if fit and isinstance(fit.model, Weighted) else 0


def design_of(results: Results, index: int) -> Design:
    """Raises InputError, with the reason, for a candidate that classical inference does not serve."""
    data, fit = results.data, results.fits[index]
    if not is_linear_in_weights(results, index):
        raise InputError("Standard errors and tests are worked out for linear and logistic fits to a table.")
    if not is_unpenalised(results, index):
        raise InputError(
            "A penalty pulls the weights towards 0, so the usual standard errors and p-values do not hold. "
            "They need a fit with no penalty."
        )
    if results.stage == "validating" or fit is None:
        raise InputError(results.failures.get(index, "The standard errors are worked out when the run ends."))
    weights = _weight_count(results, index)
    if weights > MOST_WEIGHTS or weights * data.rows > MOST_VALUES:
        raise InputError(
            f"Standard errors are limited to {MOST_WEIGHTS} weights, and to {MOST_VALUES:,} for weights "
            "times rows. Use fewer inputs, or a subsample."
        )

    preparation, data = fit.preparation, fit.modelled(data)
    x, columns = preparation.transform(data.x).astype(float, copy=False), np.arange(len(preparation.columns))
    if isinstance(fit.model, BasisModel) and isinstance(fit.model.basis, AdditiveBasis):
        return Design(data, preparation, columns, fit.model.basis, x)
    firsts = [start for start, stop in preparation.columns.one_hot if stop - start > 1]
    columns = np.delete(columns, firsts)
    x, degree = x[:, columns], results.candidates[index].params.get("degree", 1)
    return Design(data, preparation, columns, PolynomialBasis(x.min(axis=0), x.max(axis=0), degree), x)


def why_no_tests(results: Results, index: int) -> str:
    """What makes the usual standard errors and p-values of this candidate false, if anything does."""
    keep = results.candidates[index].params["keep"]
    if keep is not None and keep < len(results.data.inputs):
        return (
            "These inputs were kept because they fit these very rows best, so the usual standard errors and "
            "p-values would flatter them, and are left out."
        )
    if results.experiment.groups:
        return (
            "Rows of one group are not independent, so the usual standard errors and p-values would be too "
            "small, and are left out."
        )
    return ""


def why_no_p_values(results: Results, index: int) -> str:
    """As `why_no_tests`, for single terms. A chain of nested fits is fixed beforehand, so its tests hold."""
    sizes = {
        _weight_count(results, at)
        for at in range(len(results.candidates))
        if is_linear_in_weights(results, at)
    }
    picked = index in results.choice.values() and len(sizes - {0}) > 1
    if picked and not why_no_tests(results, index):
        return (
            "This size of model was picked because it fits these very rows best, so the usual standard "
            "errors and p-values would flatter it, and are left out. Name it alone if you chose it first."
        )
    return why_no_tests(results, index)


def assumptions(results: Results) -> str:
    """What every standard error here takes for granted."""
    noise = "" if results.data.classes else " and have noise of one size"
    text = f"This assumes that the rows are independent{noise}, and that the model's form is right."
    if results.experiment.order_by or (results.experiment.cv or "").startswith("forward"):
        text += " Rows in time order seldom are independent, and the errors are then too small."
    if results.data.x.dtype.kind == "f" and np.isnan(results.data.x).any():
        text += " Filled-in values count as if they had been measured."
    return text
