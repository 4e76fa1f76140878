"""A number that stands for "no answer", such as 99 among answers from 1 to 5.

It must look like such a code, and lie far outside the rest of its column. One that occurs once has to lie
further out than one that is repeated, since a long tail also ends in lone values.

It is mended if it cannot be a real value, or if validation plainly improves. One whose rows follow the
column's trend is real.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.checks.check import Check, DataToCheck
from mdlgui.engine.checks.probe import better_as_gaps, follows_trend, some_rows
from mdlgui.engine.data.table import number_text

FEWEST_ROWS = 5
MOST_CODES = 4  # at each end of a column, as in 97, 98 and 99
MOST_REPORTED = 3  # more columns are told of together
FAR = 5  # times the range of the other values
PLAINLY_BETTER = 0.05  # of the squared error

_CODE = re.compile(r"0|-?(9+(\.9+)?|9+[678]|66+|77+|88+)|-[1-8]|-[1-9]00+|-3276[78]|32767|65535")


class _Suspects(NamedTuple):
    """The codes in one column, and the range of its other values."""

    name: str
    codes: list[float]
    low: float
    high: float

    @staticmethod
    def among(name: str, values: Array) -> "_Suspects | None":
        if not (codes := _codes(values)):
            return None
        rest = values[~np.isin(values, codes)]
        return _Suspects(name, codes, float(np.nanmin(rest)), float(np.nanmax(rest)))

    @property
    def impossible(self) -> bool:
        """Below zero where nothing else is, or many times the whole range away. A 0 is always possible."""
        far = FAR * (self.high - self.low)
        apart = (code < 0 <= self.low or not self.low - far < code < self.high + far for code in self.codes)
        return all(apart) and 0 not in self.codes


def codes_in_target(to_check: DataToCheck) -> Iterator[Check]:
    """Validation cannot judge these: any far target is hard to predict."""
    rows = to_check.sample.rows
    if not rows.classes and (found := _Suspects.among(rows.target, rows.y)) and found.codes != [0]:
        yield _check(to_check, [found], found.impossible)


def codes_in_inputs(to_check: DataToCheck) -> Iterator[Check]:
    rows = to_check.sample.rows
    numbers = [(item.name, x) for item, x in to_check.sample.inputs if not (item.levels or item.form)]
    found = [suspects for name, x in numbers if (suspects := _Suspects.among(name, x))]
    # A file has one way to say "missing", so a code that is sure in one column is sure in the others.
    known = {code for _, code in to_check.resolved.missing_codes if _looks_like_code(code) and abs(code) > 99}
    known |= {code for one in found if one.impossible for code in one.codes if abs(code) > 99}
    sure: list[_Suspects] = []
    doubtful: list[_Suspects] = []
    for one in found:
        position = [item.name for item in rows.inputs].index(one.name)
        some = rows.take(some_rows(rows, np.isin(rows.x[:, position], one.codes)))
        odd = np.isin(some.x[:, position], one.codes)
        if len(found) > MOST_REPORTED and known.issuperset(one.codes):
            sure.append(one)
        elif not follows_trend(some, position, odd):
            plain = one.impossible or known.issuperset(one.codes)
            if plain or better_as_gaps(some, position, odd, PLAINLY_BETTER):
                sure.append(one)
            elif one.codes != [0]:  # a 0 is too often real to be worth a doubt
                doubtful.append(one)
    for columns in (sure, doubtful):
        for together in [columns] if len(columns) > MOST_REPORTED else [[one] for one in columns]:
            yield _check(to_check, together, columns is sure)


def _check(to_check: DataToCheck, columns: list[_Suspects], sure: bool) -> Check:
    name, codes, low, high = columns[0]
    shown = " and ".join(map(_shown, codes))
    fact = f"'{name}' holds {shown} among values from {_shown(low)} to {_shown(high)}"
    others = f" (and likewise in {len(columns) - 1} more columns)" if len(columns) > 1 else ""
    remedy = to_check.treating_as_missing((one.name, code) for one in columns for code in one.codes)
    return to_check.mend(
        Check("missing-code", name, f"{fact}, which may mean missing{others}.", (remedy,)),
        f"{fact}, which is taken to mean missing{others}.",
        f"read {shown} as missing",
        "Keep it as a number",
        free=sure,
    )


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
    if code == 0:  # as for a blood pressure that was not taken
        return bool(repeated and len(rest) >= 10 and gap >= max(0.5 * width, 5 * step))
    if abs(code) < 10:  # 9, −1 and their like are also everyday numbers
        if only_negative:
            far = repeated or (gap >= 2 * width and rest.min() >= 1)
            return bool(far and gap >= 2 * step and (rest.min() >= 1 or gap > 10 * step))
        return bool(repeated and gap >= max(3 * step, 0.75 * width) and not (rest % 1).any())
    if (only_negative and gap > 5 * abs(rest[1] - rest[0])) or (only_negative and code <= -99 and code % 100):
        return True
    return bool(gap >= (max(0.5 * width, 5 * step) if repeated else max(2 * width, 10 * step)))
