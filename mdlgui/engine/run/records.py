"""What training has found about each candidate: one record apiece, which a later run may take over."""

import math
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.storable import NOT_STORED, storable
from mdlgui.engine.fitting.accumulator import Scores
from mdlgui.engine.fitting.calibration import Calibration
from mdlgui.engine.fitting.family import Failure
from mdlgui.engine.fitting.pipeline import Pipeline


@storable("candidate-result")
@dataclass(frozen=True, eq=False)
class CandidateResult:
    """The scores are in the run's score, and NaN where there is none. `splits` is (splits,), if kept.

    `fit` is on all rows; while validating it is None, or a half-trained stand-in for the views.
    `first_split` is an iterative model's fit to the first split, whose History has the validation loss.
    `split_fits` are its fits to the splits, kept in memory while they are small.
    `held_out` and `test_outputs` are predictions, kept while they are small: see `held_out.py`.
    `true_error` is always the mean squared error or the error rate.
    `finer_loss` is a mean over the held-out rows, under any `calibration`: see `finer_losses.py`.
    A candidate with a `failure` has no validation score, though it may have a fit. But one that lost
    a race has the scores of the splits that it was `stopped_after`, and its `failure` says so.
    """

    train: float = math.nan
    validation: float = math.nan
    standard_error: float = math.nan
    splits: Array | None = None
    fit: Pipeline | None = None
    first_split: Pipeline | None = None
    held_out: Array | None = None
    test: float = math.nan
    test_outputs: Array | None = None
    out_of_bag: float | None = None
    true_error: float = math.nan
    failure: str = ""
    caution: str = ""
    notes: tuple[str, ...] = ()  # on anything that departed from refitting each split in full
    calibration: Calibration | None = None
    finer_loss: float = math.nan
    stopped_after: int = 0
    split_fits: tuple[Pipeline | Failure, ...] = field(default=(), metadata=NOT_STORED)


def _column(name: str) -> "cached_property[Array]":
    """One field of every record, as a (candidates,) array."""
    return cached_property(lambda records: np.array([getattr(one, name) for one in records.each], float))


@storable("records")
@dataclass(frozen=True, eq=False)
class Records:
    """A record for each candidate, and their fields as columns for the code that compares candidates."""

    each: tuple[CandidateResult, ...]

    _train, _validation, _standard_error = map(_column, ("train", "validation", "standard_error"))
    test, true_error = _column("test"), _column("true_error")
    finer_losses, stopped_after = _column("finer_loss"), _column("stopped_after")

    def __getitem__(self, index: int) -> CandidateResult:
        return self.each[index]

    def changed(self, index: int, **changes: Any) -> "Records":
        return Records((*self.each[:index], replace(self.each[index], **changes), *self.each[index + 1 :]))

    @cached_property
    def scores(self) -> Scores:
        splits = [record.splits for record in self.each if record.splits is not None]
        table = np.array(splits) if len(splits) == len(self.each) else None
        return Scores(self._train, self._validation, self._standard_error, table)

    @cached_property
    def fits(self) -> tuple[Pipeline | None, ...]:
        return tuple(record.fit for record in self.each)

    @cached_property
    def failures(self) -> dict[int, str]:
        return {index: record.failure for index, record in enumerate(self.each) if record.failure}

    @cached_property
    def cautions(self) -> dict[int, str]:
        return {index: record.caution for index, record in enumerate(self.each) if record.caution}

    @cached_property
    def out_of_bag(self) -> dict[int, float]:
        return {index: one.out_of_bag for index, one in enumerate(self.each) if one.out_of_bag is not None}
