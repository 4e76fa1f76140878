"""A Study: an Experiment with every guess filled in and checked, ready to be evaluated."""

from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from itertools import groupby

from mdlgui.engine.base.errors import InputError
from mdlgui.engine.base.free_memory import free_memory
from mdlgui.engine.base.notes import Mend, Note
from mdlgui.engine.checks import check_and_mend
from mdlgui.engine.checks.check import Check, DataToCheck
from mdlgui.engine.criteria import CRITERIA
from mdlgui.engine.data.assembly import assemble
from mdlgui.engine.data.class_names import with_class_names
from mdlgui.engine.data.dataset import Dataset
from mdlgui.engine.data.overview import column_roles
from mdlgui.engine.data.positive import positive_class
from mdlgui.engine.data.preparing.formulas import prepared_table
from mdlgui.engine.data.table import Table
from mdlgui.engine.experiment import Experiment
from mdlgui.engine.fitting.cross_validation import Job, shape_of
from mdlgui.engine.fitting.family import Cost
from mdlgui.engine.fitting.reduction import check_reductions
from mdlgui.engine.models import FAMILIES, family_named
from mdlgui.engine.run.auto import is_auto, left_out_note, with_auto_planned
from mdlgui.engine.run.candidates import Candidate, list_candidates
from mdlgui.engine.run.defaults import default_models, scheme_for
from mdlgui.engine.run.settling_roles import resolve_roles
from mdlgui.engine.schemes import MAX_SEED, Plan, is_fold_count, parse_scheme, plan_splits
from mdlgui.engine.scores import Score, score_for
from mdlgui.engine.steps import target_step_for

OFFERED_ROWS = 5_000  # in place of more than a model can take
MAX_LAYERS = 100  # hidden ones, in a network


@dataclass(frozen=True, eq=False)
class Study:
    experiment: Experiment
    data: Dataset
    candidates: tuple[Candidate, ...]
    plan: Plan
    score: Score
    warnings: tuple[Note, ...] = ()
    checks: tuple[Check, ...] = ()
    unused: dict[str, str] = field(default_factory=dict)  # by column, why it is no input

    @staticmethod
    def of(experiment: Experiment, data: Dataset, warnings: tuple[Note, ...] = ()) -> "Study":
        """For an Experiment that has no guess left to make."""
        assert experiment.models
        candidates, notes = _for_size(list_candidates(experiment.models), data)
        plan = plan_splits(experiment, data.to_split())
        warnings = tuple(
            dict.fromkeys((*warnings, *(Note("method", None, text) for text in (*notes, *plan.warnings))))
        )
        return Study(experiment, data, candidates, plan, score_for(experiment.score, data.task), warnings)

    def members(self, entry: int) -> list[int]:
        """The indices of one grid's candidates, which are consecutive."""
        return [index for index, candidate in enumerate(self.candidates) if candidate.entry == entry]

    def job(self, indices: list[int], keep_outputs: bool = False) -> Job:
        """The work for some candidates of one grid."""
        return Job(
            family_named(self.candidates[indices[0]].family),
            [self.candidates[index].params for index in indices],
            self.data,
            self.plan,
            self.score,
            self.experiment.scale or "standard",
            self.experiment.seed,
            keep_outputs,
        )

    @cached_property
    def costs(self) -> list[Cost]:
        """One forecast per grid, without nested cross-validation."""
        jobs = [self.job(self.members(entry)) for entry in range(self.candidates[-1].entry + 1)]
        return [job.cost() for job in jobs]

    @property
    def seconds(self) -> float:
        return sum(cost.seconds for cost in self.costs) * (1 + (self.experiment.nested or 0))

    @property
    def plain_fits(self) -> int:
        """What a loop over candidates and splits would train, with the winner's final fit."""
        if self.plan.count == 0:
            return len(self.candidates)
        return (len(self.candidates) * self.plan.count + 1) * (1 + (self.experiment.nested or 0))


def prepare(experiment: Experiment, table: Table, test: Table | None = None) -> Study:
    """Fill in the guesses, mend what the user has left open, and refuse whatever cannot be run."""
    table = prepared_table(table, experiment)
    examined = examine(experiment, table, test)
    return checked(plan_study(*with_models(examined, table)), examined, table)


@dataclass(frozen=True, eq=False)
class Examined:
    """An Experiment with its roles resolved and its mends made, with its rows and what was found in them."""

    resolved: Experiment
    data: Dataset
    warnings: tuple[Note, ...]
    checks: tuple[Check, ...]


def examine(chosen: Experiment, table: Table, test: Table | None = None) -> Examined:
    """Every way of running or describing a table comes through here, so that all mend alike.

    The `table` has been through `prepared_table`.
    """

    @lru_cache(maxsize=1)
    def with_gaps(experiment: Experiment) -> tuple[Experiment, Dataset, tuple[Note, ...]]:
        resolved = resolve_roles(experiment, table)
        if experiment.task != chosen.task and _needs_classes(chosen):
            raise InputError("The models or the scheme need classes.")  # so the task is not mended
        return _gather_rows(replace(resolved, missing=resolved.missing or "impute"), table, test)

    def look(experiment: Experiment) -> DataToCheck:
        resolved, data, _ = with_gaps(experiment)
        scheme = scheme_for(resolved.cv, data, bool(resolved.order_by))
        return DataToCheck(chosen, replace(resolved, cv=scheme), table, data)

    mended, checks = check_and_mend(chosen, look)
    resolved, data, warnings = with_gaps(mended)
    resolved = replace(resolved, missing=mended.missing)
    if mended.missing is None and any(note.kind == "gaps" for note in warnings):
        resolved, data, warnings = _gather_rows(resolved, table, test)
    return Examined(resolved, data, warnings, checks)


def _needs_classes(chosen: Experiment) -> bool:
    stratified = chosen.cv and not is_fold_count(chosen.cv) and parse_scheme(chosen.cv)[0].stratified
    named = [family_named(grid.family) for grid in chosen.models or () if not is_auto(grid)]
    return bool(stratified) or any("regression" not in family.tasks for family in named)


def checked(study: Study, examined: Examined, table: Table) -> Study:
    return replace(study, checks=examined.checks, unused=unused_columns(examined, table))


def unused_columns(examined: Examined, table: Table) -> dict[str, str]:
    """By column, why it is neither the target nor an input."""
    resolved = examined.resolved
    if len(resolved.features or ()) + (resolved.target in table.by_name()) == len(table.columns):
        return {}
    reasons = {c.column: "gives the target away" for c in examined.checks if c.mended and c.kind == "leak"}
    return {
        name: reason or reasons.get(name, "is left out of the inputs")
        for name, (role, reason) in column_roles(resolved, table).items()
        if role not in ("target", "input")
    }


def _gather_rows(
    experiment: Experiment, table: Table, test: Table | None
) -> tuple[Experiment, Dataset, tuple[Note, ...]]:
    """Assemble the rows for resolved roles."""
    if not experiment.features:
        # With one column there is nothing to choose, and the reader's doubts are the likely cause.
        doubts = table.warnings if len(table.columns) == 1 else ()
        way_out = (
            " ".join(note.message for note in doubts) if len(table.columns) == 1 else "Choose at least one."
        )
        raise InputError(
            f"There is no input to predict '{experiment.target}' from. "
            f"{way_out or 'Add a column of inputs.'}",
            option=doubts[-1].option if doubts else "",
        )
    if not 0 <= experiment.seed <= MAX_SEED:
        raise InputError(f"The seed must be a whole number from 0 to {MAX_SEED}.", "validation")
    from_same_table = bool(experiment.test_share or experiment.test_rows)
    if test is None and not from_same_table:
        test = table.test
    if test is not None or from_same_table:
        experiment = replace(experiment, split_column="")
    data, warnings = assemble(experiment, table, test)
    data = with_class_names(data, experiment.class_names)
    if experiment.positive is not None:
        experiment = replace(
            experiment, positive=data.file_classes[positive_class(data, experiment.positive)]
        )
    from_test = [note.of_test_set() for note in (test.warnings if test else ())]
    return experiment, data, (*table.warnings, *from_test, *warnings)


def with_models(examined: Examined, table: Table) -> tuple[Experiment, Dataset, tuple[Note, ...]]:
    """Fill in the guesses that depend on the rows."""
    experiment, data = examined.resolved, examined.data
    experiment = replace(
        experiment,
        models=experiment.models or default_models(data),
        scale=experiment.scale or ("pixels" if table.pixels is not None else "standard"),
        score=score_for(experiment.score, data.task).name,
    )
    experiment = with_auto_planned(experiment, data)
    scheme = scheme_for(experiment.cv, data, bool(experiment.order_by), experiment.folds_by_rarest)
    experiment = replace(experiment, cv=scheme)
    return experiment, data, (*examined.warnings, *left_out_note(experiment))


def plan_study(experiment: Experiment, data: Dataset, warnings: tuple[Note, ...]) -> Study:
    study = Study.of(experiment, data, warnings)
    for grid in experiment.models or ():
        family = family_named(grid.family)
        if data.task not in family.tasks:
            others = ", ".join(name for name, other in FAMILIES.items() if data.task in other.tasks)
            raise InputError(
                f"Predicting '{data.target}' is {data.task}, and {family.name} is not a model for that. "
                f"Change the task, or choose from {others}.",
                "models",
            )
        if study.score.needs_probabilities and not family.probabilistic:
            raise InputError(
                f"{family.title} gives no probabilities, so it has no {study.score.title}. "
                "Choose another score.",
                "validation",
            )
    if unknown := set(experiment.criteria or ()) - {"cv", *CRITERIA}:
        raise InputError(
            f"'{min(unknown)}' is not a criterion. Choose from cv, {', '.join(CRITERIA)}.", "validation"
        )
    if experiment.prior is not None and not all(1e-100 <= value <= 1e100 for value in experiment.prior):
        raise InputError("The prior's α and β must both be above 0: between 1e-100 and 1e100.", "validation")
    if not 0 < experiment.bits_per_weight <= 1e100:
        raise InputError("The bits per weight must be above 0, and at most 1e100.", "validation")
    if experiment.nested is not None and not 2 <= experiment.nested <= len(study.plan.rows.group_sizes):
        most = len(study.plan.rows.group_sizes)
        raise InputError(f"Nested cross-validation needs 2 to {most:,} outer folds.", "validation")
    for entry in range(len(experiment.models or ())):
        candidates = study.job(study.members(entry)).grid
        check_reductions(candidates, data, data.rows - study.plan.held_out)
        for step in {target_step_for(params) for params in candidates}:
            if step is not None and data.classes:
                raise InputError(f"'{data.target}' has classes, and {step.title} needs a number.", "models")
            if step is not None:
                step.check(data)
    _check_rows(study)
    _check_layers(study)
    _check_memory(study)
    return study


def _for_size(candidates: tuple[Candidate, ...], data: Dataset) -> tuple[tuple[Candidate, ...], list[str]]:
    """The candidates with the choices made that their families leave to the table's size, and the notes."""
    found, notes = [], []
    for _, members in groupby(candidates, lambda candidate: candidate.entry):
        listed = list(members)
        grid, note = family_named(listed[0].family).for_size(shape_of(data), [c.params for c in listed])
        if note:
            listed = [replace(c, params=params) for c, params in zip(listed, grid, strict=True)]
            notes.append(note)
        found += listed
    return tuple(found), notes


def _check_rows(study: Study) -> None:
    for family in (family_named(grid.family) for grid in study.experiment.models or ()):
        if family.most_rows is not None and study.data.rows > family.most_rows:
            raise InputError(
                f"{family.title} takes at most {family.most_rows:,} rows, because its time grows at least "
                f"as their square, and there are {study.data.rows:,}. Use another model, or a subsample "
                f"of {OFFERED_ROWS:,} rows.",
                "models",
                Mend(f"Use {OFFERED_ROWS:,} random rows", {"subsample": OFFERED_ROWS}),
                option=f"--subsample {OFFERED_ROWS}",
            )


def _check_layers(study: Study) -> None:
    layers = max(len(str(candidate.params.get("hidden")).split("x")) for candidate in study.candidates)
    if layers > MAX_LAYERS:
        raise InputError(
            f"This network has {layers:,} hidden layers, and the limit is {MAX_LAYERS}. Use fewer.", "models"
        )


def _check_memory(study: Study) -> None:
    needed = max(cost.peak_bytes for cost in study.costs)
    if needed < 1e8 or needed <= (free := free_memory()):
        return
    rows = int(float(f"{study.data.rows * free / needed / 2:.1g}"))
    message = f"This run needs about {needed / 1e9:,.1f} GB of memory and {free / 1e9:,.1f} GB is free."
    smaller = replace(shape_of(study.data), rows=max(rows, 2))
    jobs = [study.job(study.members(entry)) for entry in range(study.candidates[-1].entry + 1)]
    if rows < 20 or any(
        job.family.cost(smaller, job.grid, study.plan.count).peak_bytes > free for job in jobs
    ):
        raise InputError(f"{message} Use fewer inputs or a smaller model.", "models")
    raise InputError(
        f"{message} Use a smaller model, or a subsample of {rows:,} rows.",
        "models",
        Mend(f"Use {rows:,} random rows", {"subsample": rows}),
        option=f"--subsample {rows}",
    )
