import json
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_diabetes, load_iris
from sklearn.linear_model import Ridge
from sklearn.model_selection import GridSearchCV, KFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import mdlgui


def test_a_selection_is_grid_searchs():
    x, y = load_diabetes(return_X_y=True, scaled=False)
    penalties = [0.1, 3, 30, 300, 3000]
    ours = mdlgui.select(x, y, models={"linear": {"l2": penalties}}, cv="kfold:7", seed=4)
    theirs = GridSearchCV(
        make_pipeline(StandardScaler(), Ridge()),
        {"ridge__alpha": penalties},
        cv=KFold(7, shuffle=True, random_state=4),
        scoring="neg_mean_squared_error",
        return_train_score=True,
    ).fit(x, y)
    found, table = ours.to_dict(), theirs.cv_results_
    validation, error = -table["mean_test_score"], table["std_test_score"] / np.sqrt(6)

    for key, expected in (
        ("validation", validation),
        ("train", -table["mean_train_score"]),
        ("standard_error", error),
    ):
        np.testing.assert_allclose([c[key] for c in found["candidates"]], expected, rtol=1e-9)
    best = theirs.best_index_
    assert found["choice"]["cv"] == found["selected"]["index"] == best
    assert found["choice"]["one_se"] == np.flatnonzero(validation <= validation[best] + error[best]).max()
    np.testing.assert_allclose(ours.predict(x[:5]), theirs.predict(x[:5]), rtol=1e-9)
    weights = np.array(found["selected"]["coefficients"])
    np.testing.assert_allclose(weights[0] + x[:5] @ weights[1:], theirs.predict(x[:5]), rtol=1e-9)
    assert json.loads(json.dumps(found, allow_nan=False)) == found


def test_a_data_frame_with_named_classes():
    iris = load_iris(as_frame=True)
    names = pd.Series(iris.target_names[iris.target], name="species")
    found = mdlgui.select(iris.data, names, models={"knn": {"k": range(1, 4)}}, criteria=["cv"])
    selected = found.to_dict()["selected"]

    assert selected["classes"] == ["setosa", "versicolor", "virginica"]
    assert np.sum(selected["confusion"], axis=1).tolist() == [50, 50, 50]
    assert found.predict(iris.data.iloc[:2, ::-1]).tolist() == ["setosa", "setosa"]


def test_exact_ties_go_to_the_simpler_model():
    x = np.linspace(0, 1, 25)
    found = mdlgui.select(x, 1 + x - 3 * x**2, models={"polynomial": {"degree": [6, 4, 2, 1]}}).to_dict()
    assert found["candidates"][found["choice"]["cv"]]["params"]["degree"] == 2


def test_the_test_set_never_influences_a_choice():
    x, y = load_diabetes(return_X_y=True)
    runs = [
        mdlgui.select(x[:300], y[:300], test=(x[300:] * factor, y[300:] * factor)).to_dict()
        for factor in (1, -50)
    ]
    assert runs[0]["choice"] == runs[1]["choice"]
    assert runs[0]["selected"]["coefficients"] == runs[1]["selected"]["coefficients"]
    assert runs[0]["selected"]["test"]["error"] < runs[1]["selected"]["test"]["error"]


@pytest.mark.parametrize(
    ("y", "options", "words"),
    [
        (np.ones(12), {}, "nothing to predict"),
        (["a"] * 12, {}, "one class only"),
        (np.arange(11.0), {}, "one value for each"),
        (np.arange(12.0) ** 0.5, {"models": {"polynomial": {"degree": 15}}}, "weights"),
        (np.arange(12.0) ** 0.5, {"models": {"forest": {}}}, "no model 'forest'"),
        (np.arange(12.0) ** 0.5, {"criteria": ["luck"]}, "not a criterion"),
    ],
)
def test_bad_input_names_its_cause(y, options, words):
    with pytest.raises(mdlgui.InputError, match=words):
        mdlgui.select(np.arange(12.0), y, **options)


def test_importing_loads_neither_qt_nor_scipy():
    code = "import sys, mdlgui.cli; print([m for m in ('PySide6', 'pyqtgraph', 'scipy') if m in sys.modules])"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout.strip() == "[]"
