"""Ranking inputs for feature selection: not built yet."""

from mdlgui.engine.arrays import Array
from mdlgui.engine.models.family import Training


def rank_inputs(training: Training, source: Array, method: str, count: int) -> Array:
    """The best `count` inputs, best first. `source` gives the input behind each prepared column."""
    raise NotImplementedError
