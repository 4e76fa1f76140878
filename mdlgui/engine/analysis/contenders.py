"""Who is compared with whom: candidates of the present run and of pinned ones, and the baseline."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import PurePath

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.fitting.accumulator import Scores
from mdlgui.engine.fitting.shared_parameters import parameters_of
from mdlgui.engine.run.candidates import describe
from mdlgui.engine.run.results import Results
from mdlgui.engine.schemes import GivenPlan

LEADERS = 6
_SCALES = {"none": "unscaled", "standard": "standardised", "minmax": "min-max", "pixels": "divided by 255"}
_TRAITS: tuple[Callable[[Results], str], ...] = (
    lambda run: PurePath(run.experiment.data.source).name,
    lambda run: f"target {run.data.target}",
    lambda run: _SCALES[run.experiment.scale or "standard"],
    lambda run: f"{run.data.rows:,} rows",
    lambda run: (
        ", ".join(item.name for item in run.data.inputs)
        if len(run.data.inputs) < 3
        else f"{len(run.data.inputs)} inputs"
    ),
    lambda run: (
        f"{run.experiment.cv}" + (f" × {run.experiment.repeats}" if run.experiment.repeats > 1 else "")
    ),
    lambda run: f"groups: {run.experiment.groups or 'none'}",
    lambda run: f"seed {run.experiment.seed}" if run.experiment.shuffle else "not shuffled",
    lambda run: run.score.title,
)


@dataclass(frozen=True, eq=False)
class Contender:
    """A candidate of a run or, with no `index`, its baseline."""

    run: Results
    index: int | None
    label: str

    @property
    def _scores(self) -> Scores:
        return self.run.baseline if self.index is None else self.run.scores

    @property
    def train(self) -> float:
        return float(self._scores.train[self.index or 0])

    @property
    def validation(self) -> float:
        return float(self._scores.validation[self.index or 0])

    @property
    def standard_error(self) -> float:
        return float(self._scores.standard_error[self.index or 0])

    @property
    def splits(self) -> Array:
        """(splits,) scores, NaN for those still to come. Empty if the run keeps none."""
        found: Array = np.empty(0) if self._scores.splits is None else self._scores.splits[self.index or 0]
        return found

    @property
    def stopped_after(self) -> int:
        """The splits that it had before it lost a race; 0 if it had all."""
        return 0 if self.index is None else self.run.records[self.index].stopped_after

    @property
    def tuned(self) -> bool:
        """It is the winner of a sweep, so its score is optimistic."""
        if self.index is None:
            return False
        entry = self.run.candidates[self.index].entry
        return bool(self.run.sweeps[entry]) and self.run.best_of(entry) == self.index


def gap_between(a: Contender, b: Contender) -> float:
    """A's score minus B's, on the splits that both had."""
    if (a.stopped_after or b.stopped_after) and len(a.splits) == len(b.splits) > 0:
        return float(np.nanmean(a.splits - b.splits))
    return a.validation - b.validation


def same_problem(first: Results, second: Results) -> bool:
    """Their scores measure the same thing, and can stand in one ranking."""
    a, b = first.data, second.data
    same_data = first.experiment.data.source == second.experiment.data.source or np.array_equal(a.y, b.y)
    return same_data and (a.target, a.file_classes, first.score) == (b.target, b.file_classes, second.score)


def same_splits(first: Results, second: Results) -> bool:
    """Every split holds the same rows, with the same targets, in both."""

    def rule(run: Results) -> tuple[object, ...]:
        plan = run.study.plan
        random = plan.sampled or (plan.shuffle and not plan.scheme.exhaustive)
        if isinstance(plan, GivenPlan):
            return (run.experiment.splits,)
        return plan.scheme.name, plan.size, plan.count, plan.sampled, plan.seed if random else None

    a, b = first.data, second.data
    same_rows = np.array_equal(a.source_rows, b.source_rows) and np.array_equal(a.y, b.y)
    same_groups = np.array_equal(first.study.plan.rows.group_of, second.study.plan.rows.group_of)
    return same_rows and same_groups and a.classes == b.classes and rule(first) == rule(second)


def is_pinned(results: Results, pinned: Sequence[Results]) -> bool:
    return any(_same_run(results, run) for run in pinned)


def _same_run(first: Results, second: Results) -> bool:
    """The scores are compared too, since a file can change under the same name."""
    scores = first.scores.validation, second.scores.validation
    return first.experiment == second.experiment and np.array_equal(*scores, equal_nan=True)


def other_pinned(results: Results, pinned: Sequence[Results]) -> dict[int, Results]:
    """The pinned runs by their numbers, without the present run if it is among them."""
    return {number: run for number, run in enumerate(pinned, 1) if not _same_run(results, run)}


def run_tags(results: Results, pinned: Sequence[Results]) -> dict[Results, str]:
    """The present run, then the other pinned ones, each with what tells it apart: 'pin 1: unscaled'."""
    pins = {run: f"pin {number}" for number, run in other_pinned(results, pinned).items()}
    alike = [run for run in pins if same_problem(results, run)]
    tags = {}
    for run, pin in ({results: ""} | pins).items():
        others = [results, *alike] if run is results or run in alike else [results]
        traits = [trait(run) for trait in _TRAITS if any(trait(other) != trait(run) for other in others)]
        tags[run] = ": ".join(filter(None, (pin, ", ".join(traits[:3]))))
    return tags


def full_label(run: Results, index: int) -> str:
    """With the model's name, and the settings that are fixed as well as those that are swept."""
    candidate = run.candidates[index]
    swept = run.sweeps[candidate.entry]
    typed = dict((run.experiment.models or ())[candidate.entry].settings)
    declared = parameters_of(run.family(index))
    fixed = [p for p in declared if p.name in typed or candidate.params[p.name] != p.default]
    return describe(candidate, list(dict.fromkeys([*swept, *fixed])), with_family=True)


def bests(run: Results) -> list[int]:
    """The best candidate of each grid that has one."""
    return [best for entry in range(len(run.sweeps)) if (best := run.best_of(entry)) is not None]


def contenders(run: Results, indices: Sequence[int], tag: str = "") -> list[Contender]:
    alone = len(run.sweeps) == 1 and run.sweeps[0] and not tag  # the model's name would tell nothing
    labels = [run.label(index) if alone else full_label(run, index) for index in indices]
    return [
        Contender(
            run,
            index,
            label
            + (f" #{run.candidates[index].entry + 1}" if labels.count(label) > 1 else "")
            + (", stopped early" if run.records[index].stopped_after else "")
            + (f" [{tag}]" if tag else ""),
        )
        for index, label in zip(indices, labels, strict=True)
    ]


def baseline_of(run: Results) -> Contender:
    return Contender(run, None, f"Baseline ({'commonest class' if run.data.classes else 'the mean'})")


def ranked(field: Sequence[Contender]) -> list[Contender]:
    """Best first, without those that have no score. Ties keep their order."""
    scored = [one for one in field if np.isfinite(one.validation)]
    return sorted(scored, key=lambda one: float(f"{one.run.score.sign * one.validation:.12g}"))


def line_up(results: Results, index: int, pinned: Sequence[Results], many: bool) -> list[Contender]:
    """Ranked: the best of each grid of every comparable run, the candidate `index` and the baseline.

    With `many`, the present run's best few candidates as well.
    """
    field = []
    for run, tag in run_tags(results, pinned).items():
        indices = bests(run) if same_problem(results, run) else []
        if run is results:
            leaders = np.argsort(run.losses("cv"), kind="stable")[: LEADERS * many]
            indices = list(dict.fromkeys([*indices, index, *leaders.tolist()]))
        field += contenders(run, indices, tag)
    return ranked([*field, baseline_of(results)])
