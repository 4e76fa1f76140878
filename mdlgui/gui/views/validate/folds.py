"""The Folds tab: which rows each split holds out, and what each split scores."""

from functools import partial
from itertools import islice

import numpy as np

from mdlgui.engine.base.monitor import Monitor
from mdlgui.engine.base.sheet import Cell, Sheet
from mdlgui.engine.run.results import Results
from mdlgui.gui.plotting.chart import Axis, Boxes, Cells, Chart, Mark, Segments, thinned
from mdlgui.gui.plotting.page import Page
from mdlgui.gui.session import Session
from mdlgui.gui.views.base.view import View, Work
from mdlgui.gui.widgets.fields import check_box

MOST_SPLITS = 100
MOST_ROWS = 900
MOST_CLASSES = 10
MOST_UNSORTED_CLASSES = 4  # a band of more, in the file's order, is only noise
MOST_DIVIDED_GROUPS = 60


def folds_page(results: Results, index: int, by_class: bool, current: int, monitor: Monitor) -> Page:
    data, plan = results.data, results.study.plan
    order = np.argsort(data.y, kind="stable") if by_class else np.arange(data.rows)
    by_group = plan.grouped and not by_class and plan.scheme.name != "forward"
    if by_group:
        order = np.argsort(plan.rows.group_of, kind="stable")
    shown = order[thinned(data.rows, MOST_ROWS)]
    classes = data.classes if len(data.classes) <= MOST_CLASSES else ()
    scores = results.scores.splits
    picture, rows = [], []
    for number, split in enumerate(islice(plan, MOST_SPLITS)):
        monitor.check()
        held = np.full(data.rows, np.nan)  # a row in neither part stays blank
        held[split.train] = 0
        held[split.validation] = 1
        picture.append(held[shown])
        counts = np.bincount(data.y[split.validation], minlength=len(classes)).tolist() if classes else []
        score = None if scores is None else float(scores[index, number])
        row: list[Cell] = [number + 1, len(split.train), len(split.validation), score, *counts]
        rows.append(row)
    count, right = len(rows), data.rows + 0.5
    parts, extent = np.array(picture), (0.5, 0.5, right, count + 0.5)
    marks: list[Mark] = [
        Boxes([], [], [], [], colour="train", alpha=0.25, name="trains"),
        Boxes([], [], [], [], colour="validation", name="held out"),
        Cells(parts, "rows", extent=extent, alpha=0.25),
        Cells(np.where(parts == 1, 1, np.nan), "rows", extent=extent),
    ]
    if count <= 30:
        edges = np.arange(1.5, count)
        marks.append(Boxes([0.5], edges - 0.04, [right], edges + 0.04, colour="paper"))
    if by_group and len(plan.rows.group_sizes) <= MOST_DIVIDED_GROUPS:
        ends = np.cumsum(plan.rows.group_sizes)[:-1] + 0.5
        marks.append(Segments(ends, [0.5], ends, [count + 0.5], colour="paper"))
    if classes and (by_class or len(classes) <= MOST_UNSORTED_CLASSES):
        band = max(count / 14, 0.2)
        marks.append(Cells(data.y[shown][None], "classes", extent=(0.5, 0.4 - band, right, 0.4)))
        marks += [Boxes([], [], [], [], colour=at, name=f"class {name}") for at, name in enumerate(classes)]
    if 0 <= current < count:
        marks.append(Boxes([0.5], [current + 0.5], [right], [current + 1.5], "ink", 2.5, alpha=0))
    across = "row"
    if by_class:
        across += f", sorted by {data.target}"
    elif by_group:
        across += f", grouped by {results.experiment.groups}"
    elif results.experiment.order_by:
        across += f", in order of {results.experiment.order_by}"
    if len(shown) < data.rows:
        across += f" ({len(shown):,} of {data.rows:,} drawn)"
    stride = 1 if count <= 20 else 5 if count <= 50 else 10
    ticks = [(number, str(number)) for number in range(stride, count + 1, stride)]
    chart = Chart(
        plan.description + (f": the first {count} of {plan.count:,} splits" if count < plan.count else ""),
        Axis(across, whole=True),
        Axis("split", ticks=ticks, inverted=True),
        marks,
    )
    title = f"validation {results.score.title} of {results.label(index)}"
    header = ["split", "training rows", "held-out rows", title, *(f"held-out {name}" for name in classes)]
    sheet = Sheet("Splits", header, rows, ["", "", "", results.score.formula])
    return Page((chart,), (sheet,), f"{plan.scheme.summary} Every model is judged on the same splits.")


class FoldsTab(View):
    title = "Folds"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.by_class = check_box("Sort the rows by their target", self.refresh)
        self.add_control("", self.by_class)
        self.page_widget.row_chosen.connect(self.refresh)
        self.page_widget.clicked.connect(self._select_split)

    def _select_split(self, _: int, x: float, y: float) -> None:
        self.page_widget.numbers.setChecked(True)
        self.page_widget.table(0).selectRow(round(y) - 1)

    @staticmethod
    def unavailable(results: Results) -> str:
        return "With no validation there are no splits." if results.experiment.cv == "none" else ""

    def plan(self, results: Results, index: int) -> Work:
        current = self.page_widget.table(0).currentIndex().row()
        return partial(folds_page, results, index, self.by_class.isChecked(), current)
