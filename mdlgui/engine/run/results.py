"""Results: what a run has found so far. Read-only, and everything a view needs."""

import math
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.monitor import SILENT, Monitor
from mdlgui.engine.base.notes import Note
from mdlgui.engine.base.parameters import Parameter, Value
from mdlgui.engine.base.storable import storable
from mdlgui.engine.checks.check import Check
from mdlgui.engine.criteria import CRITERIA
from mdlgui.engine.criteria.compression import Compression
from mdlgui.engine.criteria.criterion import Assessment, Unavailable
from mdlgui.engine.data.dataset import Dataset
from mdlgui.engine.experiment import Experiment
from mdlgui.engine.fitting.accumulator import Scores
from mdlgui.engine.fitting.cross_validation import Job
from mdlgui.engine.fitting.family import Family
from mdlgui.engine.fitting.pipeline import Pipeline, outputs_of, with_target_step
from mdlgui.engine.models import family_named
from mdlgui.engine.run.auto import follows_auto, needs_logarithm
from mdlgui.engine.run.candidates import Candidate, describe, distinguishing_parameters, swept
from mdlgui.engine.run.choosing import (
    STANDARD_ERRORS,
    finest_of_best,
    lowest,
    within_one_standard_error,
)
from mdlgui.engine.run.records import Records
from mdlgui.engine.run.study import Study
from mdlgui.engine.scores import Score, score_for
from mdlgui.engine.steps import target_step_for

WITHOUT_VALIDATION = (
    "mdl",
    "prequential",
    "evidence",
    "bic",
    "asymptotic",
    "aicc",
    "aic",
    "cp",
    "adjusted-r2",
    "textbook",
)


@storable("nested")
@dataclass(frozen=True, eq=False)
class Nested:
    """Per outer fold: the score of the inner winner, and that winner's index."""

    score: float
    scores: Array
    winners: tuple[int, ...]

    @property
    def standard_error(self) -> float:
        """The outer folds hold out each row once, so it is the usual s / √folds."""
        return float(self.scores.std(ddof=1) / np.sqrt(len(self.scores)))


@storable("luck")
@dataclass(frozen=True, eq=False)
class Luck:
    """What repeating the choice on bootstrap samples of the held-out predictions showed; see `luck.py`.

    `optimism` is by how much the winner's validation score flatters it. The others are shares of the
    samples: those whose pick beat guessing and, per candidate, those that it won and those in which it was
    no worse than the winner. Each sample was drawn from so many `blocks` of rows. `spread` is the standard
    deviation of the winner's score over the samples. `finer_beats_guessing` goes by the finer loss.
    """

    optimism: float
    beats_guessing: float
    wins: Array
    level_with_winner: Array
    blocks: int = 0
    spread: float = math.nan
    finer_beats_guessing: float = 0.0


@storable("results")
@dataclass(frozen=True, eq=False)
class Results:
    """The `records`, each criterion's `assessments` and all (candidates,) arrays follow `candidates`.

    `stage` goes from "validating" through "assessing" (the criteria are still to come) to "done".
    An assessment is no part of a record, since it may depend on the other candidates.
    """

    experiment: Experiment
    data: Dataset
    candidates: tuple[Candidate, ...]
    stage: Literal["validating", "assessing", "done"]
    splits_done: int
    records: Records
    baseline: Scores
    assessments: dict[str, tuple[Assessment | Unavailable, ...]] = field(default_factory=dict)
    nested: Nested | None = None
    warnings: tuple[Note, ...] = ()
    validation_seconds: float = 0.0
    checks: tuple[Check, ...] = ()  # of the data; `analysis/result_checks.py` adds those of the scores
    luck: Luck | None = None
    grids_done: int | None = None  # while validating, the grids that have all their splits and fits
    compression: Compression | None = None  # each kind's best under one prequential code
    unused: dict[str, str] = field(default_factory=dict)  # by column, why it is no input

    @property
    def scores(self) -> Scores:
        return self.records.scores

    @property
    def fits(self) -> tuple[Pipeline | None, ...]:
        return self.records.fits

    @property
    def failures(self) -> dict[int, str]:
        return self.records.failures

    @cached_property
    def study(self) -> Study:
        return Study.of(self.experiment, self.data)

    @property
    def score(self) -> Score:
        return score_for(self.experiment.score, self.data.task)

    @cached_property
    def sweeps(self) -> list[dict[Parameter, tuple[Value, ...]]]:
        """Per grid, the parameters that take several values."""
        return [swept(grid) for grid in self.experiment.models or ()]

    @cached_property
    def kinds(self) -> dict[str, Array]:
        """By name, each kind of model with the (candidates,) mask of its own."""
        families = np.array([candidate.family for candidate in self.candidates])
        return {kind: families == kind for kind in dict.fromkeys(families.tolist())}

    @property
    def seconds(self) -> float:
        """The study's forecast, less what stopping candidates early has saved."""
        stopped, whole = self.records.stopped_after, self.study.plan.count + 1
        shares = np.where(stopped > 0, stopped / whole, 1)
        by_grid = [shares[self.study.members(entry)].mean() for entry in range(len(self.sweeps))]
        seconds = np.array([cost.seconds for cost in self.study.costs])
        return self.study.seconds * float(np.average(by_grid, weights=seconds + 1e-9))

    def job(self, index: int) -> Job:
        """For more work on one candidate, without training again the splits whose fits were kept."""
        return replace(self.study.job([index]), trained=[self.records[index].split_fits])

    def family(self, index: int) -> Family:
        return family_named(self.candidates[index].family)

    def label(self, index: int) -> str:
        """What tells this candidate from the others: 'degree 3', or 'Tree (depth 4)' among several grids."""
        candidate = self.candidates[index]
        shown, enough = self._distinguishing[candidate.entry]
        return describe(candidate, shown, len(self.sweeps) > 1) + (
            f" #{candidate.entry + 1}" if not enough else ""
        )

    def distinguishing(self, index: int) -> list[Parameter]:
        """The parameters that tell this candidate from the others of its kind."""
        return self._distinguishing[self.candidates[index].entry][0]

    @cached_property
    def _distinguishing(self) -> list[tuple[list[Parameter], bool]]:
        return distinguishing_parameters(self.experiment.models or ())

    def outputs(self, index: int, x: Array, monitor: Monitor = SILENT) -> Array:
        """A fitted candidate's (rows,) predictions or (rows, classes) scores. Call it on a worker."""
        fit = self.fits[index]
        assert fit is not None
        return outputs_of(self.family(index), fit, x, len(self.data.classes), monitor)

    def gives_probabilities(self, index: int) -> bool:
        """Bare scores do once held-out rows have calibrated them."""
        calibrated = self.records[index].calibration is not None
        return bool(self.data.classes) and (self.family(index).probabilistic or calibrated)

    def probabilities(self, index: int, outputs: Array) -> Array:
        """(rows, classes), from the `outputs` of a candidate that `gives_probabilities`."""
        calibration = self.records[index].calibration
        return outputs if calibration is None else calibration.probabilities(self.family(index), outputs)

    def modelled(self, index: int) -> Dataset:
        """The rows with the target as this candidate's model sees it. For explaining the model."""
        return with_target_step(self.data, target_step_for(self.candidates[index].params))

    def test_outputs_of(self, index: int, monitor: Monitor = SILENT) -> Array:
        """Its outputs on the test set: kept while they are small, else recomputed."""
        assert self.data.test is not None
        kept = self.records[index].test_outputs
        return self.outputs(index, self.data.test.x, monitor) if kept is None else kept

    def totals(self, criterion: str) -> Array:
        """(candidates,) values of a criterion, NaN where it has none."""
        answers = self.assessments.get(criterion) or [None] * len(self.candidates)
        return np.array([item.total if isinstance(item, Assessment) else np.nan for item in answers])

    def losses(self, name: str | None) -> Array:
        """(candidates,) values of a criterion, or else validation scores, turned so that lower is better."""
        if name in CRITERIA:
            return -self.totals(name) if CRITERIA[name].higher_is_better else self.totals(name)
        return self.score.sign * self.scores.validation

    def best_of(self, entry: int) -> int | None:
        """The best candidate of one grid, by cross-validation. In the winner's grid it is the winner."""
        return self._grid_bests[entry]

    @cached_property
    def _grid_bests(self) -> list[int | None]:
        entries = np.array([candidate.entry for candidate in self.candidates])
        return [self.best_among(entries == entry) for entry in range(len(self.sweeps))]

    def best_among(self, inside: Array) -> int | None:
        """Of the candidates in a (candidates,) mask: the winner, or the best. One that stopped comes last."""
        if "cv" in self.choice and inside[self.choice["cv"]]:
            return self.choice["cv"]
        through = inside & (self.records.stopped_after == 0)
        best = (self._best(np.where(among, self.scores.validation, np.nan)) for among in (through, inside))
        return next((index for found in best for index in found), None)

    @cached_property
    def automatic(self) -> bool:
        """Whether `auto` planned the run, and its rules for probabilities hold."""
        return follows_auto(self.experiment)

    @property
    def on_log_scale(self) -> bool:
        """Whether auto found the target skewed, and so also judges it by its logarithm."""
        return self.automatic and needs_logarithm(self.experiment.auto_plan)

    @property
    def score_rounding(self) -> float:
        """Exact fits differ only by rounding, which is tiny beside the baseline's error."""
        share = {"mse": 1e-22, "rmse": 1e-11, "mae": 1e-11}.get(self.score.name, 0.0)
        return share * float(self.baseline.train[0])

    def _best(self, validation: Array, margin: float = 0.0) -> list[int]:
        """The pick, and then any that nothing separates from it."""
        losses, finer = self.score.sign * validation, self.records.finer_losses
        if not (self.weighs_finer_losses and np.isfinite(finer).any()):
            finer, margin = np.zeros(len(losses)), 0.0
        return finest_of_best(losses, finer, self.candidates, max(margin, self.score_rounding))

    @property
    def weighs_finer_losses(self) -> bool:
        return self.automatic or self.experiment.ties_by_bits

    @cached_property
    def best_score(self) -> int | None:
        """The candidate with the best validation score. Under auto it need not be the winner."""
        return next(iter(self._best(self.finished_scores)), None)

    @cached_property
    def margin(self) -> float:
        """How far behind the best score a candidate may be, and still win by its finer loss."""
        best = self.best_score
        if best is None or not self.automatic or self.score.name not in STANDARD_ERRORS:
            return 0.0
        if math.isnan(self.records[best].finer_loss):
            return 0.0
        share, error = self.records[best].validation, self.records[best].standard_error
        if math.isnan(error):  # a single split: that of a share of its rows
            error = math.sqrt(share * (1 - share) / self.study.plan.held_out) if self.data.classes else 0.0
        return STANDARD_ERRORS[self.score.name] * error

    @property
    def finished_scores(self) -> Array:
        """A score from the first few splits cannot stand against one from all of them."""
        finished = self.records.stopped_after == 0
        if self.grids_done:
            finished &= np.array([candidate.entry < self.grids_done for candidate in self.candidates])
        return np.where(finished, self.scores.validation, np.nan)

    @cached_property
    def _winners(self) -> list[int]:
        return self._best(self.finished_scores, self.margin)

    @property
    def tied_with_winner(self) -> list[int]:
        """The candidates that cross-validation cannot separate from its pick, even by a finer loss."""
        return self.others(self._winners[1:], self.selected)

    def others(self, indices: list[int], index: int) -> list[int]:
        """Without those that differ from this candidate only in settings that have no effect."""
        return sorted(at for at in indices if self.label(at) != self.label(index))

    @cached_property
    def choice(self) -> dict[str, int]:
        """The index that each criterion picks: 'cv', 'one_se', and the names in the registry."""
        picks = {"cv": (best := next(iter(self._winners), None))}
        if best is not None:
            losses = self.score.sign * self.finished_scores
            picks["one_se"] = within_one_standard_error(
                losses, self.scores.standard_error, self.candidates, best
            )
        for name in self.assessments:
            picks[name] = lowest(self.losses(name), self.candidates, 1e-6 * CRITERIA[name].resolution)
        return {name: index for name, index in picks.items() if index is not None}

    @property
    def chosen_by(self) -> str | None:
        """The criterion behind `selected`, if any could choose. One that scored a single rival cannot."""
        if "cv" in self.choice:
            return "cv"
        needed = min(sum(fit is not None for fit in self.fits), 2)
        picking = (name for name in WITHOUT_VALIDATION if name in self.choice)
        return next((name for name in picking if np.isfinite(self.totals(name)).sum() >= needed), None)

    @property
    def selected(self) -> int:
        """The winner; if no criterion could choose, the simplest candidate that has a fit."""
        if self.chosen_by is not None:
            return self.choice[self.chosen_by]
        ranks = [(self.fits[at] is None, c.entry, c.complexity) for at, c in enumerate(self.candidates)]
        return ranks.index(min(ranks))
