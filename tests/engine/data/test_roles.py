import pytest

from mdlgui.engine.base.errors import InputError
from mdlgui.engine.data.roles import guess_roles, guess_task, training_rows
from mdlgui.engine.experiment import ReadOptions
from mdlgui.files.reading import read_pasted

ROWS = 12
COUNTER = list(range(1, ROWS + 1))
SHUFFLED = [number * 5 % 13 for number in COUNTER]
SIZES = [number / 8 for number in SHUFFLED]
CLASSES = ["a", "b"] * 6
NAMES = [f"name{number}" for number in COUNTER]
DATES = [f"2024-01-{number:02}" for number in COUNTER]


def table(names, *columns):
    lines = [names] * bool(names) + [",".join(map(str, row)) for row in zip(*columns, strict=True)]
    return read_pasted("\n".join(lines), "cells", ReadOptions())


@pytest.mark.parametrize(
    ("name", "values", "used"),
    [
        ("", COUNTER, False),
        ("Unnamed: 0", SHUFFLED, False),
        ("No.", COUNTER, False),
        ("customer_id", SHUFFLED, False),
        ("PassengerId", COUNTER, False),
        ("who", NAMES, False),
        ("when", DATES, False),
        ("Date", [45_000 + day for day in SHUFFLED], False),
        ("", ["slope", "rises", *[""] * 10], False),
        ("blank", [""] * ROWS, False),
        ("x", COUNTER, True),
        ("month", COUNTER, True),
        ("acid", SHUFFLED, True),
        ("index", SIZES, True),
        ("group id", [1, 2, 3] * 4, True),
        ("test", [0, 1] * 6, True),
    ],
)
def test_which_columns_are_inputs(name, values, used):
    data = table(f"{name},size,kind", values, SIZES, CLASSES)
    roles, first = guess_roles(data), data.columns[0].name
    assert (roles.target, roles.inputs) == ("kind", (first, "size") if used else ("size",))
    assert set(roles.reasons) == (set() if used else {first})


def test_a_date_or_counter_is_the_input_when_there_is_no_other():
    assert guess_roles(table("riders,when", SIZES, DATES)).inputs == ("when",)
    assert guess_roles(table("id,height", COUNTER, SIZES)).inputs == ("id",)


@pytest.mark.parametrize(
    ("names", "target"),
    [("a,b,c", "c"), ("a,Class,c", "Class"), ("y,x1,x2", "y"), ("x,y,z", "z"), ("class,age,price", "price")],
)
def test_the_target_is_named_so_or_last(names, target):
    assert guess_roles(table(names, SIZES, SIZES, SIZES)).target == target


def test_a_sparse_column_stays_an_input_in_a_file_without_names():
    assert guess_roles(table("", SIZES, [1.5, *["?"] * 11], CLASSES)).inputs == ("column 1", "column 2")


def test_a_class_may_come_first_in_a_file_without_names():
    assert guess_roles(table("", sorted([1, 2, 3] * 4), *[SIZES] * 4)).target == "column 1"
    assert guess_roles(table("", ["M", "F"] * 6, *[SIZES] * 3, SHUFFLED)).target == "column 5"


@pytest.mark.parametrize(
    ("values", "task"),
    [
        (CLASSES, "classification"),
        ([2, 4, "?"] * 4, "classification"),
        ([0.5, 1.5] * 6, "regression"),
        ([*range(9), 1, 2, 3], "regression"),
    ],
)
def test_the_task(values, task):
    assert guess_task(table("x,t", SIZES, values).column("t")) == task


@pytest.mark.parametrize(
    ("name", "train", "test"),
    [("train", 1, 0), ("train", "T", "F"), ("is_test", 0, 1), ("part", "Train", "Test")],
)
def test_a_column_may_mark_the_split(name, train, test):
    data = table(f"x,t,{name}", SIZES, SIZES, [train, train, test] * 4)
    roles = guess_roles(data)
    assert (roles.target, roles.inputs, roles.split) == ("t", ("x",), name)
    assert training_rows(data.column(name)).tolist() == [True, True, False] * 4


@pytest.mark.parametrize("values", [SIZES, [1] * ROWS, [1, 0, "?"] * 4])
def test_other_columns_cannot_mark_it(values):
    with pytest.raises(InputError, match="cannot mark the training rows"):
        training_rows(table("x,train", SIZES, values).column("train"))
