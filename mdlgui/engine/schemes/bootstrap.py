"""The bootstrap: train on N rows drawn with replacement, and validate on the rows never drawn.

A row escapes all N draws with probability (1 − 1/N)^N, about 1/e = 0.368. So a resample holds only 63.2% of
the distinct rows, and its score is pessimistic. `analysis/bootstrap.py` corrects for that.

Efron, Journal of the American Statistical Association 78, 1983. A resample is the one that scikit-learn's
`resample` draws from the same stream of random numbers.
"""

import math
from collections.abc import Iterator

import numpy as np

from mdlgui.engine.schemes.scheme import Rows, Scheme, Split, refusal


class Bootstrap(Scheme):
    name = "bootstrap"
    title = "Bootstrap"
    summary = "Train on N rows drawn with replacement, and validate on the rows never drawn."
    size_label = "resamples"
    default_size = 200
    complementary = False

    def count(self, rows: Rows, size: float) -> int:
        if size < 2:
            raise refusal(f"The bootstrap needs at least 2 resamples, not {size:.0f}.")
        if len(rows) < 2:  # every resample would draw the only one, and leave nothing out
            raise refusal(f"The bootstrap needs at least 2 {rows.unit}, and there is only 1.")
        return int(size)

    def held_out(self, rows: Rows, size: float) -> int:
        """On average, as the number differs from one resample to the next."""
        return math.ceil(len(rows) / math.e)

    def splits(self, rows: Rows, size: float, random: np.random.RandomState | None) -> Iterator[Split]:
        if random is None:
            raise refusal("The bootstrap draws its rows at random. Turn shuffling on.")
        made = 0
        while made < size:
            drawn = random.randint(len(rows), size=len(rows))
            left_out = np.flatnonzero(np.bincount(drawn, minlength=len(rows)) == 0)
            if len(left_out):  # a very few rows may all be drawn, which leaves nothing to validate on
                made += 1
                yield Split(drawn, left_out)
