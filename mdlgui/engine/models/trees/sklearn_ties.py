"""The very tree that DecisionTreeClassifier(random_state=seed) grows, ties and all.

At each node, depth first, scikit-learn tries the columns in a random order and keeps the first of the
best. Following its draws means growing in its order, once for each depth limit; but the search of a
node's splits, which is the costly part, is done once for all the trees that have that node.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.monitor import Monitor
from mdlgui.engine.fitting.family import Training
from mdlgui.engine.models.trees.growing import SAME_VALUE
from mdlgui.engine.models.trees.impurity import ClassTargets
from mdlgui.engine.models.trees.nodes import Nodes, goes_right

MOST_VALUES = 2_000_000  # rows × columns × classes


def refusal(training: Training) -> str:
    """Why the draws cannot be followed on these rows; empty if they can."""
    if not training.classes:
        return "When it predicts a number, scikit-learn's ties go by rounding errors. Use ties=first."
    if training.x.size * training.classes > MOST_VALUES:
        return f"ties=scikit-learn is for up to {MOST_VALUES:,} rows × inputs × classes. Use ties=first."
    return ""


class _Splits(NamedTuple):
    """The best split of one node on each column; its quality is -inf if the column has none."""

    quality: list[float]
    threshold: list[float]
    constant: list[bool]


class SklearnTieGrower:
    """Grows trees on the (rows, columns) `x`, all for the same targets."""

    def __init__(self, x: Array, seed: int) -> None:
        self.x, self.seed = x, seed
        self._searched: dict[tuple[bytes, bool, int], _Splits] = {}

    def grow(
        self, targets: ClassTargets, depth: int, min_leaf: int, min_split: int, monitor: Monitor, rows: Array
    ) -> Nodes:
        draws, columns = _draws(self.seed), list(range(self.x.shape[1]))
        found, waiting = [], [("", rows, 0)]  # the turns from the root, the rows, the constant columns
        while waiting:
            monitor.advance(0)
            turns, rows, constants = waiting.pop()
            column, threshold = -1, 0.0
            y = targets.y[rows]
            if len(turns) < depth and len(rows) >= max(2 * min_leaf, min_split) and (y != y[0]).any():
                if (key := (rows.tobytes(), targets.entropy, min_leaf)) not in self._searched:
                    self._searched[key] = _search(self.x[rows], y, targets.entropy, min_leaf)
                column, constants = _draw_best(self._searched[key], columns, constants, draws)
            if column >= 0:
                threshold = self._searched[key].threshold[column]
                right = goes_right(self.x[rows, column], np.array([threshold]))
                waiting += [(turns + "R", rows[right], constants), (turns + "L", rows[~right], constants)]
            found.append((len(turns), turns, column, threshold, rows))
        _, _, tested, thresholds, members = zip(*sorted(found), strict=True)
        sizes, forks = np.array([len(part) for part in members]), np.array(tested) >= 0
        summary = targets.summarise(np.concatenate(members), np.arange(len(sizes)).repeat(sizes), sizes)
        left = np.where(forks, 2 * forks.cumsum() - 1, -1)
        return Nodes(np.array(tested), np.array(thresholds), left, sizes, summary.value, summary.impurity)


def _draws(seed: int) -> Iterator[int]:
    """Marsaglia's 32-bit xorshift, started as scikit-learn starts it."""
    state = int(np.random.RandomState(seed).randint(0, 2**31 - 1)) or 1
    while True:
        state ^= (state << 13) & 0xFFFFFFFF
        state ^= state >> 17
        state ^= (state << 5) & 0xFFFFFFFF
        yield state & 0x7FFFFFFF


def _draw_best(splits: _Splits, columns: list[int], known: int, draws: Iterator[int]) -> tuple[int, int]:
    """The winning column or -1, and how many of `columns`, which it shuffles, now lead as constants.

    The first `known` were constant in an ancestor. They stay in the draw, and each wastes one.
    """
    best, top = -1, -np.inf
    wasted, constants, untried = 0, known, len(columns)
    while untried > constants:
        position = wasted + next(draws) % (untried - (constants - known) - wasted)
        if position < known:
            wasted += 1
            continue
        position += constants - known
        column = columns[position]
        if splits.constant[column]:
            columns[position], columns[constants] = columns[constants], column
            constants += 1
        else:
            untried -= 1
            columns[position], columns[untried] = columns[untried], column
            if splits.quality[column] > top:
                best, top = column, splits.quality[column]
    return best, constants


def _search(x: Array, y: Array, entropy: bool, min_leaf: int) -> _Splits:
    """The arithmetic is in scikit-learn's order, since its rounding parts some splits that are equal."""
    x = x.astype(np.float32)
    order = x.argsort(axis=0)
    values, labels = np.take_along_axis(x, order, axis=0), y[order]
    before = np.arange(1, len(y))[:, None]
    sizes = np.stack([before, len(y) - before])
    total = np.zeros((2, len(y) - 1, x.shape[1]))
    for label in np.flatnonzero(np.bincount(y)):
        running = (labels == label).cumsum(axis=0)
        counts = np.stack([running[:-1], running[-1] - running[:-1]])
        if entropy:
            shares = counts / sizes
            total -= shares * (np.log(np.where(counts > 0, shares, 1)) / np.log(2))
        else:
            total += counts * counts
    quality = -(sizes * (total if entropy else 1 - total / (sizes * sizes))).sum(axis=0)
    quality[(values[1:] <= values[:-1] + SAME_VALUE) | (sizes.min(axis=0) < min_leaf)] = -np.inf
    at, each = quality.argmax(axis=0), np.arange(x.shape[1])
    threshold = values[at, each].astype(float) / 2 + values[at + 1, each].astype(float) / 2
    constant = values[-1] <= values[0] + SAME_VALUE
    return _Splits(quality[at, each].tolist(), threshold.tolist(), constant.tolist())
