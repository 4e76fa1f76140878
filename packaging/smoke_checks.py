"""What every installed copy must do: pass its self-test, and agree with the source."""

import csv
import json
import math
import os
import signal
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from smoke_machine import Machine, expect
from toolchain import ROOT, run

from mdlgui.files.lessons.labs import for_students
from mdlgui.files.project import load_project, save_project

SELECTIONS = (
    "builtin:sine --model polynomial degree=0..9 l2=0,0.001 --cv loo",
    "builtin:diabetes --model linear l1=0.1,1 keep=3,10 rank=mutual-information --model knn k=1..9",
    "builtin:wine --model tree depth=1..4 --model logistic l2=0.1,1 --model naive-bayes --model adaboost",
    "builtin:mnist --subsample 2000 --model least-squares l2=1,100 --cv kfold:3 --criteria cv",
    "builtin:iris --model auto --cv stratified:3 --criteria cv",
    "builtin:wine --model forest trees=10,30 --model boosting rounds=20 --cv stratified:3",
    "builtin:breast-cancer --model svm kernel=linear,rbf c=0.1,1 --cv stratified:3",
)
CODES = {
    "builtin:diabetes": "--model linear l2=1",
    "builtin:breast-cancer": "--model logistic l2=1",
    "builtin:iris": "--model tree depth=1..4",
    "builtin:sine": "--model gaussian-basis bases=3..8",
}
LAB = "# A lab\n\nQuestion: How many classes has iris?\nAnswer: 3\n"
ANSWERS = {"Ana": "2", "Zoë": "3"}
TOLERANCE = 1e-6  # libraries of different systems round differently
NEARLY_ZERO = 1e-6  # what is smaller is mostly rounding, and is compared as if it had this size


def difference(ours: object, theirs: object) -> float:
    """The largest relative difference between two JSON values; infinite if more than numbers differs."""
    if isinstance(ours, dict) and isinstance(theirs, dict) and ours.keys() == theirs.keys():
        return difference(list(ours.values()), [theirs[key] for key in ours])
    if isinstance(ours, list) and isinstance(theirs, list) and len(ours) == len(theirs):
        return max(map(difference, ours, theirs), default=0.0)
    if isinstance(ours, float) and isinstance(theirs, float) and ours != theirs:
        return abs(ours - theirs) / max(abs(ours), abs(theirs), NEARLY_ZERO)
    return 0.0 if ours == theirs else math.inf


def _source(*words: str | Path) -> str:
    done = subprocess.run([sys.executable, "-m", "mdlgui", *words], capture_output=True, text=True, cwd=ROOT)
    if done.returncode:
        sys.exit(f"{done.stderr}FAILED  in the source: mdlgui {' '.join(map(str, words))}")
    return done.stdout


def _steps(selftest_output: str) -> list[str]:
    return [line.split(":")[0] for line in selftest_output.splitlines()]


def _write_lab(work: Path, folder: Path) -> None:
    """Make a lab of the project `work`: the instructor's copy, and a hand-in for each of ANSWERS."""
    instructors = replace(load_project(work), notes=LAB)
    save_project(instructors, folder / "lab.mdlproj")
    students = for_students(instructors)
    (folder / "handed-in").mkdir()
    for name, answer in ANSWERS.items():
        lab = replace(students.lab, name=name, answers=((1, answer),))
        save_project(replace(students, lab=lab), folder / "handed-in" / f"{name}.mdlproj")


@dataclass(frozen=True)
class Trial:
    machine: Machine
    results: Path
    numbers: dict[str, object]
    steps: list[str]

    @classmethod
    def prepare(cls, machine: Machine, results: Path) -> "Trial":
        """Have the source write the files to open and the answers to expect."""
        for position, (data, options) in enumerate(CODES.items()):
            code = results / f"{position}.mdlcode"
            _source("encode", data, *options.split(), "-o", code)
            _source("decode", code, data, "-o", results / f"{position}.csv")
        _source("select", "builtin:iris", "--save", results / "Zoë's work.mdlproj")
        (results / "damaged.mdlproj").write_bytes((results / "Zoë's work.mdlproj").read_bytes()[:500])
        _write_lab(results / "Zoë's work.mdlproj", results)
        run("chmod", "-R", "a+rX", results)
        numbers = {words: json.loads(_source("select", *words.split(), "--json")) for words in SELECTIONS}
        os.environ["QT_QPA_PLATFORM"] = "offscreen"
        return cls(machine, results, numbers, _steps(_source("selftest")))

    def use(self, name: str, mdlgui: Callable[..., str]) -> None:
        """`mdlgui` runs the installed command with the given words, and returns its output."""
        steps = _steps(mdlgui("selftest", "--screenshots", name))
        expect(steps == self.steps, f"{name}: the self-test passes the source's {len(steps) - 1} steps")
        installed = {words: json.loads(mdlgui("select", *words.split(), "--json")) for words in SELECTIONS}
        (self.results / name / "numbers.json").write_text(json.dumps([self.numbers, installed]))
        largest = difference(self.numbers, installed)
        expect(largest <= TOLERANCE, f"{name}: the source's numbers, to a relative {largest:.0e}")
        for position, data in enumerate(CODES):
            mdlgui("decode", f"{position}.mdlcode", data, "-o", f"{name}/{position}.csv")
            ours, theirs = (folder / f"{position}.csv" for folder in (self.results, self.results / name))
            expect(ours.read_bytes() == theirs.read_bytes(), f"{name}: decodes the source's code of {data}")
        outputs = ("--report", f"{name}/report.pdf", "--script", f"{name}/script.py")
        mdlgui("select", "Zoë's work.mdlproj", *outputs)
        expect((self.results / name / "report.pdf").read_bytes()[:4] == b"%PDF", f"{name}: writes a report")
        mdlgui("mark", "lab.mdlproj", "handed-in", "-o", f"{name}/marks.csv")
        rows = csv.DictReader((self.results / name / "marks.csv").read_text("utf-8-sig").splitlines())
        marks = {row["name"]: row["right"] for row in rows}
        expect(marks == {"Ana": "0", "Zoë": "1"}, f"{name}: marks a lab")

    @contextmanager
    def window(self, name: str, title: str, *opening: str) -> Iterator[None]:
        """Run `opening`, which starts the window, and keep that open meanwhile."""
        self.machine.run(*opening)
        process = self.machine.photograph(title, self.results / f"{name}.png")
        expect(process, f"{name}: the window opens")
        yield
        os.kill(process, signal.SIGKILL)

    def double_click(self, name: str, *opener: str) -> None:
        # A dialog is called just MDL Lab; the window has its file's name in front.
        for kind, file, title in (
            ("project", "Zoë's work", "work.mdlproj"),
            ("damaged", "damaged", "^MDL Lab$"),
        ):
            with self.window(f"{name}-{kind}-file", title, *opener, f"/mnt/results/{file}.mdlproj"):
                pass
