"""Adding up a grid's SplitScores, split by split, into means and standard errors."""

from collections.abc import Sequence
from dataclasses import dataclass, is_dataclass, replace

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.storable import storable
from mdlgui.engine.fitting.cross_validation import Job, SplitScores
from mdlgui.engine.fitting.family import Failure
from mdlgui.engine.fitting.pipeline import Pipeline
from mdlgui.engine.fitting.uncertainty import error_from_deviation, standard_error

KEPT_SPLIT_SCORES = 10_000_000  # candidates × splits; past it only the running sums are kept
KEPT_FITS, KEPT_FIT_BYTES = 2000, 40_000_000  # of one grid, over all its splits


@storable("scores")
@dataclass(frozen=True, eq=False)
class Scores:
    """`train`, `validation` and `standard_error` are (candidates,), NaN where there is none.

    `splits` is (candidates, splits), NaN for splits still to come. It is None when the score is pooled
    or there are too many.
    """

    train: Array
    validation: Array
    standard_error: Array
    splits: Array | None = None


class ScoreAccumulator:
    def __init__(self, job: Job, candidates_in_run: int) -> None:
        self.job = job
        self.done = 0
        self.failures: dict[int, str] = {}
        self.cautions: dict[int, str] = {}
        self.notes: dict[str, None] = {}
        size = len(job.grid)
        self._train = np.zeros(size)
        self._sum = np.zeros(size)
        self._squares = np.zeros(size)
        self._statistics: Array | None = None
        kept = not job.pooled and 0 < candidates_in_run * job.plan.count <= KEPT_SPLIT_SCORES
        self._splits = np.full((size, job.plan.count), np.nan) if kept else None
        self._outputs: list[Array] = []
        self._fits: list[Sequence[Pipeline | Failure]] = []

    def add(self, scored: SplitScores) -> None:
        count = scored.validation.shape[1]
        with np.errstate(over="ignore", invalid="ignore"):
            self._train += scored.train.mean(axis=1) * count
            self._sum += np.einsum("cs->c", scored.validation)
            if self._splits is not None:
                self._splits[:, self.done : self.done + count] = scored.validation
            else:
                self._squares += np.vecdot(scored.validation, scored.validation)
        if self.job.pooled:
            assert scored.statistics is not None
            self._statistics = (
                scored.statistics if self._statistics is None else self._statistics + scored.statistics
            )
        if scored.outputs is not None:
            self._outputs.append(scored.outputs)
        if scored.fits and len(self._fits) == self.done and (self.done or self._can_keep(scored.fits)):
            self._fits.append(scored.fits)
        self.failures = scored.failures | self.failures
        self.cautions = scored.cautions | self.cautions
        self.notes.update(dict.fromkeys(scored.notes))
        self.done += count

    def _can_keep(self, fits: Sequence[Pipeline | Failure]) -> bool:
        splits = self.job.plan.count
        return splits * len(fits) <= KEPT_FITS and splits * sum(_array_sizes(fits).values()) <= KEPT_FIT_BYTES

    def fits_of(self, member: int) -> tuple[Pipeline | Failure, ...]:
        """One for each split so far, if they are small enough to keep."""
        return tuple(fits[member] for fits in self._fits)

    def narrow(self, members: list[int]) -> None:
        """From here on, only these candidates of the grid go on."""
        self.job = replace(self.job, grid=[self.job.grid[member] for member in members])
        self._train, self._sum, self._squares = (
            sums[members] for sums in (self._train, self._sum, self._squares)
        )
        self._splits = None if self._splits is None else self._splits[members]
        self._outputs = [outputs[members] for outputs in self._outputs]
        self._fits = [[fits[member] for member in members] for fits in self._fits]
        self.failures, self.cautions = (
            {at: texts[member] for at, member in enumerate(members) if member in texts}
            for texts in (self.failures, self.cautions)
        )

    def scores(self) -> Scores:
        done = self.done or np.nan
        validation, error = self._sum / done, np.full(len(self._sum), np.nan)
        with np.errstate(over="ignore", invalid="ignore"):
            if self._statistics is not None:
                validation = self.job.score.value(self._statistics)
            elif self.done > 1 and self._splits is not None:
                error = standard_error(self._splits[:, : self.done], self.job.plan)
            elif self.done > 1:
                variance = np.maximum(self._squares - done * validation**2, 0) / (done - 1)
                error = error_from_deviation(np.sqrt(variance), self.job.plan, self.done)
        failed = np.isin(np.arange(len(validation)), list(self.failures)) | ~np.isfinite(validation)
        train, validation, error = (
            np.where(failed, np.nan, part) for part in (self._train / done, validation, error)
        )
        return Scores(train, validation, error, None if self._splits is None else self._splits.copy())

    def outputs(self) -> list[Array | None]:
        """Per candidate, the held-out outputs so far, split after split."""
        if not self._outputs:
            return [None] * len(self.job.grid)
        if len(self._outputs) > 1:
            self._outputs = [np.concatenate(self._outputs, axis=1)]
        return [None if at in self.failures else row for at, row in enumerate(self._outputs[0])]


def _array_sizes(value: object) -> dict[int, int]:
    """The bytes of each array inside a value, by its identity, since the models of a path share arrays."""
    if isinstance(value, np.ndarray):
        return {id(value): value.nbytes}
    parts = vars(value).values() if is_dataclass(value) else value if isinstance(value, list | tuple) else ()
    return {key: size for part in parts for key, size in _array_sizes(part).items()}
