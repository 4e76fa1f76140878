"""Scores, the baseline, overfitting and honest final figures, against scikit-learn."""

import numpy as np
import pytest
from sklearn import metrics
from sklearn.datasets import load_diabetes, load_wine
from sklearn.dummy import DummyClassifier, DummyRegressor
from sklearn.linear_model import Ridge
from sklearn.model_selection import (
    GridSearchCV,
    KFold,
    LeaveOneOut,
    StratifiedKFold,
    cross_val_predict,
    cross_val_score,
    cross_validate,
    train_test_split,
)
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier

import mdlgui
from mdlgui.engine.analysis.judged_rows import judged_rows, parts_of
from mdlgui.engine.analysis.learning_curve import learning_curve
from mdlgui.engine.analysis.overfitting import overfitting_text, rival_of
from mdlgui.engine.base.errors import InputError
from mdlgui.engine.scores import SCORES

SCORERS = {
    "mse": metrics.mean_squared_error,
    "rmse": metrics.root_mean_squared_error,
    "mae": metrics.mean_absolute_error,
    "r2": metrics.r2_score,
    "error": metrics.zero_one_loss,
    "accuracy": metrics.accuracy_score,
    "balanced-accuracy": metrics.balanced_accuracy_score,
    "macro-f": lambda y, predicted: metrics.f1_score(y, predicted, average="macro"),
    "log-loss": metrics.log_loss,
}
FOLDS = KFold(4, shuffle=True, random_state=3)
DIABETES = load_diabetes(return_X_y=True)
WINE = load_wine().data[:, :3] + np.random.default_rng(0).normal(size=(178, 3)) / 100, load_wine().target


def run(x, y, models, **options):
    defaults = {"cv": "kfold:4", "seed": 3, "scale": "none", "criteria": ["cv"]}
    task = "classification" if y.dtype.kind == "i" else "regression"
    return mdlgui.select(x, y, models=models, task=task, **defaults | options)._results


def problem(score):
    if SCORES[score].task == "regression":
        return *DIABETES, {"linear": {"l2": 0.3}}, Ridge(0.3), DummyRegressor()
    return *WINE, "naive-bayes", GaussianNB(), DummyClassifier()


def method(score):
    return "predict_proba" if score == "log-loss" else "predict"


@pytest.mark.parametrize("score", SCORES)
def test_every_score_and_its_baseline_split_by_split(score):
    x, y, models, peer, dummy = problem(score)
    results, scorer = (
        run(x, y, models, score=score),
        metrics.make_scorer(SCORERS[score], response_method=method(score)),
    )
    expected = cross_validate(peer, x, y, cv=FOLDS, scoring=scorer, return_train_score=True)
    np.testing.assert_allclose(results.scores.splits[0], expected["test_score"], rtol=1e-7)
    np.testing.assert_allclose(results.scores.train[0], expected["train_score"].mean(), rtol=1e-7)
    np.testing.assert_allclose(
        results.baseline.splits[0], cross_val_score(dummy, x, y, cv=FOLDS, scoring=scorer)
    )


@pytest.mark.parametrize("score", SCORES)
def test_leaving_one_out_scores_the_pooled_predictions(score):
    x, y, models, peer, dummy = problem(score)
    x, y = x[::9], y[::9]
    results = run(x, y, models, score=score, cv="loo")
    for found, model in ((results.scores, peer), (results.baseline, dummy)):
        pooled = cross_val_predict(model, x, y, cv=LeaveOneOut(), method=method(score))
        assert found.validation[0] == pytest.approx(SCORERS[score](y, pooled), rel=1e-7)


def test_nested_cross_validation_is_a_grid_search_inside_each_fold():
    (x, y), alphas = DIABETES, [0.001, 0.01, 0.1, 1]
    search = GridSearchCV(Ridge(), {"alpha": alphas}, cv=FOLDS, scoring="neg_mean_squared_error")
    expected = -cross_val_score(search, x, y, cv=KFold(3, shuffle=True, random_state=3))
    nested = run(x, y, {"linear": {"l2": alphas}}, nested=3).nested
    np.testing.assert_allclose([*nested.scores, nested.score], [*expected, expected.mean()])


def test_a_test_share_is_put_aside_before_the_selection():
    (x, y), ks = WINE, [15, 7, 1]  # simplest first, so that a tie goes the same way in both
    x_train, x_test, y_train, y_test = train_test_split(x, y, test_size=0.3, stratify=y, random_state=3)
    folds = StratifiedKFold(4, shuffle=True, random_state=3)
    search = GridSearchCV(KNeighborsClassifier(), {"n_neighbors": ks}, cv=folds).fit(x_train, y_train)
    results = run(x, y, {"knn": {"k": ks}}, test_share=0.3, cv="stratified:4", score="accuracy")
    np.testing.assert_allclose(results.scores.validation, search.cv_results_["mean_test_score"])
    assert results.records[results.selected].test == pytest.approx(search.score(x_test, y_test))
    assert parts_of(results) == ["held-out", "test", "training"]
    for part, inputs, actual in (("test", x_test, y_test), ("training", x_train, y_train)):
        expected = metrics.confusion_matrix(actual, search.predict(inputs))
        np.testing.assert_array_equal(judged_rows(results, results.selected, part).matrix, expected)


def test_on_random_labels_the_winner_beats_chance_and_the_nested_estimate_does_not():
    best, nested = [], []
    for seed in range(6):
        random = np.random.default_rng(seed)
        x, y = random.normal(size=(60, 8)), random.permutation(60) % 2
        grid = {"knn": {"k": range(1, 21), "weights": ["uniform", "distance"], "keep": [1, 2, 4, 8]}}
        results = run(x, y, grid, cv="stratified:3", nested=3, score="accuracy")
        best.append(results.scores.validation.max())
        nested.append(results.nested.score)
    chance = 2 * np.sqrt(0.25 / (6 * 60))  # two standard deviations of a coin's accuracy on all the rows
    assert np.mean(best) > 0.5 + chance > np.mean(nested)


def test_the_rival_is_the_best_of_those_worse_in_training_and_better_on_new_rows():
    x = np.linspace(0, 1, 24)
    y = np.sin(6 * x) + np.random.default_rng(1).normal(size=24) / 3
    results = run(x, y, {"polynomial": {"degree": range(11)}})
    train, new = results.scores.train, results.scores.validation
    for index in range(11):
        proofs = [at for at in range(11) if train[at] > train[index] and new[at] < new[index]]
        rival = rival_of(results, index)
        assert (rival and rival.index) == min(proofs, key=new.__getitem__, default=None)
    assert rival_of(results, 0) is None
    for number in (train[10], train[rival.index], new[rival.index]):
        assert f"{number:#.3g}" in overfitting_text(results, 10)


def test_after_a_holdout_the_training_rows_are_that_splits():
    results = run(*WINE, "naive-bayes", cv="stratified-holdout:0.3", score="accuracy")
    matrix = judged_rows(results, 0, "training").matrix
    assert (matrix.sum(), matrix.trace() / matrix.sum()) == (124, pytest.approx(results.scores.train[0]))


def test_a_failed_candidate_says_why_it_has_no_matrix():
    with pytest.raises(InputError, match="Lower k"):
        judged_rows(run(*WINE, {"knn": {"k": [1, 150]}}), 1, "held-out")


@pytest.mark.parametrize("score", ["mse", "accuracy"])
def test_learning_curves_equal_scikit_learns(score):
    from sklearn.model_selection import learning_curve as peers_curve

    x, y, models, peer, _ = problem(score)
    curve, scorer = learning_curve(run(x, y, models, score=score), 0), metrics.make_scorer(SCORERS[score])
    _, train, validation = peers_curve(
        peer, x, y, train_sizes=curve.sizes, cv=FOLDS, scoring=scorer, shuffle=True, random_state=3
    )
    assert curve.sizes[-1] == len(y) * 3 // 4
    np.testing.assert_allclose([curve.train, curve.validation], [train, validation])


@pytest.mark.parametrize("cv", ["loo", "none"])
def test_a_learning_curve_skips_sizes_too_small_and_brings_its_own_folds(cv):
    x, y = WINE
    curve = learning_curve(run(x[::4], y[::4], {"knn": {"k": 9}}, cv=cv), 0)
    assert curve.validation.shape == (10, 5) and list(curve.failures) == [3, 7]
    np.testing.assert_array_equal(np.isnan(curve.validation).any(axis=1), curve.sizes < 9)
