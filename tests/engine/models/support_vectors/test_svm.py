"""Support vector machines give the numbers of scikit-learn's SVC and SVR."""

import numpy as np
import pytest
from sklearn.svm import SVC, SVR

from mdlgui.engine.base.errors import InputError
from mdlgui.engine.base.monitor import SILENT
from mdlgui.engine.models import FAMILIES
from tests.engine.models.fitted_paths import fit, fit_path, made_up_rows, run

KERNELS = [
    {},
    {"gamma": "auto"},
    {"gamma": 2.0},
    {"kernel": "linear"},
    {"kernel": "poly"},
    {"kernel": "poly", "degree": 2, "gamma": 0.5, "constant": 1.0},
]
THEIR_NAMES = {"c": "C", "constant": "coef0"}


@pytest.mark.parametrize("matrix_rows", [8000, 10])
@pytest.mark.parametrize("classes", [0, 2, 4])
def test_every_machine_of_a_path_is_scikit_learns(classes, matrix_rows, monkeypatch):
    monkeypatch.setattr("mdlgui.engine.models.support_vectors.family.MATRIX_ROWS", matrix_rows)
    x, y, queries = made_up_rows(classes)
    costs = [{}, {"c": 0.05}, {"c": 5.0} | ({} if classes else {"epsilon": 0.6})]
    grid = [kernel | cost for cost in costs for kernel in KERNELS]
    models = fit_path("svm", x, y, grid)
    together = FAMILIES["svm"].outputs(models, queries, SILENT)
    for params, model, outputs in zip(grid, models, together, strict=True):
        peer = (SVC if classes else SVR)(**{THEIR_NAMES.get(k, k): v for k, v in params.items()}).fit(x, y)
        assert set(model.rows[model.supports]) == set(peer.support_)
        if not classes:
            np.testing.assert_allclose(outputs, peer.predict(queries), atol=5e-3)  # the solver's tolerance
            continue
        np.testing.assert_array_equal(outputs.argmax(axis=1), peer.predict(queries))
        scores = peer.decision_function(queries)
        untied = scores.argmax(axis=1) == peer.predict(queries) if classes > 2 else slice(None)
        np.testing.assert_allclose(
            (outputs if classes > 2 else outputs[:, 1])[untied], scores[untied], atol=5e-3
        )


def test_a_tube_that_holds_every_row_needs_no_support_vector():
    x, y, queries = made_up_rows(0)
    model = fit("svm", x, y, epsilon=100.0)
    assert not model.supports.any()
    np.testing.assert_allclose(model.outputs(queries), SVR(epsilon=100).fit(x, y).predict(queries))


def test_a_kernel_that_overflows_is_a_failure():
    x, y, _ = made_up_rows(2)
    assert "too large" in fit("svm", 1e6 * x, y, kernel="poly", gamma=1.0, degree=9).reason


def test_too_many_rows_are_refused_with_the_offer_of_a_subsample(monkeypatch):
    monkeypatch.setattr(FAMILIES["svm"], "most_rows", 100)
    monkeypatch.setattr("mdlgui.engine.run.study.OFFERED_ROWS", 60)
    with pytest.raises(InputError, match="at most 100 rows") as refused:
        run("builtin:iris", "svm", {})
    assert run("builtin:iris", "svm", {}, **refused.value.remedy.changes).data.rows == 60
