"""What a validation scheme is: a rule that yields row indices and can count its splits."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.errors import InputError


class Split(NamedTuple):
    """Together the two parts hold every row once."""

    train: Array
    validation: Array


@dataclass(frozen=True, eq=False)
class Rows:
    """What is being split: the (rows,) targets, and the names of the classes if there are any."""

    y: Array
    classes: tuple[str, ...] = ()

    def __len__(self) -> int:
        return len(self.y)


class Scheme(ABC):
    """`size` is the number after the colon in `kfold:10` or `holdout:0.3`."""

    name: str
    title: str
    summary: str
    size_kind: Literal["share", "count"] | None = "count"
    size_label: str = "folds"
    default_size: float = 0
    stratified: bool = False
    partitions: bool = False  # one round's validation parts hold every row once
    exhaustive: bool = False  # nothing is random, so seeds and repeats do not apply

    @abstractmethod
    def count(self, rows: Rows, size: float) -> int:
        """The splits in one round; raises InputError if these rows cannot be split this way."""

    @abstractmethod
    def splits(self, rows: Rows, size: float, random: np.random.RandomState | None) -> Iterator[Split]:
        """One round. `random` is None when the rows are not to be shuffled."""

    def held_out(self, rows: Rows, size: float) -> int:
        """The most rows in one validation part."""
        return -(-len(rows) // int(size))


def holding_out(validation: Array, rows: int) -> Split:
    training = np.ones(rows, dtype=bool)
    training[validation] = False
    return Split(np.flatnonzero(training), validation)


def refusal(message: str) -> InputError:
    return InputError(message, "validation")


def smallest_class(rows: Rows, plain_scheme: str) -> tuple[str, int]:
    """The name and size of the rarest class that is present."""
    if not rows.classes:
        raise refusal(f"Stratifying needs classes, and this target is a number. Use {plain_scheme}.")
    counts = np.bincount(rows.y)
    rarest = int(np.where(counts > 0, counts, len(rows) + 1).argmin())
    return rows.classes[rarest], int(counts[rarest])
