"""Marking: the hand-ins become one sheet, with a row for each."""

import re
import tempfile
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable
from contextlib import suppress
from dataclasses import replace
from functools import cache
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
from mdlgui.files.lessons.answer_key import right_answers
from mdlgui.files.lessons.hand_ins import HandIn, find_hand_ins
from mdlgui.files.lessons.labs import lesson_text, load_lesson, start_for
from mdlgui.files.lessons.lesson import parse_lesson
from mdlgui.files.lessons.questions import Question
from mdlgui.files.lessons.settings import (
    changed,
    is_personal,
    settings_of_line,
    settings_of_link,
    student_key,
    with_own_seed,
)
from mdlgui.files.project import Project, load_project
from mdlgui.files.project.recipes import checksum
from mdlgui.files.sources import load_table

Row = dict[str, Cell]

MARKS, UNANSWERED = {True: "right", False: "wrong", None: "read it"}, "unanswered"
OWN_LETTERS = 20  # so many of one's own words are not another's by chance
_CLASS = re.compile(r"Q\d+ class")


def write_marks(
    lab: Path, source: Path, output: Path, monitor: Monitor, opened: Project | None = None
) -> str:
    """Write the marks as CSV, and say what was done. `source` is a folder or a zip.

    The lab is read from its file, unless it is `opened` already.
    """
    project = opened or load_lesson(lab, monitor.quiet())
    with tempfile.TemporaryDirectory(prefix="mdlgui-") as scratch:
        hand_ins = find_hand_ins(source, Path(scratch), (lab, output), monitor.quiet())
        projects = [hand_in.project for hand_in in hand_ins if hand_in.project]
        check_writable(output, map(str, (lab, source, *projects)))
        sheet = mark(project, hand_ins, monitor)
    write_csv(output, sheet.header, sheet.rows)
    columns = dict(zip(sheet.header, zip(*sheet.rows, strict=True), strict=True))
    sentences = [f"Marked {len(projects):,} file{plural(len(projects))} into {output}."]
    if absent := [hand_in.name for hand_in in hand_ins if hand_in.project is None]:
        sentences.append(f"There is no project to mark in {len(absent):,} more: {listed(absent, 5)}.")
    for flag in ("problem", "blank", "same as"):
        if flagged := sum(map(bool, columns[flag])):
            sentences.append(f"See the column '{flag}' for {flagged:,} of them.")
    how_it_went = [
        f"{title.split()[0]}: {cells[0]}" for title, cells in columns.items() if _CLASS.fullmatch(title)
    ]
    return "\n".join([" ".join(sentences), *how_it_went])


def mark(lab: Project, hand_ins: list[HandIn], monitor: Monitor) -> Sheet:
    """`lab` is the instructor's copy."""
    text = lesson_text(lab.lab, lab.notes)
    lesson = parse_lesson(text)
    if lab.lab.text and lesson.questions and not any(question.keys for question in lesson.questions):
        raise InputError("This is the students' copy of the lab, with no right answers. Give your own copy.")
    header = ["file", "name", "number"]
    for question in lesson.questions:
        header += [_answer_column(question), _mark_column(question)][: 1 + question.judged]
        header += [_key_column(question)] if question.live_names else []
    header += ["right", "out of", "chosen model", "data changed", "notes", "problem"]
    header += ["total", "total out of", "points to read", "blank", "same as"]

    @cache
    def key_to(own_text: str) -> tuple[list[Question], set[str]]:
        return right_answers(lab, own_text, monitor.quiet()), _data_given(lab, own_text)

    key_to(with_own_seed(text, ""))  # a fault in the lab itself is said once, and at once
    live = any(question.live_names for question in lesson.questions)
    rows: list[Row] = []
    alike: defaultdict[Hashable, list[Row]] = defaultdict(list)
    for at, (name, path, problem) in enumerate(hand_ins):
        monitor.advance(at / len(hand_ins), f"{at + 1:,} of {len(hand_ins):,}, {name}")
        row: Row = {"file": name, "problem": problem}
        rows.append(row)
        try:
            if path is not None:
                project = load_project(path, monitor.quiet())
                row |= {"name": project.lab.name, "number": project.lab.number}
                own_text = with_own_seed(text, project.lab.number)
                row |= _marked(project, lesson.title, *key_to(own_text))
                if live and start_for(project, own_text) != start_for(lab, own_text):
                    _add_problem(row, "It began otherwise than your copy does, so its numbers may differ.")
                if work := _own_work(project):
                    alike[work].append(row)
        except InputError as error:
            row["problem"] = str(error)
    numbers = Counter(student_key(str(row.get("number", ""))) for row in rows)
    for row in rows:
        if (number := student_key(str(row.get("number", "")))) and numbers[number] > 1:
            _add_problem(row, "Another file has the same number.")
    for twins in alike.values():
        for row in twins:
            row["same as"] = listed([str(other["file"]) for other in twins if other is not row], 5)
    of_class: Row = {f"Q{q.number} class": _how_the_class_did(q, rows) for q in lesson.questions}
    return Sheet("Marks", [*header, *of_class], [[*map(row.get, header), *of_class.values()] for row in rows])


def _how_the_class_did(question: Question, rows: list[Row]) -> str:
    marks = Counter(row[_mark_column(question)] for row in rows if _mark_column(question) in row)
    count, blank = marks.total(), f"{marks[UNANSWERED]:,} blank"
    if not (question.judged and count):
        return f"{count - marks[UNANSWERED]:,} answered, {blank}"
    right = marks[MARKS[True]]
    return f"{right:,} of {count:,} right ({right / count:.0%}), {blank}"


def _own_work(project: Project) -> Hashable | None:
    """What two hand-ins share if one is the other under a new name. None if that cannot be told.

    Ticks and numbers agree among all who are right. So unless some words were written, the two must also
    have been begun in one file.
    """
    answers = tuple((number, " ".join(answer.casefold().split())) for number, answer in project.lab.answers)
    questions = parse_lesson(lesson_text(project.lab, project.notes)).questions
    in_words = {question.number for question in questions if question.kind == "text"}
    if sum(len(answer) for number, answer in answers if number in in_words) >= OWN_LETTERS:
        return answers
    return (answers, project.lab.origin) if answers and project.lab.origin else None


def _answer_column(question: Question) -> str:
    return f"Q{question.number}: {question.prompt}"


def _mark_column(question: Question) -> str:
    return f"Q{question.number} mark"


def _key_column(question: Question) -> str:
    return f"Q{question.number} expected"


def _marked(project: Project, title: str, questions: list[Question], given: set[str]) -> Row:
    row: Row = {_key_column(question): " or ".join(question.keys) for question in questions}
    answers = _answers_to(title, questions, project)
    if len(answers) < len(questions):
        _add_problem(row, "It has other questions than this lab." if answers else "It is not of this lab.")
    judged = [question for question in questions if question.judged and question in answers]
    for question, answer in answers.items():
        row[_answer_column(question)] = answer
        row[_mark_column(question)] = MARKS[question.is_right(answer)] if answer.strip() else UNANSWERED
    if judged:
        row["right"] = sum(question.is_right(answers[question]) is True for question in judged)
        row["out of"] = len(judged)
    if answers:
        for column, outcome in (("total", MARKS[True]), ("points to read", MARKS[None])):
            row[column] = _points(one for one in answers if row[_mark_column(one)] == outcome)
        row["total out of"] = _points(questions)
        row["blank"] = ", ".join(f"Q{one.number}" for one, answer in answers.items() if not answer.strip())
    if project.results is not None:
        results, index = project.chosen()
        candidate = results.candidates[index]
        row["chosen model"] = describe(candidate, list(results.sweeps[candidate.entry]), True)
        if project.outdated:
            _add_problem(row, "The experiment was changed after its last run.")
    if not project.lab.name:
        _add_problem(row, "It was saved without Hand in, so it has no name.")
    row["data changed"] = _data_changed(project, given)
    row["notes"] = project.notes if project.lab.text or not lesson_text(project.lab, project.notes) else ""
    return row


def _points(questions: Iterable[Question]) -> float:
    total = round(float(sum(question.worth for question in questions)), 6)
    return int(total) if total.is_integer() else total


def _answers_to(title: str, questions: list[Question], project: Project) -> dict[Question, str]:
    """Questions are matched by their words, so the instructor may have reordered or added some since.

    In a lab of the same title and length they are matched by place, so a misprint may have been mended.
    """
    theirs = parse_lesson(lesson_text(project.lab, project.notes))
    alike = theirs.title == title and len(theirs.questions) == len(questions)
    unmatched, typed, answers = theirs.questions, dict(project.lab.answers), {}
    for question in questions:
        if twin := next((other for other in unmatched if other.prompt == question.prompt), None):
            unmatched.remove(twin)
            answers[question] = typed.get(twin.number, "")
    positions = {other.number for other in unmatched} if alike else set()
    for question in questions:
        if question not in answers and question.number in positions:
            answers[question] = typed.get(question.number, "")
    return answers


def _data_given(lab: Project, text: str) -> set[str]:
    """Fingerprints of the lab's own data, and of any that its steps lead to."""
    lesson, start = parse_lesson(text), start_for(lab, text)
    personal = is_personal(lesson_text(lab.lab, lab.notes))
    experiments, now = [start] if personal else [start, lab.experiment], start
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


def _add_problem(row: Row, sentence: str) -> None:
    row["problem"] = f"{row.get('problem', '')} {sentence}".strip()
