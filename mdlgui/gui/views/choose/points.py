"""The selected candidate at a glance: its fit, whose points can be edited, or else its mistakes."""

from collections.abc import Callable
from dataclasses import replace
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
from mdlgui.gui.views.base.look import Look
from mdlgui.gui.views.base.part import PartView
from mdlgui.gui.views.base.view import Work
from mdlgui.gui.widgets.page_widget import PageWidget
from mdlgui.gui.widgets.text import menu_text

HINT = "Drag a point, and everything follows. Double-click to add or delete one."


def glance_page(look: Look) -> Page:
    results, index, data = look.results, look.index, look.data
    if (chart := fit_chart(results, index, look.monitor, look.detailed)) is None:
        from mdlgui.gui.views.inspect.mistakes import mistakes_at_a_glance

        return mistakes_at_a_glance(look)
    if trouble := results.failures.get(index) or results.records.cautions.get(index):
        return Page((chart,), text=trouble)
    rows = f"{data.rows:,} {'rows' if data.test is None else 'training rows'}"
    return Page((chart,), text=f"Fitted to all {rows}.", hint=HINT if _can_be_edited(data) else "")


def _can_be_edited(data: Dataset) -> bool:
    return data.rows <= MOST_POINTS and shows_fit(data)


def refitted_page(results: Results, index: int, edited: Dataset, monitor: Monitor) -> Page:
    """One candidate on the edited rows, for as long as the whole run has not caught up with them."""
    job = results.study.job([index])
    (fit,) = fit_grid(job.family, job.grid, edited, job.scale, job.seed, monitor.quiet())
    records = results.records.changed(index, fit=fit if isinstance(fit, Pipeline) else None, caution="")
    return glance_page(Look(replace(results, data=edited, records=records), index, monitor=monitor))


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


class FitView(PartView):
    title = "Fit"
    page_of = staticmethod(glance_page)
    caption_lines = 2

    def __init__(self, session: Session) -> None:
        self.plot = PointsPlot(session)
        super().__init__(
            session, PageWidget(new_plot=lambda: self.plot if not self.page_widget.plots else Plot())
        )
        self.page_widget.plot(0)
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

    def plan(self, results: Results, index: int) -> Work:
        """The splits' curves would slow a drag."""
        edited = self._edited_rows()
        if edited is not None and edited.classes == results.data.classes and _can_be_edited(edited):
            self.plot.data = edited
            return partial(refitted_page, results, index, edited)
        self.plot.data = results.data if _can_be_edited(results.data) else None
        return (
            self.work_for(self.session, {})
            if self.session.dragging and self.plot.data
            else super().plan(results, index)
        )
