"""Quick models with which a check tries out a mend: does validation get better, or worse?

They read some rows only, and are scored by leaving out one row at a time. For ridge regression that takes a
single fit: a row's held-out error is its training error divided by 1 − its leverage.
"""

from dataclasses import replace

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.formatting import significant
from mdlgui.engine.data.dataset import Dataset

MOST_ROWS = 1500
MOST_INPUTS = 100
MOST_LEVELS = 12  # of a category; the rarer ones are told apart no further
NEIGHBOURS = 5


def some_rows(data: Dataset, needed: Array | None = None) -> Array:
    """The places of a random few rows. Up to half of them are those flagged as `needed`."""
    order = np.random.default_rng(0).permutation(data.rows)
    first = order[needed[order]][: MOST_ROWS // 2] if needed is not None else order[:0]
    return np.sort(np.append(first, order[~np.isin(order, first)])[:MOST_ROWS])


def with_gaps_at(data: Dataset, position: int, rows: Array) -> Dataset:
    x = data.x.copy()
    x[rows, position] = np.nan
    return replace(data, x=x)


def design(data: Dataset, without: tuple[str, ...] = (), scaled_on: Array | slice = slice(None)) -> Array:
    """(rows, columns): standardised numbers, and 0 or 1 for the commonest levels. A gap is 0."""
    columns = [np.zeros(data.rows)]
    kept = [(item, x) for item, x in zip(data.inputs, data.x.T, strict=True) if item.name not in without]
    for item, x in kept[: MOST_INPUTS // 2] + kept[MOST_INPUTS // 2 :][-MOST_INPUTS // 2 :]:
        known = x[scaled_on][~np.isnan(x[scaled_on])]
        if item.levels and len(known):
            levels, counts = np.unique(known, return_counts=True)
            commonest = levels[np.argsort(-counts, kind="stable")[:MOST_LEVELS]]
            columns += [np.where(np.isnan(x), commonest[0], x) == level for level in commonest]
        elif len(known) and known.std() > 0:
            columns.append(np.nan_to_num((x - known.mean()) / known.std()))
    return np.column_stack(columns)


def targets(data: Dataset) -> Array:
    """(rows, 1) numbers, or (rows, classes) of 0 and 1."""
    return (data.y[:, None] == np.unique(data.y)).astype(float) if data.classes else data.y[:, None]


def _ridge(x: Array) -> Array:
    """(columns, rows): what turns centred targets into weights, for centred `x`."""
    return np.linalg.solve(x.T @ x + 1e-3 * len(x) * np.eye(x.shape[1]), x.T)


def held_out_errors(x: Array, y: Array) -> Array:
    """Each of the `targets` less what a linear model of the other rows predicts."""
    x, y = x - x.mean(axis=0), y - y.mean(axis=0)
    solver = _ridge(x)
    leverage = 1 / len(x) + (x * solver.T).sum(axis=1)
    errors: Array = (y - x @ (solver @ y)) / np.maximum(1 - leverage, 1e-9)[:, None]
    return errors


def squared_error(data: Dataset) -> float:
    return float(np.square(held_out_errors(design(data), targets(data))).sum(axis=1).mean())


def follows_trend(data: Dataset, position: int, odd: Array) -> bool:
    """Whether the `odd` rows' values of an input predict their targets, by the other rows' straight line.

    A real value does, however far out it lies. A code or a slip of the pen does worse than no value at all.
    """
    y, errors = targets(data), []
    for version in (data, with_gaps_at(data, position, odd)):
        x = design(version, scaled_on=~odd)
        x, centred = x - x[~odd].mean(axis=0), y - y[~odd].mean(axis=0)
        weights = _ridge(x[~odd]) @ centred[~odd]
        errors.append(np.square(centred[odd] - x[odd] @ weights).sum())
    return bool(errors[0] < 0.5 * errors[1])


def better_as_gaps(data: Dataset, position: int, odd: Array, by: float) -> bool:
    """Whether the squared error falls `by` this share when the `odd` rows' values of an input are gaps."""
    return squared_error(with_gaps_at(data, position, odd)) < (1 - by) * squared_error(data)


def quick_score(data: Dataset, without: tuple[str, ...] = ()) -> float:
    """The share wrong or the RMSE, of a linear model or nearest neighbours, whichever does better."""
    x, y = design(data, without), targets(data)
    distances = np.square(x).sum(axis=1) - 2 * x @ x.T
    np.fill_diagonal(distances, np.inf)
    nearest = np.argpartition(distances, NEIGHBOURS, axis=1)[:, :NEIGHBOURS]
    return min(_score(data, y, outputs) for outputs in (y - held_out_errors(x, y), y[nearest].mean(axis=1)))


def guessing_score(data: Dataset) -> float:
    y = targets(data)
    return _score(data, y, np.broadcast_to(y.mean(axis=0), y.shape))


def _score(data: Dataset, y: Array, outputs: Array) -> float:
    if data.classes:
        return float(np.mean(outputs.argmax(axis=1) != y.argmax(axis=1)))
    return float(np.sqrt(np.square(y - outputs).mean()))


def both_scores(data: Dataset, with_it: float, without_it: float) -> str:
    if data.classes:
        return f"A quick model gets {with_it:.1%} wrong with it, and {without_it:.1%} without."
    return (
        f"A quick model is off by {significant(with_it)} with it, and by {significant(without_it)} without."
    )
