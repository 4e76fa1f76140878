"""Support vector machines: the boundary with the widest margin, in the space that a kernel defines.

    minimise  ½‖w‖² + C · Σ_i max(0, 1 − y_i f(x_i))

A row inside the margin, or on its wrong side, costs C times its distance (Cortes and Vapnik, 1995). For a
number, the rows that cost are those further than ε from f. The solver is LIBSVM, through scikit-learn. It
sees the rows only through their kernel matrix, so one matrix serves every C and ε.
"""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.monitor import Monitor
from mdlgui.engine.base.parameters import Parameter, Params, strength
from mdlgui.engine.fitting.family import Cost, Failure, Family, Shape, Training
from mdlgui.engine.models.class_outputs import present_classes
from mdlgui.engine.models.iterative.grouping import fit_in_groups, groups_of, outputs_in_groups
from mdlgui.engine.models.scikit_learn import with_scikit_learn
from mdlgui.engine.models.support_vectors.model import (
    Kernel,
    SupportVectorModel,
    margins_behind,
    path_outputs,
)
from mdlgui.engine.models.support_vectors.solving import (
    CACHE_MEGABYTES,
    MATRIX_ROWS,
    DualSolution,
    solve_path,
)
from mdlgui.engine.steps.scale import mean_and_deviation

SCORED_ROWS = 5_000

# Seconds for each, by the benchmark `forecasts`.
KERNEL_VALUE, KERNEL_INPUT = 1e-8, 1e-10
SOLVER_CALL, PAIR_OF_ROWS = 1e-3, 4e-9
CONTEST, VOTE = 1e-5, 1e-8  # solving for one pair of classes, and one row's vote between them


class SupportVectors(Family):
    name = "svm"
    title = "Support vector machine"
    summary = "The boundary with the widest margin, bent by a kernel."
    tasks = ("regression", "classification")
    probabilistic = False
    trained_by_scikit_learn = True
    most_rows = 100_000
    parameters = (
        Parameter(
            "c",
            "cost C",
            "What a row costs for each unit by which it breaks the margin (C in scikit-learn). "
            "A larger C gives a narrower margin, which follows the training rows more closely.",
            1.0,
            "float",
            low=1e-12,
            high=1e12,
            log=True,
            suggest="0.01..100:9",
        ),
        Parameter(
            "kernel",
            "kernel",
            "linear: u·v, a flat boundary. rbf: exp(−γ‖u − v‖²), the radial kernel. "
            "poly: (γ u·v + constant) to the power of the degree.",
            "rbf",
            "choice",
            choices=("linear", "rbf", "poly"),
        ),
        Parameter(
            "gamma",
            "kernel γ",
            "For the rbf and poly kernels. A larger γ gives a more winding boundary. As in scikit-learn, "
            "scale is 1 / (inputs × their variance) and auto is 1 / inputs.",
            "scale",
            "float",
            low=1e-30,
            high=1e12,
            choices=("scale", "auto"),
            log=True,
            suggest="0.001..10:5",
        ),
        Parameter("degree", "degree", "For the poly kernel only.", 3, low=1, high=30, suggest="1..4"),
        strength(
            "epsilon",
            "tube ε",
            "For predicting a number only: an error below ε, in the target's units, costs nothing.",
            0.1,
            high=1e30,
            suggest="0.01..1:5",
            task="regression",
        ),
        Parameter(
            "constant",
            "kernel constant",
            "For the poly kernel only (coef0 in scikit-learn). With 0 it has only the terms of the highest "
            "degree; 1 gives the textbook's kernel, which has the lower ones too.",
            0.0,
            "float",
            high=1e12,
            suggest="0,1",
            advanced=True,
        ),
    )

    def fit_path(self, training: Training, grid: Sequence[Params]) -> Sequence[SupportVectorModel | Failure]:
        def solve_all(sklearn: Any) -> list[DualSolution | Failure]:
            x = training.x.astype(float, copy=False)
            with np.errstate(over="ignore", invalid="ignore"):
                means, deviations = mean_and_deviation(x)  # x.var() would copy all of x
                variance = float(np.square(deviations).mean() + means.var())
            kernel = partial(kernel_of, columns=x.shape[1], variance=variance)
            return fit_in_groups(
                replace(training, x=x),
                grid,
                kernel,
                lambda part, alike: solve_path(sklearn, part, kernel(alike[0]), alike),
            )

        return _models(training, with_scikit_learn(solve_all, training.monitor))

    def outputs(self, models: Sequence[SupportVectorModel], x: Array, monitor: Monitor) -> Array:
        return outputs_in_groups(
            models,
            lambda model: (model.kernel, id(model.vectors)),
            partial(path_outputs, x=x, monitor=monitor),
        )

    def logits(self, outputs: Array) -> Array:
        return margins_behind(outputs.astype(float))

    def scored_training_rows(self, shape: Shape) -> int:
        return min(shape.rows, SCORED_ROWS)

    def cost(self, shape: Shape, grid: Sequence[Params], splits: int) -> Cost:
        """The solver's steps depend much on how far the classes overlap, so this is rougher than most."""
        pairs, seconds = float(shape.rows) ** 2, 0.0
        contests = shape.classes * (shape.classes - 1) / 2
        shares_matrix = shape.rows <= MATRIX_ROWS
        for positions in groups_of(grid, partial(kernel_of, columns=shape.inputs, variance=1.0)):
            seconds += pairs * (KERNEL_VALUE + KERNEL_INPUT * shape.inputs)
            for params in (grid[at] for at in positions):
                # For a number C is in the target's units, and a tube is usually a tenth of its spread.
                c = params["c"] / (1 if shape.classes else max(10 * params["epsilon"], 1))
                hardness = 1 + (3 * c**0.85 if params["kernel"] == "linear" else 0.5 * math.sqrt(c))
                seconds += SOLVER_CALL + pairs * hardness * (
                    PAIR_OF_ROWS if shape.classes else 3 * PAIR_OF_ROWS
                )
                if shape.classes > 2:
                    seconds += contests * (CONTEST + VOTE * min(shape.rows, SCORED_ROWS))
                if not shares_matrix:
                    seconds += pairs * (KERNEL_VALUE + 3 * KERNEL_INPUT * shape.inputs)
        held = 12 * pairs if shares_matrix else 1e6 * CACHE_MEGABYTES
        weights = 32 * shape.rows * shape.classes * len(grid)
        return Cost((splits + 1) * seconds, held + weights + 32 * shape.rows * shape.inputs)


def kernel_of(params: Params, columns: int, variance: float) -> Kernel:
    """Only the parameters that its kind uses, so that candidates which differ in the others share it."""
    if params["kernel"] == "linear":
        return Kernel("linear")
    named = {"scale": 1 / (columns * variance) if variance else 1.0, "auto": 1 / columns}
    gamma = named[params["gamma"]] if params["gamma"] in named else float(params["gamma"])
    if params["kernel"] == "rbf":
        return Kernel("rbf", gamma)
    return Kernel("poly", gamma, params["degree"], params["constant"])


def _models(
    training: Training, solutions: list[DualSolution | Failure]
) -> list[SupportVectorModel | Failure]:
    """The solutions' support vectors are pooled, so that each is stored and compared with a row once."""
    used = np.zeros(len(training.y), bool)
    for solution in solutions:
        if isinstance(solution, DualSolution):
            used[solution.rows] = True
    rows, present = np.flatnonzero(used), None
    edges = np.array([0, len(rows)])
    if training.classes:
        present = present_classes(training.y, training.classes)
        rows = rows[training.y[rows].argsort(kind="stable")]
        edges = np.append(np.searchsorted(training.y[rows], np.flatnonzero(present)), len(rows))
    vectors, position = training.x[rows], np.zeros(len(used), np.intp)
    position[rows] = np.arange(len(rows))

    def model(found: DualSolution) -> SupportVectorModel:
        weights = np.zeros((len(rows), found.weights.shape[1]))
        weights[position[found.rows]] = found.weights
        return SupportVectorModel(
            found.kernel, vectors, rows, edges, weights, found.intercepts, present, found.caution
        )

    return [found if isinstance(found, Failure) else model(found) for found in solutions]
