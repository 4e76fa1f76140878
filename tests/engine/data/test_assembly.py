import numpy as np
import pytest
from sklearn.model_selection import train_test_split

from mdlgui.engine.base.errors import InputError
from mdlgui.engine.data.assembly import assemble
from mdlgui.engine.experiment import Experiment, ReadOptions
from mdlgui.engine.run.settling_roles import resolve_roles
from mdlgui.files.reading import read_pasted

TRAIN = "size,colour,class\n1,red,no\n2,blue,yes\n3,red,no\n4,blue,yes\n"


def assembled(text, test=None, **choices):
    table, held = (cells and read_pasted(cells, "cells", ReadOptions()) for cells in (text, test))
    data, warnings = assemble(resolve_roles(Experiment(**choices), table), table, held)
    return data, " ".join(map(str, warnings))


def test_a_test_file_is_matched_by_column_name_and_category_name():
    data, said = assembled(TRAIN, "Class;extra;COLOUR;size\nyes;7;red;1,5\nmaybe;8;green;2,5\n")
    assert "1 row was of a class" in said and "1 row was in a category of 'colour'" in said
    assert data.classes == ("maybe", "no", "yes")
    assert (data.y.tolist(), data.test.y.tolist()) == ([1, 2, 1, 2], [2, 0])
    assert (data.x[0].tolist(), data.test.x.tolist()) == ([1, 1], [[1.5, 1], [2.5, -1]])


@pytest.mark.parametrize(
    ("test", "cause"),
    [
        ("size,class\n1,no\n", "lacks the input column colour"),
        ("size,colour,class\n1,red,0\n", "shares no class"),
        ("n,size,colour,class\n1,big,red,no\n", "should hold numbers"),
    ],
)
def test_a_test_file_that_does_not_fit_is_refused(test, cause):
    with pytest.raises(InputError, match=cause):
        assembled(TRAIN, test)


@pytest.mark.parametrize(
    ("gaps", "policy", "rows", "said"),
    [
        (4, None, 96, "4 rows were left out"),
        (5, None, 100, "5 rows were kept"),
        (4, "impute", 100, "4 rows were kept"),
        (5, "drop", 95, "5 rows were left out"),
    ],
)
def test_rows_with_gaps_are_dropped_or_kept_and_always_counted(gaps, policy, rows, said):
    text = "x,y\n" + "".join(f"{'?' if row < gaps else row},{row / 2}\n" for row in range(100)) + "7,?\n"
    data, warnings = assembled(text, missing=policy)
    assert data.source_rows.tolist() == list(range(100 - rows, 100))
    assert said in warnings and "1 row was left out because 'y' is missing" in warnings


def test_classes_coded_as_numbers_are_sorted_as_numbers():
    data, _ = assembled("x,y\n1,10\n2,2\n3,10\n4,2.0\n")
    assert (data.classes, data.y.tolist()) == (("2", "10"), [1, 0, 1, 0])


def test_a_split_column_follows_its_rows_when_some_are_dropped():
    data, _ = assembled("x,y,train\n1,?,1\n2,2.5,0\n3,3.5,1\n4,4.5,1\n")
    assert (data.x.tolist(), data.test.x.tolist()) == ([[3], [4]], [[2]])


@pytest.mark.parametrize("task", ["regression", "classification"])
def test_a_test_share_equals_train_test_split(task):
    y = np.arange(30) % 3
    text = "x,y\n" + "".join(f"{row},{label}\n" for row, label in enumerate(y))
    data, _ = assembled(text, task=task, test_share=0.3, seed=4)
    strata = y if task == "classification" else None
    train, test = train_test_split(np.arange(30), test_size=0.3, random_state=4, stratify=strata)
    assert (data.source_rows.tolist(), data.test.source_rows.tolist()) == (train.tolist(), test.tolist())


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("x,y\n1,a\n2,a\n", "one class only"),
        ("x,y\n1,2\n", "At least 2 rows"),
        ("x,y\n1e200,1\n2,3\n", "too large"),
    ],
)
def test_data_with_nothing_to_learn_is_refused(text, cause):
    with pytest.raises(InputError, match=cause):
        assembled(text)
