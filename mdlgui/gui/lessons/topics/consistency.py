"""Consistency: how often each criterion finds the true degree, as the data grows."""

import time
from collections.abc import Callable

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.monitor import Monitor
from mdlgui.engine.base.sheet import Cell, Sheet
from mdlgui.engine.demonstrations.consistency import HIGHEST_ORDER, JUDGES, SIZES, trials
from mdlgui.engine.reporting.picks import short_title
from mdlgui.gui.lessons.lesson import FigureLesson, LessonPage, Steps
from mdlgui.gui.plotting.chart import SYMBOLS, Axis, Boxes, Chart, Line, Mark, Points
from mdlgui.gui.plotting.page import Page
from mdlgui.gui.session import Session
from mdlgui.gui.views.base.view import Work
from mdlgui.gui.widgets.fields import Number

SHOW_EVERY = 0.3  # seconds
OUTCOMES = (("too simple", "train"), ("true degree", "truth"), ("too complex", "validation"))


def consistency_page(picks: Array, order: int) -> LessonPage:
    """`picks` is (trials, sizes, judges) degrees."""
    shares = 100 * np.stack([picks < order, picks == order, picks > order]).mean(axis=1)
    titles, right, up = [short_title(judge) for judge in JUDGES], shares[1], (-3, 103)
    curves: list[Mark] = []
    for at, title in enumerate(titles):
        curves.append(Line(SIZES, right[:, at], colour=at + 2))
        curves.append(Points(SIZES, right[:, at], 10, SYMBOLS[at], True, colour=at + 2, name=title))
    x, tops = np.arange(len(JUDGES)), shares[:, -1].cumsum(axis=0)
    bars: list[Mark] = [
        Boxes(x - 0.35, top - share, x + 0.35, top, colour=colour, name=name)
        for (name, colour), top, share in zip(OUTCOMES, tops, shares[:, -1], strict=True)
    ]
    charts = (
        Chart(
            f"How often degree {order} is found, in {len(picks):,} data sets of each size",
            Axis("rows N", log=True, ticks=[(size, f"{size:,}") for size in SIZES]),
            Axis("% of the data sets", limits=up),
            curves,
        ),
        Chart(
            f"What is picked at N = {SIZES[-1]:,}",
            Axis(ticks=list(enumerate(titles))),
            Axis("% of the data sets", limits=up),
            bars,
        ),
    )
    rows: list[list[Cell]] = [[title, *right[:, at].tolist()] for at, title in enumerate(titles)]
    sheet = Sheet("% right", ["% right", *(f"N = {size:,}" for size in SIZES)], rows, digits=3)
    facts = {
        "sets": len(picks),
        "small": SIZES[0],
        "large": SIZES[-1],
        "margin": 1 / np.sqrt(len(picks)),
        **{
            judge: {"first": right[0, at] / 100, "last": right[-1, at] / 100, "over": shares[2, -1, at] / 100}
            for at, judge in enumerate(JUDGES)
        },
    }
    return LessonPage(charts, (sheet,), "CV is leave-one-out cross-validation.", facts)


def simulate(order: int, noise: float, count: int, show: Callable[[Page], None], monitor: Monitor) -> Page:
    picks, shown = [], 0.0
    for trial in trials(order, noise, count, monitor):
        picks.append(trial)
        if time.perf_counter() - shown > SHOW_EVERY:
            show(consistency_page(np.array(picks), order))
            shown = time.perf_counter()
    return consistency_page(np.array(picks), order)


class Consistency(FigureLesson):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.order = Number(self._restart, 0, HIGHEST_ORDER, "The degree of the polynomial behind the data.")
        self.noise = Number(self._restart, 0.01, 100, "The noise's standard deviation.", 2, 0.1)
        self.count = Number(self._restart, 1, 5000, "Of each size. More take longer.", step=50)
        for label, field, value in (
            ("True degree", self.order, 3),
            ("Noise", self.noise, 0.5),
            ("Data sets", self.count, 50),
        ):
            field.show_value(value)
            self.add_control(label, field)
        self.page_widget.share_width((3, 2), ())
        self.page_widget.splitter.setSizes([7800, 2200])

    def _restart(self, _: float) -> None:
        self.refresh(interrupt=True)

    def work(self) -> Work:
        settings = int(self.order.value()), self.noise.value(), int(self.count.value())
        post = self.session.runner.post
        return lambda monitor: simulate(*settings, lambda page: post(monitor, self._show, page), monitor)

    def steps(self) -> Steps:
        return {
            "noise": lambda value: self.noise.setValue(float(value)),
            "order": lambda value: self.order.setValue(int(value)),
            "sets": lambda value: self.count.setValue(int(value)),
        }

    def _stopped(self) -> None:
        """The data sets that are done stay in view, and the title counts them."""
        if not self.page.charts:
            super()._stopped()
