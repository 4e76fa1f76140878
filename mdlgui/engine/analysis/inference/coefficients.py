"""The coefficient table: each weight in the file's own units, with its standard error and its p-value.

The statistic is the estimate over its standard error. If the true weight is 0 it follows Student's t for
least squares, and roughly the normal distribution for logistic regression (Wald's test).
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from mdlgui.engine.analysis.inference.design import Design, design_of, why_no_p_values
from mdlgui.engine.analysis.inference.estimation import Estimate, estimate, uneven_noise
from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.errors import InputError
from mdlgui.engine.base.monitor import SILENT, Monitor
from mdlgui.engine.data.overview import listed
from mdlgui.engine.models.regression.bases.powers import PolynomialBasis
from mdlgui.engine.run.results import Results

MOST_NAMED = 4
HIGH_INFLATION = 10
FEW_ROWS_PER_WEIGHT = 5
NO_NOISE = "The model fits every row exactly, so there is no noise from which to estimate an error."


@dataclass(frozen=True, eq=False)
class Coefficients:
    """The arrays are (outputs, terms), and NaN where a number would mean nothing; `notes` say why.

    `outputs` are the target, or the classes whose log odds against the class `baseline` are modelled.
    `references` gives, by a term's place, the level that it is measured against. `low` and `high` are the
    95% confidence interval.
    """

    terms: list[str]
    outputs: list[str]
    baseline: str
    references: dict[int, str]
    estimate: Array
    standard_error: Array
    statistic: Array
    p: Array
    low: Array
    high: Array
    fit: Estimate
    notes: list[str]

    def as_json(self) -> list[dict[str, Any]]:
        numbers = ("estimate", "standard_error", "statistic", "p", "low", "high")
        return [
            {"term": term}
            | {name: getattr(self, name)[output, position] for name in numbers}
            | {"reference": self.references.get(position)}
            | ({"class": label, "against": self.baseline} if self.baseline else {})
            for output, label in enumerate(self.outputs)
            for position, term in enumerate(self.terms)
        ]


def coefficient_table(results: Results, index: int, monitor: Monitor = SILENT) -> Coefficients:
    """Raises InputError, with the reason, for a candidate that has none."""
    from scipy.special import ndtr, ndtri, stdtr, stdtrit

    design = design_of(results, index)
    data = design.data
    if not isinstance(design.basis, PolynomialBasis):
        raise InputError(
            "One weight of a curve means nothing on its own. Test each input as a whole, or look at Curves."
        )
    fit = estimate(design, monitor)
    preparation, columns = design.preparation, design.columns
    names = preparation.columns.names
    terms = design.basis.term_names([names[column] for column in columns])

    offset, spread = preparation.columns.offset[columns], preparation.columns.spread[columns]
    to_own_units = design.basis.conversion(-offset / spread, 1 / spread)[np.ix_(fit.kept, fit.kept)]
    scores = len(fit.weights)
    variances = np.square(np.kron(np.eye(scores), to_own_units) @ fit.root)
    runs_away = variances[:, fit.unbounded].sum(axis=1) > 0.01 * variances.sum(axis=1)
    estimates, errors = np.full((2, scores, len(terms)), np.nan)
    estimates[:, fit.kept] = np.where(runs_away.reshape(scores, -1), np.nan, fit.weights @ to_own_units.T)
    if not (objection := why_no_p_values(results, index)):
        errors[:, fit.kept] = np.where(runs_away, np.nan, np.sqrt(variances.sum(axis=1))).reshape(scores, -1)

    statistic = estimates / errors
    if data.classes:
        p, reach = 2 * ndtr(-np.abs(statistic)), ndtri(0.975)
    else:
        p, reach = 2 * stdtr(fit.freedom, -np.abs(statistic)), stdtrit(fit.freedom, 0.975)
    baseline, *outputs = [data.classes[at] for at in np.unique(data.y)] if data.classes else ["", data.target]
    unbounded = [terms[at] for at in fit.kept[runs_away.reshape(scores, -1).any(axis=0)]]
    return Coefficients(
        terms=terms,
        outputs=outputs,
        baseline=baseline,
        references={1 + at: level for at, level in design.references().items() if 1 + at < len(terms)},
        estimate=estimates,
        standard_error=errors,
        statistic=statistic,
        p=p,
        low=estimates - reach * errors,
        high=estimates + reach * errors,
        fit=fit,
        notes=[text for text in (objection, *_doubts(design, fit, terms, unbounded)) if text],
    )


def _doubts(design: Design, fit: Estimate, terms: list[str], unbounded: list[str]) -> list[str]:
    found = [NO_NOISE] if fit.exact else []
    if len(unbounded) == len(fit.kept):
        found.append(
            "The inputs separate the classes perfectly, or one class from the rest, so weights grow without "
            "limit and have no estimate or p-value. A penalty keeps them finite, for predicting."
        )
    elif unbounded:
        found.append(
            f"Some rows' class can be told with certainty, so the weights of "
            f"{listed(unbounded, MOST_NAMED)} grow without limit, and have no estimate or p-value."
        )
    if repeats := [terms[at] for at in np.delete(np.arange(len(terms)), fit.kept)]:
        found.append(
            f"The terms further up already determine {listed(repeats, MOST_NAMED)}, so their effects cannot "
            f"be told apart. The table is of the fit without {'it' if len(repeats) == 1 else 'them'}."
        )
    found.append(uneven_noise(design, fit))
    if inflated := _inflated(design, fit, terms):
        found.append(
            f"Other terms nearly determine {listed(inflated, MOST_NAMED)} (variance inflation over "
            f"{HIGH_INFLATION}), so a large p there does not show that the input is useless."
        )
    if isinstance(design.basis, PolynomialBasis) and design.basis.degree > 1:
        found.append(
            "A lower power's p depends on where the input's 0 lies. To choose a degree, test nested fits."
        )
    if design.data.classes and len(unbounded) < len(fit.kept):
        rarest = int(np.unique(design.data.y, return_counts=True)[1].min())
        if rarest < FEW_ROWS_PER_WEIGHT * (len(fit.kept) - 1):
            found.append(
                f"With {rarest:,} rows in the rarest class for so many terms, the p-values are rough."
            )
    return found


def _inflated(design: Design, fit: Estimate, terms: list[str]) -> list[str]:
    """The numeric inputs of a straight fit whose 1 / (1 − R²) against the other terms is high."""
    if not isinstance(design.basis, PolynomialBasis) or design.basis.degree != 1:
        return []
    centred = np.linalg.qr(fit.factor[:, fit.kept]).R[1:, 1:]
    inflation = np.square(centred).sum(axis=0) * np.square(np.linalg.inv(centred)).sum(axis=1)
    levels = design.references()
    return [terms[at] for at in fit.kept[1:][inflation > HIGH_INFLATION] if at - 1 not in levels]
