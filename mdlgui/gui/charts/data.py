"""A table before any model: one column against another, correlations, images, and the classes' sizes."""

from collections.abc import Sequence

import numpy as np

from mdlgui.engine.analysis.inspection.description import Groups, crossed
from mdlgui.engine.base.arrays import Array
from mdlgui.engine.data.dataset import labels_of
from mdlgui.engine.data.overview import class_counts
from mdlgui.engine.data.table import Column, Table
from mdlgui.gui.charts.bars import histogram, named_bars
from mdlgui.gui.charts.boxes import box_outline, five_numbers
from mdlgui.gui.charts.fit import dots
from mdlgui.gui.plotting.chart import (
    MOST_POINTS,
    SYMBOLS,
    Axis,
    Boxes,
    Cells,
    Chart,
    Mark,
    Texts,
    sample_note,
    thinned,
)

MOST_CLASSES = 10  # as many as there are colours
MOST_BINS = 30
GRID_SIDE = 10


def _short(label: str) -> str:
    return label if len(label) <= 18 else label[:17] + "…"


def _placed(column: Column, rows: Array) -> tuple[Array, Axis]:
    values = column.values[rows].astype(float)
    values[np.abs(values) > 1e100] = np.nan  # no axis can span them
    return values, Axis(column.name, dated=column.kind == "date")


def scatter_chart(across: Column, up: Column, classes: Column | None, source_rows: Array) -> Chart:
    """Of two columns of numbers, whose cells come from these rows of the table."""
    count = len(across.values)
    rows = thinned(count)
    (x, x_axis), (y, y_axis), source = _placed(across, rows), _placed(up, rows), source_rows[rows]
    marks: list[Mark] = [dots(x, y, "train", "", count, rows=source)]
    codes, names = labels_of(classes) if classes else (source, ())
    if 0 < len(names) <= MOST_CLASSES:
        members = [codes[rows] == at for at in range(len(names))]
        marks = [
            dots(x[of], y[of], at, _short(name), count, SYMBOLS[at], source[of])
            for at, (name, of) in enumerate(zip(names, members, strict=True))
        ]
    return Chart(f"{up.name}, against {across.name}{sample_note(count)}", x_axis, y_axis, marks)


def _group_axis(groups: Groups) -> Axis:
    ticks = [(at, f"{_short(name)} ({len(rows):,})") for at, (name, rows) in enumerate(groups.items())]
    return Axis(ticks=ticks, limits=(-0.6, max(len(groups), 3) - 0.4), inverted=True, zooms=False)


def shares_chart(title: str, groups: Groups, classes: Groups) -> Chart:
    """A bar for each group, divided among the classes."""
    counts = crossed(groups, classes)
    shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
    ends, places = shares.cumsum(axis=1), np.arange(len(groups))
    marks: list[Mark] = []
    for at, name in enumerate(classes):
        share, end = shares[:, at], ends[:, at]
        colour = at if at < MOST_CLASSES else "muted"
        marks.append(Boxes(end - share, places - 0.36, end, places + 0.36, colour=colour, name=_short(name)))
        percents = [f"{part:.0%}" for part in share]
        marks.append(Texts(end - share / 2, places, percents, room=(share, 0.9), bold=True, colour="paper"))

    def tip(x: float, y: float) -> str:
        at = int(np.clip(round(y), 0, len(groups) - 1))
        parts = (
            f"{name}: {count:,} of {counts[at].sum():,}"
            for name, count in zip(classes, counts[at], strict=True)
        )
        return "\n".join([list(groups)[at], *parts])

    return Chart(title, Axis(limits=(0, 1), hidden=True, zooms=False), _group_axis(groups), marks, tip)


def group_boxes_chart(title: str, groups: Groups, numbers: Column, source_rows: Array) -> Chart:
    """A box plot for each group. The rows beyond its whiskers are drawn."""
    values, across = _placed(numbers, np.arange(len(source_rows)))
    marks: list[Mark] = []
    for y, members in enumerate(groups.values()):
        if len(rows := members[~np.isnan(values[members])]):
            low, *_, high = five_numbers(values[rows])
            beyond = rows[(values[rows] < low) | (values[rows] > high)]
            beyond = beyond[thinned(len(beyond), MOST_POINTS // len(groups))]
            marks += box_outline(values[rows], y, "train")
            marks.append(
                dots(
                    values[beyond],
                    np.full(len(beyond), y),
                    "train",
                    "",
                    MOST_POINTS,
                    rows=source_rows[beyond],
                )
            )
    return Chart(title, across, _group_axis(groups), marks)


def histograms_chart(title: str, numbers: Column, groups: Groups) -> Chart:
    """One for each group, over the same bins."""
    values, across = _placed(numbers, np.arange(len(numbers.values)))
    known = values[~np.isnan(values)]
    low, high = (known.min(), known.max()) if len(known) else (0, 1)
    if high - low <= MOST_BINS and not (known % 1).any() and abs(high) < 1e12:
        edges = np.arange(low - 0.5, high + 1)
    else:
        edges = np.linspace(low, high, int(np.clip(np.sqrt(len(known)), 5, MOST_BINS)) + 1)
    marks: list[Mark] = []
    for at, (name, rows) in enumerate(groups.items()):
        heights = np.histogram(values[rows][~np.isnan(values[rows])], edges)[0]
        marks += histogram(edges, heights, at if name else "train", _short(name))
    return Chart(title, across, Axis("rows", whole=True), marks)


def correlations_chart(names: Sequence[str], correlations: Array) -> Chart:
    texts = [[f"{r:.2f}".replace("-", "−") if np.isfinite(r) else "" for r in row] for row in correlations]

    def tip(x: float, y: float) -> str:
        column, row = (int(np.clip(round(at), 0, len(names) - 1)) for at in (x, y))
        return f"{names[row]} and {names[column]}: r = {texts[row][column] or 'undefined'}"

    across = Axis(ticks=[(at, str(at + 1)) for at in range(len(names))])
    down = Axis(ticks=[(at, f"{_short(name)}  {at + 1}") for at, name in enumerate(names)], inverted=True)
    cells = Cells(np.nan_to_num(correlations), "diverging", (-1, 1), texts=texts)
    return Chart("Correlations", across, down, [cells], tip)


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
    names, sizes = [_short(name) for name, _ in counts], [size for _, size in counts]
    return named_bars(title, "rows", names, sizes, range(len(sizes)), [f"{size:,}" for size in sizes])
