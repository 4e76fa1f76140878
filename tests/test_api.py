import json
import subprocess
import sys
from datetime import date, timedelta
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csr_matrix
from scipy.stats import ttest_rel
from sklearn.datasets import load_diabetes, load_iris
from sklearn.linear_model import Ridge
from sklearn.model_selection import GridSearchCV, KFold, cross_val_score
from sklearn.neighbors import KNeighborsClassifier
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
        (np.arange(12.0) ** 0.5, {"models": {"jungle": {}}}, "no model 'jungle'"),
        (np.arange(12.0) ** 0.5, {"criteria": ["luck"]}, "not a criterion"),
    ],
)
def test_bad_input_names_its_cause(y, options, words):
    with pytest.raises(mdlgui.InputError, match=words):
        mdlgui.select(np.arange(12.0), y, **options)


def test_importing_loads_neither_qt_nor_scipy():
    code = "import sys, mdlgui.cli; print([m for m in ('PySide6', 'pyqtgraph', 'scipy') if m in sys.modules])"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout.strip() == "[]"


RANDOM = np.random.default_rng(0)
X = RANDOM.normal(size=(30, 2))
Y = X[:, 0] + RANDOM.normal(size=30)


def ridge(x=X, y=Y, **options):
    return mdlgui.select(x, y, **{"models": {"linear": {"l2": 2}}, "criteria": "cv", "cv": 3} | options)


def validation(selection):
    return selection.to_dict()["candidates"][0]["validation"]


@pytest.mark.parametrize("labels", [[10, 2, 1], [False, True], [2.0, -1.0], ["10", "2", "1"]])
def test_classes_are_predicted_as_they_were_given_and_a_number_of_folds_is_scikit_learns(labels):
    y = (labels * 15)[:30]
    found = mdlgui.select(X, y, models={"knn": {"k": 4}}, cv=np.int64(3), shuffle=False, scale="none")
    peer = KNeighborsClassifier(4).fit(X, y)
    assert found.predict(X).tolist() == peer.predict(X).tolist()
    assert found.predict(X).dtype.kind == peer.predict(X).dtype.kind
    assert validation(found) == pytest.approx(1 - cross_val_score(peer, X, y, cv=3).mean())


DAYS = np.arange(30) ** 2
GAPPED = np.where(DAYS == 4, np.nan, DAYS)


@pytest.mark.parametrize(
    ("given", "meant"),
    [
        (X.astype(str), X),
        ([[Decimal(str(value)) for value in row] for row in X], X),
        (csr_matrix(X), X),
        ({"a": X[:, 0], "b": list(X[:, 1])}, X),
        (pd.get_dummies(DAYS % 3), np.eye(2)[DAYS % 3]),
        (pd.Series(DAYS % 5, dtype="category"), [f"level {day % 5}" for day in DAYS]),
        (["?" if day == 4 else str(day) for day in DAYS], GAPPED),
        (np.ma.masked_equal(DAYS, 4), GAPPED),
        (pd.Series(pd.to_timedelta(GAPPED, "D")), GAPPED),
        (pd.Series(pd.to_datetime(GAPPED, unit="D", utc=True)), GAPPED),
        ([date(2020, 1, 1) + timedelta(int(day)) for day in DAYS], DAYS),
    ],
)
def test_inputs_mean_the_same_in_any_container(given, meant):
    assert validation(ridge(given)) == pytest.approx(validation(ridge(meant)), rel=1e-9)


def test_text_among_numbers():
    assert validation(ridge(y=Y.astype(str), models=None)) == validation(ridge(models=None))
    assert "such as 'many'" in ridge(["many", *DAYS[1:]]).to_dict()["warnings"][0]


def test_columns_without_names_are_matched_by_position():
    frame = pd.DataFrame(X, columns=["b", "a"])
    expected = make_pipeline(StandardScaler(), Ridge(2)).fit(X, Y).predict(X)
    for training, new in ((frame, X), (X, frame), (frame, frame[["a", "b"]])):
        found = ridge(training, test=(new, Y))
        np.testing.assert_allclose(found.predict(new), expected)
        assert found.to_dict()["selected"]["test"]["error"] == pytest.approx(np.mean((expected - Y) ** 2))
    with pytest.raises(mdlgui.InputError, match="4 columns, but the training rows had 2"):
        ridge().predict(np.c_[X, X])


def test_options_take_numpy_values_and_text():
    grid = {"l2": np.array(2), "penalise_intercept": np.False_}
    found = ridge(models={"linear": grid}, cv=3.0, seed=np.int8(0), features="x1, x2", criteria="cv, AIC")
    assert validation(found) == validation(ridge())
    assert ridge(ignore="x1").to_dict()["features"] == ["x2"]


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"y": None}, "y is missing"),
        ({"x": X + 1j}, "complex"),
        ({"x": pd.DataFrame(index=range(30))}, "at least one column"),
        ({"seed": None}, "seed must be a whole number"),
        ({"repeats": 1.5}, "whole number"),
        ({"shuffle": "no"}, "True or False"),
        ({"cv": Ridge()}, "number of folds"),
        ({"models": Ridge()}, "name each model"),
        ({"models": {"tree": [1, 2]}}, "name each model"),
        ({"test": X}, "pair"),
        ({"test": (X, Y), "test_share": 0.2}, "not both"),
        ({"prior": 1}, "two numbers"),
    ],
)
def test_arguments_of_the_wrong_kind_are_refused(options, words):
    with pytest.raises(mdlgui.InputError, match=words):
        ridge(**options)


def test_a_comparison_does_not_depend_on_the_targets_unit():
    small, large = (ridge(y=Y * unit, models=["linear", "knn"]).to_dict() for unit in (1, 1e90))
    expected = ttest_rel(*(candidate["splits"] for candidate in small["candidates"])).pvalue
    assert large["comparisons"][0]["p"] == pytest.approx(expected)


def test_the_public_names_are_listed_and_no_others_are_offered():
    assert all(getattr(mdlgui, name) and name in dir(mdlgui) for name in mdlgui.__all__)
    assert not hasattr(mdlgui, "evaluate")
