"""Each shortcut against PlainCrossValidator, which refits every split."""

from dataclasses import replace
from threading import Event

import numpy as np
import pytest

from mdlgui.engine.base.errors import Cancelled
from mdlgui.engine.base.monitor import SILENT, Monitor
from mdlgui.engine.data.dataset import Dataset, Input
from mdlgui.engine.experiment import Experiment, ModelGrid
from mdlgui.engine.fitting.accumulator import ScoreAccumulator
from mdlgui.engine.fitting.cross_validation import PlainCrossValidator, cross_validator_for
from mdlgui.engine.models.regression.shortcuts import choosing as shortcut
from mdlgui.engine.models.regression.shortcuts import folds
from mdlgui.engine.models.regression.shortcuts.folds import FoldCrossValidator
from mdlgui.engine.models.regression.shortcuts.leave_one_out import SCALED_ONCE, ClosedFormLeaveOneOut
from mdlgui.engine.run.study import Study

RIDGE = ModelGrid.of("polynomial", degree="0..4", l2="0,1e-3,10")
GRIDS = [
    RIDGE,
    ModelGrid.of("polynomial", degree="1,3", l2="0.1,5", penalise_intercept="no,yes"),
    ModelGrid.of("polynomial", degree="0,3", smoothness="0.01,1", l2="0,0.1"),
    ModelGrid.of("polynomial", degree="3", l1="0.01,3"),
    ModelGrid.of("linear", l2="0,0.5,50", smoothness="0,2"),
    ModelGrid.of("gaussian-basis", bases="1,4", l2="0,0.01,1"),
    ModelGrid.of("sigmoid-basis", bases="4", smoothness="0.01,1"),
    ModelGrid.of("fourier-basis", bases="1,4", width="1,2", l2="0,0.1"),
]


def job_of(x, y, grid, levels=(), **choices):
    inputs = tuple(Input(f"x{i}", levels if i == x.shape[1] - 1 else ()) for i in range(x.shape[1]))
    study = Study.of(Experiment(models=(grid,), **choices), Dataset(x, y, inputs, "t", np.arange(len(y))))
    return study.job(study.members(0), keep_outputs=True)


def ledger_of(validator):
    accumulator = ScoreAccumulator(validator.job, len(validator.job.grid))
    for scored in validator.split_scores(SILENT):
        accumulator.add(scored)
    assert accumulator.done == validator.job.plan.count
    return accumulator


def assert_same(job, kind=(FoldCrossValidator, ClosedFormLeaveOneOut), rtol=1e-7):
    validator = cross_validator_for(job)
    assert isinstance(validator, kind)
    fast, slow = ledger_of(validator), ledger_of(PlainCrossValidator(job))
    assert (fast.failures, fast.cautions, fast.notes) == (slow.failures, slow.cautions, slow.notes)
    working = [at for at in range(len(job.grid)) if at not in slow.failures]
    for name in ("train", "validation", "standard_error", "splits"):
        if (expected := getattr(slow.scores(), name)) is not None:
            np.testing.assert_allclose(getattr(fast.scores(), name)[working], expected[working], rtol, 1e-10)
    for at in working:
        np.testing.assert_allclose(fast.outputs()[at], slow.outputs()[at], rtol, 1e-9)
    return fast


@pytest.mark.parametrize(
    ("rows", "choices"),
    [
        (43, {"cv": "kfold:5"}),
        (43, {"cv": "kfold:3", "repeats": 2}),
        (43, {"cv": "kfold:4", "shuffle": False}),
        (70, {"cv": "kfold:34"}),
        (43, {"cv": "holdout:0.3", "repeats": 3}),
        (35, {"cv": "loo"}),
        (9, {"cv": "leave-out:2"}),
        (8, {"cv": "complete:4"}),
        (30, {"cv": "leave-out:5", "sample_splits": 6}),
    ],
)
@pytest.mark.parametrize("scale", ["standard", "none"])
def test_every_scheme(sample, rows, choices, scale):
    assert_same(job_of(*sample(rows), RIDGE, scale=scale, **choices))


@pytest.mark.parametrize("grid", GRIDS, ids=lambda grid: f"{grid.family}-{grid.settings[-1][0]}")
@pytest.mark.parametrize(
    ("cv", "scale"), [("kfold:8", "standard"), ("kfold:8", "minmax"), ("loo", "none"), ("loo", "minmax")]
)
def test_every_family_and_penalty(sample, grid, cv, scale):
    assert_same(job_of(*sample(22, 2), grid, cv=cv, scale=scale))


@pytest.mark.parametrize("score", ["rmse", "r2", "mae"])
@pytest.mark.parametrize("cv", ["kfold:4", "loo"])
def test_every_score(sample, score, cv):
    assert_same(job_of(*sample(20), RIDGE, cv=cv, score=score, scale="none"))


@pytest.mark.parametrize("cv", ["kfold:6", "loo"])
@pytest.mark.parametrize("l2", ["0", "0,0.1,10"])
@pytest.mark.parametrize("family", ["linear", "polynomial", "gaussian-basis"])
def test_categories_with_a_level_in_one_row_and_a_constant_input(sample, family, l2, cv):
    x, y = sample(36, 3)
    x[:, 1], x[:, 2] = 7.1, np.arange(36) % 2
    x[5, 2] = 2
    size = {"linear": {}, "polynomial": {"degree": "1,2"}, "gaussian-basis": {"bases": "3"}}[family]
    assert_same(job_of(x, y, ModelGrid.of(family, l2=l2, **size), ("a", "b", "c"), cv=cv))


@pytest.mark.parametrize("cv", ["kfold:5", "loo"])
def test_an_outlier_does_not_spoil_the_splits_that_hold_it_out(sample, cv):
    x, y = sample(30)
    x[3] = 40
    assert_same(job_of(x, y, ModelGrid.of("polynomial", degree="0..4"), cv=cv), rtol=1e-6)


@pytest.mark.parametrize("cv", ["kfold:5", "loo"])
def test_degrees_up_to_and_past_the_training_rows(cv):
    x = np.linspace(0, 1, 10)[:, None]
    job = job_of(
        x, np.cos(9 * x[:, 0]), ModelGrid.of("polynomial", degree="0..12", l2="0,0.01"), cv=cv, scale="none"
    )
    failed = {job.grid[at]["degree"] for at in assert_same(job, rtol=1e-5).failures}
    assert failed == set(range(10 - job.plan.held_out, 13))


def test_repeated_inputs_with_fewer_values_than_weights(sample):
    x, y = sample(30)
    assert_same(
        job_of(x.round(), y, ModelGrid.of("polynomial", degree="0..6"), cv="loo"), ClosedFormLeaveOneOut
    )


def test_blocks_and_batches(sample, monkeypatch):
    monkeypatch.setattr(folds, "BATCH_WORK", 2000)
    assert_same(job_of(*sample(20_000), RIDGE, cv="kfold:3"))


def test_leave_one_out_on_many_rows_says_that_it_scales_once(sample, monkeypatch):
    monkeypatch.setattr(shortcut, "EXACT_ROWS", 20)
    x, y = sample(30)
    found = ledger_of(cross_validator_for(job_of(x, y, RIDGE, cv="loo")))
    scaled_once = ledger_of(
        PlainCrossValidator(job_of((x - x.mean()) / x.std(), y, RIDGE, cv="loo", scale="none"))
    )
    assert list(found.notes) == [SCALED_ONCE]
    np.testing.assert_allclose(found.scores().splits, scaled_once.scores().splits, 1e-7)


def test_gaps_are_imputed_split_by_split(sample):
    x, y = sample()
    x[0] = np.nan
    assert isinstance(cross_validator_for(job_of(x, y, RIDGE, cv="kfold:5")), PlainCrossValidator)


@pytest.mark.parametrize("cv", ["kfold:5", "loo"])
def test_outputs_only_on_request_and_stop(sample, cv):
    validator = cross_validator_for(
        replace(job_of(*sample(), RIDGE, cv=cv, scale="none"), keep_outputs=False)
    )
    assert all(scored.outputs is None for scored in validator.split_scores(SILENT))
    (stop := Event()).set()
    with pytest.raises(Cancelled):
        next(validator.split_scores(Monitor(stop)))
