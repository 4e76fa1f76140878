"""A confusion matrix as a student types it, and three lazy classifiers to put in its place."""

import re

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.errors import InputError

MOST_CLASSES, MOST_DIGITS = 100, 12

DIGITS = """\
931    0   3   3   0  30   8   2   3   0
  0 1091   3   3   0   3   5   1  29   0
 16    2 896  14  16   5  19  24  30  10
  6    1  24 909   0  19   6  17  18  10
  1    3   6   1 900   2  14   2  15  38
 15    3   8  57   6 728  18   8  39  10
 22    3  10   1  17  19 879   3   4   0
  4   15  28   6   8   0   0 925   4  38
 11    6  14  29  10  28  11  17 832  16
 12    7   6  12  48  18   0  24   7 875"""


def read_matrix(text: str) -> Array:
    """(classes, classes) counts, from a row per line or from `[[7, 2], [4, 1]]` or `7 2; 4 1`."""
    lines = re.split(r"[\n\]]", text)
    lines = lines if sum(bool(line.strip()) for line in lines) > 1 else text.split(";")
    rows = [cells for line in lines if (cells := re.findall(r"[^\s,;\[\]]+", line))]
    if not 2 <= len(rows) <= MOST_CLASSES:
        raise InputError(f"Type a line of counts for each class. There can be 2 to {MOST_CLASSES} classes.")
    for number, cells in enumerate(rows, 1):
        for cell in cells:
            if not (cell.isdecimal() and len(cell) <= MOST_DIGITS):
                raise InputError(
                    f"'{cell[:20]}' in row {number} is not a count. "
                    f"Type whole numbers from 0 up, of at most {MOST_DIGITS} digits."
                )
        if len(cells) != len(rows):
            raise InputError(
                f"There are {len(rows)} rows, so each needs {len(rows)} counts, but row {number} has "
                f"{len(cells)}. Write a thousand as 1000."
            )
    matrix = np.array([[int(cell) for cell in cells] for cells in rows], dtype=np.int64)
    if not matrix.any():
        raise InputError("All the counts are 0, so there is nothing to score.")
    return matrix


def matrix_text(matrix: Array) -> str:
    widths = [len(str(largest)) for largest in matrix.max(axis=0)]
    return "\n".join(" ".join(map(str.rjust, map(str, row), widths)) for row in matrix.tolist())


def all_positive(matrix: Array, positive: int) -> Array:
    """The same examples, all predicted to be in one class."""
    eager = np.zeros_like(matrix)
    eager[:, positive] = matrix.sum(axis=1)
    return eager


def none_positive(matrix: Array, positive: int) -> Array:
    """The same examples, none of them predicted to be in the class."""
    shy = matrix.copy()
    shy[:, (positive + 1) % len(shy)] += shy[:, positive]
    shy[:, positive] = 0
    return shy


def one_positive(matrix: Array, positive: int) -> Array:
    """The same examples with a single one, a right one, predicted to be in the class."""
    shy = none_positive(matrix, positive)
    if shy[positive].any():
        shy[positive, shy[positive].argmax()] -= 1
        shy[positive, positive] = 1
    return shy


MATRICES = {"rare": "15 5\n10 970", "course": "7 2\n4 1", "digits": DIGITS}
LAZY = {"all": all_positive, "one": one_positive, "none": none_positive}
