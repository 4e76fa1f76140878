"""No validation: every row trains, and the other criteria do the choosing.

A description length or the evidence charges for a model's complexity, and so needs no held-out rows
(Rissanen, Automatica 14, 1978). See `engine/criteria/`.
"""

from collections.abc import Iterator

import numpy as np

from mdlgui.engine.schemes.scheme import Rows, Scheme, Split


class NoValidation(Scheme):
    name = "none"
    title = "No validation"
    summary = "Fit once to all rows and choose by description length."
    size_kind = None
    exhaustive = True

    def count(self, rows: Rows, size: float) -> int:
        return 0

    def held_out(self, rows: Rows, size: float) -> int:
        return 0

    def splits(self, rows: Rows, size: float, random: np.random.RandomState | None) -> Iterator[Split]:
        return iter(())
