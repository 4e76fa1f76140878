"""One regression candidate's errors, row by row."""

from dataclasses import dataclass

from mdlgui.engine.arrays import Array
from mdlgui.engine.held_out import held_out
from mdlgui.engine.monitor import Monitor
from mdlgui.engine.results import Results


@dataclass(frozen=True, eq=False)
class Residuals:
    """Both arrays are (rows,)."""

    actual: Array
    predicted: Array

    @property
    def values(self) -> Array:
        values: Array = self.actual - self.predicted
        return values


def row_sets(results: Results) -> list[str]:
    """The rows that a run can show residuals on, the most telling first."""
    validated, tested = results.study.plan.count > 0, results.data.test is not None
    return ["held-out"] * validated + ["test"] * tested + ["training"]


def residuals_on(results: Results, index: int, rows: str, monitor: Monitor) -> Residuals | None:
    """For one of the `row_sets`; None if the candidate has failed or has not got that far."""
    data = results.data
    if rows == "held-out":
        pooled = held_out(results, index, monitor)
        return None if pooled is None else Residuals(data.y[pooled.rows], pooled.outputs)
    if results.fits[index] is None:
        return None
    if rows == "test" and data.test is not None:
        return Residuals(data.test.y, results.test_outputs_of(index, monitor))
    return Residuals(data.y, results.outputs(index, data.x, monitor))
