"""Splits that the user lists, as a scikit-learn splitter does. They are stored, not the splitter.

So a project opens without running the user's code, and a splitter with no fixed seed can still be repeated.
The splits number the rows of the table. A row that the run does not use, such as one with no target or in
the test set, drops out of every split.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.experiment import ListedSplits
from mdlgui.engine.schemes.scheme import Rows, Scheme, Split, holding_out, refusal

MOST_INDICES = 100_000_000


def listed_splits(title: str, pairs: Iterable[Any], rows: int, most: int) -> ListedSplits:
    """From at most `most` pairs of training rows and validation rows."""
    parts: list[Array] = []
    indices = 0
    for number, pair in enumerate(pairs, 1):
        train, validation = _checked(pair, rows, number)
        if np.array_equal(train, holding_out(validation, rows).train):
            train = train[:0].copy()
        parts += [train, validation]
        indices += len(train) + len(validation)
        if number > most or indices > MOST_INDICES:
            raise refusal(f"cv is limited to {most:,} splits and {MOST_INDICES:,} row numbers. Use fewer.")
    if not parts:
        raise refusal("cv gives no splits. For no validation, use cv='none'.")
    return ListedSplits(title, rows, np.concatenate(parts), np.cumsum([len(part) for part in parts]))


def _checked(pair: Any, rows: int, number: int) -> Split:
    try:
        train, validation = (np.arange(rows, dtype=np.int32)[np.asarray(part)] for part in pair)
        usable = train.ndim == validation.ndim == 1 and len(train) > 0 and len(validation) > 0
    except (TypeError, ValueError, IndexError):
        usable = False
    if not usable:
        raise refusal(
            f"Split {number} of cv must be a pair (training rows, validation rows), each with at least one "
            f"row number from 0 to {rows - 1}."
        )
    if np.isin(validation, train).any():
        raise refusal(f"Split {number} of cv validates on rows that it trains on. Keep the two apart.")
    return Split(train, validation)


class Given(Scheme):
    """With no `listed` splits it only stands for the name, as in the window's list of schemes."""

    name = "given"
    title = "Splits given in Python"
    summary = "The splits are those that were passed as cv in Python."
    size_kind = None
    complementary = False

    def __init__(self, listed: ListedSplits | None = None, rows: Rows | None = None) -> None:
        self.folds = 0
        self._parts: list[Split] = []  # an empty training part stands for all the other rows
        if listed is not None and rows is not None:
            self.title = f"{listed.title}, given in Python"
            self._parts = _among(listed, rows)
            self.complementary = all(_uses_each_row_once(part, len(rows)) for part in self._parts)
            self.folds = _folds(self._parts, len(rows)) if self.complementary else 0
            self.partitions = self.folds > 0

    @property
    def is_leave_one_out(self) -> bool:
        return self.partitions and all(
            not len(part.train) and part.validation.tolist() == [row] for row, part in enumerate(self._parts)
        )

    def count(self, rows: Rows, size: float) -> int:
        if not self._parts:
            raise refusal("There are no given splits for these rows. Choose another scheme.")
        for train, validation in self.splits(rows, size, None) if rows.groups is not None else ():
            if np.isin(rows.group_of[validation], rows.group_of[train]).any():
                raise refusal(
                    "The given splits put one group on both sides. Use a splitter that keeps groups whole, "
                    "such as GroupKFold, or a scheme such as kfold."
                )
        return len(self._parts)

    def held_out(self, rows: Rows, size: float) -> int:
        return max(len(part.validation) for part in self._parts)

    def trained(self, rows: Rows, size: float) -> int:
        return min(len(part.train) or len(rows) - len(part.validation) for part in self._parts)

    def splits(self, rows: Rows, size: float, random: np.random.RandomState | None) -> Iterator[Split]:
        for part in self._parts:
            yield part if len(part.train) else holding_out(part.validation, len(rows))


def _among(listed: ListedSplits, rows: Rows) -> list[Split]:
    """The splits by the rows' places in the run, without those that are left with an empty side."""
    source = np.arange(len(rows)) if rows.source is None else rows.source
    position = np.full(max(listed.rows, source.max() + 1), -1)
    position[source] = np.arange(len(rows))
    parts = np.split(position[listed.indices], listed.ends[:-1])
    splits = []
    for train, validation in zip(parts[::2], parts[1::2], strict=True):
        split = Split(train[train >= 0], validation[validation >= 0])
        trains = len(split.train) > 0 if len(train) else len(np.unique(split.validation)) < len(rows)
        if trains and len(split.validation):
            splits.append(split)
    return splits


def _uses_each_row_once(part: Split, rows: int) -> bool:
    if not len(part.train):
        return len(np.unique(part.validation)) == len(part.validation)
    return bool((np.bincount(np.concatenate(part), minlength=rows) == 1).all())


def _folds(parts: Sequence[Split], rows: int) -> int:
    """If each run of k splits holds out every row once, as in repeated k-fold, then k; otherwise 0."""
    folds = int(np.searchsorted(np.cumsum([len(part.validation) for part in parts]), rows)) + 1
    for start in range(0, len(parts), folds):
        held = np.concatenate([part.validation for part in parts[start : start + folds]])
        if len(parts) % folds or (np.bincount(held, minlength=rows) != 1).any():
            return 0
    return folds
