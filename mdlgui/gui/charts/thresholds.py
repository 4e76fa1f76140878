"""The errors at every threshold, and the ROC and precision-recall curves."""

from collections.abc import Mapping
from typing import get_args

import numpy as np

from mdlgui.engine.analysis.thresholds import Thresholds
from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.formatting import figure
from mdlgui.gui.plotting.chart import Axis, Chart, Line, Mark, Points, Rule, Style

MOST_LEVELS = 1500
UNIT = (-0.03, 1.03)


def _drawn(curve: Thresholds, *marked: int) -> Array:
    """The levels to draw: all, or an even sample."""
    count = len(curve.levels)
    return np.union1d(np.linspace(0, count - 1, min(count, MOST_LEVELS)).round().astype(int), marked)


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
        Line(x, steps(curve.fp), 1.4, "dashed", colour=0, name="false positives"),
        Line(x, steps(curve.errors - curve.fp), 1.4, "dotted", colour=1, name="false negatives"),
        Line(x, steps(curve.errors), 2.2, name="both"),
        Points([least], [curve.errors[best] / rows], 20, "star", hollow=True, colour="truth", name="least"),
        Rule(threshold, width=2, colour="muted", movable=True),
    ]
    axes = Axis(f"threshold on {label}", limits=(low, high)), Axis("share of all rows")
    return Chart("Errors at each threshold", *axes, marks)


def curve_points(curve: Thresholds, roc: bool) -> tuple[Array, Array]:
    return (curve.false_positive_rate, curve.recall) if roc else (curve.recall, curve.precision)


def ranking_chart(curves: Mapping[str, Thresholds], roc: bool, position: int | None = None) -> Chart:
    """The ROC curves, or else the precision-recall curves. The first has a ring at the level `position`."""
    first, several = next(iter(curves.values())), len(curves) > 1
    area = figure(first.roc_area if roc else first.average_precision, 3)
    guessing = [0, 1] if roc else first.precision[[-1, -1]]
    marks: list[Mark] = [Line([0, 1], guessing, 1, "dotted", colour="muted", name="guessing")]
    for at, (name, curve) in enumerate(curves.items()):
        x, y = (values[_drawn(curve, 1)] for values in curve_points(curve, roc))
        if not roc:  # in steps, as its area is measured
            x, y = x.repeat(2)[1:-1], y[1:].repeat(2)
        colour, style = at if several else "ink", get_args(Style)[at % 3]
        marks.append(Line(x, y, 2, style, colour=colour, name=name * several))
    if position is not None:
        x, y = curve_points(first, roc)
        marks.append(Points([x[position]], [y[position]], 11, hollow=True, name="this threshold"))
    across, up = ("false positive rate", "true positive rate") if roc else ("recall", "precision")
    title = ("ROC" if roc else "Precision-recall") + (" curves" if several else f": area {area}")
    return Chart(title, Axis(across, limits=UNIT), Axis(up, limits=UNIT), marks, compact=True)
