"""Two corrections of the training error for least-squares fits, with k weights on N rows.

    Cp          = SSE / σ² − N + 2k                       (Mallows, 1973)
    adjusted R² = 1 − (SSE / (N − k)) / (SST / (N − 1))   (Ezekiel, 1930)

SST is the sum of squares about the mean. σ² = SSE / (N − k) comes from the largest candidate, which is
trusted to leave only noise. A model with no bias then has a Cp near its k. James, Witten, Hastie and
Tibshirani (An Introduction to Statistical Learning, 6.1.3) write (SSE + 2kσ²) / N, which ranks alike.
"""

from collections.abc import Sequence

from mdlgui.engine.base.monitor import Monitor
from mdlgui.engine.criteria.criterion import Assessment, Criterion, FittedGrid, Unavailable
from mdlgui.engine.criteria.likelihood import exact_fit_error
from mdlgui.engine.models.regression.model import BasisModel

NOT_LEAST_SQUARES = Unavailable("This formula is for regression that is linear in its weights.")
OTHER_SCALE = Unavailable("This formula is for a fit to the target as it is. AIC and BIC compare the scales.")
NO_SPARE_ROW = Unavailable("It has as many weights as rows, which leaves nothing to estimate the noise from.")


def _noise_estimates(fitted: FittedGrid) -> list[Assessment | Unavailable]:
    """Each fit's σ² = SSE / (N − k), with the three numbers behind it as details."""
    rows, least = float(fitted.data.rows), exact_fit_error(fitted.data.y)
    answers: list[Assessment | Unavailable] = []
    for fit in fitted.fits:
        if not isinstance(fit.model, BasisModel):
            answers.append(NOT_LEAST_SQUARES)
        elif fit.target_step is not None:
            answers.append(OTHER_SCALE)
        elif fit.model.parameter_count >= rows:
            answers.append(NO_SPARE_ROW)
        else:
            error, count = max(fit.model.squared_error, least), fit.model.parameter_count
            details = {"squared_error": error, "parameters": count, "rows": rows}
            answers.append(Assessment(error / (rows - count), {}, details))
    return answers


class MallowsCp(Criterion):
    name = "cp"
    title = "Cp"
    unit = ""
    formula = "Mallows' Cp = SSE/σ² − N + 2k, with σ² from the largest candidate. Lower is better."
    json_keys = {"cp": "total"}
    customary = False

    def assess(self, fitted: FittedGrid, monitor: Monitor) -> list[Assessment | Unavailable]:
        return _noise_estimates(fitted)

    def across_grids(self, answers: Sequence[Assessment | Unavailable]) -> Sequence[Assessment | Unavailable]:
        estimates = [item for item in answers if isinstance(item, Assessment)]
        if not estimates:
            return answers
        largest = max(estimates, key=lambda item: (item.details["parameters"], -item.total))
        return [_cp(item, largest.total) if isinstance(item, Assessment) else item for item in answers]


def _cp(estimate: Assessment, noise: float) -> Assessment:
    details = estimate.details
    parts = {"model": 2 * details["parameters"], "data": details["squared_error"] / noise - details["rows"]}
    return Assessment(sum(parts.values()), parts, {"parameters": details["parameters"], "noise": noise})


class AdjustedRSquared(Criterion):
    name = "adjusted-r2"
    title = "Adjusted R²"
    unit = ""
    formula = "1 − (SSE/(N − k)) / (SST/(N − 1)): R² with a small price per weight. Higher is better."
    json_keys = {"adjusted_r2": "total"}
    higher_is_better = True
    resolution = 1e-9
    customary = False

    def assess(self, fitted: FittedGrid, monitor: Monitor) -> list[Assessment | Unavailable]:
        answers: list[Assessment | Unavailable] = []
        variance = float(fitted.data.y.var()) * fitted.data.rows / max(fitted.data.rows - 1, 1)
        constant = variance * (fitted.data.rows - 1) <= exact_fit_error(fitted.data.y)
        for item in _noise_estimates(fitted):
            if isinstance(item, Unavailable):
                answers.append(item)
            elif constant:
                answers.append(Unavailable("The targets are all equal, so there is no variance to explain."))
            else:
                value = 1 - item.total / variance
                answers.append(Assessment(value, {"fit": value}))
        return answers
