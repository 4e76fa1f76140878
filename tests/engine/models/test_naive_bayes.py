"""Naive Bayes against scikit-learn and a worked example."""

import tracemalloc

import numpy as np
import pytest
from scipy.special import softmax
from sklearn.datasets import load_wine
from sklearn.naive_bayes import CategoricalNB, GaussianNB

import mdlgui
from tests.engine.models.fitted_paths import fit, fit_path, run

X, Y = load_wine(return_X_y=True)


@pytest.mark.parametrize("smoothing", [1e-9, 1e-3])
def test_numbers_match_gaussian_nb(smoothing):
    x = np.column_stack([X, np.ones(len(Y)), Y == 0])  # constant overall, and constant within each class
    expected = GaussianNB(var_smoothing=smoothing).fit(x, Y).predict_proba(x + 0.01)
    found = fit("naive-bayes", x, Y, var_smoothing=smoothing).outputs(x + 0.01)
    np.testing.assert_allclose(found, expected, rtol=1e-7, atol=1e-200)


@pytest.mark.parametrize("laplace", [1.0, 0.2])
def test_numbers_and_categories_multiply_their_likelihoods(laplace):
    levels = np.column_stack([X[:, 0] > 13, np.digitize(X[:, 6], [1, 2.5])]).astype(int)
    x = np.column_stack([np.eye(2)[levels[:, 0]], X[:, 1:3], np.eye(3)[levels[:, 1]]])
    joint = GaussianNB().fit(X[:, 1:3], Y).predict_joint_log_proba(X[:, 1:3]) - np.log(np.bincount(Y))
    joint += CategoricalNB(alpha=laplace).fit(levels, Y).predict_joint_log_proba(levels)
    model = fit_path("naive-bayes", x, Y, [{"laplace": laplace}], one_hot=((0, 2), (4, 7)))[0]
    np.testing.assert_allclose(model.outputs(x), softmax(joint, axis=1))


def test_inputs_that_are_all_constant_leave_the_priors():
    model = fit("naive-bayes", np.full((10, 2), 0.1), np.repeat([0, 1], [3, 7]))
    np.testing.assert_allclose(model.outputs(np.full((1, 2), 0.1)), [[0.3, 0.7]])


def test_play_tennis_gives_mitchells_answer(real_data):
    """Machine Learning, section 6.9.1: on a sunny, cool, humid and windy day P(no) is 0.795."""
    results = run(real_data / "weather.nominal.arff", "naive-bayes", {"laplace": "0"}, cv="none")
    day = zip(results.data.inputs, ("sunny", "cool", "high", "true"), strict=True)
    x = np.array([[[level.lower() for level in item.levels].index(value) for item, value in day]], float)
    assert results.outputs(0, x)[0, results.data.classes.index("no")] == pytest.approx(0.795, abs=5e-4)


def test_heart_disease_accuracy(real_data):
    results = run(real_data / "heart-disease.csv", "naive-bayes", {}, cv="stratified:5", score="accuracy")
    assert results.scores.validation[0] == pytest.approx(0.83503, abs=5e-6)


def test_a_category_takes_no_memory_for_rows_times_levels():
    random = np.random.default_rng(0)
    level = np.tile(np.arange(2000), 3)
    y = (random.uniform(size=len(level)) < level / 2000).astype(int)
    x = {"shop": np.char.add("s", level.astype(str))}
    tracemalloc.start()
    found = mdlgui.select(x, y, models="naive-bayes", cv=3, criteria=["cv"])
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < len(level) * 2000  # an eighth of the 0/1 columns
    expected = CategoricalNB().fit(level[:, None], y).predict_proba(level[:, None])
    np.testing.assert_allclose(found.predict_proba(x), expected)
