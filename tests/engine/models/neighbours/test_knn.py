"""Nearest neighbours against scikit-learn, ties included."""

import sys
from dataclasses import replace

import numpy as np
import pytest
from sklearn.model_selection import StratifiedKFold, cross_validate
from sklearn.neighbors import KDTree, KNeighborsClassifier, KNeighborsRegressor
from threadpoolctl import threadpool_limits

from mdlgui.engine.base.monitor import SILENT
from mdlgui.engine.data.dataset import Dataset, Input
from mdlgui.engine.experiment import Experiment
from mdlgui.engine.fitting.accumulator import ScoreAccumulator
from mdlgui.engine.fitting.cross_validation import Job, PlainCrossValidator
from mdlgui.engine.models import FAMILIES
from mdlgui.engine.models.neighbours import family as knn
from mdlgui.engine.models.neighbours import search, voting
from mdlgui.engine.models.neighbours import sklearn_ties as ties
from mdlgui.engine.schemes import plan_splits
from mdlgui.engine.schemes.scheme import Rows
from mdlgui.engine.scores import score_for
from tests.engine.models.fitted_paths import fit, fit_path, run

KNN = FAMILIES["knn"]
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="scikit-learn's ties follow its C++ library")


def assert_matches_scikit_learn(x, y, queries, ks):
    grid = [{"k": k, "weights": weights} for k in ks for weights in ("uniform", "distance")]
    outputs = KNN.outputs(fit_path("knn", x, y, grid), queries, SILENT)
    for params, found in zip(grid, outputs, strict=True):
        kind = KNeighborsClassifier if y.dtype.kind == "i" else KNeighborsRegressor
        peer = kind(params["k"], weights=params["weights"]).fit(x, y)
        with threadpool_limits(1):
            expected = getattr(peer, "predict_proba", peer.predict)(queries)
        np.testing.assert_allclose(found, expected, atol=1e-7, err_msg=str(params))
        if y.dtype.kind == "i":
            np.testing.assert_array_equal(found.argmax(axis=1), expected.argmax(axis=1))


@pytest.mark.parametrize("columns", [1, 4, 30])
@pytest.mark.parametrize("target", [int, float])
def test_distinct_distances_match_scikit_learn(columns, target):
    random = np.random.default_rng(0)
    x, y = random.normal(size=(400, columns)), random.uniform(0, 3, 400).astype(target)
    assert_matches_scikit_learn(x[:330], y[:330], x[330:], [1, 2, 7, 330])


@on_linux
@pytest.mark.parametrize(("rows", "columns"), [(25, 2), (61, 3), (700, 4), (300, 15), (300, 16)])
@pytest.mark.parametrize("target", [int, float])
def test_ties_among_whole_numbers_match_scikit_learn(rows, columns, target):
    random = np.random.default_rng(rows)
    x, y = (
        random.integers(0, 3, (rows + 30, columns)).astype(float),
        random.uniform(0, 3, rows).astype(target),
    )
    assert_matches_scikit_learn(x[:rows], y, x[-40:], [1, 2, 5, 12, rows // 2])


@on_linux
def test_the_k_d_tree_holds_its_rows_in_scikit_learns_order():
    def rows_of(box):
        return np.concatenate([rows_of(half) for half in box.halves]) if box.levels else box.rows

    random = np.random.default_rng(0)
    pipe = np.minimum(np.arange(500.0), np.arange(500.0)[::-1])[:, None]  # defeats quickselect's pivots
    for x in [pipe, *(random.integers(0, 6, (rows, 3)) / 10 for rows in range(55, 1000, 61))]:
        np.testing.assert_array_equal(rows_of(ties.SklearnTieBreaker(x)._root), KDTree(x, 30).get_arrays()[1])


def test_among_many_rows_the_earlier_one_wins_a_tie(monkeypatch):
    monkeypatch.setattr(voting, "MOST_ROWS", 10)
    model = fit("knn", np.tile([[1.0], [-1.0]], (200, 1)), np.arange(400.0), k=3)
    assert model.outputs(np.zeros((1, 1))) == [1.0]


@pytest.mark.parametrize(("dtype", "offset"), [(np.float32, 0), (np.float32, 300), (np.float64, 1e9)])
def test_the_search_is_exact_whatever_the_product_rounds_away(dtype, offset, monkeypatch):
    monkeypatch.setattr(search, "TILE_VALUES", 5000)
    x = (np.random.default_rng(0).normal(size=(720, 20)) + offset).astype(dtype)
    found = search.Search(x[20:], np.zeros(700), 6).nearest(x[:20], SILENT)
    squared = np.square(x[:20, None].astype(float) - x[20:]).sum(axis=2)
    np.testing.assert_array_equal(found.row, squared.argsort(axis=1)[:, :6])


@pytest.mark.parametrize("k_d_tree", [False, True])
@pytest.mark.parametrize("own", [None, np.arange(40)])
def test_every_kind_of_shortlist_keeps_all_the_ties(k_d_tree, own, monkeypatch):
    monkeypatch.setattr(search, "suits_k_d_tree", lambda *_: k_d_tree)
    monkeypatch.setattr(search, "MOST_PAIRS", 100)
    random = np.random.default_rng(0)
    x, y = random.normal(0, 2, (500, 2)).round(), random.integers(0, 2, 500)
    squared = np.square(x[:40, None] - x).sum(axis=2)
    if own is not None:
        squared[own, own] = np.inf
    found = search.Search(x, y, 3).nearest(x[:40], SILENT, own)
    np.testing.assert_array_equal(found.row, squared.argsort(axis=1, kind="stable")[:, :3])
    for distances, last, contested in zip(squared, found.squared[:, 2], found.contested[:, 2], strict=True):
        assert contested == ((distances <= last).sum() > 3 and len(set(y[distances == last])) > 1)


def test_a_path_shares_its_rows_and_a_k_that_is_too_large_fails_alone():
    x = np.arange(8.0).reshape(4, 2)
    one, four, five = fit_path("knn", x, np.arange(4.0), [{"k": 1}, {"k": 4}, {"k": 5}])
    assert one.x is four.x is x
    assert "only 4 training rows" in five.reason


@pytest.mark.parametrize(("scale", "gap"), [("none", False), ("none", True), ("standard", False)])
@pytest.mark.parametrize("score", ["mse", "macro-f"])
def test_the_leave_one_out_shortcut_equals_refitting(scale, gap, score, monkeypatch):
    monkeypatch.setattr(knn, "REFITTED_ROWS", 0)
    random = np.random.default_rng(0)
    x = np.column_stack([random.integers(0, 9, (24, 2)), [2, *random.integers(0, 2, 23)]]).astype(float)
    x[3, 0] = np.nan if gap else 0
    data = Dataset(
        x, random.normal(size=24), (Input("a"), Input("b"), Input("c", ("p", "q", "r"))), "t", np.arange(24)
    )
    if score == "macro-f":
        data = replace(data, y=random.integers(0, 3, 24), classes=("u", "v", "w"))
    grid = [
        {"k": k, "weights": weights, "ties": "scikit-learn"}
        for k in (1, 4, 23)
        for weights in ("uniform", "distance")
    ]
    plan = plan_splits(Experiment(cv="loo"), Rows(data.y, data.classes))
    job = Job(KNN, grid, data, plan, score_for(score, data.task), scale, keep_outputs=True)
    fast, slow = ScoreAccumulator(job, 6), ScoreAccumulator(job, 6)
    for accumulator, validator in ((fast, KNN.shortcut(job)), (slow, PlainCrossValidator(job))):
        for scored in validator.split_scores(SILENT):
            accumulator.add(scored)
    np.testing.assert_allclose(fast.outputs(), slow.outputs())
    np.testing.assert_allclose(fast.scores().validation, slow.scores().validation)
    assert "fit to all rows" in " ".join(fast.notes)


@on_linux
def test_breast_w_homework_matches_scikit_learn_fold_by_fold(real_data):
    results = run(real_data / "breast.w.arff", "knn", {"k": "2,5"}, cv="stratified:10", score="accuracy")
    folds = StratifiedKFold(10, shuffle=True, random_state=0)
    for position, k in enumerate((2, 5)):
        peer = cross_validate(
            KNeighborsClassifier(k), results.data.x, results.data.y, cv=folds, return_train_score=True
        )
        np.testing.assert_allclose(results.scores.splits[position], peer["test_score"])
        assert results.scores.train[position] == pytest.approx(peer["train_score"].mean())


def test_heart_disease_accuracy(real_data):
    results = run(real_data / "heart-disease.csv", "knn", {}, cv="stratified:5", score="accuracy")
    assert results.scores.validation[0] == pytest.approx(0.65377, abs=5e-6)


@pytest.mark.parametrize("lit", [0, 12])
def test_columns_that_no_query_uses_still_count_in_the_distance(lit):
    random = np.random.default_rng(0)
    x = random.integers(0, 256, (300, 30)).astype(np.float32)
    queries = random.integers(0, 256, (search.SKIPPING_QUERIES, 30)).astype(np.float32)
    queries[:, random.permutation(30)[lit:]] = 0
    found = search.Search(x, np.zeros(300), 4).nearest(queries, SILENT)
    squared = ((queries[:, None].astype(float) - x) ** 2).sum(axis=2)
    assert np.array_equal(found.row, squared.argsort(axis=1, kind="stable")[:, :4])
