"""Trees and boosted trees: the shape, each split, and what the leaves say.

The receiver has the inputs, so it knows which rows reach a node. A threshold is therefore only a choice
among the gaps between their values, and a leaf's row count, which sets its precision, is free.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.monitor import Monitor
from mdlgui.engine.coding.codecs.frame import Frame
from mdlgui.engine.coding.codecs.hypothesis import (
    Hypothesis,
    Quantiser,
    coarsest_step,
    quantise,
    read_step,
    step_size,
    write_step,
)
from mdlgui.engine.coding.exact import log, total
from mdlgui.engine.coding.integers import read_integers, write_integers
from mdlgui.engine.coding.residuals import ROUNDING
from mdlgui.engine.coding.sender import Sender
from mdlgui.engine.coding.stream import Reader, Writer
from mdlgui.engine.models.trees.nodes import Nodes, goes_right

MOST_ROUNDS = 100_000


@dataclass(frozen=True, eq=False)
class Level:
    """The nodes at one depth: which are `forks`, and each fork's column and threshold."""

    forks: Array
    columns: Array
    thresholds: Array


@dataclass(frozen=True, eq=False)
class Outline:
    """A tree without its leaves' values. `choices` are the (values, sizes) that send it, in order."""

    levels: list[Level]
    leaf_of_row: Array
    choices: list[tuple[Array, Array]]

    @cached_property
    def rows(self) -> Array:
        """(leaves,) how many rows reach each."""
        return np.bincount(self.leaf_of_row)

    @cached_property
    def bits(self) -> float:
        return float(sum(np.log2(sizes).sum() for _, sizes in self.choices))

    def write(self, writer: Writer) -> None:
        for values, sizes in self.choices if writer.coding else ():
            writer.uniforms(values, sizes)
        writer.count(0 if writer.coding else self.bits)

    def leaves(self, x: Array) -> Array:
        """(rows,) the leaf that each row of other inputs reaches."""
        walk = _Walk(x)
        for level in self.levels:
            walk.descend(level)
        return walk.leaf_of_row


class _Walk:
    """Rows on their way down, a level at a time. Leaves are numbered in the order they are met."""

    def __init__(self, x: Array) -> None:
        self.x = x
        self.rows = np.arange(len(x))
        self.node = np.zeros(len(x), int)
        self.nodes = 1
        self.leaves = 0
        self.leaf_of_row = np.zeros(len(x), int)

    def divisible(self) -> Array:
        """(nodes,) how many kinds of node each could be: a single row can only be a leaf."""
        return np.minimum(np.bincount(self.node, minlength=self.nodes), 2)

    def distinct(self, forks: Array, columns: Array) -> tuple[Array, Array]:
        """The distinct values that reach each fork, ascending, fork after fork; and whose each is."""
        inside = forks[self.node]
        fork = (np.cumsum(forks) - 1)[self.node[inside]]
        values, rank = np.unique(self.x[self.rows[inside], columns[fork]].astype(float), return_inverse=True)
        pairs = np.sort(fork * len(values) + rank)  # several times quicker than lexsort
        fork, rank = np.divmod(pairs[np.diff(pairs, prepend=-1) > 0], len(values))
        return values[rank], fork

    def descend(self, level: Level) -> None:
        moving = level.forks[self.node]
        self.leaf_of_row[self.rows[~moving]] = self.leaves + (np.cumsum(~level.forks) - 1)[self.node[~moving]]
        self.leaves += int((~level.forks).sum())
        self.rows, fork = self.rows[moving], (np.cumsum(level.forks) - 1)[self.node[moving]]
        self.node = 2 * fork + (self.x[self.rows, level.columns[fork]] > level.thresholds[fork])
        self.nodes = 2 * len(level.columns)


def _thresholds(values: Array, fork: Array, gaps: Array) -> Array:
    """The middle of each fork's chosen gap."""
    below = np.searchsorted(fork, np.arange(len(gaps))) + gaps
    middle = values[below] / 2 + values[below + 1] / 2
    return np.where(middle < values[below + 1], middle, values[below])


def outline_of(nodes: Nodes, stops: Array, x: Array, monitor: Monitor) -> tuple[Outline, Array]:
    """The tree down to the (nodes,) bool `stops`, and the (leaves,) nodes that its leaves are."""
    walk, here, levels, choices, leaves = _Walk(x), np.zeros(1, int), [], [], []
    while len(here):
        monitor.check()
        forks = (nodes.left[here] >= 0) & ~stops[here]
        values, fork = walk.distinct(forks, nodes.column[here[forks]])
        if not (sound := np.bincount(fork, minlength=forks.sum()) > 1).all():
            forks[forks] = sound  # rounding has made the two sides of a split equal
            values, fork = walk.distinct(forks, nodes.column[here[forks]])
        columns, sizes = nodes.column[here[forks]], np.bincount(fork) - 1
        left = ~goes_right(values, nodes.threshold[here[forks]][fork])
        gaps = np.clip(np.bincount(fork[left], minlength=len(sizes)) - 1, 0, sizes - 1)
        choices += [(forks, walk.divisible()), (columns, np.full(len(columns), x.shape[1])), (gaps, sizes)]
        levels.append(Level(forks, columns, _thresholds(values, fork, gaps)))
        walk.descend(levels[-1])
        leaves.append(here[~forks])
        here = (nodes.left[here[forks], None] + np.arange(2)).ravel()
    return Outline(levels, walk.leaf_of_row, choices), np.concatenate(leaves)


def _read_outline(reader: Reader, x: Array, monitor: Monitor) -> Array:
    """(rows,) the leaf of each row."""
    walk = _Walk(x)
    while walk.nodes:
        monitor.check()
        forks = reader.uniforms(walk.divisible()).astype(bool)
        columns = reader.uniforms(np.full(forks.sum(), x.shape[1])).astype(int)
        values, fork = walk.distinct(forks, columns)
        sizes = np.bincount(fork) - 1
        reader.require(sizes.all())
        walk.descend(Level(forks, columns, _thresholds(values, fork, reader.uniforms(sizes).astype(int))))
    return walk.leaf_of_row


def _leaf_means(integers: Array, size: Array, rows: Array) -> Array:
    """The mean of n rows is known to 1/√n, so it goes in such steps: first the root's, then each leaf's."""
    return np.asarray(size * (integers[0] / np.sqrt(rows.sum()) + integers[1:] / np.sqrt(rows)))


def _leaf_scores(commonest: Array, integers: Array, size: Array, rows: Array) -> Array:
    """(leaves, classes) log counts, from the square roots of all counts but each leaf's commonest.

    A count's square root is equally uncertain whatever the count. The row count gives the commonest.
    """
    others = (
        np.square(integers * size) + (np.minimum(size * size / 16, rows / 2) / integers.shape[1])[:, None]
    )
    rest = np.maximum(rows - total(others), others.max(axis=1))
    counts = np.repeat(rest[:, None], integers.shape[1] + 1, axis=1)
    counts[np.arange(counts.shape[1]) != commonest[:, None]] = others.ravel()
    return log(counts)


class TreeQuantiser(Quantiser):
    """`values` are the leaves' (leaves,) means, as outputs, or their (leaves, classes) shares."""

    def __init__(self, frame: Frame, outline: Outline, values: Array, sender: Sender) -> None:
        self.frame, self.outline, self.values, rows = frame, outline, values, outline.rows
        if values.ndim == 2:
            self.commonest = values.argmax(axis=1)
            others = values[np.arange(values.shape[1]) != self.commonest[:, None]].reshape(len(rows), -1)
            self.roots = np.sqrt(others * rows[:, None])
            self.coarsest, finest = max(coarsest_step(self.roots), 4), 0.25
        else:
            unit = sender.alphabet.unit
            targets = sender.symbols / unit
            self.mean = float(values @ rows / len(targets))
            self.coarsest = max(coarsest_step(values * len(targets) ** 0.5), 0)
            noise = float(np.sqrt(np.mean(np.square(targets - values[outline.leaf_of_row]))))
            finest = max(noise / 4, 0.05 / unit, ROUNDING * float(step_size(self.coarsest)))
        self.precisions = range(max(self.coarsest - int(np.floor(2 * np.log2(finest))), 1) + 1)

    def at(self, precision: int, monitor: Monitor) -> Hypothesis:
        step, rows = self.coarsest - precision, self.outline.rows
        size = step_size(step)
        if self.values.ndim == 2:
            integers = quantise(self.roots, size)
            answers = _leaf_scores(self.commonest, integers, size, rows)
        else:
            root = quantise(np.array([self.mean]), size / np.sqrt(rows.sum()))
            offsets = self.values - root * size / np.sqrt(rows.sum())
            integers = np.concatenate([root, quantise(offsets, size / np.sqrt(rows))])
            answers = _leaf_means(integers, size, rows)

        def write(writer: Writer) -> None:
            self.outline.write(writer)
            writer.begin("weights")
            write_step(writer, step)
            if self.values.ndim == 2:
                writer.uniforms(self.commonest, self.values.shape[1])
            write_integers(writer, integers)

        return Hypothesis(
            write,
            answers[self.outline.leaf_of_row],
            lambda x, _: answers[self.outline.leaves(x)],
            integers.ravel(),
            float(size),
        )


def read_tree(reader: Reader, frame: Frame, monitor: Monitor) -> Array:
    """The outputs of the model that comes next."""
    leaf_of_row = _read_outline(reader, frame.x, monitor)
    size = read_step(reader)
    classes = len(frame.data.classes)
    rows = np.bincount(leaf_of_row)
    if not classes:
        return np.asarray(
            _leaf_means(read_integers(reader, len(rows) + 1, (), monitor), size, rows)[leaf_of_row]
        )
    commonest = reader.uniforms(np.full(len(rows), classes)).astype(int)
    integers = read_integers(reader, len(rows) * (classes - 1), (), monitor).reshape(len(rows), -1)
    return np.asarray(_leaf_scores(commonest, integers, size, rows)[leaf_of_row])


def _votes(says: Array, ballot: Callable[[int], Array], shape: tuple[int, int], monitor: Monitor) -> Array:
    """(rows, classes) scores, the largest say counting 1. `ballot(round)` is each row's class."""
    votes, starts = np.zeros(shape[0] * shape[1]), np.arange(shape[0]) * shape[1]
    for position in np.flatnonzero(says).tolist():
        monitor.check()
        votes[starts + ballot(position)] += says[position]
    return votes.reshape(shape) / max(int(says.max()), 1)


class BoostedQuantiser(Quantiser):
    """Each of the `trees` is an Outline and its (leaves,) classes; `says` weigh their votes."""

    def __init__(self, frame: Frame, trees: Sequence[tuple[Outline, Array]], says: Array) -> None:
        self.frame, self.trees, self.precisions = frame, trees, range(17)
        self.says = says / (says.max() or 1)

    def at(self, precision: int, monitor: Monitor) -> Hypothesis:
        says, classes = quantise(self.says, step_size(-precision)), len(self.frame.data.classes)
        trees, says = [tree for tree, say in zip(self.trees, says, strict=True) if say], says[says != 0]

        def write(writer: Writer) -> None:
            writer.natural(len(trees), 1)
            for outline, _ in trees:
                outline.write(writer)
            writer.begin("weights")
            writer.uniforms(np.concatenate([labels for _, labels in trees]), classes)
            write_integers(writer, says - 1)

        def scores(rows: int, leaves: Callable[[Outline], Array], monitor: Monitor) -> Array:
            return _votes(says, lambda at: trees[at][1][leaves(trees[at][0])], (rows, classes), monitor)

        return Hypothesis(
            write,
            scores(len(self.frame.x), lambda outline: outline.leaf_of_row, monitor),
            lambda x, monitor: scores(len(x), lambda outline: outline.leaves(x), monitor),
            says,
            float(step_size(-precision)),
        )


def read_boosted(reader: Reader, frame: Frame, monitor: Monitor) -> Array:
    """The outputs of the model that comes next."""
    classes, rounds = len(frame.data.classes), reader.natural(1, MOST_ROUNDS)
    reader.require(classes and rounds)
    leaves = [_read_outline(reader, frame.x, monitor).astype(np.int32) for _ in range(rounds)]
    starts = np.cumsum([0, *(leaf_of_row.max() + 1 for leaf_of_row in leaves)])
    labels = reader.uniforms(np.full(starts[-1], classes)).astype(int)
    says = read_integers(reader, rounds) + 1
    return _votes(says, lambda at: labels[starts[at] + leaves[at]], (len(frame.x), classes), monitor)
