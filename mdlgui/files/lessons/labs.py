"""A lesson's way through the class: the instructor's copy, the students' copy, and a student's hand-in."""

import unicodedata
from dataclasses import replace
from pathlib import Path

from mdlgui.engine.base.errors import InputError
from mdlgui.engine.base.monitor import SILENT, Monitor
from mdlgui.engine.experiment import Experiment
from mdlgui.files.lessons.lesson import is_lesson, parse_lesson
from mdlgui.files.lessons.settings import AS_WRITTEN, changed, is_personal, settings_of_line
from mdlgui.files.project import Project, load_project
from mdlgui.files.project.contents import Lab

MARKDOWN = ".md"
MOST_BYTES = 200_000
MOST_NAME_BYTES = 200  # disks allow 255, with the suffix


def lesson_text(lab: Lab, notes: str) -> str:
    """The instructor writes in the notes. A student's copy holds the text apart, and frees the notes."""
    return lab.text or (notes if is_lesson(notes) else "")


def load_lesson(path: Path, monitor: Monitor = SILENT) -> Project:
    """The instructor's copy, from a project or from a Markdown file that sets up its own experiment."""
    if path.suffix.lower() != MARKDOWN:
        return load_project(path, monitor)
    try:
        if path.stat().st_size > MOST_BYTES:
            raise InputError(f"{path.name} is too long for a lesson. The limit is {MOST_BYTES:,} bytes.")
        text = path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise InputError(f"{path} cannot be opened: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise InputError(f"{path.name} is not in UTF-8. Save it again with that encoding.") from None
    if not is_lesson(text):
        text = f"# {path.stem}\n\n{text}"
    return Project(start_of(text, AS_WRITTEN), notes=text)


def start_of(text: str, experiment: Experiment) -> Experiment:
    """The experiment with the lesson's opening `Set:` line applied, unless that line is about a figure."""
    settings = settings_of_line(parse_lesson(text).settings)
    return experiment if "figure" in dict(settings) else changed(experiment, settings)


def start_for(project: Project, text: str) -> Experiment:
    """Where the project's lesson begins, if its text is this."""
    return start_of(text, project.lab.start or project.experiment)


def for_students(project: Project) -> Project:
    """With no right answers, and none of the instructor's own answers or pinned runs.

    Results stay, to spare a slow machine the run, unless they are to be hidden or each has their own.
    """
    text = project.lab.text or project.notes
    lesson = parse_lesson(text)
    start = start_for(project, text)
    lab = Lab(text=lesson.for_students, start=start)
    if start != project.experiment or is_personal(text) or any(step.hides_verdict for step in lesson.steps):
        return Project(start, project.tables, lab=lab)
    return replace(project, pinned=(), notes="", lab=lab)


def hand_in_name(name: str, number: str) -> str:
    """A file's stem that every system takes: '12345-Ana-Conceição'."""
    # Many scripts write vowels as marks on a letter, and join letters with invisible ones.
    kept = (
        letter if unicodedata.category(letter)[0] in "LMN" or letter in "_\u200c\u200d" else " "
        for letter in unicodedata.normalize("NFC", f"{number} {name}")
    )
    stem = "-".join("".join(kept).split())[:80]
    return stem.encode()[:MOST_NAME_BYTES].decode(errors="ignore")
