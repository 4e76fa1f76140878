import numpy as np
import pytest

from mdlgui.engine.experiment import DataRef, Experiment, ModelGrid
from mdlgui.engine.run.evaluate import evaluate
from mdlgui.engine.run.study import prepare
from mdlgui.files.sources import load_table

MODELS = (
    ModelGrid.of("tree", depth="1..3"),
    ModelGrid.of("network", hidden="4", epochs="2,5"),
    ModelGrid.of("least-squares", l2="1,10"),
    ModelGrid.of("knn", k="1,5"),
)


@pytest.fixture(scope="module")
def study():
    ref = DataRef("builtin:iris")
    return prepare(Experiment(ref, models=MODELS, cv="5", criteria=("cv",)), load_table(ref))


def test_the_numbers_do_not_depend_on_the_cores(study, monkeypatch):
    runs = []
    for workers in (1, 2, 7):
        monkeypatch.setattr("mdlgui.engine.run.validating.workers_for", lambda *_, count=workers: count)
        runs.append(evaluate(study))
    for run in runs[1:]:
        np.testing.assert_array_equal(run.scores.splits, runs[0].scores.splits)
        for index in range(len(run.candidates)):
            np.testing.assert_array_equal(run.records[index].held_out, runs[0].records[index].held_out)
            np.testing.assert_array_equal(run.outputs(index, run.data.x), runs[0].outputs(index, run.data.x))


def test_a_model_with_splits_to_go_cannot_take_the_lead(study, monkeypatch):
    monkeypatch.setattr("mdlgui.engine.run.validating.PUBLISH_EVERY", 0)
    partial = []
    evaluate(study, publish=partial.append)
    later = [run for run in partial if run.grids_done]
    assert {run.grids_done for run in later} == {1, 2, 3}
    assert all(run.candidates[run.selected].entry < run.grids_done for run in later)
