"""Taking every grid of a Study through the splits and fitting it to all rows, with Results on the way."""

import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial
from itertools import groupby, islice, pairwise
from threading import get_ident
from typing import Any

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.errors import InputError
from mdlgui.engine.base.monitor import Monitor
from mdlgui.engine.base.notes import Note
from mdlgui.engine.base.side_by_side import WorkItem, side_by_side, workers_for
from mdlgui.engine.fitting.accumulator import ScoreAccumulator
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
    training_score,
)
from mdlgui.engine.fitting.family import Failure
from mdlgui.engine.fitting.out_of_bag import out_of_bag_scores
from mdlgui.engine.fitting.pipeline import Pipeline, output_blocks
from mdlgui.engine.run.auto import follows_auto, planned_grids
from mdlgui.engine.run.racing import MOST_ROUNDS, clearly_behind, raced_grids
from mdlgui.engine.run.records import CandidateResult, Records
from mdlgui.engine.run.results import Results
from mdlgui.engine.run.study import Study

PUBLISH_EVERY = 0.1  # seconds between partial results
KEPT_OUTPUTS = 15_000_000  # MNIST's 60,000 rows × 10 classes × 25 candidates
KEPT_TEST_OUTPUTS = 3_000_000
KEPT_REGRESSION_OUTPUTS = 250_000  # the large regression grids are the ones that are cheap to redo


class Evaluation:
    """The growing state of one evaluation, from which read-only Results are cut."""

    def __init__(
        self,
        study: Study,
        publish: Callable[[Results], None] | None,
        reused: Mapping[int, CandidateResult],
        trained: Mapping[int, Sequence[Pipeline | Failure]],
    ) -> None:
        self.study, self.publish, self.trained = study, publish, trained
        blank = CandidateResult()
        self.records = [reused.get(index, blank) for index in range(len(study.candidates))]
        members = (study.members(entry) for entry in range(study.candidates[-1].entry + 1))
        untrained = ([index for index in indices if index not in reused] for indices in members)
        self.grids = {entry: indices for entry, indices in enumerate(untrained) if indices}
        self.jobs = {entry: self._job(indices) for entry, indices in self.grids.items()}
        self.accumulators = {
            entry: ScoreAccumulator(job, len(self.records)) for entry, job in self.jobs.items()
        }
        self.waiting = list(self.grids)  # the grids that are not done, in order
        self.published = time.perf_counter()
        self.seconds = 0.0
        self.thread = get_ident()
        self.shown: int | None = None  # the thread whose half-trained models are drawn
        self.changed = False

    @property
    def grids_done(self) -> int:
        return self.waiting[0] if self.waiting else self.study.candidates[-1].entry + 1

    def _update(self, index: int, **changes: Any) -> None:
        self.records[index] = replace(self.records[index], **changes)

    def _job(self, grid: list[int]) -> Job:
        study, data = self.study, self.study.data
        job = study.job(grid)
        per_candidate = study.plan.count * study.plan.held_out * max(len(data.classes), 1)
        cheap_to_redo = not (data.classes or follows_auto(study.experiment)) and isinstance(
            job.family, HasShortcut
        )
        if cheap_to_redo and len(grid) * per_candidate > KEPT_REGRESSION_OUTPUTS:
            keep = False
        else:
            keep = len(study.candidates) * per_candidate <= KEPT_OUTPUTS
        show = None if self.publish is None else partial(self._show, grid)
        trained = [self.trained.get(index, ()) for index in grid]
        return replace(job, keep_outputs=keep, show=show, trained=trained)

    def _show(self, grid: list[int], member: int, fit: Pipeline) -> None:
        """Of several splits in training only one is drawn, or the picture would jump between them."""
        if self.study.candidates[grid[0]].entry != self.grids_done:
            return
        if self.shown is None:
            self.shown = get_ident()
        if self.shown == get_ident():
            self._update(grid[member], fit=fit)
            self.changed = True
            self._offer()

    def validate_and_fit(self, monitor: Monitor) -> Results:
        study = self.study
        self.baseline = baseline_scores(study.job([0]), monitor)
        raced = [
            entry for entry in raced_grids(study) if entry in self.jobs and self.jobs[entry].keep_outputs
        ]
        if raced:
            quick = [entry for entry in self.waiting if entry < len(planned_grids(study.experiment))]
            self._in_full([entry for entry in quick if entry not in raced], monitor.part(0, 0.05))
            self._race(raced, monitor.part(0.05, 0.6))
        self._in_full(list(self.waiting), monitor.part(0.6, 1) if raced else monitor)
        results = self._results(final=True)
        usable = np.isfinite(results.scores.validation) if study.plan.count else list(map(bool, results.fits))
        if not np.any(usable):
            index, reason = next(iter(results.failures.items()))
            raise InputError(f"{results.label(index)}: {reason}", "models")
        return results

    def _in_full(self, entries: list[int], monitor: Monitor) -> None:
        """The remaining splits of these grids, and their fits to all rows."""
        weights = np.array([self.study.costs[entry].seconds + 1e-3 for entry in entries])
        edges = np.concatenate([[0], np.cumsum(weights) / weights.sum()]).tolist()
        parts = dict(zip(entries, pairwise(edges), strict=True))
        validators = (
            (
                entry,
                (PlainCrossValidator if self.accumulators[entry].done else cross_validator_for)(
                    self.jobs[entry]
                ),
            )
            for entry in entries
        )
        for plain, group in groupby(validators, lambda pair: isinstance(pair[1], PlainCrossValidator)):
            if plain and self.study.plan.count:
                alike = [entry for entry, _ in group]
                self._side_by_side(alike, monitor.part(parts[alike[0]][0], parts[alike[-1]][1]))
                continue
            for entry, validator in group:
                self._alone(entry, validator, monitor.part(*parts[entry], self.jobs[entry].family.title))

    def _race(self, entries: list[int], monitor: Monitor) -> None:
        """One split at a time, for as long as several grids are left in it: see `racing.py`."""
        study, rounds = self.study, min(MOST_ROUNDS, self.study.plan.count - 1)
        entries = sorted(entries, key=lambda entry: -study.costs[entry].seconds)  # so that no core idles
        for done in range(rounds):
            costs = [self.jobs[entry].cost() for entry in entries]
            seconds = sum(cost.seconds for cost in costs)
            steps = [
                next(islice(PlainCrossValidator(self.jobs[entry]).steps(cost.seconds / seconds), done, None))
                for entry, cost in zip(entries, costs, strict=True)
            ]
            workers = workers_for(seconds, len(steps), max(cost.peak_bytes for cost in costs))
            part = monitor.part(1 - 0.3**done, 1 - 0.3 ** (done + 1))  # each round is much the quicker
            with closing(side_by_side(steps, part, workers, self._offer)) as found:
                for entry, scored in zip(entries, found, strict=True):
                    self._add_splits(entry, [scored])
            rows = np.concatenate([split.validation for split in islice(study.plan, done + 1)])
            records = self._results(final=False).records.each
            outputs = {
                index: record.held_out[: len(rows)]
                for index, record in enumerate(records)
                if record.held_out is not None
                and study.candidates[index].entry < len(planned_grids(study.experiment))
            }
            behind = clearly_behind(study, rows, outputs) if outputs else set()
            for entry in entries:
                self._stop(entry, behind)
            if len(entries := [entry for entry in entries if entry in self.waiting]) < 2:
                return

    def _stop(self, entry: int, behind: set[int]) -> None:
        accumulator, indices = self.accumulators[entry], self.grids[entry]
        why = f"Stopped after {accumulator.done} of {self.study.plan.count} splits, being clearly behind."
        for index, scores in zip(indices, self._scores(entry), strict=True):
            if index in behind:
                ended = {"failure": why, "stopped_after": accumulator.done, "fit": None, "held_out": None}
                self._update(index, **scores | ended)
        going_on = [member for member, index in enumerate(indices) if index not in behind]
        if not going_on:
            self.waiting.remove(entry)
            return
        self.grids[entry] = [indices[member] for member in going_on]
        accumulator.narrow(going_on)
        self.jobs[entry] = self._job(self.grids[entry])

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
        done = {entry: self.accumulators[entry].done for entry in entries}
        before_final = {at: max(1, splits - done[at] - (workers > 1) * workers) for at in entries}

        def steps() -> Iterator[WorkItem[Any]]:
            for entry, cost in zip(entries, costs, strict=True):
                validator = PlainCrossValidator(self.jobs[entry])
                share = (cost.seconds + 1e-9) / (seconds + 1e-9 * len(entries)) / (splits - done[entry] + 1)
                split_steps = islice(validator.steps(share), done[entry], None)
                yield from islice(split_steps, before_final[entry])
                yield WorkItem(validator.refit, share, f"{validator.job.family.title}, fitting all rows")
                yield from split_steps

        with closing(side_by_side(steps(), monitor, workers, self._offer)) as found:
            for entry in entries:
                self._add_splits(entry, islice(found, before_final[entry]))
                fits = next(found)
                self._add_splits(entry, islice(found, splits - done[entry] - before_final[entry]))
                self._finish(entry, fits, monitor.quiet())

    def _add_splits(self, entry: int, found: Iterable[SplitScores]) -> None:
        started = time.perf_counter()
        for scored in found:
            watched = self.accumulators[entry].done == 0 and self.jobs[entry].family.iterative
            self.accumulators[entry].add(scored)
            for index, fit in zip(self.grids[entry], scored.fits, strict=False):
                if watched and isinstance(fit, Pipeline):
                    self._update(index, first_split=fit)
            self.shown, self.changed = None, True
            self._offer()
        self.seconds += time.perf_counter() - started

    def _finish(self, entry: int, fits: Sequence[Pipeline | Failure], monitor: Monitor) -> None:
        """Complete a grid's records, given its fits to all rows."""
        job, accumulator, data = self.jobs[entry], self.accumulators[entry], self.study.data
        working = {member: fit for member, fit in enumerate(fits) if isinstance(fit, Pipeline)}
        found: dict[str, Mapping[int, object]] = {"fit": {at: working.get(at) for at in range(len(fits))}}
        for member, fit in enumerate(fits):
            if isinstance(fit, Failure):
                accumulator.failures.setdefault(member, fit.reason)
        accumulator.cautions |= cautions_of(fits)
        if self.study.plan.count == 0:
            train, notes = training_score(job, fits, job.data, monitor.part(0, 0.5))
            found["train"] = dict(enumerate(train.tolist()))
            accumulator.notes.update(dict.fromkeys(notes))
        else:
            for member in np.flatnonzero(np.isnan(accumulator.scores().validation)).tolist():
                accumulator.failures.setdefault(member, _no_score(job))
        if data.test is not None:
            tested = monitor.part(0.5, 1, f"{job.family.title}, test set")
            keep = len(self.records) * data.test.rows * max(len(data.classes), 1) <= KEPT_TEST_OUTPUTS
            statistics, outputs = measure(job, fits, data.test, tested, keep)
            found["test"] = dict(enumerate(job.score.value(statistics).tolist()))
            found["test_outputs"] = {} if outputs is None else dict(enumerate(outputs))
        found["out_of_bag"] = out_of_bag_scores(job, working, monitor.quiet())
        if data.truth is not None and working:
            errors = true_errors(job, list(working.values()), monitor.quiet())
            found["true_error"] = dict(zip(working, errors.tolist(), strict=True))
        for member, (index, scores) in enumerate(zip(self.grids[entry], self._scores(entry), strict=True)):
            self._update(index, **scores | {name: of[member] for name, of in found.items() if member in of})
        self.waiting.remove(entry)
        self.shown, self.changed = None, True
        if self.waiting:
            self._offer()

    def _scores(self, entry: int) -> Iterator[dict[str, Any]]:
        """For each candidate of a grid, the fields of its record that the splits so far have filled."""
        accumulator = self.accumulators[entry]
        scores, notes = accumulator.scores(), tuple(accumulator.notes)
        columns = (scores.train.tolist(), scores.validation.tolist(), scores.standard_error.tolist())
        for member, (train, validation, error, outputs) in enumerate(
            zip(*columns, accumulator.outputs(), strict=True)
        ):
            yield {
                "train": train,
                "validation": validation,
                "standard_error": error,
                "splits": None if scores.splits is None else scores.splits[member],
                "held_out": outputs,
                "split_fits": accumulator.fits_of(member),
                "failure": accumulator.failures.get(member, ""),
                "caution": accumulator.cautions.get(member, ""),
                "notes": notes,
            }

    def _offer(self) -> None:
        """Drawing takes time from the training, so a leaderboard that is filling is redrawn less often."""
        pause = PUBLISH_EVERY * min(max(self.grids_done, 1), 4)
        due = self.changed and time.perf_counter() - self.published > pause
        if self.publish is not None and due and get_ident() == self.thread:
            self.changed = False
            self.publish(self._results(final=False))
            self.published = time.perf_counter()

    def _results(self, final: bool) -> Results:
        study, records = self.study, list(self.records)
        for entry in self.waiting:
            for index, scores in zip(self.grids[entry], self._scores(entry), strict=True):
                records[index] = replace(records[index], **scores)
        remarks = list(dict.fromkeys(note for record in records for note in record.notes))
        if study.job([0]).pooled:
            remarks.append(
                f"{study.score.title} is computed once, on all held-out predictions together, "
                "because single splits are too small for it."
            )
        begun = [accumulator.done for accumulator in self.accumulators.values() if accumulator.done]
        return Results(
            experiment=study.experiment,
            data=study.data,
            candidates=study.candidates,
            stage="assessing" if final else "validating",
            splits_done=study.plan.count if final else begun[-1] if begun else 0,
            records=Records(tuple(records)),
            baseline=self.baseline,
            warnings=(*study.warnings, *(Note("method", None, text) for text in remarks)),
            checks=study.checks,
            unused=study.unused,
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
