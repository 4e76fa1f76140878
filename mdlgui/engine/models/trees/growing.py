"""Growing a CART tree a level at a time, so that each numpy call serves all the nodes of the level."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.monitor import Monitor
from mdlgui.engine.fitting.family import Cost, Shape
from mdlgui.engine.models.trees.columns import Entries, SortedColumns
from mdlgui.engine.models.trees.impurity import ClassTargets, Cuts, NumericTargets
from mdlgui.engine.models.trees.nodes import Nodes, goes_right

SAME_VALUE = np.float32(1e-7)  # scikit-learn puts no threshold between inputs as close as this
SAME_QUALITY = 1e-13  # a tie, but for rounding: the first column and the lowest threshold win it


class _Best(NamedTuple):
    """The best split found so far for each node of a level."""

    quality: Array
    column: Array
    threshold: Array


def grow(
    inputs: SortedColumns,
    targets: ClassTargets | NumericTargets,
    depth: int,
    min_leaf: int,
    monitor: Monitor,
    rows: Array | None = None,
) -> Nodes:
    """Split until the targets agree, the inputs agree, or a limit is met. `rows` default to all."""
    x, blocks = inputs.x, list(inputs.blocks)
    rows = np.arange(len(x)) if rows is None else rows
    node = np.zeros(len(rows), np.intp)  # of each of `rows`, counted within the level
    right = np.zeros(len(rows), bool)
    levels, grown, work_done = [], 0, 0.0
    for level in range(depth + 1):
        sizes = np.bincount(node)
        summary = targets.summarise(rows, node, sizes)
        best = _Best(np.full(len(sizes), -np.inf), np.full(len(sizes), -1), np.zeros(len(sizes)))
        growing = (summary.mixed & (sizes >= 2 * min_leaf))[node]
        if level != depth and growing.any():
            node_of, side = np.zeros(len(x), np.int32), np.zeros(len(x), np.int8)
            node_of[rows], side[rows] = node, growing * (1 + right)
            work = np.count_nonzero(growing)
            work_left = work * min(np.log2(sizes.max()) + 1, depth - level)
            for place, block in enumerate(blocks):
                share = (work_done + work * place / len(blocks)) / (work_done + work_left)
                monitor.advance(float(share), f"depth {level + 1}")
                blocks[place] = block = _regrouped(block, side)
                if len(block.row):
                    _scan(block, node_of, sizes, inputs.lowest, targets, min_leaf, best, monitor)
            work_done += work
        forks = best.column >= 0
        child = 2 * (forks.cumsum() - 1)
        grown += len(sizes)
        left = np.where(forks, grown + child, -1)
        levels.append((best.column, best.threshold, left, sizes, summary.value, summary.impurity))
        if not forks.any():
            break
        rows, node = rows[forks[node]], node[forks[node]]
        right = goes_right(x[rows, best.column[node]], best.threshold[node])
        node = child[node] + right
    return Nodes(*map(np.concatenate, zip(*levels, strict=True)))


def growing_cost(shape: Shape, depths: Sequence[int]) -> Cost:
    """Of sorting the inputs once and growing a tree of each depth."""
    values = shape.rows * shape.inputs
    entries = values * (0.2 if shape.images else 1)
    levels = sum(min(depth, 1.2 * math.log2(shape.rows + 1)) for depth in depths)
    seconds = entries * 5e-8 + levels * (2e-4 + entries * (2.5e-8 + 3e-9 * shape.classes))
    nodes = sum(min(2.0 ** min(depth + 1, 40), shape.rows) for depth in depths)
    prepared = values * (5 if shape.images else 16)
    return Cost(seconds, prepared + 24 * entries + nodes * (120 + 32 * shape.classes))


def _regrouped(block: Entries, side: Array) -> Entries:
    """All who went left (1), then all who went right (2): each run stays whole and sorted. 0 drops out."""
    sides = side.take(block.row)
    if (left := sides == 1).all():
        return block
    return block.take(np.concatenate([np.flatnonzero(left), np.flatnonzero(sides == 2)]))


def _scan(
    block: Entries,
    node_of: Array,
    sizes: Array,
    lowest: Array,
    targets: ClassTargets | NumericTargets,
    min_leaf: int,
    best: _Best,
    monitor: Monitor,
) -> None:
    """Improve `best` with the splits on the columns of one block."""
    row, column, value = block
    node = node_of.take(row)
    opens = np.ones(len(row), bool)
    opens[1:] = (node[1:] != node[:-1]) | (column[1:] != column[:-1])
    runs = np.flatnonzero(opens)
    opens[1:] |= value[1:] > value[:-1] + SAME_VALUE
    start, cut = np.flatnonzero(opens), opens.cumsum() - 1

    run_node, run_cut = node[runs].astype(np.intp), cut[runs]
    run_cuts = _lengths(run_cut, len(start))
    right_rows = (runs + _lengths(runs, len(row))).repeat(run_cuts) - start
    left_rows = sizes[run_node].repeat(run_cuts) - right_rows
    quality = targets.quality(Cuts(row, cut, run_node, run_cuts, left_rows, right_rows), monitor)
    quality[np.minimum(left_rows, right_rows) < min_leaf] = -np.inf
    quality[run_cut[value[runs] <= lowest[column[runs]] + SAME_VALUE]] = -np.inf

    first_run = np.flatnonzero(np.concatenate([[True], run_node[1:] != run_node[:-1]]))
    nodes, first_cut = run_node[first_run], run_cut[first_run]
    top = np.maximum.reduceat(quality, first_cut)
    better = top > best.quality[nodes] + SAME_QUALITY
    if better.any():
        tied = np.flatnonzero(quality >= (top - SAME_QUALITY).repeat(_lengths(first_cut, len(start))))
        at, nodes = start[tied[tied.searchsorted(first_cut[better])]], nodes[better]
        below = np.where(runs[runs.searchsorted(at, "right") - 1] == at, lowest[column[at]], value[at - 1])
        best.quality[nodes], best.column[nodes] = top[better], column[at]
        best.threshold[nodes] = below.astype(float) / 2 + value[at].astype(float) / 2


def _lengths(starts: Array, end: int) -> Array:
    lengths: Array = np.concatenate([starts[1:], [end]]) - starts
    return lengths
