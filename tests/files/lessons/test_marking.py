"""Handing a lab out, and marking what comes back."""

import csv
import os
import shutil
import sys
import zipfile
from dataclasses import replace

import numpy as np
import pytest

from mdlgui.cli import main
from mdlgui.engine.experiment import DataRef, Experiment, GeneratorOptions, ModelGrid, PointEdit
from mdlgui.engine.run.evaluate import evaluate
from mdlgui.engine.run.study import prepare
from mdlgui.files.lessons.labs import for_students, hand_in_name, start_of
from mdlgui.files.lessons.lesson import parse_lesson
from mdlgui.files.lessons.settings import with_own_seed
from mdlgui.files.project import Project, load_project, save_project
from mdlgui.files.sources import load_table
from tests.files.lessons.sample import SAMPLES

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
        lab = replace(lab, name=name, number=name[-1], answers=tuple(enumerate(answers, 1)), origin=name)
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
        ("total", "2"),
        ("total out of", "3"),
        ("points to read", "1"),
        ("blank", ""),
        ("same as", ""),
        ("Q1 class", "1 of 3 right (33%), 1 blank"),
        ("Q2 class", "2 of 3 right (67%), 0 blank"),
        ("Q3 class", "2 answered, 1 blank"),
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


PERSONAL = """\
# Own sample
Set: data=sine data-seed=student model=polynomial degree=1,3 cv=loo

## Step: Guess
Question: Which will win?
- [ ] 1
- [x] 3

Try: [Show the line](set:rows=20&pick=degree:1)

Question: What is its held-out MSE?
Answer: {{validation}} ± 0.1%
Points: 2.5

## Step: Back
Set: start
Question: And the winner's?
Answer: {{winner.validation}} ± 0.1%
"""


def leave_one_out(text, number, rows, degree):
    source = start_of(with_own_seed(text, number), Experiment()).data
    x, t = (
        c.values for c in load_table(replace(source, generator=replace(source.generator, rows=rows))).columns
    )
    fits = (np.polyfit(np.delete(x, at), np.delete(t, at), degree) for at in range(rows))
    return f"{np.mean([(np.polyval(fit, x[at]) - t[at]) ** 2 for at, fit in enumerate(fits)]):.6f}"


def test_each_student_is_marked_on_their_own_sample_whatever_their_file_says(tmp_path, hand_in):
    (tmp_path / "own.md").write_text(PERSONAL, encoding="utf-8")
    own = {n: (leave_one_out(PERSONAL, n, 20, 1), leave_one_out(PERSONAL, n, 30, 3)) for n in "12"}
    hand_in("Ana 1", "1", *own["1"], text=PERSONAL)  # every file holds the results of other data
    hand_in("Bo 2", "3", own["2"][0], text=PERSONAL)
    hand_in("Cy 3", "3", *own["1"], text=PERSONAL)
    rows = marks(tmp_path, "own.md")
    assert [(row["total"], row["total out of"], row["blank"]) for row in rows] == [
        ("3.5", "3.5", ""),
        ("2.5", "3.5", "Q3"),
        ("0", "3.5", ""),
    ]
    assert [row["right"] for row in rows] == ["2", "2", "1"] and rows[0]["data changed"] == "yes: other data"
    assert float(rows[2]["Q2 expected"].split()[0]) == pytest.approx(
        float(leave_one_out(PERSONAL, "3", 20, 1)), 1e-4
    )
    assert with_own_seed(PERSONAL, "IST 042") == with_own_seed(PERSONAL, "ist042") != PERSONAL
    assert "{{" not in for_students(Project(START, notes=PERSONAL)).lab.text


def test_a_live_answer_that_does_not_exist_stops_the_marking(tmp_path, hand_in, capsys):
    (tmp_path / "own.md").write_text(PERSONAL.replace("winner.validation", "winner.valid"), encoding="utf-8")
    hand_in("Ana 1")
    assert main(["mark", str(tmp_path / "own.md"), str(tmp_path / "in"), "-o", str(tmp_path / "m.csv")]) == 2
    assert "question 3" in capsys.readouterr().err


def test_a_copy_under_another_name_is_flagged_and_agreeing_is_not(tmp_path, hand_in):
    first = load_project(path := hand_in("Ana 1", "high", "0.73"))
    save_project(replace(first, lab=replace(first.lab, name="Al", number="9")), path.with_name("al.mdlproj"))
    hand_in("Bo 2", "high", "0.73")
    hand_in("Cy 3", "high", "0.73", "It follows the noise of these rows.")
    hand_in("Di 4", "high", "0.73", "it follows the noise  of these rows.")
    assert [row["same as"] for row in marks(tmp_path)] == [
        "1/work.mdlproj",
        "1/al.mdlproj",
        "",
        "4/work.mdlproj",
        "3/work.mdlproj",
    ]


@pytest.mark.parametrize(
    "line", ["Answer: about {{train}}", "Points: many", "Set: 40 rows", "Hide: all", "Try: [More](rows=40)"]
)
def test_a_line_that_is_not_understood_is_reported(line):
    assert len(parse_lesson(f"# Lab\n## Step\nQuestion: How much?\n\n{line}").problems) == 1


def test_students_who_agree_and_keep_the_instructors_results_are_not_flagged(tmp_path, hand_in):
    theirs = for_students(solved(START, notes=TEXT))
    (tmp_path / "in").mkdir()
    for name, number in (("Ana", "IST 1"), ("Bo", "2"), ("Cy", "ist1")):
        work = replace(theirs.lab, name=name, number=number, answers=((1, "high"),), origin=name)
        save_project(replace(theirs, lab=work), tmp_path / "in" / f"{name}.mdlproj")
    rows = marks(tmp_path)
    assert theirs.results is not None and not any(row["same as"] for row in rows)
    assert ["same number" in row["problem"] for row in rows] == [True, False, True]


def test_a_lab_that_begins_elsewhere_than_the_students_did_is_noticed(tmp_path, hand_in):
    text = TEXT.replace("0.7312", "{{winner.validation}}")
    hand_in("Ana 1", "high", "0.1", text=text)
    for experiment, noticed in ((START, False), (replace(START, cv="loo"), True)):
        save_project(solved(experiment, notes=text), tmp_path / "lab.mdlproj")
        assert ("began otherwise" in marks(tmp_path)[0]["problem"]) == noticed


@pytest.mark.parametrize("release", ["1.1", "1.2"])
def test_a_released_lab_keeps_its_marks(tmp_path, release):
    """The stored sheet is the one that the release itself wrote. Since then columns may have been added."""
    shutil.copytree(SAMPLES / f"release-{release}", tmp_path, dirs_exist_ok=True)
    with (tmp_path / "marks.csv").open(encoding="utf-8-sig", newline="") as file:
        stored = list(csv.DictReader(file))
    assert {"right", "wrong"} <= {row["Q3 mark"] for row in stored}
    for then, now in zip(stored, marks(tmp_path), strict=True):
        for column, cell in then.items():
            if column.endswith("expected"):  # its last digits belong to the machine
                assert now[column][:6] == cell[:6]
            else:
                assert now[column] == cell, column
