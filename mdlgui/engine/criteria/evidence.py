"""The Bayesian evidence: how probable a model makes the targets, averaged over its prior on the weights.

    p(t | model) = ∫ p(t | w) p(w) dw

A flexible model spreads its probability over many possible data sets, and so has little for the one that
was seen. No price per parameter has to be added (MacKay, Bayesian Interpolation, 1992). The integral is in
`marginal.py` for a fixed prior, in `centred.py` for an unknown one, and in `laplace.py` for classes.
"""

from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import TypeVar, cast

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.monitor import SILENT, Monitor
from mdlgui.engine.base.stoppable import stoppable
from mdlgui.engine.criteria.centred import CentredMarginal
from mdlgui.engine.criteria.criterion import Assessment, Criterion, FittedGrid, Unavailable
from mdlgui.engine.criteria.laplace import MAX_WEIGHTS, Laplace
from mdlgui.engine.criteria.likelihood import exact_fit_error, subset_nats
from mdlgui.engine.criteria.marginal import Marginal
from mdlgui.engine.data.dataset import Dataset
from mdlgui.engine.fitting.family import Family, LinearInWeights
from mdlgui.engine.fitting.pipeline import Pipeline
from mdlgui.engine.models.class_outputs import among_present
from mdlgui.engine.models.linear_classifiers.model import LinearClassifier
from mdlgui.engine.models.regression.model import BasisModel
from mdlgui.engine.models.regression.solvers.penalty import Penalty
from mdlgui.engine.models.regression.solvers.problem import reduce_rows

M = TypeVar("M")

CHEAP_WORK = 2e10  # about a second of Newton steps
NOT_GAUSSIAN = Unavailable(
    "The evidence is worked out for a Gaussian prior on the weights, so only with an L2 penalty or none."
)
NO_METHOD = Unavailable("The evidence is worked out only for basis regression and logistic regression.")
IMPROPER = Unavailable("λ = 0 stands for an infinitely wide prior, which leaves no evidence to compare.")
OTHER_RATIO = Unavailable(
    "With the prior fixed the evidence does not depend on λ. It stands beside the λ nearest to the prior's."
)


class Evidence(Criterion):
    name = "evidence"
    title = "ln evidence"
    unit = ""
    formula = (
        "ln ∫ p(t | w) p(w) dw, for the prior w ~ N(0, I/α) and the noise precision β: the fit of the "
        "likeliest weights plus the Occam factor. Unless you fix α and β, it is averaged over them too, with "
        "α/β = λ under an L2 penalty. Logistic regression uses Laplace's approximation. Higher is better."
    )
    higher_is_better = True
    json_keys = {
        "log_evidence": "total",
        "evidence_fit": "fit",
        "evidence_occam": "occam",
        "evidence_alpha": "alpha",
        "evidence_beta": "beta",
    }

    def assess(self, fitted: FittedGrid, monitor: Monitor) -> list[Assessment | Unavailable]:
        method = _method_for(fitted.family)
        if method is None:
            return [NO_METHOD] * len(fitted.fits)
        answers = [
            _added(one, "fit", fitted.log_jacobian) for one in method.assess(fitted.on_model_scale, monitor)
        ]
        return [
            _added(answer, "occam", -nats) for answer, nats in zip(answers, subset_nats(fitted), strict=True)
        ]

    def cheap(self, fitted: FittedGrid) -> bool:
        method = _method_for(fitted.family)
        return method is None or method.cheap(fitted)


@dataclass(frozen=True)
class EvidenceMethod:
    """How the integral is worked out for one kind of likelihood, and whether that is quick."""

    assess: Callable[[FittedGrid, Monitor], list[Assessment | Unavailable]]
    cheap: Callable[[FittedGrid], bool] = lambda fitted: True


def _method_for(family: Family) -> EvidenceMethod | None:
    return METHODS[family.likelihood] if isinstance(family, LinearInWeights) else None


def _added(answer: Assessment | Unavailable, part: str, nats: float) -> Assessment | Unavailable:
    """With so much more in one of its parts."""
    if isinstance(answer, Unavailable) or not nats:
        return answer
    parts = answer.parts and answer.parts | {part: answer.parts[part] + nats}
    return replace(answer, total=answer.total + nats, parts=parts)


def _improper(fitted: FittedGrid) -> list[bool]:
    """Per fit, whether it is the λ = 0 of a sweep of λ.

    Alone, a fit with no penalty stands for its model under an unknown prior. In a sweep each λ is a prior.
    """
    swept = fitted.experiment.prior is None and any(params["l2"] for params in fitted.grid)
    return [swept and not params["l2"] for params in fitted.grid]


def _closed_form(fitted: FittedGrid, monitor: Monitor) -> list[Assessment | Unavailable]:
    data, prior = fitted.data, fitted.experiment.prior
    penalties = list(map(Penalty.of, fitted.grid))
    answers: list[Assessment | Unavailable] = [NOT_GAUSSIAN] * len(fitted.fits)
    centred, whole = [], []
    for at, (penalty, improper) in enumerate(zip(penalties, _improper(fitted), strict=True)):
        if not penalty.quadratic or penalty.smoothness:
            continue
        if improper:
            answers[at] = IMPROPER
        elif prior is not None or (penalty.l2 and penalty.first == 0):  # the prior covers the intercept
            whole.append(at)
        else:
            centred.append(at)
    with np.errstate(all="ignore"):
        for positions, free in _marginals(_centring(data), data, fitted.fits, centred, monitor):
            ratios = np.array([penalties[at].l2 for at in positions], float)
            penalised = iter(free.at_ratios(ratios[ratios > 0]))
            for at in positions:
                answers[at] = next(penalised) if penalties[at].l2 else free.averaged()
        for positions, marginal in _marginals(Marginal.of, data, fitted.fits, whole, monitor):
            ratios = np.array([penalties[at].l2 for at in positions])
            for at, answer in zip(positions, _with_intercept(marginal, ratios, prior), strict=True):
                answers[at] = answer
    return answers


def _centring(data: Dataset) -> Callable[[Array, int, int], CentredMarginal]:
    return partial(CentredMarginal.of, least_error=exact_fit_error(data.y))


def _with_intercept(
    marginal: Marginal, ratios: Array, prior: tuple[float, float] | None
) -> Sequence[Assessment | Unavailable]:
    """Bishop's evidence: at the fixed prior, or else at the best β for each λ = α/β."""
    if prior is None:
        betas = marginal.rows / marginal.penalised_errors(ratios)
        return marginal.assessments(ratios * betas, betas)
    (only,) = marginal.assessments(*np.array(prior)[:, None])
    return [only if near else OTHER_RATIO for near in _nearest(ratios, prior[0] / prior[1])]


def _few_newton_steps(fitted: FittedGrid) -> bool:
    work, rows = 0, fitted.data.rows
    for params, fit, improper in zip(fitted.grid, fitted.fits, _improper(fitted), strict=True):
        size = len(cast(LinearClassifier, fit.model).flat_weights())
        steps = 6 if params["l2"] or fitted.experiment.prior else 120
        work += 0 if improper else steps * (rows + size) * (size**2 + 2000)
    return work < CHEAP_WORK


def _approximated(fitted: FittedGrid, monitor: Monitor) -> list[Assessment | Unavailable]:
    answers: list[Assessment | Unavailable] = [NOT_GAUSSIAN] * len(fitted.fits)
    designs: dict[Hashable, list[int]] = {}
    improper = _improper(fitted)
    for at, (params, fit) in enumerate(zip(fitted.grid, fitted.fits, strict=True)):
        if improper[at]:
            answers[at] = IMPROPER
        elif len(cast(LinearClassifier, fit.model).flat_weights()) > MAX_WEIGHTS:
            answers[at] = Unavailable(f"Laplace's approximation is limited to {MAX_WEIGHTS:,} weights.")
        elif not params["l1"]:
            designs.setdefault((fit.preparation.key, params["degree"]), []).append(at)
    for done, positions in enumerate(designs.values()):
        monitor.advance(done / len(designs))
        fit, prior = fitted.fits[positions[0]], fitted.experiment.prior
        model = cast(LinearClassifier, fit.model)
        terms, y = among_present(
            model.terms(fit.preparation.transform(fitted.data.x)), fitted.data.y, model.present
        )
        laplace = Laplace(np.vstack([np.ones(len(y)), terms.T]), y, len(model.intercepts), monitor)
        strengths = np.array([fitted.grid[at]["l2"] for at in positions])
        wanted = _nearest(strengths, prior[0]) if prior else np.ones(len(positions), dtype=bool)
        for index in np.argsort(-strengths):
            alpha = prior[0] if prior else float(strengths[index])
            work = partial(laplace.at, alpha) if alpha else laplace.best
            with np.errstate(all="ignore"):
                answers[positions[index]] = (
                    stoppable(work, laplace.weights.size, monitor) if wanted[index] else OTHER_RATIO
                )
    return answers


def _nearest(strengths: Array, wanted: float) -> Array:
    """(strengths,) bool. Equal evidences would leave the choice of λ to a tie, and count a model twice."""
    distances = np.abs(np.log(np.maximum(strengths, 1e-300)) - np.log(wanted))
    return np.asarray(distances == distances.min())


def _marginals(
    build: Callable[[Array, int, int], M],
    data: Dataset,
    fits: Sequence[Pipeline],
    positions: Sequence[int],
    monitor: Monitor,
) -> Iterator[tuple[list[int], M]]:
    """One per distinct basis, with the places that have it. Nested bases share one pass over the rows."""
    by_series: dict[Hashable, dict[int, list[int]]] = {}
    for at in positions:
        model = cast(BasisModel, fits[at].model)
        sizes = by_series.setdefault((fits[at].preparation.key, model.basis.series), {})
        sizes.setdefault(len(model.weights), []).append(at)
    for done, sizes in enumerate(by_series.values()):
        monitor.advance(done / len(by_series))
        largest = fits[sizes[max(sizes)][0]]
        x, basis = largest.preparation.transform(data.x).astype(float), cast(BasisModel, largest.model).basis
        factor = stoppable(
            partial(reduce_rows, basis.functions, x, data.y, basis.size, monitor), basis.size, monitor
        )
        for size, sharing in sizes.items():
            monitor.check()
            yield sharing, stoppable(partial(build, factor, size, data.rows), size, monitor)


def model_probabilities(log_evidences: Array) -> Array:
    """(candidates,) posterior probabilities, if all were equally likely before; NaN stays NaN."""
    if np.isnan(log_evidences).all():
        return log_evidences.copy()
    odds = np.exp(log_evidences - np.nanmax(log_evidences))
    return np.asarray(odds / np.nansum(odds))


def predictive_band(
    data: Dataset, fit: Pipeline, evidence: Assessment, x: Array, monitor: Monitor = SILENT
) -> tuple[Array, Array]:
    """The (rows,) mean and standard deviation, noise included, of new targets on the model's scale.

    `fit` is a regression model fitted to `data`, and `evidence` is its Assessment.
    """
    marginal: Marginal | CentredMarginal
    data = fit.modelled(data)
    if "free_intercept" in evidence.details:
        ((_, marginal),) = _marginals(_centring(data), data, [fit], [0], monitor)
    else:
        ((_, marginal),) = _marginals(Marginal.of, data, [fit], [0], monitor)
    functions = cast(BasisModel, fit.model).basis.functions(fit.preparation.transform(x).astype(float))
    return marginal.predictive(functions, evidence.details.get("alpha", 1.0), evidence.details["beta"])


METHODS = {
    "gaussian": EvidenceMethod(_closed_form),
    "softmax": EvidenceMethod(_approximated, _few_newton_steps),
}
