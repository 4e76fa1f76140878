"""A race must end where the full run does, for less work."""

from dataclasses import replace

import numpy as np
import pytest

from mdlgui.engine.analysis.leaderboard import beats_guessing, corrected_score, leaderboard
from mdlgui.engine.base import side_by_side
from mdlgui.engine.experiment import DataRef, Experiment, ModelGrid
from mdlgui.engine.reporting.summary import summarise
from mdlgui.engine.run import auto, racing
from mdlgui.engine.run.evaluate import evaluate
from mdlgui.engine.run.study import prepare
from mdlgui.files.memory import table_of
from mdlgui.files.project import Project, load_project, save_project

KINDS = ("linear", "logistic", "polynomial", "qda", "tree", "knn")
AUTO = Experiment(DataRef("the data"), models=(ModelGrid("auto"),), criteria=("cv",), as_is=True)


@pytest.fixture(autouse=True)
def small_races(monkeypatch):
    monkeypatch.setattr(auto, "LADDERS", {kind: auto.LADDERS[kind] for kind in KINDS})
    monkeypatch.setattr(racing, "FEWEST_ROWS", 200)
    monkeypatch.setattr(racing, "WORTH_RACING", 0)


def run(classes=False, noise=0.3, earlier=(), **changes):
    random = np.random.default_rng(0)
    x = random.normal(size=(1200, 4))
    y = x[:, 0] * x[:, 1] + random.normal(0, noise, 1200)
    table = table_of(x, y > 0 if classes else y)
    return evaluate(prepare(replace(AUTO, **changes), table), earlier=earlier)


@pytest.mark.parametrize(("classes", "noise"), [(False, 0.3), (True, 0.3), (True, 1000)])
def test_the_winner_and_its_judgement_are_those_of_the_full_run(classes, noise):
    raced, full = run(classes, noise), run(classes, noise, finish=KINDS)
    assert not full.records.stopped_after.any() and (raced.records.stopped_after.any() or noise > 1)
    assert (raced.selected, beats_guessing(raced)) == (full.selected, noise < 1)
    assert corrected_score(raced) == pytest.approx(corrected_score(full), rel=0.01)
    had = np.isfinite(raced.scores.splits)
    np.testing.assert_allclose(raced.scores.splits[had], full.scores.splits[had], rtol=1e-6)
    assert (had.sum(axis=1) == np.where(raced.records.stopped_after, raced.records.stopped_after, 5)).all()


def test_it_says_who_stopped_whatever_the_cores_and_after_saving(tmp_path, monkeypatch):
    results = run()
    said = summarise(results)
    line = next(one for one in said["leaderboard"] if one["model"] == "knn")
    assert (line["splits"], line["close"], said["leaderboard"][0]["splits"]) == (1, False, 5)
    pair = next(
        one for one in said["comparisons"] if (one["a"], one["b"]) == (results.selected, line["index"])
    )
    first = results.scores.splits[:, 0]
    assert pair["difference"] == pytest.approx(first[results.selected] - first[line["index"]])
    assert "early, for being clearly behind" in said["verdict"] and not said["warnings"]
    save_project(Project(AUTO, results=results), tmp_path / "a.mdlproj")
    assert leaderboard(load_project(tmp_path / "a.mdlproj").results) == leaderboard(results)
    monkeypatch.setattr(side_by_side, "core_count", lambda: 1)
    np.testing.assert_array_equal(run().scores.splits, results.scores.splits)


def test_finishing_a_kind_or_naming_a_model_trains_that_alone_and_in_full():
    first = run()
    again = run(earlier=[first], finish=("tree",), models=(*AUTO.models, ModelGrid.of("knn", k="1")))
    for index, candidate in enumerate(first.candidates):
        retrained = again.records[index].splits is not first.records[index].splits
        assert retrained == (candidate.family == "tree")
    assert again.fits[-1] and not any(one.stopped for one in leaderboard(again) if one.model == "tree")
