"""The Bayesian evidence: how probable a model makes the targets, averaged over its prior on the weights."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import partial
from typing import TypeVar, cast

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.monitor import SILENT, Monitor
from mdlgui.engine.base.stoppable import stoppable
from mdlgui.engine.criteria.criterion import Assessment, Criterion, FittedGrid, Unavailable
from mdlgui.engine.criteria.laplace import MAX_WEIGHTS, Laplace
from mdlgui.engine.criteria.marginal import FreeIntercept, Marginal
from mdlgui.engine.data.dataset import Dataset
from mdlgui.engine.fitting.fit import Fitted
from mdlgui.engine.models.class_outputs import among_present
from mdlgui.engine.models.linear_classifiers.logistic.family import Logistic
from mdlgui.engine.models.linear_classifiers.model import LinearClassifier
from mdlgui.engine.models.regression.family import BasisFamily
from mdlgui.engine.models.regression.model import BasisModel
from mdlgui.engine.models.regression.solvers.penalty import Penalty
from mdlgui.engine.models.regression.solvers.problem import reduce_rows

M = TypeVar("M")

CHEAP_WORK = 2e10  # about a second of Newton steps
NOT_GAUSSIAN = Unavailable(
    "The evidence is worked out for a Gaussian prior on the weights, so only with an L2 penalty or none."
)
EXACT = Unavailable(
    "The model fits every row exactly, so the noise cannot be estimated. Fix α and β (--prior)."
)
OTHER_RATIO = Unavailable(
    "With the prior fixed the evidence does not depend on λ. It stands beside the λ nearest to the prior's."
)


class Evidence(Criterion):
    name = "evidence"
    title = "ln evidence"
    unit = ""
    formula = (
        "ln ∫ p(t | w) p(w) dw, for the prior w ~ N(0, I/α) and the noise precision β: the fit of the "
        "likeliest weights plus the Occam factor. Unless you fix them, α and β are those of greatest "
        "evidence, with α/β = λ under an L2 penalty. Logistic regression has no β, and uses "
        "Laplace's approximation. Higher is better."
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
        for kind, method in METHODS.items():
            if isinstance(fitted.family, kind):
                return method(fitted, monitor)
        reason = "The evidence is worked out only for basis regression and logistic regression."
        return [Unavailable(reason)] * len(fitted.fits)

    def cheap(self, fitted: FittedGrid) -> bool:
        if not isinstance(fitted.family, Logistic):
            return True
        sizes = [len(cast(LinearClassifier, fit.model).flat_weights()) for fit in fitted.fits]
        steps = [6 if params["l2"] or fitted.experiment.prior else 120 for params in fitted.grid]
        rows = fitted.data.rows
        return (
            sum(n * (rows + size) * (size**2 + 2000) for n, size in zip(steps, sizes, strict=True))
            < CHEAP_WORK
        )


def _closed_form(fitted: FittedGrid, monitor: Monitor) -> list[Assessment | Unavailable]:
    answers: list[Assessment | Unavailable] = [NOT_GAUSSIAN] * len(fitted.fits)
    penalties, prior = list(map(Penalty.of, fitted.grid)), fitted.experiment.prior
    gaussian = [at for at, penalty in enumerate(penalties) if penalty.quadratic and not penalty.smoothness]
    rounding = 1e-26 * float(fitted.data.y @ fitted.data.y)
    ridges = {at for at in gaussian if prior is None and penalties[at].l2 and penalties[at].first}
    found: Sequence[Assessment | Unavailable]
    for places, ridge in _marginals(FreeIntercept.of, fitted.data, fitted.fits, sorted(ridges), monitor):
        with np.errstate(all="ignore"):
            found = ridge.assessments(np.array([penalties[at].l2 for at in places]))
        for place, at in enumerate(places):
            answers[at] = found[place]
    others = [at for at in gaussian if at not in ridges]
    for places, marginal in _marginals(Marginal.of, fitted.data, fitted.fits, others, monitor):
        ratios = np.array([penalties[at].l2 for at in places])
        if prior is not None:
            (only,) = marginal.assessments(*np.array(prior)[:, None])
            found = [only if near else OTHER_RATIO for near in _nearest(ratios, prior[0] / prior[1])]
        else:
            exact = marginal.rest <= rounding and (len(marginal.singular) < marginal.rows or not rounding)
            free = ratios == 0
            if free.any():
                ratios[free] = 1.0 if exact else marginal.best_ratio()
            with np.errstate(all="ignore"):
                betas = marginal.rows / marginal.penalised_errors(ratios)
                found = marginal.assessments(ratios * betas, betas)
            found = [EXACT if exact and unset else item for item, unset in zip(found, free, strict=True)]
        for at, answer in zip(places, found, strict=True):
            answers[at] = answer
    return answers


def _approximated(fitted: FittedGrid, monitor: Monitor) -> list[Assessment | Unavailable]:
    answers: list[Assessment | Unavailable] = [NOT_GAUSSIAN] * len(fitted.fits)
    designs: dict[Hashable, list[int]] = {}
    for at, (params, fit) in enumerate(zip(fitted.grid, fitted.fits, strict=True)):
        if len(cast(LinearClassifier, fit.model).flat_weights()) > MAX_WEIGHTS:
            answers[at] = Unavailable(f"Laplace's approximation is limited to {MAX_WEIGHTS:,} weights.")
        elif not params["l1"]:
            designs.setdefault((fit.preprocessor.key, params["degree"]), []).append(at)
    for done, places in enumerate(designs.values()):
        monitor.advance(done / len(designs))
        fit, prior = fitted.fits[places[0]], fitted.experiment.prior
        model = cast(LinearClassifier, fit.model)
        terms, y = among_present(
            model.terms(fit.preprocessor.transform(fitted.data.x)), fitted.data.y, model.present
        )
        laplace = Laplace(np.vstack([np.ones(len(y)), terms.T]), y, len(model.intercepts), monitor)
        strengths = np.array([fitted.grid[at]["l2"] for at in places])
        wanted = _nearest(strengths, prior[0]) if prior else np.ones(len(places), dtype=bool)
        for index in np.argsort(-strengths):
            alpha = prior[0] if prior else float(strengths[index])
            work = partial(laplace.at, alpha) if alpha else laplace.best
            with np.errstate(all="ignore"):
                answers[places[index]] = (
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
    fits: Sequence[Fitted],
    places: Sequence[int],
    monitor: Monitor,
) -> Iterator[tuple[list[int], M]]:
    """One per distinct basis, with the places that have it. Nested bases share one pass over the rows."""
    nests: dict[Hashable, dict[int, list[int]]] = {}
    for at in places:
        model = cast(BasisModel, fits[at].model)
        sizes = nests.setdefault((fits[at].preprocessor.key, model.basis.nest), {})
        sizes.setdefault(len(model.weights), []).append(at)
    for done, sizes in enumerate(nests.values()):
        monitor.advance(done / len(nests))
        largest = fits[sizes[max(sizes)][0]]
        x, basis = largest.preprocessor.transform(data.x).astype(float), cast(BasisModel, largest.model).basis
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
    data: Dataset, fit: Fitted, evidence: Assessment, x: Array, monitor: Monitor = SILENT
) -> tuple[Array, Array]:
    """The (rows,) mean and standard deviation, noise included, of new targets at `x`, in the file's units.

    `fit` is a regression model fitted to `data`, and `evidence` is its Assessment.
    """
    marginal: Marginal | FreeIntercept
    if "free_intercept" in evidence.details:
        ((_, marginal),) = _marginals(FreeIntercept.of, data, [fit], [0], monitor)
    else:
        ((_, marginal),) = _marginals(Marginal.of, data, [fit], [0], monitor)
    functions = cast(BasisModel, fit.model).basis.functions(fit.preprocessor.transform(x).astype(float))
    return marginal.predictive(functions, evidence.details["alpha"], evidence.details["beta"])


# How the integral is worked out, for each kind of family that has an evidence.
METHODS = {BasisFamily: _closed_form, Logistic: _approximated}
