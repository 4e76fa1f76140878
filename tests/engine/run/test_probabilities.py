"""Probabilities against the ones that generated the data."""

import numpy as np
import pytest
from scipy.optimize import minimize_scalar
from scipy.special import expit, softmax
from sklearn.datasets import load_wine
from sklearn.metrics import roc_auc_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

import mdlgui
from mdlgui.engine.analysis.held_out import held_out
from mdlgui.engine.analysis.leaderboard import beats_guessing
from mdlgui.engine.fitting.calibration import Calibration
from mdlgui.engine.models import FAMILIES
from mdlgui.engine.reporting.verdict import verdict_of
from mdlgui.engine.run import auto


def drawn(rows, shift=0.0, seed=0):
    """Inputs, classes, and the true probability of class 1."""
    random = np.random.default_rng(seed)
    x = random.normal(size=(rows, 2))
    truth = expit(2 * x[:, 0] + shift)
    return x, (random.random(rows) < truth).astype(int), truth


def run(x, y, models, **options):
    return mdlgui.select(x, y, models=models, **{"criteria": "cv", "cv": 5} | options)._results


def probabilities(results, x, index=None):
    index = results.selected if index is None else index
    return results.probabilities(index, results.outputs(index, x))


def test_the_gain_is_the_one_that_a_general_optimiser_finds():
    random = np.random.default_rng(0)
    scores = random.normal(size=(2000, 4))
    y = (3 * scores + random.gumbel(size=scores.shape)).argmax(axis=1)
    best = minimize_scalar(lambda gain: -np.log(softmax(gain * scores, 1)[np.arange(2000), y]).sum(), (1, 5))
    assert Calibration.learn(FAMILIES["perceptron"], scores, y).gain == pytest.approx(best.x, rel=0.02)


@pytest.mark.parametrize("model", [{"svm": {"kernel": "linear"}}, {"least-squares": {"l2": 1}}])
def test_bare_scores_become_nearly_the_true_probabilities(model):
    new, _, truth = drawn(500, seed=1)
    results = run(*drawn(600)[:2], model)
    assert results.gives_probabilities(0)
    assert np.abs(probabilities(results, new)[:, 1] - truth).mean() < 0.04


def test_the_likeliest_of_several_classes_is_the_one_that_scikit_learn_predicts():
    x, y = load_wine(return_X_y=True)
    new = np.random.default_rng(0).uniform(x.min(axis=0), x.max(axis=0), (500, 13))
    found = probabilities(run(x, y, {"svm": {"c": 1}}), new)
    np.testing.assert_array_equal(
        found.argmax(axis=1), make_pipeline(StandardScaler(), SVC()).fit(x, y).predict(new)
    )
    np.testing.assert_allclose(found.sum(axis=1), 1)
    assert found.max(axis=1).min() < 0.6 and found.max() > 0.95


def test_named_neighbours_keep_their_votes_and_those_of_auto_are_never_certain(monkeypatch):
    x, y, truth = drawn(300)
    votes = make_pipeline(StandardScaler(), KNeighborsClassifier(3)).fit(x, y).predict_proba(x)
    np.testing.assert_allclose(probabilities(run(x, y, {"knn": {"k": 3}}), x), votes)
    monkeypatch.setattr(auto, "LADDERS", {kind: auto.LADDERS[kind] for kind in ("logistic", "knn", "tree")})
    results, (new, _, truth) = run(x, y, "auto"), drawn(500, seed=1)
    for index in range(len(results.candidates)):
        found = probabilities(results, 10 * new, index)
        assert found.min() > 0 and found.max() < 1
    assert np.abs(probabilities(results, new)[:, 1] - truth).mean() < 0.05


def test_a_rare_class_is_judged_by_its_probabilities():
    x, y, _ = drawn(500, shift=-4.5)
    results = run(x, y, {"logistic": {"l2": [30, 1000]}})
    assert results.candidates[results.selected].params["l2"] == 30  # both make the guess's mistakes
    said, pooled = verdict_of(results), held_out(results, results.selected)
    assert said.headline.endswith("gives probabilities for “y” that beat guessing")
    assert f"AUC of {roc_auc_score(y[pooled.rows], pooled.outputs[:, 1]):.2f}." in said.subline
    shuffled = (np.random.default_rng(seed).permutation(y) for seed in range(10))
    assert (
        sum(beats_guessing(run(x, labels, {"logistic": {"l2": [1, 30, 1000]}})) for labels in shuffled) <= 1
    )
