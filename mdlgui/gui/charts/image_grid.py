"""Many small images in one chart, each under its caption."""

import math
from collections.abc import Sequence

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.gui.plotting.chart import Axis, Boxes, Cells, Chart, Shades, Texts

ASPECT = 2.2  # about the width of a tab over its height


def image_grid(
    title: str,
    images: Array,
    captions: Sequence[str],
    shades: Shades = "grey",
    limits: tuple[float, float] = (0, 255),
    legend: str = "",
    ends: tuple[str, str] | None = None,
    columns: int = 0,
) -> Chart:
    """`images` is (images, height, width), laid out row by row. A `legend` names the colour bar."""
    count, height, width = images.shape
    gap, strip = max(width // 8, 1), max(height // 4, 1)
    rows = math.ceil(count / columns) if columns else max(round(math.sqrt(count / ASPECT)), 1)
    columns = columns or math.ceil(count / rows)
    row, column = np.divmod(np.arange(count), columns)
    left, top = column * (width + gap) + gap, row * (height + strip) + strip
    mosaic = np.full((rows * (height + strip) + 1, columns * (width + gap) + gap), np.nan)
    for image, x, y in zip(images, left, top, strict=True):
        mosaic[y : y + height, x : x + width] = image
    extent = (0, 0, mosaic.shape[1], mosaic.shape[0])
    marks = [
        Cells(mosaic, shades, limits, extent, ends=ends, name=legend),
        Boxes(left, top, left + width, top + height, "faint", alpha=0),
        Texts(left + width / 2, top, captions, (0.5, 1), (width + gap, strip)),
    ]
    return Chart(title, Axis(hidden=True), Axis(hidden=True, inverted=True), marks, square=True)
