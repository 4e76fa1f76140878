import json
import math
from dataclasses import replace

import numpy as np
import pytest
from sklearn.model_selection import KFold, cross_val_score
from sklearn.neighbors import KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import mdlgui
from mdlgui.engine.base.monitor import SILENT
from mdlgui.engine.experiment import DataRef, Experiment, ModelGrid
from mdlgui.engine.reporting.verdict import verdict_of
from mdlgui.engine.run import auto
from mdlgui.engine.run.evaluate import evaluate
from mdlgui.engine.run.stopped import finished_part
from mdlgui.engine.run.study import prepare
from mdlgui.files.memory import table_of
from mdlgui.files.project import load_project
from mdlgui.files.sources import load_tables

AUTO = (ModelGrid("auto"),)


def planned(x, y, **fields):
    return prepare(Experiment(DataRef("the data"), **{"models": AUTO} | fields), table_of(x, y))


def kinds(study):
    return {candidate.family for candidate in study.candidates}


def product(rows, columns=4, seed=0):
    """No straight line can fit it."""
    random = np.random.default_rng(seed)
    x = random.normal(size=(rows, columns))
    return x, x[:, 0] * x[:, 1] + random.normal(0, 0.2, rows)


@pytest.fixture(scope="module")
def found():
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(auto.BUDGETS, "quick", 1.0)
        return mdlgui.select(*product(120), models="auto", cv=3)


def test_it_finds_the_kind_that_made_the_data_and_the_inputs_that_matter(found):
    answer = found.to_dict()
    assert (found.best_model, found.best_params["degree"]) == ("polynomial", 2)
    assert answer["baseline"]["beaten"] is True
    assert set(list(answer["selected"]["importances"])[:2]) == {"x1", "x2"}
    assert answer["verdict"].startswith("A polynomial predicts “y” best. Expect an RMSE of about 0.")
    json.dumps(answer, allow_nan=False)


def test_the_leaderboard_has_each_kind_at_its_best(found):
    answer = found.to_dict()
    candidates, board = answer["candidates"], answer["leaderboard"]
    best = {}
    for candidate in sorted(candidates, key=lambda candidate: candidate["validation"]):
        best.setdefault(candidate["model"], candidate["validation"])
    assert [(one["model"], candidates[one["index"]]["validation"]) for one in board] == list(best.items())
    assert [one["model"] for one in board if one["close"]] == ["polynomial"]
    assert sum(one["wins"] for one in board) == pytest.approx(1)


def test_every_kind_is_scored_on_the_same_splits_as_in_scikit_learn(found):
    knn = next(c for c in found.to_dict()["candidates"] if c["model"] == "knn" and c["params"]["k"] == 5)
    model = make_pipeline(StandardScaler(), KNeighborsRegressor(5))
    folds = KFold(3, shuffle=True, random_state=0)
    scores = cross_val_score(model, *product(120), cv=folds, scoring="neg_mean_squared_error")
    np.testing.assert_allclose(knn["splits"], -scores)


def test_a_project_reruns_its_own_plan_after_the_rules_have_changed(found, tmp_path, monkeypatch):
    found.save(tmp_path / "auto.mdlproj")
    monkeypatch.setattr(auto, "LADDERS", {"linear": auto.LADDERS["linear"]})
    project = load_project(tmp_path / "auto.mdlproj")
    again = prepare(project.experiment, project.tables[0][1])
    assert again.experiment.models == project.results.experiment.models
    assert kinds(planned(*product(120))) == {"linear"}


def test_the_plan_follows_the_shape_and_the_scale_of_the_data_alone():
    x, y = product(300)
    plan = planned(x, y).experiment.models
    assert planned(x[::-1] * 1000, y[::-1]).experiment.models == plan
    epsilons = [
        next(c.params["epsilon"] for c in planned(x, unit * y).candidates if c.family == "svm")
        for unit in (1, 1000)
    ]
    assert epsilons[1] == pytest.approx(1000 * epsilons[0])


def test_the_usual_winners_are_tried_and_the_cheap_kinds_go_first():
    x, y = product(1000, 20)
    for target, plain in ((y, "linear"), (y > 0, "logistic")):
        study = planned(x, target)
        assert {plain, "forest", "boosting", "svm", "knn", "tree"} <= kinds(study)
        assert study.costs[0].seconds < 0.4
        assert study.seconds <= 1.1 * auto.BUDGETS["quick"]


@pytest.mark.parametrize(("rows", "classes"), [(600, 4), (1700, 7), (1000, 26)])
def test_slow_boosting_for_many_classes_does_not_crowd_out_the_quick_kinds(rows, classes):
    x, _ = product(rows, 18)
    study = planned(x, np.array([f"class {row % classes}" for row in range(rows)]))
    assert {"svm", "forest", "network"} <= kinds(study)
    assert rows > 1000 or study.seconds <= 1.1 * auto.BUDGETS["quick"]


def test_the_l1_penalty_is_tried_on_a_wide_table_of_two_classes_only():
    x, _ = product(150, 60)
    for classes in (2, 15):
        study = planned(x, np.array([f"class {row % classes}" for row in range(150)]))
        assert any(c.params["l1"] for c in study.candidates if c.family == "logistic") == (classes == 2)


def test_thorough_tries_more():
    thorough = (ModelGrid.of("auto", effort="thorough"),)
    x, y = product(1000, 20)
    assert len(planned(x, y, models=thorough).candidates) > len(planned(x, y).candidates)


def test_on_a_large_table_it_says_what_it_left_out_and_why():
    study = planned(*product(100_000, 10))
    assert "boosting" in kinds(study) and "svm" not in kinds(study)
    (note,) = [text for text in map(str, study.warnings) if text.startswith("Not tried")]
    assert "Support vector machine (it would add about" in note


def test_on_mnist_it_tries_a_network_within_minutes():
    experiment = Experiment(DataRef("builtin:mnist"), models=AUTO)
    study = prepare(experiment, *load_tables(experiment))
    assert "network" in kinds(study) and study.seconds < 180
    assert any(text.startswith("Not tried") for text in map(str, study.warnings))


def test_a_score_of_probabilities_leaves_out_the_kinds_that_give_none():
    x, y = product(100)
    study = planned(x, y > 0, score="log-loss")
    assert "svm" not in kinds(study)
    assert any("no probabilities" in text for text in map(str, study.warnings))


@pytest.mark.parametrize("rows", [6, 14])
@pytest.mark.parametrize("classes", [True, False])
def test_a_handful_of_rows_still_gets_an_answer(rows, classes, monkeypatch):
    monkeypatch.setitem(auto.BUDGETS, "quick", 0.1)
    x, y = product(rows, 2)
    results = evaluate(planned(x, np.arange(rows) % 2 == 0 if classes else y, criteria=("cv",)))
    assert math.isfinite(results.scores.validation[results.selected])


def test_stop_keeps_the_kinds_that_had_finished(monkeypatch):
    monkeypatch.setattr("mdlgui.engine.run.validating.PUBLISH_EVERY", 0)
    models = (ModelGrid("linear"), ModelGrid.of("polynomial", degree="2"), ModelGrid.of("knn", k="1,5"))
    study, partial = planned(*product(100), models=models, criteria=("cv",)), []
    whole = evaluate(study, publish=partial.append)
    kept = finished_part(next(run for run in partial if run.grids_done == 2), SILENT)
    np.testing.assert_array_equal(kept.scores.splits, whole.scores.splits[:2])
    assert kept.warnings[0].message == "The run was stopped, so these are missing: Nearest neighbours."
    assert verdict_of(replace(kept, stage="done")).headline == "A polynomial predicts “y” best"


@pytest.mark.parametrize(
    ("settings", "message"), [({"effort": "fast"}, "quick"), ({"depth": 3}, "It has: effort")]
)
def test_a_wrong_setting_is_named(settings, message):
    with pytest.raises(mdlgui.InputError, match=message):
        mdlgui.select(*product(30), models={"auto": settings})


def only(monkeypatch, *kinds):
    monkeypatch.setattr(auto, "LADDERS", {kind: auto.LADDERS[kind] for kind in kinds})


def test_a_skewed_target_is_tried_on_a_log_scale_and_no_other_is(monkeypatch):
    only(monkeypatch, "linear", "tree")
    x, noise = product(200)[0], np.random.default_rng(1).normal(0, 0.3, 200)
    found = mdlgui.select(x, np.exp(x[:, 0] + noise), models="auto", criteria="cv")
    assert (found.best_model, found.best_params["log_target"]) == ("linear", "yes")
    assert " log " in found.to_dict()["verdict"].split(".")[0]
    assert found.predict(1000 * x).max() < 1e6
    for y in (10 + x[:, 0], np.exp(x[:, 0]) - 1):
        assert all(candidate.params["log_target"] == "no" for candidate in planned(x, y).candidates)


def test_its_polynomial_is_flat_beyond_the_data_and_a_named_one_is_not(monkeypatch):
    only(monkeypatch, "polynomial")
    x = np.linspace(-1, 1, 60)[:, None]
    y, new = x[:, 0] ** 2 + np.random.default_rng(0).normal(0, 0.02, 60), np.array([[1.0], [10.0]])
    found = mdlgui.select(x, y, models="auto", criteria="cv")
    assert found.predict(new) == pytest.approx([1, 1.1**2], abs=0.1)
    assert not found.to_dict()["checks"]  # such as that degree 2 is the smallest that was tried
    named = mdlgui.select(x, y, models={"polynomial": {"degree": 2}}, criteria="cv")
    assert named.predict(new) == pytest.approx([1, 100], rel=0.05)


def test_a_sorted_file_does_not_mislead_its_neighbours(monkeypatch):
    only(monkeypatch, "knn")
    x = np.repeat([[0.0], [1.0]], 300, axis=0)
    y = np.repeat(["a", "b", "b", "a"], [60, 240, 60, 240])  # each value's minority comes first
    results = evaluate(planned(x, y, criteria=("cv",), as_is=True))
    assert results.scores.validation[-1] == pytest.approx(0.2)


def test_a_few_huge_values_neither_choose_the_model_nor_hide_its_worth(monkeypatch):
    only(monkeypatch, "linear", "splines", "knn")
    for seed in (2, 8):
        random = np.random.default_rng(seed)
        x = random.normal(size=(150, 4))
        y = np.exp(1.5 * x[:, 0] + 0.75 * x[:, 1] + 0.8 * random.normal(size=150))
        found = mdlgui.select(x, y, models="auto", criteria="cv")
        assert found.to_dict()["baseline"]["beaten"] and found.predict(x).min() > 0
        assert np.log(found.predict(x) / y).std() < 0.9


def test_its_neighbours_suit_the_smallest_split():
    study = planned(*product(144), cv="forward:5")
    assert max(one.params["k"] for one in study.candidates if one.family == "knn") == 15  # of 24 rows


def test_a_dear_outsider_on_a_large_table_is_left_to_the_thorough_effort():
    x, y = product(100_000, 20)
    thorough = (ModelGrid.of("auto", effort="thorough"),)
    quick = planned(x, y > 0, as_is=True)
    assert "knn" in kinds(planned(x, y > 0, as_is=True, models=thorough)) - kinds(quick)
    assert any(
        "Not tried" in note.message and "Nearest neighbours" in note.message for note in quick.warnings
    )
