"""The Python interface: `mdlgui.select`, which turns its arguments into an Experiment and runs it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from numbers import Real
from typing import Any, Literal, Protocol

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.errors import InputError
from mdlgui.engine.base.option import NAMES, WHOLE, several
from mdlgui.engine.data.preparing.formulas import prepared_table, tied_to_target
from mdlgui.engine.data.rows.comparisons import target_condition, with_target
from mdlgui.engine.data.rows.grouping import group_column
from mdlgui.engine.data.table import Table
from mdlgui.engine.experiment import OPTIONS, DataRef, Experiment, ListedSplits, ModelGrid, Scale, Task
from mdlgui.engine.run.evaluate import evaluate
from mdlgui.engine.run.study import prepare
from mdlgui.engine.schemes import MAX_SPLITS
from mdlgui.engine.schemes.given import Given, listed_splits
from mdlgui.files.memory import array_of, has_names, table_of, with_side_column, with_strings_read
from mdlgui.files.project import Project
from mdlgui.files.starting_models import models_for_new
from mdlgui.selection import Selection, TrainingColumns

Grid = Mapping[str, Any] | None
COPIED_CELLS = 10_000_000
WORKED_OUT = ("target", "features", "ignore", "groups", "order_by", "cv")  # these options depend on X


class Splitter(Protocol):
    """What scikit-learn's KFold, TimeSeriesSplit and the rest have in common."""

    def split(self, X: Any, y: Any, groups: Any, /) -> Iterable[tuple[Any, Any]]: ...


def select(
    X: Any,
    y: Any = None,
    *,
    target: str | None = None,
    models: Mapping[str, Grid] | Sequence[str | tuple[str, Grid]] | str | None = None,
    effort: Literal["quick", "thorough"] | None = None,
    cv: str | int | Splitter | Iterable[tuple[Any, Any]] | None = None,
    task: Task | None = None,
    features: Sequence[str | int] | str | None = None,
    ignore: Sequence[str | int] | str = (),
    columns: Mapping[str, str] | None = None,
    where: str | None = None,
    levels: Mapping[str, Sequence[Any]] | None = None,
    seed: int = 0,
    repeats: int = 1,
    shuffle: bool = True,
    scale: Scale | None = None,
    missing: Literal["drop", "impute"] | None = None,
    score: str | None = None,
    criteria: Sequence[str] | str | None = None,
    prior: tuple[float, float] | None = None,
    test: Any = None,
    test_share: float = 0.0,
    test_rows: str | None = None,
    groups: Any = None,
    order_by: Any = None,
    positive: Any = None,
    class_names: Sequence[str] | Mapping[Any, str] | str = (),
    missing_codes: Mapping[str, float] | None = None,
    mark_gaps: Sequence[str] | str = (),
    counts: str | None = None,
    without_rows: Sequence[int] | int = (),
    declined: Sequence[str] | str = (),
    as_is: bool = False,
    finish: Sequence[str] | str = (),
    nested: int | None = None,
    sample_splits: int | None = None,
    subsample: int | None = None,
    bits_per_weight: float = 8.0,
    textbook_form: Literal["count", "l1", "l2"] = "count",
    textbook_ridge: bool = False,
    asymptotic_prior: bool = False,
) -> Selection:
    """Score candidate models for predicting `y` from `X`, and choose one.

    Every candidate is cross-validated, and scored by description length, the evidence, AIC and BIC where
    those apply. Imputing and scaling are learned inside each split. An argument left at None is guessed
    from the data. Bad input raises InputError, a ValueError.

        found = mdlgui.select(X, y, models={"knn": {"k": range(1, 16)}, "naive-bayes": None}, cv=5)
        print(found.best_model, found.best_params, found.best_score)

    Parameters
    ----------
    X
        A data frame, a dict of columns, an array, a sparse matrix or a list of rows. Strings are read as a
        file's cells are, and None or NaN is a gap. An array's columns are called x1, x2 and so on.
    y
        One number or class for each row.
    target
        In place of `y`: a column of X, or a comparison such as "Sales>8", whose classes are "no" and "yes".
        That column is then no input.
    models
        "auto" tries every suitable kind. Or a dict from a model's name to its parameters' values, each a
        number, an iterable, or text such as "1..10" and "1e-3..10:9". A list of names and of
        (name, parameters) pairs may name a model twice. The default is "auto".
    effort
        How far "auto" searches: "quick" or "thorough".
    cv
        A number of folds, or a scheme: "kfold:10", "stratified:10", "holdout:0.3", "stratified-holdout:0.3",
        "loo", "leave-out:2", "complete:3", "forward:5", "bootstrap:200" or "none". Or a scikit-learn
        splitter, or a list of (training rows, validation rows) that count from 0. These split the whole of X,
        and rows that the run does not use drop out.
    task
        "regression" or "classification".
    features, ignore
        The columns that are inputs, and those that are not: names, or numbers from 1. By default all are,
        but for identifiers, constants, and any that gives the target away.
    columns
        New columns, each from a formula: {"Family": "SibSp + Parch + 1"}. `predict` computes them too.
    where
        Use only the rows where this holds: "GrLivArea < 4000". It never filters the rows to predict.
    levels
        Ordered categories, which count as 0, 1, 2 and so on: {"Size": ["S", "M", "L"]}.
    seed
        For the splits and for training. It gives the rows that scikit-learn's `random_state` does.
    repeats
        How many times to repeat the scheme, shuffled anew.
    shuffle
        False splits the rows in their given order.
    scale
        "standard", "minmax", "pixels" (divide by 255) or "none". Tables are standardised by default, so use
        "none" to match scikit-learn code that has no scaler.
    missing
        "impute" fills gaps with the mean or the commonest category; "drop" leaves those rows out.
    score
        "mse", "rmse", "mae" or "r2"; for classes "error", "accuracy", "balanced-accuracy", "macro-f" or
        "log-loss".
    criteria
        Which to compute, such as ["bic", "mdl", "prequential", "evidence"]. By default all that are cheap.
    prior
        (alpha, beta): fixes the evidence's precisions of the weights and of the noise.
    test
        (X_test, y_test): rows that play no part in the choice. With `target`, just X_test.
    test_share
        Or the share of the rows to put aside at random as the test set.
    test_rows
        Or the test set by a comparison, "Year>=2005", or by row numbers from 1, "1..1000".
    groups
        A column's name, or one value for each row. Rows that share a value stay on one side of every split.
    order_by
        A column's name, or one value for each row: the time order for "forward".
    positive
        The class that precision and recall are about. By default the rarer, unless the names settle it.
    class_names
        Names to show for numbered classes: one for each in order, or a dict such as {5: "Sandal"}.
    missing_codes
        A number that stands for a gap, by column: {"income": -999}.
    mark_gaps
        Inputs whose gaps the models are told of. In a category, blank is then a level.
    counts
        A column that says how many identical cases each row stands for.
    without_rows
        Rows to leave out, counted from 1.
    as_is, declined
        Faults such as leaks and copied rows are mended, unless you have chosen the setting concerned.
        `as_is` mends nothing, and `declined` names checks to leave alone: "duplicates", "leak:Today".
    finish
        Kinds of model that "auto" must not stop early.
    nested
        The outer folds of nested cross-validation, which scores the whole selection fairly.
    sample_splits
        Use this many random splits of "loo", "leave-out" or "complete" in place of all.
    subsample
        Use this many random rows.
    bits_per_weight, textbook_form, textbook_ridge
        The textbook code's bits for each weight; whether it charges for their "count", "l1" or "l2" size;
        and whether λ|w|² is added to its data part.
    asymptotic_prior
        Add the prior's −log₂ p(w) to the asymptotic code.

    Returns
    -------
    Selection
        With `best_model`, `best_params`, `best_score`, `table()`, `predict(X)`, `predict_proba(X)`,
        `save(path)` and `to_dict()`. Printing it gives the verdict.
    """
    chosen = _declared(locals())
    if y is None and target is None:
        raise InputError("y is missing. Give the values to predict, one for each row of X, or name a target.")
    if y is not None and target is not None:
        raise InputError("Give either y or target, not both.")
    if (
        test is not None
        and y is not None
        and not (isinstance(test, tuple | list) and len(test) == 2 and test[1] is not None)
    ):
        raise InputError("test must be a pair: (X_test, y_test).")
    if test is not None and test_share:
        raise InputError("Give either test or test_share, not both.")
    if test_rows is not None and (test is not None or test_share):
        raise InputError("Give test_rows in place of test or test_share, not beside them.")
    table = with_strings_read(table_of(X, y), target)
    names = [column.name for column in table.columns if column.name != table.target]
    trained = TrainingColumns(names, has_names(X), table)
    target = table.target if target is None else str(target)
    prepared = prepared_table(table, Experiment(**chosen))
    condition = target_condition(target, prepared)
    predicted = prepared.column(condition.column if condition else target or "").name
    labels = (
        None
        if condition or predicted not in table.by_name()
        else array_of(_column_of(X, predicted, names) if y is None else y, "y").ravel()
    )
    table, groups = with_side_column(table, groups, "groups")
    table, order_by = with_side_column(table, order_by, "order_by")
    splits = (
        None
        if isinstance(cv, str | Real | None)
        else _splits(cv, X, prepared_table(table, Experiment(**chosen)), target or "", labels, groups)
    )
    if features is None and as_is:
        no_inputs = {predicted, table.target, *tied_to_target(predicted, prepared)}
        features = [name for name in prepared.by_name() if name not in no_inputs]
    experiment = Experiment(
        ref := DataRef("the data"),
        target=target,
        features=None if features is None else _columns(features, names),
        ignore=(*_columns(ignore or (), names), *([order_by] if order_by and order_by not in names else [])),
        test=None if test is None else DataRef("the test data"),
        split_column="",
        groups=groups,
        order_by=order_by,
        models=_grids(models, effort) or models_for_new(ref),
        cv=Given.name if splits else None if cv is None else str(cv),
        splits=splits,
        **chosen,
    )
    held = None
    if test is not None:
        held = trained.alike(test) if y is None else trained.alike(test[0], test[1], target)
    results = evaluate(prepare(experiment, table, held))
    tables = Project.tables_of(experiment, _detached(table), held and _detached(held))
    return Selection(Project(experiment, tables, results), trained, labels)


def _column_of(x: Any, name: str, names: list[str]) -> Any:
    """One column of X as the caller gave it, so that predicted classes keep its type."""
    position = names.index(name)
    if has_names(x):
        return x[list(getattr(x, "columns", x))[position]]
    array = array_of(x, "X")
    return array.reshape(len(array), -1)[:, position]


def _splits(cv: Any, x: Any, table: Table, target: str, y: Array | None, groups: str | None) -> ListedSplits:
    """The rows that a splitter gives, or that a list of pairs holds."""
    if isinstance(cv, type) or not (hasattr(cv, "split") or isinstance(cv, Iterable)):
        raise InputError(
            "cv must be a number of folds, a scheme such as 'kfold:10', or a splitter such as KFold(5)."
        )
    most = max(MAX_SPLITS, table.rows)
    if not hasattr(cv, "split"):
        return listed_splits("A list", cv, table.rows, most)
    title = type(cv).__name__
    rows = np.zeros((table.rows, 1)) if isinstance(x, Mapping) else x
    targets = with_target(table, target).column(target).values if y is None else y
    column = group_column(groups, table)
    try:
        return listed_splits(title, cv.split(rows, targets, column and column.values), table.rows, most)
    except InputError:
        raise
    except ValueError as error:
        raise InputError(f"{title} cannot split these rows: {error}") from error


def _detached(table: Table) -> Table:
    """A copy for `save`, so that changing X afterwards cannot change it. A very large table is not copied."""
    if table.pixels is not None or table.rows * len(table.columns) > COPIED_CELLS:
        return table
    return replace(table, columns=tuple(replace(c, values=c.values.copy()) for c in table.columns))


def _declared(arguments: dict[str, Any]) -> dict[str, Any]:
    """The arguments that are the Experiment's options as they stand, each checked by its declaration."""
    chosen = {}
    for name, option in OPTIONS.items():
        value = arguments.get(name)
        needed = option.kind is WHOLE and option.default is not None  # seed=None is no call for a random seed
        if name not in WORKED_OUT and (value is not None or needed):
            try:
                chosen[name] = option.kind.convert(value)
            except (TypeError, ValueError):
                raise InputError(f"{name} must be {option.kind.wanted}, not {value!r}.") from None
    return chosen


def _columns(given: Any, known: Sequence[str]) -> tuple[str, ...]:
    """Text with commas is a list, unless it is itself a `known` name."""
    return (given,) if isinstance(given, str) and given in known else tuple(NAMES.convert(given))


def _grids(models: Any, effort: str | None) -> tuple[ModelGrid, ...] | None:
    if effort is not None:
        grids = _named_grids(models or "auto")
        if all(grid.family != "auto" for grid in grids):
            raise InputError("effort says how far 'auto' searches. Give models='auto', or leave effort out.")
        return tuple(g.with_setting("effort", str(effort)) if g.family == "auto" else g for g in grids)
    return None if models is None else _named_grids(models)


def _named_grids(models: Any) -> tuple[ModelGrid, ...]:
    grids = []
    for entry in several(models.items() if isinstance(models, Mapping) else models):
        match entry:
            case str(name) | (str(name), None):
                grids.append(ModelGrid(name))
            case (str(name), Mapping() as grid):
                grids.append(ModelGrid(name, tuple((str(key), _as_typed(grid[key])) for key in grid)))
            case _:
                raise InputError(
                    "models must name each model and its parameters' values, "
                    "as in {'polynomial': {'degree': range(1, 11)}}."
                )
    return tuple(grids)


def _as_typed(values: Any) -> str:
    """Values in the command line's spelling; a list inside the list is a network's layers."""
    words = {True: "yes", False: "no"}
    return ",".join(
        words[bool(v)] if isinstance(v, bool | np.bool_) else "x".join(map(str, several(v)))
        for v in several(values)
    )
