"""Per-class scores against the course's two matrices and scikit-learn."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics

from mdlgui.engine.analysis.class_scores import (
    AVERAGES,
    arithmetic_sheet,
    average,
    cells_of,
    classes_sheet,
    per_class,
    shares,
    workings,
)
from mdlgui.engine.analysis.held_out import confusion_matrix

DIGITS = np.array(
    [
        [931, 0, 3, 3, 0, 30, 8, 2, 3, 0],
        [0, 1091, 3, 3, 0, 3, 5, 1, 29, 0],
        [16, 2, 896, 14, 16, 5, 19, 24, 30, 10],
        [6, 1, 24, 909, 0, 19, 6, 17, 18, 10],
        [1, 3, 6, 1, 900, 2, 14, 2, 15, 38],
        [15, 3, 8, 57, 6, 728, 18, 8, 39, 10],
        [22, 3, 10, 1, 17, 19, 879, 3, 4, 0],
        [4, 15, 28, 6, 8, 0, 0, 925, 4, 38],
        [11, 6, 14, 29, 10, 28, 11, 17, 832, 16],
        [12, 7, 6, 12, 48, 18, 0, 24, 7, 875],
    ]
)


def test_the_courses_two_class_matrix():
    rows = arithmetic_sheet(np.array([[7, 2], [4, 1]]), ("yes", "no"), 0).rows
    assert {name: (value, counts) for name, value, counts, _ in rows} == {
        "precision": (7 / 11, "7 / (7+4)"),
        "recall": (7 / 9, "7 / (7+2)"),
        "F": (0.7, "2·7 / (2·7+4+2)"),
        "specificity": (1 / 5, "1 / (1+4)"),
        "accuracy": (8 / 14, "8 / 14"),
    }


def test_the_courses_digit_matrix():
    rows = classes_sheet(DIGITS, tuple("0123456789")).rows
    assert [row[4] for row in rows[:10]] == [980, 1135, 1032, 1010, 982, 892, 958, 1028, 974, 1009]
    assert rows[9][1:] == [875 / 997, 875 / 1009, 1750 / 2006, 1009, 997]
    assert rows[-1][:4] == ["micro average", 0.8966, 0.8966, 0.8966]


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 3)), min_size=1, max_size=25))
def test_scores_and_averages_equal_scikit_learns(pairs):
    actual, predicted = np.array(pairs).T
    matrix, options = confusion_matrix(actual, predicted, 4), {"labels": range(4), "zero_division": np.nan}
    scores = per_class(matrix).values()
    expected = metrics.precision_recall_fscore_support(actual, predicted, **options)[:3]
    np.testing.assert_allclose(list(scores), expected)
    for kind in AVERAGES:
        means = np.array([average(matrix, values, kind) for values in scores])
        expected = metrics.precision_recall_fscore_support(actual, predicted, average=kind, **options)[:3]
        # With no weight left scikit-learn falls back on the plain mean; here that is one more 0/0.
        known = ~np.isnan(means) | (kind != "weighted")
        np.testing.assert_allclose(means[known], np.array(expected)[known])


def test_zero_over_zero_is_undefined_and_the_average_says_so():
    sheet = classes_sheet(np.array([[3, 0], [1, 0]]), ("a", "b"))
    assert sheet.rows[1][1:4] == ["undefined", 0, 0]
    assert sheet.rows[2][:2] == ["macro average", 0.75]
    by_default = metrics.precision_score([0, 0, 0, 1], [0, 0, 0, 0], average="macro", zero_division=0)
    assert f"{by_default:.4f}" in sheet.remarks[2, 1]
    assert {row[1] for row in arithmetic_sheet(np.zeros((2, 2), int), ("a", "b"), 0).rows} == {"undefined"}


@pytest.mark.parametrize("name", ["precision", "recall", "specificity", "accuracy"])
def test_the_lit_cells_add_up_to_the_score(name):
    top, bottom = cells_of(name, 5, 10)
    assert DIGITS[top].sum() / DIGITS[bottom].sum() == workings(DIGITS, 5)[name].value


def test_shares_by_row_and_column_hold_recall_and_precision():
    scores = per_class(DIGITS)
    np.testing.assert_allclose(shares(DIGITS, "row").diagonal(), scores["recall"])
    np.testing.assert_allclose(shares(DIGITS, "column").diagonal(), scores["precision"])
