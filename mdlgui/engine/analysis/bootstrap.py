"""What the bootstrap tells beyond a validation score: the .632 estimate, and how the coefficients vary.

The score on the rows left out is pessimistic, since a resample holds only 63.2% of the distinct rows. The
score of a model on the very rows that it was fitted to is optimistic. Efron (1983) mixes the two:

    .632 estimate = 0.368 · training score + 0.632 · left-out score

It flatters a model that memorises its rows. On meaningless labels 1-NN has a training error of 0 and a
left-out error of 0.5, which mix to 0.316. So the left-out score does the choosing.

A coefficient's standard deviation over the resamples estimates its standard error, and the middle 95% of its
values make the percentile interval (Efron and Tibshirani, An Introduction to the Bootstrap, 1993).
"""

from dataclasses import dataclass

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.monitor import SILENT, Monitor
from mdlgui.engine.base.sheet import Cell, Sheet
from mdlgui.engine.data.dataset import Dataset
from mdlgui.engine.fitting.cross_validation import shape_of, training_score
from mdlgui.engine.fitting.model import HasCoefficients
from mdlgui.engine.fitting.pipeline import Pipeline
from mdlgui.engine.run.results import Results
from mdlgui.engine.schemes.bootstrap import Bootstrap

LEFT_OUT_WEIGHT = 0.632
MOST_COEFFICIENTS = 200


@dataclass(frozen=True, eq=False)
class Spread:
    """One coefficient: its `estimate` from all rows, and its (resamples,) values."""

    term: str
    estimate: float
    values: Array

    @property
    def standard_error(self) -> float:
        return float(self.values.std(ddof=1))

    @property
    def interval(self) -> tuple[float, float]:
        low, high = np.percentile(self.values, [2.5, 97.5]).tolist()
        return low, high


@dataclass(frozen=True, eq=False)
class BootstrapSummary:
    training: float
    left_out: float
    coefficients: list[Spread]

    @property
    def estimate_632(self) -> float:
        return (1 - LEFT_OUT_WEIGHT) * self.training + LEFT_OUT_WEIGHT * self.left_out


def is_bootstrap(results: Results) -> bool:
    return results.study.plan.scheme.name == Bootstrap.name


def seconds_to_summarise(results: Results, index: int) -> float:
    job, fit = results.job(index), results.fits[index]
    refits = job.plan.count if fit is not None and _coefficients(fit, job.data) else 0
    return job.family.cost(shape_of(job.data), job.grid, refits).seconds


def bootstrap_summary(results: Results, index: int, monitor: Monitor = SILENT) -> BootstrapSummary | None:
    """None under another scheme, or for a candidate that failed."""
    job, fit = results.job(index), results.fits[index]
    if not is_bootstrap(results) or fit is None or index in results.failures:
        return None
    training = float(training_score(job, [fit], job.data, monitor.quiet())[0][0])
    estimates = _coefficients(fit, job.data)
    values: dict[str, list[float]] = {term: [] for term in estimates}
    for done, split in enumerate(job.plan if estimates else ()):
        monitor.advance(done / job.plan.count)
        (refit,) = job.fit(job.data.take(split.train), monitor.quiet(), done)
        if isinstance(refit, Pipeline):
            found = _coefficients(refit, job.data)
            for term in estimates:
                values[term].append(found.get(term, 0.0))  # a term that a resample lacks has no weight
    spreads = [
        Spread(term, estimates[term], np.array(values[term])) for term in estimates if len(values[term]) > 1
    ]
    return BootstrapSummary(training, float(results.scores.validation[index]), spreads)


def _coefficients(fit: Pipeline, data: Dataset) -> dict[str, float]:
    """By term, in the inputs' own units. Empty for a model that has none, or too many to read."""
    if not isinstance(fit.model, HasCoefficients):
        return {}
    weights = np.atleast_2d(fit.model.coefficients(fit.columns.offset, fit.columns.spread))
    if weights.size > MOST_COEFFICIENTS or len(weights) not in (1, len(data.classes)):
        return {}
    terms = fit.model.term_names(fit.columns.names)
    if len(weights) > 1:
        terms = [f"{term} ({name})" for name in data.classes for term in terms]
    return dict(zip(terms, weights.ravel().tolist(), strict=True))


def scores_sheet(summary: BootstrapSummary, score: str) -> Sheet:
    rows: list[list[Cell]] = [
        ["fitted and scored on all rows (optimistic)", summary.training],
        ["on the rows left out (pessimistic)", summary.left_out],
        [".632 estimate", summary.estimate_632],
    ]
    tip = "The .632 estimate is 0.368 × training + 0.632 × left out."
    return Sheet("Bootstrap scores", ["", score], rows, ["", tip])


def coefficients_sheet(summary: BootstrapSummary) -> Sheet:
    return Sheet(
        "Coefficients over the resamples",
        ["term", "estimate", "standard error", "2.5%", "97.5%"],
        [[one.term, one.estimate, one.standard_error, *one.interval] for one in summary.coefficients],
        [
            "",
            "From all rows.",
            "The standard deviation over the resamples.",
            *["Of the resamples' values."] * 2,
        ],
    )


def bootstrap_json(summary: BootstrapSummary) -> dict[str, object]:
    keys = ("term", "estimate", "standard_error", "low", "high")
    return {
        "train": summary.training,
        "validation": summary.left_out,
        "estimate_632": summary.estimate_632,
        "coefficients": [dict(zip(keys, row, strict=True)) for row in coefficients_sheet(summary).rows],
    }
