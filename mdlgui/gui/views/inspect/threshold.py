"""The Threshold tab: one class against the rest, with a threshold on its score that can be dragged."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from mdlgui.engine.analysis.class_scores import arithmetic_sheet
from mdlgui.engine.analysis.judged_rows import JudgedRows, Part
from mdlgui.engine.analysis.thresholds import Thresholds
from mdlgui.engine.base.errors import InputError
from mdlgui.engine.base.monitor import Monitor
from mdlgui.engine.base.sheet import Cell, Sheet
from mdlgui.engine.models.class_outputs import NEVER
from mdlgui.engine.run.results import Results
from mdlgui.gui.charts.confusion import confusion_chart
from mdlgui.gui.charts.thresholds import errors_chart, precision_recall_chart, roc_chart
from mdlgui.gui.plotting.page import Page
from mdlgui.gui.session import Session
from mdlgui.gui.views.base.choosers import CandidateChoice, PartChoice
from mdlgui.gui.views.base.costly import CostlyView, CostlyWork, Need, rows_needed
from mdlgui.gui.views.base.view import Work
from mdlgui.gui.widgets.fields import Entry, row_of, small_button
from mdlgui.gui.widgets.matrix_widget import MatrixPage, MatrixWidget, PositiveChoice

MATRIX, ERRORS, ROC, PRECISION_RECALL = range(4)  # the charts' places


@dataclass(frozen=True, eq=False, kw_only=True)
class ThresholdPage(MatrixPage):
    curve: Thresholds
    threshold: float
    least_error: float


def _curve(judged: JudgedRows, positive: int, _: Monitor) -> Thresholds:
    inside = judged.actual == positive
    if inside.all() or not inside.any():
        raise InputError(
            f"{'All' if inside.any() else 'None'} of the {judged.description} are of the class "
            f"'{judged.data.classes[positive]}', so no threshold can be judged. "
            "Choose another class or other rows."
        )
    return Thresholds.of(judged.outputs[:, positive], inside)


def threshold_page(
    results: Results, index: int, part: Part, positive: int, threshold: float | None, monitor: Monitor
) -> ThresholdPage:
    """With no `threshold`: 0.5 on a probability, and 0 on any other score."""
    judged, classes = rows_needed(results, index, part).get(monitor), results.data.classes
    curve = Need(results, (index, part, positive), 0, partial(_curve, judged, positive)).get(monitor)
    name, rest = classes[positive], classes[1 - positive] if len(classes) == 2 else "the rest"
    if results.family(index).probabilistic:
        label, usual, span = f"P({name})", 0.5, (0.0, 1.0)
    else:
        real = np.append(curve.levels[1:][curve.levels[1:] > NEVER], 0)
        label, usual, span = f"the score of {name}", 0.0, (float(real.min()), float(real.max()))
    threshold = usual if threshold is None else threshold
    position, best = curve.position_by(threshold), curve.least_error(usual)
    least = usual if best == curve.position_by(usual) else curve.threshold_at(best)
    # Two classes keep the order that they have in the Confusion tab.
    side = positive if len(classes) == 2 else 1
    matrix, names = (
        (curve.matrix(position), (rest, name)) if side else (curve.matrix(position)[::-1, ::-1], (name, rest))
    )
    charts = (
        confusion_chart(matrix, names, f"At {threshold:.10g}, on {judged.description}", positive=side),
        errors_chart(curve, threshold, least, label, span),
        roc_chart(curve, position, best),
        precision_recall_chart(curve, position, best),
    )
    own = int(((judged.predicted == positive) != (judged.actual == positive)).sum())
    figures: list[list[Cell]] = [
        ["area under ROC (AUC)", curve.roc_area],
        ["area under precision-recall", curve.average_precision],
        [f"errors at {threshold:.10g}", int(curve.errors[position])],
        [f"least errors, at {least:.10g}", int(curve.errors[best])],
        ["errors of the model's own rule", own],
        ["predictions", len(judged.rows)],
    ]
    tips = ["The model's own rule predicts the class with the highest score; a tie goes to the first class."]
    text = (
        f"{results.label(index)}: a row is called {name} when {label} is at least the threshold. "
        "The star is the threshold with the least errors on these rows; on new rows expect a few more."
    )
    sheets = (
        arithmetic_sheet(matrix, names, side),
        Sheet("Areas and errors", ["figure", "value"], figures, tips),
    )
    return ThresholdPage(
        charts, sheets, text, names, side, curve=curve, threshold=threshold, least_error=least
    )


class ThresholdTab(CostlyView):
    title = "Threshold"

    def __init__(self, session: Session) -> None:
        self.matrix = MatrixWidget(folds=True)
        super().__init__(session, self.matrix)
        self._threshold: float | None = None
        self._scale: object = None
        self.candidate, self.part = CandidateChoice(session), PartChoice(self.refresh)
        self.positive = PositiveChoice(self.refresh)
        self.entry = Entry(self._typed, "Type a threshold, or leave it empty for the usual one.")
        self.entry.setMaximumWidth(90)
        self.least = small_button(
            "★ Least error", self._to_least, "Move to the threshold with the least errors."
        )
        for label, control in (
            ("Model", self.candidate),
            ("Rows", self.part),
            ("Positive class", self.positive),
            ("Threshold", row_of(self.entry, self.least)),
        ):
            self.add_control(label, control)
        self.matrix.plot(ERRORS).rule_moved.connect(self._dragged)
        self.matrix.clicked.connect(self._clicked)

    @staticmethod
    def unavailable(results: Results) -> str:
        return "" if results.data.classes else "A threshold separates classes, and this target is a number."

    def plan(self, results: Results, index: int) -> Work:
        self.candidate.show_candidates(results, index)
        self.part.show_parts(results)
        positive, part = self.positive.among(results), self.part.value
        if (scale := (results.data.classes, positive, results.family(index).probabilistic)) != self._scale:
            self._scale, self._threshold = scale, None
        work = partial(threshold_page, results, index, part, positive, self._threshold)
        return CostlyWork(work, [rows_needed(results, index, part)], f"Predicting the {part} rows")

    def draw(self, page: Page) -> None:
        super().draw(page)
        if isinstance(page, ThresholdPage):
            self.entry.show_value(f"{page.threshold:.10g}")

    def _move(self, threshold: float | None) -> None:
        self._threshold = threshold
        self.refresh()

    def _typed(self, text: str) -> None:
        try:
            value = float(text.replace(",", ".").replace("−", "-")) if text else None
        except ValueError:
            value = np.nan
        if value is None or abs(value) < 1e30:
            self._move(value)
        else:
            self.page_widget.note.say(f"'{text}' will not do for a threshold. Type a number, such as 0.3.")

    def _dragged(self, x: float) -> None:
        """Rounded to about a pixel, and kept on the axis."""
        low, high = self.matrix.plots[ERRORS].box.viewRange()[0]
        self._move(round(min(max(x, low), high), 2 - int(np.floor(np.log10(high - low)))))

    def _to_least(self) -> None:
        if isinstance(self.page, ThresholdPage):
            self._move(self.page.least_error)

    def _clicked(self, chart: int, x: float, y: float) -> None:
        if chart == ERRORS:
            self._dragged(x)
        elif chart != MATRIX and isinstance(self.page, ThresholdPage):
            curve = self.page.curve
            xs, ys = (
                (curve.false_positive_rate, curve.recall) if chart == ROC else (curve.recall, curve.precision)
            )
            self._move(curve.threshold_at(int(np.nanargmin(np.hypot(xs - x, ys - y)))))
