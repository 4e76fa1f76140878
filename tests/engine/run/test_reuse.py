from dataclasses import replace

import numpy as np
import pytest

from mdlgui.engine.analysis.inspection.importances import importances
from mdlgui.engine.experiment import DataRef, Experiment, ModelGrid, PointEdit
from mdlgui.engine.fitting import accumulator, cross_validation
from mdlgui.engine.run.evaluate import evaluate
from mdlgui.engine.run.study import prepare
from mdlgui.files.sources import load_table

FIRST = Experiment(
    DataRef("builtin:wine"), models=(ModelGrid.of("knn", k="1,3"), ModelGrid("lda")), test_share=0.2
)
TABLE = load_table(FIRST.data)


def run(experiment, *earlier, table=TABLE):
    return evaluate(prepare(experiment, table), earlier=earlier)


def test_only_new_candidates_are_trained_and_the_results_are_those_of_a_fresh_run():
    first = run(FIRST)
    wider = replace(FIRST, models=(ModelGrid("lda"), ModelGrid.of("knn", k="1..4"), ModelGrid("tree")))
    again, fresh = run(wider, first), run(wider)
    assert [fit in first.fits for fit in again.fits] == [1, 1, 0, 1, 0, 0]
    np.testing.assert_array_equal(again.scores.splits, fresh.scores.splits)
    np.testing.assert_array_equal(again.records.test, fresh.records.test)
    assert (again.choice, again.luck.optimism) == (fresh.choice, fresh.luck.optimism)
    assert run(replace(FIRST, criteria=("bic",)), first).fits == first.fits


@pytest.mark.parametrize("score", ["macro-f", "log-loss"])
def test_another_score_trains_nothing_and_gives_the_results_of_a_fresh_run(score, monkeypatch):
    before = replace(FIRST, models=(*FIRST.models, ModelGrid.of("forest", trees="2,5")))
    first, fresh = run(before), run(replace(before, score=score))
    monkeypatch.setattr(cross_validation, "fit_grid", None)
    again = run(replace(before, score=score), first)
    assert again.fits == first.fits and again.choice == fresh.choice
    for scores in ("splits", "train"):
        np.testing.assert_array_equal(getattr(again.scores, scores), getattr(fresh.scores, scores))
    np.testing.assert_array_equal(again.records.test, fresh.records.test)


def test_the_importances_need_no_training_and_are_those_of_fits_made_anew(monkeypatch):
    results = run(replace(FIRST, test_share=0.0))
    forgetful = replace(results, records=results.records.changed(2, split_fits=()))
    expected = importances(forgetful, 2).worsening
    monkeypatch.setattr(cross_validation, "fit_grid", None)
    np.testing.assert_array_equal(importances(results, 2).worsening, expected)


def test_large_fits_are_not_kept(monkeypatch):
    monkeypatch.setattr(accumulator, "KEPT_FIT_BYTES", 100_000)  # neighbours remember 13 kB in each split
    assert [len(record.split_fits) for record in run(FIRST).records.each] == [0, 0, 10]


@pytest.mark.parametrize(
    "change",
    [
        {"seed": 1},
        {"cv": "kfold:3"},
        {"scale": "none"},
        {"ignore": ("1",)},
        {"edits": (PointEdit(3),)},
        {},
    ],
)
def test_nothing_is_reused_under_other_conditions_or_from_other_cells(change):
    first, (column, *others) = run(FIRST), TABLE.columns
    table = (
        TABLE if change else replace(TABLE, columns=(replace(column, values=column.values[::-1]), *others))
    )
    assert not set(run(replace(FIRST, **change), first, table=table).fits) & set(first.fits)
