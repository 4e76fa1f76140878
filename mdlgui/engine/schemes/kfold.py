"""k-fold, plain and stratified, holding the same rows as scikit-learn's KFold and StratifiedKFold."""

from collections.abc import Iterator

import numpy as np

from mdlgui.engine.base.formatting import plural
from mdlgui.engine.schemes.scheme import Rows, Scheme, Split, refusal, smallest_class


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
                f"There are more folds ({size:.0f}) than rows ({len(rows)}). "
                f"Use at most {len(rows)} folds, or leave-one-out."
            )
        return int(size)

    def splits(self, rows: Rows, size: float, random: np.random.RandomState | None) -> Iterator[Split]:
        fold_of = self._fold_of_each_row(rows, int(size), random)
        for fold in range(int(size)):
            held = fold_of == fold
            yield Split(np.flatnonzero(~held), np.flatnonzero(held))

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
        name, members = smallest_class(rows, "k-fold (kfold)")
        if members < folds:
            fewer = f"at most {members} folds, or " if members > 1 else ""
            raise refusal(
                f"Class '{name}' has only {members} row{plural(members)}, too few for {folds} stratified "
                f"folds. Use {fewer}plain k-fold (kfold)."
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
