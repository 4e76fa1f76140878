"""Bias and variance, from polynomials fitted to many samples of the noisy sine.

    mean true error = bias² + variance + σ²

Bias² is how far the average curve lies from the truth, and the variance how far the curves lie from their
average. Both are means over x. See Bishop, Pattern Recognition and Machine Learning, 3.2.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.polynomial.chebyshev import chebvander

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.demonstrations.teaching_data import generated
from mdlgui.engine.experiment import GeneratorOptions

SAMPLES, HIGHEST_DEGREE = 100, 9
GRID = (np.arange(200) + 0.5) / 200
SINE = np.sin(2 * np.pi * GRID)


class ManyFits(NamedTuple):
    """`curves` is (degrees, samples, grid points), `average` (degrees, grid points), the rest (degrees,)."""

    curves: Array
    average: Array
    squared_bias: Array
    variance: Array


@lru_cache(maxsize=4)
def many_fits(rows: int, noise: float) -> ManyFits:
    on_grid = chebvander(2 * GRID - 1, HIGHEST_DEGREE)
    curves = np.empty((HIGHEST_DEGREE + 1, SAMPLES, len(GRID)))
    for seed in range(SAMPLES):
        x, t = generated("sine", GeneratorOptions(rows, noise, seed))
        design = chebvander(2 * x - 1, HIGHEST_DEGREE)
        for size in range(1, HIGHEST_DEGREE + 2):
            weights = np.linalg.lstsq(design[:, :size], t)[0]
            curves[size - 1, seed] = on_grid[:, :size] @ weights
    average = curves.mean(axis=1)
    return ManyFits(curves, average, ((average - SINE) ** 2).mean(axis=1), curves.var(axis=1).mean(axis=1))
