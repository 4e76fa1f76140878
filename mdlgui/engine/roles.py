"""Guessing what each column is for."""

from dataclasses import dataclass

import numpy as np

from mdlgui.engine.arrays import Array
from mdlgui.engine.experiment import Task
from mdlgui.engine.table import Column, Table


@dataclass(frozen=True)
class Roles:
    """`split` marks the training rows. `reasons` says why each other column is left out."""

    target: str
    inputs: tuple[str, ...]
    split: str | None
    reasons: dict[str, str]


def guess_roles(table: Table, target: str | None = None) -> Roles:
    """`target`, if given, is the exact name of a column."""
    target = target or table.target or table.columns[-1].name
    return Roles(target, tuple(c.name for c in table.columns if c.name != target), None, {})


def guess_task(target: Column) -> Task:
    return "classification" if target.coded or len(np.unique(target.values)) <= 10 else "regression"


def training_rows(split: Column) -> Array:
    """(rows,) bool: the rows that this column marks for training."""
    marked: Array = split.values == 1
    return marked
