"""Akaike's and Schwarz's information criteria: misfit plus a price per parameter."""

import math

from mdlgui.engine.base.monitor import Monitor
from mdlgui.engine.criteria.criterion import Assessment, Criterion, FittedGrid, Unavailable
from mdlgui.engine.criteria.likelihood import likelihoods


def _penalised(fitted: FittedGrid, price: float) -> list[Assessment | Unavailable]:
    return [
        item
        if isinstance(item, Unavailable)
        else Assessment(
            price * item.parameters - 2 * item.log,
            {"model": price * item.parameters, "data": -2 * item.log},
            {"parameters": item.parameters},
        )
        for item in likelihoods(fitted)
    ]


class Aic(Criterion):
    name = "aic"
    title = "AIC"
    unit = ""
    formula = (
        "AIC = 2k − 2 ln L, for k parameters and the likelihood L of the training rows. Lower is better."
    )
    json_keys = {"aic": "total"}

    def assess(self, fitted: FittedGrid, monitor: Monitor) -> list[Assessment | Unavailable]:
        return _penalised(fitted, 2.0)


class Bic(Criterion):
    name = "bic"
    title = "BIC"
    unit = ""
    formula = "BIC = k ln N − 2 ln L, for k parameters, N rows and the likelihood L. Lower is better."
    json_keys = {"bic": "total"}

    def assess(self, fitted: FittedGrid, monitor: Monitor) -> list[Assessment | Unavailable]:
        return _penalised(fitted, math.log(fitted.data.rows))
