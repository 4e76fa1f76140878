"""A fitted support vector machine: a weighted sum of kernels, centred on some of the training rows.

    f(x) = b + Σ_i w_i · k(x, x_i)

The rows with a weight other than 0 are the support vectors. More than two classes get one f for each
pair of classes, and the class that wins most pairs is predicted.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations, pairwise

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.monitor import SILENT, Monitor
from mdlgui.engine.base.storable import storable
from mdlgui.engine.models.class_outputs import NEVER, class_outputs

BLOCK_KERNELS = 250_000  # few enough to stay in the processor's cache


@storable("kernel")
@dataclass(frozen=True)
class Kernel:
    """linear: u·v. rbf: exp(−γ‖u − v‖²). poly: (γ u·v + constant)^degree."""

    kind: str
    gamma: float = 1.0
    degree: int = 1
    constant: float = 0.0

    def between(self, u: Array, v: Array, monitor: Monitor) -> Array:
        """(rows of u, rows of v), from float64 rows."""
        if self.kind == "rbf" and len(v):
            # −γ‖u − v‖² = 2γ u·v − γ‖u‖² − γ‖v‖², which is one product of two wider matrices.
            # Centring first keeps the digits of inputs that lie far from 0.
            u, v = u - v.mean(axis=0), v - v.mean(axis=0)
            u = np.column_stack([2 * u, -np.square(u).sum(axis=1), -np.ones(len(u))]) * self.gamma
            v = np.column_stack([v, np.ones(len(v)), np.square(v).sum(axis=1)])
        values = np.empty((len(u), len(v)))
        for rows in _blocks(len(u), len(v)):
            monitor.check()
            block = np.matmul(u[rows], v.T, out=values[rows])
            if self.kind == "rbf":
                # The floor keeps clear of subnormal numbers, which are slow and as good as 0.
                np.exp(np.clip(block, -300, 0, out=block), out=block)
            elif self.kind == "poly":
                base = self.gamma * block + self.constant
                block[:] = base
                for _ in range(self.degree - 1):  # far quicker than a power of negative numbers
                    block *= base
        return values


@storable("support-vector-machine")
@dataclass(frozen=True, eq=False)
class SupportVectorModel:
    """`vectors` is (vectors, columns): the training `rows` that support any model of the path.

    They go class by class, and those of the i-th class present are `edges[i]` to `edges[i + 1]`. `weights`
    is (vectors, classes present − 1): a vector's weight in the contest with each other class, in their
    order. `intercepts` has one entry for each pair. With two classes, f is positive for the second; with
    more, for the first of the pair. A model of a number has one f, and None for `present`.
    """

    kernel: Kernel
    vectors: Array
    rows: Array
    edges: Array
    weights: Array
    intercepts: Array
    present: Array | None
    caution: str = ""

    @property
    def supports(self) -> Array:
        """(vectors,) bool: this model's own support vectors."""
        used: Array = np.any(self.weights != 0, axis=1)
        return used

    def outputs(self, x: Array) -> Array:
        return path_outputs([self], x, SILENT)[0]

    def contest(self, first: int, second: int) -> "SupportVectorModel":
        """The machine for two of the classes present, by their places, as a model of the number f.

        `first` comes before `second`, and f is positive for the second.
        """
        classes = len(self.edges) - 1
        own, other = (np.arange(*self.edges[at : at + 2]) for at in (first, second))
        weights = np.concatenate([self.weights[own, second - 1], self.weights[other, first]])
        pair = list(combinations(range(classes), 2)).index((first, second))
        sign, both = 1 if classes == 2 else -1, np.concatenate([own, other])
        return replace(
            self,
            vectors=self.vectors[both],
            rows=self.rows[both],
            edges=np.array([0, len(both)]),
            weights=sign * weights[:, None],
            intercepts=sign * self.intercepts[[pair]],
            present=None,
        )


def path_outputs(models: Sequence[SupportVectorModel], x: Array, monitor: Monitor) -> list[Array]:
    """For models that share their kernel and their vectors, which are compared with `x` only once."""
    first = models[0]
    weights = np.hstack([model.weights for model in models])
    used = np.flatnonzero(weights.any(axis=1))
    weights, vectors = weights[used], first.vectors[used].astype(float)
    groups = [slice(start, stop) for start, stop in pairwise(np.searchsorted(used, first.edges))]
    # A row takes a kernel for each vector, and then a sum for each class in each of its contests.
    step = max(16 * BLOCK_KERNELS // max(len(used), len(groups) * weights.shape[1]), 16)
    blocks = []
    for start in range(0, max(len(x), 1), step):
        kernels = first.kernel.between(x[start : start + step].astype(float), vectors, monitor)
        sums = np.empty((len(groups), len(kernels), weights.shape[1]))
        for position, group in enumerate(groups):
            np.matmul(kernels[:, group], weights[group], out=sums[position])
        blocks.append(list(map(_outputs, models, np.split(sums, len(models), axis=2))))
    return [np.concatenate(parts) for parts in zip(*blocks, strict=True)]


def _outputs(model: SupportVectorModel, sums: Array) -> Array:
    """`sums` is (classes present, rows, others): Σ w·k over one class's vectors, against each other."""
    if model.present is not None and len(sums) > 2:
        return class_outputs(_votes(sums, model.intercepts), model.present, False)
    f: Array = sums.sum(axis=0)[:, 0] + model.intercepts[0]
    return f if model.present is None else class_outputs(f[None], model.present, False)


def _votes(sums: Array, intercepts: Array) -> Array:
    """(classes present, rows) the pairs that each class wins, plus less than a third for its margins."""
    votes, margins = np.zeros((2, *sums.shape[:2]))
    first_pair = 0
    for i in range(len(sums) - 1):  # the contests of class i with all later classes, at once
        later = slice(i + 1, None)
        f = sums[later, :, i] + sums[i, :, i:].T
        f += intercepts[first_pair : first_pair + len(f), None]
        won = f > 0
        votes[i] += won.sum(axis=0)
        votes[later] += ~won
        margins[i] += f.sum(axis=0)
        margins[later] -= f
        first_pair += len(f)
    scores: Array = votes + margins / (3 * (np.abs(margins) + 1))
    # A tied vote goes to the first class, as in SVC.predict, so that class must have the highest score.
    winners = votes.argmax(axis=0)
    tied = np.flatnonzero(scores.argmax(axis=0) != winners)
    scores[winners[tied], tied] = scores[:, tied].max(axis=0) + 1e-3
    return scores


def margins_behind(outputs: Array) -> Array:
    """(rows, classes) summed margins, from outputs that may be `_votes`.

    Votes say who wins, and hardly by how much. A score is votes + m / (3(|m| + 1)), so its fraction f
    gives back the margin: m = 3f / (1 − 3|f|).
    """
    present = outputs > NEVER
    thirds = np.clip(3 * (outputs - outputs.round()), -0.999, 0.999)
    count = present.sum(axis=1, keepdims=True)
    margins = np.where(present & (count > 2), thirds / (1 - np.abs(thirds)) / count, outputs)
    rows, winners = np.arange(len(outputs)), outputs.argmax(axis=1)
    outvoted = margins.argmax(axis=1) != winners
    margins[rows[outvoted], winners[outvoted]] = margins[outvoted].max(axis=1) + 1e-3
    return margins


def _blocks(rows: int, width: int) -> list[slice]:
    step = max(BLOCK_KERNELS // max(width, 1), 64)
    return [slice(start, start + step) for start in range(0, rows, step)]
