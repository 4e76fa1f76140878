"""Ranking inputs for feature selection, from the training rows alone. A category is ranked as a whole."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.data.mutual_information import contingency, mutual_information
from mdlgui.engine.data.prepared import PreparedRows, numeric_columns

BLOCK_VALUES = 1_000_000
INFORMATION_ROWS = 10_000  # mutual information is estimated on a sample of at most so many
EXPLAINED = 1e-10  # a column with less than this share of its variance left adds nothing new


def rank_inputs(training: PreparedRows, source: Array, method: str, count: int) -> Array:
    """The best `count` inputs, best first. `source` gives the input behind each prepared column."""
    training.monitor.advance(0, "ranking the inputs")
    firsts, categories = _layout(training, source)
    if method == "mutual-information":
        return _best_first(source[firsts], _information(training, firsts, categories))[:count]
    sums = CentredSums(training)
    _, p, explained = _significance(training, sums, categories)
    # The share explained still tells inputs apart where their p-values have underflowed to 0.
    ranked = _best_first(source[firsts], explained[firsts], -p[firsts])
    if method == "forward":
        chosen = _forward(sums, source, count)
        ranked = np.concatenate([chosen, ranked[~np.isin(ranked, chosen)]])
    return ranked[:count]


@dataclass(frozen=True, eq=False)
class InputScores:
    """What the rankings go by, each (inputs,). `statistic` is F, or χ² for a category against classes."""

    statistic: Array
    p: Array
    information: Array
    order: Array  # by p, the best first


def input_scores(training: PreparedRows, source: Array) -> InputScores:
    """Each input on its own against the target. A constant has no statistic."""
    firsts, categories = _layout(training, source)
    statistic, p, explained = (
        part[firsts] for part in _significance(training, CentredSums(training), categories)
    )
    inputs, by_input = source[firsts], np.lexsort((-explained, p, source[firsts]))
    starts = np.flatnonzero(np.diff(inputs, prepend=-1))
    best = by_input[starts]  # of each input's parts
    return InputScores(
        statistic=np.where(explained < 0, np.nan, statistic)[best],
        p=np.where(explained < 0, np.nan, p)[best],
        information=np.maximum.reduceat(_information(training, firsts, categories), starts),
        order=_best_first(source[firsts], explained, -p),
    )


def _layout(training: PreparedRows, source: Array) -> tuple[Array, dict[int, Array]]:
    """The column of each number and the first of each category, and by that the category's (rows,) levels."""
    numbers = np.flatnonzero(numeric_columns(len(source), training.one_hot))
    firsts = np.union1d(numbers, [start for start, _ in training.one_hot]).astype(int)
    return firsts, {start: training.x[:, start:stop].argmax(axis=1) for start, stop in training.one_hot}


def _best_first(inputs: Array, *scores: Array) -> Array:
    """By the last of `scores`, then the one before. The later input wins a tie, as in SelectKBest.

    An input with several parts, such as a date or a text, stands where its best part does.
    """
    ranked: Array = inputs[np.lexsort(scores)[::-1]]
    return ranked[np.sort(np.unique(ranked, return_index=True)[1])]


class CentredSums:
    """Sums of products of the centred columns, in float64.

    `squares` is (columns,), 0 for a constant column. `cross` is (columns, targets), with the centred
    target, or with each class's 0/1 indicator.
    """

    def __init__(self, training: PreparedRows) -> None:
        self.x, self.monitor, self.mean = training.x, training.monitor, training.x.mean(axis=0, dtype=float)
        y, classes = training.y, training.classes
        self.squares, self.cross = np.zeros(len(self.mean)), np.zeros((len(self.mean), classes or 1))
        centre = y.mean()
        for rows, block in self._centred(BLOCK_VALUES // max(len(self.mean), classes)):
            self.squares += np.einsum("rc,rc->c", block, block)
            self.cross += block.T @ (
                y[rows, None] == np.arange(classes) if classes else y[rows, None] - centre
            )
        self.squares[self.x.min(axis=0) == self.x.max(axis=0)] = 0

    def products(self, columns: Array) -> Array:
        """(these columns, all columns)."""
        found = np.zeros((len(columns), len(self.mean)))
        for _, block in self._centred(min(BLOCK_VALUES // len(self.mean), 10**9 // found.size)):
            found += block[:, columns].T @ block
        return found

    def _centred(self, step: int) -> Iterator[tuple[slice, Array]]:
        for start in range(0, len(self.x), step := max(step, 1)):
            self.monitor.check()
            yield slice(start, start + step), self.x[start : start + step] - self.mean


def _significance(
    training: PreparedRows, sums: CentredSums, categories: dict[int, Array]
) -> tuple[Array, Array, Array]:
    """(columns,) statistics, p-values and shares of variance explained; a category's are at its first column.

    The test is F, as in f_classif and f_regression, or chi-square for a category against classes.
    """
    from scipy.special import chdtrc

    y, rows = training.y, len(training.y)
    residual = y - y.mean()
    with np.errstate(divide="ignore", invalid="ignore"):
        if training.classes:
            sizes = np.bincount(y, minlength=training.classes)
            explained = (np.square(sums.cross) / np.maximum(sizes, 1)).sum(axis=1) / sums.squares
            statistic, p = _f_test(explained, int(np.count_nonzero(sizes)), rows)
        else:
            explained = np.square(sums.cross[:, 0] / np.sqrt(sums.squares)) / (residual @ residual)
            statistic, p = _f_test(explained, 2, rows)
        for first, level in categories.items():
            if training.classes:
                seen, expected = contingency(level, y)
                explained[first] = (np.square(seen - expected) / expected).sum() / rows
                statistic[first] = explained[first] * rows
                p[first] = chdtrc((seen.shape[0] - 1) * (seen.shape[1] - 1), statistic[first])
            else:
                between = np.square(np.bincount(level, residual)) / np.maximum(np.bincount(level), 1)
                explained[first] = between.sum() / (residual @ residual)
                statistic[first], p[first] = _f_test(explained[first], len(np.unique(level)), rows)
    useless = (sums.squares == 0) | ~np.isfinite(explained)
    return statistic, np.where(useless | np.isnan(p), 1, p), np.where(useless, -1, explained)


def _f_test(explained: Array, groups: int, rows: int) -> tuple[Array, Array]:
    from scipy.special import fdtrc

    statistic = explained * (rows - groups) / (np.maximum(1 - explained, 0) * (groups - 1))
    return statistic, np.asarray(fdtrc(groups - 1, rows - groups, statistic))


def _information(training: PreparedRows, firsts: Array, categories: dict[int, Array]) -> Array:
    rows = np.arange(len(training.y))
    if len(rows) > INFORMATION_ROWS:
        rows = np.random.RandomState(training.seed).permutation(len(rows))[:INFORMATION_ROWS]
    values = training.x[np.ix_(rows, firsts)].astype(float, copy=False)
    for first, level in categories.items():
        values[:, firsts.searchsorted(first)] = level[rows]
    discrete = np.isin(firsts, list(categories))
    return mutual_information(
        values, discrete, training.y[rows], training.classes > 0, training.seed, training.monitor
    )


def _forward(sums: CentredSums, source: Array, count: int) -> Array:
    """Up to `count` inputs, each the one that most lowers the squared error of a linear fit.

    It is a Cholesky factorisation that picks its own pivots: `left` and `cross` are the sums for what
    remains of each column once the chosen ones are projected out. A category enters by its best level,
    and brings the others with it.
    """
    columns = len(source)
    whole = sums.products(np.arange(columns)) if columns <= min(40 * count, 3000) else None
    left, cross, factor = sums.squares.copy(), sums.cross.copy(), np.zeros((0, columns))
    floor = np.where(sums.squares > 0, EXPLAINED * sums.squares, np.inf)
    chosen: list[int] = []
    best_ever = 0.0
    while len(chosen) < count:
        gains = np.square(cross / np.sqrt(np.where(left > floor, left, np.inf))[:, None]).sum(axis=1)
        best_ever = max(best_ever, gains.max())
        if gains.max() <= EXPLAINED**2 * best_ever:
            break
        chosen.append(source[np.argmax(gains >= gains.max() * (1 - EXPLAINED))])
        members = np.flatnonzero(source == chosen[-1])
        for column, products in zip(
            members, sums.products(members) if whole is None else whole[members], strict=True
        ):
            sums.monitor.check()
            if left[column] > floor[column]:
                length = np.sqrt(left[column])
                along = (products - factor[:, column] @ factor) / length
                cross -= np.outer(along, cross[column] / length)
                left -= np.square(along)
                factor = np.vstack([factor, along])
        floor[members] = np.inf
    return np.array(chosen, int)
