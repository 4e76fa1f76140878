"""The Python interface: `mdlgui.select` and what it returns."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Literal

import numpy as np

from mdlgui.engine.arrays import Array
from mdlgui.engine.dataset import input_matrix
from mdlgui.engine.errors import InputError
from mdlgui.engine.evaluate import evaluate
from mdlgui.engine.experiment import DataRef, Experiment, ModelGrid, Scale, Task
from mdlgui.engine.results import Results
from mdlgui.engine.study import prepare
from mdlgui.engine.summary import summarise
from mdlgui.engine.verdict import verdict
from mdlgui.files.memory import table_of

Grid = Mapping[str, Any] | None


class Selection:
    """What `select` found. Printing it gives the verdict."""

    def __init__(self, results: Results) -> None:
        self._results = results

    def to_dict(self) -> dict[str, Any]:
        """The same as `mdlgui select --json` prints."""
        return summarise(self._results)

    def predict(self, X: Any) -> Array:
        """The selected model's predictions for new rows: numbers, or class names as in `to_dict`."""
        results = self._results
        outputs = results.outputs(results.selected, input_matrix(table_of(X), results.data.inputs))
        return np.array(results.data.classes)[outputs.argmax(axis=1)] if results.data.classes else outputs

    def __repr__(self) -> str:
        return verdict(self._results)


def select(
    X: Any,
    y: Any,
    *,
    models: Mapping[str, Grid] | Sequence[str | tuple[str, Grid]] | str | None = None,
    cv: str | int | None = None,
    task: Task | None = None,
    features: Sequence[str | int] | None = None,
    ignore: Sequence[str | int] = (),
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
    command line. A list of (name, parameters) pairs may name a model twice. `test` is (X, y). The other
    arguments mirror the options of `mdlgui select`. Bad input raises InputError, a ValueError.
    """
    for name, value, allowed in (
        ("task", task, (None, "regression", "classification")),
        ("scale", scale, (None, "none", "standard", "minmax", "pixels")),
        ("missing", missing, (None, "drop", "impute")),
        ("textbook_form", textbook_form, ("count", "l1", "l2")),
    ):
        if value not in allowed:
            raise InputError(f"{name} must be one of {', '.join(filter(None, allowed))}, not {value!r}.")
    table = table_of(X, y)
    if features is None:  # whoever passes X has already chosen the inputs
        features = [column.name for column in table.columns[:-1]]
    if isinstance(criteria, str):
        criteria = criteria.split(",")
    experiment = Experiment(
        DataRef("the data"),
        target=table.target,
        features=tuple(map(str, features)),
        ignore=tuple(map(str, ignore)),
        task=task,
        scale=scale,
        missing=missing,
        subsample=subsample,
        split_column="",
        test_share=test_share,
        models=None if models is None else _grids(models),
        cv=f"kfold:{cv}" if isinstance(cv, int) else cv,
        seed=seed,
        repeats=repeats,
        shuffle=shuffle,
        sample_splits=sample_splits,
        score=score,
        nested=nested,
        criteria=None if criteria is None else tuple(criteria),
        prior=prior,
        bits_per_weight=bits_per_weight,
        textbook_form=textbook_form,
        textbook_ridge=textbook_ridge,
        asymptotic_prior=asymptotic_prior,
    )
    held = None if test is None else table_of(*test, table.target)
    return Selection(evaluate(prepare(experiment, table, held)))


def _grids(models: Mapping[str, Grid] | Sequence[str | tuple[str, Grid]] | str) -> tuple[ModelGrid, ...]:
    entries = (
        [models] if isinstance(models, str) else models.items() if isinstance(models, Mapping) else models
    )
    pairs = [(entry, None) if isinstance(entry, str) else entry for entry in entries]
    return tuple(
        ModelGrid(name, tuple((key, _as_typed(values)) for key, values in (grid or {}).items()))
        for name, grid in pairs
    )


def _as_typed(values: Any) -> str:
    """Values in the command line's spelling; a tuple inside a list is a network's layers."""
    if isinstance(values, str) or not isinstance(values, Iterable):
        values = [values]
    words = {True: "yes", False: "no"}
    return ",".join(
        words[v] if isinstance(v, bool) else "x".join(map(str, v)) if isinstance(v, tuple) else str(v)
        for v in values
    )
