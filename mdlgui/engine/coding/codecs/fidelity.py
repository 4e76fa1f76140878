"""The model that is priced must be the model that is drawn and delivered.

Round coarsely enough, and a wild polynomial of degree 25 is sent as a cheap cubic. The message would be
short, but the user would be given the wild curve on the strength of it. So the search for the best precision
looks only at those that keep the fit:

    regression on a basis   the weights that round to 0 carry at most a tenth of the fit's squared error
    any other model         rounding adds at most ½ log₂ 1.1 data bits per row, which is what a tenth more
                            squared error would cost

Under the first rule the weights that are sent may err freely. The second cannot tell their errors from what
was dropped, so it allows a bit for each of them, up to as much again.
"""

import math

import numpy as np

from mdlgui.engine.base.arrays import Array

LOST_SHARE = 0.1
LOST_BITS_PER_ROW = math.log2(1 + LOST_SHARE) / 2


def drops_little(weights: Array, integers: Array, squared_error: Array) -> Array:
    """(...,) bool, for (..., weights) weights in an orthonormal basis, and what they round to."""
    dropped = np.where(integers == 0, np.square(weights), 0).sum(axis=-1)
    return np.asarray(dropped <= LOST_SHARE * squared_error)


def excess_bits(data_bits: float, unrounded_data_bits: float, integers: Array, rows: int) -> float:
    """By how much rounding the weights to these integers has lost more than it may; 0 if it has not."""
    for_rows = LOST_BITS_PER_ROW * rows
    allowed = for_rows + min(int(np.count_nonzero(integers)), for_rows)
    return max(data_bits - unrounded_data_bits - allowed, 0.0)
