"""Marking: the hand-ins become one sheet, with a row for each."""

import tempfile
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from mdlgui.engine.base.errors import InputError
from mdlgui.engine.base.formatting import plural
from mdlgui.engine.base.monitor import Monitor
from mdlgui.engine.base.sheet import Cell, Sheet
from mdlgui.engine.data.overview import listed
from mdlgui.engine.data.table import Table
from mdlgui.engine.experiment import DataRef, Experiment
from mdlgui.engine.run.candidates import describe
from mdlgui.files.atomic import check_writable
from mdlgui.files.csv_writing import write_csv
from mdlgui.files.lessons.hand_ins import HandIn, find_hand_ins
from mdlgui.files.lessons.labs import lesson_text, load_lesson, start_of
from mdlgui.files.lessons.lesson import Lesson, parse_lesson
from mdlgui.files.lessons.questions import Question
from mdlgui.files.lessons.settings import changed, settings_of_line, settings_of_link
from mdlgui.files.project import Project, load_project
from mdlgui.files.project.recipes import checksum
from mdlgui.files.sources import load_table

Row = dict[str, Cell]

MARKS = {True: "right", False: "wrong", None: "read it"}


def write_marks(lab: Path, source: Path, output: Path, monitor: Monitor) -> str:
    """Write the marks as CSV, and say in a sentence what was done. `source` is a folder or a zip."""
    project = load_lesson(lab, monitor.quiet())
    with tempfile.TemporaryDirectory(prefix="mdlgui-") as scratch:
        hand_ins = find_hand_ins(source, Path(scratch), (lab, output), monitor.quiet())
        projects = [hand_in.project for hand_in in hand_ins if hand_in.project]
        check_writable(output, map(str, (lab, source, *projects)))
        sheet = mark(project, hand_ins, monitor)
    write_csv(output, sheet.header, sheet.rows)
    sentences = [f"Marked {len(projects):,} file{plural(len(projects))} into {output}."]
    if absent := [hand_in.name for hand_in in hand_ins if hand_in.project is None]:
        sentences.append(f"There is no project to mark in {len(absent):,} more: {listed(absent, 5)}.")
    if troubled := sum(bool(row[-1]) for row in sheet.rows):
        sentences.append(f"See the column 'problem' for {troubled:,} of them.")
    return " ".join(sentences)


def mark(lab: Project, hand_ins: list[HandIn], monitor: Monitor) -> Sheet:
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
    for at, (name, path, problem) in enumerate(hand_ins):
        monitor.advance(at / len(hand_ins), f"marking {name}")
        row: Row = {"file": name, "problem": problem}
        try:
            if path is not None:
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
    positions = {other.number for other in unmatched} if alike else set()
    for question in lesson.questions:
        if question not in answers and question.number in positions:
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
