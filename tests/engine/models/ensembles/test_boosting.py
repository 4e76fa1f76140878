"""Gradient boosting gives the numbers of scikit-learn's estimators, in both forms."""

import numpy as np
import pytest
from sklearn import ensemble

from mdlgui.engine.base.monitor import SILENT
from mdlgui.engine.fitting.family import Failure
from mdlgui.engine.models import FAMILIES
from tests.engine.models.fitted_paths import fit, fit_path, made_up_rows, run

SETTINGS = [
    ({}, {"max_depth": 3}),
    ({"rate": 0.5, "depth": 1}, {"learning_rate": 0.5, "max_depth": 1}),
    ({"depth": 6, "leaves": 5, "min_leaf": 7}, {"max_depth": 6, "max_leaf_nodes": 5, "min_samples_leaf": 7}),
]


def peer_of(form, classes, rounds, settings):
    task = "Classifier" if classes else "Regressor"
    if form == "exact":
        return getattr(ensemble, f"GradientBoosting{task}")(n_estimators=rounds, random_state=5, **settings)
    settings = {"max_leaf_nodes": None, "min_samples_leaf": 1} | settings
    return getattr(ensemble, f"HistGradientBoosting{task}")(max_iter=rounds, random_state=5, **settings)


@pytest.mark.parametrize("form", ["exact", "histogram"])
@pytest.mark.parametrize("classes", [0, 2, 3])
def test_every_model_of_a_path_is_scikit_learns(form, classes):
    x, y, queries = made_up_rows(classes)
    cases = [(ours | {"rounds": n, "form": form}, theirs) for ours, theirs in SETTINGS for n in (5, 2)]
    models = fit_path("boosting", x, y, [ours for ours, _ in cases], seed=5)
    together = FAMILIES["boosting"].outputs(models, queries, SILENT)
    for (ours, theirs), model, outputs in zip(cases, models, together, strict=True):
        peer = peer_of(form, classes, ours["rounds"], theirs).fit(x, y)
        expected = (peer.predict_proba if classes else peer.predict)(queries)
        np.testing.assert_allclose(outputs, expected, atol=1e-12)
        if form == "exact":
            np.testing.assert_allclose(model.history.train * (2 if classes == 2 else 1), peer.train_score_)
            np.testing.assert_allclose(model.impurity_shares(5), peer.feature_importances_, atol=1e-12)


@pytest.mark.parametrize("later_release", [False, True])
@pytest.mark.parametrize("classes", [0, 2, 4])
def test_a_long_run_breaks_ties_between_splits_as_scikit_learn_does(classes, later_release, monkeypatch):
    if later_release:
        monkeypatch.setattr("mdlgui.engine.models.ensembles.private_names.FIRST_UNKNOWN_RELEASE", (1, 0))
    monkeypatch.setattr("mdlgui.engine.models.ensembles.packed.BATCH_NODES", 200)
    x, y, queries = made_up_rows(classes)
    [model] = fit_path("boosting", x.round(), y, [{"rounds": 25, "depth": 6, "rate": 0.7}], seed=5)
    peer = peer_of("exact", classes, 25, {"max_depth": 6, "learning_rate": 0.7}).fit(x.round(), y)
    expected = (peer.predict_proba if classes else peer.predict)(queries)
    np.testing.assert_allclose(model.outputs(queries), expected, atol=1e-12)


def test_a_large_table_uses_histograms_in_every_split_and_says_so(monkeypatch):
    monkeypatch.setattr("mdlgui.engine.models.ensembles.boosting.EXACT_ROWS", 140)  # the folds have fewer
    switched, asked, exact = (
        run("builtin:iris", "boosting", {"rounds": "3", "form": form}, cv="kfold:3", score="log-loss")
        for form in ("auto", "histogram", "exact")
    )
    assert switched.scores.validation == asked.scores.validation != exact.scores.validation
    assert switched.candidates[0].params["form"] == "histogram"
    assert any("histogram form" in text for text in map(str, switched.warnings))
    assert not any("histogram form" in text for text in map(str, (*asked.warnings, *exact.warnings)))


def test_a_rate_that_diverges_is_a_failure():
    x, y, _ = made_up_rows(0)
    assert isinstance(fit("boosting", x[:12], y[:12], rate=10.0, rounds=200), Failure)
