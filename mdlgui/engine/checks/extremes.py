"""A value so far from the rest of its column that it decides the result, such as a slip of three zeros.

Distance is measured on a scale that is linear near the median and logarithmic far from it (asinh), so that
the end of a long tail is not far. Whether the value decides anything is then tried out.
"""

from collections.abc import Iterator

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.notes import Mend
from mdlgui.engine.checks.check import Check, DataToCheck
from mdlgui.engine.checks.probe import (
    better_as_gaps,
    both_scores,
    follows_trend,
    some_rows,
    squared_error,
)
from mdlgui.engine.checks.sample import at_both_ends
from mdlgui.engine.data.dataset import Dataset
from mdlgui.engine.data.overview import listed

FEWEST_ROWS = 20
MOST_EXTREMES = 5  # in one column, and at most a fiftieth of the rows
STANDARD_DEVIATIONS = 3.0  # a first glance: nothing nearer to the mean is looked at
CLEAR_SPACE = 0.35  # between it and the rest, as a share of the rest's range
DECIDES = 0.2  # of the squared error


def extreme_inputs(to_check: DataToCheck) -> Iterator[Check]:
    data = to_check.data
    if data.x.dtype == np.uint8 or to_check.table.truth:
        return
    as_read = _as_read(to_check)
    positions = at_both_ends(len(data.inputs))
    found = {
        at: odd
        for at in positions
        if not (data.inputs[at].levels or data.inputs[at].form)
        and (odd := _far_out(data.x[:, at]) & as_read).any()
    }
    for position, odd in found.items():
        # Another column's extremes would drown out this one's.
        others = np.any([found[at] for at in found if at != position], axis=0) & ~odd
        rows = some_rows(data, odd)
        rows = rows[~others[rows]]
        some, name, values = data.take(rows), data.inputs[position].name, data.x[:, position]
        if follows_trend(some, position, odd[rows]) or not better_as_gaps(some, position, odd[rows], DECIDES):
            continue
        fact = _named(data, name, values, odd)
        remedy = to_check.treating_as_missing((name, value) for value in np.unique(values[odd]).tolist())
        yield to_check.mend(
            Check("extreme", name, f"{fact}, which can wreck a fit.", (remedy,)),
            f"{fact}. That would wreck a fit, so it is treated as missing.",
            f"set aside an extreme '{name}'",
            "Use it anyway",
        )


def extreme_target(to_check: DataToCheck) -> Iterator[Check]:
    """It is never left out unasked, since dropping the rows that are hard to predict flatters any model."""
    data = to_check.data
    if data.classes or to_check.table.truth or not (odd := _far_out(data.y) & _as_read(to_check)).any():
        return
    rows = some_rows(data, odd)
    with_it, without_it = (squared_error(data.take(part)) for part in (rows, rows[~odd[rows]]))
    with_it = without_it + (with_it - without_it) * len(rows) / data.rows  # the sample has every odd row
    if without_it < (1 - 2 * DECIDES) * with_it:
        numbers = tuple(str(row + 1) for row in np.unique(data.source_rows[odd]))
        scores = both_scores(data, np.sqrt(with_it), np.sqrt(without_it))
        yield Check(
            "extreme",
            data.target,
            f"{_named(data, data.target, data.y, odd)}, which decides the score. {scores}",
            (Mend("Leave it out", {"without_rows": (*to_check.chosen.without_rows, *numbers)}),),
            option=f"--without-rows {','.join(numbers)}",
        )


def _as_read(to_check: DataToCheck) -> Array:
    """(rows,) bool. A point that was dragged far out on the plot is meant to be there."""
    return ~np.isin(to_check.data.source_rows, [edit.row for edit in to_check.chosen.edits])


def _named(data: Dataset, name: str, values: Array, odd: Array) -> str:
    cells = [f"{values[at]:,.7g} in row {data.source_rows[at] + 1}" for at in np.flatnonzero(odd)]
    span = f"{np.nanmin(values[~odd]):,.7g} to {np.nanmax(values[~odd]):,.7g}"
    return f"'{name}' holds {listed(cells, 3)}, among values from {span}"


def _far_out(values: Array) -> Array:
    """(rows,) bool: the few values with much clear space between them and the rest."""
    values = np.ascontiguousarray(values)
    known, odd = values[~np.isnan(values)], np.zeros(len(values), bool)
    if len(known) < FEWEST_ROWS or np.abs(known - known.mean()).max() <= STANDARD_DEVIATIONS * known.std():
        return odd
    distinct = np.unique(known)
    if len(distinct) < 5:
        return odd
    middle = np.median(distinct)
    scaled = np.arcsinh((distinct - middle) / np.median(np.abs(distinct - middle)))
    most = min(MOST_EXTREMES, max(len(known) // 50, 1), len(distinct) // 5)
    width = np.ptp(scaled[most:-most] if len(distinct) > 50 else scaled[1:-1])
    for side in (1, -1):
        outward, spaces = (side * distinct)[::side], np.diff((side * scaled)[::side])
        for taken in range(most, 0, -1):
            beyond = side * values >= outward[-taken]
            rest = min(np.ptp((side * scaled)[::side][:-taken]), 1.5 * width)
            if spaces[-taken] >= CLEAR_SPACE * rest and beyond.sum() <= max(most, len(known) // 100):
                odd |= beyond
                break
    return odd
