"""Schemes that hold out every subset of one size, so that the score owes nothing to a shuffle.

Leaving out n of N rows takes C(N, n) = N! / (n! (N − n)!) splits. That is N for leave-one-out (Stone, 1974),
and soon too many for a larger n (Shao, Journal of the American Statistical Association 88, 1993).
"""

import itertools
import math
from collections.abc import Iterator

import numpy as np

from mdlgui.engine.schemes.scheme import Rows, Scheme, Split, holding_out, refusal

UNCOUNTED = 10**300  # stands for any count at least this large


class LeaveOut(Scheme):
    name = "leave-out"
    title = "Leave n out"
    summary = "Hold out every possible set of n rows: C(N, n) splits."
    size_label = "rows left out"
    default_size = 2
    exhaustive = True

    def held_out(self, rows: Rows, size: float) -> int:
        return int(size)

    def count(self, rows: Rows, size: float) -> int:
        held = self.held_out(rows, size)
        if not 1 <= held < len(rows):
            raise refusal(f"With {len(rows)} {rows.unit} you can leave out 1 to {len(rows) - 1}, not {held}.")
        if min(held, len(rows) - held) > 1000:  # C(N, n) >= 2^n, and working it out would be slow
            return UNCOUNTED
        return min(math.comb(len(rows), held), UNCOUNTED)

    def splits(self, rows: Rows, size: float, random: np.random.RandomState | None) -> Iterator[Split]:
        for subset in itertools.combinations(range(len(rows)), self.held_out(rows, size)):
            yield holding_out(np.array(subset), len(rows))


class LeaveOneOut(LeaveOut):
    name = "loo"
    title = "Leave one out"
    summary = "Hold out each row in turn: N splits."
    size_kind = None
    default_size = 1
    partitions = True


class CompleteKFold(LeaveOut):
    name = "complete"
    title = "Complete k-fold"
    summary = "Hold out every possible fold of N/k rows: C(N, N/k) splits."
    size_label = "folds"
    default_size = 3

    def held_out(self, rows: Rows, size: float) -> int:
        if not 2 <= size <= len(rows):
            raise refusal(
                f"With {len(rows)} {rows.unit} the number of folds is 2 to {len(rows)}, not {size:.0f}."
            )
        return len(rows) // int(size)
