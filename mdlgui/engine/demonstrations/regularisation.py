"""Two models that are too flexible for their data, each fitted at every strength λ of a penalty."""

from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.polynomial.polynomial import polyval

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.demonstrations.teaching_data import generated
from mdlgui.engine.experiment import GeneratorOptions
from mdlgui.engine.fitting.family import Training
from mdlgui.engine.models.linear_classifiers.perceptron import Perceptron

DEGREE, NOISE = 12, 0.25
SAMPLE = generated("sine", GeneratorOptions(rows=16, noise=NOISE, seed=3))
RIDGE_STRENGTHS = (0.0, *(float(f"1e{power}") for power in range(-12, 3)))
GRID = (np.arange(400) + 0.5) / 400
SINE = np.sin(2 * np.pi * GRID)

ROWS, INPUTS, USEFUL_INPUTS, NEW_ROWS = 40, 40, 2, 5000
PERCEPTRON_STRENGTHS = (0.0, 0.1, 0.2, 0.3, 0.5, 0.7, 1.0, 3.0, 10.0)


@dataclass(frozen=True, eq=False)
class PenalisedFit:
    """`weights` leave out the intercept, which no penalty touches."""

    intercept: float
    weights: Array
    training_error: float
    new_error: float


def ridge_fit(strength: float) -> PenalisedFit:
    """The least Σ (t − y)² + λ Σ w². The penalty is a row for each weight, which asks it to be 0."""
    x, t = SAMPLE
    powers = np.vander(x, DEGREE + 1, increasing=True)
    penalty_rows = np.sqrt(strength) * np.eye(DEGREE + 1)[1:]
    targets = np.concatenate([t, np.zeros(DEGREE)])
    solution = np.linalg.lstsq(np.vstack([powers, penalty_rows]), targets)[0]
    training_error = np.mean((t - polyval(x, solution)) ** 2)
    from_truth = np.mean((SINE - polyval(GRID, solution)) ** 2)
    return PenalisedFit(float(solution[0]), solution[1:], float(training_error), float(from_truth) + NOISE**2)


def mostly_noise(rows: int, seed: int) -> tuple[Array, Array]:
    """(rows, INPUTS) and (rows,) classes. Only the first USEFUL_INPUTS differ between the two classes."""
    y = np.arange(rows) % 2
    x = np.random.RandomState(seed).standard_normal((rows, INPUTS))
    x[:, :USEFUL_INPUTS] += np.where(y, 1.2, -1.2)[:, None]
    return x, y


@cache
def perceptron_fits() -> list[PenalisedFit]:
    """One for each of PERCEPTRON_STRENGTHS, under the penalty λ Σ |w|."""
    x, y = mostly_noise(ROWS, seed=0)
    new_x, new_y = mostly_noise(NEW_ROWS, seed=1000)
    usual = {parameter.name: parameter.default for parameter in Perceptron.parameters}
    grid = [usual | {"epochs": 50, "l1": strength} for strength in PERCEPTRON_STRENGTHS]
    fits = []
    for model in Perceptron().fit_path(Training(x=x, y=y, classes=2, seed=0), grid):
        training_error = float(np.mean(model.outputs(x).argmax(axis=1) != y))
        new_error = float(np.mean(model.outputs(new_x).argmax(axis=1) != new_y))
        fits.append(PenalisedFit(float(model.intercepts[0]), model.weights[:, 0], training_error, new_error))
    return fits
