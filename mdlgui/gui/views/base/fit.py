"""The fit of the selected candidate, with points that can be added, dragged and deleted."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QMenu

from mdlgui.engine.base.monitor import Monitor
from mdlgui.engine.data.dataset import Dataset
from mdlgui.engine.data.edits import with_edit
from mdlgui.engine.data.rows.comparisons import with_target
from mdlgui.engine.experiment import PointEdit
from mdlgui.engine.fitting.pipeline import Pipeline, fit_grid
from mdlgui.engine.run.results import Results
from mdlgui.gui.charts.fit import fit_chart, plane_of, shows_fit
from mdlgui.gui.overrides import called_by_qt
from mdlgui.gui.plotting.chart import MOST_POINTS
from mdlgui.gui.plotting.page import Page
from mdlgui.gui.plotting.plot import Plot
from mdlgui.gui.session import Session
from mdlgui.gui.views.base.look import why_no_fit
from mdlgui.gui.views.base.view import View, Work
from mdlgui.gui.widgets.page_widget import PageWidget
from mdlgui.gui.widgets.text import menu_text

HINT = "Drag a point, and everything follows. Double-click to add or delete one."


@dataclass(frozen=True, eq=False)
class FitPage(Page):
    editable: Dataset | None = None
    fitted: str = ""  # to which rows; a chart of predictions names its rows in its title


def fit_page(results: Results, index: int, folds: bool, monitor: Monitor) -> FitPage:
    data, failure = results.data, results.failures.get(index, "")
    if (chart := fit_chart(results, index, monitor, folds)) is None:
        return FitPage(text=why_no_fit(results, index))
    editable = data if shows_fit(data) and data.rows <= MOST_POINTS else None
    rows = f"{data.rows:,} {'rows' if data.test is None else 'training rows'}"
    fitted = f"Fitted to all {rows}." if shows_fit(data) else ""
    return FitPage(
        (chart,), text=failure or results.records.cautions.get(index, ""), editable=editable, fitted=fitted
    )


def refitted_page(results: Results, index: int, edited: Dataset, monitor: Monitor) -> FitPage:
    """One candidate on the edited rows, for as long as the whole run has not caught up with them."""
    job = results.study.job([index])
    (fit,) = fit_grid(job.family, job.grid, edited, job.scale, job.seed, monitor.quiet())
    records = results.records.changed(index, fit=fit if isinstance(fit, Pipeline) else None, caution="")
    return fit_page(replace(results, data=edited, records=records), index, False, monitor)


class PointsPlot(Plot):
    """Turns the pointer's actions on the rows of `data` into edits of the Experiment."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.data: Dataset | None = None

    def _editable(self) -> Dataset | None:
        """The drawn rows, unless they belong to other data or columns than those now chosen."""
        now, then = self.session.setup, self.session.results_setup
        same = (
            then is not None and now.table is then.table and now.chosen.data == self.session.experiment.data
        )
        if self.data is None or not same:
            return None
        drawn = (self.data.target, tuple(item.name for item in self.data.inputs))
        return self.data if drawn == (now.resolved.target, now.resolved.features) else None

    def _row_at(self, x: float, y: float) -> int | None:
        data = self._editable()
        position = None if data is None else self.nearest(x, y, *plane_of(data))
        return None if data is None or position is None else int(data.source_rows[position])

    def _edit(self, row: int, *cells: tuple[str, float]) -> None:
        self.session.apply(edits=with_edit(self.session.experiment.edits, PointEdit(row, cells)))

    def _cells(self, x: float, y: float) -> list[tuple[str, float]]:
        """Rounded to about a pixel, like a measurement, so that the point has a short code."""
        assert self.data is not None
        names = [*(item.name for item in self.data.inputs), self.data.target]
        cells = []
        for name, value, (low, high) in zip(names, (x, y), self.box.viewRange(), strict=False):
            cells.append((name, round(min(max(value, low), high), 3 - int(np.floor(np.log10(high - low))))))
        return cells

    def _add(self, x: float, y: float, label: int | None = None) -> None:
        data, table, edits = self._editable(), self.session.setup.prepared, self.session.experiment.edits
        if data is None or table is None:
            return
        cells = self._cells(x, y)
        if data.classes:
            if label is None:  # the class of the nearest point
                (px, py), (pxs, pys) = self.marks.pixels(x, y), self.marks.pixels(*plane_of(data))
                label = int(data.y[np.nanargmin(np.hypot(pxs - px, pys - py))])
            column, name = with_target(table, data.target).column(data.target), data.file_classes[label]
            cells.append((data.target, column.levels.index(name) if column.coded else float(name)))
        self._edit(max([table.rows, *(edit.row + 1 for edit in edits)]), *cells)

    def grab_at(self, x: float, y: float) -> Callable[[float, float], None] | None:
        if (row := self._row_at(x, y)) is None:
            return None

        def move(x: float, y: float) -> None:
            self.session.begin_drag()
            self._edit(row, *self._cells(x, y))

        return move

    @called_by_qt
    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        self.session.end_drag()

    @called_by_qt
    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and self.inside(event.position()):
            x, y = self.data_at(event.position())
            if (row := self._row_at(x, y)) is None:
                self._add(x, y)
            else:
                self._edit(row)

    def fill_menu(self, menu: QMenu, x: float, y: float) -> None:
        if (data := self._editable()) is not None:
            if (row := self._row_at(x, y)) is not None:
                menu.addAction("&Delete this point", partial(self._edit, row))
            for label in np.unique(data.y)[:12].tolist() if data.classes else [None]:
                kind = "" if label is None else f" of class {menu_text(data.classes[label])}"
                menu.addAction(f"Add a point{kind} here", partial(self._add, x, y, label))
            menu.addSeparator()
        super().fill_menu(menu, x, y)


class FitView(View):
    title = "Fit"

    def __init__(self, session: Session) -> None:
        self.plot = PointsPlot(session)
        super().__init__(session, PageWidget(new_plot=lambda: self.plot))
        self.page_widget.plot(0)
        self.page_widget.note.reserve(2)
        self.detailed = False  # with the predictive band, and the fits to the first splits
        session.drag_ended.connect(self.refresh)
        session.setup_changed.connect(self._follow_edits)

    def _edited_rows(self) -> Dataset | None:
        """The present rows, if points were edited since the results on screen and nothing else was."""
        now, then = self.session.setup, self.session.results_setup
        if then is None or now.study is None or now.table is not then.table:
            return None
        moved = now.chosen.edits != then.chosen.edits
        alike = replace(now.chosen, edits=then.chosen.edits) == then.chosen
        return now.study.data if moved and alike else None

    def _follow_edits(self) -> None:
        """A run that is quick enough brings its own fit."""
        if not self.session.setup.runs and self._edited_rows() is not None:
            self.refresh()

    def on_screen(self, work: Work) -> Work:
        results, edited = self.session.results, self._edited_rows()
        if results is None or edited is None or edited.classes != results.data.classes:
            return work
        return partial(refitted_page, results, self.session.selected, edited)

    def plan(self, results: Results, index: int) -> Work:
        return partial(fit_page, results, index, self.detailed and not self.session.dragging)

    def draw(self, page: Page) -> None:
        self.plot.data = page.editable if isinstance(page, FitPage) else None
        super().draw(page)
        if isinstance(page, FitPage) and page.fitted and not page.text:
            self.page_widget.note.say(f"{page.fitted} {HINT if page.editable else ''}".strip())
