"""How often each criterion finds the degree of the polynomial that generated the data."""

from collections.abc import Iterator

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


def trials(order: int, noise: float, count: int, monitor: Monitor) -> Iterator[Array]:
    """Per trial, the (sizes, judges) degrees picked on fresh data. Cross-validation leaves one out."""
    grid = ModelGrid.of("polynomial", degree=f"0..{order + SPARE_DEGREES}")
    experiment = Experiment(models=(grid,), task="regression", cv="loo", criteria=JUDGES)
    for trial in range(count):
        monitor.advance(trial / count, f"data set {trial + 1} of {count}")
        picks = []
        for place, rows in enumerate(SIZES):
            options = GeneratorOptions(rows, noise, trial * len(SIZES) + place, order)
            results = evaluate(prepare(experiment, GENERATORS["polynomial"].table(options)), monitor.quiet())
            picks.append([results.candidates[results.choice[judge]].params["degree"] for judge in JUDGES])
        yield np.array(picks)
