"""The holdout: train once, and validate on a share of the rows, rounded up.

It costs one fit, but its score depends on which rows happen to be held out (James and others, An
Introduction to Statistical Learning, section 5.1.1). The rows are those of scikit-learn's train_test_split.
"""

import math
from collections.abc import Iterator

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.schemes.scheme import Rows, Scheme, Split, refusal, smallest_class


class Holdout(Scheme):
    name = "holdout"
    title = "Holdout"
    summary = "Train once on most rows and validate on the rest."
    size_kind = "share"
    size_label = "share held out"
    default_size = 0.3

    def count(self, rows: Rows, size: float) -> int:
        if not 0 < size < 1:
            raise refusal(f"The share held out must lie between 0 and 1, such as 0.3; {size:g} does not.")
        if self.held_out(rows, size) >= len(rows):
            raise refusal(
                f"Holding out {size:g} of {len(rows)} {rows.unit} leaves none to train on. Hold out less."
            )
        return 1

    def held_out(self, rows: Rows, size: float) -> int:
        return math.ceil(size * len(rows))

    def splits(self, rows: Rows, size: float, random: np.random.RandomState | None) -> Iterator[Split]:
        held = self.held_out(rows, size)
        if random is None:
            yield Split(np.arange(len(rows) - held), np.arange(len(rows) - held, len(rows)))
        else:
            order = random.permutation(len(rows))
            yield Split(order[held:], order[:held])


class StratifiedHoldout(Holdout):
    name = "stratified-holdout"
    title = "Stratified holdout"
    summary = "A holdout in which both parts have the same shares of the classes."
    stratified = True

    def count(self, rows: Rows, size: float) -> int:
        super().count(rows, size)
        name, members = smallest_class(rows, "a plain holdout")
        if members < 2:
            raise refusal(
                f"Class '{name}' has only 1 row, so it cannot be in both parts. Use a plain holdout."
            )
        held, classes = self.held_out(rows, size), len(np.unique(rows.y))
        if (fewest := min(held, len(rows) - held)) < classes:
            raise refusal(
                f"One part would have {fewest} rows for {classes} classes. Bring the share closer to 0.5."
            )
        return 1

    def splits(self, rows: Rows, size: float, random: np.random.RandomState | None) -> Iterator[Split]:
        if random is None:
            raise refusal("A stratified holdout draws its rows at random. Turn shuffling on.")
        members = [np.flatnonzero(rows.y == label) for label in np.unique(rows.y)]
        sizes = np.array([len(part) for part in members])
        trained = _apportion(sizes, len(rows) - self.held_out(rows, size), random)
        parts = [
            np.split(random.permutation(part), [cut]) for part, cut in zip(members, trained, strict=True)
        ]
        yield Split(*(random.permutation(np.concatenate(side)) for side in zip(*parts, strict=True)))


def _apportion(sizes: Array, seats: int, random: np.random.RandomState) -> Array:
    """Share `seats` among the classes by largest remainder, drawing lots among equal remainders."""
    quota = sizes / sizes.sum() * seats
    given: Array = np.floor(quota).astype(int)
    remainder = quota - given
    for level in np.unique(remainder)[::-1]:
        if (left := seats - given.sum()) == 0:
            break
        tied = np.flatnonzero(remainder == level)
        given[random.permutation(tied)[:left]] += 1
    return given
