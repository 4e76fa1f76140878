"""The guessed target, and the check that says when it or the task is a weak guess."""

from dataclasses import replace

import numpy as np
import pytest

from mdlgui.engine.data.roles import guess_roles
from mdlgui.engine.experiment import Experiment, ReadOptions
from mdlgui.engine.run.study import prepare
from mdlgui.files.reading import read_pasted

ROWS = 48
CELLS = {
    "number": lambda random: random.normal(size=ROWS).round(2),
    "words": lambda random: random.choice(["oak", "elm", "ash"], ROWS),
    "two": lambda random: random.choice([0, 1], ROWS),
    "constant": lambda random: ["checked"] * ROWS,
    "twelve": lambda random: np.arange(ROWS) % 12,
    "three": lambda random: np.arange(ROWS) % 3,
    "doses": lambda random: np.arange(ROWS) % 4 * 50,
}


def table(columns):
    """From 'a b:words': a column of numbers and one of words."""
    random = np.random.default_rng(0)
    named = dict((*word.split(":"), "number")[:2] for word in columns.split())
    rows = [named, *zip(*(CELLS[sort](random) for sort in named.values()), strict=True)]
    return read_pasted("\n".join(",".join(map(str, row)) for row in rows), "cells", ReadOptions())


def guesses(experiment, data):
    return [check for check in prepare(experiment, data).checks if check.kind == "guessed-target"]


@pytest.mark.parametrize(
    ("columns", "target", "weak"),
    [
        ("letter:words f1 f2 f3", "letter", True),
        ("kind:three f1 f2 f3", "kind", True),
        ("a tree:words b", "tree", True),
        ("a ill:two b", "ill", True),
        ("a b c", "c", True),
        ("a b Remarks:constant", "b", True),
        ("sex:two age height", "height", True),
        ("a b tree:words", "tree", False),
        ("x1:two x2 t", "t", False),
        ("a b", "b", False),
        ("class:words a b:two", "class", False),
        ("a y tree:constant b", "y", False),
    ],
)
def test_the_guess_and_whether_it_is_weak(columns, target, weak):
    data = table(columns)
    assert guess_roles(data).target == target
    assert bool(guesses(Experiment(), data)) == weak


def test_each_mend_settles_the_target():
    data = table("a tree:words b")
    [check] = guesses(Experiment(), data)
    mended = [Experiment(**mend.changes) for mend in check.mends]
    assert [prepare(experiment, data).data.target for experiment in mended] == ["tree", "b", "a"]
    assert not any(guesses(experiment, data) for experiment in mended)


@pytest.mark.parametrize(
    ("sort", "tasks"),
    [
        ("twelve", ["classification", "regression"]),
        ("doses", ["regression", "classification"]),
        ("three", []),
        ("number", []),
    ],
)
def test_evenly_repeated_whole_numbers_may_be_either_task(sort, tasks):
    data = table(f"a b y:{sort}")
    mended = [Experiment(**mend.changes) for check in guesses(Experiment(), data) for mend in check.mends]
    assert [prepare(experiment, data).data.task for experiment in mended] == tasks
    assert not any(guesses(experiment, data) for experiment in mended)


def test_a_table_stored_without_a_guess_keeps_its_last_column():
    assert guess_roles(replace(table("letter:words f1 f2 f3"), likely_targets=())).target == "f3"


def test_the_guess_is_weak_when_the_last_column_is_left_to_fill_in():
    rows = "".join(f"{at}.5,{at % 7}.25,{'yes' if at % 3 else 'no'},\n" for at in range(30))
    table = read_pasted(f"hours,sleep,tutor,passed\n{rows}", "new", ReadOptions())
    assert table.likely_targets == ("tutor", "hours")
