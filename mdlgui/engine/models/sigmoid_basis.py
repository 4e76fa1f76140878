"""sigmoid-basis: not built yet."""

from collections.abc import Sequence

from mdlgui.engine.models.family import Cost, Failure, Family, Shape, Training
from mdlgui.engine.parameters import Params


class SigmoidBasis(Family):
    name = title = summary = "sigmoid-basis"
    tasks = ("regression", "classification")

    def fit_path(self, training: Training, grid: Sequence[Params]) -> list[Failure]:
        return [Failure("Not built yet.")] * len(grid)

    def cost(self, shape: Shape, grid: Sequence[Params], splits: int) -> Cost:
        return Cost(0, 0)
