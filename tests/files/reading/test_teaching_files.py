"""Public teaching files against their manifest, and small awkward ones against expected.json."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from mdlgui.engine.data.roles import guess_roles
from mdlgui.engine.experiment import ReadOptions
from mdlgui.files.reading import read_table

AWKWARD = Path(__file__).parent / "awkward"
EXPECTED = json.loads((AWKWARD / "expected.json").read_text(encoding="utf-8"))


def test_every_real_file_matches_its_manifest(real_data):
    for entry in json.loads((real_data / "manifest.json").read_text(encoding="utf-8")):
        name = entry["file"]
        table = read_table(real_data / name, ReadOptions(transpose=name == "curvefitting.txt"))
        found = {
            "rows": table.rows,
            "columns": len(table.columns),
            "numeric_columns": sum(column.kind == "numeric" for column in table.columns),
            "missing_cells": sum(column.missing().sum() for column in table.columns),
        }
        assert found == {key: entry[key] for key in found}, name
        if name != "AirQualityUCI.csv":  # nothing in that file singles out its target
            wanted = entry["target"] if entry["target"] in table.by_name() else table.columns[-1].name
            assert guess_roles(table).target == wanted, name


@pytest.mark.parametrize(
    ("name", "told"),
    [
        ("AirQualityUCI.csv", {"sep": ";", "decimal": ","}),
        ("Auto.data", {"sep": r"\s+", "na_values": "?"}),
        ("Filip.dat", {"sep": r"\s+", "skiprows": 60, "names": ["y", "x"]}),
        ("titanic-train.csv", {}),
    ],
)
def test_values_equal_those_of_pandas_when_it_is_told_the_format(real_data, name, told):
    frame = pd.read_csv(real_data / name, **told).dropna(how="all")
    for column in read_table(real_data / name, ReadOptions()).columns:
        if column.kind == "numeric":
            np.testing.assert_allclose(column.values, frame[column.name], rtol=1e-14)


@pytest.mark.parametrize(
    ("name", "left_out"),
    [
        ("Auto.csv", {"name"}),
        ("Default.xlsx", {"column 1"}),
        ("prostate.data", {"column 1", "train"}),
        ("breast-cancer-wisconsin.data", {"column 1"}),
        ("titanic-train.csv", {"PassengerId", "Name", "Ticket", "Cabin"}),
        ("Wampler1.dat", set()),
        ("airline.arff", set()),
    ],
)
def test_columns_that_are_not_inputs(real_data, name, left_out):
    assert set(guess_roles(read_table(real_data / name, ReadOptions())).reasons) == left_out


@pytest.mark.parametrize("name", [name for name in EXPECTED if "rows" in EXPECTED[name]])
def test_awkward_files(name):
    table = read_table(AWKWARD / name, ReadOptions())
    assert table.rows == EXPECTED[name]["rows"]
    for key, mean in EXPECTED[name].get("means", {}).items():
        assert table.column(key).values.mean() == pytest.approx(mean)


def test_a_category_named_na_is_reported_and_can_be_kept():
    path = AWKWARD / "category-named-NA.csv"
    assert "NA in 2 cells" in read_table(path, ReadOptions()).warnings[0].message
    kept = read_table(path, ReadOptions(not_missing=("NA",)))
    assert (kept.column("region").levels, kept.warnings) == (("APAC", "EU", "NA"), ())


def test_a_short_row_is_named_and_nothing_is_lost(cells):
    table = read_table(AWKWARD / "one-short-row.csv", ReadOptions())
    assert cells(table) == {"a": [1, 4, 7, 10], "b": [2, 5, 8, 11], "c": [3, None, 9, 12]}
    assert "line 3" in table.warnings[0].message


def test_markup_and_accents_stay_as_typed():
    table = read_table(AWKWARD / "markup-in-names.csv", ReadOptions())
    assert list(table.by_name()) == ["<b>x</b>", "a<b & c", "class"]
    assert table.column("class").levels == ("<LOD", "=1+1")
    assert read_table(AWKWARD / "windows-portuguese.csv", ReadOptions()).column("fuma").levels == (
        "não",
        "sim",
    )


@pytest.mark.parametrize(
    ("name", "rows", "columns", "target"),
    [
        ("titanic.tab", 2201, 4, "survived"),
        ("heart_scale", 270, 14, "y"),
        ("parkinsons.data", 195, 24, "status"),
    ],
)
def test_coursework_files(real_data, name, rows, columns, target):
    table = read_table(real_data.parent / "coursework" / name, ReadOptions())
    assert (table.rows, len(table.columns), guess_roles(table).target) == (rows, columns, target)
