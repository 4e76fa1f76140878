"""The maximised likelihood and the parameter count, which AIC, BIC and the asymptotic code share."""

import math
from typing import NamedTuple, cast

from mdlgui.engine.criteria.criterion import FittedGrid, Unavailable
from mdlgui.engine.fitting.model import Counted


class Likelihood(NamedTuple):
    log: float
    parameters: float


def likelihoods(fitted: FittedGrid) -> list[Likelihood | Unavailable]:
    """Regression noise is Gaussian with σ² = SSE / N; σ is not counted as a parameter."""
    data, family = fitted.data, fitted.family
    if not isinstance(fitted.fits[0].model, Counted):
        return [Unavailable(f"{family.title} has no fixed set of parameters to count.")] * len(fitted.fits)
    counts = [cast(Counted, fit.model).parameter_count for fit in fitted.fits]
    if data.classes and not family.probabilistic:
        return [Unavailable(f"{family.title} gives no probabilities, so it has no likelihood.")] * len(counts)
    rounding = 1e-26 * float(data.y @ data.y)
    found: list[Likelihood | Unavailable] = []
    for count, loss in zip(counts, fitted.losses.tolist(), strict=True):
        if data.classes:
            found.append(Likelihood(-loss, count))
        elif loss <= rounding or count >= data.rows:
            found.append(
                Unavailable("The model can fit every row exactly, so its likelihood has no maximum.")
            )
        else:
            found.append(Likelihood(-data.rows / 2 * (math.log(2 * math.pi * loss / data.rows) + 1), count))
    return found
