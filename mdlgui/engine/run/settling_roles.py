"""Settling what is predicted from what: the user's choices, with guesses for those left open."""

from dataclasses import replace

from mdlgui.engine.base.errors import InputError
from mdlgui.engine.data.dataset import labels_of
from mdlgui.engine.data.preparing.forms import EVERY_COLUMN, resolved_forms, wordy_texts
from mdlgui.engine.data.preparing.formulas import prepared_table
from mdlgui.engine.data.roles import guess_roles, guess_task
from mdlgui.engine.data.rows.comparisons import target_condition, with_target
from mdlgui.engine.data.rows.grouping import IDENTICAL_ROWS, group_column
from mdlgui.engine.data.screening import screen
from mdlgui.engine.data.table import Table
from mdlgui.engine.experiment import Experiment, Task
from mdlgui.engine.models import family_named
from mdlgui.engine.run.auto import is_auto
from mdlgui.engine.schemes import parse_scheme
from mdlgui.engine.scores import SCORES
from mdlgui.engine.steps import TARGET_STEPS


def resolve_roles(experiment: Experiment, table: Table) -> Experiment:
    """Name the target, the inputs, the split column and the task exactly."""
    condition = target_condition(experiment.target, table)
    named = condition.column if condition else experiment.target
    automatic = any(map(is_auto, experiment.models or ()))
    every_column = experiment.every_column or (automatic and EVERY_COLUMN not in experiment.declined)
    roles = guess_roles(table, None if named is None else table.column(named).name, every_column)
    ignored = {table.column(key).name for key in experiment.ignore}
    groups = group_column(experiment.groups, table)
    if groups is not None:
        ignored.add(groups.name)
    counts = table.column(experiment.counts).name if experiment.counts else None
    if counts is not None:
        ignored.add(counts)
    if roles.target in ignored and experiment.target is None and len(ignored) < len(table.columns):
        rest = tuple(column for column in table.columns if column.name not in ignored)
        roles = guess_roles(
            table, guess_roles(replace(table, columns=rest, target=None, pixels=None)).target, every_column
        )
    if experiment.features is None:
        features = tuple(name for name in roles.inputs if name not in ignored)
        texts = [name for name in wordy_texts(table) if every_column or table.column(name).plain is False]
        unhelpful = (
            screen(table, features, texts) if experiment.screen_inputs and not experiment.as_is else {}
        )
        features = tuple(name for name in features if name not in unhelpful)
    else:
        names = table.by_name()
        features = tuple(
            dict.fromkeys(k if k in names else table.column(k).name for k in experiment.features)
        )
    if roles.target in features:
        raise InputError(
            f"'{roles.target}' is the target, so it cannot be an input too. Choose another target."
        )
    if groups is not None and groups.name == roles.target:
        raise InputError(f"'{roles.target}' is the target, so it cannot make the groups too.", "validation")
    if counts == roles.target:
        raise InputError(f"'{counts}' is the target, so it cannot count the cases too.")
    target = str(condition) if condition else roles.target
    split = roles.split if experiment.split_column is None else experiment.split_column
    if split and (split := table.column(split).name) in ignored.union(features):
        split = ""
    features, columns = tuple(name for name in features if name not in ignored), table.by_name()
    asked_for = every_column or experiment.features is not None
    return replace(
        experiment,
        target=target,
        features=features,
        every_column=every_column,
        forms=resolved_forms(experiment, (columns[name] for name in features), asked_for),
        ignore=(),
        counts=counts,
        split_column=split or "",
        task=experiment.task or _task(experiment, with_target(table, target), target),
        groups=groups.name if groups else (IDENTICAL_ROWS if experiment.groups else None),
        order_by=table.column(experiment.order_by).name if experiment.order_by else None,
    )


def _task(experiment: Experiment, table: Table, target: str) -> Task:
    """A number may stand for a class, so the score, or models that serve one task only, decide it."""
    column, score = table.column(target), SCORES.get((experiment.score or "").lower())
    common = {"regression", "classification"}.intersection(
        *(family_named(grid.family).tasks for grid in experiment.models or () if not is_auto(grid))
    )
    if score is not None and score.task in common:
        common = {score.task}
    guess = guess_task(column)
    if column.coded or len(common) != 1:
        return guess
    if common == {"regression"}:
        return "regression"
    return "classification" if (column.values[~column.missing()] % 1 == 0).all() else guess


def adapt(experiment: Experiment, table: Table) -> Experiment:
    """Return to the guesses those choices that a change of target or task has made impossible."""
    table = prepared_table(table, experiment)
    resolved = resolve_roles(replace(experiment, models=None, score=None), table)
    task = resolved.task
    classes = (
        labels_of(with_target(table, resolved.target).column(resolved.target or ""))[1]
        if experiment.positive
        else ()
    )
    models = tuple(
        grid for grid in experiment.models or () if is_auto(grid) or task in family_named(grid.family).tasks
    )
    for kind in TARGET_STEPS if task == "classification" else ():
        models = tuple(grid.with_setting(kind.parameter.name, "") for grid in models)
    unstratifiable = task == "regression" and experiment.cv and parse_scheme(experiment.cv)[0].stratified
    return replace(
        experiment,
        positive=experiment.positive if task == "classification" and experiment.positive in classes else None,
        models=models or None,
        class_names=experiment.class_names if task == "classification" else (),
        cv=None if unstratifiable else experiment.cv,
        score=experiment.score
        if experiment.score in SCORES and SCORES[experiment.score].task == task
        else None,
    )
