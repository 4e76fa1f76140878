"""What a validation scheme is: a rule that says which rows train and which are held out.

A scheme sees no inputs and fits nothing. It yields row indices, and can count its splits without listing
them. Arlot and Celisse (Statistics Surveys 4, 2010) compare the schemes.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.errors import InputError


class Split(NamedTuple):
    """No row is in both parts."""

    train: Array
    validation: Array


@dataclass(frozen=True, eq=False)
class Rows:
    """What is being split: the (rows,) targets, the names of any classes, and any (rows,) groups."""

    y: Array
    classes: tuple[str, ...] = ()
    groups: Array | None = None
    unit: str = "rows"  # what a message calls them
    source: Array | None = None  # (rows,) their places in the table

    def __len__(self) -> int:
        return len(self.y)

    @cached_property
    def group_of(self) -> Array:
        """(rows,) the groups, numbered from 0 with no gaps."""
        return np.arange(len(self)) if self.groups is None else np.unique(self.groups, return_inverse=True)[1]

    @cached_property
    def group_sizes(self) -> Array:
        return np.bincount(self.group_of)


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
    complementary: bool = True  # a split trains on all the rows that it does not hold out, once each

    @property
    def takes_every_subset(self) -> bool:
        return self.exhaustive and self.complementary

    @abstractmethod
    def count(self, rows: Rows, size: float) -> int:
        """The splits in one round; raises InputError if these rows cannot be split this way."""

    @abstractmethod
    def splits(self, rows: Rows, size: float, random: np.random.RandomState | None) -> Iterator[Split]:
        """One round. `random` is None when the rows are not to be shuffled."""

    def held_out(self, rows: Rows, size: float) -> int:
        """The most rows in one validation part."""
        return -(-len(rows) // int(size))

    def trained(self, rows: Rows, size: float) -> int:
        """The fewest rows in one training part."""
        return max(len(rows) - self.held_out(rows, size), 1)

    def sample(self, rows: Rows, size: float, count: int, seed: int) -> Iterator[Split]:
        """So many different splits at random, for a scheme that would hold out every subset of one size."""
        random = np.random.default_rng(seed)
        seen: set[int] = set()
        while len(seen) < count:
            subset = np.sort(random.choice(len(rows), self.held_out(rows, size), replace=False))
            if (key := hash(tuple(subset.tolist()))) not in seen:
                seen.add(key)
                yield holding_out(subset, len(rows))


def splits_of_folds(fold_of: Array, folds: int) -> Iterator[Split]:
    """Each fold held out in turn, from the (rows,) fold of each row."""
    for fold in range(folds):
        held = fold_of == fold
        yield Split(np.flatnonzero(~held), np.flatnonzero(held))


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
