"""What `mdlgui.select` returns, against scikit-learn's GridSearchCV."""

import inspect
import json
import re
from importlib.resources import files
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_iris
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, StratifiedKFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import mdlgui
from mdlgui.cli import main
from mdlgui.engine.criteria import CRITERIA
from mdlgui.engine.fitting.shared_parameters import parameters_of
from mdlgui.engine.models import FAMILIES
from mdlgui.engine.schemes import SCHEMES
from mdlgui.engine.scores import SCORES

X, CODES = load_iris(return_X_y=True)
Y = np.array([10, 2, 7])[CODES]
PENALTIES = [0.01, 0.3, 10]
OPTIONS = {"cv": "stratified:3", "score": "log-loss", "criteria": "bic"}


@pytest.fixture(scope="module")
def found():
    return mdlgui.select(X, Y, models={"logistic": {"l2": PENALTIES}, "knn": {"k": 2}}, **OPTIONS)


def test_the_winner_and_its_probabilities_are_grid_searchs(found):
    theirs = GridSearchCV(
        make_pipeline(StandardScaler(), LogisticRegression(solver="newton-cg", tol=1e-10)),
        {"logisticregression__C": [1 / penalty for penalty in PENALTIES]},
        cv=StratifiedKFold(3, shuffle=True, random_state=0),
        scoring="neg_log_loss",
    ).fit(X, Y)
    assert (found.best_model, found.best_params["l2"]) == ("logistic", PENALTIES[theirs.best_index_])
    assert found.best_score == pytest.approx(-theirs.best_score_, rel=1e-5)
    assert found.classes.tolist() == theirs.classes_.tolist()
    assert found.predict_proba(X) == pytest.approx(theirs.predict_proba(X), abs=1e-5)

    table = pd.DataFrame(found.table())
    assert table["validation"][:3].tolist() == pytest.approx(-theirs.cv_results_["mean_test_score"], rel=1e-5)
    assert table["model"].tolist() == ["logistic"] * 3 + ["knn"]
    assert table["k"].isna().tolist() == table["bic"].notna().tolist() == [True, True, True, False]
    assert table["selected"].tolist() == [at == theirs.best_index_ for at in range(4)]


@pytest.mark.parametrize("name", [name for name, f in FAMILIES.items() if "classification" in f.tasks])
def test_the_best_parameters_fit_the_winner_again(name):
    small = {p.name: 2 for p in FAMILIES[name].parameters if p.name in ("trees", "rounds", "epochs")}
    options = {"cv": "holdout", "criteria": "cv"}
    first = mdlgui.select(X[::3], Y[::3], models={name: small}, **options)
    again = mdlgui.select(X[::3], Y[::3], models={first.best_model: first.best_params}, **options)
    assert (again.best_score, len(again.table()["model"])) == (first.best_score, 1)


def test_no_parameter_shares_a_column_with_a_score():
    parameters = {p.name for family in FAMILIES.values() for p in parameters_of(family)}
    keys = {key for criterion in CRITERIA.values() for key in criterion.json_keys}
    assert not parameters & {*keys, "model", "train", "validation", "test", "selected", "caution"}


@pytest.mark.parametrize(("y", "model"), [(X[:, 0], "linear"), (Y, "least-squares")])
def test_probabilities_are_refused_where_there_are_none(y, model):
    with pytest.raises(mdlgui.InputError, match="no probabilities"):
        mdlgui.select(X[:, 1:], y, models=model, cv="none").predict_proba(X[:, 1:])


def test_a_saved_selection_is_a_project_with_its_data_and_test_set(tmp_path, capsys):
    def printed(*options):
        assert main(["select", str(tmp_path / "a.mdlproj"), "--json", *options]) == 0
        return json.loads(capsys.readouterr().out)

    x = X[::2].copy()
    options = {"models": "naive-bayes", "test": (X[1::2], Y[1::2]), **OPTIONS}
    found, reseeded = (mdlgui.select(x, Y[::2], seed=seed, **options) for seed in (0, 1))
    x[:] = 0
    found.save(tmp_path / "a.mdlproj")
    assert printed() == json.loads(json.dumps(found.to_dict()))
    assert printed("--seed", "1") == json.loads(json.dumps(reseeded.to_dict()))
    with pytest.raises(mdlgui.InputError, match=r"a\.mdlproj"):
        found.save(str(tmp_path / "a.csv"))


def test_a_notebook_gets_a_short_table_in_which_names_stay_text():
    x = {"<script>": ["<b>", *map(str, CODES[1:])]}
    page = mdlgui.select(x, Y, models={"knn": {"k": range(1, 31)}}, cv=2, criteria="cv")._repr_html_()
    assert page.count("<tr>") == 21 and "20 of 30 candidates" in page
    assert "&lt;script&gt;" in page and not re.search("<(script|b)>", page)


def test_the_docstring_names_every_argument_and_choice():
    text = inspect.getdoc(mdlgui.select)
    headings = {name for line in text.splitlines() if line[:1].isalpha() for name in line.split(", ")}
    assert inspect.signature(mdlgui.select).parameters.keys() <= headings
    assert [name for name in (*SCHEMES, *SCORES) if not re.search(f'"{name}[":]', text)] == []
    assert files("mdlgui").joinpath("py.typed").is_file()


def test_the_readmes_example_runs_as_it_stands(capsys):
    readme = (Path(__file__).parents[1] / "README.md").read_text("utf-8")
    [example] = re.findall(r"```python\n(.*?)```", readme, re.DOTALL)
    exec(example, names := {})
    out = capsys.readouterr().out
    assert str(names["found"]) in out and names["found"].best_model in out


@pytest.mark.parametrize("names", [("died", "home", "ward"), (1, 5, 9)])
def test_classes_are_right_when_one_has_lost_all_its_rows(names):
    y = np.array([names[2], names[1]] * 30 + [names[0]] * 2)
    x = np.where(y == names[0], np.nan, (y == names[1]) + np.linspace(0, 0.1, 62))
    found = mdlgui.select(x, y, models="naive-bayes", missing="drop")
    assert found.classes.tolist() == list(names)
    assert found.classes[found.predict_proba([[1.05]]).argmax()] == names[1]
