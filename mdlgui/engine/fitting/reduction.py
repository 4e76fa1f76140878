"""Giving a model fewer inputs: keeping the best of them, then taking their principal components.

Both are learned from the training rows of one split. This module sorts a grid by what it asks for, shares
the work between the candidates, and says beforehand what that work will cost.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from mdlgui.engine.base.errors import InputError
from mdlgui.engine.base.parameters import Params
from mdlgui.engine.data.dataset import Dataset
from mdlgui.engine.fitting.family import Cost, Family, Shape, Training
from mdlgui.engine.steps.components import learn_components
from mdlgui.engine.steps.expansions.widths import widths_by_input
from mdlgui.engine.steps.preparation import Preparation
from mdlgui.engine.steps.select import KeepColumns
from mdlgui.engine.steps.subsets import best_subsets, exhaustive_seconds

MOST_EXHAUSTIVE_INPUTS = 25
MOST_EXHAUSTIVE_SECONDS = 60  # for one split. Only categories with many levels get there
MOST_SEARCHED_COLUMNS = 1000
MOST_DECOMPOSED = 5000  # rows or columns, whichever are fewer

# Seconds for each, as measured on two cores.
READING, INFORMATION, COPYING = 1e-8, 3e-6, 3e-9  # a value
PRODUCT, DECOMPOSING, INVERTING = 1e-10, 1e-9, 5e-9  # a term of a matrix product, or of a size cubed
CALL, PATH = 1e-4, 3e-4


class InputChoice(NamedTuple):
    rank: str
    keep: int


# For each choice of inputs and each count of components, None being all, the places in the grid.
Reductions = dict[InputChoice | None, dict[int | None, list[int]]]


def reductions_of(grid: Sequence[Params], inputs: int) -> Reductions:
    found: Reductions = {}
    for position, params in enumerate(grid):
        keep = params.get("keep")
        selection = InputChoice(params["rank"], keep) if keep is not None and keep < inputs else None
        found.setdefault(selection, {}).setdefault(params.get("components"), []).append(position)
    return found


def reduces(grid: Sequence[Params]) -> bool:
    return any(params.get("keep") or params.get("components") for params in grid)


def _sizes_by_method(reductions: Reductions) -> dict[str, list[int]]:
    sizes: dict[str, list[int]] = {}
    for rank, keep in filter(None, reductions):
        sizes.setdefault(rank, []).append(keep)
    return sizes


def reduced(
    whole: Preparation, training: Training, reductions: Reductions
) -> Iterator[tuple[list[int], Preparation, Training]]:
    """Indices into the grid, with the preparation and the rows that they share."""
    subsets = {
        rank: best_subsets(training, whole.columns.origin, rank, sizes)
        for rank, sizes in _sizes_by_method(reductions).items()
    }
    for selection, by_count in reductions.items():
        kept, rows = whole, training
        if selection is not None:
            step = KeepColumns(
                np.flatnonzero(np.isin(whole.columns.origin, subsets[selection.rank][selection.keep]))
            )
            kept = whole.then(step)
            rows = replace(
                training,
                x=step.transform(training.x),
                one_hot=kept.columns.one_hot,
                words=kept.columns.words,
                image_shape=None,
            )
        if None in by_count:
            yield by_count[None], kept, rows
        if counts := [count for count in by_count if count is not None]:
            components = learn_components(rows.x, max(counts), rows.monitor.quiet())
            scores = components.transform(rows.x)
            for count in counts:
                projected = replace(
                    rows, x=np.ascontiguousarray(scores[:, :count]), one_hot=(), words=(), image_shape=None
                )
                yield by_count[count], kept.then(components.first(count)), projected


def _widths(data: Dataset) -> list[int]:
    """Each input's columns in a least-squares fit."""
    return [max(sum(parts) - sum(width > 1 for width in parts), 1) for parts in widths_by_input(data)]


def reduced_cost(family: Family, grid: Sequence[Params], data: Dataset, shape: Shape, splits: int) -> Cost:
    """The family's cost on what each candidate is left with, and that of getting there."""
    reductions, rows = reductions_of(grid, len(data.inputs)), shape.rows
    each_fit = seconds = memory = 0.0
    for rank, sizes in _sizes_by_method(reductions).items():
        each_fit += READING * rows * shape.inputs
        if rank == "mutual-information":
            each_fit += INFORMATION * min(rows, 10_000) * len(data.inputs)
        elif rank == "backward":
            each_fit += (
                PRODUCT * rows * shape.inputs**2 + CALL * len(data.inputs) + INVERTING * shape.inputs**3
            )
        elif rank == "exhaustive":
            each_fit += exhaustive_seconds(_widths(data), max(shape.classes, 1), max(sizes))
    for selection, by_count in reductions.items():
        columns = shape.inputs * selection.keep // len(data.inputs) if selection else shape.inputs
        if any(by_count):
            side = min(rows, columns)
            each_fit += CALL + rows * columns * (READING + PRODUCT * side) + DECOMPOSING * side**3
        for count, positions in by_count.items():
            left = (
                replace(shape, inputs=min(count, columns), images=False)
                if count
                else replace(shape, inputs=columns)
            )
            cost = family.cost(left, [grid[position] for position in positions], splits)
            seconds, memory = seconds + cost.seconds, max(memory, cost.peak_bytes)
            each_fit += PATH + COPYING * rows * columns
    copies = (10 if shape.images else 32) * rows * shape.inputs
    return Cost(seconds + (splits + 1) * each_fit, memory + copies)


def check_reductions(grid: Sequence[Params], data: Dataset, training_rows: int) -> None:
    """Refuse at once a search or a decomposition that is past its limit."""
    sizes, widths = _sizes_by_method(reductions_of(grid, len(data.inputs))), _widths(data)
    inputs, columns, way_out = len(widths), sum(widths), "Choose fewer inputs, or the forward ranking."
    if "exhaustive" in sizes and inputs > MOST_EXHAUSTIVE_INPUTS:
        raise InputError(
            f"An exhaustive search is limited to {MOST_EXHAUSTIVE_INPUTS} inputs, since each further one "
            f"doubles the subsets, and there are {inputs:,}. {way_out}",
            "models",
        )
    if sizes.keys() & {"backward", "exhaustive"} and columns > MOST_SEARCHED_COLUMNS:
        raise InputError(
            f"Backward and exhaustive selection are limited to {MOST_SEARCHED_COLUMNS:,} columns, counting "
            f"the levels of categories, and there are {columns:,}. {way_out}",
            "models",
        )
    targets = max(len(data.classes), 1)
    if (
        "exhaustive" in sizes
        and exhaustive_seconds(widths, targets, max(sizes["exhaustive"])) > MOST_EXHAUSTIVE_SECONDS
    ):
        raise InputError(f"The categories have too many levels for an exhaustive search. {way_out}", "models")
    if "backward" in sizes and columns >= training_rows:
        raise InputError(
            f"Backward selection starts from a fit of all {columns:,} columns, which needs more than the "
            f"{training_rows:,} training rows. {way_out}",
            "models",
        )
    whole = any(params.get("components") and not params.get("keep") for params in grid)
    if whole and min(data.rows, columns) > MOST_DECOMPOSED:
        raise InputError(
            f"Principal components need at most {MOST_DECOMPOSED:,} rows or at most that many columns. "
            "Choose fewer inputs, or a subsample.",
            "models",
        )
