"""What the formula criteria share: the greatest likelihood, and a count of what was tuned to reach it.

A numeric target is taken to have Gaussian noise. The likeliest variance is σ² = SSE / N, which gives

    ln L = −(N/2) (ln(2πσ²) + 1)

For classes, L is the product of the probabilities given to the actual classes. See Bishop, Pattern
Recognition and Machine Learning, sections 3.1.1 and 4.3.2.
"""

import math
from typing import NamedTuple, cast

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.criteria.criterion import FittedGrid, Unavailable
from mdlgui.engine.fitting.family import Family
from mdlgui.engine.fitting.model import Counted

INTERPOLATES = Unavailable(
    "With as many parameters as rows it could fit any targets exactly, so its likelihood has no maximum."
)


class Likelihood(NamedTuple):
    log: float
    parameters: float


def exact_fit_error(targets: Array) -> float:
    """The sum of squared errors that rounding alone can leave. No fit counts as better than this.

    All exact fits then have the same likelihood, which is huge but finite, and the simplest of them wins.
    """
    return max(1e-26 * float(targets @ targets), 1e-200)


def likelihoods(fitted: FittedGrid) -> list[Likelihood | Unavailable]:
    """One per fit. σ is not counted as a parameter."""
    data, family = fitted.data, fitted.family
    if not isinstance(fitted.fits[0].model, Counted):
        reason = f"{family.title} does not tune weights to make the targets likely, as this formula assumes."
        return [Unavailable(reason)] * len(fitted.fits)
    counts = [cast(Counted, fit.model).parameter_count for fit in fitted.fits]
    if data.classes and not family.probabilistic:
        return [Unavailable(f"{family.title} gives no probabilities, so it has no likelihood.")] * len(counts)
    if data.classes:
        return [Likelihood(-loss, count) for loss, count in zip(fitted.losses.tolist(), counts, strict=True)]
    rows, modelled = data.rows, fitted.on_model_scale  # which is where the noise is taken to be Gaussian
    variances = np.maximum(modelled.losses, exact_fit_error(modelled.data.y)) / rows
    logs = -rows / 2 * (np.log(2 * math.pi * variances) + 1) + fitted.log_jacobian
    return [
        Likelihood(log, count) if count < rows else INTERPOLATES
        for log, count in zip(logs.tolist(), counts, strict=True)
    ]


def counting_caution(family: Family) -> str:
    """Why a price per parameter misleads for this family, if it does."""
    if family.weights_measure_complexity:
        return ""
    return f"It counts every weight, which overstates the complexity of a {family.title.lower()}."


def subset_nats(fitted: FittedGrid) -> list[float]:
    """Per fit, ln C(p, keep): the price of saying which `keep` of the p inputs it uses.

    The best of many subsets fits well by luck. Giving each subset of one size the same prior probability
    charges for that search (Chen and Chen's extended BIC, 2008).
    """
    inputs = len(fitted.data.inputs)
    kept = [min(params.get("keep") or inputs, inputs) for params in fitted.grid]
    return [math.log(math.comb(inputs, count)) for count in kept]
