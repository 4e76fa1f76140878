"""A candidate's outputs on the rows that it is judged by: held-out, test or training."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, TypeAlias

import numpy as np

from mdlgui.engine.analysis.held_out import confusion_matrix, held_out
from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.errors import InputError
from mdlgui.engine.base.monitor import SILENT, Monitor
from mdlgui.engine.data.dataset import Dataset
from mdlgui.engine.fitting.cross_validation import shape_of
from mdlgui.engine.fitting.pipeline import Pipeline, outputs_of
from mdlgui.engine.run.results import Results

Part: TypeAlias = Literal["held-out", "test", "training"]

SECONDS_PER_VALUE = 1e-8  # of preparing an input and putting it through an ordinary model
SECONDS_PER_SCORED_SAMPLE = 0.1  # what `Family.scored_training_rows` allows a slow predictor


@dataclass(frozen=True, eq=False)
class JudgedRows:
    """`outputs` is (predictions, classes), for the `rows` of `data`. Repeats hold a row out several times."""

    data: Dataset
    rows: Array
    outputs: Array
    description: str

    @cached_property
    def actual(self) -> Array:
        found: Array = self.data.y[self.rows]
        return found

    @cached_property
    def predicted(self) -> Array:
        found: Array = self.outputs.argmax(axis=1)
        return found

    @cached_property
    def matrix(self) -> Array:
        return confusion_matrix(self.actual, self.predicted, len(self.data.classes))


def parts_of(results: Results) -> list[Part]:
    """The parts that this run has, the default first."""
    parts: list[Part] = ["held-out"] if results.study.plan.count else []
    return [*parts, "training"] if results.data.test is None else [*parts, "test", "training"]


def seconds_to_judge(results: Results, index: int, part: Part) -> float:
    """A forecast for `judged_rows`."""
    job, shape = results.job(index), shape_of(results.data)
    if results.stage == "validating" or (part == "test" and results.records[index].test_outputs is not None):
        return 0.0
    if part == "held-out":
        kept = results.records[index].held_out is not None
        return 0.0 if kept else job.family.cost(shape, job.grid, job.plan.count).seconds
    rows = results.data.test.rows if part == "test" and results.data.test else shape.rows
    seconds = rows * shape.inputs * SECONDS_PER_VALUE
    if (sample := job.family.scored_training_rows(shape)) < shape.rows:
        seconds += rows / sample * SECONDS_PER_SCORED_SAMPLE
    if part == "training" and job.plan.count == 1:
        seconds += job.family.cost(shape, job.grid, 0).seconds
    return seconds


def shown_outputs(results: Results, index: int, outputs: Array) -> Array:
    """Probabilities as they are delivered. Bare scores stay bare, so that their curves are scikit-learn's."""
    return results.probabilities(index, outputs) if results.family(index).probabilistic else outputs


def judged_rows(results: Results, index: int, part: Part, monitor: Monitor = SILENT) -> JudgedRows:
    """Held-out rows are pooled over the splits done so far. Raises InputError if there is nothing yet.

    The training rows are all rows, under the final fit. After a single split they are that split's, under
    its own fit, so that the matrix agrees with the training score.
    """
    found = _with_raw_outputs(results, index, part, monitor)
    return replace(found, outputs=shown_outputs(results, index, found.outputs))


def _with_raw_outputs(results: Results, index: int, part: Part, monitor: Monitor) -> JudgedRows:
    data, plan, fit = results.data, results.study.plan, results.fits[index]
    if index in results.failures and (part == "held-out" or fit is None or plan.count == 1):
        raise InputError(f"{results.label(index)}: {results.failures[index]}")
    if part == "held-out":
        if (pooled := held_out(results, index, monitor)) is None:
            raise InputError(f"Waiting for the held-out predictions of {results.label(index)}…")
        done = int(pooled.splits[-1]) + 1
        so_far = f" ({done:,} of {plan.count:,} splits)" if done < plan.count else ""
        return JudgedRows(data, pooled.rows, pooled.outputs, f"held-out rows{so_far}")
    if results.stage == "validating":
        raise InputError(f"The {part} rows are scored when the run ends.")
    if part == "test":
        if data.test is None:
            raise InputError("That run has no test set.")
        outputs = results.test_outputs_of(index, monitor)
        return JudgedRows(data.test, np.arange(data.test.rows), outputs, "test rows")
    whole = JudgedRows(data, np.arange(data.rows), np.empty(0), "training rows")
    if plan.count != 1:
        return replace(whole, outputs=results.outputs(index, data.x, monitor))
    job, rows = results.job(index), next(iter(plan)).train
    train = data.take(rows)
    (own,) = job.fit(train, monitor.part(0, 0.8), split=0)
    if not isinstance(own, Pipeline):
        raise InputError(own.reason)
    outputs = outputs_of(job.family, own, train.x, len(data.classes), monitor.part(0.8, 1))
    return replace(whole, rows=rows, outputs=outputs)
