"""One regression candidate's errors, row by row."""

from dataclasses import dataclass

from mdlgui.engine.analysis.held_out import held_out
from mdlgui.engine.analysis.judged_rows import Part
from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.monitor import Monitor
from mdlgui.engine.run.results import Results


@dataclass(frozen=True, eq=False)
class Residuals:
    """Both arrays are (rows,)."""

    actual: Array
    predicted: Array

    @property
    def values(self) -> Array:
        values: Array = self.actual - self.predicted
        return values


def residuals_on(results: Results, index: int, rows: Part, monitor: Monitor) -> Residuals | None:
    """None for a failed or unfinished candidate. "training" is all rows, under the final fit."""
    data = results.data
    if rows == "held-out":
        pooled = held_out(results, index, monitor)
        return None if pooled is None else Residuals(data.y[pooled.rows], pooled.outputs)
    if results.fits[index] is None:
        return None
    if rows == "test" and data.test is not None:
        return Residuals(data.test.y, results.test_outputs_of(index, monitor))
    return Residuals(data.y, results.outputs(index, data.x, monitor))
