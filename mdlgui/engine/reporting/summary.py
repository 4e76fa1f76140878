"""Results as strict JSON, for `--json` and `Selection.to_dict`. Keys are never removed or renamed."""

import math
from typing import Any

import numpy as np

from mdlgui.engine.analysis.bootstrap import bootstrap_json, bootstrap_summary
from mdlgui.engine.analysis.comparison import comparisons_json
from mdlgui.engine.analysis.held_out import confusion_matrix, held_out
from mdlgui.engine.analysis.inference.coefficients import coefficient_table
from mdlgui.engine.analysis.inference.design import is_unpenalised
from mdlgui.engine.analysis.inspection.importances import quick_importances
from mdlgui.engine.analysis.leaderboard import beats_guessing, corrected_score, expected_range, leaderboard
from mdlgui.engine.analysis.result_checks import all_checks
from mdlgui.engine.base.errors import InputError
from mdlgui.engine.checks import as_json
from mdlgui.engine.criteria import CRITERIA
from mdlgui.engine.criteria.criterion import Assessment
from mdlgui.engine.data.positive import positive_class
from mdlgui.engine.fitting.cross_validation import shape_of
from mdlgui.engine.fitting.shared_parameters import parameters_of
from mdlgui.engine.reporting.bits import bits_of, compression_json
from mdlgui.engine.reporting.naming import notes_on
from mdlgui.engine.reporting.picks import CHOOSERS, count_scored, pick_of, ties_of
from mdlgui.engine.reporting.verdict import verdict
from mdlgui.engine.run.results import Results
from mdlgui.version import __version__

MAX_LISTED_SPLITS = 1000
IMPORTANCE_SECONDS = 10  # forecast. They may always take as long as the run itself


def strict(value: Any) -> Any:
    """Plain Python values, with null in place of NaN and infinity."""
    if isinstance(value, float):
        return float(value) if math.isfinite(value) else None
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist() if np.isfinite(value).all() else strict(value.tolist())
    if isinstance(value, dict):
        return {key: strict(item) for key, item in value.items()}
    return [strict(item) for item in value] if isinstance(value, list | tuple) else value


def summarise(results: Results) -> dict[str, Any]:
    experiment, study = results.experiment, results.study
    checks = all_checks(results)
    selected = _selected(results)  # before the verdict, which names the important inputs if they are known
    summary = {
        "version": __version__,
        "task": results.data.task,
        "rows": results.data.rows,
        "target": results.data.target,
        "features": experiment.features,
        "unused": results.unused,
        "columns": dict(experiment.columns),
        "where": experiment.where,
        "levels": dict(experiment.levels),
        "cv": experiment.cv,
        "groups": experiment.groups,
        "seed": experiment.seed,
        "scale": experiment.scale,
        "score": results.score.name,
        "verdict": verdict(results),
        "warnings": [str(note) for note in (*notes_on(results), *checks)],
        "checks": as_json(checks),
        "candidates": [candidate_json(results, index) for index in range(len(results.candidates))],
        "leaderboard": [
            {
                "model": one.model,
                "index": one.index,
                "close": one.close,
                "wins": one.wins,
                "splits": one.splits,
                "bits": bits_of(results, one.index),
            }
            for one in leaderboard(results)
        ],
        "baseline": {
            "train": results.baseline.train[0],
            "validation": results.baseline.validation[0],
            "beaten": beats_guessing(results),
            "bits": bits_of(results, None),
        },
        "compression": compression_json(results),
        "choice": {name: results.choice.get(name) for name in CHOOSERS},
        "scored": {name: count_scored(results, name) for name in CHOOSERS},
        "ties": {name: ties_of(results, name) for name in CHOOSERS},
        "cautions": {name: text for name in results.choice if (text := pick_of(results, name).caution)},
        "selected": selected,
        "comparisons": comparisons_json(results),
        "cost": {"splits": study.plan.count, "plain_fits": study.plain_fits},
    }
    if (nested := results.nested) is not None:
        summary["nested"] = {
            "error": nested.score,
            "standard_error": nested.standard_error,
            "splits": nested.scores,
            "winners": nested.winners,
        }
    plain: dict[str, Any] = strict(summary)
    return plain


def candidate_json(results: Results, index: int) -> dict[str, Any]:
    candidate, scores = results.candidates[index], results.scores
    assert results.experiment.models
    given = {name for name, _ in results.experiment.models[candidate.entry].settings}
    entry: dict[str, Any] = {
        "model": candidate.family,
        "params": {
            p.name: candidate.params[p.name]
            for p in parameters_of(results.family(index))
            if not p.advanced or p.name in given or candidate.params[p.name] != p.default
        },
        "train": scores.train[index],
        "validation": scores.validation[index],
        "standard_error": scores.standard_error[index],
    }
    if results.study.plan.count <= MAX_LISTED_SPLITS:
        entry["splits"] = (
            []
            if scores.splits is None
            else scores.splits[index, : results.records[index].stopped_after or None]
        )
    unavailable = {"cv": results.failures[index]} if index in results.failures else {}
    for name, criterion in CRITERIA.items():
        answer = results.assessments[name][index] if name in results.assessments else None
        numbers = (
            {"total": answer.total, **answer.details, **answer.parts}
            if isinstance(answer, Assessment)
            else {}
        )
        entry |= {key: numbers.get(part) for key, part in criterion.json_keys.items()}
        if answer is not None and not isinstance(answer, Assessment):
            unavailable[name] = answer.reason
    entry["unavailable"] = unavailable
    if candidate.params["keep"] and (fit := results.fits[index]):
        entry["inputs"] = [results.data.inputs[at].name for at in fit.kept_inputs()]
    if results.data.test is not None:
        entry["test"] = results.records[index].test
    if math.isfinite(finer := results.records[index].finer_loss):
        entry["held_out_bits" if results.data.classes else "squared_log_error"] = finer
    if index in results.records.out_of_bag:
        entry["out_of_bag"] = results.records.out_of_bag[index]
    if results.data.truth is not None:
        entry["true_error"] = results.records[index].true_error
    if index in results.records.cautions:
        entry["caution"] = results.records.cautions[index]
    return entry


def _inference(results: Results, index: int) -> dict[str, Any]:
    if not is_unpenalised(results, index):
        return {}
    try:
        table = coefficient_table(results, index)
    except InputError as error:
        return {"inference": None, "inference_notes": [str(error)]}
    return {"inference": table.as_json(), "inference_notes": table.notes}


def _importances(results: Results, index: int) -> dict[str, Any]:
    found = quick_importances(results, index, max(IMPORTANCE_SECONDS, results.seconds))
    if found is None:
        return {"importances": None, "importance_errors": None}
    order = found.order()
    return {
        "importances": {found.names[at]: found.worsening[at] for at in order},
        "importance_errors": {found.names[at]: found.standard_error[at] for at in order},
    }


def _selected(results: Results) -> dict[str, Any]:
    index, data = results.selected, results.data
    fit, classes = results.fits[index], len(data.classes)
    selected: dict[str, Any] = {"index": index, "by": results.chosen_by, "expected": corrected_score(results)}
    selected["expected_low"], selected["expected_high"] = expected_range(results, corrected_score(results))
    if fit is not None and (table := fit.coefficients()):
        selected["terms"], selected["coefficients"] = table
        selected["modelled"] = fit.modelled(data).target
    selected |= _inference(results, index) | _importances(results, index)
    if (resampled := bootstrap_summary(results, index)) is not None:
        selected["bootstrap"] = bootstrap_json(resampled)
    if classes:
        selected["classes"] = data.file_classes
        if data.unnamed_classes:
            selected["class_names"] = data.classes
        selected["positive"] = data.classes[positive_class(data, results.experiment.positive)]
        if (pooled := held_out(results, index)) is not None:
            selected["confusion"] = confusion_matrix(
                data.y[pooled.rows], pooled.outputs.argmax(axis=1), classes
            )
            selected["confusion_rows"] = "held-out"
        elif data.rows <= results.family(index).scored_training_rows(shape_of(data)):
            selected["confusion"] = confusion_matrix(
                data.y, results.outputs(index, data.x).argmax(axis=1), classes
            )
            selected["confusion_rows"] = "training"
    if data.test is not None:
        selected["test"] = {"error": results.records[index].test, "rows": data.test.rows}
        if classes:
            predicted = results.test_outputs_of(index).argmax(axis=1)
            selected["test"]["confusion"] = confusion_matrix(data.test.y, predicted, classes)
    return selected
