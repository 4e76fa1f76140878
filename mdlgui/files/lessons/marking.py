"""Marking: a folder of handed-in projects becomes one sheet, with a row for each file."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from mdlgui.engine.base.errors import InputError
from mdlgui.engine.base.formatting import plural
from mdlgui.engine.base.monitor import Monitor
from mdlgui.engine.base.sheet import Cell, Sheet
from mdlgui.engine.data.table import Table
from mdlgui.engine.experiment import DataRef, Experiment
from mdlgui.engine.run.candidates import describe
from mdlgui.files.atomic import check_writable
from mdlgui.files.csv_writing import write_csv
from mdlgui.files.lessons.labs import lesson_text, load_lesson, start_of
from mdlgui.files.lessons.lesson import Lesson, parse_lesson
from mdlgui.files.lessons.questions import Question
from mdlgui.files.lessons.settings import changed, settings_of_line, settings_of_link
from mdlgui.files.project import Project, is_project, load_project
from mdlgui.files.project.recipes import checksum
from mdlgui.files.sources import load_table

Row = dict[str, Cell]

MARKS = {True: "right", False: "wrong", None: "read it"}


def write_marks(lab: Path, folder: Path, output: Path, monitor: Monitor) -> str:
    """Write the marks as CSV, and say in a sentence what was done."""
    project, paths = load_lesson(lab, monitor.quiet()), hand_ins_in(folder)
    check_writable(output, map(str, (lab, *paths)))
    sheet = mark(project, folder, paths, monitor)
    write_csv(output, sheet.header, sheet.rows)
    done = f"Marked {len(paths):,} file{plural(len(paths))} into {output}."
    troubled = sum(bool(row[-1]) for row in sheet.rows)
    return f"{done} See the column 'problem' for {troubled:,} of them." if troubled else done


def hand_ins_in(folder: Path) -> list[Path]:
    """In subfolders too, as a course's web site unpacks them. Hidden files are the systems' own."""
    if not folder.is_dir():
        raise InputError(f"There is no folder {folder}. Give the folder that holds the handed-in projects.")
    paths = [
        path
        for path in sorted(folder.rglob("*"))
        if is_project(path) and not path.name.startswith(".") and not path.is_dir()
    ]
    if not paths:
        raise InputError(f"{folder} holds no projects (.mdlproj). Unpack any archive of them first.")
    return paths


def mark(lab: Project, folder: Path, paths: list[Path], monitor: Monitor) -> Sheet:
    """`lab` is the instructor's copy."""
    lesson = parse_lesson(lesson_text(lab.lab, lab.notes))
    if lab.lab.text and lesson.questions and not any(question.keys for question in lesson.questions):
        raise InputError("This is the students' copy of the lab, with no right answers. Give your own copy.")
    header = ["file", "name", "number"]
    for question in lesson.questions:
        header += [_answer_column(question), _mark_column(question)][: 1 + question.judged]
    header += ["right", "out of", "chosen model", "data changed", "notes", "problem"]
    given = _data_given(lab, lesson)
    rows: list[Row] = []
    for at, path in enumerate(paths):
        monitor.advance(at / len(paths), f"marking {path.name}")
        row: Row = {"file": path.relative_to(folder).as_posix()}
        try:
            row |= _marked(load_project(path, monitor.quiet()), lesson, given)
        except InputError as error:
            row["problem"] = str(error)
        rows.append(row)
    _note_repeated_numbers(rows)
    return Sheet("Marks", header, [[row.get(column) for column in header] for row in rows])


def _answer_column(question: Question) -> str:
    return f"Q{question.number}: {question.prompt}"


def _mark_column(question: Question) -> str:
    return f"Q{question.number} mark"


def _marked(project: Project, lesson: Lesson, given: set[str]) -> Row:
    row: Row = {"name": project.lab.name, "number": project.lab.number}
    problems = []
    answers = _answers_to(lesson, project)
    if len(answers) < len(lesson.questions):
        problems.append("It has other questions than this lab." if answers else "It is not of this lab.")
    judged = [question for question in lesson.questions if question.judged and question in answers]
    for question, answer in answers.items():
        row[_answer_column(question)] = answer
        row[_mark_column(question)] = MARKS[question.is_right(answer)] if answer.strip() else "unanswered"
    if judged:
        row["right"] = sum(question.is_right(answers[question]) is True for question in judged)
        row["out of"] = len(judged)
    if project.results is not None:
        results, index = project.chosen()
        candidate = results.candidates[index]
        row["chosen model"] = describe(candidate, list(results.sweeps[candidate.entry]), True)
        if project.outdated:
            problems.append("The experiment was changed after its last run.")
    if not project.lab.name:
        problems.append("It was saved without Hand in, so it has no name.")
    row["data changed"] = _data_changed(project, given)
    row["notes"] = project.notes if project.lab.text or not lesson_text(project.lab, project.notes) else ""
    row["problem"] = " ".join(problems)
    return row


def _answers_to(lesson: Lesson, project: Project) -> dict[Question, str]:
    """Questions are matched by their words, so the instructor may have reordered or added some since.

    In a lab of the same title and length they are matched by place, so a misprint may have been mended.
    """
    theirs = parse_lesson(lesson_text(project.lab, project.notes))
    alike = theirs.title == lesson.title and len(theirs.questions) == len(lesson.questions)
    unmatched, typed, answers = theirs.questions, dict(project.lab.answers), {}
    for question in lesson.questions:
        if twin := next((other for other in unmatched if other.prompt == question.prompt), None):
            unmatched.remove(twin)
            answers[question] = typed.get(twin.number, "")
    places = {other.number for other in unmatched} if alike else set()
    for question in lesson.questions:
        if question not in answers and question.number in places:
            answers[question] = typed.get(question.number, "")
    return answers


def _data_given(lab: Project, lesson: Lesson) -> set[str]:
    """Fingerprints of the lab's own data, and of any that its steps lead to."""
    start = start_of(lesson_text(lab.lab, lab.notes), lab.lab.start or lab.experiment)
    experiments, now = [start, lab.experiment], start
    for step in lesson.steps:
        with suppress(InputError):  # the settings of a figure, or ones that the window refuses too
            if step.settings is not None:
                experiments.append(now := changed(start, settings_of_line(step.settings)))
            for link in step.links("set:"):
                experiments.append(now := changed(now, settings_of_link(link)))
    tables = dict(lab.tables)
    for ref in {experiment.data for experiment in experiments} - tables.keys():
        with suppress(InputError):
            tables[ref] = load_table(ref)
    return {_fingerprint(experiment, tables) for experiment in experiments} - {""}


def _fingerprint(experiment: Experiment, tables: dict[DataRef, Table]) -> str:
    """Of the values as read and the points moved since. Empty if the table is not there."""
    table = tables.get(experiment.data)
    return "" if table is None else f"{checksum(table)} {experiment.edits}"


def _data_changed(project: Project, given: set[str]) -> str:
    experiment = project.results.experiment if project.results else project.experiment
    tables = dict(project.tables)
    if not (fingerprint := _fingerprint(experiment, tables)):
        return "unknown"
    if fingerprint in given:
        return "no"
    only_edited = _fingerprint(replace(experiment, edits=()), tables) in given
    return "yes: points were edited" if only_edited else "yes: other data"


def _note_repeated_numbers(rows: list[Row]) -> None:
    numbers = [row.get("number") for row in rows]
    for row, number in zip(rows, numbers, strict=True):
        if number and numbers.count(number) > 1:
            row["problem"] = f"{row['problem']} Another file has the same number.".strip()
