"""One class against the rest, at every threshold on its score."""

import numpy as np

from mdlgui.engine.analysis.class_scores import arithmetic_sheet
from mdlgui.engine.analysis.contenders import Contender
from mdlgui.engine.analysis.judged_rows import JudgedRows
from mdlgui.engine.analysis.thresholds import Thresholds
from mdlgui.engine.base.errors import InputError
from mdlgui.engine.base.sheet import Cell, Sheet
from mdlgui.engine.models.class_outputs import NEVER
from mdlgui.gui.charts.boxes import short_name
from mdlgui.gui.charts.confusion import confusion_chart
from mdlgui.gui.charts.thresholds import curve_points, errors_chart, ranking_chart
from mdlgui.gui.plotting.page import Page, Settings
from mdlgui.gui.views.base.look import Look
from mdlgui.gui.widgets.matrix_widget import MatrixPage

POSITIVE, THRESHOLD = "Positive class", "Threshold"
ROC, PRECISION_RECALL, ERRORS = CURVES = (
    "the ROC curve",
    "precision against recall",
    "errors at each threshold",
)


def _thresholds(judged: JudgedRows, positive: int) -> Thresholds:
    inside = judged.actual == positive
    if inside.all() or not inside.any():
        raise InputError(
            f"{'All' if inside.any() else 'None'} of the {judged.description} are of the class "
            f"'{judged.data.classes[positive]}', so no threshold can be judged. "
            "Choose another class or other rows."
        )
    return Thresholds.of(judged.outputs[:, positive], inside)


def threshold_page(
    look: Look, field: list[Contender], judged: list[JudgedRows], positive: int, show: str
) -> Page:
    """One model's curve stands beside its matrix at a threshold. Several models' curves share a plot."""
    classes, own = look.data.classes, judged[0]
    curves = {
        short_name(one, field): _thresholds(rows, positive) for one, rows in zip(field, judged, strict=True)
    }
    areas: list[list[Cell]] = [[name, one.roc_area, one.average_precision] for name, one in curves.items()]
    sheet = Sheet("Areas under the curves", ["model", "ROC (AUC)", "precision-recall"], areas)
    names = classes[positive], classes[1 - positive] if len(classes) == 2 else "the rest"
    if len(field) > 1:
        text = f"“{names[0]}” against “{names[1]}”, on {own.description}. A larger area is better."
        look.interaction.unfolded = True
        return Page((ranking_chart(curves, roc=show != PRECISION_RECALL),), (sheet,), text)
    (curve,) = curves.values()
    if look.results.family(look.index).probabilistic:
        label, usual, span = f"P({names[0]})", 0.5, (0.0, 1.0)
    else:
        real = np.append(curve.levels[1:][curve.levels[1:] > NEVER], 0)
        label, usual, span = f"the score of {names[0]}", 0.0, (float(real.min()), float(real.max()))
    threshold = look.number(THRESHOLD, "Type a threshold, or leave it empty for the usual one.", usual) or 0.0
    position, best = curve.position_by(threshold), curve.least_error(usual)
    least = usual if best == curve.position_by(usual) else curve.threshold_at(best)
    look.button("Least error", {THRESHOLD: f"{least:.10g}"})

    def clicked(chart: int, x: float, y: float) -> Settings:
        """On the axis of thresholds, rounded to about a pixel; on a curve, its nearest point."""
        if show == ERRORS:
            at = round(float(np.clip(x, *span)), 2 - int(np.floor(np.log10(span[1] - span[0] or 1))))
        else:
            xs, ys = curve_points(curve, roc=show == ROC)
            at = curve.threshold_at(int(np.nanargmin(np.hypot(xs - x, ys - y))))
        return {THRESHOLD: f"{at:.10g}"} if chart == 1 else {}

    look.interaction.on_click = clicked
    matrix = curve.matrix(position)[::-1, ::-1]
    charts = (
        confusion_chart(matrix, names, f"At {threshold:.10g}, on {own.description}", positive=0),
        errors_chart(curve, threshold, least, label, span)
        if show == ERRORS
        else ranking_chart(curves, show == ROC, position),
    )
    errors: list[list[Cell]] = [
        [f"at {threshold:.10g}", int(curve.errors[position])],
        [f"least, at {least:.10g}", int(curve.errors[best])],
        ["by the highest score", int(((own.predicted == positive) != (own.actual == positive)).sum())],
    ]
    tips = ["The least is chosen on these very rows, so on new rows expect a few more."]
    sheets = arithmetic_sheet(matrix, names, 0), sheet, Sheet("Errors", ["threshold", "errors"], errors, tips)
    text = f"A row is called “{names[0]}” when {label} is at least the threshold, {threshold:.10g}."
    return MatrixPage(charts, sheets, text, names, 0, hint="Click the curve to move it.")
