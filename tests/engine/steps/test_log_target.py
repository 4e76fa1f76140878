import json
import re
import subprocess
import sys

import numpy as np
import pytest
from scipy import stats
from sklearn.compose import TransformedTargetRegressor
from sklearn.ensemble import RandomForestRegressor
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import KFold, LeaveOneOut, TimeSeriesSplit, cross_val_score

import mdlgui
from mdlgui.cli import main

RANDOM = np.random.default_rng(0)
X = RANDOM.uniform(0, 3, (120, 2)).round(2)
Y = np.exp(3 + X @ [1, 0.5] + RANDOM.normal(0, 0.2, 120)).round(1)
BOTH = {"linear": {"log_target": [False, True]}}


def logged(model):
    return TransformedTargetRegressor(model, func=np.log, inverse_func=np.exp)


@pytest.fixture
def prices(tmp_path):
    np.savetxt(path := tmp_path / "prices.csv", np.c_[X, Y], "%g", ",", header="a,b,price", comments="")
    return str(path)


@pytest.mark.parametrize(
    ("cv", "splitter"),
    [
        ("kfold:5", KFold(5, shuffle=True, random_state=0)),
        ("loo", LeaveOneOut()),
        ("forward:3", TimeSeriesSplit(3)),
    ],
)
def test_scores_and_predictions_are_scikit_learns_in_the_files_units(cv, splitter):
    found = mdlgui.select(X, Y, models=BOTH, cv=cv, criteria="cv")
    models = LinearRegression(), logged(LinearRegression())
    expected = [
        -cross_val_score(m, X, Y, cv=splitter, scoring="neg_mean_squared_error").mean() for m in models
    ]
    assert found.table()["validation"] == pytest.approx(expected)
    assert found.best_params["log_target"] == "yes" and "with a log target" in str(found)
    np.testing.assert_allclose(found.predict(X), models[1].fit(X, Y).predict(X))


def test_the_likelihood_is_the_log_normal_one_and_the_coefficients_say_their_scale():
    found = mdlgui.select(X, Y, models=BOTH).to_dict()
    line = LinearRegression().fit(X, np.log(Y))
    noise = np.std(np.log(Y) - line.predict(X))
    log_likelihood = stats.lognorm(noise, scale=np.exp(line.predict(X))).logpdf(Y).sum()
    assert found["candidates"][1]["aic"] == pytest.approx(2 * 3 - 2 * log_likelihood)
    assert found["selected"]["modelled"] == "ln(y)"
    assert found["selected"]["coefficients"] == pytest.approx([line.intercept_, *line.coef_])
    assert "log target has no two-part code" in found["candidates"][1]["unavailable"]["mdl"]


@pytest.mark.parametrize("skewed", [True, False])
@pytest.mark.parametrize("unit", [1, 1000])
def test_the_criteria_find_the_right_scale_in_any_unit(skewed, unit):
    y = Y if skewed else (3 + X @ [20, 10] + np.random.default_rng(1).normal(0, 1, 120)).round(1)
    found = mdlgui.select(X, y * unit, models=BOTH, criteria=["bic", "evidence", "prequential"]).to_dict()
    assert {found["choice"][name] for name in ("bic", "evidence", "prequential")} == {int(skewed)}


def test_the_out_of_bag_score_is_in_the_files_units():
    found = mdlgui.select(X, Y, models={"forest": {"log_target": True, "trees": 30}}, cv="none", scale="none")
    forest = RandomForestRegressor(30, oob_score=True, random_state=0).fit(X, np.log(Y))
    assert found.table()["out_of_bag"] == pytest.approx(
        [np.mean(np.square(np.exp(forest.oob_prediction_) - Y))]
    )


@pytest.mark.parametrize("model", ["linear", "knn"])
def test_its_prequential_code_decodes_and_is_as_long_as_it_says(prices, tmp_path, capsys, model):
    code, back = tmp_path / "a.mdlcode", tmp_path / "back.csv"
    options = ["--model", model, "log_target=yes", "--code", "prequential", "--json"]
    assert main(["encode", prices, "-o", str(code), *options]) == 0
    said = json.loads(capsys.readouterr().out)
    assert 8 * (said["file_bytes"] - 16) == pytest.approx(said["bits"], abs=70)
    assert said["bits"] < said["no_model_bits"]
    assert main(["decode", str(code), prices, "-o", str(back)]) == 0
    np.testing.assert_array_equal(np.loadtxt(back, skiprows=1), Y)


def test_the_script_prints_the_same_score(prices, tmp_path, capsys):
    script = tmp_path / "again.py"
    assert (
        main(["select", prices, "--model", "knn", "log_target=yes", "--script", str(script), "--json"]) == 0
    )
    score = json.loads(capsys.readouterr().out)["candidates"][0]["validation"]
    printed = subprocess.run([sys.executable, script], capture_output=True, text=True, check=True).stdout
    assert any(float(number) == pytest.approx(score, rel=1e-5) for number in re.findall(r"\d+\.\d+", printed))


def test_a_target_that_is_not_above_zero_is_refused_with_its_row():
    with pytest.raises(ValueError, match="must be above zero, but 'y' is 0 in row 5"):
        mdlgui.select(X, np.where(np.arange(120) == 4, 0, Y), models=BOTH)
    with pytest.raises(ValueError, match="has classes"):
        mdlgui.select(X, Y > 100, models={"knn": {"log_target": True}})


def test_among_several_grids_a_label_names_the_log_target_where_it_is_used():
    x = np.arange(1.0, 31)
    models = [
        ("linear", {"l2": 1}),
        ("linear", {"l2": 1, "log_target": "yes"}),
        ("tree", {"log_target": "yes"}),
    ]
    results = mdlgui.select(x, np.exp(x / 10), models=models, cv=3, criteria="cv")._results
    labels = [results.label(index) for index in range(3)]
    assert labels == ["Linear", "Linear (log target yes)", "Decision tree (log target yes)"]
