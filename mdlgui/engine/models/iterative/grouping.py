"""Cutting a grid into the groups of candidates that can be trained, or can predict, together."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace
from functools import partial
from typing import TypeVar

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.parameters import Params
from mdlgui.engine.fitting.family import Training
from mdlgui.engine.fitting.model import Model

T = TypeVar("T")


def groups_of(grid: Sequence[T], key: Callable[[T], Hashable]) -> list[list[int]]:
    """The places in the grid that share a key."""
    groups: dict[Hashable, list[int]] = {}
    for at, params in enumerate(grid):
        groups.setdefault(key(params), []).append(at)
    return list(groups.values())


def fit_in_groups(
    training: Training,
    grid: Sequence[Params],
    key: Callable[[Params], Hashable],
    fit: Callable[[Training, Sequence[Params]], Sequence[T]],
) -> list[T]:
    """Call `fit` on each group, with its share of the progress and its own places to show."""

    def show(positions: list[int], at: int, model: Model) -> None:
        assert training.show is not None
        training.show(positions[at], model)

    groups, found = groups_of(grid, key), dict[int, T]()
    for number, positions in enumerate(groups):
        monitor = training.monitor.part(number / len(groups), (number + 1) / len(groups))
        monitor.advance(0)
        part = replace(training, monitor=monitor, show=training.show and partial(show, positions))
        found.update(zip(positions, fit(part, [grid[at] for at in positions]), strict=True))
    return [found[at] for at in range(len(grid))]


def outputs_in_groups(
    models: Sequence[T], key: Callable[[T], Hashable], outputs: Callable[[Sequence[T]], Sequence[Array]]
) -> Array:
    """(models, rows[, classes]), from one call of `outputs` for each group of models that share a key."""
    found: dict[int, Array] = {}
    for positions in groups_of(models, key):
        found.update(zip(positions, outputs([models[at] for at in positions]), strict=True))
    return np.stack([found[at] for at in range(len(models))])
