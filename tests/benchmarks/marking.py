"""Marking a class of 200, each with their own sample of the example lab."""

import csv
import tempfile
import time
from dataclasses import replace
from pathlib import Path

from mdlgui.engine.base.monitor import SILENT
from mdlgui.engine.run.evaluate import evaluate
from mdlgui.engine.run.study import prepare
from mdlgui.files.builtin import resource
from mdlgui.files.lessons.labs import load_lesson
from mdlgui.files.lessons.marking import write_marks
from mdlgui.files.project import save_project
from tests.files.lessons.sample import handed_in

STUDENTS, MOST_SECONDS = 200, 120


def write_class(folder):
    """Every student reads the error of degree 3 rightly off their own results."""
    lab = load_lesson(resource("lessons", "example-lab.md"))
    for number in range(STUDENTS):
        project = handed_in(lab, str(number), ())
        results = evaluate(prepare(project.experiment, project.tables[0][1]))
        work = replace(project.lab, answers=((2, "10"), (3, f"{results.scores.validation[3]:.3g}")))
        save_project(replace(project, results=results, lab=work), folder / f"{number}.mdlproj")


def seconds_to_mark(folder):
    start = time.perf_counter()
    write_marks(resource("lessons", "example-lab.md"), folder, folder / "marks.csv", SILENT)
    return time.perf_counter() - start


def marking(alone):
    with tempfile.TemporaryDirectory() as name:
        alone(write_class, folder := Path(name))
        seconds = alone(seconds_to_mark, folder)
        with (folder / "marks.csv").open(encoding="utf-8-sig") as file:
            right = sum(row["Q3 mark"] == "right" for row in csv.DictReader(file))
    text = f"{STUDENTS} hand-ins: {seconds:.1f} s ({MOST_SECONDS}); {right} own numbers marked right"
    yield seconds < MOST_SECONDS and right == STUDENTS, text
