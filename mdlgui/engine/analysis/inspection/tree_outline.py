"""A fitted tree in words: its questions in the file's own units, and its answers."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.formatting import figure
from mdlgui.engine.data.dataset import Dataset, Input
from mdlgui.engine.data.preparing.calendar import MOST_DAYS
from mdlgui.engine.fitting.pipeline import Pipeline
from mdlgui.engine.models.trees.nodes import Tree

FLOAT32_ROUNDING = 2.0**-24


@dataclass(frozen=True, eq=False)
class TreeOutline:
    tree: Tree
    fit: Pipeline
    data: Dataset

    @cached_property
    def sources(self) -> tuple[Input, ...]:
        return self.fit.columns.quantities

    @cached_property
    def kept(self) -> Array:
        return self.tree.kept()

    @cached_property
    def children(self) -> Array:
        """(nodes, 2): where "yes" leads, and where "no" does; -1 at the tips."""
        nodes = self.tree.nodes
        category = self.fit.columns.level[nodes.column] >= 0  # its own level is 1, which goes right
        pairs = nodes.left[:, None] + np.column_stack([category, ~category])
        return np.where(nodes.left[:, None] < 0, -1, pairs)

    def walk(self, top: int, forks: Array) -> list[int]:
        """Depth first from `top`, "yes" before "no", going on only below the (nodes,) bool `forks`."""
        order, waiting, children = [], [top], self.children.tolist()
        while waiting:
            order.append(node := waiting.pop())
            if forks[node] and children[node][0] >= 0:
                waiting += children[node][::-1]
        return order

    def condition(self, node: int, holds: bool = True) -> tuple[str, str]:
        """A fork's input and its test, such as ('age', '≤ 9.5'), or else the opposite test."""
        columns, column = self.fit.columns, self.tree.nodes.column[node]
        item, level = self.sources[columns.source[column]], columns.level[column]
        if level >= 0:
            return item.name, f"{'=' if holds else '≠'} {item.levels[level]}"
        if item.form == "word":
            return item.name, f"= {'no' if holds else 'yes'}"
        scaled, offset, spread = (
            self.tree.nodes.threshold[node],
            columns.offset[column],
            columns.spread[column],
        )
        blur = FLOAT32_ROUNDING * (abs(scaled) + bool(offset)) * spread
        cut, origin = float(scaled * spread + offset), columns.origin[column]
        dated = item.dated or (item.name.endswith(": trend") and self.data.inputs[origin].dated)
        return item.name, f"{'≤' if holds else '>'} {_moment(cut) if dated else _shortest(cut, blur)}"

    def question(self, node: int) -> str:
        return " ".join(self.condition(node))

    def arrival(self, node: int) -> str:
        """The last test that the rows at a node have passed."""
        parent = self.tree.nodes.parent[node]
        return " ".join(self.condition(parent, node == self.children[parent, 0])) if node else "all rows"

    def answer(self, node: int) -> str:
        value = self.tree.nodes.value[node]
        if self.data.classes:
            return str(self.data.classes[value.argmax()])
        return target_text(self.data, float(self.fit.to_file_units(value)))


def target_text(data: Dataset, value: float) -> str:
    """A predicted number, which for a target of dates is a date."""
    dated = data.origin is not None and data.origin.dated and abs(value) < MOST_DAYS
    return _moment(value) if dated else figure(value)


def _moment(days: float) -> str:
    """To the nearest minute. Times of day are stored as moments of the first day of 1970."""
    moment = str(np.datetime64(round(days * 1440), "m")).replace("T", " ")
    return moment[11:] if 0 < days < 1 else moment.removesuffix(" 00:00")


def _shortest(value: float, blur: float) -> str:
    """Trees split in float32, which turns 2.45 into 2.44999999. This is the plainest number within `blur`."""
    rounded = (0.0, *(float(f"{value:.{digits}g}") for digits in range(1, 18)))
    return f"{next(near for near in rounded if abs(near - value) <= blur):.15g}".replace("-", "−")


def impurity_drops(tree: Tree, columns: int) -> Array:
    """(columns,) the share of the tree's fall in impurity that is due to each prepared column."""
    nodes, forks = tree.nodes, np.flatnonzero(tree.kept() & ~tree.leaves)
    total = nodes.impurity * (nodes.rows if nodes.value.ndim == 1 else nodes.value.sum(axis=1))
    drops = total[forks] - total[nodes.left[forks]] - total[nodes.left[forks] + 1]
    return np.asarray(np.bincount(nodes.column[forks], drops, columns) / (drops.sum() or 1))
