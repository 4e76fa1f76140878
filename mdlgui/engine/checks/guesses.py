"""Guesses that every score rests on, and that may well be wrong: the target, and the task."""

from collections.abc import Iterator

import numpy as np

from mdlgui.engine.base.notes import Mend
from mdlgui.engine.checks.check import Check, DataToCheck
from mdlgui.engine.checks.sample import MOST_COLUMNS
from mdlgui.engine.data.roles import guess_task, names_classes, target_like_names
from mdlgui.engine.data.screening import words_of
from mdlgui.engine.data.table import Column

MOST_CLASSES = 100
FEWEST_REPEATS = 3

_ANSWERS = "price value cost sales revenue profit salary income wage yield strength score total"
_OUTCOMES = "target label class category outcome result status decision diagnosis risk"


def check_guesses(to_check: DataToCheck) -> Iterator[Check]:
    """The task is questioned only once the target is settled."""
    if check := _weak_target(to_check) or _weak_task(to_check):
        yield check


def _weak_target(to_check: DataToCheck) -> Check | None:
    chosen, table, target = to_check.chosen, to_check.table, to_check.data.target
    if chosen.target is not None or table.target:
        return None
    excluded = {table.column(key).name for key in (*chosen.ignore, *(chosen.features or ()))}
    excluded |= {target, to_check.resolved.counts or ""}
    rivals = [name for name in table.likely_targets if name not in excluded][:2]
    numbers = [
        item.name
        for item in to_check.data.inputs
        if not (item.levels or item.form or item.name in excluded or to_check.resolved.counts)
    ]
    answers = [name for name in numbers if set(words_of(name)[-1:]) & set(_ANSWERS.split())]
    if not rivals and (_plainly_a_target(table.column(target)) or not table.likely_targets or not answers):
        return None
    if not (answers or any(_is_quantity(table.column(name)) for name in (target, *rivals))):
        answers = [name for name in numbers[-MOST_COLUMNS:] if _is_quantity(table.column(name))]
    rivals = list(dict.fromkeys([*rivals[:1], *answers[-1:], *rivals[1:]]))[:2]
    others = " or ".join(f"'{name}'" for name in rivals)
    return Check(
        "guessed-target",
        target,
        f"The target '{target}' is a guess: it could also be {others}. Choose the column to predict.",
        tuple(Mend(f"Predict {name}", {"target": name}) for name in (target, *rivals)),
    )


def _is_quantity(column: Column) -> bool:
    return guess_task(column) == "regression"


def _plainly_a_target(column: Column) -> bool:
    """By its name, or as a yes or no. A category such as a region is last as often by chance."""
    named = target_like_names([column]) or set(words_of(column.name)) & set(_OUTCOMES.split())
    yes_or_no = not {level.casefold() for level in column.levels[:2]}.isdisjoint({"yes", "true"})
    return bool(named or yes_or_no or not column.coded)


def _weak_task(to_check: DataToCheck) -> Check | None:
    """Whole numbers that each occur about as often may be classes, or the doses of an experiment."""
    chosen, data = to_check.chosen, to_check.data
    column = to_check.table.by_name().get(data.target)
    if chosen.task or chosen.score or column is None or column.kind != "numeric" or names_classes(column):
        return None
    if len(np.unique(column.values[:1000])) > MOST_CLASSES + 1:
        return None
    values, counts = np.unique(column.values[~column.missing()], return_counts=True)
    even = counts.min() >= FEWEST_REPEATS and counts.max() <= 2 * counts.min()
    if not (even and 3 <= len(values) <= MOST_CLASSES) or (values % 1).any():
        return None
    numbered = values[0] in (0, 1) and (np.diff(values) == 1).all()
    if data.classes and numbered:  # 0, 1, 2 is how classes are usually written
        return None
    as_classes = Mend(f"Treat as {len(values)} classes", {"task": "classification"})
    as_number = Mend("Treat as a number", {"task": "regression"})
    taken, other = ("classes", "a quantity") if data.classes else ("a quantity", "classes")
    return Check(
        "guessed-target",
        data.target,
        f"'{data.target}' holds {len(values)} whole numbers, each about as often. They are taken as {taken}, "
        f"which is a guess: they could be {other}. Choose the task.",
        (as_number, as_classes) if data.classes else (as_classes, as_number),
    )
