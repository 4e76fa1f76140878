"""The description length for large N.

N rows fix a parameter to within about 1/√N, so sending it more precisely is a waste. Each of the k
parameters then costs ½ log₂ N bits, and the targets cost −log₂ L (Rissanen, 1978):

    (k/2) log₂ N − log₂ L = BIC / (2 ln 2)
"""

import math

from mdlgui.engine.base.monitor import Monitor
from mdlgui.engine.criteria.criterion import Assessment, Criterion, FittedGrid, Unavailable
from mdlgui.engine.criteria.likelihood import counting_caution, likelihoods, subset_nats
from mdlgui.engine.fitting.family import Family
from mdlgui.engine.fitting.model import Model, Weighted


class Asymptotic(Criterion):
    name = "asymptotic"
    title = "Asymptotic MDL"
    unit = "bits"
    formula = "(k/2) log₂ N − log₂ L, which is BIC / (2 ln 2); optionally plus −log₂ p(w). Lower is better."
    json_keys = {"asymptotic_bits": "total"}
    customary = False  # it picks as BIC does

    def caution(self, family: Family) -> str:
        return counting_caution(family)

    def assess(self, fitted: FittedGrid, monitor: Monitor) -> list[Assessment | Unavailable]:
        answers: list[Assessment | Unavailable] = []
        price = math.log2(fitted.data.rows) / 2
        for fit, item, subset in zip(fitted.fits, likelihoods(fitted), subset_nats(fitted), strict=True):
            if isinstance(item, Unavailable):
                answers.append(item)
                continue
            parts = {
                "model": item.parameters * price + subset / math.log(2),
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
