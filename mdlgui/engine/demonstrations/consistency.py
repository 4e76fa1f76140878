"""How often each criterion finds the degree of the polynomial that generated the data."""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.monitor import Monitor
from mdlgui.engine.data.generators import GENERATORS
from mdlgui.engine.experiment import Experiment, GeneratorOptions, ModelGrid
from mdlgui.engine.run.evaluate import evaluate
from mdlgui.engine.run.study import prepare

SIZES = (15, 30, 100, 300, 1000)
JUDGES = ("cv", "aic", "bic", "mdl", "evidence")
SPARE_DEGREES = 4  # candidates above the true degree
HIGHEST_ORDER = 8  # so that the smallest data set can fit every candidate


def trials(order: int, noise: float, count: int, most_rows: int, monitor: Monitor) -> Iterator[Array]:
    """After each trial, the (trials, sizes, judges) degrees picked so far. CV leaves one out."""
    sizes = [rows for rows in SIZES if rows <= most_rows]
    picks = np.empty((count, len(sizes), len(JUDGES)), int)
    for trial in range(count):
        monitor.advance(trial / count, f"data set {trial + 1} of {count}")
        picks[trial] = [_picks(order, noise, rows, trial * len(SIZES) + at) for at, rows in enumerate(sizes)]
        yield picks[: trial + 1]


@lru_cache(maxsize=5000)  # a lesson looks at the same trials several times
def _picks(order: int, noise: float, rows: int, seed: int) -> list[int]:
    grid = ModelGrid.of("polynomial", degree=f"0..{order + SPARE_DEGREES}")
    experiment = Experiment(models=(grid,), task="regression", cv="loo", criteria=JUDGES)
    table = GENERATORS["polynomial"].table(GeneratorOptions(rows, noise, seed, order))
    results = evaluate(prepare(experiment, table))
    return [results.candidates[results.choice[judge]].params["degree"] for judge in JUDGES]
