"""Handing a lab out, and marking what comes back."""

import csv
import os
import shutil
import sys
import zipfile
from dataclasses import replace

import pytest

from mdlgui.cli import main
from mdlgui.engine.experiment import DataRef, Experiment, GeneratorOptions, ModelGrid, PointEdit
from mdlgui.engine.run.evaluate import evaluate
from mdlgui.engine.run.study import prepare
from mdlgui.files.lessons.labs import for_students, hand_in_name
from mdlgui.files.project import Project, save_project
from mdlgui.files.sources import load_table

TEXT = """\
# Lab
## Step 1
Question: Which?
- [ ] low
- [x] high

Question: How much?
Answer: 0.7312 ± 0.01

Question: Why?

Look at [more rows](set:rows=40).
"""
START = Experiment(models=(ModelGrid.of("polynomial", degree="1,3"),), criteria=("cv",))


def solved(experiment, **fields):
    table = load_table(experiment.data)
    return Project(experiment, ((experiment.data, table),), evaluate(prepare(experiment, table)), **fields)


@pytest.fixture
def hand_in(tmp_path):
    save_project(solved(START, notes=TEXT), tmp_path / "lab.mdlproj")

    def write(name, *answers, experiment=START, text=TEXT):
        lab = for_students(Project(START, notes=text)).lab
        lab = replace(lab, name=name, number=name[-1], answers=tuple(enumerate(answers, 1)))
        (folder := tmp_path / "in" / name[-1]).mkdir(parents=True)
        save_project(solved(experiment, lab=lab), path := folder / "work.mdlproj")
        return path

    return write


def marks(tmp_path, lab="lab.mdlproj"):
    assert main(["mark", str(tmp_path / lab), str(tmp_path / "in"), "-o", str(tmp_path / "m.csv")]) == 0
    with (tmp_path / "m.csv").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_each_file_gets_a_row_and_text_stays_text(tmp_path, hand_in):
    good = hand_in("Conceição 1", "high", "0,73", 'Noise, "mostly".\nTwo lines.')
    hand_in("=1+2", "low", "about one", "@SUM(A1)")
    hand_in("Cy 3").write_bytes(good.read_bytes()[:500])
    hand_in("Di 4", "high", text="# Another lab\nQuestion: What?")
    hand_in("Ed 5", "", "0.73", text=TEXT.replace("How much", "How mcuh"))
    first, second, damaged, other, misprinted = marks(tmp_path)
    assert list(first.items()) == [
        ("file", "1/work.mdlproj"),
        ("name", "Conceição 1"),
        ("number", "1"),
        ("Q1: Which?", "high"),
        ("Q1 mark", "right"),
        ("Q2: How much?", "0,73"),
        ("Q2 mark", "right"),
        ("Q3: Why?", 'Noise, "mostly".\nTwo lines.'),
        ("right", "2"),
        ("out of", "2"),
        ("chosen model", "Polynomial (degree 3)"),
        ("data changed", "no"),
        ("notes", ""),
        ("problem", ""),
    ]
    assert (second["name"], second["Q3: Why?"]) == ("'=1+2", "'@SUM(A1)")
    assert (second["Q1 mark"], second["Q2 mark"], second["right"]) == ("wrong", "read it", "0")
    assert "damaged" in damaged["problem"] and damaged["right"] == ""
    assert "not of this lab" in other["problem"] and other["Q1 mark"] == ""
    assert (misprinted["Q1 mark"], misprinted["Q2 mark"]) == ("unanswered", "right")


def test_only_changes_that_the_lab_did_not_ask_for_count(tmp_path, hand_in):
    for number, rows in ((1, 40), (2, 41)):
        hand_in(f"A {number}", experiment=replace(START, data=DataRef(generator=GeneratorOptions(rows=rows))))
    hand_in("A 3", experiment=replace(START, edits=(PointEdit(0),)))
    assert [row["data changed"] for row in marks(tmp_path)] == [
        "no",
        "yes: other data",
        "yes: points were edited",
    ]


def test_the_students_file_holds_no_answer_and_cannot_mark(tmp_path, hand_in, capsys):
    theirs = hand_in("A 1")
    document = zipfile.ZipFile(theirs).read("project.json").decode()
    assert "How much?" in document and "0.7312 " not in document and "[x]" not in document
    assert main(["mark", str(theirs), str(tmp_path / "in"), "-o", str(tmp_path / "m.csv")]) == 2
    assert "students' copy" in capsys.readouterr().err
    assert main(["mark", str(tmp_path / "lab.mdlproj"), str(tmp_path / "in"), "-o", str(theirs)]) == 2
    assert "overwrite" in capsys.readouterr().err


def test_a_hand_in_is_named_after_the_student():
    assert hand_in_name("Ana d'Ávila / B.", "ist 12:3") == "ist-12-3-Ana-d-Ávila-B"


@pytest.mark.parametrize("zipped", [False, True])
def test_every_student_gets_a_row_from_a_folder_or_a_zip(hand_in, tmp_path, capsys, zipped):
    hand_in("Ana 1", "high").with_suffix(".pdf").write_text("with the project")
    packed = hand_in("Bo 2", "low")
    with zipfile.ZipFile(packed.with_name("mine.zip"), "w") as archive:
        archive.write(packed, "../../work.mdlproj")
    packed.unlink()
    for name in ("3/only.pdf", "4/broken.zip", "loose.docx", "__MACOSX/._1"):
        (path := tmp_path / "in" / name).parent.mkdir(exist_ok=True)
        path.write_text("no project")
    (tmp_path / "in" / "5").mkdir()
    source = shutil.make_archive(tmp_path / "all", "zip", tmp_path / "in") if zipped else tmp_path / "in"
    assert main(["mark", str(tmp_path / "lab.mdlproj"), str(source), "-o", str(tmp_path / "m.csv")]) == 0
    rows = list(csv.DictReader((tmp_path / "m.csv").read_text("utf-8-sig").splitlines()))
    assert [(row["file"], row["Q1 mark"], bool(row["problem"])) for row in rows] == [
        ("1/work.mdlproj", "right", False),
        ("2/mine.zip/work.mdlproj", "wrong", False),
        *((name, "", True) for name in ("3", "4", "5", "loose.docx")),
    ]
    assert "no project to mark in 4 more" in capsys.readouterr().out


def test_a_zip_past_the_limit_is_refused(hand_in, tmp_path, capsys, monkeypatch):
    hand_in("Ana 1", "high")
    monkeypatch.setattr("mdlgui.files.lessons.hand_ins.MOST_UNPACKED_BYTES", 100)
    source = shutil.make_archive(tmp_path / "all", "zip", tmp_path / "in")
    assert main(["mark", str(tmp_path / "lab.mdlproj"), source, "-o", str(tmp_path / "m.csv")]) == 2
    assert "the limit" in capsys.readouterr().err


@pytest.mark.skipif(sys.platform != "linux", reason="other systems have no such names")
def test_a_file_name_in_latin_1_is_marked(hand_in, tmp_path):
    path = hand_in("Ana 1", "high")
    path.rename(path.with_name(os.fsdecode(b"Jo\xe3o.mdlproj")))
    path.with_name(os.fsdecode(b"Jos\xe9.mdlproj")).write_text("damaged")
    assert (
        main(["mark", str(tmp_path / "lab.mdlproj"), str(tmp_path / "in"), "-o", str(tmp_path / "m.csv")])
        == 0
    )
    assert "right" in (tmp_path / "m.csv").read_text("utf-8").splitlines()[-1]


@pytest.mark.parametrize("name", ["प्रिया", "สมศักดิ์", "مُحَمَّد", "王芳", "Conceição"])
def test_a_name_in_any_script_survives_in_the_files_name(name):
    assert hand_in_name(name, "7") == f"7-{name}"
