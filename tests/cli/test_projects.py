"""`select` with projects and outputs, and `predict`."""

import csv
import json
from pathlib import Path

import numpy as np
import pytest
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.model_selection import KFold, cross_val_predict

from mdlgui.cli import main, select

RANDOM = np.random.default_rng(0)
X = RANDOM.normal(size=(40, 2)).round(3)
T = (X @ [2, -1] + RANDOM.normal(size=40)).round(3)
LABELS = np.where(T > 0, "=1+1", "<LOD")
NUMBERS = "data.csv --target t --features a,b --model linear --cv kfold:4"
CLASSES = "data.csv --target label --features a,b --model logistic l2=1 --scale none"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rooms = ["01", "02", "x", "wing"] * 10
    rows = [",".join(map(str, row)) for row in zip(*X.T, rooms, T, LABELS, strict=True)]
    Path("data.csv").write_text("\n".join(["a,b,room,t,label", *rows]))


@pytest.fixture
def mdlgui(capsys):
    def run(words, status=0):
        assert main(words.split()) == status
        out, err = capsys.readouterr()
        return json.loads(out) if "--json" in words and not status else err or out

    return run


def columns(name):
    with open(name, encoding="utf-8", newline="") as file:
        return {title: cells for title, *cells in zip(*csv.reader(file), strict=True)}


def forbid_runs(monkeypatch):
    monkeypatch.setattr(select, "evaluate", lambda *_: pytest.fail("it was run"))


def test_save_delete_the_data_and_reopen(mdlgui, monkeypatch):
    first = mdlgui(f"select {NUMBERS} --json --save p.mdlproj")
    changed = mdlgui(f"select {NUMBERS} --json --cv loo --seed 3")
    other = mdlgui("select data.csv --target label --features a,b --cv kfold:4 --criteria cv --json")
    Path("data.csv").unlink()
    assert mdlgui("select p.mdlproj --json --cv loo --seed 3") == changed
    assert mdlgui("select p.mdlproj --json --target label --criteria cv") == other
    assert "already read" in mdlgui("select p.mdlproj --separator ;", 2)
    assert "would overwrite" in mdlgui("select p.mdlproj --cv loo --save p.mdlproj", 2)
    forbid_runs(monkeypatch)
    assert mdlgui("select p.mdlproj --json --script s.py --save q.mdlproj") == first
    assert mdlgui("select q.mdlproj --json") == first
    assert np.array(columns("s.script-data.csv")["t"], float).tolist() == T.tolist()


def test_generated_data_in_a_project_can_be_drawn_again(mdlgui):
    mdlgui("select builtin:sine --noise 0.1 --criteria cv --save p.mdlproj")
    direct = mdlgui("select builtin:sine --noise 0.1 --rows 50 --criteria cv --json")
    assert mdlgui("select p.mdlproj --rows 50 --json") == direct


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("--save nowhere/p.mdlproj", "folder does not exist"),
        ("--save p.zip", "ends in .mdlproj"),
        ("--held-out ./data.csv", "would overwrite the input"),
        ("--test s.script-test.csv --script s.py", "would overwrite the input"),
        ("--held-out h.csv --cv none", "No row is held out"),
    ],
)
def test_bad_outputs_are_refused_before_the_run(mdlgui, monkeypatch, options, words):
    forbid_runs(monkeypatch)
    assert words in mdlgui(f"select {NUMBERS} {options}", 2)
    assert [path.name for path in Path().iterdir()] == ["data.csv"]


def test_held_out_predictions_and_folds_are_scikit_learns(mdlgui):
    mdlgui(f"select {NUMBERS} --held-out h.csv")
    found, folds = columns("h.csv"), KFold(4, shuffle=True, random_state=0)
    assert list(found) == ["row", "fold", "actual", "prediction"]
    assert found["row"] == [str(row + 1) for row in range(40)]
    expected = cross_val_predict(LinearRegression(), X, T, cv=folds)
    assert np.array(found["prediction"], float) == pytest.approx(expected)
    for number, (_, held) in enumerate(folds.split(X), 1):
        assert {found["fold"][row] for row in held} == {str(number)}
    mdlgui(f"select {NUMBERS} --repeats 2 --held-out h.csv")
    assert columns("h.csv")["repeat"] == ["1", "2"] * 40


def test_predictions_match_columns_by_name_and_keep_rows_with_gaps(mdlgui):
    mdlgui(f"select {CLASSES} --save p.mdlproj")
    Path("new.csv").write_text("extra;B;a\nu;0,5;1,5\nv;;-2\nw;1;-1\n")
    assert "1 row was predicted with a missing value" in mdlgui("predict p.mdlproj new.csv -o out.csv")
    found, new = columns("out.csv"), [[1.5, 0.5], [-2, X[:, 1].mean()], [-1, 1]]
    expected = LogisticRegression(tol=1e-10).fit(X, LABELS).predict_proba(new)
    shares = np.array([found["p(<LOD)"], found["p(=1+1)"]], float).T
    assert shares == pytest.approx(expected, rel=1e-4)
    assert found["prediction"] == ["'=1+1", "<LOD", "<LOD"]
    assert found["note"] == ["", "missing value: b", ""]


def test_rows_that_cannot_be_read_are_reported(mdlgui):
    mdlgui(f"select {NUMBERS} --save p.mdlproj")
    Path("new.csv").write_text("a,b\n1,2\n,\n3\n4,5\n6,7\n")
    said = mdlgui("predict p.mdlproj new.csv -o out.csv")
    assert "1 blank row" in said
    written = columns("out.csv")
    (unread,) = [at for at, note in enumerate(written["note"]) if note.startswith("not read")]
    assert written["prediction"][unread] == ""


def test_categories_of_new_rows_mean_what_they_meant(mdlgui):
    mdlgui("select data.csv --target t --features room,a --model linear --save p.mdlproj")
    mdlgui("predict p.mdlproj data.csv -o all.csv")
    Path("new.csv").write_text(f"room,a\n01,{X[0, 0]}\n02,{X[1, 0]}\n07,0\n")
    assert "unseen" in mdlgui("predict p.mdlproj new.csv -o out.csv")
    found, expected = (np.array(columns(name)["prediction"][:2], float) for name in ("out.csv", "all.csv"))
    assert found == pytest.approx(expected)
    assert columns("out.csv")["note"] == ["", "", "category unseen in training: room"]


def test_predict_refuses_what_it_cannot_do(mdlgui):
    mdlgui(f"select {NUMBERS} --save p.mdlproj")
    Path("new.csv").write_text("a,c\n1,2\n3,4\n")
    assert "lacks the input column b" in mdlgui("predict p.mdlproj new.csv -o out.csv", 2)
    assert "not an MDL Lab project" in mdlgui("predict data.csv new.csv -o out.csv", 2)
    for source in ("new.csv", "p.mdlproj", "data.csv"):
        assert "would overwrite" in mdlgui(f"predict p.mdlproj new.csv -o {source}", 2)
    assert not Path("out.csv").exists()


def test_new_rows_without_names_may_leave_out_the_target(mdlgui):
    np.savetxt("bare.csv", np.c_[T, X], delimiter=",")
    mdlgui("select bare.csv --target 1 --features 2 --model linear --save p.mdlproj")
    for new in (np.c_[T, X], X, X[:, :1]):
        np.savetxt("new.csv", new, delimiter=",")
        mdlgui("predict p.mdlproj new.csv -o out.csv")
        found = np.array(columns("out.csv")["prediction"], float)
        assert found == pytest.approx(np.polyval(np.polyfit(X[:, 0], T, 1), X[:, 0]))
    np.savetxt("new.csv", np.c_[X, X], delimiter=",")
    assert "4 columns with no names" in mdlgui("predict p.mdlproj new.csv -o out.csv", 2)
