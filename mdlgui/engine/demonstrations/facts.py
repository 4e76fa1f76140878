"""The live numbers that a lesson's text may quote about the results on screen. docs/lessons.md lists them."""

from collections.abc import Collection

import numpy as np

from mdlgui.engine.analysis.class_scores import commonest_mistakes, per_class
from mdlgui.engine.analysis.judged_rows import judged_rows, parts_of
from mdlgui.engine.analysis.messages import own_bits
from mdlgui.engine.base.errors import InputError
from mdlgui.engine.base.monitor import Monitor
from mdlgui.engine.base.parameters import value_text
from mdlgui.engine.criteria.criterion import Assessment
from mdlgui.engine.fitting.model import Weighted
from mdlgui.engine.reporting.naming import kind_in_words
from mdlgui.engine.run.choosing import lowest
from mdlgui.engine.run.results import Results

Found = dict[str, str | int | float]

ABOUT_CLASSES = ("accuracy", "easiest", "hardest", "mistake")


def facts_of(results: Results, index: int, wanted: Collection[str], monitor: Monitor) -> Found:
    """Plain names are about the selected candidate, and `winner.train` or `mdl.train` about a pick.

    Those that take work are found only if they are `wanted`.
    """
    data, study = results.data, results.study
    facts: Found = {
        "rows": data.rows,
        "score": results.score.title,
        "splits": study.plan.count,
        "candidates": len(results.candidates),
        "fits": study.plain_fits,
        "baseline": float(results.baseline.validation[0]),
    }
    if results.nested is not None:
        facts["nested"] = results.nested.score
    if data.truth is not None and not data.classes:
        facts["noise-variance"] = data.truth.noise**2
    picks = {"winner": results.selected, "truly-best": lowest(results.records.true_error, results.candidates)}
    for who, at in (picks | results.choice).items():
        if at is not None:
            facts |= {f"{who}.{name}": value for name, value in _about(results, at).items()}
    facts |= _about(results, index)
    if (found := results.compression) is not None and found.lengths:
        facts["no-model"] = plain = round(found.no_model_bits)
        facts["shortest.bits"] = shortest = round(found.bits(found.ranking[0]) or 0)
        facts["shortest.saved"] = plain - shortest
        facts["shortest.kind"] = kind_in_words(results, found.ranking[0])
    if "message" in wanted and np.isfinite(results.totals("mdl")[index]):
        facts["message"] = round(sum(part[index] for part in own_bits(results, "mdl").values()))
    if data.classes and any(name.startswith(ABOUT_CLASSES) for name in wanted):
        facts |= _about_classes(results, index, monitor)
    return facts


def _about(results: Results, index: int) -> Found:
    scores, fit = results.scores, results.fits[index]
    facts: Found = {
        name: value if isinstance(value, int | float) else value_text(value)
        for name, value in results.candidates[index].params.items()
    }
    facts |= {
        "model": results.label(index),
        "train": float(scores.train[index]),
        "validation": float(scores.validation[index]),
        "standard-error": float(scores.standard_error[index]),
        "test": float(results.records[index].test),
        "true-error": float(results.records[index].true_error),
    }
    if scores.splits is not None and scores.splits.size:
        facts["lowest-split"] = float(scores.splits[index].min())
        facts["highest-split"] = float(scores.splits[index].max())
    for name, answers in results.assessments.items():
        if isinstance(answer := answers[index], Assessment):
            facts[name] = float(answer.total)
    if fit is not None and isinstance(fit.model, Weighted):
        weights = fit.model.flat_weights()[~fit.model.intercept_mask()]
        facts["weights"] = len(weights)
        facts["zero-weights"] = int(np.count_nonzero(weights == 0))
        facts["largest-weight"] = float(np.abs(weights).max(initial=0))
    return facts


def _about_classes(results: Results, index: int, monitor: Monitor) -> Found:
    classes = results.data.classes
    matrix = judged_rows(results, index, parts_of(results)[0], monitor).matrix
    recall = per_class(matrix)["recall"]
    facts: Found = {"accuracy": float(matrix.trace() / matrix.sum())}
    for name, at in (("easiest", np.nanargmax(recall)), ("hardest", np.nanargmin(recall))):
        facts |= {name: classes[at], f"{name}.recall": float(recall[at])}
    for actual, predicted in commonest_mistakes(matrix)[:1]:
        facts["mistake.actual"], facts["mistake.predicted"] = classes[actual], classes[predicted]
        facts["mistake.count"] = int(matrix[actual, predicted])
    return facts


def candidate_with(results: Results, which: str) -> int:
    """The first candidate with a parameter's value, as in 'degree:12', or the pick of a criterion."""
    if which in results.choice:
        return results.choice[which]
    name, _, text = which.partition(":")
    for index, candidate in enumerate(results.candidates):
        for parameter in results.family(index).parameters:
            if parameter.name == name and candidate.params[name] in parameter.parse(text):
                return index
    raise InputError(f"No candidate has {name} {text} now. Start again to get it back.")
