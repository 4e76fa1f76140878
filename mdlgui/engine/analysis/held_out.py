"""One candidate's predictions for rows it was not trained on, pooled over the splits."""

from dataclasses import dataclass
from itertools import islice

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.monitor import SILENT, Monitor
from mdlgui.engine.fitting.cross_validation import held_out_outputs
from mdlgui.engine.run.results import Results


@dataclass(frozen=True, eq=False)
class HeldOut:
    """Per prediction: its row in the Dataset, its 0-based split, and its outputs.

    A row appears once per split that held it out.
    """

    rows: Array
    splits: Array
    outputs: Array


def held_out(results: Results, index: int, monitor: Monitor = SILENT) -> HeldOut | None:
    """None without validation or for a failed candidate. Outputs too large to keep are recomputed."""
    plan = results.study.plan
    if plan.count == 0 or index in results.failures:
        return None
    outputs = results.records[index].held_out
    if outputs is None:
        if results.stage == "validating":
            return None
        outputs = held_out_outputs(results.job(index), monitor)
    if plan.leaves_one_out:
        return HeldOut(np.arange(len(outputs)), np.arange(len(outputs)), outputs)
    parts = []
    for split in islice(plan, len(outputs)):
        monitor.check()
        parts.append(split.validation)
    splits = np.repeat(np.arange(len(parts)), [len(part) for part in parts])
    return HeldOut(np.concatenate(parts)[: len(outputs)], splits[: len(outputs)], outputs)


def confusion_matrix(actual: Array, predicted: Array, classes: int) -> Array:
    """(classes, classes) counts; rows are actual classes and columns predicted ones."""
    return np.bincount(actual * classes + predicted, minlength=classes * classes).reshape(classes, classes)
