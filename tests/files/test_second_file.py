"""A test file, or a file to predict, is read the way the training data was."""

import csv
import json
from dataclasses import replace
from datetime import date, timedelta

import numpy as np
import pandas as pd
import pytest

import mdlgui
from mdlgui.cli import main
from mdlgui.engine.data.dataset import Input, input_matrix
from mdlgui.engine.experiment import DataRef, Experiment, ReadOptions
from mdlgui.files.reading import read_pasted
from mdlgui.files.sources import load_tables

DAYS = range(0, 360, 17)
MONTH_FIRST = "x,y\n" + "".join(f"{date(2023, 1, 1) + timedelta(day):%m/%d/%Y},{day}\n" for day in DAYS)
THOUSANDS = "x;y\n" + "".join(f"{day + 1}.000,0;{day + 1}\n" for day in DAYS)
MODEL = ["--model", "linear", "--criteria", "cv", "--cv", "kfold:2"]


def categories(low, high):
    return "x,y\n" + f"{low},0\n{high},10\n" * 6


@pytest.fixture
def saved(tmp_path):
    def saved(name, content):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return str(tmp_path / name)

    return saved


@pytest.fixture
def predict(saved, tmp_path, capsys):
    """The predictions for the new rows, and what was said."""

    def predict(train, new, *options):
        project, output = str(tmp_path / "a.mdlproj"), tmp_path / "out.csv"
        assert main(["select", saved("train.csv", train), *MODEL, "--save", project, *options]) == 0
        (tmp_path / "train.csv").unlink()
        capsys.readouterr()
        assert main(["predict", project, saved("new.csv", new), "-o", str(output)]) == 0
        rows = csv.DictReader(output.read_text().splitlines())
        return [float(row["prediction"]) for row in rows], capsys.readouterr().out

    return predict


@pytest.mark.parametrize(
    ("train", "new", "expected", "said"),
    [
        (MONTH_FIRST, "x\n12/01/2023\n11/02/2023\n", [334, 305], ""),
        (MONTH_FIRST, "x\n2023-12-01\n", [334], ""),
        (MONTH_FIRST, "x\n13/01/2023\n01/02/2023\n", [12, 31], "cannot have the month first"),
        (MONTH_FIRST, "X\n1 Dec 2023\n", [334], ""),
        (MONTH_FIRST, "x\n45261\n", [334], "a spreadsheet's dates"),
        ("x,y\n" + "".join(f"1970-01-{d + 1:02},{d}\n" for d in range(9)), "x\n25574\n", [5], "held dates"),
        (THOUSANDS, "X\n4500,5\n", [4.5005], ""),
        (categories("New York", "San Juan"), "x\nSan Juan\nNew York\nSan Juan\n", [10, 0, 10], ""),
        (THOUSANDS, "x\n4.500\n2.000\n", [4.5, 2], "read as 4500"),
        (THOUSANDS, "x,other\n4.500,1\n", [4.5], "read as 4500"),
        (THOUSANDS, "x\n4,500\n2,000\n", [0.0045, 0.002], ""),
        (THOUSANDS, "x\n4500.5\n", [4.5005], ""),
        (categories("False", "True"), "x,n\nTRUE,1\nFALSE,1\n", [10, 0], ""),
        (categories("low", "high"), "x,n\nHigh.,1\nlow,1\n", [10, 0], "'High.' as 'high'"),
        (categories("2023-01", "later"), "x,n\n2023-01,1\n", [0], ""),
        (categories("01", "x1"), "x,n\n1,1\n", [0], ""),
        (categories("AA", "aa"), "x,n\nAa,1\n", [5], "unseen"),
    ],
    ids=lambda value: value[:22] if isinstance(value, str) else "",
)
def test_predictions(predict, train, new, expected, said):
    found, printed = predict(train, new, "--target", "y")
    assert found == pytest.approx(expected, abs=1e-6)
    assert said in printed if said else "Note" not in printed


def test_the_notation_follows_a_column_without_a_name_to_its_new_place(predict):
    train = "".join(f"{day + 1};{day + 1}.000,0;{day % 5}\n" for day in DAYS)
    found, _ = predict(train, "4.500;1\n2.000;2\n", "--target", "1")
    assert found == pytest.approx([4.5, 2])


def test_the_training_files_encoding_is_tried_after_unicode(predict):
    train = categories("Wrocław", "Gdańsk").encode("cp1250")
    for encoding in ("cp1250", "utf-8"):
        found, _ = predict(train, "x,n\nGdańsk,1\n".encode(encoding), "--encoding", "cp1250")
        assert found == pytest.approx([10])


def test_a_libsvm_file_need_not_mention_the_last_input(predict):
    train = "".join(f"{2 * a + b + 0.5} 1:{a}.0 2:{b}.0\n" for a in range(4) for b in range(4))
    assert predict(train, "0 1:1.5\n")[0] == pytest.approx([3.5])


def test_a_test_files_classes_are_matched_with_a_warning(saved, capsys):
    train, test = saved("a.csv", "x,c\n" + "0,low\n9,high\n" * 6), saved("b.csv", "x,c\n1,low.\n8,high.\n")
    assert main(["select", train, "--test", test, "--model", "knn", "k=1", "--cv", "loo", "--json"]) == 0
    found = json.loads(capsys.readouterr().out)
    assert found["candidates"][0]["test"] == 0
    assert "'high.' as 'high'" in " ".join(found["warnings"])


def test_a_test_file_is_read_again_when_the_training_data_is(saved):
    experiment = Experiment(
        DataRef(saved("a.csv", "x,y\n01/02/1970,1\n")), test=DataRef(saved("b.csv", "x,y\n01/03/1970,1\n"))
    )
    _, test = load_tables(experiment)
    assert load_tables(experiment, known={experiment.test: test})[1] is test
    reread = replace(experiment, data=replace(experiment.data, reading=ReadOptions(date_order="month first")))
    _, again = load_tables(reread, known={experiment.test: test})
    assert (test.columns[0].values[0], again.columns[0].values[0]) == (59, 2)


@pytest.mark.parametrize("trained", [[False, True], ["False", "True"]])
@pytest.mark.parametrize("new", [[True, False], ["TRUE", "FALSE"]])
def test_truth_values_in_python(trained, new):
    found = mdlgui.select(
        pd.DataFrame({"x": trained * 6}), [0.5, 10.5] * 6, models="linear", cv=2, criteria="cv"
    )
    np.testing.assert_allclose(found.predict(pd.DataFrame({"x": new})), [10.5, 0.5])


def test_an_input_that_the_first_release_named_without_its_hash_is_found():
    table = read_pasted("area,# of rooms\n50,2\n80,3\n", "new", ReadOptions())
    moved = read_pasted("# of rooms,area\n2,50\n3,80\n", "new", ReadOptions())
    for rows in (table, moved):
        assert input_matrix(rows, (Input("of rooms"), Input("area"))).tolist() == [[2, 50], [3, 80]]
