"""Small images in a grid, each with a caption."""

from collections.abc import Sequence

import numpy as np

from mdlgui.engine.arrays import Array
from mdlgui.gui.plotting.chart import Axis, Cells, Chart, Texts


def image_grid(
    images: Array, captions: Sequence[str], title: str, columns: int, tips: Sequence[str] = ()
) -> Chart:
    """`images` is (count, height, width), from 0 for the background upwards. `tips` go with them."""
    count, height, width = images.shape
    rows, caption = max(-(-count // columns), 1), max(round(0.36 * height), 1)
    down, across = height + caption, width + max(width // 7, 1)
    tiles = np.full((rows * columns, down, across), np.nan)
    tiles[:count, :height, :width] = images
    mosaic = tiles.reshape(rows, columns, down, across).swapaxes(1, 2).reshape(rows * down, columns * across)
    row, column = np.divmod(np.arange(count), columns)

    def tip(x: float, y: float) -> str:
        at = int(y + 0.5) // down * columns + int(x + 0.5) // across
        return tips[at] if -0.5 < x < columns * across - 0.5 and y > -0.5 and at < len(tips) else ""

    marks = [
        Cells(mosaic, "grey", (0, float(images.max(initial=1)))),
        Texts(
            column * across + (width - 1) / 2, row * down + height - 1, captions, (0.5, 0), (across, caption)
        ),
    ]
    return Chart(title, Axis(hidden=True), Axis(hidden=True, inverted=True), marks, tip, square=True)
