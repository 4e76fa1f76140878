"""Confusion matrices as heatmaps."""

from mdlgui.engine.arrays import Array
from mdlgui.gui.plotting.chart import Axis, Cells, Chart


def confusion_chart(matrix: Array, classes: tuple[str, ...], title: str) -> Chart:
    """Rows are actual classes, from the top; columns are predicted ones."""
    ticks = list(enumerate(classes))
    texts = [[str(count) for count in row] for row in matrix.tolist()] if len(classes) <= 60 else None
    cells = Cells(matrix, "amount", (0, max(int(matrix.max()), 1)), texts=texts, name="rows")
    return Chart(title, Axis("predicted", ticks=ticks), Axis("actual", ticks=ticks, inverted=True), [cells])
