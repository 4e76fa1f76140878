"""Forward splits, for rows in time order: train on the past, and validate on what follows.

Neighbours in time resemble each other, so shuffled folds let a model fill in a gap between two days that
it has seen. That is far easier than forecasting. Here the N rows end in k blocks of ⌊N / (k + 1)⌋ rows, and
each block is predicted from all the rows before it.

This is evaluation on a rolling origin (Tashman, International Journal of Forecasting 16, 2000), with the
same rows as scikit-learn's TimeSeriesSplit.
"""

from collections.abc import Iterator

import numpy as np

from mdlgui.engine.schemes.scheme import Rows, Scheme, Split, refusal


class Forward(Scheme):
    name = "forward"
    title = "Forward in time"
    summary = "Train on the past and validate on the rows that follow, several times over."
    size_label = "splits"
    default_size = 5
    exhaustive = True
    complementary = False

    def count(self, rows: Rows, size: float) -> int:
        if not 1 <= size < len(rows):
            raise refusal(
                f"With {len(rows)} {rows.unit} you can have 1 to {len(rows) - 1} splits, not {size:.0f}."
            )
        return int(size)

    def held_out(self, rows: Rows, size: float) -> int:
        return len(rows) // (int(size) + 1)

    def trained(self, rows: Rows, size: float) -> int:
        return len(rows) - int(size) * self.held_out(rows, size)

    def splits(self, rows: Rows, size: float, random: np.random.RandomState | None) -> Iterator[Split]:
        block = self.held_out(rows, size)
        for start in range(self.trained(rows, size), len(rows), block):
            yield Split(np.arange(start), np.arange(start, start + block))
