"""Rows that are copies of each other, so that a model is scored on rows that it has seen.

Where the columns have few values, rows also agree by chance, and that is harmless. Chance leaves a trace:
it makes near misses too. Say P pairs of rows agree in all columns but one, and two rows agree in that column
with probability c. Then chance explains about P·c / (1 − c) pairs that agree in every column. Copying makes
exact pairs with no near misses.
"""

from collections.abc import Iterator

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.notes import Mend
from mdlgui.engine.checks.check import Check, DataToCheck
from mdlgui.engine.checks.sample import MOST_COLUMNS, Sample, at_both_ends
from mdlgui.engine.data.rows.grouping import IDENTICAL_ROWS, identical_groups
from mdlgui.engine.data.screening import TIME_WORDS, words_of
from mdlgui.engine.data.table import Column

LEAST_SHARE = 0.02  # fewer copies barely move a score
FEWEST_COPIES = 5
TIMES_CHANCE = 3


def duplicates(to_check: DataToCheck) -> Iterator[Check]:
    sample, rows = to_check.sample, to_check.sample.rows
    if to_check.data.groups is not None or to_check.resolved.counts or not to_check.validates:
        return
    if rows.rows - len(np.unique(rows.x[:, 0])) < FEWEST_COPIES:  # one column rules them out
        return
    x = _whole_rows(to_check)
    same = identical_groups(x, rows.y)
    copies = rows.rows - int(same.max()) - 1
    # A sample holds both rows of a pair less often.
    if copies < max(FEWEST_COPIES, LEAST_SHARE * rows.rows * sample.share):
        return
    if _beyond_chance(x, rows.y, same, None):
        among = f"{rows.rows:,} rows" if sample.share == 1 else f"a sample of {rows.rows:,} rows"
        fact = f"{copies:,} of {among} repeat another"
        check = Check(
            "duplicates",
            None,
            f"{fact}, so a model is scored on rows that it has seen and the scores may flatter.",
            (Mend("Keep copies together", {"groups": IDENTICAL_ROWS}),),
            brief="the folds share copies of rows",
        )
        done = f"{fact}, so copies are kept on one side of every split."
        yield to_check.mend(check, done, "kept copies together", "Split them", to_check.splits_are_open)


def _whole_rows(to_check: DataToCheck) -> Array:
    """The inputs and the unused columns: two passengers with different names are no copies.

    A column that only counts the rows is no evidence, since it is often added after the copying.
    """
    sample, table = to_check.sample, to_check.table
    used = {to_check.target_column, *(item.name for item in sample.rows.inputs)}
    others = [c for c in table.columns if c.name not in used and not _counts_up(c)][:MOST_COLUMNS]
    if table.pixels is not None or not others:
        return sample.rows.x
    return np.column_stack([sample.rows.x, *map(sample.values_of, others)])


def _counts_up(column: Column) -> bool:
    """In any order, since the rows may have been shuffled."""
    if column.kind != "numeric" or TIME_WORDS.intersection(words_of(column.name)):
        return False
    return bool((np.diff(np.sort(column.values)) == 1).mean() > 0.5)


def overlap_with_test(to_check: DataToCheck) -> Iterator[Check]:
    """A test set drawn at random overlaps only through duplicates, which have their own check."""
    if to_check.data.test is None or to_check.resolved.test_share or to_check.resolved.counts:
        return
    training, test = to_check.sample, Sample.of(to_check.data.test)
    x, y = np.vstack([training.rows.x, test.rows.x]), np.append(training.rows.y, test.rows.y)
    in_test = np.arange(len(y)) >= training.rows.rows
    same = identical_groups(x, y)
    seen = int(np.isin(same[in_test], same[~in_test]).sum())
    if seen < max(3, LEAST_SHARE * test.rows.rows * training.share) or not _beyond_chance(
        x, y, same, in_test
    ):
        return
    count = (
        f"{seen:,} of the {test.rows.rows:,}" if training.share == test.share == 1 else f"At least {seen:,}"
    )
    message = f"{count} test rows are training rows too, so the test score flatters."
    mends = () if to_check.resolved.groups else (Mend("Keep copies together", {"groups": IDENTICAL_ROWS}),)
    yield Check("test-overlap", None, message, mends, brief="the test set has copies of training rows")


def _beyond_chance(x: Array, y: Array, same: Array, in_test: Array | None) -> bool:
    """`same` numbers the distinct rows. With `in_test`, only pairs of a test and a training row count."""
    if x.dtype == np.uint8:
        return True

    def pairs(keys: Array) -> float:
        if in_test is None:
            return _equal_pairs(keys)
        return _equal_pairs(keys) - _equal_pairs(keys[in_test]) - _equal_pairs(keys[~in_test])

    # Each cell becomes a random number that stands for its value. A row's sum then stands for the row.
    random = np.random.default_rng(0)
    cells, agreements = [], []
    for column in (*x[:, at_both_ends(x.shape[1])].T, y):
        _, value_of, counts = np.unique(column, return_inverse=True, return_counts=True)
        cells.append(random.integers(2**55, size=len(counts))[value_of])
        agreements.append(float((counts * (counts - 1)).sum() / (len(y) * (len(y) - 1))))
    whole = np.sum(cells, axis=0)
    alike = pairs(whole)
    explained = [pairs(np.zeros(len(y))) * float(np.prod(agreements[:-1]))]  # as if inputs were independent
    for cell, agreement in zip(cells, agreements, strict=True):
        if agreement < 0.9:
            explained.append((pairs(whole - cell) - alike) * agreement / (1 - agreement))
    return pairs(same) > TIMES_CHANCE * max(explained)


def _equal_pairs(keys: Array) -> float:
    counts = np.unique(keys, return_counts=True)[1]
    return float((counts * (counts - 1)).sum() / 2)
