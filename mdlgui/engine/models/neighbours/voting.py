"""A fitted neighbours model, and the answers of many such models from one search."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.monitor import SILENT, Monitor
from mdlgui.engine.base.storable import storable
from mdlgui.engine.models.neighbours.search import Search
from mdlgui.engine.models.neighbours.sklearn_ties import MOST_ROWS, SklearnTieBreaker


@storable("neighbours")
@dataclass(frozen=True, eq=False)
class Neighbours:
    """`x` and `y` are the prepared training rows, which the models of a path share."""

    x: Array
    y: Array
    classes: int
    k: int
    weights: str

    def outputs(self, x: Array) -> Array:
        outputs: Array = outputs_together([self], x, SILENT)[0]
        return outputs

    def vote(self, rows: Array, squared: Array) -> Array:
        """The outputs, given the (queries, k) neighbours and their squared distances, nearest first."""
        weight = np.ones(rows.shape)
        if self.weights == "distance":
            # Rows at distance 0 share the whole vote.
            distance = np.sqrt(np.clip(squared, np.finfo(float).tiny, np.finfo(float).max))
            weight = np.where(squared[:, :1] == 0, squared == 0, 1 / distance)
        if not self.classes:
            return np.asarray((self.y[rows] * weight).sum(axis=1) / weight.sum(axis=1))
        cell = np.arange(len(rows))[:, None] * self.classes + self.y[rows]
        votes = np.bincount(cell.ravel(), weight.ravel(), len(rows) * self.classes).reshape(len(rows), -1)
        return np.asarray(votes / votes.sum(axis=1, keepdims=True))


def outputs_together(models: Sequence[Neighbours], queries: Array, monitor: Monitor) -> Array:
    """(models, queries[, classes]) for models that share their training rows."""
    if queries.dtype != np.float32:  # in a table, equal rows are common, and they bring the longest ties
        whole_rows = np.ascontiguousarray(queries).view(f"V{queries.itemsize * queries.shape[1]}").ravel()
        _, first, copy_of = np.unique(whole_rows, return_index=True, return_inverse=True)
        return _outputs(models, queries[first], monitor)[:, copy_of]
    return _outputs(models, queries, monitor)


def _outputs(models: Sequence[Neighbours], queries: Array, monitor: Monitor) -> Array:
    x, y, classes = models[0].x, models[0].y, models[0].classes
    ks = np.unique([model.k for model in models])
    search, tie_breaker = Search(x, y, int(ks[-1])), SklearnTieBreaker(x)
    outputs = np.empty((len(models), len(queries), *([classes] if classes else [])))
    for start in range(0, len(queries), search.step):
        block = queries[start : start + search.step]
        part = monitor.part(start / len(queries), (start + len(block)) / len(queries))
        found = search.nearest(block, part)
        contested = found.contested[:, ks - 1] & (len(x) <= MOST_ROWS)
        tie_winners: dict[int, dict[int, list[int]]] = {}
        for query in np.flatnonzero(contested.any(axis=1)).tolist():
            for k, chosen in tie_breaker.settle(block[query], ks[contested[query]].tolist()):
                monitor.check()
                tie_winners.setdefault(k, {})[query] = chosen
        for position, model in enumerate(models):
            monitor.check()
            rows = found.row[:, : model.k].copy()
            if changes := tie_winners.get(model.k):
                rows[list(changes)] = list(changes.values())
            outputs[position, start : start + len(block)] = model.vote(rows, found.squared[:, : model.k])
    return outputs
