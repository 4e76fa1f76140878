"""Information criteria: the misfit −2 ln L, plus a price for each of the k parameters.

A model looks better on its training rows than it will on new ones, and more so with every parameter.

    AIC  = −2 ln L + 2k                      estimates that optimism, for large N (Akaike, 1974)
    AICc = AIC + 2K(K + 1) / (N − K − 1)     corrects it for small N (Hurvich and Tsai, 1989)
    BIC  = −2 ln L + k ln N                  approximates −2 ln evidence (Schwarz, 1978)

K counts the noise level too. AIC and AICc aim at the best predictions, and BIC at the true model.
"""

import math

from mdlgui.engine.base.monitor import Monitor
from mdlgui.engine.criteria.criterion import Assessment, Criterion, FittedGrid, Unavailable
from mdlgui.engine.criteria.likelihood import Likelihood, counting_caution, likelihoods, subset_nats
from mdlgui.engine.fitting.family import Family


def _charged(likelihood: Likelihood, price: float) -> Assessment:
    misfit = -2 * likelihood.log
    return Assessment(price + misfit, {"model": price, "data": misfit}, {"parameters": likelihood.parameters})


class InformationCriterion(Criterion):
    unit = ""

    def caution(self, family: Family) -> str:
        return counting_caution(family)


class Aic(InformationCriterion):
    name = "aic"
    title = "AIC"
    formula = (
        "AIC = 2k − 2 ln L, for k parameters and the likelihood L of the training rows. Lower is better."
    )
    json_keys = {"aic": "total"}

    def assess(self, fitted: FittedGrid, monitor: Monitor) -> list[Assessment | Unavailable]:
        return [
            item if isinstance(item, Unavailable) else _charged(item, 2 * item.parameters)
            for item in likelihoods(fitted)
        ]


class Aicc(InformationCriterion):
    name = "aicc"
    title = "AICc"
    formula = (
        "AICc = AIC + 2K(K + 1)/(N − K − 1), where K is k, plus 1 for a numeric target's noise level. "
        "It corrects AIC for few rows. Lower is better."
    )
    json_keys = {"aicc": "total"}

    def assess(self, fitted: FittedGrid, monitor: Monitor) -> list[Assessment | Unavailable]:
        return [
            item if isinstance(item, Unavailable) else self._corrected(item, fitted)
            for item in likelihoods(fitted)
        ]

    def _corrected(self, likelihood: Likelihood, fitted: FittedGrid) -> Assessment | Unavailable:
        estimated = likelihood.parameters + (0 if fitted.data.classes else 1)
        spare_rows = fitted.data.rows - estimated - 1
        if spare_rows <= 0:
            return Unavailable("It has too many parameters for these rows: AICc needs N > K + 1.")
        correction = 2 * estimated * (estimated + 1) / spare_rows
        return _charged(likelihood, 2 * likelihood.parameters + correction)


class Bic(InformationCriterion):
    name = "bic"
    title = "BIC"
    formula = (
        "BIC = k ln N − 2 ln L, for k parameters, N rows and the likelihood L. Keeping some of p inputs adds "
        "2 ln C(p, kept). Lower is better."
    )
    json_keys = {"bic": "total"}

    def assess(self, fitted: FittedGrid, monitor: Monitor) -> list[Assessment | Unavailable]:
        price = math.log(fitted.data.rows)
        return [
            item if isinstance(item, Unavailable) else _charged(item, price * item.parameters + 2 * subset)
            for item, subset in zip(likelihoods(fitted), subset_nats(fitted), strict=True)
        ]
