"""k-fold cross-validation: cut the rows into k folds, and hold out each in turn.

Every row is validated on exactly once, and the score is the mean of the k folds' scores (Geisser, Journal
of the American Statistical Association 70, 1975). Stratifying gives each fold the same shares of the classes,
which steadies the score (Kohavi, IJCAI 1995). The rows are those of scikit-learn's KFold and StratifiedKFold.
"""

from collections.abc import Iterator

import numpy as np

from mdlgui.engine.schemes.scheme import Rows, Scheme, Split, refusal, smallest_class, splits_of_folds


class KFold(Scheme):
    name = "kfold"
    title = "k-fold"
    summary = "Cut the rows into k folds; each fold is held out once while the others train."
    default_size = 10
    partitions = True

    def count(self, rows: Rows, size: float) -> int:
        if size < 2:
            raise refusal(f"Cross-validation needs at least 2 folds, not {size:.0f}.")
        if size > len(rows):
            raise refusal(
                f"There are more folds ({size:.0f}) than {rows.unit} ({len(rows)}). "
                f"Use at most {len(rows)} folds, or leave-one-out."
            )
        return int(size)

    def splits(self, rows: Rows, size: float, random: np.random.RandomState | None) -> Iterator[Split]:
        return splits_of_folds(self._fold_of_each_row(rows, int(size), random), int(size))

    def _fold_of_each_row(self, rows: Rows, folds: int, random: np.random.RandomState | None) -> np.ndarray:
        order = np.arange(len(rows)) if random is None else random.permutation(len(rows))
        fold_of = np.empty(len(rows), dtype=np.int32)
        for fold, members in enumerate(np.array_split(order, folds)):
            fold_of[members] = fold
        return fold_of


class StratifiedKFold(KFold):
    name = "stratified"
    title = "Stratified k-fold"
    summary = "k-fold in which every fold has the same shares of the classes."
    stratified = True

    def count(self, rows: Rows, size: float) -> int:
        folds = super().count(rows, size)
        smallest_class(rows, "k-fold (kfold)")
        if np.bincount(rows.y).max() < folds:
            raise refusal(
                f"Every class has fewer than {folds} rows, too few for {folds} stratified folds. "
                "Use fewer folds, or plain k-fold (kfold)."
            )
        return folds

    def _fold_of_each_row(self, rows: Rows, folds: int, random: np.random.RandomState | None) -> np.ndarray:
        # Line the classes up in order of first appearance and deal that line to the folds like cards.
        # This settles how many rows of a class each fold gets; the shuffle settles which.
        labels, first_seen = np.unique(rows.y, return_index=True)
        fold_of = np.empty(len(rows), dtype=np.int32)
        dealt = 0
        for label in labels[np.argsort(first_seen)]:
            members = np.flatnonzero(rows.y == label)
            hand = np.sort((dealt + np.arange(len(members))) % folds)
            fold_of[members] = hand if random is None else random.permutation(hand)
            dealt += len(members)
        return fold_of
