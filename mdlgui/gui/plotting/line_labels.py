"""Writing a line's name beside the line itself, so that the eye need not travel to a legend.

Places above and below the line are tried, and the one that covers least of what else is drawn wins.
"""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QRectF, QSizeF

from mdlgui.engine.base.arrays import Array
from mdlgui.gui.plotting.chart import Chart, Line, Mark, Rule

MOST_LABELS = 5  # more would crowd the plot, and go into the legend
LONGEST_NAME = 26
PLACES = 16  # tried along each line
SPACING = 4  # pixels between the samples of a line, and between a line and its label


def labelled_lines(chart: Chart) -> list[Mark]:
    """The marks that carry their own names: all the chart's named lines, or none."""
    lines = {mark.name: mark for mark in chart.marks if mark.name and isinstance(mark, Line | Rule)}
    few = len(lines) <= MOST_LABELS and all(len(name) <= LONGEST_NAME for name in lines)
    return list(lines.values()) if few else []


def sampled(x: Array, y: Array, area: QSizeF) -> Array:
    """(samples, 2) evenly spaced pixels along the part of a line that is in sight."""
    known = np.isfinite(x + y)
    x, y = x[known].clip(-9, area.width() + 9), y[known].clip(-9, area.height() + 9)
    if len(x) == 0:
        return np.zeros((0, 2))
    travelled = np.append(0, np.hypot(np.diff(x), np.diff(y)).cumsum())
    steps = np.linspace(0, travelled[-1], min(int(travelled[-1] / SPACING) + 2, 400))
    x, y = np.interp(steps, travelled, x), np.interp(steps, travelled, y)
    inside = (x >= 0) & (x <= area.width()) & (y >= 0) & (y <= area.height())
    return np.column_stack([x[inside], y[inside]])


def corners_along(line: Array, size: QSizeF, area: QSizeF) -> Array:
    """(places, 2) top left corners for a label of this size, beside the (samples, 2) pixels of a line."""
    width, height = size.width(), size.height()
    anchors = line[np.linspace(0, len(line) - 1, PLACES).astype(int)]
    beside = [
        (dx, dy) for dx in (-width - SPACING, -width / 2, SPACING) for dy in (-height - SPACING, SPACING)
    ]
    corners = (anchors[:, None] + beside).reshape(-1, 2)
    return np.asarray(corners.clip(0, (max(area.width() - width, 0), max(area.height() - height, 0))))


def best_place(line: Array, size: QSizeF, area: QSizeF, others: Array, taken: Sequence[QRectF]) -> int:
    """Among the `corners_along` the line. `others` are pixels too, and `taken` the texts already placed."""
    width, height, corners = size.width(), size.height(), corners_along(line, size, area)
    left, top = corners[:, :1], corners[:, 1:]

    def outside_by(points: Array) -> Array:
        """(places, points): how far each point lies outside the label. It is negative under the label."""
        x, y = np.ascontiguousarray(points.T, np.float32)
        across = np.abs(x - (left + width / 2).astype(np.float32)) - width / 2
        up = np.abs(y - (top + height / 2).astype(np.float32)) - height / 2
        distances: Array = np.maximum(across, up)
        return distances

    own, other = outside_by(line), outside_by(others)
    cost = 8.0 * ((own < 1).sum(axis=1) + (other < 3).sum(axis=1))
    cost += 0.3 * (other < height).sum(axis=1)  # another line nearby leaves it unclear whose name it is
    cost -= 2 * left[:, 0] / area.width()  # all else being equal, at the end where reading stops
    for text in taken:
        near_across = (
            np.abs(left[:, 0] + width / 2 - text.center().x()) < (width + text.width()) / 2 + SPACING
        )
        near_up = np.abs(top[:, 0] + height / 2 - text.center().y()) < (height + text.height()) / 2
        cost += 1e4 * (near_across & near_up)
    return int(cost.argmin())
