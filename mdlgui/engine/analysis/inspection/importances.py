"""Permutation importance: how much worse a model predicts once one input is shuffled.

Shuffling an input among the rows keeps its values and breaks its tie to the target. If the score on
held-out rows then gets worse, the model relied on that input (Breiman, Random Forests, 2001). It needs
nothing but predictions, so it serves every model. It tells what this model uses, not what causes the
target, and two inputs that carry the same information can hide each other.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice
from weakref import WeakKeyDictionary

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.errors import InputError
from mdlgui.engine.base.monitor import SILENT, Monitor
from mdlgui.engine.data.dataset import Dataset
from mdlgui.engine.data.ranking import rank_inputs
from mdlgui.engine.fitting.accumulator import Scores
from mdlgui.engine.fitting.cross_validation import Job, shape_of
from mdlgui.engine.fitting.family import Failure
from mdlgui.engine.fitting.pipeline import Pipeline, outputs_of, prepared_for
from mdlgui.engine.run.results import Results
from mdlgui.engine.schemes import Plan, plan_splits

MOST_INPUTS = 200  # of more, those with the highest F statistic are shuffled
MOST_SPLITS, OWN_FOLDS = 10, 5
FEWEST_ROWS, MOST_ROWS = 200, 5000
MOST_SHUFFLES = 10
PATCHES = 7  # along each side of an image. One pixel alone hardly ever matters
FITTING_SECONDS, PREDICTING_SECONDS = 1.5, 0.5  # what the forecast is cut down to, if it can be
BLOCKS = 20  # of rows, behind the standard error
BLOCK_VALUES = 2_000_000


@dataclass(frozen=True, eq=False)
class Importances:
    """`worsening` is by how much the run's score gets worse, in its own units: one for each of `names`.

    The names are those of inputs, or of `patches` of an image's pixels. An input that is not listed was not
    measured. `rows` says in words which rows were scored.
    """

    names: tuple[str, ...]
    patches: tuple[Array, ...]
    worsening: Array
    standard_error: Array
    unshuffled: float
    rows: str
    shuffles: int

    def order(self) -> Array:
        """Places in `names`, the most important first."""
        return np.argsort(-self.worsening, kind="stable")

    def clear(self) -> Array:
        """Whether each stands above 0 beyond chance, and is no speck beside the largest.

        That takes two standard errors, or √(2 ln n), which the luckiest of n useless inputs reaches.
        """
        used = max(int(np.count_nonzero(self.worsening)), 1)
        chance = max(2, np.sqrt(2 * np.log(used))) * self.standard_error
        speck = max(0.01 * self.worsening.max(), 1e-9 * abs(self.unshuffled))
        return np.asarray(self.worsening > np.maximum(chance, speck))

    def that_matter(self) -> list[str]:
        """The names that the model clearly relies on, the most important first."""
        clear = self.clear()
        return [self.names[at] for at in self.order() if clear[at]]


@dataclass(frozen=True, eq=False)
class Effort:
    """How much of the work is done. It comes from forecasts, never the clock, so a seed repeats a result.

    With no `plan`, the final fit is scored on the test set.
    """

    plan: Plan | None
    splits: int
    rows: int
    shuffles: int
    seconds: float


_found: WeakKeyDictionary[Scores, dict[int, Importances]] = WeakKeyDictionary()


def importance_seconds(results: Results, index: int) -> float:
    """A forecast for `importances`."""
    if index in _found.get(results.scores, ()):
        return 0.0
    try:
        return _effort(results, index).seconds
    except InputError:
        return 0.0


def importances(results: Results, index: int, monitor: Monitor = SILENT) -> Importances:
    """Of one candidate, and kept for as long as the run is. Raises InputError if there are none."""
    kept = _found.setdefault(results.scores, {})
    if index not in kept:
        kept[index] = _measured(results, index, monitor)
    return kept[index]


def quick_importances(
    results: Results, index: int, seconds: float, monitor: Monitor = SILENT
) -> Importances | None:
    """Those of a table's inputs, if there are any and they are forecast to take no more than `seconds`."""
    if results.data.image_shape or importance_seconds(results, index) > seconds:
        return None
    try:
        return importances(results, index, monitor)
    except InputError:
        return None


def _job(results: Results, index: int) -> Job:
    """Refits get the very inputs that the final fit keeps. Choosing anew, they would explain other models."""
    if results.stage == "validating":
        raise InputError("The inputs are shuffled when the run ends.")
    job, fit, data = results.job(index), results.fits[index], results.data
    if index in results.failures or fit is None:
        raise InputError(f"{results.label(index)}: {results.failures.get(index, 'It has no fit.')}")
    if data.test or data.image_shape or len(kept := fit.kept_inputs()) == len(data.inputs):
        return job
    data = replace(data, x=data.x[:, kept], inputs=tuple(data.inputs[at] for at in kept))
    return replace(job, data=data, grid=[job.grid[0] | {"keep": None}], trained=())


def _effort(results: Results, index: int) -> Effort:
    job = _job(results, index)
    data, shape = job.data, shape_of(job.data)
    one_fit = job.cost(0).seconds
    plan, splits, available = None, 0, data.test.rows if data.test else 0
    if data.test is None:
        plan = job.plan
        # A refit for every row or two would take too long. Forward splits stay: folds would show the future.
        if plan.count == 0 or plan.scheme.takes_every_subset:
            folds = f"kfold:{min(OWN_FOLDS, data.rows)}"
            plan = plan_splits(
                replace(results.experiment, cv=folds, repeats=1, sample_splits=None), plan.rows
            )
        splits = int(np.clip(FITTING_SECONDS // one_fit, 1, min(plan.count, MOST_SPLITS)))
        available = splits * plan.held_out

    one_row = 1e-8 * shape.inputs + one_fit / shape.rows / 30
    if (sample := job.family.scored_training_rows(shape)) < shape.rows:
        one_row += 0.1 / sample
    one_row *= PATCHES**2 if data.image_shape else min(len(data.inputs), MOST_INPUTS)
    affordable = PREDICTING_SECONDS / one_row
    rows = min(int(np.clip(affordable, FEWEST_ROWS, MOST_ROWS)), available)
    shuffles = int(np.clip(min(affordable, 4 * MOST_ROWS) // rows, 1, MOST_SHUFFLES))
    return Effort(plan, splits, rows, shuffles, splits * one_fit + shuffles * rows * one_row)


def _measured(results: Results, index: int, monitor: Monitor) -> Importances:
    effort, job = _effort(results, index), _job(results, index)
    random = np.random.default_rng(job.seed)
    groups = _shuffled_together(job, monitor)
    source = job.data.test or job.data
    all_statistics, scored = np.zeros(()), np.zeros(source.rows, bool)
    for fit, rows, step in _fits_and_rows(job, results.fits[index], effort, random, monitor):
        all_statistics = all_statistics + _tallies(
            job, fit, source, rows, list(groups.values()), effort, random, step
        )
        scored[rows] = True

    def worsening(statistics: Array) -> Array:
        losses = job.score.sign * job.score.value(statistics)
        return np.asarray(losses[..., 1:] - losses[..., :1])

    # The jackknife: leave out each block of rows in turn, and see how much the answer moves.
    total, blocks = all_statistics[0], all_statistics[1:]
    blocks = blocks[blocks[:, 0].any(axis=1)]
    with np.errstate(all="ignore"):
        found = worsening(total)
        standard_error = np.sqrt((len(blocks) - 1) * worsening(total - blocks).var(axis=0))
    if len(blocks) < 3 or not np.isfinite(found).all():
        raise InputError(f"The held-out rows are too few, or too alike, to compare their {job.score.title}.")
    kind = "test rows" if effort.plan is None else "held-out rows"
    unshuffled = float(job.score.value(total[0]))
    given = {item.name for item in job.data.inputs}
    unused = [item.name for item in results.data.inputs if item.name not in given]
    return Importances(
        names=(*groups, *unused),
        patches=tuple(groups.values()) if job.data.image_shape else (),
        worsening=np.pad(found + 0.0, (0, len(unused))),  # adding 0 turns −0 into 0
        standard_error=np.pad(standard_error, (0, len(unused))),
        unshuffled=unshuffled,
        rows=f"{scored.sum():,} {kind}",
        shuffles=effort.shuffles,
    )


def _shuffled_together(job: Job, monitor: Monitor) -> dict[str, Array]:
    """By name, the inputs that are shuffled as one. A category is one input, so its levels stay together."""
    data = job.data
    if data.image_shape:
        pixels = np.arange(len(data.inputs)).reshape(data.image_shape)
        down, across = (np.array_split(np.arange(side), min(side, PATCHES)) for side in data.image_shape)
        return {
            f"rows {r[0] + 1}–{r[-1] + 1}, columns {c[0] + 1}–{c[-1] + 1}": pixels[np.ix_(r, c)].ravel()
            for r in down
            for c in across
        }
    positions = np.arange(len(data.inputs))
    if len(positions) > MOST_INPUTS:
        preparation, training = prepared_for(data, job.scale, job.seed, monitor.quiet())
        positions = np.sort(rank_inputs(training, preparation.columns.origin, "anova", MOST_INPUTS))
    return {data.inputs[at].name: np.array([at]) for at in positions}


def _fits_and_rows(
    job: Job, final: Pipeline | None, effort: Effort, random: np.random.Generator, monitor: Monitor
) -> Iterator[tuple[Pipeline, Array, Monitor]]:
    """Each fit, some rows that it never saw, and the monitor for scoring them."""
    if effort.plan is None:
        assert final is not None and job.data.test is not None
        yield final, random.permutation(job.data.test.rows)[: effort.rows], monitor
        return
    # Of forward splits the last train on most rows, and so are most like the final fit.
    first = effort.plan.count - effort.splits if effort.plan.scheme.name == "forward" else 0
    for done, split in enumerate(islice(effort.plan, first, first + effort.splits)):
        step = monitor.part(done / effort.splits, (done + 1) / effort.splits)
        (fit,) = job.fit(
            job.data.take(split.train), step.part(0, 0.5), first + done if effort.plan is job.plan else None
        )
        if isinstance(fit, Failure):
            raise InputError(fit.reason)
        share = -(-effort.rows // effort.splits)
        yield fit, random.permutation(split.validation)[:share], step.part(0.5, 1)


def _tallies(
    job: Job,
    fit: Pipeline,
    data: Dataset,
    rows: Array,
    groups: list[Array],
    effort: Effort,
    random: np.random.Generator,
    monitor: Monitor,
) -> Array:
    """(1 + BLOCKS, 1 + groups, sums): the statistics of `rows` as they are, then with each group shuffled.

    They are of all predictions, then of those in which a block has a part, as the row or as the donor.
    The shuffled values come from all of `data`, since the rows of one split may be few or much alike.
    """
    x, classes = data.x[rows], len(data.classes)
    donors = random.permutation(np.resize(random.permutation(data.rows), effort.shuffles * len(rows)))
    donated = data.x[donors]
    repeated, rows = np.tile(x, (effort.shuffles, 1)), np.tile(rows, effort.shuffles)
    members = [np.arange(len(rows))]
    members += [np.flatnonzero((rows % BLOCKS == b) | (donors % BLOCKS == b)) for b in range(BLOCKS)]

    # Nothing is shuffled in the first copy.
    groups, found = [np.array([], int), *groups], []
    step = max(BLOCK_VALUES // (len(rows) * max(x.shape[1], classes)), 1)
    for start in range(0, len(groups), step):
        monitor.advance(start / len(groups))
        batch = groups[start : start + step]
        copies = np.tile(repeated, (len(batch), 1, 1))
        for copy, columns in zip(copies, batch, strict=True):
            copy[:, columns] = donated[:, columns]
        outputs = outputs_of(job.family, fit, np.concatenate(copies), classes, monitor.quiet())
        outputs = outputs.reshape(len(batch), len(rows), *outputs.shape[1:])
        found.append([job.statistics(data.y[rows[inside]], outputs[:, inside]) for inside in members])
    return np.concatenate(found, axis=1)
