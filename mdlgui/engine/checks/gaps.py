"""Gaps that say something about the target, which dropping or imputing them would hide.

A gap tells if a linear model that is not told of it errs to one side in the rows that have it. That is a
t-test on the held-out errors.
"""

from collections.abc import Iterator

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.notes import Mend
from mdlgui.engine.checks.check import Check, DataToCheck
from mdlgui.engine.checks.probe import design, held_out_errors, some_rows, targets
from mdlgui.engine.data.assembly import DROP_BELOW
from mdlgui.engine.data.dataset import Dataset
from mdlgui.engine.data.overview import listed

FEWEST_GAPS = 5
STANDARD_ERRORS = 4.0  # chance seldom reaches it, even among many columns
GUTTED = 0.25  # of a class's rows


def telling_gaps(to_check: DataToCheck) -> Iterator[Check]:
    chosen, data = to_check.chosen, to_check.data
    if data.x.dtype == np.uint8 or chosen.mark_gaps or not np.isnan(data.x.min()):
        return
    gaps = np.isnan(data.x)
    affected = np.asarray(gaps.any(axis=1))
    rows = some_rows(data, affected)
    errors = held_out_errors(design(some := data.take(rows)), targets(some))
    telling = [at for at in np.flatnonzero(gaps.any(axis=0)) if _tells(gaps[rows, at], errors)]
    gutted = None if chosen.missing else _gutted_class(data, affected)
    if not telling and gutted is None:
        return
    if telling:
        names = [data.inputs[at].name for at in telling]
        where = listed([f"'{name}'" for name in names], 3)
        fact = f"The gaps in {where} say something about '{data.target}'"
        remedy = Mend("Keep and mark them", {"mark_gaps": tuple(names)})
        done, brief = "their rows are kept and the gaps are marked", f"marked the gaps in {where}"
    else:
        assert gutted is not None
        names = [data.inputs[int(gaps[data.y == gutted].sum(axis=0).argmax())].name]
        fact = f"Many of the '{data.classes[gutted]}' rows have gaps, as in '{names[0]}'"
        remedy = Mend("Keep them", {"missing": "impute"})
        done, brief = "rows with gaps are kept", "kept the rows with gaps"
    check = Check("telling-gaps", names[0], f"{fact}, and dropping or imputing hides that.", (remedy,))
    yield to_check.mend(check, f"{fact}, so {done}.", brief, "Treat as any gaps", free=not chosen.missing)


def _tells(gap: Array, errors: Array) -> bool:
    """The smaller side is given the larger of the variances, so that a few odd rows prove nothing."""
    few, many = sorted((errors[gap], errors[~gap]), key=len)
    if len(few) < FEWEST_GAPS:
        return False
    variance = np.maximum(few.var(axis=0, ddof=1), many.var(axis=0, ddof=1))
    standard_error = np.sqrt(variance / len(few) + many.var(axis=0, ddof=1) / len(many))
    return bool((np.abs(few.mean(axis=0) - many.mean(axis=0)) > STANDARD_ERRORS * standard_error).any())


def _gutted_class(data: Dataset, affected: Array) -> int | None:
    """The class that would lose most if the rows with gaps were dropped, if it would lose much."""
    if not data.classes or affected.mean() >= DROP_BELOW:
        return None
    lost = np.bincount(data.y, affected) / np.maximum(np.bincount(data.y), 1)
    return int(lost.argmax()) if lost.max() >= GUTTED else None
