"""The predictions line up with the file, whatever its rows look like."""

import csv
import shutil
from pathlib import Path

import openpyxl
import pytest

from mdlgui.cli import main
from mdlgui.engine.experiment import ReadOptions
from mdlgui.files.reading import read_pasted

QUALITIES = ("Poor", "Average", "Good")
TRAIN = "quality,rooms,price\n" + "".join(
    f"{QUALITIES[n % 3]},{n % 5},{100 * (n % 3) + 10 * (n % 5)}\n" for n in range(30)
)
RATES = "rate,y\n" + "".join(f"{n}%,{3 * n}.5\n" for n in range(1, 30))
LINEAR = ["--model", "linear", "--criteria", "cv", "--cv", "kfold:2", "--task", "regression"]


@pytest.fixture
def trained(tmp_path):
    def trained(text, *options):
        (tmp_path / "train.csv").write_text(text)
        project = tmp_path / "a.mdlproj"
        assert main(["select", str(tmp_path / "train.csv"), *LINEAR, "--save", str(project), *options]) == 0
        return project

    return trained


def predicted(project, new):
    path, output = project.with_name("new.csv"), project.with_name("out.csv")
    if isinstance(new, str):
        path.write_text(new)
    else:
        book, path = openpyxl.Workbook(), path.with_suffix(".xlsx")
        for row in new:
            book.active.append(row)
        book.save(path)
    assert main(["predict", str(project), str(path), "-o", str(output)]) == 0
    return list(csv.DictReader(output.read_text().splitlines()))


def numbers(rows):
    return {
        int(row["row"]): round(float(row["prediction"]), 6) if row["prediction"] else None for row in rows
    }


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("Good,2\nPoor,4\nGood,1\nAverage,3\n", {1: 220, 2: 40, 3: 210, 4: 130}),
        ("Good,2\n,\nGood,1,extra\n\nPoor,3\n", {1: 220, 3: None, 5: 30}),
        ("Good,2\nquality,rooms\n# a comment\nPoor,3\nPoor,1\n", {1: 220, 2: None, 3: None, 4: 30, 5: 10}),
        ("(word),(count)\nGood,2\nPoor,3\nPoor,1\nGood,0\n", {1: None, 2: 220, 3: 30, 4: 10, 5: 200}),
        ('"Good\n",2\nPoor,3\n', {1: 220, 2: 30}),
    ],
    ids=["like a total", "blank and ragged", "names again", "units", "a cell of two lines"],
)
def test_each_prediction_stands_under_its_own_rows_number(trained, body, expected):
    rows = predicted(trained(TRAIN), "quality,rooms\n" + body)
    assert numbers(rows) == expected
    assert all(row["note"].startswith("not read") for row in rows if not row["prediction"])


def test_rows_are_counted_from_the_names_in_a_workbook_too(trained):
    sheet = [["Flats"], [], ["quality", "rooms"], ["Good", 2], [], ["Poor", 1], ["Average", 3]]
    assert numbers(predicted(trained(TRAIN), sheet)) == {1: 220, 3: 10, 4: 130}


def test_blank_lines_among_plain_numbers_are_counted(trained):
    project = trained("x,y\n" + "".join(f"{n},{2 * n}\n" for n in range(20)))
    assert numbers(predicted(project, "x\n1\n\n3\n")) == {1: 2, 3: 6}


@pytest.mark.parametrize("name", ["Id", "flat_id", "address"])
def test_an_identifier_is_copied_as_it_is_written(trained, name):
    cells = ["007", "12345678901234567890"] if name != "address" else ["Mill Lane", "High Street"]
    rows = predicted(trained(TRAIN), f"{name},quality,rooms\n{cells[0]},Good,2\n{cells[1]},Poor,1\n")
    assert list(rows[0]) == ["row", name, "prediction"]
    assert [row[name] for row in rows] == cells


def test_a_number_that_is_missing_stays_so_where_na_is_a_category(trained):
    project = trained(TRAIN.replace("Poor", "NA"), "--not-missing", "NA")
    rows = predicted(project, "quality,rooms\nNA,1\nGood,NA\nGood,NA\nNA,3\nNA,0\n")
    assert numbers(rows) == {1: 10, 2: 220, 3: 220, 4: 30, 5: 0}


def test_a_percentage_is_the_same_in_text_and_in_a_workbook(trained):
    assert read_pasted("a\n4.2%\n-80 %\n", "", ReadOptions()).columns[0].values.tolist() == [0.042, -0.8]
    project = trained(RATES)
    assert (
        numbers(predicted(project, "rate\n5%\n"))
        == numbers(predicted(project, [["rate"], [0.05]]))
        == {1: 15.5}
    )


def test_a_stored_project_and_code_keep_the_percentages_that_they_were_made_with(tmp_path):
    samples = Path(__file__).parent / "project" / "samples"
    project = Path(shutil.copy(samples / "percents-1.1.mdlproj", tmp_path))
    assert (
        numbers(predicted(project, "rate\n5%\n"))
        == numbers(predicted(project, [["rate"], [0.05]]))
        == {1: 15.5}
    )
    (data := tmp_path / "rates.csv").write_text(RATES)
    assert (
        main(["decode", str(samples / "percents-1.1.mdlcode"), str(data), "-o", str(tmp_path / "y.csv")]) == 0
    )
    assert (tmp_path / "y.csv").read_text().split()[:3] == ["y", "3.5", "6.5"]
