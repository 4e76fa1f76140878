"""Cross-validating one grid: fit on each split's training rows, and score on the rows held out.

A model that is scored on the rows it was fitted to looks better than it is. Rows that it has not seen give
an honest score, and averaging over several splits makes that score steadier (Stone, 1974).

`PlainCrossValidator` does just that, split by split. Some families have a shortcut that shares work between
the splits; it must give the same numbers.
"""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Protocol, cast, runtime_checkable

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.monitor import Monitor
from mdlgui.engine.base.parameters import Params
from mdlgui.engine.base.side_by_side import WorkItem, side_by_side, workers_for
from mdlgui.engine.data.dataset import Dataset
from mdlgui.engine.experiment import Scale
from mdlgui.engine.fitting.family import Cost, Failure, Family, Shape
from mdlgui.engine.fitting.model import HasCaution
from mdlgui.engine.fitting.pipeline import Pipeline, fit_grid, groups_by_steps, output_blocks
from mdlgui.engine.fitting.reduction import reduced_cost, reduces
from mdlgui.engine.schemes import Plan
from mdlgui.engine.schemes.scheme import Split
from mdlgui.engine.scores import Score
from mdlgui.engine.steps import REDUCING_STEPS, StepKind, first_unsupported, steps_for
from mdlgui.engine.steps.expansions.widths import prepared_width


@dataclass(frozen=True, eq=False)
class Job:
    """One family's grid on one Dataset. With `keep_outputs`, SplitScores carry the held-out outputs.

    `trained` holds, for each candidate, any fits that it already has: to the first splits, or to every split
    and then to all rows.
    """

    family: Family
    grid: Sequence[Params]
    data: Dataset
    plan: Plan
    score: Score
    scale: Scale
    seed: int = 0
    keep_outputs: bool = False
    show: Callable[[int, Pipeline], None] | None = None
    trained: Sequence[Sequence[Pipeline | Failure]] = ()

    def fit(
        self, rows: Dataset, monitor: Monitor, split: int | None = None, watch: Dataset | None = None
    ) -> list[Pipeline | Failure]:
        """Every candidate fitted to `rows`. Say which `split` they train, and no work is done twice."""
        if split is not None and split < min(map(len, self.trained), default=0):
            return [own[split] for own in self.trained]
        return fit_grid(self.family, self.grid, rows, self.scale, self.seed, monitor, watch, self.show)

    @property
    def pooled(self) -> bool:
        """The validation score comes from the sum of the splits' statistics, not from their mean."""
        return self.plan.tiny and not self.score.per_row

    @cached_property
    def centre(self) -> float:
        return float(self.data.y.mean())

    @property
    def step_kinds(self) -> set[StepKind]:
        """Those that any of its candidates takes."""
        alike = [self.grid[indices[0]] for indices in groups_by_steps(self.grid)]
        reducing = {kind for kind in REDUCING_STEPS if any(kind.wanted(p, self.data) for p in self.grid)}
        return reducing.union(*(steps_for(params, self.data) for params in alike))

    def cost(self, splits: int | None = None) -> Cost:
        """Of so many splits, by default the Plan's, and then the fit to all rows."""
        shape, splits = shape_of(self.data), self.plan.count if splits is None else splits
        grids = [[self.grid[index] for index in indices] for indices in groups_by_steps(self.grid)]
        costs = [
            reduced_cost(self.family, grid, self.data, shape, splits)
            if reduces(grid)
            else self.family.cost(shape, grid, splits)
            for grid in grids
        ]
        seconds, peak_bytes = sum(cost.seconds for cost in costs), max(cost.peak_bytes for cost in costs)
        if (
            isinstance(self.family, HasShortcut)
            and not reduces(self.grid)
            and first_unsupported(self.step_kinds, self.family.shortcut_steps)
        ):
            seconds = (splits + 1) * sum(self.family.cost(shape, grid, 0).seconds for grid in grids)
        return Cost(seconds, peak_bytes)

    def split_text(self, number: int) -> str:
        return f"{self.family.title}, split {number + 1:,} of {self.plan.count:,}"

    def statistics(self, y: Array, outputs: Array) -> Array:
        """(candidates, sums), from (rows,) targets and (candidates, rows[, classes]) outputs."""
        with np.errstate(over="ignore", invalid="ignore"):
            if self.data.classes:
                return self.score.statistics(y, outputs)
            return self.score.statistics(y - self.centre, np.subtract(outputs, self.centre, dtype=float))


@dataclass(frozen=True, eq=False)
class SplitScores:
    """The result of the next one or more splits of the Plan.

    `train` and `validation` are (candidates, splits), NaN for a candidate in `failures`; `train` may
    be (candidates, 1), the mean over these splits. `statistics` are the held-out rows', summed over them,
    needed only by a pooled Job. `outputs` is (candidates, their validation rows in order[, classes]).
    `notes` tell the user of anything that departs from refitting each split in full. `fits` are those of a
    single split.
    """

    train: Array
    validation: Array
    statistics: Array | None = None
    outputs: Array | None = None
    failures: dict[int, str] = field(default_factory=dict)
    cautions: dict[int, str] = field(default_factory=dict)
    notes: tuple[str, ...] = ()
    fits: Sequence[Pipeline | Failure] = ()


class CrossValidator(Protocol):
    def split_scores(self, monitor: Monitor) -> Iterator[SplitScores]:
        """Every split of the Plan, in its order, reporting progress from 0 to 1."""

    def refit(self, monitor: Monitor) -> list[Pipeline | Failure]:
        """Every candidate fitted to all rows. It may be called without `split_scores`."""


@runtime_checkable
class HasShortcut(Protocol):
    """A family that can sometimes get through all the splits faster than by fitting each."""

    @property
    def shortcut_steps(self) -> Collection[StepKind]:
        """The steps that its shortcut takes into account."""

    def shortcut(self, job: Job) -> CrossValidator | None:
        """None if there is none for this job."""


def cross_validator_for(job: Job) -> CrossValidator:
    """A shortcut reads the rows itself, so it may serve only a grid whose every step it knows."""
    family = job.family
    if not isinstance(family, HasShortcut) or first_unsupported(job.step_kinds, family.shortcut_steps):
        return PlainCrossValidator(job)
    return family.shortcut(job) or PlainCrossValidator(job)


@dataclass(frozen=True)
class PlainCrossValidator:
    """One `fit_path` per split. It is the definition that every shortcut must agree with."""

    job: Job

    def split_scores(self, monitor: Monitor) -> Iterator[SplitScores]:
        cost = self.job.cost()
        workers = workers_for(cost.seconds, self.job.plan.count, cost.peak_bytes)
        return side_by_side(self.steps(1 / self.job.plan.count), monitor, workers)

    def steps(self, share: float) -> Iterator[WorkItem[SplitScores]]:
        """Each split as a piece of work, with this share of the progress bar."""
        job = self.job
        for number, split in enumerate(job.plan):
            work = partial(self.scored, split, number=number)
            yield WorkItem(work, share, job.split_text(number))

    def scored(self, split: Split, monitor: Monitor, number: int | None = None) -> SplitScores:
        """One split; a shortcut calls it for those that it cannot serve."""
        job = self.job
        train, held_out = job.data.take(split.train), job.data.take(split.validation)
        watch = held_out if number == 0 and job.family.iterative else None
        fits = job.fit(train, monitor.part(0, 0.8), number, watch)
        train_score, notes = training_score(job, fits, train, monitor.part(0.8, 0.9))
        statistics, outputs = measure(job, fits, held_out, monitor.part(0.9, 1), job.keep_outputs)
        return SplitScores(
            train=train_score[:, None],
            validation=job.score.value(statistics)[:, None],
            statistics=statistics,
            outputs=outputs,
            failures={at: fit.reason for at, fit in enumerate(fits) if isinstance(fit, Failure)},
            cautions=cautions_of(fits),
            notes=notes,
            fits=() if number is None else fits,
        )

    def refit(self, monitor: Monitor) -> list[Pipeline | Failure]:
        return self.job.fit(self.job.data, monitor, self.job.plan.count)


def held_out_outputs(job: Job, monitor: Monitor) -> Array:
    """The first candidate's outputs for the held-out rows, split after split. It trains on every split."""
    validator = cross_validator_for(replace(job, keep_outputs=True))
    return np.concatenate(
        [one.outputs[0] for one in validator.split_scores(monitor) if one.outputs is not None]
    )


def cautions_of(fits: Sequence[Pipeline | Failure]) -> dict[int, str]:
    models = {at: fit.model for at, fit in enumerate(fits) if isinstance(fit, Pipeline)}
    if not isinstance(next(iter(models.values()), None), HasCaution):  # a grid's models are of one kind
        return {}
    texts = {at: cast(HasCaution, model).caution for at, model in models.items()}
    return {at: text for at, text in texts.items() if text}


def measure(
    job: Job, fits: Sequence[Pipeline | Failure], rows: Dataset, monitor: Monitor, keep: bool = False
) -> tuple[Array, Array | None]:
    """The (candidates, sums) statistics on `rows`, NaN for failures, and with `keep` the outputs too."""
    classes = len(rows.classes)
    per_row = (classes,) if classes else ()
    working = {at: fit for at, fit in enumerate(fits) if isinstance(fit, Pipeline)}
    positions = list(working)
    statistics = np.full((len(fits), job.statistics(rows.y[:1], np.ones((1, 1, *per_row))).shape[1]), np.nan)
    dtype = np.float32 if rows.x.dtype == np.uint8 and classes else np.float64
    outputs = np.full((len(fits), rows.rows, *per_row), np.nan, dtype) if keep else None
    if working:
        statistics[positions] = 0
        for block, found in output_blocks(job.family, list(working.values()), rows.x, classes, monitor):
            statistics[positions] += job.statistics(rows.y[block], found)
            if outputs is not None:
                outputs[positions, block] = found
    return statistics, outputs


def training_score(
    job: Job, fits: Sequence[Pipeline | Failure], train: Dataset, monitor: Monitor
) -> tuple[Array, tuple[str, ...]]:
    """(candidates,) scores on the rows they were fitted to, and a note if only a sample was scored."""
    limit = job.family.scored_training_rows(shape_of(train))
    notes: tuple[str, ...] = ()
    if limit < train.rows:
        train = train.take(np.random.default_rng(job.seed).choice(train.rows, limit, replace=False))
        notes = (
            f"{job.family.title}: the training score is measured on a sample of {limit:,} training rows.",
        )
    return job.score.value(measure(job, fits, train, monitor)[0]), notes


def shape_of(data: Dataset) -> Shape:
    columns, spare = prepared_width(data)
    return Shape(data.rows, columns, len(data.classes), data.x.dtype == np.uint8, spare)
