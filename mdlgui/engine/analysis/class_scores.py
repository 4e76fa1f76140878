"""Precision, recall and F from a confusion matrix, with their arithmetic. 0/0 is undefined, not 0.

Matrices are (classes, classes) counts: rows are actual classes and columns predicted ones.
"""

import math
from dataclasses import dataclass

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.sheet import Cell, Sheet

UNDEFINED = "undefined"
FORMULAS = {
    "precision": "TP / (TP+FP)",
    "recall": "TP / (TP+FN)",
    "F": "2TP / (2TP+FP+FN)",
    "specificity": "TN / (TN+FP)",
    "accuracy": "right / all",
}
MEANINGS = {
    "precision": "Of the rows predicted to be in the class, the share that really are.",
    "recall": "Of the rows really in the class, the share that were found. Also called sensitivity.",
    "F": "The harmonic mean of precision P and recall R: 2·P·R / (P + R). Also called F1.",
    "specificity": "Of the rows outside the class, the share that were not predicted to be in it.",
    "accuracy": "The diagonal's share of all rows.",
}
AVERAGES = {
    "macro": "The plain mean over the classes.",
    "weighted": "The mean over the classes, each weighted by its actual rows.",
    "micro": "From TP, FP and FN summed over the classes. It equals the accuracy.",
}


def ratio(top: Array | float, bottom: Array | float) -> Array:
    """NaN where `bottom` is 0."""
    found: Array = np.divide(top, np.where(np.equal(bottom, 0), np.nan, bottom))
    return found


def defined(value: float) -> Cell:
    return UNDEFINED if math.isnan(value) else float(value)


def per_class(matrix: Array) -> dict[str, Array]:
    """(classes,) precision, recall and F, each class in turn being the positive one."""
    hits, predicted, actual = matrix.diagonal(), matrix.sum(axis=0), matrix.sum(axis=1)
    return {
        "precision": ratio(hits, predicted),
        "recall": ratio(hits, actual),
        "F": ratio(2 * hits, predicted + actual),
    }


def average(matrix: Array, values: Array, kind: str) -> float:
    """One of the AVERAGES of a `per_class` score, over the classes for which it is defined."""
    if kind == "micro":
        return float(ratio(matrix.trace(), matrix.sum()))
    weights = ~np.isnan(values) * (matrix.sum(axis=1) if kind == "weighted" else 1)
    return float(ratio(np.nansum(values * weights), weights.sum()))


def commonest_mistakes(matrix: Array) -> list[tuple[int, int]]:
    """Up to three (actual, predicted) cells, the fullest first."""
    wrong = matrix * ~np.eye(len(matrix), dtype=bool)
    cells = [divmod(at, len(matrix)) for at in np.argsort(-wrong, axis=None, kind="stable")[:3].tolist()]
    return [cell for cell in cells if wrong[cell]]


def against_rest(matrix: Array, positive: int) -> tuple[int, int, int, int]:
    """TP, FN, FP and TN."""
    tp, actual, predicted = matrix[positive, positive], matrix[positive].sum(), matrix[:, positive].sum()
    return int(tp), int(actual - tp), int(predicted - tp), int(matrix.sum() - actual - predicted + tp)


@dataclass(frozen=True)
class Working:
    """One score worked out. `counts` is its formula with the numbers put in."""

    name: str
    counts: str
    top: int
    bottom: int

    @property
    def value(self) -> float:
        return float(ratio(self.top, self.bottom))


def workings(matrix: Array, positive: int) -> dict[str, Working]:
    """In the order of FORMULAS."""
    tp, fn, fp, tn = against_rest(matrix, positive)
    right, rows = int(matrix.trace()), int(matrix.sum())
    found = (
        Working("precision", f"{tp} / ({tp}+{fp})", tp, tp + fp),
        Working("recall", f"{tp} / ({tp}+{fn})", tp, tp + fn),
        Working("F", f"2·{tp} / (2·{tp}+{fp}+{fn})", 2 * tp, 2 * tp + fp + fn),
        Working("specificity", f"{tn} / ({tn}+{fp})", tn, tn + fp),
        Working("accuracy", f"{right} / {rows}", right, rows),
    )
    return {working.name: working for working in found}


def cells_of(score: str, positive: int, classes: int) -> tuple[Array, Array]:
    """(classes, classes) masks of the cells in a score's numerator and in its denominator."""
    actual, predicted = np.indices((classes, classes))
    row, column = actual == positive, predicted == positive
    return {
        "precision": (row & column, column),
        "recall": (row & column, row),
        "F": (row & column, row | column),
        "specificity": (~row & ~column, ~row),
        "accuracy": (actual == predicted, np.ones_like(row)),
    }[score]


def arithmetic_sheet(matrix: Array, classes: tuple[str, ...], positive: int) -> Sheet:
    found = workings(matrix, positive).values()
    return Sheet(
        f"Scores with '{classes[positive]}' as the positive class",
        ["score", "value", "with the counts", "formula"],
        [[one.name, defined(one.value), one.counts, FORMULAS[one.name]] for one in found],
        ["", "0/0 is undefined.", "", "TP, FP: true and false positives. TN, FN: true and false negatives."],
    )


def classes_sheet(matrix: Array, classes: tuple[str, ...]) -> Sheet:
    """A row per class, then the AVERAGES."""
    scores, total = per_class(matrix), int(matrix.sum())
    totals = np.column_stack([matrix.sum(axis=1), matrix.sum(axis=0)]).tolist()
    rows: list[list[Cell]] = [
        [name, *(defined(values[at]) for values in scores.values()), *totals[at]]
        for at, name in enumerate(classes)
    ]
    remarks = {}
    for kind in AVERAGES:
        means = [average(matrix, values, kind) for values in scores.values()]
        for column, (values, mean) in enumerate(zip(scores.values(), means, strict=True), 1):
            # A class that is neither present nor predicted is unknown to scikit-learn too.
            zeroed = average(matrix, np.where(np.isnan(scores["F"]), np.nan, np.nan_to_num(values)), kind)
            if abs(zeroed - mean) > 1e-12:
                remarks[len(rows), column] = (
                    "Classes for which it is undefined are left out. "
                    f"Counting them as 0, as scikit-learn does by default, gives {zeroed:.4f}."
                )
        rows.append([f"{kind} average", *map(defined, means), total, total])
    return Sheet(
        "Scores by class",
        ["class", *scores, "actual", "predicted"],
        rows,
        [
            "\n".join(f"{kind.title()} average: {meaning}" for kind, meaning in AVERAGES.items()),
            *(f"{FORMULAS[name]}. {MEANINGS[name]}" for name in scores),
            "Rows that are in the class (the support).",
            "Rows predicted to be in the class.",
        ],
        remarks,
        frozenset((row, 0) for row in range(len(classes), len(rows))),
    )


def matrix_sheet(values: Array, classes: tuple[str, ...], title: str) -> Sheet:
    rows: list[list[Cell]] = [[name, *row] for name, row in zip(classes, values.tolist(), strict=True)]
    return Sheet(title, ["actual", *(f"predicted {name}" for name in classes)], rows)


def shares(matrix: Array, of: str) -> Array:
    """The counts as they are if `of` is "", else divided by the total of their "row" or "column"."""
    return ratio(matrix, matrix.sum(axis=int(of == "row"), keepdims=True)) if of else matrix
