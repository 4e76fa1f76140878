"""The Confusion tab: the matrix with its scores, the rows of a cell, and the difference of two matrices."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from mdlgui.engine.analysis.class_scores import commonest_mistakes, defined, matrix_sheet, per_class, shares
from mdlgui.engine.analysis.contenders import Contender
from mdlgui.engine.analysis.judged_rows import JudgedRows, Part
from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.errors import InputError
from mdlgui.engine.base.monitor import Monitor
from mdlgui.engine.base.sheet import Cell, Sheet
from mdlgui.engine.run.results import Results
from mdlgui.gui.charts.confusion import cell_at, difference_chart, outline
from mdlgui.gui.plotting.page import Page
from mdlgui.gui.session import Session
from mdlgui.gui.views.base.choosers import CandidateChoice, PartChoice, RivalChoice
from mdlgui.gui.views.base.costly import CostlyView, CostlyWork, rows_needed
from mdlgui.gui.views.base.view import Work
from mdlgui.gui.views.inspect.cell_rows import ANY, CellPage, cell_page
from mdlgui.gui.widgets.fields import Choice, check_box, row_of, small_button
from mdlgui.gui.widgets.matrix_widget import MatrixPage, MatrixWidget, PositiveChoice, matrix_page
from mdlgui.gui.widgets.page_widget import PageWidget
from mdlgui.gui.widgets.text import caption

SHARES = (("", "counts"), ("row", "shares of each row"), ("column", "shares of each column"))


@dataclass(frozen=True, eq=False)
class ConfusionPage(MatrixPage):
    """The charts and sheets of `cell` are also the last of its own."""

    cell: CellPage | None = None


def _commonest_mistakes(matrix: Array, classes: tuple[str, ...]) -> str:
    named = [f"{classes[a]} → {classes[p]} ({matrix[a, p]:,})" for a, p in commonest_mistakes(matrix)]
    return f" The commonest mistakes: {', '.join(named)}." if named and len(classes) > 2 else ""


def _summary(judged: JudgedRows) -> str:
    matrix, rows = judged.matrix, len(judged.rows)
    repeated = (
        " A row counts once for each split that holds it out." if rows > len(np.unique(judged.rows)) else ""
    )
    right = f"{matrix.trace():,} of {rows:,} predictions are right ({matrix.trace() / rows:.2%})."
    return right + repeated + _commonest_mistakes(matrix, judged.data.classes)


def confusion_page(
    results: Results,
    index: int,
    part: Part,
    monitor: Monitor,
    share_of: str = "",
    positive: int = 0,
    cell: tuple[int, int, int] | None = None,
) -> ConfusionPage:
    """`cell` holds the arguments of `cell_page`."""
    judged, classes = rows_needed(results, index, part).get(monitor), results.data.classes
    title = f"On {judged.description}: {results.label(index)}"
    page = matrix_page(judged.matrix, classes, title, positive, share_of)
    chart, listed = page.charts[0], cell and cell_page(judged, *cell)
    if cell is not None and ANY not in cell[:2]:
        chosen = np.zeros(judged.matrix.shape, bool)
        chosen[cell[:2]] = True
        chart = replace(chart, marks=[*chart.marks, outline(chosen)])
    extra = listed or Page()
    sheets = *page.sheets, matrix_sheet(shares(judged.matrix, share_of), classes, title), *extra.sheets
    return ConfusionPage((chart, *extra.charts), sheets, _summary(judged), classes, positive, listed)


def difference_page(first: Contender, second: Contender, part: Part, share_of: str, monitor: Monitor) -> Page:
    a, b = (rows_needed(one.run, one.index or 0, part).get(monitor) for one in (first, second))
    classes = a.data.classes
    if not np.array_equal(a.actual, b.actual):
        raise InputError(
            f"The two have not predicted the same {part} rows, so there is no difference to show."
        )
    title = f"{first.label} minus {second.label}, on {a.description}"
    right, recalls = (
        [one.matrix.diagonal().tolist() for one in (a, b)],
        [per_class(one.matrix)["recall"] for one in (a, b)],
    )
    rows: list[list[Cell]] = [
        [name, right[0][at], right[1][at], *(defined(recall[at]) for recall in recalls)]
        for at, name in enumerate(classes)
    ]
    header = ["class", "right, first", "right, second", "recall, first", "recall, second"]
    difference = shares(a.matrix, share_of) - shares(b.matrix, share_of)
    text = (
        f"The first, {first.label}, gets {sum(right[0]):,} of {len(a.rows):,} right, and the second, "
        f"{second.label}, {sum(right[1]):,}. The first is better where the diagonal is positive "
        "and where the other cells are negative."
    )
    return Page(
        (difference_chart(a.matrix, b.matrix, classes, title, share_of),),
        (Sheet("Rows predicted rightly", header, rows), matrix_sheet(difference, classes, title)),
        text,
    )


class ConfusionTab(CostlyView):
    title = "Confusion"

    def __init__(self, session: Session) -> None:
        self.matrix = MatrixWidget(folds=True)
        super().__init__(session, self.matrix)
        self._batch = 0
        self._asked = (False, False)  # for a cell's rows, and for the table; either unfolds the numbers
        self._classes: tuple[str, ...] = ()
        self.candidate, self.part = CandidateChoice(session), PartChoice(self.refresh)
        self.minus = RivalChoice(session, self.refresh, "Subtract another model's matrix, cell by cell.")
        self.share_of = Choice(self.refresh, SHARES, "By row the diagonal is recall; by column, precision.")
        self.as_table = check_box("As a table", self.refresh, "The matrix as a table too, to copy or export.")
        for label, control in (
            ("Model", self.candidate),
            ("minus", self.minus),
            ("Rows", self.part),
            ("Show", self.share_of),
            ("", self.as_table),
        ):
            self.add_control(label, control)
        self.actual = Choice(self._list_cell, tip="The actual class of the rows to list.").narrow(4)
        self.predicted = Choice(self._list_cell, tip="The predicted class of the rows to list.").narrow(4)
        self.more = small_button("More", self._next_batch, "Show the next rows of this cell.")
        self.back = small_button("✕", partial(self.actual.setCurrentIndex, 0), "Back to the scores by class.")
        self._arrow = caption("→")
        self._lister = row_of(caption("List"), self.actual, self._arrow, self.predicted, self.more, self.back)
        self.cell = PageWidget()
        self.actual.setAccessibleName("Actual class to list")
        self.predicted.setAccessibleName("Predicted class to list")
        self.back.setAccessibleName("Back to the scores by class")
        self.positive = PositiveChoice(self.refresh)
        self._heading = row_of(caption("Positive class"), self.positive)
        self.matrix.side.insertWidget(0, self._heading)
        self.matrix.side.addWidget(self._lister)
        self.matrix.table(1).row_chosen.connect(self._choose_class)
        self.matrix.side.addWidget(self.cell, 1)
        self.matrix.class_chosen.connect(self._choose_class)
        self.matrix.clicked.connect(self._clicked)

    @staticmethod
    def unavailable(results: Results) -> str:
        return (
            "" if results.data.classes else "A confusion matrix needs classes, and this target is a number."
        )

    def plan(self, results: Results, index: int) -> Work:
        self.candidate.show_candidates(results, index)
        self.part.show_parts(results)
        if (classes := results.data.classes) != self._classes:
            self._classes = classes
            self.actual.offer([(None, "click a cell"), (ANY, "any class"), *enumerate(classes)])
            self.predicted.offer([(ANY, "wrong"), *enumerate(classes)])
            self.actual.show_value(None)
            self.predicted.show_value(ANY)
        part, share_of = self.part.value, self.share_of.value
        needs = [rows_needed(results, index, part)]
        if (rival := self.minus.rival(results, index)) is not None:
            needs.append(rows_needed(rival.run, rival.index or 0, part))
            work: Work = partial(
                difference_page, Contender(results, index, results.label(index)), rival, part, share_of
            )
        else:
            cell = (
                None if self.actual.value is None else (self.actual.value, self.predicted.value, self._batch)
            )
            positive = self.positive.among(results)
            work = partial(
                confusion_page, results, index, part, share_of=share_of, positive=positive, cell=cell
            )
        return CostlyWork(work, needs, f"Predicting the {part} rows")

    def draw(self, page: Page) -> None:
        single = isinstance(page, ConfusionPage)
        cell = page.cell if isinstance(page, ConfusionPage) else None
        # Beside the first sheet there is room for the matrix or the classes. A cell's rows take it all.
        second = single + self.as_table.isChecked()
        sheets = page.sheets[:1] + (page.sheets[second : second + 1] if second and not cell else ())
        super().draw(replace(page, charts=page.charts[:1], sheets=sheets))
        self.matrix.arithmetic.setVisible(cell is None)
        if (asked := (cell is not None, self.as_table.isChecked())) != self._asked and any(asked):
            self.matrix.numbers.setChecked(True)
        self._asked = asked
        self._heading.setVisible(single and cell is None)
        self._lister.setVisible(single)
        self.cell.setVisible(cell is not None)
        self.cell.show_page(cell or Page())
        self.predicted.setVisible(cell is not None)
        self.back.setVisible(cell is not None)
        self.more.setVisible(cell is not None and cell.partial)
        self._arrow.setVisible(cell is not None)

    def _clicked(self, _: int, x: float, y: float) -> None:
        if isinstance(self.page, ConfusionPage) and (cell := cell_at(x, y, len(self._classes))):
            self.actual.show_value(cell[0])
            self.predicted.show_value(cell[1])
            self.matrix.numbers.setChecked(True)
            self._list_cell()

    def _choose_class(self, position: int) -> None:
        if position < len(self._classes):
            self.matrix.numbers.setChecked(True)
            self.actual.show_value(None)
            self.positive.show_value(position)
            self.refresh()

    def _list_cell(self, *_: object) -> None:
        self._batch = 0
        self.refresh()

    def _next_batch(self) -> None:
        self._batch += 1
        self.refresh()
