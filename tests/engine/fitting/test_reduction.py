"""Subset selection against brute force, and principal components against scikit-learn."""

from itertools import combinations

import numpy as np
import pytest
from sklearn.datasets import load_wine
from sklearn.decomposition import PCA
from sklearn.model_selection import KFold, cross_val_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import mdlgui
from mdlgui.engine.base.errors import InputError
from mdlgui.engine.base.monitor import SILENT
from mdlgui.engine.data.dataset import Dataset, Input
from mdlgui.engine.fitting.pipeline import prepared_for
from mdlgui.engine.steps import components, subsets


def tangled(seed, classes):
    """Correlated numbers, a category, a constant, and an input that is the sum of two others."""
    random = np.random.default_rng(seed)
    x = random.normal(size=(50, 5)) @ random.normal(size=(5, 5))
    level = random.integers(4, size=50)
    y = x @ random.normal(size=5) + 2 * (level == 0) + random.normal(size=50)
    x = np.column_stack([x[:, :2], level, x[:, 2:], np.ones(50), x[:, 0] + x[:, 1]])
    inputs = tuple(Input(str(at), tuple("abcd") * (at == 2)) for at in range(8))
    y = y.argsort().argsort() * 3 // 50 if classes else y
    return Dataset(x, y, inputs, "t", np.arange(50), tuple("pqr") * classes)


@pytest.mark.parametrize("classes", [False, True])
@pytest.mark.parametrize("seed", range(3))
def test_searches_agree_with_refitting_every_subset(seed, classes, monkeypatch):
    monkeypatch.setattr(subsets, "BATCH_VALUES", 300 if seed else 10**6)
    whole, training = prepared_for(tangled(seed, classes), "standard", 0, SILENT)
    targets = np.eye(3)[training.y] if classes else training.y

    def error(inputs):
        design = np.column_stack([np.ones(50), training.x[:, np.isin(whole.columns.origin, list(inputs))]])
        return np.sum((targets - design @ np.linalg.lstsq(design, targets, rcond=1e-10)[0]) ** 2)

    best = subsets.best_subsets(training, whole.columns.origin, "exhaustive", range(1, 8 - seed))
    for size, inputs in best.items():
        assert len(inputs) == size
        assert error(inputs) == pytest.approx(min(map(error, combinations(range(8), size))))
    left = range(8)
    for size, inputs in subsets.best_subsets(
        training, whole.columns.origin, "backward", range(7, 0, -1)
    ).items():
        assert error(inputs) == pytest.approx(min(map(error, combinations(left, size))))
        left = inputs


@pytest.mark.parametrize(
    ("shape", "rank", "reason"),
    [((60, 26), "exhaustive", "25 inputs"), ((20, 30), "backward", "training rows")],
)
def test_a_search_past_its_limit_is_refused(shape, rank, reason):
    x = np.random.default_rng(0).normal(size=shape)
    with pytest.raises(InputError, match=reason):
        mdlgui.select(x, x.sum(axis=1), models={"linear": {"keep": 2, "rank": rank}})


def test_components_are_learned_inside_each_split():
    x, y = load_wine(return_X_y=True)
    found = mdlgui.select(
        x, y, models={"knn": {"k": 3, "components": [1, 2, 7]}}, cv="kfold:4", criteria="cv"
    )
    for candidate in found.to_dict()["candidates"]:
        peer = make_pipeline(
            StandardScaler(), PCA(candidate["params"]["components"]), KNeighborsClassifier(3)
        )
        expected = 1 - cross_val_score(peer, x, y, cv=KFold(4, shuffle=True, random_state=0))
        assert candidate["splits"] == pytest.approx(expected)


@pytest.mark.parametrize("direct", [0, 10**6])
def test_components_are_those_of_scikit_learn_and_stop_where_the_variance_does(direct, monkeypatch):
    monkeypatch.setattr(components, "DIRECT_VALUES", direct)
    data = tangled(0, False)
    _, training = prepared_for(data, "standard", 0, SILENT)
    found, peer = components.learn_components(training.x, 99, SILENT), PCA(8).fit(training.x)
    assert found.transform(training.x) == pytest.approx(peer.transform(training.x), abs=1e-9)
    assert found.variances == pytest.approx(peer.explained_variance_)
    assert found.shares() == pytest.approx(peer.explained_variance_ratio_)
