"""Forests give the numbers of scikit-learn's, for the same seed."""

import numpy as np
import pytest
from sklearn.ensemble import (
    ExtraTreesClassifier,
    ExtraTreesRegressor,
    RandomForestClassifier,
    RandomForestRegressor,
)

from mdlgui.engine.base.monitor import SILENT
from mdlgui.engine.models import FAMILIES
from tests.engine.models.fitted_paths import fit_path, made_up_rows

SETTINGS = [
    ({}, {}),
    ({"inputs": 1.0}, {"max_features": 1.0}),
    ({"inputs": "sqrt", "depth": 3}, {"max_features": "sqrt", "max_depth": 3}),
    ({"inputs": 0.5, "min_leaf": 4}, {"max_features": 0.5, "min_samples_leaf": 4}),
    ({"cuts": "random"}, {}),
    ({"cuts": "random", "inputs": 0.5, "min_leaf": 3}, {"max_features": 0.5, "min_samples_leaf": 3}),
]


@pytest.mark.parametrize("later_release", [False, True])
@pytest.mark.parametrize("classes", [0, 2, 4])
def test_every_forest_of_a_path_is_scikit_learns(classes, later_release, monkeypatch):
    if later_release:
        monkeypatch.setattr("mdlgui.engine.models.ensembles.private_names.FIRST_UNKNOWN_RELEASE", (1, 0))
    x, y, queries = made_up_rows(classes)
    cases = [(ours | {"trees": trees}, theirs) for ours, theirs in SETTINGS for trees in (6, 2)]
    models = fit_path("forest", x, y, [ours for ours, _ in cases], seed=5)
    kinds = {
        "best": RandomForestClassifier if classes else RandomForestRegressor,
        "random": ExtraTreesClassifier if classes else ExtraTreesRegressor,
    }
    together = FAMILIES["forest"].outputs(models, queries, SILENT)
    for (ours, theirs), model, outputs in zip(cases, models, together, strict=True):
        peer = kinds[ours.get("cuts", "best")](ours["trees"], random_state=5, **theirs).fit(x, y)
        np.testing.assert_array_equal(outputs, (peer.predict_proba if classes else peer.predict)(queries))
        np.testing.assert_allclose(model.impurity_shares(x.shape[1]), peer.feature_importances_, atol=1e-12)


def test_a_row_on_a_threshold_goes_the_way_that_scikit_learn_sends_it():
    x = np.float32(1) + np.arange(40, dtype=np.float32)[:, None] * np.float32(3 * 2.0**-23)
    y = np.random.default_rng(0).normal(size=40)
    queries = 1 + np.arange(240.0)[:, None] * 2.0**-24
    [model] = fit_path("forest", x.astype(float), y, [{"trees": 3}])
    peer = RandomForestRegressor(3, random_state=0).fit(x, y)
    np.testing.assert_array_equal(model.outputs(queries), peer.predict(queries))
