"""The description length for large N: each parameter is sent to a precision of 1/√N."""

import math

from mdlgui.engine.base.monitor import Monitor
from mdlgui.engine.criteria.criterion import Assessment, Criterion, FittedGrid, Unavailable
from mdlgui.engine.criteria.likelihood import likelihoods
from mdlgui.engine.fitting.model import Model, Weighted


class Asymptotic(Criterion):
    name = "asymptotic"
    title = "Asymptotic MDL"
    unit = "bits"
    formula = "(k/2) log₂ N − log₂ L, which is BIC / (2 ln 2); optionally plus −log₂ p(w). Lower is better."
    json_keys = {"asymptotic_bits": "total"}

    def assess(self, fitted: FittedGrid, monitor: Monitor) -> list[Assessment | Unavailable]:
        answers: list[Assessment | Unavailable] = []
        for fit, item in zip(fitted.fits, likelihoods(fitted), strict=True):
            if isinstance(item, Unavailable):
                answers.append(item)
                continue
            parts = {
                "model": item.parameters / 2 * math.log2(fitted.data.rows),
                "data": -item.log / math.log(2),
            }
            if fitted.experiment.asymptotic_prior:
                prior = _prior_bits(fit.model, fitted.experiment.prior)
                if prior is None:
                    answers.append(Unavailable("This model has no weights to put a prior on."))
                    continue
                parts["prior"] = prior
            answers.append(Assessment(sum(parts.values()), parts))
        return answers


def _prior_bits(model: Model, prior: tuple[float, float] | None) -> float | None:
    """−log₂ N(w | 0, I/α), with the evidence's α if it is fixed and 1 otherwise."""
    if not isinstance(model, Weighted):
        return None
    alpha, weights = prior[0] if prior else 1.0, model.flat_weights().astype(float)
    return (alpha * float(weights @ weights) + len(weights) * math.log(2 * math.pi / alpha)) / (
        2 * math.log(2)
    )
