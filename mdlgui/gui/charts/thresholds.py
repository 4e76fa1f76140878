"""The errors at every threshold, and the ROC and precision-recall curves."""

import numpy as np

from mdlgui.engine.analysis.thresholds import Thresholds
from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.formatting import figure
from mdlgui.gui.plotting.chart import Axis, Band, Chart, Line, Mark, Points, Rule

MOST_LEVELS = 1500
UNIT = (-0.03, 1.03)


def _drawn(curve: Thresholds, *marked: int) -> Array:
    """The levels to draw: all, or an even sample."""
    count = len(curve.levels)
    return np.union1d(np.linspace(0, count - 1, min(count, MOST_LEVELS)).round().astype(int), marked)


def _dots(x: Array, y: Array, position: int, best: int) -> list[Mark]:
    return [
        Points([x[best]], [y[best]], 20, "star", hollow=True, colour="truth"),
        Points([x[position]], [y[position]], 11, hollow=True),
    ]


def errors_chart(
    curve: Thresholds, threshold: float, least: float, label: str, span: tuple[float, float]
) -> Chart:
    """`least` is the threshold with the least errors, `span` the scores' range and `label` their name."""
    best = curve.position_by(least)
    shown, rows = _drawn(curve, best), curve.tp[-1] + curve.fp[-1]
    margin = 0.03 * ((span[1] - span[0]) or 1)
    low, high = min(span[0], threshold) - margin, max(span[1], threshold) + margin
    # A level's counts hold for thresholds from it down to the next level.
    x = np.append(curve.levels[shown], low).clip(low, high).repeat(2)[1:-1]

    def steps(counts: Array) -> Array:
        found: Array = (counts[shown] / rows).repeat(2)
        return found

    marks = [
        Line(x, steps(curve.fp), 1.4, colour="validation", name="FP"),
        Line(x, steps(curve.errors - curve.fp), 1.4, colour="train", name="FN"),
        Line(x, steps(curve.errors), 2.2, name="both"),
        Points([least], [curve.errors[best] / rows], 20, "star", hollow=True, colour="truth", name="least"),
        Rule(threshold, width=2, colour="muted", movable=True),
    ]
    axes = Axis(f"threshold on {label}", limits=(low, high)), Axis("share of all rows")
    return Chart("Errors: drag the dashed line", *axes, marks)


def roc_chart(curve: Thresholds, position: int, best: int) -> Chart:
    shown, x, y = _drawn(curve, position, best), curve.false_positive_rate, curve.recall
    marks = [
        Band(x[shown], np.zeros(len(shown)), y[shown], colour="accent", alpha=0.12),
        Line([0, 1], [0, 1], 1, "dotted", colour="muted", name="guessing"),
        Line(x[shown], y[shown], colour="accent"),
        *_dots(x, y, position, best),
    ]
    axes = Axis("false positive rate", limits=UNIT), Axis("true positive rate", limits=UNIT)
    return Chart(f"ROC: area {figure(curve.roc_area, 3)}", *axes, marks)


def precision_recall_chart(curve: Thresholds, position: int, best: int) -> Chart:
    shown = _drawn(curve, 1, position, best)
    x, y = curve.recall[shown].repeat(2)[1:-1], curve.precision[shown[1:]].repeat(2)
    marks = [
        Band(x, np.zeros(len(x)), y, colour="accent", alpha=0.12),
        Line([0, 1], curve.precision[[-1, -1]], 1, "dotted", colour="muted", name="guessing"),
        Line(x, y, colour="accent"),
        *_dots(curve.recall, curve.precision, position, best),
    ]
    axes = Axis("recall", limits=UNIT), Axis("precision", limits=UNIT)
    return Chart(f"Precision-recall: area {figure(curve.average_precision, 3)}", *axes, marks)
