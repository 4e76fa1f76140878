"""A forecast of the time and memory that a regression grid takes."""

from collections.abc import Collection, Hashable, Sequence

from mdlgui.engine.base.parameters import Params
from mdlgui.engine.fitting.family import Cost, Shape
from mdlgui.engine.models.regression.bases.additive import AdditiveBasis
from mdlgui.engine.models.regression.bases.basis import Basis
from mdlgui.engine.models.regression.solvers.sweep import EXACT_ROWS, MAX_TERMS

# Seconds for each, by the benchmark `forecasts`.
PASS, TERM_ON_A_ROW, QR_PRODUCT = 1e-3, 8e-9, 1.5e-10
SPLIT, VALUE, CANDIDATE = 1e-4, 1e-8, 2e-5
SOLVE, FACTORING = 2e-5, 3e-10
SVD, SVD_SQUARED, SVD_CUBED = 1e-5, 1.5e-7, 4e-10
LASSO_STEP, LASSO_PRODUCT = 3e-5, 2e-9
POWER_STEP, POWER_SQUARED = 1e-4, 1e-7  # a power penalty takes about 30 steps


def forecast(bases: Collection[Basis], grid: Sequence[Params], shape: Shape, splits: int) -> Cost:
    """`bases` are the grid's distinct ones; each of them meets every penalty of the grid."""
    rows, penalties = shape.rows, len(grid) / len(bases)
    by_series: dict[Hashable, list[int]] = {}
    for basis in bases:
        if (size := basis.size) <= MAX_TERMS or (not basis.bounded and rows <= MAX_TERMS):
            by_series.setdefault(basis.series, []).append(size)
    lasso, lp = any(params["l1"] for params in grid), any(params["lp"] for params in grid)
    reading = solving = memory = 0.0
    for sizes in by_series.values():
        largest = max(sizes)
        rank = min(largest, rows)
        side = rank if largest == shape.inputs + 1 else largest
        reading += PASS + rows * largest * (TERM_ON_A_ROW + QR_PRODUCT * rank)
        solving += SOLVE + FACTORING * side**3
        for size in (min(size, side) for size in sizes):
            if lp:
                solving += penalties * 30 * (POWER_STEP + POWER_SQUARED * size**2 + SVD_CUBED * size**3)
            elif lasso:
                solving += (penalties + 2 * size) * (LASSO_STEP + LASSO_PRODUCT * size * largest)
            elif penalties > 1:
                solving += SVD + SVD_SQUARED * size**2 + SVD_CUBED * size**3
        memory = max(memory, 120 * side**2 + 24 * min(rows, 32 * largest) * largest)
    if splits == rows > EXACT_ROWS and not (lasso or lp):
        seconds = 4 * reading + VALUE * rows * len(grid)
    else:
        passes = splits + 1 if shape.images or shape.inputs >= rows else 2 + splits / 32
        seconds = passes * reading + (splits + 1) * (solving + SPLIT + VALUE * rows * shape.inputs)
    if isinstance(next(iter(bases)), AdditiveBasis):
        # A split that holds out an input's extreme has other curves, so it is fitted and scored apart.
        seconds += 3 * reading * min(splits, 2 * shape.inputs)
    return Cost(seconds + CANDIDATE * len(grid), memory + 40 * rows * (shape.inputs + 2))
