"""LDA and QDA, against scikit-learn and against Bayes' rule written out."""

import numpy as np
import pytest
from scipy.stats import multivariate_normal
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis, QuadraticDiscriminantAnalysis

from mdlgui.engine.fitting.family import Failure, Training
from mdlgui.engine.models import FAMILIES
from tests.engine.models.fitted_paths import fit, fit_path, made_up_rows


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize(
    ("name", "kind"), [("lda", LinearDiscriminantAnalysis), ("qda", QuadraticDiscriminantAnalysis)]
)
def test_every_shrinkage_is_scikit_learns(name, kind, classes):
    x, y, queries = made_up_rows(classes)
    shrinkages = (0.0, 0.05, 0.6, 1.0)
    for shrinkage, model in zip(
        shrinkages, fit_path(name, x, y, [{"shrinkage": s} for s in shrinkages]), strict=True
    ):
        peer = kind(solver="eigen", shrinkage=shrinkage).fit(x, y)
        np.testing.assert_allclose(model.outputs(queries), peer.predict_proba(queries), atol=1e-9)


def test_qda_is_bayes_rule_with_a_gaussian_for_each_class():
    x, y, queries = made_up_rows(3)
    gaussians = [multivariate_normal(x[y == k].mean(axis=0), np.cov(x[y == k].T, ddof=0)) for k in range(3)]
    joint = np.column_stack([gaussian.pdf(queries) for gaussian in gaussians]) * np.bincount(y)
    np.testing.assert_allclose(fit("qda", x, y).outputs(queries), joint / joint.sum(axis=1, keepdims=True))


@pytest.mark.parametrize(("name", "count"), [("lda", 2 * 7), ("qda", 2 * (6 * 9 / 2 + 1))])
def test_units_and_redundant_columns_change_neither_the_model_nor_its_count(name, count):
    x, y, _ = made_up_rows(3)
    level = np.arange(len(y)) % 2
    plain = np.column_stack([x, level])
    padded = np.column_stack([x * [1e6, 1, 1e-6, 1, 1], level, 1 - level, np.full(len(y), 0.1)])
    first, second = fit(name, plain, y), fit(name, padded, y)
    np.testing.assert_allclose(second.outputs(padded), first.outputs(plain), atol=1e-8)
    assert first.parameter_count == second.parameter_count == count


def test_a_class_with_too_few_rows_needs_shrinkage():
    x, y, _ = made_up_rows(2)
    rows = np.concatenate([np.flatnonzero(y == 0), np.flatnonzero(y == 1)[:4]])
    plain, shrunk = fit_path("qda", x[rows], y[rows], [{}, {"shrinkage": 0.1}])
    assert "Raise the shrinkage" in plain.reason
    assert np.isfinite(shrunk.outputs(x)).all()


@pytest.mark.parametrize("name", ["lda", "qda"])
@pytest.mark.parametrize("rank", [3, 80])
def test_wide_tables_give_what_the_full_covariances_give(name, rank):
    random, y = np.random.default_rng(0), np.array([0] * 8 + [1] * 13 + [3] * 10)
    mixing = random.normal(size=(rank, 80)) / 8
    x, new = (
        (random.normal(size=(31, rank)) + y[:, None] / 9) @ mixing,
        random.normal(size=(9, rank)) @ mixing,
    )
    grid = [{"shrinkage": shrinkage} for shrinkage in (0.0, 0.3, 1.0)]
    wide, full = (FAMILIES[name].fit_path(Training(x, y, 4, replayed=way), grid) for way in (False, True))
    for one, other in zip(wide, full, strict=True):
        if isinstance(other, Failure):
            assert one == other
        else:
            assert one.rank == other.rank
            np.testing.assert_allclose(one.outputs(new), other.outputs(new), atol=1e-7)
