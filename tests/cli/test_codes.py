"""`mdlgui encode` and `mdlgui decode`, as they are typed."""

import base64
import csv
import json
import os
import struct
import subprocess
import sys
from pathlib import Path

import numpy as np
import openpyxl
import pytest

from mdlgui.cli import main


@pytest.fixture
def mdlgui(capsys, tmp_path, monkeypatch):
    """Runs a command in an empty folder. Returns what it printed, or with `fails` its complaint."""
    monkeypatch.chdir(tmp_path)

    def run(line, *more, fails=False):
        status = main([*line.split(), *map(str, more)])
        printed = capsys.readouterr()
        assert status == (2 if fails else 0), printed.err
        return printed.err if fails else json.loads(printed.out) if "--json" in line else printed.out

    return run


def save(name, rows):
    with open(name, "w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows(rows)


def load(name):
    with open(name, newline="", encoding="utf-8") as file:
        return list(csv.reader(file))


@pytest.fixture
def houses(mdlgui):
    random = np.random.default_rng(0)
    area, age = random.uniform(30, 200, 400).round(1), random.integers(0, 90, 400)
    price = (3 * area - age + random.normal(0, 9, 400)).round() + 0.5
    rows = [
        ["price, in 1000 €", "area", "age"],
        *(list(map(str, row)) for row in zip(price, area, age, strict=True)),
    ]
    rows[5][0] = rows[9][1] = ""
    save("houses.csv", rows)
    save("inputs.csv", [row[1:] for row in rows])
    return rows


@pytest.mark.parametrize(("code", "key"), [("two-part", "bits"), ("prequential", "prequential_bits")])
def test_encode_writes_the_shortest_candidate_of_select(mdlgui, houses, tmp_path, code, key):
    options = "houses.csv --target 1 --model polynomial degree=0..3 --model tree depth=2 --json"
    shortest = min(mdlgui(f"select {options} --criteria mdl,prequential")["candidates"], key=lambda c: c[key])
    written = mdlgui(f"encode {options} --code {code} -o a.mdlcode")
    assert written["params"]["degree"] == shortest["params"]["degree"] == 1
    assert written["model_bits"] + written["data_bits"] == pytest.approx(shortest[key], abs=1e-6)
    assert written["file_bytes"] == (tmp_path / "a.mdlcode").stat().st_size <= shortest[key] / 8 + 32
    assert written["file_bytes"] < min(
        written["uniform_bits"] / 8, written["gzip_bytes"], written["xz_bytes"]
    )
    for data in ("houses.csv", "inputs.csv"):
        assert "399 values" in mdlgui(f"decode a.mdlcode {data} -o out.csv")
        assert load("out.csv") == [row[:1] for row in houses]


@pytest.mark.parametrize("code", ["two-part", "prequential"])
def test_a_new_process_with_other_blas_threads_and_kernels_decodes(mdlgui, code):
    mdlgui(f"encode builtin:breast-cancer --model network hidden=300 epochs=3 --code {code} -o a.mdlcode")
    mdlgui("decode a.mdlcode builtin:breast-cancer -o here.csv")
    other = {"OPENBLAS_NUM_THREADS": "3"} | ({"OPENBLAS_CORETYPE": "Nehalem"} if code == "two-part" else {})
    command = [
        sys.executable,
        "-m",
        "mdlgui",
        "decode",
        "a.mdlcode",
        "builtin:breast-cancer",
        "-o",
        "there.csv",
    ]
    subprocess.run(command, env=os.environ | other | {"PYTHONPATH": os.pathsep.join(sys.path)}, check=True)
    assert load("there.csv") == load("here.csv") and len(load("here.csv")) == 570


def test_other_inputs_are_refused(mdlgui, houses, tmp_path):
    assert "with no model" in mdlgui("encode houses.csv --target 1 -o a.mdlcode")
    nudged = [row.copy() for row in houses]
    nudged[200][1] += "1"
    for rows, complaint in (
        (nudged, "not those that the code was made from"),
        ([houses[0], *houses[:0:-1]], "not those that the code was made from"),
        (houses[:-1], "made from 400 rows, but other.csv has 399"),
        ([row[:2] for row in houses], "not those that the code was made from"),
        ([row[2:] for row in houses], "2 input columns, which cannot be found"),
    ):
        save("other.csv", rows)
        assert complaint in mdlgui("decode a.mdlcode other.csv -o out.csv", fails=True)
    assert not (tmp_path / "out.csv").exists()


def test_mistakes_cost_no_file(mdlgui, houses):
    assert "is the data itself" in mdlgui("encode houses.csv -o houses.csv", fails=True)
    assert "folder does not exist" in mdlgui("encode houses.csv -o no/a.mdlcode", fails=True)
    assert "Use the prequential code" in mdlgui(
        "encode houses.csv --model knn k=1,3 -o a.mdlcode", fails=True
    )
    assert "cannot be read" in mdlgui("decode a.mdlcode houses.csv -o out.csv", fails=True)
    mdlgui("encode houses.csv -o a.mdlcode")
    assert "is not a code" in mdlgui("decode houses.csv a.mdlcode -o out.csv", fails=True)
    assert "is needed for decoding" in mdlgui("decode a.mdlcode houses.csv -o houses.csv", fails=True)
    assert load("houses.csv") == houses


def test_images_decode_without_their_labels_file(mdlgui, tmp_path):
    images = np.random.default_rng(0).integers(256, size=(60, 5, 4), dtype=np.uint8)
    labels, path = images[:, 2, 2] // 100, tmp_path / "train-labels-idx1-ubyte"
    (tmp_path / "train-images-idx3-ubyte").write_bytes(struct.pack(">4I", 2051, 60, 5, 4) + images.tobytes())
    path.write_bytes(struct.pack(">2I", 2049, 60) + labels.tobytes())
    mdlgui("encode . --model logistic l1=1 -o a.mdlcode")
    path.unlink()
    mdlgui("decode a.mdlcode . -o out.csv")
    assert load("out.csv") == [["label"], *([str(label)] for label in labels)]


def test_a_file_with_no_header_and_its_first_column_cut_off(mdlgui, houses):
    rows = houses[10:]
    save("plain.csv", rows)
    save("cut.csv", [row[1:] for row in rows])
    mdlgui("encode plain.csv --target 1 -o a.mdlcode")
    mdlgui("decode a.mdlcode cut.csv -o out.csv")
    assert load("out.csv")[1:] == [row[:1] for row in rows]


@pytest.mark.parametrize(
    ("task", "targets"),
    [
        ("regression", [f"2024-03-{day:02}" for day in range(1, 29)]),
        ("classification", ["2024-03-01", "1969-07-20"] * 14),
        ("classification", ["+", "-", 'a "b", c', "=1"] * 7),
        ("classification", ["-1", "0.5", "10", "2"] * 7),
    ],
)
def test_targets_keep_their_spelling(mdlgui, task, targets):
    rows = [["x", "t"], *([str(at * at % 17), target] for at, target in enumerate(targets))]
    save("in.csv", rows)
    mdlgui(f"encode in.csv --target t --features x --task {task} -o a.mdlcode")
    mdlgui("decode a.mdlcode in.csv -o out.csv --exact")
    assert load("out.csv") == [row[1:] for row in rows]
    mdlgui("decode a.mdlcode in.csv -o out.csv")
    guarded = {"+": "'+", "-": "'-", "=1": "'=1"}
    assert load("out.csv") == [[guarded.get(target, target)] for _, target in rows]


@pytest.mark.parametrize(
    ("name", "target", "options"),
    [
        ("Auto.csv", "mpg", "--features horsepower"),
        ("Hitters.csv", "Salary", "--model linear l1=1000"),
        ("titanic-train.csv", "Survived", "--model tree depth=1..4"),
        ("winequality-red.csv", "quality", "--model linear"),
    ],
)
def test_real_files(mdlgui, real_data, name, target, options):
    written = mdlgui(f"encode --json --target {target} {options} -o a.mdlcode", real_data / name)
    assert written["file_bytes"] <= written["bits"] / 8 + 32 and written["bits"] < written["no_model_bits"]
    mdlgui("decode a.mdlcode -o out.csv", real_data / name)
    with open(real_data / name, newline="") as file:
        recorded = [row[target] for row in csv.DictReader(file, delimiter=";" if "wine" in name else ",")]
    assert [cell and float(cell) for (cell,) in load("out.csv")[1:]] == [
        "" if cell in ("", "NA") else float(cell) for cell in recorded
    ]


def orange_headings():
    rows = "".join(f"{'ab'[at % 2]}\t{'ny'[at % 3 == 0]}\n" for at in range(12))
    Path("in.tab").write_text(f"sky\tplay\ndiscrete\tdiscrete\n\tclass\n{rows}")
    return "in.tab"


def merged_inputs():
    book = openpyxl.Workbook()
    for row in [["sky", "play"], *(["ab"[at // 6], "ny"[at % 3 == 0]] for at in range(12))]:
        book.active.append(row)
    book.active.merge_cells("A2:A4")
    book.save("in.xlsx")
    return "in.xlsx"


@pytest.mark.parametrize(
    ("write", "code"),
    [
        (orange_headings, "iU1DAQEzY7+EDi29ZHbejGajYIV9FfjvXtQCD6illL3pbFpE/2EPog=="),
        (merged_inputs, "iU1DAR1+qJpMVX78lH//glqjYIXYXKOq4hHhgv82+Lw="),
    ],
)
def test_codes_of_the_first_release_find_files_as_it_read_them(mdlgui, write, code):
    """The codes were written by that release. Never write them again."""
    Path("a.mdlcode").write_bytes(base64.b64decode(code))
    mdlgui(f"decode a.mdlcode {write()} -o out.csv")
    assert [cell for (cell,) in load("out.csv")[-12:]] == list("ynn" * 4)


@pytest.mark.parametrize(
    "model", ["forest trees=3 inputs=sqrt", "forest trees=3 inputs=log2", "svm gamma=auto"]
)
def test_a_number_given_as_a_word_is_sent(mdlgui, model):
    rows = [["a", "b", "t"], *([at % 7, at % 5, at * at % 11 + 0.5] for at in range(16))]
    save("in.csv", rows)
    mdlgui(f"encode in.csv --code prequential -o a.mdlcode --model {model}")
    mdlgui("decode a.mdlcode in.csv -o out.csv")
    assert load("out.csv") == [[str(row[-1])] for row in rows]
