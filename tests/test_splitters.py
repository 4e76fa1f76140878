"""scikit-learn's splitters as `cv`, against cross_val_score with the same splitter."""

import json
import runpy

import numpy as np
import pandas as pd
import pytest
from sklearn import model_selection as splitting
from sklearn.linear_model import Ridge, RidgeClassifier
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsRegressor

import mdlgui
from mdlgui.cli import main

RANDOM = np.random.default_rng(0)
X = RANDOM.normal(size=(36, 2))
T = X @ [1, 2] + RANDOM.normal(size=36)
GROUPS = np.array(list("dcbaef")).repeat(6)
PLAIN = {"scale": "none", "criteria": "cv"}
RIDGE = {"linear": {"l2": 2}}
SPLITTERS = [
    splitting.KFold(3),
    splitting.RepeatedKFold(n_splits=3, n_repeats=2, random_state=5),
    splitting.ShuffleSplit(3, test_size=0.3, random_state=1),
    splitting.ShuffleSplit(3, test_size=0.3, train_size=0.4, random_state=1),
    splitting.TimeSeriesSplit(3, gap=2, max_train_size=12),
    splitting.PredefinedSplit(np.arange(36) % 3 - 1),
    splitting.GroupKFold(3),
    splitting.LeaveOneOut(),
    [(np.arange(20).repeat(2), np.arange(36) >= 25), (range(10, 36), [3, 1, 2])],
]


@pytest.mark.parametrize("cv", SPLITTERS, ids=lambda cv: type(cv).__name__)
def test_every_split_scores_as_in_scikit_learn(cv):
    groups = GROUPS if isinstance(cv, splitting.GroupKFold) else None
    for y, scoring, rivals in (
        (
            T,
            "neg_mean_squared_error",
            [("linear", {"l2": 2}, Ridge(2)), ("knn", {"k": 3}, KNeighborsRegressor(3))],
        ),
        (
            T > 0,
            "accuracy",
            [("least-squares", {"l2": 2}, RidgeClassifier(2)), ("naive-bayes", {}, GaussianNB())],
        ),
    ):
        models, score = [rival[:2] for rival in rivals], "accuracy" if scoring == "accuracy" else "mse"
        found = mdlgui.select(X, y, models=models, cv=cv, groups=groups, score=score, **PLAIN).to_dict()
        for ours, (_, _, model) in zip(found["candidates"], rivals, strict=True):
            theirs = splitting.cross_val_score(model, X, y, cv=cv, groups=groups, scoring=scoring)
            assert ours["splits"] == pytest.approx(np.abs(theirs))


def test_repeated_folds_get_the_standard_error_of_our_own():
    given = mdlgui.select(X, T, models=RIDGE, cv=SPLITTERS[1], **PLAIN).table()
    own = mdlgui.select(X, T, models=RIDGE, cv="kfold:3", repeats=2, seed=5, **PLAIN).table()
    assert given["standard_error"] == pytest.approx(own["standard_error"])


def test_rows_that_the_run_leaves_out_drop_from_the_splits():
    y = np.where(np.arange(36) % 7 == 0, np.nan, T)
    cv = splitting.KFold(3, shuffle=True, random_state=0)
    kept = [[part[part % 7 > 0] for part in split] for split in cv.split(X)]
    theirs = splitting.cross_val_score(Ridge(2), X, T, cv=kept, scoring="neg_mean_squared_error")
    assert mdlgui.select(X, y, models=RIDGE, cv=cv, **PLAIN).best_score == pytest.approx(-theirs.mean())


def test_the_splits_are_saved_rerun_and_written_into_the_script(tmp_path, capsys):
    def scores(*options):
        assert main(["select", str(tmp_path / "a.mdlproj"), "--json", *options]) == 0
        return json.loads(capsys.readouterr().out)["candidates"][0]["splits"]

    found = mdlgui.select(
        X, T, models=RIDGE, cv=splitting.ShuffleSplit(4, train_size=20, test_size=9), **PLAIN
    )
    found.save(tmp_path / "a.mdlproj")
    expected = found.to_dict()["candidates"][0]["splits"]
    assert scores("--script", str(tmp_path / "s.py")) == expected
    assert scores("--seed", "3") == expected
    assert len(scores("--cv", "kfold:2")) == 2
    assert list(runpy.run_path(str(tmp_path / "s.py"))["scores"].values()) == pytest.approx(
        [found.best_score]
    )


@pytest.mark.filterwarnings("ignore:The groups parameter is ignored")
@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"cv": splitting.KFold}, r"such as KFold\(5\)"),
        ({"cv": splitting.KFold(40)}, "KFold cannot split"),
        ({"cv": splitting.GroupKFold(3)}, "groups"),
        ({"cv": splitting.KFold(4), "groups": GROUPS}, "one group on both sides"),
        ({"cv": splitting.KFold(4), "nested": 2}, "nested"),
        ({"cv": []}, "no splits"),
        ({"cv": [([0, 1], [1, 2])]}, "rows that it trains on"),
        ({"cv": [([0, 1], [36])]}, "from 0 to 35"),
        ({"cv": [3, 5]}, "must be a pair"),
        ({"cv": "given"}, "no given splits"),
    ],
)
def test_splits_that_will_not_do(options, words):
    with pytest.raises(mdlgui.InputError, match=words):
        mdlgui.select(X, T, **options)


@pytest.mark.parametrize(("target", "classes"), [("t>0", ["no", "yes"]), ("t", [False, True])])
def test_a_column_or_a_comparison_stands_for_y(target, classes):
    frame = pd.DataFrame({"a": X[:, 0], "t": T if ">" in target else T > 0, "b": X[:, 1]})
    cv = splitting.StratifiedKFold(3)
    found = mdlgui.select(frame[:30], target=target, models="naive-bayes", cv=cv, test=frame[30:], **PLAIN)
    y = np.array(classes)[(T > 0).astype(int)]
    theirs = GaussianNB().fit(X[:30], y[:30])
    assert 1 - found.best_score == pytest.approx(
        splitting.cross_val_score(theirs, X[:30], y[:30], cv=cv).mean()
    )
    assert 1 - found.table()["test"][0] == pytest.approx(theirs.score(X[30:], y[30:]))
    assert found.predict(frame[["b", "a"]]).tolist() == theirs.predict(X).tolist()
