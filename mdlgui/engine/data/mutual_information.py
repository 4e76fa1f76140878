"""The mutual information of each input with the target, as scikit-learn estimates it.

Between two categories it is counted. Where a number is involved it is estimated from the distances to
the third nearest row: by Kraskov, Stögbauer and Grassberger (2004) for two numbers, and by Ross (2014)
for a number and a category.
"""

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.monitor import Monitor

NEIGHBOURS = 3


def mutual_information(
    x: Array, discrete: Array, y: Array, classes: bool, seed: int, monitor: Monitor
) -> Array:
    """(inputs,) nats. `x` is (rows, inputs), with level indices in the `discrete` (inputs,) columns."""
    random = np.random.RandomState(seed)
    numbers = iter(_jittered(x[:, ~discrete], random, monitor).T)
    target = y if classes else _jittered(y[:, None].astype(float), random, monitor)[:, 0]
    found = np.zeros(x.shape[1])
    for position in range(x.shape[1]):
        monitor.check()
        if not discrete[position]:
            found[position] = (_number_and_category if classes else _two_numbers)(
                next(numbers).copy(), target
            )
        elif classes:
            seen, expected = contingency(x[:, position], y)
            found[position] = seen[seen > 0] @ np.log(seen[seen > 0] / expected[seen > 0]) / len(y)
        else:
            found[position] = _number_and_category(target, x[:, position].astype(int))
    return np.maximum(found, 0)


def contingency(a: Array, b: Array) -> tuple[Array, Array]:
    """The (values of a, values of b) counts, and those expected if the two were independent."""
    row, column = (np.unique(part, return_inverse=True)[1] for part in (a, b))
    width = column.max() + 1
    seen = np.bincount(row * width + column, minlength=(row.max() + 1) * width).reshape(-1, width)
    return seen, np.outer(seen.sum(axis=1), seen.sum(axis=0)) / len(a)


def _jittered(x: Array, random: np.random.RandomState, monitor: Monitor) -> Array:
    """`x` itself, brought to unit variance and given a trace of noise to part equal values."""
    monitor.check()
    spread = x.std(axis=0)
    x /= np.where(spread < 10 * np.finfo(float).eps, 1, spread)
    trace = 1e-10 * np.maximum(1, np.abs(x).mean(axis=0))
    for block in np.array_split(x, 1 + x.size // 1_000_000):
        monitor.check()
        block += trace * random.standard_normal(block.shape)
    return x


def _two_numbers(a: Array, b: Array) -> float:
    from scipy.spatial import KDTree
    from scipy.special import digamma

    if len(a) <= NEIGHBOURS:
        return 0.0
    points = np.column_stack([a, b])
    radius = KDTree(points).query(points, NEIGHBOURS + 1, p=np.inf)[0][:, -1]
    crowding = sum(digamma(_closer_than(part, radius)).mean() for part in (a, b))
    return float(digamma(len(a)) + digamma(NEIGHBOURS) - crowding)


def _number_and_category(values: Array, labels: Array) -> float:
    from scipy.special import digamma

    sizes = np.bincount(labels)
    order = values.argsort()
    order = order[labels[order].astype(np.uint16).argsort(kind="stable")]
    order = order[sizes[labels[order]] > 1]  # a row alone in its category has no neighbour
    if not len(order):
        return 0.0
    values, labels = values[order], labels[order]
    gaps = np.full((len(order), 2 * NEIGHBOURS), np.inf)
    for away in range(1, NEIGHBOURS + 1):
        gap = np.where(labels[away:] == labels[:-away], values[away:] - values[:-away], np.inf)
        gaps[away:, away - 1] = gaps[:-away, -away] = gap
    k = np.minimum(NEIGHBOURS, sizes[labels] - 1)
    radius = np.sort(gaps, axis=1)[np.arange(len(order)), k - 1]
    terms = digamma(k) - digamma(sizes[labels]) - digamma(_closer_than(values, radius))
    return float(digamma(len(order)) + terms.mean())


def _closer_than(values: Array, radius: Array) -> Array:
    """(rows,) how many values, its own among them, lie strictly within each one's radius."""
    ladder = np.concatenate([[-np.inf], np.sort(values), [np.inf]])
    # value ± radius is a neighbour's value but for rounding, so the differences decide at the edges.
    high, low = ladder.searchsorted(values + radius), ladder.searchsorted(values - radius, "right")
    high += (ladder[high] - values < radius).astype(int) - (ladder[high - 1] - values >= radius)
    low += (values - ladder[low] >= radius).astype(int) - (values - ladder[low - 1] < radius)
    return np.asarray(np.maximum(high - low, 1))
