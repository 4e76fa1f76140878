"""The rows behind cells of a confusion matrix: as images if they are images, else as a table."""

import numpy as np

from mdlgui.engine.analysis.judged_rows import JudgedRows
from mdlgui.engine.base.formatting import plural
from mdlgui.engine.base.sheet import Cell, Sheet
from mdlgui.engine.data.dataset import Input
from mdlgui.gui.charts.image_grid import image_grid
from mdlgui.gui.plotting.page import Page
from mdlgui.gui.views.base.look import Look

ACTUAL, PREDICTED = "List the rows of", "predicted as"
ANY = -1  # as the actual class: any; as the predicted one: any but the actual
IMAGE_COLUMNS, MOST_IMAGES = 7, 35
MOST_ROWS, MOST_INPUTS = 2000, 50


def _as_written(value: float, column: Input) -> Cell:
    if np.isnan(value):
        return None
    if column.levels:
        return column.levels[int(value)] if value >= 0 else "another category"
    return int(value) if value % 1 == 0 and abs(value) < 1e15 else value


def cell_page(look: Look, judged: JudgedRows, actual: int, predicted: int) -> Page:
    """Many rows come a batch at a time. Past the last it starts again."""
    data, names = judged.data, judged.data.classes
    inside = judged.predicted != judged.actual if predicted == ANY else judged.predicted == predicted
    found = np.flatnonzero(inside if actual == ANY else inside & (judged.actual == actual))
    found = found[np.argsort(data.source_rows[judged.rows[found]], kind="stable")]
    cell = (
        f"{'any' if actual == ANY else names[actual]} → {'wrong' if predicted == ANY else names[predicted]}"
    )
    if len(found) == 0:
        return Page(text=f"No row is in {cell}.")
    most = MOST_IMAGES if data.image_shape else MOST_ROWS
    of_cell, batch = look.settings.get("batch", (cell, 0))
    batch = batch if of_cell == cell else 0
    if len(found) > most:
        look.button("Next rows", {"batch": (cell, batch + 1)})
    start = batch % -(-len(found) // most) * most
    shown = found[start : start + most]
    rows, numbers = judged.rows[shown], (data.source_rows[judged.rows[shown]] + 1).tolist()
    pairs = [(names[judged.actual[at]], names[judged.predicted[at]]) for at in shown]
    part = f"{start + 1:,} to {start + len(shown):,} of " if len(shown) < len(found) else ""
    title = f"{cell}: {part}{len(found):,} row{plural(len(found))}"
    if data.image_shape:
        images = data.x[rows].reshape(-1, *data.image_shape)
        captions = [" → ".join(pair) for pair in pairs]
        if ANY in (actual, predicted):
            title += ", actual → predicted"
        else:  # the title says it for all
            captions = [""] * len(pairs)
        grid = image_grid(title, images, captions, columns=IMAGE_COLUMNS)
        return Page((grid,))
    inputs = data.inputs[:MOST_INPUTS]
    lines: list[list[Cell]] = [
        [number, *pair, *map(_as_written, values, inputs)]
        for number, pair, values in zip(numbers, pairs, data.x[rows, :MOST_INPUTS].tolist(), strict=True)
    ]
    header = ["row", "actual", "predicted", *(column.name for column in inputs)]
    sheet = Sheet(title, header, lines, ["Its place among the data's rows, from 1."])
    look.interaction.unfolded = True
    return Page((), (sheet,), f"{title}.")
