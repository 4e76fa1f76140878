"""A table before any model: two columns against each other, its images, and its classes' sizes."""

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.data.dataset import labels_of
from mdlgui.engine.data.overview import cell_text, class_counts
from mdlgui.engine.data.table import Column, Table
from mdlgui.gui.plotting.chart import (
    SYMBOLS,
    Axis,
    Boxes,
    Cells,
    Chart,
    Mark,
    Points,
    Texts,
    sample_note,
    thinned,
)

MOST_CLASSES = 10  # as many as there are colours
MOST_TICKS = 12
GRID_SIDE = 10


def _short(label: str) -> str:
    return label if len(label) <= 18 else label[:17] + "…"


def _placed(column: Column, rows: Array, seed: int) -> tuple[Array, Axis]:
    """Categories are spread a little, so that their points do not hide each other."""
    values = column.values[rows].astype(float)
    if column.coded:
        spread = np.where(
            values < 0, np.nan, values + np.random.default_rng(seed).uniform(-0.25, 0.25, len(rows))
        )
        named = [(float(at), _short(level)) for at, level in enumerate(column.levels[:MOST_TICKS])]
        return spread, Axis(column.name, ticks=named if len(column.levels) <= MOST_TICKS else [])
    values[np.abs(values) > 1e100] = np.nan  # no axis can span them
    if column.kind == "date" and len(known := np.sort(values[~np.isnan(values)])):
        ticks = [(float(at), cell_text(column, at)[:10]) for at in np.unique(known[[0, len(known) // 2, -1]])]
        return values, Axis(column.name, ticks=ticks)
    return values, Axis(column.name)


def scatter_chart(across: Column, up: Column, classes: Column | None) -> Chart:
    count = len(across.values)
    rows = thinned(count)
    (x, x_axis), (y, y_axis) = _placed(across, rows, 0), _placed(up, rows, 1)
    size, alpha = (7.0, 0.85) if count <= 200 else (4.5, 0.55)
    marks: list[Mark] = [Points(x, y, size, colour="train", alpha=alpha)]
    if classes is not None:
        codes, names = labels_of(classes)
        if len(names) <= MOST_CLASSES:
            members = [codes[rows] == at for at in range(len(names))]
            marks = [
                Points(x[of], y[of], size, SYMBOLS[at], colour=at, name=_short(name), alpha=alpha)
                for at, (name, of) in enumerate(zip(names, members, strict=True))
            ]
    return Chart(f"Scatter plot{sample_note(count)}", x_axis, y_axis, marks)


def images_chart(table: Table, classes: Column | None) -> Chart:
    """A row of examples for each of the first classes, or else the first images."""
    assert table.pixels is not None and table.image_shape is not None
    height, width = table.image_shape
    groups, names = labels_of(classes) if classes else (np.arange(table.rows) // GRID_SIDE, ())
    lines = min(int(groups.max()) + 1, GRID_SIDE) or 1
    picture = np.zeros((lines, height, GRID_SIDE, width))
    for line in range(lines):
        images = table.pixels[np.flatnonzero(groups == line)[:GRID_SIDE]].reshape(-1, height, width)
        picture[line, :, : len(images)] = images.transpose(1, 0, 2)
    ticks = [((line + 0.5) * height, _short(name)) for line, name in enumerate(names[:lines])]
    return Chart(
        "The first images" + (" of each class" if names else ""),
        Axis(hidden=True),
        Axis(ticks=ticks, inverted=True),
        [Cells(picture.reshape(lines * height, -1), "grey", (0, 255))],
        square=True,
    )


def classes_chart(target: Column) -> Chart:
    """Of many classes, the largest."""
    counts = list(class_counts(target).items())
    title = f"Rows in each class of {target.name}"
    if len(counts) > MOST_CLASSES:
        title = f"Rows in the {MOST_CLASSES} largest of {len(counts):,} classes"
        counts = sorted(counts, key=lambda item: -item[1])[:MOST_CLASSES]
    sizes = [size for _, size in counts]
    marks: list[Mark] = [
        Boxes([0], [at - 0.4], [size], [at + 0.4], colour=at) for at, size in enumerate(sizes)
    ]
    marks.append(Texts(sizes, range(len(sizes)), [f" {size:,}" for size in sizes], (0, 0.5)))
    ticks = [(float(at), _short(name)) for at, (name, _) in enumerate(counts)]
    across = Axis(limits=(0, 1.3 * max([*sizes, 1])), hidden=True)
    return Chart(title, across, Axis(ticks=ticks, inverted=True), marks)
