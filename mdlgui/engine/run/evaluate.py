"""Running a Study: cross-validation first, then the fits to all rows, then the other criteria."""

import time
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.errors import InputError
from mdlgui.engine.base.monitor import SILENT, Monitor
from mdlgui.engine.criteria import CRITERIA
from mdlgui.engine.fitting.accumulator import ScoreAccumulator, Scores
from mdlgui.engine.fitting.baseline import baseline_scores
from mdlgui.engine.fitting.cross_validation import (
    Job,
    cautions_of,
    cross_validator_for,
    measure,
    training_score,
)
from mdlgui.engine.fitting.family import Failure
from mdlgui.engine.fitting.fit import Fitted, output_blocks
from mdlgui.engine.run.assessing import assess
from mdlgui.engine.run.results import Nested, Results
from mdlgui.engine.run.study import Study
from mdlgui.engine.schemes import Plan
from mdlgui.engine.schemes.kfold import KFold, StratifiedKFold

PUBLISH_EVERY = 0.1  # seconds between partial results
KEPT_CLASS_OUTPUTS = 15_000_000  # MNIST's 60,000 rows × 10 classes × 25 candidates
KEPT_TEST_OUTPUTS = 3_000_000
KEPT_REGRESSION_OUTPUTS = 250_000  # the large regression grids are the ones that are cheap to redo


def evaluate(
    study: Study,
    monitor: Monitor = SILENT,
    publish: Callable[[Results], None] | None = None,
    validation_only: bool = False,
) -> Results:
    """`publish` receives partial Results on the way. `validation_only` ends at the stage "assessing"."""
    share = 0.95 / (1 + (study.experiment.nested or 0))
    results = _Run(study, publish).validate_and_fit(monitor.part(0, share))
    if validation_only:
        return results
    if study.experiment.nested:
        if publish is not None:
            publish(results)
        results = replace(results, nested=_nested(study, monitor.part(share, 0.95)))
    results = replace(assess(results, monitor.part(0.95, 1), publish), stage="done")
    return replace(results, warnings=(*results.warnings, *_doubts_about_choice(results)))


def _doubts_about_choice(results: Results) -> list[str]:
    if (name := results.chosen_by) is None:
        alone = len(results.candidates) == 1
        return (
            [] if alone else ["No criterion could choose among these candidates, so the simplest is shown."]
        )
    unscored = [] if name == "cv" else np.flatnonzero(np.isnan(results.totals(name))).tolist()
    if not (passed_over := [index for index in unscored if index not in results.failures]):
        return []
    more = f" and {len(passed_over) - 1:,} more" if len(passed_over) > 1 else ""
    return [
        f"{CRITERIA[name].title} has no value for {results.label(passed_over[0])}{more}, so it chose among "
        "the other candidates. Cross-validation compares them all."
    ]


class _Run:
    """The growing state of one evaluation, from which read-only Results are cut."""

    def __init__(self, study: Study, publish: Callable[[Results], None] | None) -> None:
        self.study, self.publish = study, publish
        count = len(study.candidates)
        self.grids = [study.members(entry) for entry in range(study.candidates[-1].entry + 1)]
        values = count * study.plan.count * study.plan.held_out * max(len(study.data.classes), 1)
        keep = values <= (KEPT_CLASS_OUTPUTS if study.data.classes else KEPT_REGRESSION_OUTPUTS)
        self.jobs = [self._watched(study.job(grid, keep), grid[0]) for grid in self.grids]
        self.accumulators = [ScoreAccumulator(job, count) for job in self.jobs]
        self.fits: list[Fitted | None] = [None] * count
        self.test_outputs: dict[int, Array] = {}
        self.first_split: dict[int, Fitted] = {}
        self.train = np.full(count, np.nan)
        self.test = np.full(count, np.nan)
        self.true_error = np.full(count, np.nan)
        self.published = time.perf_counter()
        self.seconds = 0.0

    def _watched(self, job: Job, first: int) -> Job:
        def show(place: int, fit: Fitted) -> None:
            self.fits[first + place] = fit
            self._offer()

        return job if self.publish is None else replace(job, show=show)

    def validate_and_fit(self, monitor: Monitor) -> Results:
        study = self.study
        self.baseline = baseline_scores(self.jobs[0], monitor)
        weights = np.array([cost.seconds for cost in study.costs()]) + 1e-3
        edges = np.concatenate([[0], np.cumsum(weights) / weights.sum()]).tolist()
        validating = study.plan.count / (study.plan.count + 1)
        for entry, (job, accumulator) in enumerate(zip(self.jobs, self.accumulators, strict=True)):
            part = monitor.part(edges[entry], edges[entry + 1], job.family.title)
            validator, first, started = cross_validator_for(job), self.grids[entry][0], time.perf_counter()
            for scored in validator.split_scores(part.part(0, validating)) if study.plan.count else ():
                accumulator.add(scored)
                self.first_split |= {
                    first + at: f for at, f in enumerate(scored.fits) if isinstance(f, Fitted)
                }
                self._offer()
            self.seconds += time.perf_counter() - started
            final = part.part(validating, 1, f"{job.family.title}, fitting all rows")
            self._finish(entry, validator.refit(final.part(0, 0.8)), final.part(0.8, 1))
        results = self._results(final=True)
        usable = np.isfinite(results.scores.validation) if study.plan.count else list(map(bool, results.fits))
        if not np.any(usable):
            index, reason = next(iter(results.failures.items()))
            raise InputError(f"{results.label(index)}: {reason}", "models")
        return results

    def _finish(self, entry: int, fits: Sequence[Fitted | Failure], monitor: Monitor) -> None:
        job, accumulator, data, grid = (
            self.jobs[entry],
            self.accumulators[entry],
            self.study.data,
            self.grids[entry],
        )
        for place, (index, fit) in enumerate(zip(grid, fits, strict=True)):
            self.fits[index] = fit if isinstance(fit, Fitted) else None
            if isinstance(fit, Failure):
                accumulator.failures.setdefault(place, fit.reason)
        accumulator.cautions |= cautions_of(fits)
        if self.study.plan.count == 0:
            self.train[grid], notes = training_score(job, fits, data, monitor.part(0, 0.5))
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
        working = {index: fit for index, fit in zip(grid, fits, strict=True) if isinstance(fit, Fitted)}
        if data.truth is not None and working:
            self.true_error[list(working)] = true_errors(job, list(working.values()), monitor.quiet())

    def _offer(self) -> None:
        if self.publish is not None and time.perf_counter() - self.published > PUBLISH_EVERY:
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
            failures={
                grid[at]: text for grid, accumulator in grids for at, text in accumulator.failures.items()
            },
            cautions={
                grid[at]: text for grid, accumulator in grids for at, text in accumulator.cautions.items()
            },
            warnings=tuple(dict.fromkeys((*study.warnings, *notes))),
            validation_seconds=self.seconds,
        )


def _no_score(job: Job) -> str:
    if job.score.name == "r2":
        return "R² is undefined on a split whose held-out targets are all equal. Use fewer folds, or MSE."
    return "Its held-out predictions are too large to score. Try a simpler model or a penalty."


def true_errors(job: Job, fits: list[Fitted], monitor: Monitor) -> Array:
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


def outer_plan(study: Study) -> Plan:
    """The outer folds of nested cross-validation; stratified where every class is large enough."""
    experiment, data, folds = study.experiment, study.data, study.experiment.nested or 0
    counts = np.bincount(data.y) if data.classes else np.zeros(1)
    scheme = StratifiedKFold() if data.classes and counts[counts > 0].min() >= folds else KFold()
    return Plan(scheme, folds, study.plan.rows, folds, experiment.seed, shuffle=experiment.shuffle)


def _nested(study: Study, monitor: Monitor) -> Nested:
    """Repeat the whole selection inside each outer fold, and score its winner on rows it never saw."""
    experiment, data, outer = study.experiment, study.data, outer_plan(study)
    folds = outer.count
    inner = replace(experiment, nested=None, criteria=("cv",) if study.plan.count else experiment.criteria)
    tallies, winners = [], []
    for fold, split in enumerate(outer):
        part = monitor.part(fold / folds, (fold + 1) / folds, f"outer fold {fold + 1} of {folds}")
        part.advance(0)
        try:
            found = evaluate(Study.of(inner, data.take(split.train)), monitor.quiet())
        except InputError as error:
            raise InputError(f"Inside nested cross-validation: {error}", "validation") from error
        fit = found.fits[found.selected]
        assert fit is not None
        tallies.append(
            measure(study.job([found.selected]), [fit], data.take(split.validation), monitor.quiet())[0][0]
        )
        winners.append(found.selected)
    scores = study.score.value(np.array(tallies))
    pooled = outer.tiny and not study.score.per_row
    overall = study.score.value(np.sum(tallies, axis=0)) if pooled else scores.mean()
    return Nested(float(overall), scores, tuple(winners))
