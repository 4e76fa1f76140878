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

# Seconds, by the benchmark `forecasts`: for each level, and for each entry.
EACH_LEVEL = 2e-4
SORTING, SCANNING, COUNTING_A_CLASS = 5e-8, 2.5e-8, 3e-9
LIT_SHARE = 0.2  # of an image's pixels; the dark ones are no entries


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
        # What each node of this level holds, and which rows are in nodes that may still be split.
        sizes = np.bincount(node)
        summary = targets.summarise(rows, node, sizes)
        best = _Best(np.full(len(sizes), -np.inf), np.full(len(sizes), -1), np.zeros(len(sizes)))
        growing = (summary.mixed & (sizes >= 2 * min_leaf))[node]
        if level != depth and growing.any():
            # `side` is 0 for a row that is done, 1 if it went left, and 2 if it went right.
            node_of, side = np.zeros(len(x), np.int32), np.zeros(len(x), np.int8)
            node_of[rows], side[rows] = node, growing * (1 + right)
            work = np.count_nonzero(growing)
            work_left = work * min(np.log2(sizes.max()) + 1, depth - level)
            for position, block in enumerate(blocks):
                share = (work_done + work * position / len(blocks)) / (work_done + work_left)
                monitor.advance(float(share), f"depth {level + 1}")
                blocks[position] = block = _regrouped(block, side)
                if len(block.row):
                    _scan(block, node_of, sizes, inputs.lowest, targets, min_leaf, best, monitor)
            work_done += work

        # The k-th node that forks gets the next level's nodes 2k and 2k + 1.
        forks = best.column >= 0
        child = 2 * (forks.cumsum() - 1)
        grown += len(sizes)
        left = np.where(forks, grown + child, -1)
        levels.append((best.column, best.threshold, left, sizes, summary.value, summary.impurity))
        if not forks.any():
            break

        # Send the rows of the forks down to their children.
        rows, node = rows[forks[node]], node[forks[node]]
        right = goes_right(x[rows, best.column[node]], best.threshold[node])
        node = child[node] + right
    return Nodes(*map(np.concatenate, zip(*levels, strict=True)))


def growing_cost(shape: Shape, depths: Sequence[int]) -> Cost:
    """Of sorting the inputs once and growing a tree of each depth."""
    values = shape.rows * shape.inputs
    entries = values * (LIT_SHARE if shape.images else 1)
    levels = sum(min(depth, 1.2 * math.log2(shape.rows + 1)) for depth in depths)
    seconds = entries * SORTING + levels * (
        EACH_LEVEL + entries * (SCANNING + COUNTING_A_CLASS * shape.classes)
    )
    nodes = sum(min(2.0 ** min(depth + 1, 40), shape.rows) for depth in depths)
    prepared = values * (5 if shape.images else 16)
    return Cost(seconds, prepared + 24 * entries + nodes * (120 + 32 * shape.classes))


def _regrouped(block: Entries, side: Array) -> Entries:
    """All who went left (1), then all who went right (2): each run stays whole and sorted. 0 drops out."""
    sides = side.take(block.row)
    if (left := sides == 1).all():
        return block
    return block.take(np.concatenate([np.flatnonzero(left), np.flatnonzero(sides == 2)]))


class _CutPositions(NamedTuple):
    """Where a block's runs and cuts begin. A run is the entries of one node and one column.

    Say that a node has five rows, whose values in one column are 0, 0, 2, 2, 7, and that 0 is the column's
    lowest. The two zeros are not listed, so the run is 2, 2, 7. A cut lies before each new value:

        entry        2    2    7
        cut          0    0    1      (the last cut at or before it)
        goes right   3         1      (the entries from the cut to the run's end)
        goes left    2         4      (the node's other rows, the zeros among them)
        threshold    1        4.5     (halfway down to the value below)
    """

    run_start: Array  # (runs,) entries
    cut_start: Array  # (cuts,) entries
    cut_of_entry: Array  # (entries,) cuts


def _find_cuts(block: Entries, node: Array) -> _CutPositions:
    starts = np.ones(len(node), bool)
    starts[1:] = (node[1:] != node[:-1]) | (block.column[1:] != block.column[:-1])
    run_start = np.flatnonzero(starts)
    starts[1:] |= block.value[1:] > block.value[:-1] + SAME_VALUE
    return _CutPositions(run_start, np.flatnonzero(starts), starts.cumsum() - 1)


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
    run_start, cut_start, cut_of_entry = _find_cuts(block, node)
    run_node, run_first_cut = node[run_start].astype(np.intp), cut_of_entry[run_start]

    # How many rows each cut sends either way, and how much purer that leaves them.
    cuts_in_run = _lengths(run_first_cut, len(cut_start))
    run_end = run_start + _lengths(run_start, len(row))
    right_rows = run_end.repeat(cuts_in_run) - cut_start
    left_rows = sizes[run_node].repeat(cuts_in_run) - right_rows
    quality = targets.quality(Cuts(row, cut_of_entry, run_node, cuts_in_run, left_rows, right_rows), monitor)

    # Some cuts are not allowed.
    too_small = np.minimum(left_rows, right_rows) < min_leaf
    starts_at_lowest = value[run_start] <= lowest[column[run_start]] + SAME_VALUE
    quality[too_small] = -np.inf
    quality[run_first_cut[starts_at_lowest]] = -np.inf

    # Each node's best cut in this block, and whether it beats that of the blocks before.
    node_first_run = np.flatnonzero(np.concatenate([[True], run_node[1:] != run_node[:-1]]))
    nodes, node_first_cut = run_node[node_first_run], run_first_cut[node_first_run]
    top = np.maximum.reduceat(quality, node_first_cut)
    better = top > best.quality[nodes] + SAME_QUALITY
    if not better.any():
        return

    # Among a node's equally good cuts the first wins.
    good_enough = (top - SAME_QUALITY).repeat(_lengths(node_first_cut, len(cut_start)))
    tied = np.flatnonzero(quality >= good_enough)
    winning_cut = tied[tied.searchsorted(node_first_cut[better])]
    entry, nodes = cut_start[winning_cut], nodes[better]

    # The threshold lies halfway to the value below. Below a run's first entry is the column's lowest.
    own_run = run_start.searchsorted(entry, "right") - 1
    opens_its_run = run_start[own_run] == entry
    value_below = np.where(opens_its_run, lowest[column[entry]], value[entry - 1])
    best.quality[nodes], best.column[nodes] = top[better], column[entry]
    best.threshold[nodes] = value_below.astype(float) / 2 + value[entry].astype(float) / 2


def _lengths(starts: Array, end: int) -> Array:
    lengths: Array = np.concatenate([starts[1:], [end]]) - starts
    return lengths
