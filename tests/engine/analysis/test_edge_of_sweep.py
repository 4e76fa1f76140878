from dataclasses import replace

import numpy as np
import pytest

from mdlgui.engine.analysis.edge_of_sweep import edge_of_sweep
from mdlgui.engine.experiment import DataRef, Experiment, ModelGrid
from mdlgui.engine.run.evaluate import evaluate
from mdlgui.engine.run.study import prepare
from mdlgui.files.memory import table_of

X = np.random.default_rng(0).uniform(-1, 1, (150, 1))
QUINTIC = table_of(X, 16 * X[:, 0] ** 5 - 20 * X[:, 0] ** 3 + 5 * X[:, 0] + np.sin(np.arange(150)) / 20)


def run(experiment):
    return evaluate(prepare(experiment, QUINTIC))


def sweeping(model, **settings):
    return Experiment(DataRef("the data"), models=(ModelGrid.of(model, **settings),), criteria=("cv",))


@pytest.mark.parametrize(
    ("experiment", "end"),
    [
        (sweeping("polynomial", degree="1..5"), "largest"),
        (sweeping("knn", k="20,30,40"), "smallest"),
        (sweeping("polynomial", degree="5", l2="1..100:3"), "smallest"),
    ],
)
def test_widening_a_flagged_sweep_goes_on_past_its_end_and_loses_nothing(experiment, end):
    first = run(experiment)
    (check,) = edge_of_sweep(first)
    assert check.kind == "edge-of-sweep" and f"the {end} that was tried" in check.message
    wider = run(replace(experiment, **check.mends[0].changes))
    assert len(wider.candidates) > len(first.candidates)
    assert wider.scores.validation.min() <= first.scores.validation.min() * (1 + 1e-9)


def test_a_pick_inside_its_sweep_or_at_a_natural_end_is_not_flagged():
    assert not list(edge_of_sweep(run(sweeping("polynomial", degree="1..12"))))
    assert not list(edge_of_sweep(run(sweeping("knn", k="1,20,40"))))
