"""Fitting a family straight to arrays, and running it on a file."""

import numpy as np

from mdlgui.engine.experiment import DataRef, Experiment, ModelGrid
from mdlgui.engine.fitting.family import Training
from mdlgui.engine.models import FAMILIES
from mdlgui.engine.run.evaluate import evaluate
from mdlgui.engine.run.study import prepare
from mdlgui.files.sources import load_table


def fit_path(name, x, y, grid, **training):
    """Whole-number targets are classes. Parameters that `grid` leaves out take their defaults."""
    family = FAMILIES[name]
    defaults = {parameter.name: parameter.default for parameter in family.parameters}
    training.setdefault("classes", int(y.max()) + 1 if y.dtype.kind == "i" else 0)
    return family.fit_path(Training(np.asarray(x), y, **training), [defaults | params for params in grid])


def fit(name, x, y, **params):
    return fit_path(name, x, y, [params])[0]


def run(source, name, settings, **options):
    """The Results of one grid on a file, unscaled unless `options` say otherwise."""
    options = {"scale": "none", "criteria": ("cv",)} | options
    experiment = Experiment(DataRef(str(source)), models=(ModelGrid.of(name, **settings),), **options)
    return evaluate(prepare(experiment, load_table(experiment.data)))


def made_up_rows(classes):
    """Training inputs with many equal values, their targets, and new inputs. 0 classes gives numbers."""
    random = np.random.default_rng(classes)
    x, queries = (random.normal(size=(rows, 5)) * [1, 2, 1, 0.5, 1] for rows in (90, 60))
    x[:, 3:] = x[:, 3:].round(1)
    signal = x[:, 0] + np.sin(x[:, 1]) + x[:, 2] * x[:, 3] + 0.5 * random.normal(size=90)
    return (
        x,
        (signal.argsort().argsort() ** 1.2 * classes / 90**1.2).astype(int) if classes else signal,
        queries,
    )
