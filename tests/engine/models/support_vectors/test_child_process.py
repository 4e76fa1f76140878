from threading import Event, Timer

import numpy as np
import psutil
import pytest
from sklearn.svm import SVC, SVR

from mdlgui.engine.base.errors import Cancelled
from mdlgui.engine.base.monitor import Monitor
from mdlgui.engine.fitting.family import Training
from mdlgui.engine.fitting.shared_parameters import default_params
from mdlgui.engine.models import FAMILIES
from mdlgui.engine.models.support_vectors import solving

SVM = FAMILIES["svm"]
X = np.random.default_rng(0).normal(size=(300, 4))
NOISE = np.random.default_rng(1).normal(size=300)


@pytest.mark.parametrize("classes", [0, 2, 12])
def test_a_child_process_finds_scikit_learns_solution(monkeypatch, classes):
    monkeypatch.setattr(solving, "QUICK_WORK", 0)
    y = (X[:, 0] + NOISE).argsort().argsort() * classes // 300 if classes else X[:, 0] + NOISE
    models = SVM.fit_path(Training(X, y, classes), [default_params(SVM) | {"c": c} for c in (10.0, 1.0)])
    for model, c in zip(models, (10, 1), strict=True):
        expected, found = (SVC if classes else SVR)(C=c).fit(X, y).predict(X), model.outputs(X)
        np.testing.assert_allclose(found.argmax(axis=1) if classes else found, expected, atol=5e-3)


def test_stop_kills_the_solver(monkeypatch):
    monkeypatch.setattr(solving, "QUICK_WORK", 0)
    monkeypatch.setattr(solving, "MOST_STEPS", 10**9)
    stop, endless = Event(), default_params(SVM) | {"c": 1e9, "kernel": "linear"}
    Timer(0.5, stop.set).start()
    with pytest.raises(Cancelled):
        SVM.fit_path(Training(1e3 * X, (NOISE > 0).astype(int), 2, monitor=Monitor(stop)), [endless])
    solvers = psutil.Process().children()
    assert psutil.wait_procs(solvers, timeout=30)[1] == []
