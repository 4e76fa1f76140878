"""Classifying by least squares: regress each class on +1 for its own rows and −1 for the others.

    w_k = (XᵀX + λI)⁻¹ Xᵀ t_k,  and the class with the highest w_k·x wins

It needs no iterations, but its scores are not probabilities, and rows far on the right side still pull
at the boundary. See Bishop, Pattern Recognition and Machine Learning, 4.1.3.
"""

from collections.abc import Sequence
from functools import partial

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.monitor import Monitor
from mdlgui.engine.base.parameters import Parameter, Params
from mdlgui.engine.base.stoppable import stoppable
from mdlgui.engine.fitting.cross_validation import CrossValidator, Job
from mdlgui.engine.fitting.family import Cost, Failure, Family, Shape, Training
from mdlgui.engine.models.class_outputs import score_count
from mdlgui.engine.models.linear_classifiers.least_squares.moments import MAX_SIDE, merges_folds, moments_of
from mdlgui.engine.models.linear_classifiers.least_squares.ridge import ridge_path, wide_ridge_path
from mdlgui.engine.models.linear_classifiers.least_squares.shortcut import (
    ridge_shortcut,
)
from mdlgui.engine.models.linear_classifiers.model import LinearClassifier, joint_outputs
from mdlgui.engine.steps.impute import Impute
from mdlgui.engine.steps.one_hot import OneHotEncoding
from mdlgui.engine.steps.scale import Rescale

# Seconds for each, by the benchmark `forecasts`.
FIT, CANDIDATE, DECOMPOSING = 7e-4, 4e-5, 2e-10
PREPARING, READING, CLASS_SCORE = 1e-8, 2e-9, 8e-9
PIXEL_PRODUCT, PRODUCT = 1 / 6e10, 1 / 2.5e10


class LeastSquares(Family):
    name = "least-squares"
    title = "Least-squares classifier"
    summary = "Linear regression on targets of +1 and −1; the class with the highest score wins."
    tasks = ("classification",)
    probabilistic = False
    shortcut_steps = (Impute, Rescale, OneHotEncoding)
    parameters = (
        Parameter(
            "l2",
            "L2 λ",
            "λ in Σ(t − y)² + λ‖w‖². Larger values shrink the weights. It is alpha in scikit-learn's "
            "RidgeClassifier; where the course writes λ/2, it halves the squared errors too.",
            0.0,
            "float",
            log=True,
            simpler="high",
            suggest="0.01..1e5:15",
        ),
    )

    def fit_path(self, training: Training, grid: Sequence[Params]) -> Sequence[LinearClassifier | Failure]:
        x, y, penalties = training.x, training.y, [params["l2"] for params in grid]
        if min(x.shape) > MAX_SIDE:
            reason = (
                f"Least squares takes at most {MAX_SIDE:,} inputs on this many rows, and there are "
                f"{x.shape[1]:,} (each level of a category is one). Use fewer inputs, or logistic regression."
            )
            return [Failure(reason)] * len(grid)
        if x.shape[1] > len(x):
            solve = partial(wide_ridge_path, x, y, training.classes, penalties, training.monitor)
        else:
            moments = moments_of(x, y, training.classes, training.monitor)
            solve = partial(ridge_path, moments, np.zeros(x.shape[1]), np.ones(x.shape[1]), penalties)
        return stoppable(solve, min(x.shape), training.monitor)

    def outputs(self, models: Sequence[LinearClassifier], x: Array, monitor: Monitor) -> Array:
        return joint_outputs(models, x)

    def shortcut(self, job: Job) -> CrossValidator | None:
        return ridge_shortcut(job)

    def cost(self, shape: Shape, grid: Sequence[Params], splits: int) -> Cost:
        side, values = min(shape.rows, shape.inputs), shape.rows * shape.inputs
        if side > MAX_SIDE:
            return Cost(PREPARING * values * (splits + 1), 24 * values)
        outputs = len(grid) * score_count(shape.classes)
        merging = shape.inputs <= shape.rows and merges_folds(splits, shape.inputs)
        product = PIXEL_PRODUCT if shape.images else PRODUCT
        grams = (
            (1 if merging else splits + 1) * values * (side * product + (0 if shape.images else PREPARING))
        )
        fit = FIT + CANDIDATE * len(grid) + DECOMPOSING * side**3
        scoring = (
            values * (2 * outputs * product + READING) + CLASS_SCORE * shape.rows * len(grid) * shape.classes
        )
        memory = 8 * side**2 * (8 + 2 * splits * merging) + values * (2 if shape.images else 32)
        return Cost(grams + (splits + 1) * (fit + scoring), memory + 16 * shape.inputs * outputs)
