"""Dates, texts, codes, formulas, filters and orders, from a file to the script and the submission."""

import csv
import io
import json
import runpy
from contextlib import redirect_stdout
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LinearRegression
from sklearn.naive_bayes import GaussianNB, MultinomialNB

import mdlgui
from mdlgui.cli import main
from mdlgui.engine.experiment import DataRef, Experiment, ModelGrid, ReadOptions
from mdlgui.engine.fitting.pipeline import fit_grid
from mdlgui.engine.models import FAMILIES
from mdlgui.engine.run.evaluate import evaluate
from mdlgui.engine.run.study import prepare
from mdlgui.engine.steps.expansions import words
from mdlgui.files.code_file import write_code
from mdlgui.files.sources import load_table

ROWS = 150
PREPARED = [
    "--column",
    "big = Area / 2 > 40",
    "--column",
    "rank = grade * big",
    "--levels",
    "grade=low,mid,high",
]


def houses():
    random = np.random.default_rng(0)
    days = pd.Timestamp("2023-01-01") + pd.to_timedelta(random.integers(0, 24 * 90, ROWS), "h")
    nice, grade, area = random.random(ROWS) < 0.5, random.integers(0, 3, ROWS), random.integers(40, 160, ROWS)
    fillers = ["flat", "with", "view", "near", "park", "shop", "big", "old", "Ölofen", "£"]
    frame = {
        "Id": np.arange(ROWS) + 1,
        "sold": days.strftime("%Y%m%dT%H%M%S"),
        "note": [" ".join(["Lovely" if one else "damp", *random.choice(fillers, 4)]) for one in nice],
        "town": [f"T{row % 3 if row % 2 else row}" if row % 5 else f"U{row}" for row in range(ROWS)],
        "zip_code": random.choice([1100, 4000, 8000, 9500], ROWS),
        "grade": np.array(["low", "mid", "high"])[grade],
        "Area": [f"{size} m2" for size in area],
    }
    price = 2 * area + 50 * nice + 40 * (days.day_of_week == 5) + 10 * grade + random.normal(0, 1, ROWS)
    return pd.DataFrame(frame | {"price": np.round(price, 1)})


@pytest.fixture
def path(tmp_path):
    houses().to_csv(tmp_path / "houses.csv", index=False)
    return tmp_path / "houses.csv"


def run(*arguments):
    with redirect_stdout(io.StringIO()) as out:
        assert main(list(map(str, arguments))) == 0
    return out.getvalue()


def study_of(path, **choices):
    return prepare(Experiment(DataRef(str(path)), **choices), load_table(DataRef(str(path))))


def lines_of(path):
    return list(csv.DictReader(io.StringIO(path.read_text("utf-8"))))


EVERY = ["--features", "sold,note,town,zip_code,grade,Area"]


def test_auto_uses_every_column_and_a_named_model_keeps_its_inputs(path):
    auto = study_of(path, models=(ModelGrid("auto"),))
    forms = {item.name: item.form or bool(item.levels) for item in auto.data.inputs}
    assert forms == {
        "sold": "date",
        "note": "text",
        "town": "pooled",
        "zip_code": True,
        "grade": True,
        "Area": False,
    }
    assert auto.unused == {"Id": "is an identifier"}
    assert "'zip_code' is used as a category, not as a quantity." in [note.message for note in auto.warnings]
    named = study_of(path, models=(ModelGrid("linear"),))
    assert [(item.name, bool(item.levels)) for item in named.data.inputs] == [
        ("zip_code", False),
        ("grade", True),
    ]
    assert set(named.unused) == {"Id", "sold", "note", "town", "Area"}
    again = prepare(named.experiment, load_table(named.experiment.data))
    assert again.data.inputs == named.data.inputs
    stored = study_of(path, models=(ModelGrid("auto"),), declined=("every-column",))
    assert stored.data.inputs == named.data.inputs


@pytest.mark.parametrize(
    "options",
    [
        "--model linear l2=1 --model linear l2=9 reach=0 --model forest trees=3",
        "--target price>250 --model naive-bayes --model logistic l2=1 --score log-loss",
    ],
)
def test_the_script_has_the_same_scores_and_says_how_the_data_was_prepared(path, tmp_path, options):
    frame = houses()
    frame.loc[::11, ["sold", "note", "town", "Area"]] = None
    frame.to_csv(path, index=False)
    script, more = (
        tmp_path / "s.py",
        ["--where", "Id != 3", "--mark-gaps", "Area,town,sold", "--cv", "kfold:3"],
    )
    features = [EVERY[0], EVERY[1] + ",rank"]
    found = run(
        "select",
        path,
        *features,
        *PREPARED,
        *more,
        *options.split(),
        "--json",
        "--criteria",
        "cv",
        "--script",
        script,
    )
    with redirect_stdout(io.StringIO()) as out:
        runpy.run_path(str(script))
    theirs = [float(line.rsplit(": ", 1)[1]) for line in out.getvalue().splitlines()[1:-1]]
    ours = [candidate["validation"] for candidate in json.loads(found)["candidates"]]
    assert theirs[:2] == pytest.approx(ours[:2], rel=1e-5) and theirs == pytest.approx(ours, rel=0.3)
    assert "rank = grade * big" in script.read_text("utf-8") and "filter Id != 3" in script.read_text("utf-8")


def test_new_rows_get_the_formulas_but_not_the_filter_and_make_a_submission(path, tmp_path, monkeypatch):
    frame, project = houses(), tmp_path / "p.mdlproj"
    frame[:120].to_csv(path, index=False)
    new = frame[120:].drop(columns="price")
    new.loc[120, "Area"] = "900 m2"
    new.to_csv(tmp_path / "test.csv", index=False)
    features = ["--features", "sold,note,grade,Area,rank", "--where", "Area < 150"]
    run(
        "select",
        path,
        *features,
        *PREPARED,
        "--model",
        "linear",
        "l2=0.01",
        "--criteria",
        "cv",
        "--save",
        project,
    )
    monkeypatch.chdir(tmp_path)
    run("predict", project, "test.csv", "--submission")
    lines = lines_of(tmp_path / "test-submission.csv")
    assert list(lines[0]) == ["Id", "price"] and [line["Id"] for line in lines] == list(
        map(str, range(121, 151))
    )
    np.testing.assert_allclose([float(line["price"]) for line in lines[1:]], frame.price[121:], atol=6)
    assert "1 row was predicted with a value far outside" in run("predict", project, "test.csv")
    notes = [line["note"] for line in lines_of(tmp_path / "test-predictions.csv")]
    assert notes[0] == "value far outside the training range: Area" and not any(
        "far" in note for note in notes[1:]
    )


def test_a_code_carries_the_preparation(path, tmp_path):
    features = [EVERY[0], EVERY[1] + ",rank"]
    code, out = tmp_path / "c.mdlcode", tmp_path / "out.csv"
    run(
        "encode", path, *features, *PREPARED, "--model", "linear", "l2=1", "--code", "prequential", "-o", code
    )
    houses().drop(columns="price").to_csv(path, index=False)
    run("decode", code, path, "-o", out)
    assert [float(line["price"]) for line in lines_of(out)] == houses().price.tolist()


def test_python_prepares_as_pandas_would():
    frame = houses()
    found = mdlgui.select(
        frame,
        target="log price",
        columns={"log price": "log(price)", "root": "sqrt(Area)"},
        levels={"grade": ["low", "mid", "high"]},
        where="zip_code > 2000",
        features=["grade", "root"],
        models="linear",
        criteria="cv",
    )
    x = np.c_[frame.grade.map({"low": 0, "mid": 1, "high": 2}), frame.Area.str[:-3].astype(float) ** 0.5]
    kept = frame.zip_code > 2000
    expected = LinearRegression().fit(x[kept], np.log(frame.price[kept])).predict(x[:2])
    np.testing.assert_allclose(found.predict(frame[:2].drop(columns="price")), expected)


def test_naive_bayes_is_multinomial_on_words_and_a_table_of_messages_is_not_refused():
    frame = houses()
    texts, y = frame.note, (frame.price > 250).to_numpy()
    found = mdlgui.select(
        {"note": texts[:100]}, y[:100], features="note", models="naive-bayes", criteria="cv"
    )
    counter = CountVectorizer(binary=True, token_pattern=r"\w+|£").fit(texts[:100])
    bags, lengths = counter.transform(texts), np.log1p(texts.str.len().to_numpy(float))[:, None]
    logs = MultinomialNB().fit(bags[:100], y[:100]).predict_log_proba(bags[100:])
    logs += GaussianNB().fit(lengths[:100], y[:100]).predict_log_proba(lengths[100:])
    odds = np.exp(logs) / np.bincount(y[:100])
    np.testing.assert_allclose(
        found.predict_proba({"note": texts[100:]}), odds / odds.sum(axis=1)[:, None], atol=1e-6
    )


def test_words_and_levels_are_learned_from_the_training_rows_alone(path):
    study = study_of(path, features=("note", "town"), models=(ModelGrid.of("linear", l2="1"),))
    train = study.data.take(np.flatnonzero(houses().note.str.startswith("damp") & (houses().town != "T1")))
    (fit,) = fit_grid(FAMILIES["linear"], study.job([0]).grid, train, "standard")
    names = set(fit.columns.names)
    assert {"note has 'damp'", "town = T2", "town = (other)"} <= names
    assert not {"note has 'lovely'", "town = T1"} & names


def test_a_long_table_gets_fewer_words():
    assert all(rows * words.word_limits(rows, 1)[1] <= words.MOST_CELLS for rows in (10**3, 10**5, 10**6))


def test_a_code_from_before_units_were_read_still_decodes(path, tmp_path):
    ref = DataRef(str(path), ReadOptions(words_as_written=True))
    chosen = Experiment(
        ref, features=("Area",), models=(ModelGrid.of("linear", l2="1"),), declined=("every-column",)
    )
    results = evaluate(prepare(replace(chosen, criteria=("cv",)), load_table(ref)))
    assert results.data.inputs[0].levels
    write_code(tmp_path / "c.mdlcode", results, 0)
    run("decode", tmp_path / "c.mdlcode", path, "-o", tmp_path / "out.csv")
    assert [float(line["price"]) for line in lines_of(tmp_path / "out.csv")] == houses().price.tolist()
