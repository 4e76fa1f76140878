"""The longest that Stop could have to wait, whenever it is pressed: the longest time between two checks."""

import threading
import time
from contextlib import suppress

import numpy as np

from mdlgui.engine.base.errors import Cancelled
from mdlgui.engine.base.monitor import Monitor
from mdlgui.engine.criteria import CRITERIA
from mdlgui.engine.data.dataset import Dataset, Input
from mdlgui.engine.experiment import DataRef, Experiment, ModelGrid
from mdlgui.engine.models import FAMILIES
from mdlgui.engine.run.evaluate import evaluate
from mdlgui.engine.run.study import Study, prepare
from mdlgui.files.sources import load_table

ROWS, PATIENCE = 1_000_000, 20
SHORTENED = {
    "tree": {"depth": "20"},
    "adaboost": {"rounds": "4"},
    "network": {"epochs": "1"},
    "perceptron": {"epochs": "1"},
    "qda": {"shrinkage": "0.1"},
}


class Stopwatch(threading.Event):
    """A Stop that notes when it is looked at, and is pressed after PATIENCE seconds."""

    def __init__(self):
        super().__init__()
        self.looks = [time.perf_counter()]

    def is_set(self):
        self.looks.append(time.perf_counter())
        return self.looks[-1] > self.looks[0] + PATIENCE


def table(task):
    random = np.random.default_rng(0)
    x = random.normal(size=(ROWS, 2))
    y = (np.sin(2 * x[:, 0]) + x[:, 1] + 0.3 * random.normal(size=ROWS)).round(3)
    y, classes = (y, ()) if task == "regression" else (np.digitize(y, [-0.5, 0.5]), ("p", "q", "r"))
    return Dataset(x, y, (Input("a"), Input("b")), "t", np.arange(ROWS), classes)


def longest_stretch(name, source):
    grid = ModelGrid.of(name, **SHORTENED.get(name, {}))
    options = {"models": (grid,), "cv": "holdout:0.2", "criteria": (*CRITERIA,)}
    if source == "MNIST":
        data = DataRef("builtin:mnist")
        study = prepare(Experiment(data, **options), load_table(data))
    else:
        study = Study.of(Experiment(DataRef("t"), task=source, **options), table(source))
    stop = Stopwatch()
    with suppress(Cancelled):
        evaluate(study, Monitor(stop))
    return 1000 * np.diff([*stop.looks, time.perf_counter()]).max()


def stretches(alone):
    for family in FAMILIES.values():
        tables = family.tasks if (family.most_rows or ROWS) >= ROWS else ()
        for source in (*tables, *["MNIST"] * ("classification" in family.tasks)):
            longest = alone(longest_stretch, family.name, source)
            data = source if source == "MNIST" else f"{ROWS:,} rows, {source}"
            yield longest < 500, f"{family.name}, every criterion, {data}: {longest:.0f} ms (500)"
