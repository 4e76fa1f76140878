"""Stores a lab of this release, with hand-ins and their marks: python -m tests.files.lessons.sample

Later releases must give the same marks. The sample of a released version never changes again.
"""

from dataclasses import replace
from pathlib import Path

from mdlgui.engine.base.monitor import SILENT
from mdlgui.files.lessons.answer_key import right_answers
from mdlgui.files.lessons.labs import for_students, start_for, start_of
from mdlgui.files.lessons.marking import write_marks
from mdlgui.files.lessons.settings import AS_WRITTEN, with_own_seed
from mdlgui.files.project import Project, save_project
from mdlgui.files.sources import load_table
from mdlgui.version import __version__

SAMPLES = Path(__file__).with_name("samples")
TEXT = """\
# Every kind of question

Set: data=sine rows=25 data-seed=student model=polynomial degree=1..6 cv=kfold:5

## Step: Guess

Hide: verdict

Question: Which degree will win?

- [ ] 1
- [x] 3

## Step: Measure

Question: What is the winner's held-out MSE?

Answer: {{winner.validation}} ± 2%

Points: 2.5

Try: [Show a line](set:rows=50&pick=degree:1)

Question: What is its training MSE?

Answer: {{train}} ± 0.005

## Step: Flowers

Set: data=iris subsample=90 seed=student model=knn k=1,15 pick=k:15

Question: How many are right?

Answer: {{accuracy%}} ± 0.5%

Question: How many species are there?

Answer: 3

Points: 0

Question: Why hold rows out?

Points: 3
"""


def handed_in(lab, number, answers):
    """As a student with this number saves it, but for the results."""
    theirs = for_students(lab)
    start = start_for(theirs, with_own_seed(lab.notes, number))
    work = replace(theirs.lab, name=f"Student {number}", number=number, answers=tuple(enumerate(answers, 1)))
    return Project(start, ((start.data, load_table(start.data)),), lab=work)


if __name__ == "__main__":
    folder = SAMPLES / f"release-{__version__.rpartition('.')[0]}"
    (folder / "in").mkdir(parents=True, exist_ok=True)
    lab = Project(start_of(TEXT, AS_WRITTEN), notes=TEXT)
    save_project(lab, folder / "lab.mdlproj")
    questions = right_answers(lab, with_own_seed(TEXT, "ist 1"), SILENT)
    first = [
        *(question.keys[0].partition(" ±")[0] for question in questions[:-1]),
        "To see what it has not seen.",
    ]
    for number, answers in (("ist 1", first), ("2", first), ("3", ["1"])):
        save_project(handed_in(lab, number, answers), folder / "in" / f"{number[-1]}.mdlproj")
    print(write_marks(folder / "lab.mdlproj", folder / "in", folder / "marks.csv", SILENT))
