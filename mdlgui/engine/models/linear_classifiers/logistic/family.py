"""Logistic regression: a linear score for each class, turned into probabilities by the softmax.

    p(k | x) = exp(w_k·x) / Σ_j exp(w_j·x)

The weights minimise −Σ ln p(right class | x) plus the penalties. Newton's method solves that exactly on
small data, and mini-batches approximately on large. See Bishop, Pattern Recognition and Machine
Learning, 4.3.
"""

import math
from collections.abc import Sequence
from dataclasses import replace
from operator import itemgetter

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.monitor import Monitor
from mdlgui.engine.base.parameters import Parameter, Params
from mdlgui.engine.fitting.family import Cost, Failure, Family, Shape, Training
from mdlgui.engine.models.class_outputs import among_present, present_classes, score_count
from mdlgui.engine.models.iterative.grouping import fit_in_groups, groups_of
from mdlgui.engine.models.iterative.penalties import l1_penalty, l2_penalty
from mdlgui.engine.models.linear_classifiers.logistic.batches import batch_path, epoch_count
from mdlgui.engine.models.linear_classifiers.logistic.curvature import DIRECT_WEIGHTS
from mdlgui.engine.models.linear_classifiers.logistic.exact import exact_path
from mdlgui.engine.models.linear_classifiers.model import LinearClassifier, blank_classifier, joint_outputs
from mdlgui.engine.steps.scale import is_constant

MAX_TERMS = 2500
EXACT_TABLE_WORK, EXACT_IMAGE_WORK = 100_000_000, 20_000_000  # rows × weights
BLURRED = (
    "An input lies so far from zero that its powers are nearly proportional, so the fit is approximate. "
    "Scale the inputs, or lower the degree."
)

# Seconds for each, by the benchmark `forecasts`.
NEWTON_STEP, SCORE_OF_A_ROW, READING = 1.8e-4, 3e-8, 2e-9
HESSIAN_TERM, CONJUGATE_GRADIENTS = 5e-11, 8e-9  # for a row and a pair of weights; for a row and a weight
GATHERING, BATCH_PRODUCT = 1.5e-9, 6e-11  # a value in an epoch; and its product with one score's weight


def is_exact(rows: int, weights: int, images: bool) -> bool:
    """Whether Newton's method is affordable. With few weights it is, however many rows there are."""
    return weights <= DIRECT_WEIGHTS or rows * weights <= (EXACT_IMAGE_WORK if images else EXACT_TABLE_WORK)


def term_count(inputs: int, degree: int) -> int:
    return math.comb(inputs + degree, degree) - 1


class Logistic(Family):
    name = "logistic"
    title = "Logistic regression"
    summary = (
        "Class probabilities from linear scores; a degree above 1 bends the boundary. "
        "Solved exactly on small data, and approximately, by mini-batches, on data as large as MNIST."
    )
    tasks = ("classification",)
    iterative = True
    likelihood = "softmax"
    parameters = (
        Parameter(
            "degree",
            "degree",
            "Add the products of the scaled inputs up to this degree. 1 gives a straight boundary.",
            1,
            low=1,
            high=20,
            suggest="1..8",
        ),
        l2_penalty("It is 1/C in scikit-learn's LogisticRegression, whose default is 1.", "0.001..1000:13"),
        l1_penalty("It is 1/C in scikit-learn's LogisticRegression with l1_ratio=1.", "0.01..100:9"),
    )

    def fit_path(self, training: Training, grid: Sequence[Params]) -> list[LinearClassifier | Failure]:
        return fit_in_groups(training, grid, itemgetter("degree"), _one_degree)

    def outputs(self, models: Sequence[LinearClassifier], x: Array, monitor: Monitor) -> Array:
        return joint_outputs(models, x)

    def cost(self, shape: Shape, grid: Sequence[Params], splits: int) -> Cost:
        seconds, memory = 0.0, 0.0
        for positions in groups_of(grid, itemgetter("degree")):
            degree, scores = grid[positions[0]]["degree"], score_count(shape.classes)
            terms = term_count(shape.inputs, degree)
            if degree > 1 and terms > MAX_TERMS:
                continue
            weights, values = (terms + 1) * scores, shape.rows * terms
            if is_exact(shape.rows, weights, shape.images):
                products = HESSIAN_TERM * weights if weights <= DIRECT_WEIGHTS else CONJUGATE_GRADIENTS
                step = (
                    NEWTON_STEP
                    + shape.rows * (SCORE_OF_A_ROW * scores + products * weights)
                    + READING * values
                )
                # Without a penalty there is no warm start, and often no minimum to stop at.
                # Many classes of few rows each are nearly separable, and then every step is hard to solve.
                crowded = shape.classes >= 30 and terms / 10 < shape.rows / shape.classes <= terms
                unpenalised = 1500 if crowded else 15
                steps = (5 if grid[at]["l2"] else 7 if grid[at]["l1"] else unpenalised for at in positions)
                seconds += step * (4 + 2 * degree + sum(steps))
                memory = max(memory, 32 * values + 80 * shape.rows * scores)
            else:
                seconds += (
                    epoch_count(shape.rows) * values * (GATHERING + BATCH_PRODUCT * scores * len(positions))
                )
                memory = max(memory, values * (9 if shape.images and degree == 1 else 32))
        return Cost(seconds * (splits + 1), memory)


def _one_degree(training: Training, grid: Sequence[Params]) -> Sequence[LinearClassifier | Failure]:
    degree, present = grid[0]["degree"], present_classes(training.y, training.classes)
    terms = term_count(training.x.shape[1], degree)
    if degree > 1 and terms > MAX_TERMS:
        reason = (
            f"Degree {degree} on {training.x.shape[1]:,} inputs makes {terms:,} terms and the limit is "
            f"{MAX_TERMS:,}. Lower the degree, or use fewer inputs."
        )
        return [Failure(reason)] * len(grid)
    blank = blank_classifier(terms, present, True, degree)
    if degree > 1 and degree * math.log10(np.abs(training.x).max() + 1) > 100:
        reason = f"The inputs are too large to raise to the power {degree}. Scale them, or lower the degree."
        return [Failure(reason)] * len(grid)
    blurred = degree > 1 and _powers_blur(training.x, degree)
    x, y = among_present(blank.terms(training.x), training.y, present)
    watch = training.watch and among_present(blank.terms(training.watch[0]), training.watch[1], present)
    training = replace(training, x=x, y=y, watch=watch)
    if present.sum() == 1:
        return [blank] * len(grid)
    exact = is_exact(len(x), (terms + 1) * len(blank.intercepts), x.dtype == np.float32)
    models = (exact_path if exact else batch_path)(training, blank, grid)
    return [replace(model, caution=BLURRED) for model in models] if blurred else models


def _powers_blur(x: Array, degree: int) -> bool:
    """Whether an input varies so little, for its size, that rounding hides what its top power adds."""
    low, high = x.min(axis=0), x.max(axis=0)
    varying = ~is_constant(low, high)
    return bool((((high - low)[varying] / np.maximum(-low, high)[varying]) ** (degree - 1) < 1e-7).any())
