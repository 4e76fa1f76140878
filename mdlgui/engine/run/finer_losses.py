"""A second yardstick, for where the score is too blunt to choose by or to show a model's worth.

A count of mistakes is blind to how sure a model was, so classes are also priced in bits. Squared errors in a
skewed target are decided by its few largest rows, so under auto they are also taken on a log scale. The
held-out predictions are at hand, and nothing is trained.

Bits need probabilities that can be trusted. Bare scores are always calibrated. A model that the user named
keeps its own probabilities, which are scikit-learn's. Auto's are calibrated too, except that those of
logistic regression must still follow from its coefficients.
"""

from dataclasses import replace

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.monitor import Monitor
from mdlgui.engine.fitting.calibration import Calibration, class_bits
from mdlgui.engine.fitting.cross_validation import held_out_outputs
from mdlgui.engine.fitting.family import Family, LinearInWeights
from mdlgui.engine.run.auto import planned_grids
from mdlgui.engine.run.choosing import as_good_as_best
from mdlgui.engine.run.records import Records
from mdlgui.engine.run.results import Results
from mdlgui.engine.schemes import Plan

RARE = 0.5  # of the commonest class's rows
MANY_OUTPUTS = 2_000_000


def score_may_hide_skill(results: Results) -> bool:
    """A good model may seldom name a rare class, and may miss the largest of skewed values by much."""
    if not results.data.classes:
        return results.on_log_scale
    sizes = np.bincount(results.data.y)
    return bool(sizes[sizes > 0].min() <= RARE * sizes.max())


def held_out_rows(plan: Plan) -> Array:
    """The row that each held-out prediction is for, split after split."""
    if plan.leaves_one_out:
        return np.arange(len(plan.rows))
    return np.concatenate([split.validation for split in plan])


def row_losses(family: Family, calibration: Calibration | None, outputs: Array, y: Array) -> Array:
    """(rows,) bits, or squared errors of the logarithm. No one row may cost infinitely much."""
    if outputs.ndim == 1:
        return np.asarray(
            np.square(np.log(np.maximum(outputs, y.min() / 10) / y)).round(12)
        )  # exact fits tie
    return class_bits((calibration or Calibration.floor_only(len(y))).probabilities(family, outputs), y)


def row_losses_of_guess(y: Array, classes: int) -> Array:
    """Of the classes' shares, or of the geometric mean."""
    if classes:
        return np.asarray(-np.log2(np.bincount(y)[y] / len(y)))
    return np.asarray(np.square(np.log(y) - np.log(y).mean()))


def with_finer_losses(results: Results, monitor: Monitor, may_train: bool = True) -> Results:
    """With each record's `calibration` and `finer_loss`, where its held-out predictions were kept."""
    if not (results.data.classes or results.on_log_scale) or (best := results.best_score) is None:
        return results
    records = [replace(record, calibration=None, finer_loss=np.nan) for record in results.records.each]
    kept = {index: record.held_out for index, record in enumerate(records) if record.held_out is not None}
    comparable = len(kept) + len(results.failures) >= len(records)
    needed = results.data.classes and (results.automatic or not results.family(best).probabilistic)
    if best not in kept and may_train and needed:
        kept[best] = held_out_outputs(results.job(best), monitor)
    y = results.data.y[held_out_rows(results.study.plan)] if kept else np.empty(0)
    priced = set(kept) if comparable else set()
    large = sum(outputs.size for outputs in kept.values()) > MANY_OUTPUTS
    if large and not (results.automatic or score_may_hide_skill(results)):  # it could only break a tie
        priced &= set(as_good_as_best(results.losses("cv")))
    for index, outputs in kept.items():
        monitor.check()
        if index not in results.failures and np.isfinite(outputs.sum(dtype=float)):
            calibration = _calibration(results, index, outputs, y) if results.data.classes else None
            loss = (
                row_losses(results.family(index), calibration, outputs, y).mean()
                if index in priced
                else np.nan
            )
            records[index] = replace(records[index], calibration=calibration, finer_loss=float(loss))
    return replace(results, records=Records(tuple(records)))


def _calibration(results: Results, index: int, outputs: Array, y: Array) -> Calibration | None:
    family = results.family(index)
    if family.probabilistic:
        if results.candidates[index].entry >= len(planned_grids(results.experiment)):
            return None
        # Under a score of probabilities, those delivered must be the ones that were scored.
        if isinstance(family, LinearInWeights) or results.score.needs_probabilities:
            return Calibration.floor_only(len(y))
    return Calibration.learn(family, outputs, y)
