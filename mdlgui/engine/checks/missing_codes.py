"""A number that stands for "no answer", such as 99 among answers from 1 to 5.

It must look like such a code, and lie far outside the rest of its column. One that occurs once has to lie
further out than one that is repeated, since a long tail also ends in lone values.
"""

import re
from collections.abc import Iterator

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.notes import Mend
from mdlgui.engine.checks.check import Check, DataToCheck
from mdlgui.engine.data.table import number_text

FEWEST_ROWS = 5
MOST_CODES = 4  # at each end of a column, as in 97, 98 and 99
MOST_REPORTED = 3  # more columns are told of together

_CODE = re.compile(r"-?(9+(\.9+)?|9+[678]|66+|77+|88+)|-[1-8]|-[1-9]00+|-3276[78]|32767|65535")


def missing_codes(to_check: DataToCheck) -> Iterator[Check]:
    rows = to_check.sample.rows
    columns = [(item.name, values) for item, values in to_check.sample.inputs if not item.levels]
    if not rows.classes:
        columns.insert(0, (rows.target, rows.y))
    found = [(name, values, codes) for name, values in columns if (codes := _codes(values))]
    together = len(found) > MOST_REPORTED
    for name, values, codes in found[:1] if together else found:
        rest = values[~np.isin(values, codes)]
        meant = [(column, code) for column, _, its in found if together or column == name for code in its]
        listed = " and ".join(map(_shown, codes))
        others = f" (as may such codes in {len(found) - 1} more columns)" if together else ""
        span = f"{_shown(np.nanmin(rest))} to {_shown(np.nanmax(rest))}"
        message = f"'{name}' holds {listed} among values from {span}, which may mean missing{others}."
        mend = Mend("Treat as missing", {"missing_codes": (*to_check.chosen.missing_codes, *meant)})
        yield Check("missing-code", name, message, (mend,))


def _shown(value: float) -> str:
    return f"{value:.7g}"


def _codes(values: Array) -> list[float]:
    ends = np.fmin.reduce(values), np.fmax.reduce(values)
    if len(values) < FEWEST_ROWS or not any(map(_looks_like_code, ends)):
        return []
    distinct, counts = np.unique(values[~np.isnan(values)], return_counts=True)
    low, high = _run_of_codes(distinct), _run_of_codes(distinct[::-1])
    # Each end is judged without the other's suspects. The innermost suspects may be ordinary values.
    found: list[float] = []
    for side, suspects, others in ((1, low, high), (-1, high, low)):
        inward = distinct[::side][: len(distinct) - others if len(distinct) - others - suspects > 1 else None]
        for taken in range(suspects, 0, -1):
            if _stands_apart(inward[:taken], inward[taken:], int(counts[::side][:taken].sum())):
                found += inward[:taken].tolist()
                break
    return sorted(found)


def _looks_like_code(value: float) -> bool:
    return _CODE.fullmatch(number_text(value)) is not None


def _run_of_codes(inward: Array) -> int:
    """How many of the outermost values look like codes."""
    run = 0
    while run < min(MOST_CODES, len(inward)) and _looks_like_code(inward[run]):
        run += 1
    return run


def _stands_apart(codes: Array, rest: Array, occurrences: int) -> bool:
    """Both are distinct values, running from the outside in."""
    if len(rest) < 2:
        return False
    code = codes[-1]
    repeated = occurrences >= (3 if abs(code) < 10 else 2)
    gap, width = abs(rest[0] - code), np.ptp(rest)
    step = np.median(np.abs(np.diff(rest)))
    only_negative = code < 0 <= rest.min() and len(rest) >= 5
    if abs(code) < 10:  # 9, −1 and their like are also everyday numbers
        if only_negative:
            far = repeated or (gap >= 2 * width and rest.min() >= 1)
            return bool(far and gap >= 2 * step and (rest.min() >= 1 or gap > 10 * step))
        return bool(repeated and gap >= max(3 * step, 0.75 * width) and not (rest % 1).any())
    if (only_negative and gap > 5 * abs(rest[1] - rest[0])) or (only_negative and code <= -99 and code % 100):
        return True
    return bool(gap >= (max(0.5 * width, 5 * step) if repeated else max(2 * width, 10 * step)))
