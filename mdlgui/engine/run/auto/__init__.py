"""`auto`: every suitable kind of model, each with a grid that suits the data, on the same splits.

The plan shares out a budget of forecast seconds. Each kind first gets its leanest grid, or is left out if
even that is too slow. What remains buys fuller grids, a tier at a time. Forecasts come from the data's
shape and never from a clock, so the same data gets the same plan on every machine.
"""

import math
from collections.abc import Callable
from dataclasses import astuple, replace

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.errors import InputError
from mdlgui.engine.base.formatting import duration
from mdlgui.engine.base.notes import Note
from mdlgui.engine.base.parameters import Parameter
from mdlgui.engine.data.dataset import Dataset
from mdlgui.engine.experiment import AutoPlan, Experiment, ModelGrid
from mdlgui.engine.fitting.cross_validation import shape_of
from mdlgui.engine.fitting.family import Shape
from mdlgui.engine.models import FAMILIES
from mdlgui.engine.models.networks.strokes import suits_strokes
from mdlgui.engine.run.auto.grids import (
    LADDERS,
    LARGE_ROWS,
    LIKELY_WINNERS,
    QUICK_TIERS,
    DataSummary,
    Ladder,
    ladder_of,
)
from mdlgui.engine.run.candidates import list_candidates
from mdlgui.engine.run.choosing import PLAINEST_FIRST
from mdlgui.engine.run.defaults import default_scheme, scheme_for
from mdlgui.engine.schemes import plan_splits
from mdlgui.engine.scores import score_for
from mdlgui.engine.steps.preparation import learn_preparation

AUTO = "auto"
EFFORT = Parameter(
    "effort",
    "effort",
    "quick takes seconds on a small table. thorough takes several times as long, for fuller grids and, on "
    "large tables, more kinds of model.",
    "quick",
    "choice",
    choices=("quick", "thorough"),
)
BUDGETS = {"quick": 4.5, "thorough": 36.0}  # seconds of one core, for up to 1,000 rows of 20 inputs
MOST_GROWTH = 20  # a larger table gets a larger budget, up to this multiple
SMALL_SHARE = 0.04  # of the budget
WINNERS_WORTH = 4  # a kind that often wins is worth so many times another's seconds
OUTSIDERS_SHARE = 1 / 6  # of the budget: the most that any other kind gets on a large table, under `quick`
MOST_BYTES = 3e9
INSTANT = 0.4  # seconds; kinds as quick as this run first, plainest first
SAMPLED_VALUES = 200_000
REVISION = 2  # a stored plan of an earlier one keeps the rules that it was made under
SKEWED = 1.0  # the skewness from which a log target is tried


def is_auto(grid: ModelGrid) -> bool:
    return grid.family.lower() == AUTO


def effort_of(grid: ModelGrid) -> str:
    settings = {name.lower(): text for name, text in grid.settings}
    if unknown := settings.keys() - {EFFORT.name}:
        raise InputError(f"auto has no parameter '{min(unknown)}'. It has: effort.", "models")
    effort, *others = EFFORT.parse(settings.get(EFFORT.name, "quick"))
    if others:
        raise InputError("Give auto one effort: quick or thorough.", "models")
    return str(effort)


def with_auto_planned(experiment: Experiment, data: Dataset) -> Experiment:
    """With ordinary grids in place of `auto`, and a scheme that suits them. Its scale must be settled."""
    grids = experiment.models or ()
    asked = [grid for grid in grids if is_auto(grid)]
    if not asked:
        return experiment
    if len(asked) > 1:
        raise InputError("auto is given twice. Once is enough.", "models")
    effort, summary = effort_of(asked[0]), _summary(experiment, data)
    score = score_for(experiment.score, data.task)
    groups = len(data.to_split().group_sizes) if data.groups is not None else 0
    sizes = astuple(summary.shape)[:5]
    about_data = (*sizes, summary.input_variance, summary.target_spread, groups)
    about_run = (experiment.cv, experiment.repeats, experiment.order_by, score.needs_probabilities)
    name = " ".join(map(str, (effort, *about_data, *about_run)))
    plan = experiment.auto_plan
    if plan is None or plan.problem != name or needs_logarithm(plan) > bool(summary.log_spread):
        plan = _plan(name, effort, summary, experiment, data)
    own = tuple(grid for grid in grids if not is_auto(grid))
    return replace(experiment, models=(*plan.grids, *own), cv=plan.cv, auto_plan=plan)


def plan_behind(resolved: Experiment) -> AutoPlan | None:
    """The plan, if a resolved Experiment's models still begin with its grids."""
    plan = resolved.auto_plan
    return plan if plan and (resolved.models or ())[: len(plan.grids)] == plan.grids else None


def follows_auto(resolved: Experiment) -> bool:
    """Whether today's `auto` planned these models, or would have gone on to more had it not been stopped."""
    plan, grids = resolved.auto_plan, resolved.models or ()
    if plan is None or plan.revision < REVISION:
        return False
    return all(own == planned for own, planned in zip(grids, plan.grids, strict=False))


def planned_grids(resolved: Experiment) -> tuple[ModelGrid, ...]:
    """The first of its models, which today's `auto` chose. The user named any others."""
    plan = resolved.auto_plan
    return (resolved.models or ())[: len(plan.grids)] if plan and follows_auto(resolved) else ()


def left_out_note(resolved: Experiment) -> tuple[Note, ...]:
    plan = plan_behind(resolved)
    return (
        (Note("method", None, f"Not tried: {'; '.join(plan.left_out)}."),) if plan and plan.left_out else ()
    )


def _summary(experiment: Experiment, data: Dataset) -> DataSummary:
    shape = shape_of(data)
    sample = data.take(np.arange(0, data.rows, max(1, data.rows // max(SAMPLED_VALUES // shape.inputs, 50))))
    prepared = learn_preparation(sample, experiment.scale or "standard")[1].expanded()
    numbers = sum(not (item.levels or item.form) for item in data.inputs)
    one_curve = len(data.inputs) == numbers == 1
    with np.errstate(over="ignore", invalid="ignore"):
        return DataSummary(
            shape=shape,
            numbers=numbers,
            input_variance=_rounded(float(prepared.var(axis=0, dtype=float).sum()), 1e-6, 1e12),
            target_spread=1.0 if data.classes else _rounded(float(data.y.std()), 1e-11, 1e10),
            curve_points=len(np.unique(prepared)) if one_curve else 0,
            pictures=data.image_shape is not None,
            strokes=suits_strokes(prepared, data.image_shape),
            texts=any(item.form == "text" for item in data.inputs),
            log_spread=_log_spread(data),
            equal_rows=_has_equal_rows(sample.x),
        )


def _log_spread(data: Dataset) -> float:
    """The standard deviation of ln y, if the target is positive and skewed, and its logarithm less so."""

    def skewness(values: Array) -> float:
        return float((((values - values.mean()) / values.std()) ** 3).mean())

    if data.classes or data.y.min() <= 0 or data.y.min() == data.y.max():
        return 0.0
    logarithms = np.log(data.y)
    helps = skewness(data.y / data.y.max()) > max(SKEWED, abs(skewness(logarithms)))
    return _rounded(float(logarithms.std()), 1e-11, 1e10) if helps else 0.0


def needs_logarithm(plan: AutoPlan | None) -> bool:
    return plan is not None and any("log_target" in dict(grid.settings) for grid in plan.grids)


def _has_equal_rows(x: Array) -> bool:
    """Or inputs with so few values that many rows are equally far from a given one."""
    if x.dtype == np.uint8:
        return False
    x = np.nan_to_num(x)
    most_values = int((np.diff(np.sort(x, axis=0), axis=0) != 0).sum(axis=0).max()) + 1
    return most_values <= 20 or len(np.unique(x, axis=0)) < 0.9 * len(x)


def _rounded(spread: float, lowest: float, highest: float) -> float:
    """To two digits, within the range that the parameters made from it accept."""
    return float(f"{min(max(spread, lowest), highest):.2g}") if spread > 0 else 1.0


def _scheme(effort: str, data: Dataset) -> str:
    """Few rows need many folds for a steady score. Many rows do not, and the time is better spent."""
    rows = data.rows if effort == "quick" else data.rows / 8
    if rows > 200_000:
        return "holdout:0.2"
    return default_scheme(data, folds=10 if rows <= 400 else 5 if rows <= LARGE_ROWS else 3)


def _plan(name: str, effort: str, summary: DataSummary, experiment: Experiment, data: Dataset) -> AutoPlan:
    shape, score = summary.shape, score_for(experiment.score, data.task)
    cv = scheme_for(experiment.cv, data, bool(experiment.order_by))
    if not (experiment.cv or experiment.order_by):
        cv = _scheme(effort, data)
    splits = plan_splits(replace(experiment, cv=cv), data.to_split())
    summary = replace(summary, fewest_rows=splits.trained)
    hurried = effort == "quick" and shape.rows > LARGE_ROWS
    ladders, left_out = {}, []
    for kind in LADDERS:
        family = FAMILIES[kind]
        if data.task in family.tasks and (ladder := ladder_of(kind, summary)):
            if score.needs_probabilities and not family.probabilistic:
                left_out.append(f"{family.title} (no probabilities of its own, so no {score.title})")
            elif hurried and kind in QUICK_TIERS:
                ladders[kind] = ladder[QUICK_TIERS[kind]]
            else:
                ladders[kind] = ladder
    if summary.pictures and "network" in ladders:  # on pictures it is the one to beat
        ladders = {"network": ladders.pop("network")} | ladders

    def seconds(grids: list[ModelGrid]) -> float:
        return sum(_seconds(grid, shape, splits.count) for grid in grids)

    size = shape.rows / 1000 * math.sqrt(max(shape.inputs / 20, 1))
    size *= 2 if summary.texts else 1  # or the words would crowd out boosting, which often wins on them
    budget = BUDGETS[effort] * min(max(size, 1), MOST_GROWTH)
    chosen = _shared_out(ladders, seconds, budget, OUTSIDERS_SHARE if hurried else 1)
    for kind in (kind for kind in ladders if kind not in chosen):
        needed = seconds(ladders[kind][0])
        why = f"it would add about {duration(needed)}" if math.isfinite(needed) else "too much data for it"
        left_out.append(f"{FAMILIES[kind].title} ({why})")
    order = sorted(chosen, key=lambda kind: (max(seconds(chosen[kind]), INSTANT), PLAINEST_FIRST.index(kind)))
    return AutoPlan(
        name, tuple(grid for kind in order for grid in chosen[kind]), cv, tuple(left_out), REVISION
    )


def _seconds(grid: ModelGrid, shape: Shape, splits: int) -> float:
    """Infinite for a grid that cannot run on so much data."""
    family = FAMILIES[grid.family]
    cost = family.cost(shape, [candidate.params for candidate in list_candidates((grid,))], splits)
    most_bytes = max(MOST_BYTES, 48 * shape.rows * shape.inputs)  # a few copies of the data are always needed
    too_large = shape.rows > (family.most_rows or math.inf) or cost.peak_bytes > most_bytes
    return math.inf if too_large else cost.seconds


def _shared_out(
    ladders: dict[str, Ladder],
    seconds: Callable[[list[ModelGrid]], float],
    budget: float,
    outsiders_share: float,
) -> dict[str, list[ModelGrid]]:
    """Per kind that is tried, its grids.

    The first kind is tried whatever it costs. The others come in by their cost, so that one slow kind cannot
    crowd out several quick ones. A small cost is accepted even when the budget is spent.
    """
    costs = {kind: [seconds(tier) for tier in ladder] for kind, ladder in ladders.items()}
    first, *others = [kind for kind in ladders if math.isfinite(costs[kind][0])] or list(ladders)[:1]
    others.sort(key=lambda kind: costs[kind][0] / (WINNERS_WORTH if kind in LIKELY_WINNERS else 1))
    tiers, spent = {first: 0}, costs[first][0]

    def affordable(cost: float) -> bool:
        return cost <= max(budget - spent, SMALL_SHARE * budget)

    for kind in others:
        if affordable(costs[kind][0]) and (
            kind in LIKELY_WINNERS or costs[kind][0] <= outsiders_share * budget
        ):
            tiers[kind] = 0
            spent += costs[kind][0]
    for tier in range(1, max(map(len, ladders.values()))):
        climbing = [kind for kind in tiers if tiers[kind] == tier - 1 and tier < len(costs[kind])]
        for extra, kind in sorted((costs[kind][tier] - costs[kind][tier - 1], kind) for kind in climbing):
            if affordable(extra):
                tiers[kind] = tier
                spent += extra
    return {kind: ladders[kind][tier] for kind, tier in tiers.items()}
