"""The Python interface: `mdlgui.select` and what it returns."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from numbers import Real
from typing import Any, Literal

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.errors import InputError
from mdlgui.engine.data.dataset import input_matrix
from mdlgui.engine.data.spelling import spelled_like
from mdlgui.engine.data.table import Table
from mdlgui.engine.experiment import DataRef, Experiment, ModelGrid, Scale, Task
from mdlgui.engine.reporting.summary import summarise
from mdlgui.engine.reporting.verdict import verdict
from mdlgui.engine.run.evaluate import evaluate
from mdlgui.engine.run.results import Results
from mdlgui.engine.run.study import prepare
from mdlgui.engine.scores import SCORES
from mdlgui.files.memory import array_of, by_position, has_names, table_of, with_side_column

Grid = Mapping[str, Any] | None


@dataclass(frozen=True, eq=False)
class _Training:
    """What later rows must match: the names of X's columns, whether the caller gave them, and (rows,) y."""

    names: list[str]
    named: bool
    y: Array

    def alike(self, x: Any, y: Any = None, target: str | None = None) -> Table:
        """Columns are matched by name if both tables have names, and otherwise by position."""
        table = table_of(x, y, target)
        return table if self.named and has_names(x) else by_position(table, self.names)


class Selection:
    """What `select` found. Printing it gives the verdict."""

    def __init__(self, results: Results, training: _Training) -> None:
        self._results, self._training = results, training

    def to_dict(self) -> dict[str, Any]:
        """The same as `mdlgui select --json` prints."""
        return summarise(self._results)

    def predict(self, X: Any) -> Array:
        """The selected model's predictions for new rows: numbers, or classes of the type that `y` had."""
        results, data = self._results, self._results.data
        table = spelled_like(self._training.alike(X), data.inputs)
        outputs = results.outputs(results.selected, input_matrix(table, data.inputs))
        if not data.classes:
            return outputs
        example = np.zeros(len(data.classes), int)  # a training row of each class
        example[data.y] = data.source_rows
        return np.array(self._training.y[example[outputs.argmax(axis=1)]].tolist())

    def __repr__(self) -> str:
        return verdict(self._results)


def select(
    X: Any,
    y: Any,
    *,
    models: Mapping[str, Grid] | Sequence[str | tuple[str, Grid]] | str | None = None,
    cv: str | int | None = None,
    task: Task | None = None,
    features: Sequence[str | int] | str | None = None,
    ignore: Sequence[str | int] | str = (),
    seed: int = 0,
    repeats: int = 1,
    shuffle: bool = True,
    scale: Scale | None = None,
    missing: Literal["drop", "impute"] | None = None,
    score: str | None = None,
    criteria: Sequence[str] | str | None = None,
    prior: tuple[float, float] | None = None,
    test: tuple[Any, Any] | None = None,
    test_share: float = 0.0,
    test_rows: str | None = None,
    groups: Any = None,
    order_by: Any = None,
    positive: Any = None,
    missing_codes: Mapping[str, float] | None = None,
    nested: int | None = None,
    sample_splits: int | None = None,
    subsample: int | None = None,
    bits_per_weight: float = 8.0,
    textbook_form: Literal["count", "l1", "l2"] = "count",
    textbook_ridge: bool = False,
    asymptotic_prior: bool = False,
) -> Selection:
    """Score candidate models for predicting `y` from `X`, and choose one.

    `models` maps each model's name to its parameters' values: a number, an iterable, or text as on the
    command line. A list of (name, parameters) pairs may name a model twice. `test` is (X, y). `groups` and
    `order_by` are a column's name, or one value for each row. The other arguments mirror the options of
    `mdlgui select`. Bad input raises InputError, a ValueError.
    """
    for name, value, allowed in (
        ("task", task, (None, "regression", "classification")),
        ("scale", scale, (None, "none", "standard", "minmax", "pixels")),
        ("missing", missing, (None, "drop", "impute")),
        ("textbook_form", textbook_form, ("count", "l1", "l2")),
    ):
        if value not in allowed:
            raise InputError(f"{name} must be one of {', '.join(filter(None, allowed))}, not {value!r}.")
    if not isinstance(shuffle, bool | np.bool_):
        raise InputError(f"shuffle must be True or False, not {shuffle!r}.")
    if not isinstance(score, str | None):
        raise InputError(f"score must be one of {', '.join(SCORES)}.")
    if not isinstance(cv, str | Real | None):
        raise InputError("cv must be a number of folds, or a scheme such as 'kfold:10' or 'loo'.")
    if y is None:
        raise InputError("y is missing. Give the values to predict, one for each row of X.")
    if test is not None and not (isinstance(test, tuple | list) and len(test) == 2 and test[1] is not None):
        raise InputError("test must be a pair: (X_test, y_test).")
    if test is not None and test_share:
        raise InputError("Give either test or test_share, not both.")
    if test_rows is not None and (test is not None or test_share):
        raise InputError("Give test_rows in place of test or test_share, not beside them.")
    table = table_of(X, y)
    names = [column.name for column in table.columns[:-1]]
    training = _Training(names, has_names(X), array_of(y, "y").ravel())
    table, groups = with_side_column(table, groups, "groups")
    table, order_by = with_side_column(table, order_by, "order_by")
    experiment = Experiment(
        DataRef("the data"),
        target=table.target,
        # Whoever passes X has already chosen the inputs.
        features=tuple(names) if features is None else _listed(features, names),
        ignore=_listed(ignore, names),
        task=task,
        scale=scale,
        missing=missing,
        subsample=None if subsample is None else _whole("subsample", subsample),
        split_column="",
        test_share=_number("test_share", test_share or 0),
        test_rows=None if test_rows is None else str(test_rows),
        groups=groups,
        order_by=order_by,
        positive=None if positive is None else str(positive),
        missing_codes=tuple(
            (str(name), _number("missing_codes", code)) for name, code in (missing_codes or {}).items()
        ),
        models=None if models is None else _grids(models),
        cv=None if cv is None else str(cv),
        seed=_whole("seed", seed),
        repeats=_whole("repeats", repeats),
        shuffle=bool(shuffle),
        sample_splits=None if sample_splits is None else _whole("sample_splits", sample_splits),
        score=score,
        nested=None if nested is None else _whole("nested", nested),
        criteria=None if criteria is None else tuple(name.lower() for name in _listed(criteria)),
        prior=None if prior is None else _prior(prior),
        bits_per_weight=_number("bits_per_weight", bits_per_weight),
        textbook_form=textbook_form,
        textbook_ridge=bool(textbook_ridge),
        asymptotic_prior=bool(asymptotic_prior),
    )
    held = None if test is None else training.alike(*test, table.target)
    return Selection(evaluate(prepare(experiment, table, held)), training)


def _number(name: str, value: Any) -> float:
    try:
        return float(value)
    except (TypeError, ValueError):
        raise InputError(f"{name} must be a number, not {value!r}.") from None


def _whole(name: str, value: Any) -> int:
    if not (number := _number(name, value)).is_integer():
        raise InputError(f"{name} must be a whole number, not {value!r}.")
    return int(number)


def _listed(values: Any, known: Sequence[str] = ()) -> tuple[str, ...]:
    """Several values, or one, or text with commas that is not itself a `known` name."""
    if isinstance(values, str) and values not in known:
        return tuple(word.strip() for word in values.split(",") if word.strip())
    return () if values is None else tuple(map(str, _several(values)))


def _several(values: Any) -> list[Any]:
    return list(values) if np.iterable(values) and not isinstance(values, str) else [values]


def _prior(prior: Any) -> tuple[float, float]:
    if len(pair := _listed(prior)) != 2:
        raise InputError("prior must be two numbers, (alpha, beta), such as (0.005, 11.1).")
    return _number("prior", pair[0]), _number("prior", pair[1])


def _grids(models: Any) -> tuple[ModelGrid, ...]:
    grids = []
    for entry in _several(models.items() if isinstance(models, Mapping) else models):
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
        words[bool(v)] if isinstance(v, bool | np.bool_) else "x".join(map(str, _several(v)))
        for v in _several(values)
    )
