"""A value so far from the rest of its column that it decides the result, such as a slip of three zeros.

Distance is also measured on a scale that is linear near the median and logarithmic far from it (asinh),
so that the end of a long tail is not far. Whether the value decides anything is then tried out.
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
from mdlgui.engine.checks.sample import MOST_COLUMNS
from mdlgui.engine.data.dataset import Dataset
from mdlgui.engine.data.overview import listed

FEWEST_ROWS = 20
MOST_EXTREMES = 5  # in one column, and at most a fiftieth of the rows
RANGES_AWAY = 2.5  # from the rest of its column
CLEAR_SPACE = 0.35  # the same, on the scale that shortens a tail
DECIDES = 0.2  # of the squared error


def row_of_totals(to_check: DataToCheck) -> Iterator[Check]:
    """A spreadsheet's last row of sums. The reader skips one that says "Total"; this one says nothing."""
    table = to_check.table
    if table.rows < 5 or table.pixels is not None or table.rows - 1 not in to_check.data.source_rows:
        return
    numbers = [column.values for column in table.columns if column.kind == "numeric"][:MOST_COLUMNS]
    sums = sum(map(_ends_with_sum, numbers))
    if 2 * sums > len(numbers) and (sums > 1 or table.rows >= FEWEST_ROWS):
        fact = f"Row {table.rows:,} is the sum of the rows above it"
        remedy = Mend("Leave it out", {"without_rows": (*to_check.chosen.without_rows, str(table.rows))})
        check = Check("totals", None, f"{fact}, but is used as data.", (remedy,))
        yield to_check.mend(check, f"{fact}, so it is left out.", "left out the totals", "Use it anyway")


def _ends_with_sum(values: Array) -> bool:
    above, last = values[:-1], values[-1]
    with np.errstate(over="ignore", invalid="ignore"):
        return bool(last > np.fmax.reduce(above) and np.isclose(np.nansum(above), last))


def extreme_inputs(to_check: DataToCheck) -> Iterator[Check]:
    data = to_check.data
    if data.x.dtype == np.uint8 or to_check.table.truth:
        return
    as_read = _as_read(to_check)
    found = {
        at: odd
        for at in _worth_a_look(data.x)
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
    if data.classes or to_check.table.truth or not _worth_a_look(data.y[:, None]):
        return
    if not (odd := _far_out(data.y) & _as_read(to_check)).any():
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


def _worth_a_look(x: Array) -> list[int]:
    """The columns whose ends lie far beyond most of a sample. In a large table that spares nearly all."""
    if len(x) < FEWEST_ROWS:
        return []
    sample = np.sort(x[:: max(len(x) // 2000, 1)], axis=0)  # gaps come last
    known, each = np.count_nonzero(~np.isnan(sample), axis=0), np.arange(x.shape[1])
    trimmed = known // 50 + 1
    low, high = sample[trimmed, each], sample[known - 1 - trimmed, each]
    reach = RANGES_AWAY * (high - low)
    far = (np.fmax.reduce(x) > high + reach) | (np.fmin.reduce(x) < low - reach)
    return np.flatnonzero(far).tolist()[:MOST_COLUMNS]


def _far_out(values: Array) -> Array:
    """(rows,) bool: the few values with much clear space between them and the rest."""
    known, odd = values[~np.isnan(values)], np.zeros(len(values), bool)
    distinct = np.unique(known)
    if len(known) < FEWEST_ROWS or len(distinct) < 5:
        return odd
    most = min(MOST_EXTREMES, max(len(known) // 50, 1), len(distinct) - 4)
    ranges = RANGES_AWAY + 100 / len(known)  # few rows show little of a tail
    for side in (1, -1):
        outward = np.sort(side * distinct)
        for taken in range(most, 0, -1):
            # Of the values that are in question, only the innermost is kept.
            inner = outward[: len(outward) - taken + 1]
            offsets = inner - np.median(inner)
            scaled = np.arcsinh(offsets / np.median(np.abs(offsets)))
            beyond = side * values >= inner[-1]
            clear = _space(inner, most) >= ranges and _space(scaled, most) >= CLEAR_SPACE
            if clear and beyond.sum() <= max(most, len(known) // 100):
                odd |= beyond
                break
    return odd


def _space(rising: Array, most: int) -> float:
    """The step to the last value, in ranges of the others. The other end may have its own extremes."""
    return float((rising[-1] - rising[-2]) / (rising[-2] - rising[min(most, len(rising) // 20)]))
