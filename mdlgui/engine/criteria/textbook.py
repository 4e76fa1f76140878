"""The description length of hand exercises: B bits per weight plus the sum of squared errors.

    M·B + Σ(t − y)²

It adds bits to squared units, so it is a true code length only for σ² = 1 / (2 ln 2), and it is the one
criterion whose pick depends on the target's unit. See Wichert and Sa-Couto, Machine Learning: A Journey to
Deep Learning, chapter 8.
"""

import math
from typing import cast

import numpy as np

from mdlgui.engine.base.monitor import Monitor
from mdlgui.engine.criteria.criterion import Assessment, Criterion, FittedGrid, Unavailable
from mdlgui.engine.fitting.family import Family
from mdlgui.engine.fitting.model import Weighted


class Textbook(Criterion):
    name = "textbook"
    title = "Textbook MDL"
    unit = ""
    formula = (
        "M·B + Σ(t − y)² for M weights of B bits (or B·‖w‖₁, or B·‖w‖₂², in place of M·B); "
        "for classes, −log₂ L replaces the squared errors. Lower is better."
    )
    json_keys = {
        "textbook": "total",
        "textbook_model": "model",
        "textbook_data": "data",
    }
    resolution = 0.0
    customary = False

    def caution(self, family: Family) -> str:
        return "It is for hand exercises: its pick changes with B and with the unit of a numeric target."

    def assess(self, fitted: FittedGrid, monitor: Monitor) -> list[Assessment | Unavailable]:
        experiment, family = fitted.experiment, fitted.family
        if not isinstance(fitted.fits[0].model, Weighted):
            return [Unavailable(f"{family.title} has no weights to price.")] * len(fitted.fits)
        if fitted.data.classes and not family.probabilistic:
            return [Unavailable(f"{family.title} gives no probabilities to price its errors.")] * len(
                fitted.fits
            )
        answers: list[Assessment | Unavailable] = []
        for params, fit, loss in zip(fitted.grid, fitted.fits, fitted.losses.tolist(), strict=True):
            model = cast(Weighted, fit.model)
            weights = model.flat_weights()
            if experiment.textbook_form == "count":
                size = float(len(weights))
            else:
                size = float(
                    np.sum(np.abs(weights) ** (1 if experiment.textbook_form == "l1" else 2), dtype=float)
                )
            misfit = loss / math.log(2) if fitted.data.classes else loss
            if experiment.textbook_ridge:
                misfit += params.get("l2", 0) * float(
                    np.sum(weights[~model.intercept_mask()] ** 2, dtype=float)
                )
            parts = {"model": experiment.bits_per_weight * size, "data": misfit}
            answers.append(Assessment(sum(parts.values()), parts))
        return answers
