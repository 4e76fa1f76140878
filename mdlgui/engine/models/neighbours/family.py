"""k nearest neighbours: answer as the k most similar training rows do (Cover and Hart, 1967).

    y(x) = the mean, or the commonest class, of the k rows with the smallest ‖x − x_i‖

Nothing is trained. A small k follows the noise, and a large one blurs the pattern. One search serves
every k and both weightings.
"""

from collections.abc import Sequence

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.monitor import Monitor
from mdlgui.engine.base.parameters import Parameter, Params
from mdlgui.engine.fitting.cross_validation import CrossValidator, Job
from mdlgui.engine.fitting.family import Cost, Failure, Family, Shape, Training
from mdlgui.engine.models.iterative.grouping import outputs_in_groups
from mdlgui.engine.models.neighbours.leave_one_out import NeighboursLeaveOneOut
from mdlgui.engine.models.neighbours.search import suits_k_d_tree
from mdlgui.engine.models.neighbours.voting import Neighbours, outputs_together
from mdlgui.engine.steps.impute import Impute
from mdlgui.engine.steps.one_hot import OneHotEncoding
from mdlgui.engine.steps.scale import Rescale

REFITTED_ROWS = 200  # up to here leave-one-out is quick enough the plain way, training scores and all

# Seconds for each, by the benchmark `forecasts`.
FIT, PREPARING_A_VALUE, VOTE = 1e-3, 3e-8, 1e-8
TREE_QUERY = 3e-6  # it grows by half with every input
DISTANCE, PIXEL_TERM, INPUT_TERM = 1e-9, 8e-12, 4e-11


class NearestNeighbours(Family):
    name = "knn"
    title = "Nearest neighbours"
    summary = "Answers with the commonest class, or the mean, of the k training rows that are nearest."
    tasks = ("regression", "classification")
    shortcut_steps = (Impute, Rescale, OneHotEncoding)
    parameters = (
        Parameter(
            "k",
            "k",
            "How many neighbours are asked (n_neighbors in scikit-learn). More of them make a smoother, "
            "simpler model.",
            5,
            low=1,
            simpler="high",
            suggest="1..25",
        ),
        Parameter(
            "weights",
            "weights",
            "uniform: every neighbour counts the same. distance: each counts by 1 / its distance.",
            "uniform",
            "choice",
            choices=("uniform", "distance"),
        ),
        Parameter(
            "ties",
            "ties",
            "Which of several equally near rows are asked. scikit-learn: those that it asks, which depends "
            "on the order of the file. random: a draw, which a sorted file cannot bias.",
            "scikit-learn",
            "choice",
            choices=("scikit-learn", "random"),
            advanced=True,
        ),
    )

    def fit_path(self, training: Training, grid: Sequence[Params]) -> list[Neighbours | Failure]:
        training.monitor.advance(1)
        rows = len(training.y)
        remembered = {"scikit-learn": (training.x, training.y)}
        if any(params["ties"] == "random" for params in grid):
            order = np.random.default_rng(training.seed).permutation(rows)
            remembered["random"] = training.x[order], training.y[order]
        return [
            Neighbours(*remembered[params["ties"]], training.classes, params["k"], params["weights"])
            if params["k"] <= rows
            else Failure(f"k is {params['k']:,}, but a split has only {rows:,} training rows. Lower k.")
            for params in grid
        ]

    def outputs(self, models: Sequence[Neighbours], x: Array, monitor: Monitor) -> Array:
        return outputs_in_groups(
            models, lambda model: id(model.x), lambda alike: list(outputs_together(alike, x, monitor))
        )

    def shortcut(self, job: Job) -> CrossValidator | None:
        fits = all(params["k"] < job.data.rows and params["ties"] != "random" for params in job.grid)
        return (
            NeighboursLeaveOneOut(job)
            if job.plan.leaves_one_out and job.data.rows > REFITTED_ROWS and fits
            else None
        )

    def scored_training_rows(self, shape: Shape) -> int:
        return min(shape.rows, max(1000, int(0.1 / _seconds_per_query(shape))))

    def cost(self, shape: Shape, grid: Sequence[Params], splits: int) -> Cost:
        scored = 1 if splits == shape.rows > REFITTED_ROWS else splits
        queries = shape.rows + scored * self.scored_training_rows(shape)
        voting = VOTE * sum(min(params["k"], shape.rows) + 10 for params in grid)
        preparing = FIT + (0 if shape.images else PREPARING_A_VALUE * shape.rows * shape.inputs)
        seconds = (splits + 1) * preparing + queries * (_seconds_per_query(shape) + voting)
        return Cost(seconds, 5e7 + shape.rows * shape.inputs * (9 if shape.images else 24))


def _seconds_per_query(shape: Shape) -> float:
    if suits_k_d_tree(shape.rows, shape.inputs):
        return TREE_QUERY * 1.5**shape.inputs
    return shape.rows * (DISTANCE + shape.inputs * (PIXEL_TERM if shape.images else INPUT_TERM))
