"""A column that looks like a subject measured repeatedly, whose rows the splits should keep together.

Its name, or labels such as S01, may say so, and so does a column of times that starts afresh for each
subject. The values say so when a subject's rows resemble each other.
That is measured by the intraclass correlation: the share of a column's variance that lies between the
subjects, 1 − (variance within a subject) / (variance of all rows).
"""

import re
from collections.abc import Iterator

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.notes import Mend
from mdlgui.engine.checks.check import Check, DataToCheck
from mdlgui.engine.checks.leak import FEW_VALUES
from mdlgui.engine.checks.sample import Sample, at_both_ends
from mdlgui.engine.data.rows.grouping import names_each_row, stem
from mdlgui.engine.data.screening import TIME_WORDS, words_of
from mdlgui.engine.data.table import Column

FEWEST_SUBJECTS = 5
FEWEST_UNNAMED = 8  # fewer, with no telling name, are an ordinary category
FEWEST_UNLABELLED = 20  # with nothing but the values to go by, fewer are kinds, such as breeds
MOST_COMPARED = 12  # inputs

_SUBJECTS = (
    "subject subj patient participant person individual speaker writer user customer client respondent "
    "volunteer student pupil child animal mouse rat donor household player athlete driver specimen"
)
_OCCASIONS = TIME_WORDS | {"visit", "wave", "session", "trial", "occasion", "age", "days", "weeks", "months"}
_NUMBERING = ("id", "no", "nr", "num", "number", "code", "name")
_CODE = re.compile(r"[^\W\d]{0,12}[\W_]?\d+")


def repeated_subjects(to_check: DataToCheck) -> Iterator[Check]:
    table, sample = to_check.table, to_check.sample
    if to_check.data.groups is not None or not to_check.validates or table.pixels is not None:
        return
    if to_check.resolved.counts:
        return
    found = []
    for column in (table.columns[position] for position in at_both_ends(len(table.columns))):
        subject_of = None if column.name == to_check.target_column else _subjects(column, sample)
        if subject_of is not None and (evidence := _evidence(column, subject_of, sample)):
            found.append((evidence, column))
    if not found:
        return
    column = max(found, key=lambda pair: pair[0])[1]
    which = f"'{column.name}' but for its running number" if names_each_row(column) else f"'{column.name}'"
    check = Check(
        "groups",
        column.name,
        f"Rows repeat the same {which}, so the folds share them and the scores may flatter.",
        (Mend("Keep them together", {"groups": column.name}),),
        brief=f"the folds share rows of the same '{column.name}'",
    )
    yield to_check.mend(
        check,
        f"Rows repeat the same {which}, so they are kept together, and the scores are for new ones.",
        f"kept each '{column.name}' together",
        "Split them",
        free=to_check.splits_are_open and not to_check.is_named_input(column.name),
    )


def _subjects(column: Column, sample: Sample) -> Array | None:
    """(rows,) numbers of the subjects, or −1. None unless there are several, and most rows share one."""
    last_word = "".join(words_of(column.name)[-1:])
    if column.kind == "date" or last_word in TIME_WORDS or last_word.endswith(("year", "yr")):
        return None
    if not column.coded and np.nansum(column.values[:20] % 1):  # fractions name nobody
        return None
    values = sample.values_of(column)
    present = ~np.isnan(values)
    if present.mean() < 0.5 or (values[present][:200] % 1).any():
        return None
    distinct, found = np.unique(values[present], return_inverse=True)
    if names_each_row(column):
        if not _shares_stems(column):
            return None
        stems = [stem(column.levels[int(code)]) for code in distinct]
        found = np.unique(stems, return_inverse=True)[1][found]
    sizes = np.bincount(found)
    repeated = sizes[sizes > 1]
    if len(repeated) < FEWEST_SUBJECTS or repeated.sum() < len(values) / 2 or sizes.max() > len(values) / 2:
        return None
    subject_of = np.full(len(values), -1)
    subject_of[present] = found
    return subject_of


def _shares_stems(column: Column) -> bool:
    """A glance at the first names, which saves cutting them all."""
    names = column.levels[:200]
    return len({stem(name) for name in names}) <= 0.75 * len(names)


def _evidence(column: Column, subject_of: Array, sample: Sample) -> float:
    """0 for none. The less the name and the labels say, the more the rows must resemble each other."""
    words, subjects = words_of(column.name), int(subject_of.max()) + 1
    telling_words = [word for word in words if word not in _NUMBERING]
    named = bool(telling_words) and telling_words[-1].removesuffix("id") in _SUBJECTS.split()
    coded = column.coded and (names_each_row(column) or all(map(_CODE.fullmatch, column.levels[:20])))
    labelled = coded or words[-1:] == ["id"] or words == ["nr"]
    if subjects == len(sample.rows.classes) and _resemblance(_targets(sample), subject_of) > 0.99:
        return 0.0  # the classes under other names
    if named and (labelled or len(words) > len(telling_words)):
        return 3.0
    if not named and subjects < (FEWEST_SUBJECTS if labelled else FEWEST_UNNAMED):
        return 0.0
    if _followed_in_time(subject_of, sample):
        return 2.5 + named
    in_target = _resemblance(_targets(sample), subject_of)
    # By chance alone it is about 0 ± √(2·subjects) / (rows − subjects).
    if in_target < max(0.1 if named else 0.3, 3 * np.sqrt(2 * subjects) / (len(subject_of) - subjects)):
        return 0.0
    numbers = [x for item, x in sample.inputs if not item.levels and item.name != column.name][:MOST_COMPARED]
    if not column.coded and not labelled and _is_quantity([*_targets(sample), *numbers], subject_of, named):
        return 0.0
    recodes_target = in_target > 0.99 and subjects <= FEW_VALUES  # which is for the check of leaks
    if named or ((names_each_row(column) or words in (["id"], ["nr"])) and not recodes_target):
        return 1 + named + in_target
    # Any useful category has similar targets. A subject's rows are alike in their measurements too.
    if not labelled and subjects < FEWEST_UNLABELLED:
        return 0.0
    in_inputs = [_resemblance([x], subject_of) for x in numbers]
    return in_target if len(in_inputs) > 1 and np.median(in_inputs) >= 0.5 else 0.0


def _followed_in_time(subject_of: Array, sample: Sample) -> bool:
    """A panel: some input tells the time, and every subject goes through much the same times in order."""
    clocks = [x for item, x in sample.inputs if _OCCASIONS.intersection(words_of(item.name)[-1:])]
    if not clocks:
        return False
    order = np.argsort(subject_of, kind="stable")
    same_subject = np.diff(subject_of[order]) == 0
    subjects = np.count_nonzero(~same_subject) + 1
    in_blocks = np.count_nonzero(np.diff(subject_of)) < subjects
    for times in clocks[:MOST_COMPARED]:
        steps = np.diff(times[order])
        starts_afresh = (steps[same_subject] > 0).mean() > 0.98 and (steps[~same_subject] < 0).mean() > 0.9
        if starts_afresh and (in_blocks or len(times) >= 0.5 * subjects * len(np.unique(times))):
            return True
    return False


def _targets(sample: Sample) -> list[Array]:
    """The target as numbers: for classes, a column of 0 and 1 for each of the first few."""
    y, classes = sample.rows.y, len(sample.rows.classes)
    return [(y == label).astype(float) for label in range(min(classes, 10))] if classes else [y]


def _resemblance(columns: list[Array], subject_of: Array) -> float:
    """The intraclass correlation of these columns together."""
    within = overall = 0.0
    for column in columns:
        known = (subject_of >= 0) & ~np.isnan(column)
        values, subjects = column[known], subject_of[known]
        sizes = np.bincount(subjects)
        if len(values) > np.count_nonzero(sizes):
            means = np.bincount(subjects, values) / np.maximum(sizes, 1)
            within += ((values - means[subjects]) ** 2).sum() / (len(values) - np.count_nonzero(sizes))
            overall += values.var(ddof=1)
    return 1 - within / overall if overall else 0.0


def _is_quantity(columns: list[Array], subject_of: Array, named: bool) -> bool:
    """Close values of a quantity have similar rows, whereas subjects 7 and 8 are strangers."""
    known = subject_of >= 0
    sizes = np.bincount(subject_of[known])
    if not named and sizes.std() > 0.6 * sizes.mean():  # a study measures everyone about equally often
        return True
    likeness = []
    for column in columns:
        means = np.bincount(subject_of[known], np.nan_to_num(column[known])) / sizes
        if means.var() > 0:
            likeness.append(1 - np.mean(np.diff(means) ** 2) / (2 * means.var(ddof=1)))
    return not named and bool(np.median(likeness) > 0.4)
