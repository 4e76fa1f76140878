"""Confusion matrices as heatmaps. Rows are actual classes, from the top; columns are predicted ones."""

from dataclasses import replace

import numpy as np

from mdlgui.engine.analysis.class_scores import (
    FORMULAS,
    MEANINGS,
    cells_of,
    commonest_mistakes,
    defined,
    per_class,
    shares,
    workings,
)
from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.sheet import cell_text
from mdlgui.gui.plotting.chart import Axis, Cells, Chart, Mark, Segments, Texts

MOST_WRITTEN = 60  # classes; the numbers appear once zooming has made room for them
MOST_WITH_MARGINS = 15
OUTCOMES = np.array([["TP\n", "FN\n"], ["FP\n", "TN\n"]])  # with the first class as the positive one


def _texts(values: Array, sign: str = "") -> Array:
    """Counts, or shares as percentages."""
    style = sign + (".1%" if values.dtype.kind == "f" else "d")
    zero = "0" if len(values) <= MOST_WITH_MARGINS else ""
    texts = [f"{v:{style}}".replace("-", "−") if v else zero for v in values.ravel().tolist()]
    return np.where(np.isnan(values), "–", np.reshape(texts, values.shape))


def _heat(values: Array, cells: Cells, sign: str = "", names: Array | str = "") -> Cells:
    """`names` go before the numbers."""
    texts = np.char.add(names, _texts(values, sign)).tolist() if len(values) <= MOST_WRITTEN else None
    low, high = _texts(np.array(cells.limits, dtype=values.dtype), sign).tolist()
    return replace(cells, texts=texts, ends=(low, high))


def _largest(values: Array) -> float:
    return float(np.nan_to_num(np.abs(values)).max()) or 1.0


def _margin(classes: int) -> float:
    """The width of a row or column of totals, in cells."""
    return min(0.27 * classes, 1.4)


def _margin_places(classes: int) -> Array:
    return classes - 0.5 + _margin(classes) * (np.arange(3) + 0.55)


def _margins(matrix: Array) -> list[Mark]:
    """Totals, recall and F to the right; totals and precision below."""
    count, scores = len(matrix), per_class(matrix)
    (first, second, third), each = _margin_places(count), np.arange(count)
    wide, tall = _margin(count) * 0.88, min(_margin(count), 1.0)

    def written(values: Array) -> list[str]:
        return ["0/0" if np.isnan(value) else f"{value:.3f}" for value in values]

    def column(x: float, texts: list[str], colour: str = "ink") -> Texts:
        return Texts(
            np.full(len(texts), x), [*each, first][: len(texts)], texts, room=(wide, tall), colour=colour
        )

    def row(y: float, texts: list[str], colour: str = "ink") -> Texts:
        return Texts(each, np.full(count, y), texts, room=(0.84, tall), colour=colour)

    edge, end = count - 0.5, third + wide / 2
    return [
        Segments([edge, -0.5], [-0.5, edge], [edge, end], [end, edge], colour="faint", framed=False),
        column(first, [*map(str, matrix.sum(axis=1)), str(matrix.sum())], "muted"),
        column(second, written(scores["recall"])),
        column(third, written(scores["F"])),
        row(first, list(map(str, matrix.sum(axis=0))), "muted"),
        row(second, written(scores["precision"])),
    ]


def cell_at(x: float, y: float, classes: int) -> tuple[int, int] | None:
    """The actual and the predicted class under the pointer."""
    return (round(y), round(x)) if -0.5 < x < classes - 0.5 and -0.5 < y < classes - 0.5 else None


def score_at(x: float, y: float, classes: int) -> tuple[str, int] | None:
    """The score in the margins under the pointer, and its class."""
    for along, beyond, names in ((y, x, ("recall", "F")), (x, y, ("precision",))):
        for name, position in zip(names, _margin_places(classes)[1:], strict=False):
            if -0.5 < along < classes - 0.5 and abs(beyond - position) <= _margin(classes) / 2:
                return (name, round(along)) if classes <= MOST_WITH_MARGINS else None
    return None


def _axes(classes: tuple[str, ...], margins: bool = False) -> tuple[Axis, Axis]:
    ticks: list[tuple[float, str]] = list(enumerate(classes))
    across, down = Axis("predicted", ticks=ticks, above=True), Axis("actual", ticks=ticks, inverted=True)
    if len(classes) > 5 and max(map(len, classes)) > 4:  # such names do not fit side by side
        numbers = [(at, f"#{at + 1}") for at, _ in ticks]
        across = replace(across, label="predicted, numbered as the rows", ticks=numbers)
        down = replace(down, ticks=[(at, f"#{at + 1} {name}") for at, name in ticks])
    if not margins:
        return across, down
    positions, half = _margin_places(len(classes)).tolist(), _margin(len(classes)) / 2
    return (
        replace(
            across,
            ticks=[*(across.ticks or ()), *zip(positions, ("total", "recall", "F"), strict=True)],
            limits=(-0.5, positions[2] + half),
        ),
        replace(
            down,
            ticks=[*(down.ticks or ()), *zip(positions, ("total", "precision"), strict=False)],
            limits=(-0.5, positions[1] + half),
        ),
    )


def positive_first(
    matrix: Array, classes: tuple[str, ...], positive: int
) -> tuple[Array, tuple[str, ...], int]:
    """All three as they are drawn: with two classes, the true positives stand top left."""
    return (
        (matrix[::-1, ::-1], classes[::-1], 0)
        if len(classes) == 2 and positive
        else (matrix, classes, positive)
    )


def found_and_right(matrix: Array, classes: tuple[str, ...], positive: int) -> str:
    """A matrix's caption: recall and precision in words or, of many classes, the commonest mistakes."""
    right, rows = int(matrix.trace()), int(matrix.sum())
    if len(classes) > 2:
        named = [f"{classes[a]} → {classes[p]} ({matrix[a, p]:,})" for a, p in commonest_mistakes(matrix)]
        mistakes = f" The commonest mistakes: {', '.join(named)}." if named else ""
        return f"{right:,} of {rows:,} predictions are right ({right / rows:.1%}).{mistakes}"
    scores, name = per_class(matrix), f"“{classes[positive]}”"
    recall, precision = scores["recall"][positive], scores["precision"][positive]
    if np.isnan(precision) or np.isnan(recall):
        return f"It never answers {name}." if np.isnan(precision) else f"None of these rows is {name}."
    found = f"It finds {recall:.0%} of the rows that are {name}"
    return f"{found}, and is right about {precision:.0%} of those it names."


def confusion_chart(
    matrix: Array,
    classes: tuple[str, ...],
    title: str,
    share_of: str = "",
    positive: int | None = None,
    margins: bool = False,
) -> Chart:
    """`share_of` is as in `shares`. A `positive` one of two classes names the cells TP, FP, FN and TN.

    `margins` adds totals and scores, if the classes are few enough.
    """
    count, values = len(classes), shares(matrix, share_of)
    margins &= count <= MOST_WITH_MARGINS
    wrong = ~np.eye(count, dtype=bool)
    names = np.roll(OUTCOMES, positive, (0, 1)) if count == 2 and positive is not None else ""
    # Mistakes have a scale of their own: on the diagonal's, those of a good classifier would be blank.
    # The diagonal's starts below zero, so that the few rows of a rare class do not look like none.
    most = _largest(values.diagonal())
    right = Cells(values, "amount", (-0.3 * most, 1.4 * most))
    mistakes = Cells(np.where(wrong, values, np.nan), "mistakes", (0, _largest(values * wrong)))
    marks = [
        _heat(values, right, names=names),
        _heat(values, mistakes, names=names),
        *(_margins(matrix) if margins else ()),
    ]

    def tip(x: float, y: float) -> str:
        if (cell := cell_at(x, y, count)) is not None:
            actual, predicted = (classes[at] for at in cell)
            return (
                f"{actual} → {predicted}: {matrix[cell]:,}\n"
                f"of {matrix[cell[0]].sum():,} that are {actual}\n"
                f"of {matrix[:, cell[1]].sum():,} predicted as {predicted}"
            )
        if (found := score_at(x, y, count)) is None:
            return ""
        name, working = found[0], workings(matrix, found[1])[found[0]]
        steps = f"{FORMULAS[name]} = {working.counts} = {cell_text(defined(working.value))}"
        return f"{name} of {classes[found[1]]} = {steps}\n{MEANINGS[name]}"

    return Chart(title, *_axes(classes, margins), marks, tip, compact=True)


def difference_chart(
    first: Array, second: Array, classes: tuple[str, ...], title: str, share_of: str = ""
) -> Chart:
    values = shares(first, share_of) - shares(second, share_of)
    reach = _largest(values)
    cells = Cells(values, "diverging", (-reach, reach), name="first minus second")

    def tip(x: float, y: float) -> str:
        if (cell := cell_at(x, y, len(classes))) is None:
            return ""
        return f"{classes[cell[0]]} → {classes[cell[1]]}: {first[cell]:,} against {second[cell]:,}"

    return Chart(title, *_axes(classes), [_heat(values, cells, sign="+")], tip, compact=True)


def outline(cells: Array, width: float = 2.5) -> Segments:
    """The border of a (classes, classes) mask."""
    padded = np.pad(cells, 1)
    (y, x), (v, u) = (np.nonzero(np.diff(padded, axis=side)) for side in (0, 1))
    starts, ends = (np.r_[x - 1, u], np.r_[y, v - 1]), (np.r_[x, u], np.r_[y, v])
    x0, y0, x1, y1 = (part - 0.5 for part in (*starts, *ends))
    return Segments(x0, y0, x1, y1, width, framed=False)


def lit(chart: Chart, score: str, positive: int, classes: int) -> Chart:
    """With the cells outside a score's denominator faded, and those of its numerator outlined in bold."""
    top, bottom = cells_of(score, positive, classes)
    veil = Cells(np.where(bottom, np.nan, 0), "grey", alpha=0.8, framed=False)
    return replace(chart, marks=[*chart.marks, veil, outline(bottom, 1.2), outline(top, 3.5)])
