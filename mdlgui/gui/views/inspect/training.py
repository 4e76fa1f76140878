"""Looking at a model that learns in steps: its loss after each epoch or round."""

from dataclasses import replace
from functools import partial
from itertools import zip_longest

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.formatting import figure
from mdlgui.engine.base.monitor import Monitor
from mdlgui.engine.base.sheet import Cell, Sheet
from mdlgui.engine.fitting.model import History, Model, history_of
from mdlgui.engine.fitting.pipeline import Pipeline
from mdlgui.engine.models.iterative.tracking import TRACKED_ROWS
from mdlgui.engine.run.results import Results
from mdlgui.gui.plotting.chart import Axis, Chart, Line, Mark, Points
from mdlgui.gui.plotting.page import Page
from mdlgui.gui.session import Session
from mdlgui.gui.views.base.parts import ModelView
from mdlgui.gui.views.base.view import Work
from mdlgui.gui.widgets.fields import check_box
from mdlgui.gui.widgets.page_widget import PageWidget

MOST_DOTS = 40


def _history(fit: Pipeline | None) -> History | None:
    return history_of(fit.model) if fit else None


def training_page(results: Results, index: int, log: bool, monitor: Monitor) -> Page:
    """The first split's two curves, and the training curve of the fit in hand."""
    latest = _history(results.fits[index])
    split = _history(results.records[index].first_split) or (
        latest if latest and latest.validation is not None else None
    )
    curves: list[tuple[str, str, Array]] = []
    if split is not None and split.validation is not None:
        curves += [
            ("training, split 1", "train", split.train),
            ("validation, split 1", "validation", split.validation),
        ]
    if latest is not None and latest.validation is None:
        name = "training, now running" if results.stage == "validating" else "training, all rows"
        curves.append((name, "muted" if curves else "train", latest.train))
    if (history := split or latest) is None or not any(len(losses) for _, _, losses in curves):
        return Page(text="This model has taken no training steps.")
    if (modelled := results.modelled(index).target) != results.data.target:
        history = replace(history, loss=f"{history.loss} of {modelled}")
    marks: list[Mark] = []
    for name, colour, losses in curves:
        steps = np.arange(1, len(losses) + 1)
        marks.append(
            Line(steps, losses, 2, "dashed" if colour == "muted" else "solid", colour=colour, name=name)
        )
        if len(losses) <= MOST_DOTS and colour != "muted":
            marks.append(Points(steps, losses, 6, colour=colour))
    text = "Without held-out rows there is no validation curve."
    marked: frozenset[tuple[int, int]] = frozenset()
    if history.validation is not None and np.isfinite(history.validation).any():
        best = int(np.nanargmin(history.validation))
        lowest, marked = history.validation[best], frozenset({(best, 2)})
        marks.append(Points([best + 1], [lowest], 20, "star", hollow=True, name="lowest validation"))
        text = (
            f"On the first split the validation {history.loss} is lowest after {history.step} {best + 1:,} "
            f"({figure(lowest, 3)}). Where it rises while the training curve falls, the model overfits."
        )
    axes = Axis(history.step, whole=True), Axis(history.loss + (" (log scale)" if log else ""), log)
    columns = zip_longest(*(losses.tolist() for _, _, losses in curves))
    rows: list[list[Cell]] = [[step, *losses] for step, losses in enumerate(columns, 1)]
    title = f"{results.label(index)}: {history.loss} by {history.step}"
    sheet = Sheet(title, [history.step, *(name for name, _, _ in curves)], rows, marked=marked)
    if results.data.rows > TRACKED_ROWS and history.step == "epoch":
        text += f" For speed, each curve is measured on at most {TRACKED_ROWS:,} rows."
    return Page((Chart(title, *axes, marks),), (sheet,), text)


class TrainingView(ModelView):
    of_all_rows = False
    title = "Training"

    def __init__(self, session: Session) -> None:
        super().__init__(session, PageWidget(sheets_beside=True))
        self.log = check_box("Logarithmic scale", self.refresh)
        self.add_control("", self.log)
        self.page_widget.splitter.setSizes([5800, 4200])
        self.page_widget.note.reserve(2)

    @staticmethod
    def suits(results: Results, model: Model) -> bool:
        return history_of(model) is not None

    def plan_fit(self, results: Results, index: int, fit: Pipeline) -> Work:
        return partial(training_page, results, index, self.log.isChecked())
