"""An input that gives the target away: a copy of it, a recoding, or a monotone function of it.

Such a column was usually worked out from the target, or recorded after it, so it will not be there when a
prediction is wanted (Kaufman and others, "Leakage in data mining", 2012). A merely strong input must
not be accused. So the input has to settle the target almost without exception, and on enough rows to rule
out luck.
"""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.checks.check import Check, DataToCheck
from mdlgui.engine.checks.probe import both_scores, guessing_score, quick_score, some_rows
from mdlgui.engine.data.dataset import Input

FEWEST_ROWS = 20
MOST_ROWS = 2000
FEW_VALUES = 12  # numbers with no more values than this may be codes, in any order
MISSED_SHARE = 0.025  # of the rows that always guessing the commonest class gets wrong
MISSED_BY_GAPS = 0.1  # the same, for whether a cell is filled in
OFTEN_EMPTY = 0.25
ABOUT_AS_WELL = 0.05  # of the score of always guessing
MANY_VALUES = 100
MISTYPED_SHARE = 0.02  # so many rows may be out of line
MOST_REPORTED = 3


def leaks(to_check: DataToCheck) -> Iterator[Check]:
    """A lone input is what the user is studying, and generated data has no secrets."""
    data, sample = to_check.data, to_check.sample
    if len(data.inputs) < 2 or data.rows < FEWEST_ROWS or to_check.table.truth is not None:
        return
    rows = np.random.default_rng(0).permutation(sample.rows.rows)[:MOST_ROWS]
    y = sample.rows.y[rows]
    inputs = [(item, _telling_part(item, values[rows])) for item, values in sample.inputs]
    suspects = _settling_classes(inputs, y) if data.classes else _settling_numbers(inputs, y)
    if not suspects or len(suspects) == len(data.inputs):
        return
    some = sample.rows.take(some_rows(sample.rows))
    guessing, without = guessing_score(some), quick_score(some, without=tuple(suspects))
    with_them = min(quick_score(some), min(suspects.values()) * guessing)
    recoded = any(len(np.unique(x)) == len(data.classes) for item, x in inputs if item.name in suspects)
    if without <= with_them + (0 if recoded else ABOUT_AS_WELL * guessing):
        return  # the problem is just easy
    scores = both_scores(some, with_them, without)
    together = len(suspects) > MOST_REPORTED
    for names in [list(suspects)] if together else [[name] for name in suspects]:
        who = f"'{names[0]}'" + (f", like {len(names) - 1} more inputs," if together else "")
        fact = f"{who} alone gives '{data.target}' away"
        check = Check(
            "leak",
            names[0],
            f"{fact}, so the scores mean little unless it is really known beforehand. {scores}",
            (to_check.leaving_out(*names),),
            brief=f"'{names[0]}' gives the answer away",
        )
        done = f"{fact}, so it is left out. {scores}"
        free = to_check.chosen.features is None
        yield to_check.mend(check, done, f"left out '{names[0]}'", "Use it anyway", free)


def _telling_part(item: Input, x: Array) -> Array:
    """Of a text or a date, only whether it is filled in can be a leak."""
    if item.form not in ("text", "date"):
        return x
    return np.where(x < 0 if item.levels else np.isnan(x), np.nan, 1.0)


def _settling_classes(inputs: list[tuple[Input, Array]], y: Array) -> dict[str, float]:
    """By name, the errors of a rule on that input alone, as a share of those of always guessing."""
    missed = [_share_missed(x, y, bool(item.levels)) for item, x in inputs]
    # Classes that really are far apart, as two species may be, show it in more than one input.
    far_apart = len(inputs) == 2 or np.count_nonzero(np.array(missed) < 0.25) > 1
    found = {}
    for (item, x), share in zip(inputs, missed, strict=True):
        gaps = np.isnan(x)
        if gaps.any() and (by_gaps := _rule_errors(gaps * 1.0, y, True)) <= MISSED_BY_GAPS:
            # A cell that is filled in for one class only records the outcome. A rare gap is just a gap.
            if gaps.mean() >= OFTEN_EMPTY:
                found[item.name] = min(share, by_gaps)
        elif share <= MISSED_SHARE and not (far_apart and not item.levels and _forms_clusters(x, y)):
            found[item.name] = share
    return found


def _settling_numbers(inputs: list[tuple[Input, Array]], y: Array) -> dict[str, float]:
    """Likewise. The rule answers with the targets of the rows that are next in that input."""
    ranks, found = _ranks(y), {}
    for item, x in inputs:
        if (item.levels or not _plainly_unrelated(x, y)) and _follows(x, y, ranks, bool(item.levels)):
            ordered = y[np.argsort(x, kind="stable")[: np.count_nonzero(~np.isnan(x))]]
            found[item.name] = float(np.sqrt(np.mean(np.diff(ordered) ** 2) / 2) / y.std())
    return found


def _share_missed(x: Array, y: Array, category: bool) -> float:
    """The errors of a rule on x alone, as a share of those of always guessing. A gap may tell, or not."""
    present = ~np.isnan(x)
    shares = [_rule_errors(np.where(present, x, np.inf), y, category)]
    if 0.5 < present.mean() < 1:
        shares.append(_rule_errors(x[present], y[present], category))
    return min(shares)


def _rule_errors(x: Array, y: Array, category: bool) -> float:
    """The rule gives each value its commonest class. For numbers, each class gets one interval."""
    sizes = np.bincount(y)
    sizes = sizes[sizes > 0]
    label_bits = float(-(sizes * np.log2(sizes / len(y))).sum())
    if label_bits < FEWEST_ROWS - 2:
        return 1.0
    order = np.argsort(x)
    x, y = x[order], y[order]
    value_of = np.append(0, np.cumsum(x[1:] != x[:-1]))
    values, classes = int(value_of[-1]) + 1, int(y.max()) + 1
    counts = np.bincount(value_of * classes + y, minlength=values * classes).reshape(values, classes)
    errors = float(len(y) - counts.max(axis=1).sum())
    if category or values <= FEW_VALUES:
        if values * np.log2(len(sizes)) > label_bits / 3:  # a rule this long could fit any labels
            return 1.0
    else:
        changes = int(np.count_nonzero(np.diff(counts.argmax(axis=1))))
        errors += max(changes - (len(sizes) - 1), 0) / 2  # a stray row makes two changes
    return errors / float(len(y) - sizes.max())


def _forms_clusters(x: Array, y: Array) -> bool:
    """Each class has a spread of its own and clear space around it, unlike one quantity cut in pieces."""
    parts = sorted((x[(y == label) & ~np.isnan(x)] for label in np.unique(y)), key=len)
    if len(parts[0]) == 0:
        return False
    parts.sort(key=np.median)
    for below, above in pairwise(parts):
        spreads = below.std(), above.std()
        if min(spreads) < 1e-9 * np.abs(x[~np.isnan(x)]).max() or above.mean() - below.mean() > 15 * max(
            spreads
        ):
            return False
        # A cut goes through the thick of the rows, so each piece is crowded on the side of the cut.
        between = np.quantile(above, 0.1) - np.quantile(below, 0.9)
        if between < 0.5 * sum(spreads):
            return False
    return True


def _plainly_unrelated(x: Array, y: Array) -> bool:
    """A quick look at numbers in random order: from row to row, x does not go up and down as y does."""
    if len(set(x[:100][~np.isnan(x[:100])].tolist())) <= FEW_VALUES:
        return False
    agreement = np.sign(np.diff(x)) * np.sign(np.diff(y))
    alike, opposed = np.count_nonzero(agreement > 0), np.count_nonzero(agreement < 0)
    return bool(min(alike, opposed) > max(0.3 * (alike + opposed), FEWEST_ROWS))


def _follows(x: Array, y: Array, y_ranks: Array, category: bool) -> bool:
    present = ~np.isnan(x)
    if not present.all():
        x, y = x[present], y[present]
        y_ranks = _ranks(y)
    if len(x) < max(FEWEST_ROWS, len(present) / 2) or np.ptp(x) == 0 or np.ptp(y) == 0:
        return False
    values, value_of = np.unique(x, return_inverse=True)
    any_order = category or len(values) <= FEW_VALUES
    if len(values) <= len(x) / 3 and _cuts_into_bands(value_of, y, any_order):
        return True
    if category:
        return False
    x_ranks = _ranks_from(value_of)
    correlation = np.corrcoef(x_ranks, y_ranks)[0, 1]
    if abs(correlation) < 0.8:
        return False
    if correlation < 0:
        x, x_ranks = -x, len(x) - x_ranks
    # Rounding makes ties, but only noise makes it turn back. A cause has noise, and a function has none.
    usual = np.argsort(np.abs(x_ranks - y_ranks))[: len(x) - int(MISTYPED_SHARE * len(x))]
    x, y = x[usual], y[usual]
    if len(values) <= min(len(x) / 3, MANY_VALUES) or (np.diff(y[np.lexsort((y, x))]) < 0).any():
        return False
    return len(values) > MANY_VALUES or _is_smooth(x, y)


def _is_smooth(x: Array, y: Array) -> bool:
    """Between values that are far apart, noise need not turn back. But it shows as a wobble.

    Each y is compared with the cubic through its four neighbours. A function misses it only by rounding.
    """
    x, first = np.unique(x, return_index=True)
    y, steps = y[first], np.diff(x)
    if len(x) < 8 or np.allclose(steps, steps[0]):  # even steps are an experiment's settings
        return False
    rounding = _last_digit(y) + _last_digit(x) * np.abs(np.gradient(y, x))
    misses = []
    for at in range(2, len(x) - 2):
        near = [at - 2, at - 1, at + 1, at + 2]
        cubic = np.polynomial.Polynomial.fit(x[near], y[near], 3, full=True)[0]
        misses.append(abs(cubic(x[at]) - y[at]) - rounding[at] / 2)
    return bool(np.median(misses) <= 0.01 * np.median(np.abs(np.diff(y))))


def _last_digit(values: Array) -> float:
    """0.01 for numbers with two decimals."""
    return next((10.0**-places for places in range(10) if (values.round(places) == values).all()), 0.0)


def _cuts_into_bands(value_of: Array, y: Array, any_order: bool) -> bool:
    """Each value stands for one target, or for a band of them that ends where the next begins."""
    low, high = np.full(value_of.max() + 1, np.inf), np.full(value_of.max() + 1, -np.inf)
    np.minimum.at(low, value_of, y)
    np.maximum.at(high, value_of, y)
    order = np.lexsort((high, low))
    if not (any_order or (np.diff(low) >= 0).all() or (np.diff(low) <= 0).all()):
        return False  # copied rows, or one subject's, also pair each value with one target
    if (low == high).all():
        return True
    gaps = low[order][1:] - high[order][:-1]
    enough = len(y) - np.bincount(value_of).max() >= FEWEST_ROWS / 2
    if not enough or (gaps < 0).any() or _forms_clusters(y, value_of):
        return False
    close = len(low) >= 4 and np.median(gaps) < 0.5 * np.median(high - low)  # whatever gaps the tails have
    return bool(close or gaps.sum() < 0.1 * np.ptp(y))


def _ranks(values: Array) -> Array:
    return _ranks_from(np.unique(values, return_inverse=True)[1])


def _ranks_from(value_of: Array) -> Array:
    """Equal values share the mean of their ranks."""
    counts = np.bincount(value_of)
    ranks: Array = (np.cumsum(counts) - (counts - 1) / 2)[value_of]
    return ranks
