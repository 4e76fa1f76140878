"""Logistic regression on a category of many levels, which is solved without its zeros."""

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

from mdlgui.engine.fitting.family import Training
from mdlgui.engine.models.linear_classifiers.logistic.sparse import suits_sparse
from tests.engine.models.fitted_paths import fit_path


def with_levels(classes, levels=70, each=12):
    """Two numbers, then a small and a large category. Every level of the large one has every class."""
    random = np.random.default_rng(0)
    level, turn = np.divmod(np.arange(levels * each), each)
    numbers = random.normal(size=(len(level), 2)) + 3
    scores = numbers @ random.normal(size=(2, classes)) / 4 + random.normal(size=(levels, classes))[level]
    y = np.where(turn < classes, turn, (scores + random.gumbel(size=scores.shape)).argmax(axis=1))
    x = np.column_stack([numbers, np.eye(3)[random.integers(3, size=len(y))], np.eye(levels)[level]])
    one_hot = ((2, 5), (5, 5 + levels))
    assert suits_sparse(Training(x, y, classes, one_hot=one_hot), classes)
    return x, y, one_hot


@pytest.mark.parametrize("classes", [2, 3])
def test_an_l2_path_equals_logistic_regression(classes):
    x, y, one_hot = with_levels(classes)
    models = fit_path("logistic", x, y, [{"l2": 10.0}, {"l2": 0.1}], one_hot=one_hot)
    for model, l2 in zip(models, (10.0, 0.1), strict=True):
        expected = LogisticRegression(C=1 / l2, solver="newton-cholesky", tol=1e-12).fit(x, y)
        np.testing.assert_allclose(model.weights.T, expected.coef_, atol=1e-5)
        np.testing.assert_allclose(model.outputs(x), expected.predict_proba(x), atol=1e-6)


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("params", [{}, {"l1": 1.0, "l2": 0.1}])
def test_other_penalties_equal_the_dense_solution(classes, params):
    x, y, one_hot = with_levels(classes)
    (sparse,), (dense,) = (fit_path("logistic", x, y, [params], one_hot=given) for given in (one_hot, ()))
    np.testing.assert_allclose(sparse.weights, dense.weights, atol=1e-5)
    np.testing.assert_allclose(sparse.intercepts, dense.intercepts, atol=1e-4)
    assert sparse.parameter_count == pytest.approx(dense.parameter_count)
    assert not sparse.caution


def test_each_category_has_one_free_weight_fewer_than_levels():
    x, y, one_hot = with_levels(2, levels=400, each=5)
    (model,) = fit_path("logistic", x, y, [{}], one_hot=one_hot)
    assert model.parameter_count == 1 + 2 + 2 + 399


def test_a_level_of_one_class_is_called_separable():
    x, y, one_hot = with_levels(2)
    y[:12] = 1
    (model,) = fit_path("logistic", x, y, [{}], one_hot=one_hot)
    assert "separated perfectly" in model.caution
