"""Every model's forecast against its measured time, along rows, columns and classes.

A forecast decides whether a run starts unasked, so one that is too low matters more than one too high.
"""

import time
from contextlib import suppress
from threading import Event, Timer

import numpy as np

from mdlgui.engine.base.errors import Cancelled
from mdlgui.engine.base.monitor import Monitor
from mdlgui.engine.experiment import DataRef, Experiment, ModelGrid
from mdlgui.engine.models import FAMILIES
from mdlgui.engine.run.evaluate import evaluate
from mdlgui.engine.run.study import prepare
from mdlgui.files.memory import table_of
from tests.benchmarks.peers import peak_megabytes

# Rows, columns and classes.
SHAPES = [(1_000, 20, 2), (20_000, 20, 2), (60, 5_000, 2), (1_000, 500, 2), (2_000, 20, 20), (2_000, 20, 200)]
TOO_LOW, TOO_HIGH = 4, 10
NOTICED, LONGEST = 0.5, 20  # seconds; shorter waits do not matter, and longer ones are not waited for
SETTINGS = {"qda": {"shrinkage": "0.1"}} | {
    name: {"l2": "1"}
    for name in ("linear", "polynomial", "splines", "gaussian-basis", "sigmoid-basis", "fourier-basis")
}


def study_of(name, rows, columns, classes):
    random = np.random.default_rng(0)
    x = random.normal(size=(rows, columns))
    if classes:
        y = np.arange(rows) % classes
        x[:, :10] += 0.7 * random.normal(size=(classes, 10))[y]
    else:
        y = x[:, :10] @ random.normal(size=10) / 3 + random.normal(size=rows) / 2
    experiment = Experiment(
        DataRef("generated"),
        task="classification" if classes else "regression",
        models=(ModelGrid.of(name, **SETTINGS.get(name, {})),),
        cv="kfold:3",
        criteria=("cv",),
    )
    return prepare(experiment, table_of(x, y))


def evaluate_within(study, seconds):
    stop = Event()
    timer = Timer(seconds, stop.set)
    timer.start()
    try:
        with suppress(Cancelled):
            evaluate(study, Monitor(stop))
    finally:
        timer.cancel()


def measure(name):
    """(shape, forecast, seconds) for each shape that it accepts, and the peak memory."""
    found = []
    for task in FAMILIES[name].tasks:
        classified = task == "classification"
        with suppress(ValueError):
            evaluate(study_of(name, 100, 10, 2 * classified))  # so that the imports are not timed
        for shape in dict.fromkeys((rows, columns, k * classified) for rows, columns, k in SHAPES):
            try:
                study = study_of(name, *shape)
                if study.seconds < LONGEST:
                    started = time.perf_counter()
                    evaluate_within(study, 3 * LONGEST)
                    found.append((shape, study.seconds, time.perf_counter() - started))
            except ValueError:  # refused
                continue
    return found, peak_megabytes()


def forecasts(alone, names=FAMILIES):
    for name in names:
        found, peak = alone(measure, name)
        ratios = {shape: max(taken, NOTICED) / max(forecast, NOTICED) for shape, forecast, taken in found}
        low, high = min(ratios, key=ratios.get), max(ratios, key=ratios.get)
        yield (
            ratios[low] >= 1 / TOO_HIGH and ratios[high] <= TOO_LOW,
            f"{name}: from {ratios[low]:.2g}x its forecast at {low} "
            f"to {ratios[high]:.2g}x at {high}; {peak:.0f} MB",
        )
