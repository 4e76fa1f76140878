"""AdaBoost against scikit-learn."""

import numpy as np
import pytest
from sklearn.datasets import make_classification
from sklearn.ensemble import AdaBoostClassifier
from sklearn.tree import DecisionTreeClassifier

from mdlgui.engine.base.monitor import SILENT
from mdlgui.engine.models import FAMILIES
from tests.engine.models.fitted_paths import fit, fit_path


@pytest.mark.parametrize(("classes", "depth"), [(2, 1), (4, 1), (3, 2)])
def test_every_round_matches_scikit_learn(classes, depth):
    x, y = make_classification(900, 6, n_informative=5, n_redundant=0, n_classes=classes, random_state=1)
    train, held = (x[:700], y[:700]), (x[700:], y[700:])
    models = fit_path("adaboost", *train, [{"rounds": n, "depth": depth} for n in range(1, 26)], watch=held)
    peer = AdaBoostClassifier(DecisionTreeClassifier(max_depth=depth), n_estimators=25, random_state=0).fit(
        *train
    )
    np.testing.assert_allclose(
        FAMILIES["adaboost"].outputs(models, x, SILENT), list(peer.staged_predict_proba(x))
    )
    np.testing.assert_allclose(models[-1].says, peer.estimator_weights_)
    np.testing.assert_allclose(1 - models[-1].history.train, list(peer.staged_score(*train)))
    np.testing.assert_allclose(1 - models[9].history.validation, list(peer.staged_score(*held))[:10])
    assert all(model.trees is models[0].trees for model in models)


def test_an_absent_class_does_not_count_towards_the_number_of_classes():
    x, y = make_classification(200, 4, random_state=0)
    expected = AdaBoostClassifier(n_estimators=10, random_state=0).fit(x, y).predict_proba(x)
    np.testing.assert_allclose(
        fit("adaboost", x, 2 * y, rounds=10).outputs(x), np.insert(expected, 1, 0, axis=1)
    )


def test_a_perfect_tree_ends_the_run_and_says_so():
    x, y = np.arange(6.0)[:, None], np.repeat([0, 1], 3)
    first, later = fit_path("adaboost", x, y, [{"rounds": 1}, {"rounds": 9}])
    np.testing.assert_allclose(later.outputs(x), AdaBoostClassifier().fit(x, y).predict_proba(x))
    assert (first.caution, later.rounds) == ("", 1) and "after round 1" in later.caution


def test_stumps_fail_on_exclusive_or_while_deeper_trees_go_on():
    x, y = np.array([[0.0, 0], [0, 1], [1, 0], [1, 1]]), np.array([0, 1, 1, 0])
    stumps, deeper = fit_path("adaboost", x, y, [{"depth": 1}, {"depth": 2}])
    assert "Raise depth" in stumps.reason
    assert deeper.outputs(x).argmax(axis=1).tolist() == y.tolist()


def test_a_run_shows_its_growing_model():
    x, y = make_classification(100, 4, flip_y=0.2, random_state=0)
    shown = []
    fit_path(
        "adaboost",
        x,
        y,
        [{"rounds": 2}, {"rounds": 3}],
        show=lambda at, model: shown.append((at, model.rounds)),
    )
    assert shown == [(0, 1), (1, 1), (0, 2), (1, 2), (1, 3)]
