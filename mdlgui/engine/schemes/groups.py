"""Keeping groups of rows, such as one patient's visits, on one side of every split.

If a patient is both trained on and held out, a model can score well by recognising the patient, and
that says nothing about the next one (Saeb and others, GigaScience 6, 2017). The remedy is to split the
groups in place of the rows. Any scheme can do so: it is given one stand-in row for each group.

The rows are those of scikit-learn's GroupKFold, StratifiedGroupKFold, GroupShuffleSplit, LeaveOneGroupOut
and LeavePGroupsOut.
"""

from collections.abc import Iterator

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.schemes.forward import Forward
from mdlgui.engine.schemes.holdout import Holdout
from mdlgui.engine.schemes.kfold import KFold
from mdlgui.engine.schemes.scheme import Rows, Scheme, Split, refusal, smallest_class, splits_of_folds

MOST_STRATIFIED_GROUPS = 20_000  # they are placed one at a time


def respecting_groups(scheme: Scheme, rows: Rows) -> Scheme:
    """The scheme itself if the rows have no groups."""
    if rows.groups is None or scheme.name == "none":
        return scheme
    if isinstance(scheme, KFold):
        return StratifiedGroupKFold(scheme) if scheme.stratified else GroupKFold(scheme)
    if isinstance(scheme, Forward):
        return GroupForward(scheme)
    return ByGroups(Holdout() if isinstance(scheme, Holdout) else scheme)


class ByGroups(Scheme):
    """`plain` splits the groups, and each row goes where its group does."""

    def __init__(self, plain: Scheme) -> None:
        self.plain = plain
        self.name, self.size_kind = plain.name, plain.size_kind
        self.title = "Leave one group out" if plain.name == "loo" else plain.title
        self.size_label = plain.size_label.replace("rows", "groups")
        self.summary = plain.summary.replace("row", "group")
        self.stratified, self.partitions = plain.stratified, plain.partitions
        self.exhaustive, self.complementary = plain.exhaustive, plain.complementary

    def count(self, rows: Rows, size: float) -> int:
        return self.plain.count(_stand_ins(rows), size)

    def held_out(self, rows: Rows, size: float) -> int:
        """At most the rows of the largest groups."""
        groups = self.plain.held_out(_stand_ins(rows), size)
        return int(np.sort(rows.group_sizes)[-groups:].sum())

    def splits(self, rows: Rows, size: float, random: np.random.RandomState | None) -> Iterator[Split]:
        for groups in self.plain.splits(_stand_ins(rows), size, random):
            yield _rows_of(groups, rows.group_of)

    def sample(self, rows: Rows, size: float, count: int, seed: int) -> Iterator[Split]:
        for groups in self.plain.sample(_stand_ins(rows), size, count, seed):
            yield _rows_of(groups, rows.group_of)


def _stand_ins(rows: Rows) -> Rows:
    return Rows(np.zeros(len(rows.group_sizes)), unit="groups")


def _rows_of(groups: Split, group_of: Array) -> Split:
    """A group that the bootstrap drew twice gives its rows twice."""
    times_drawn = np.bincount(groups.train, minlength=group_of.max() + 1)
    train = np.repeat(np.arange(len(group_of)), times_drawn[group_of])
    return Split(train, np.flatnonzero(np.isin(group_of, groups.validation)))


class GroupKFold(ByGroups):
    """Without shuffling, the largest group that is left goes to the fold with the fewest rows."""

    def splits(self, rows: Rows, size: float, random: np.random.RandomState | None) -> Iterator[Split]:
        if random is not None:
            return super().splits(rows, size, random)
        sizes = rows.group_sizes
        filled, fold_of = np.zeros(int(size), int), np.empty(len(sizes), int)
        for group in np.argsort(sizes, kind="stable")[::-1]:
            fold_of[group] = filled.argmin()
            filled[fold_of[group]] += sizes[group]
        return splits_of_folds(fold_of[rows.group_of], int(size))


class StratifiedGroupKFold(ByGroups):
    """Each group, the most lopsided first, goes to the fold where it spreads the classes most evenly."""

    def count(self, rows: Rows, size: float) -> int:
        smallest_class(rows, "k-fold (kfold)")
        if len(rows.group_sizes) > MOST_STRATIFIED_GROUPS:
            raise refusal(
                f"At most {MOST_STRATIFIED_GROUPS:,} groups can be stratified, and there are "
                f"{len(rows.group_sizes):,}. Use k-fold (kfold)."
            )
        return KFold().count(_stand_ins(rows), size)

    def splits(self, rows: Rows, size: float, random: np.random.RandomState | None) -> Iterator[Split]:
        folds, groups = int(size), len(rows.group_sizes)
        labels = np.unique(rows.y, return_inverse=True)[1]
        in_group = np.zeros((groups, labels.max() + 1))
        np.add.at(in_group, (rows.group_of, labels), 1)
        order = np.arange(groups) if random is None else random.permutation(groups)
        order = order[np.argsort(-in_group[order].std(axis=1), kind="stable")]
        in_fold, in_all = np.zeros((folds, in_group.shape[1])), in_group.sum(axis=0)
        fold_of = np.empty(groups, int)
        for placed, group in enumerate(order):
            empty = np.flatnonzero(in_fold.sum(axis=1) == 0)
            last_chance = len(empty) == groups - placed
            fold_of[group] = empty[0] if last_chance else _evenest_fold(in_fold, in_group[group], in_all)
            in_fold[fold_of[group]] += in_group[group]
        return splits_of_folds(fold_of[rows.group_of], folds)


def _evenest_fold(in_fold: Array, in_group: Array, in_all: Array) -> int:
    """From (folds, classes), (classes,) and (classes,) counts. A tie goes to the smaller fold."""
    trials = in_fold + np.eye(len(in_fold))[:, :, None] * in_group
    unevenness = (trials / in_all).std(axis=1).mean(axis=1).tolist()
    sizes = in_fold.sum(axis=1).tolist()
    best = 0
    for fold in range(1, len(sizes)):
        tied = abs(unevenness[fold] - unevenness[best]) <= 1e-8 + 1e-5 * unevenness[best]
        if unevenness[fold] < unevenness[best] or (tied and sizes[fold] < sizes[best]):
            best = fold
    return best


class GroupForward(ByGroups):
    """Groups are in the order of their first rows. Nothing later than a held-out row is trained on."""

    def count(self, rows: Rows, size: float) -> int:
        count = super().count(rows, size)
        trained, held_out = next(self._unpruned(rows, size))
        if np.mean(trained < held_out[0]) < 0.5:
            raise refusal(
                "The groups run side by side in time, so few rows come before the held-out ones. "
                "Use either groups or forward splits."
            )
        return count

    def trained(self, rows: Rows, size: float) -> int:
        return len(next(self.splits(rows, size, None)).train)

    def splits(self, rows: Rows, size: float, random: np.random.RandomState | None) -> Iterator[Split]:
        for train, validation in self._unpruned(rows, size):
            yield Split(train[train < validation[0]], validation)

    def _unpruned(self, rows: Rows, size: float) -> Iterator[Split]:
        first_rows = np.unique(rows.group_of, return_index=True)[1]
        turn = first_rows.argsort().argsort()
        for groups in self.plain.splits(_stand_ins(rows), size, None):
            yield _rows_of(groups, turn[rows.group_of])
