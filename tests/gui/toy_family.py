"""A family made by following "Adding a model" in docs/code-map.md, with none of the optional steps."""

from dataclasses import dataclass

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.parameters import Parameter
from mdlgui.engine.fitting.family import Cost, Family


@dataclass(frozen=True, eq=False)
class TwoSides:
    """One answer on each side of a cut through the first input."""

    cut: float
    answers: Array

    def outputs(self, x):
        return self.answers[(x[:, 0] > self.cut).astype(int)]


class Toy(Family):
    name = "toy"
    title = "Toy"
    summary = "Cuts the first input in two."
    tasks = ("regression", "classification")
    parameters = (Parameter("percent", "percent", "The rows below the cut.", 50, high=100, suggest="25,50"),)

    def fit_path(self, training, grid):
        first = training.x[:, 0]
        targets = np.eye(training.classes)[training.y] if training.classes else training.y
        models = []
        for params in grid:
            cut = float(np.percentile(first, params["percent"]))
            sides = [targets[side] if side.any() else targets for side in (first <= cut, first > cut)]
            models.append(TwoSides(cut, np.array([side.mean(axis=0) for side in sides])))
        return models

    def cost(self, shape, grid, splits):
        return Cost(seconds=1e-7 * shape.rows * len(grid) * (splits + 1), peak_bytes=16 * shape.rows)
