"""Giving a run's classifiers probabilities that can be trusted, and pricing them in bits.

The held-out predictions are at hand, so nothing is trained. Bare scores are always calibrated. A model that
the user named keeps its own probabilities, which are scikit-learn's. Auto's are calibrated too, except that
those of logistic regression must still follow from its coefficients.
"""

from dataclasses import replace

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.monitor import Monitor
from mdlgui.engine.data.dataset import Dataset
from mdlgui.engine.fitting.calibration import Calibration, class_bits
from mdlgui.engine.fitting.cross_validation import held_out_outputs
from mdlgui.engine.fitting.family import Family, LinearInWeights
from mdlgui.engine.run.records import Records
from mdlgui.engine.run.results import Results
from mdlgui.engine.schemes import Plan

RARE = 0.5  # of the commonest class's rows


def has_rare_class(data: Dataset) -> bool:
    """Then even a good model may seldom name that class, and a count of mistakes does not show its worth."""
    sizes = np.bincount(data.y) if data.classes else np.ones(1)
    return bool(sizes[sizes > 0].min() <= RARE * sizes.max())


def held_out_rows(plan: Plan) -> Array:
    """The row that each held-out prediction is for, split after split."""
    if plan.leaves_one_out:
        return np.arange(len(plan.rows))
    return np.concatenate([split.validation for split in plan])


def row_bits(family: Family, calibration: Calibration | None, outputs: Array, y: Array) -> Array:
    """(rows,) what each class costs. Even uncalibrated, one mistake must not cost infinitely much."""
    return class_bits((calibration or Calibration.floor_only(len(y))).probabilities(family, outputs), y)


def with_probabilities(results: Results, monitor: Monitor, may_train: bool = True) -> Results:
    """With each record's `calibration` and `held_out_bits`, where its held-out predictions were kept."""
    if not results.data.classes or (best := results.best_score) is None:
        return results
    records = [replace(record, calibration=None, held_out_bits=np.nan) for record in results.records.each]
    kept = {index: record.held_out for index, record in enumerate(records) if record.held_out is not None}
    comparable = len(kept) + len(results.failures) >= len(records)
    if best not in kept and may_train and (results.automatic or not results.family(best).probabilistic):
        kept[best] = held_out_outputs(results.study.job([best]), monitor)
    y = results.data.y[held_out_rows(results.study.plan)] if kept else np.empty(0)
    for index, outputs in kept.items():
        monitor.check()
        if index not in results.failures and np.isfinite(outputs).all():
            calibration = _calibration(results, index, outputs, y)
            bits = row_bits(results.family(index), calibration, outputs, y).mean() if comparable else np.nan
            records[index] = replace(records[index], calibration=calibration, held_out_bits=float(bits))
    return replace(results, records=Records(tuple(records)))


def _calibration(results: Results, index: int, outputs: Array, y: Array) -> Calibration | None:
    family, plan = results.family(index), results.experiment.auto_plan
    if family.probabilistic:
        if not (results.automatic and plan and results.candidates[index].entry < len(plan.grids)):
            return None
        # Under a score of probabilities, those delivered must be the ones that were scored.
        if isinstance(family, LinearInWeights) or results.score.needs_probabilities:
            return Calibration.floor_only(len(y))
    return Calibration.learn(family, outputs, y)
