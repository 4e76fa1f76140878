"""Taking every grid of a Study through the splits and fitting it to all rows, with Results on the way."""

import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial
from itertools import groupby, islice
from threading import get_ident
from typing import Any

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.errors import InputError
from mdlgui.engine.base.monitor import Monitor
from mdlgui.engine.base.side_by_side import WorkItem, side_by_side, workers_for
from mdlgui.engine.fitting.accumulator import ScoreAccumulator, Scores
from mdlgui.engine.fitting.baseline import baseline_scores
from mdlgui.engine.fitting.cross_validation import (
    CrossValidator,
    HasShortcut,
    Job,
    PlainCrossValidator,
    SplitScores,
    cautions_of,
    cross_validator_for,
    measure,
    on_bytes,
    training_score,
)
from mdlgui.engine.fitting.family import Failure
from mdlgui.engine.fitting.out_of_bag import out_of_bag_scores
from mdlgui.engine.fitting.pipeline import Pipeline, output_blocks
from mdlgui.engine.run.results import Results
from mdlgui.engine.run.study import Study

PUBLISH_EVERY = 0.1  # seconds between partial results
KEPT_OUTPUTS = 15_000_000  # MNIST's 60,000 rows × 10 classes × 25 candidates
KEPT_TEST_OUTPUTS = 3_000_000
KEPT_REGRESSION_OUTPUTS = 250_000  # the large regression grids are the ones that are cheap to redo


class Evaluation:
    """The growing state of one evaluation, from which read-only Results are cut."""

    def __init__(self, study: Study, publish: Callable[[Results], None] | None) -> None:
        self.study, self.publish = study, publish
        count = len(study.candidates)
        self.grids = [study.members(entry) for entry in range(study.candidates[-1].entry + 1)]
        self.jobs = [self._job(grid) for grid in self.grids]
        self.accumulators = [ScoreAccumulator(job, count) for job in self.jobs]
        self.fits: list[Pipeline | None] = [None] * count
        self.test_outputs: dict[int, Array] = {}
        self.first_split: dict[int, Pipeline] = {}
        self.out_of_bag: dict[int, float] = {}
        self.train = np.full(count, np.nan)
        self.test = np.full(count, np.nan)
        self.true_error = np.full(count, np.nan)
        self.published = time.perf_counter()
        self.seconds = 0.0
        self.grids_done = 0
        self.thread = get_ident()
        self.shown: int | None = None  # the thread whose half-trained models are drawn
        self.changed = False

    def _job(self, grid: list[int]) -> Job:
        study, data = self.study, self.study.data
        job = study.job(grid)
        per_candidate = study.plan.count * study.plan.held_out * max(len(data.classes), 1)
        cheap_to_redo = not data.classes and isinstance(job.family, HasShortcut)
        if cheap_to_redo and len(grid) * per_candidate > KEPT_REGRESSION_OUTPUTS:
            keep = False
        else:
            keep = len(study.candidates) * per_candidate <= KEPT_OUTPUTS
        show = None if self.publish is None else partial(self._show, grid[0])
        return replace(job, keep_outputs=keep, show=show)

    def _show(self, first: int, place: int, fit: Pipeline) -> None:
        """Of several splits in training only one is drawn, or the picture would jump between them."""
        if self.study.candidates[first].entry != self.grids_done:
            return
        if self.shown is None:
            self.shown = get_ident()
        if self.shown == get_ident():
            self.fits[first + place] = fit
            self.changed = True
            self._offer()

    def validate_and_fit(self, monitor: Monitor) -> Results:
        study = self.study
        self.baseline = baseline_scores(self.jobs[0], monitor)
        self.jobs = on_bytes(self.jobs, monitor)
        weights = np.array([cost.seconds + 1e-3 for cost in study.costs] if len(self.jobs) > 1 else [1.0])
        edges = np.concatenate([[0], np.cumsum(weights) / weights.sum()]).tolist()
        validators = ((entry, cross_validator_for(job)) for entry, job in enumerate(self.jobs))
        for plain, group in groupby(validators, lambda pair: isinstance(pair[1], PlainCrossValidator)):
            if plain and study.plan.count:
                entries = [entry for entry, _ in group]
                self._side_by_side(entries, monitor.part(edges[entries[0]], edges[entries[-1] + 1]))
                continue
            for entry, validator in group:
                title = self.jobs[entry].family.title
                self._alone(entry, validator, monitor.part(edges[entry], edges[entry + 1], title))
        results = self._results(final=True)
        usable = np.isfinite(results.scores.validation) if study.plan.count else list(map(bool, results.fits))
        if not np.any(usable):
            index, reason = next(iter(results.failures.items()))
            raise InputError(f"{results.label(index)}: {reason}", "models")
        return results

    def _alone(self, entry: int, validator: CrossValidator, monitor: Monitor) -> None:
        """A shortcut shares work between its splits, and has all the cores for its matrices."""
        splits = self.study.plan.count
        validating = splits / (splits + 1)
        if splits:
            self._add_splits(entry, validator.split_scores(monitor.part(0, validating)))
        final = monitor.part(validating, 1, f"{monitor.text}, fitting all rows")
        self._finish(entry, validator.refit(final.part(0, 0.8)), final.part(0.8, 1))

    def _side_by_side(self, entries: list[int], monitor: Monitor) -> None:
        """All the splits and final fits of these grids, as one queue of work for the cores."""
        splits = self.study.plan.count
        costs = [self.jobs[entry].cost() for entry in entries]
        seconds = sum(cost.seconds for cost in costs)
        workers = workers_for(seconds, len(entries) * (splits + 1), max(cost.peak_bytes for cost in costs))
        # The final fit is the longest step. Started last, it would leave the other cores idle.
        before_final = splits if workers == 1 else max(1, splits - workers)

        def steps() -> Iterator[WorkItem[Any]]:
            for entry, cost in zip(entries, costs, strict=True):
                validator = PlainCrossValidator(self.jobs[entry])
                share = (cost.seconds + 1e-9) / (seconds + 1e-9 * len(entries)) / (splits + 1)
                split_steps = validator.steps(share)
                yield from islice(split_steps, before_final)
                yield WorkItem(validator.refit, share, f"{validator.job.family.title}, fitting all rows")
                yield from split_steps

        with closing(side_by_side(steps(), monitor, workers, self._offer)) as found:
            for entry in entries:
                self._add_splits(entry, islice(found, before_final))
                fits = next(found)
                self._add_splits(entry, islice(found, splits - before_final))
                self._finish(entry, fits, monitor.quiet())

    def _add_splits(self, entry: int, found: Iterable[SplitScores]) -> None:
        first, started = self.grids[entry][0], time.perf_counter()
        for scored in found:
            self.accumulators[entry].add(scored)
            self.first_split |= {first + at: f for at, f in enumerate(scored.fits) if isinstance(f, Pipeline)}
            self.shown, self.changed = None, True
            self._offer()
        self.seconds += time.perf_counter() - started

    def _finish(self, entry: int, fits: Sequence[Pipeline | Failure], monitor: Monitor) -> None:
        job, accumulator, data, grid = (
            self.jobs[entry],
            self.accumulators[entry],
            self.study.data,
            self.grids[entry],
        )
        for place, (index, fit) in enumerate(zip(grid, fits, strict=True)):
            self.fits[index] = fit if isinstance(fit, Pipeline) else None
            if isinstance(fit, Failure):
                accumulator.failures.setdefault(place, fit.reason)
        accumulator.cautions |= cautions_of(fits)
        if self.study.plan.count == 0:
            self.train[grid], notes = training_score(job, fits, job.data, monitor.part(0, 0.5))
            accumulator.notes.update(dict.fromkeys(notes))
        else:
            for place in np.flatnonzero(np.isnan(accumulator.scores().validation)).tolist():
                accumulator.failures.setdefault(place, _no_score(job))
        if data.test is not None:
            tested = monitor.part(0.5, 1, f"{job.family.title}, test set")
            keep = len(self.fits) * data.test.rows * max(len(data.classes), 1) <= KEPT_TEST_OUTPUTS
            tally, outputs = measure(job, fits, data.test, tested, keep)
            self.test[grid] = job.score.value(tally)
            if outputs is not None:
                self.test_outputs.update(zip(grid, outputs, strict=True))
        working = {index: fit for index, fit in zip(grid, fits, strict=True) if isinstance(fit, Pipeline)}
        self.out_of_bag |= out_of_bag_scores(job, working, monitor.quiet())
        if data.truth is not None and working:
            self.true_error[list(working)] = true_errors(job, list(working.values()), monitor.quiet())
        self.grids_done += 1
        self.shown, self.changed = None, True
        if self.grids_done < len(self.grids):
            self._offer()

    def _offer(self) -> None:
        """Drawing takes time from the training, so a leaderboard that is filling is redrawn less often."""
        pause = PUBLISH_EVERY * min(max(self.grids_done, 1), 4)
        due = self.changed and time.perf_counter() - self.published > pause
        if self.publish is not None and due and get_ident() == self.thread:
            self.changed = False
            self.publish(self._results(final=False))
            self.published = time.perf_counter()

    def _results(self, final: bool) -> Results:
        study, grids = self.study, list(zip(self.grids, self.accumulators, strict=True))
        scores = Scores.joined([accumulator.scores() for accumulator in self.accumulators])
        notes = [note for accumulator in self.accumulators for note in accumulator.notes]
        if self.jobs[0].pooled:
            notes.append(
                f"{study.score.title} is computed once, on all held-out predictions together, "
                "because single splits are too small for it."
            )
        return Results(
            experiment=study.experiment,
            data=study.data,
            candidates=study.candidates,
            stage="assessing" if final else "validating",
            splits_done=next(
                (accumulator.done for accumulator in reversed(self.accumulators) if accumulator.done), 0
            ),
            scores=scores if study.plan.count else replace(scores, train=self.train.copy()),
            baseline=self.baseline,
            fits=tuple(self.fits),
            test=self.test.copy(),
            true_error=self.true_error.copy(),
            held_out=tuple(outputs for accumulator in self.accumulators for outputs in accumulator.outputs()),
            test_outputs=dict(self.test_outputs),
            first_split=dict(self.first_split),
            out_of_bag=dict(self.out_of_bag),
            failures={
                grid[at]: text for grid, accumulator in grids for at, text in accumulator.failures.items()
            },
            cautions={
                grid[at]: text for grid, accumulator in grids for at, text in accumulator.cautions.items()
            },
            warnings=tuple(dict.fromkeys((*study.warnings, *notes))),
            checks=study.checks,
            validation_seconds=self.seconds,
            grids_done=None if final else self.grids_done,
        )


def _no_score(job: Job) -> str:
    if job.score.name == "r2":
        return "R² is undefined on a split whose held-out targets are all equal. Use fewer folds, or MSE."
    return "Its held-out predictions are too large to score. Try a simpler model or a penalty."


def true_errors(job: Job, fits: list[Pipeline], monitor: Monitor) -> Array:
    """(fits,) expected squared error or error rate under the distribution that generated the data."""
    truth = job.data.truth
    assert truth is not None
    total = np.full(len(fits), truth.noise**2)
    for rows, outputs in output_blocks(job.family, fits, truth.x, len(job.data.classes), monitor):
        expected = truth.expected[rows]
        if job.data.classes:
            losses = 1 - expected[np.arange(len(expected)), outputs.argmax(axis=2)]
        else:
            losses = (outputs - expected) ** 2
        total += losses @ truth.weights[rows]
    return total
