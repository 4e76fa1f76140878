"""Moving about in a grid: the candidates that differ from one in some parameters only."""

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.parameters import Parameter, Value
from mdlgui.engine.run.results import Results


def in_order(parameter: Parameter, values: tuple[Value, ...]) -> list[Value]:
    """As on an axis: numbers rising with "no limit" last, choices as typed."""
    if parameter.kind == "choice":
        return list(values)
    sign = 1 if parameter.simpler == "low" else -1
    return sorted(values, key=lambda value: np.inf if value is None else sign * parameter.complexity(value))


def slice_through(results: Results, index: int, *along: Parameter) -> Array:
    """Candidate indices with one axis per swept parameter in `along`, each `in_order`.

    The grid's other parameters stay as in the candidate `index`.
    """
    entry = results.candidates[index].entry
    sweeps = results.sweeps[entry]
    first = next(at for at, candidate in enumerate(results.candidates) if candidate.entry == entry)
    shape = [len(values) for values in sweeps.values()]
    grid: Array = first + np.arange(np.prod(shape, dtype=int)).reshape(shape)
    positions = dict(zip(sweeps, np.unravel_index(index - first, shape), strict=True))
    orders = [[sweeps[p].index(value) for value in in_order(p, sweeps[p])] for p in along]
    picks = positions | dict(zip(along, np.ix_(*orders), strict=True))
    found: Array = grid[tuple(picks.values())]
    return found
