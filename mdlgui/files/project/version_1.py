"""The values of format version 1 that have another shape today. Each is converted once, on opening."""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import cache
from typing import Any, TypeAlias

import numpy as np

from mdlgui.engine.base.notes import Note
from mdlgui.engine.fitting.pipeline import Pipeline
from mdlgui.engine.run.records import CandidateResult, Records
from mdlgui.engine.steps.components import Components
from mdlgui.engine.steps.impute import Impute
from mdlgui.engine.steps.one_hot import OneHotEncoding
from mdlgui.engine.steps.preparation import Preparation
from mdlgui.engine.steps.scale import Rescale
from mdlgui.engine.steps.select import KeepColumns

Fields: TypeAlias = dict[str, Any]

_OPTION = re.compile(r" \((--[a-z-]+(?: [\w.-]+)?)\)")


def _preprocessor(old: Fields) -> tuple[str, Fields]:
    """It did all its steps at once, to the inputs that it kept. `_results` puts the inputs' names in."""
    kept, first, source = np.unique(old["source"], return_index=True, return_inverse=True)
    steps = [
        KeepColumns(kept),
        Impute(old["fill"][first]),
        Rescale(old["offset"][first], old["spread"][first]),
    ]
    if (old["level"] >= 0).any():
        steps.append(OneHotEncoding(source, old["level"]))
    return "preparation", {"inputs": (), "steps": tuple(steps)}


def _components(old: Fields) -> tuple[str, Fields]:
    step = Components(old["mean"], old["directions"], old["variances"])
    return "preparation", {"inputs": (), "steps": (*old["before"].steps, step)}


def _fitted(old: Fields) -> tuple[str, Fields]:
    return "pipeline", {"preparation": old["preprocessor"], "model": old["model"]}


def _table(old: Fields) -> tuple[str, Fields]:
    return "table", old | {"warnings": tuple(map(_note, old["warnings"]))}


def _note(text: str) -> Note:
    """It was a sentence, with any remedy in brackets."""
    option = found[1] if (found := _OPTION.search(text)) else ""
    kind = "stopped" if text.startswith("The run was stopped") else "reading" if option else "rows"
    return Note(kind, None, _OPTION.sub("", text), option=option)


def _results(old: Fields) -> tuple[str, Fields]:
    """It had an array or a dictionary for each thing that a candidate's record holds."""
    new, inputs = dict(old), old["data"].inputs
    scores, fits, tests, true_errors = (new.pop(name) for name in ("scores", "fits", "test", "true_error"))
    held_out = new.pop("held_out", ()) or [None] * len(fits)
    by_index = ("test_outputs", "first_split", "out_of_bag", "failures", "cautions")
    test_outputs, first_split, out_of_bag, failures, cautions = (new.pop(name, {}) for name in by_index)

    @cache
    def named(preparation: Preparation) -> Preparation:
        keep, *others = preparation.steps
        keeps_all = isinstance(keep, KeepColumns) and len(keep.kept) == len(inputs)
        return Preparation(inputs, tuple(others) if keeps_all else preparation.steps)

    def pipeline(fit: Pipeline | None) -> Pipeline | None:
        return fit and replace(fit, preparation=named(fit.preparation))

    columns = (scores.train, scores.validation, scores.standard_error, tests, true_errors, fits, held_out)
    records = (
        CandidateResult(
            train=float(train),
            validation=float(validation),
            standard_error=float(error),
            splits=None if scores.splits is None else scores.splits[index],
            fit=pipeline(fit),
            first_split=pipeline(first_split.get(index)),
            held_out=outputs,
            test=float(test),
            test_outputs=test_outputs.get(index),
            out_of_bag=out_of_bag.get(index),
            true_error=float(true_error),
            failure=failures.get(index, ""),
            caution=cautions.get(index, ""),
        )
        for index, (train, validation, error, test, true_error, fit, outputs) in enumerate(
            zip(*columns, strict=True)
        )
    )
    return "results", new | {
        "records": Records(tuple(records)),
        "warnings": tuple(map(_note, old["warnings"])),
    }


# By the tag that a value had: from its fields to today's tag and fields.
CONVERSIONS: dict[str, Callable[[Fields], tuple[str, Fields]]] = {
    "preprocessor": _preprocessor,
    "components": _components,
    "fitted": _fitted,
    "table": _table,
    "results": _results,
}
