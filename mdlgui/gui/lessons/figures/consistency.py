"""Consistency: how often each criterion finds the true degree, as the data grows."""

import time
from collections.abc import Callable
from functools import partial

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.monitor import Monitor
from mdlgui.engine.data.generators import GENERATORS
from mdlgui.engine.demonstrations.consistency import HIGHEST_ORDER, JUDGES, SIZES, trials
from mdlgui.engine.experiment import GeneratorOptions
from mdlgui.engine.reporting.picks import short_title
from mdlgui.gui.lessons.figure import LessonFigure, LessonPage, Setters, setter
from mdlgui.gui.plotting.chart import SYMBOLS, Axis, Boxes, Chart, Line, Mark, Points
from mdlgui.gui.plotting.page import Page
from mdlgui.gui.session import Session
from mdlgui.gui.views.base.view import Work
from mdlgui.gui.widgets.fields import Choice, Number

SHOW_EVERY = 0.3  # seconds
OUTCOMES = (("too simple", "faint"), ("true degree", "total"), ("too complex", 0))


def consistency_page(picks: Array, order: int) -> LessonPage:
    """`picks` is (trials, sizes, judges) degrees. The bars are about the largest size."""
    sizes = SIZES[: picks.shape[1]]
    shares = 100 * np.stack([picks < order, picks == order, picks > order]).mean(axis=1)
    titles, right, up = [short_title(judge) for judge in JUDGES], shares[1], (-3, 103)
    outcomes = shares[:, -1]
    curves: list[Mark] = []
    for at, title in enumerate(titles):
        curves.append(Line(sizes, right[:, at], colour=at + 2))
        curves.append(Points(sizes, right[:, at], 10, SYMBOLS[at], True, colour=at + 2, name=title))
    x = np.arange(len(JUDGES))
    bars: list[Mark] = [
        Boxes(x - 0.35, top - share, x + 0.35, top, colour=colour, name=name)
        for (name, colour), top, share in zip(OUTCOMES, outcomes.cumsum(axis=0), outcomes, strict=True)
    ]
    charts = (
        Chart(
            f"How often degree {order} is found, in {len(picks):,} data sets",
            Axis("rows N", log=True, limits=(12, 1300), ticks=[(size, f"{size:,}") for size in SIZES]),
            Axis("% of the data sets", limits=up),
            curves,
        ),
        Chart(
            f"What is picked at N = {sizes[-1]:,}",
            Axis(ticks=list(enumerate(titles))),
            Axis("% of the data sets", limits=up),
            bars,
        ),
    )
    facts: dict[str, str | int | float] = {"sets": len(picks), "rows": sizes[-1]}
    facts["margin"] = round(100 / len(picks) ** 0.5)  # two standard errors of a share, at most
    for at, judge in enumerate(JUDGES):
        for name, share in zip(("under", "right", "over"), outcomes[:, at], strict=True):
            facts[f"{judge}.{name}"] = share / 100
    return LessonPage(charts, text="CV is leave-one-out cross-validation.", facts=facts)


def sample_page(order: int, noise: float, rows: int) -> LessonPage:
    x, t = GENERATORS["polynomial"].table(GeneratorOptions(rows, noise, 0, order)).columns
    title = f"One data set: {rows:,} rows from a polynomial of degree {order}"
    return LessonPage((Chart(title, Axis("x"), Axis("t"), [Points(x.values, t.values, colour="train")]),))


def growth_page(order: int, noise: float, _: Monitor) -> LessonPage:
    """What the true degree's last weight saves in expectation, (N/2) log₂ of the errors' ratio, and costs."""
    x, t = (
        column.values
        for column in GENERATORS["polynomial"].table(GeneratorOptions(2000, 0, 0, order)).columns
    )
    missed = np.mean((t - np.polyval(np.polyfit(x, t, order - 1), x)) ** 2) if order else 0.0
    rows = np.geomspace(SIZES[0], SIZES[-1], 100)
    saving, price = rows / 2 * np.log2(1 + missed / noise**2), np.log2(rows) / 2
    marks = [
        Line(rows, saving, 2.6, colour="total", name="a true weight saves ∝ N"),
        Line(rows, price, 2.6, name="BIC's price: ½ log₂ N"),
        Line(rows, 0 * rows + 1 / np.log(2), style="dashed", colour="muted", name="AIC: a fixed price"),
    ]
    up = Axis("bits", limits=(0, 8 * price[-1]))
    chart = Chart("What one more weight saves in error, and what it costs", Axis("rows N"), up, marks)
    return LessonPage((chart,), facts={"saving": saving[-1], "price": price[-1]})


def simulate(
    order: int, noise: float, count: int, most_rows: int, show: Callable[[Page], None], monitor: Monitor
) -> Page:
    if count == 0:
        return sample_page(order, noise, most_rows)
    picks, shown = [], time.perf_counter()
    for trial in trials(order, noise, count, most_rows, monitor):
        picks.append(trial)
        if time.perf_counter() - shown > SHOW_EVERY:
            show(consistency_page(np.array(picks), order))
            shown = time.perf_counter()
    return consistency_page(np.array(picks), order)


class Consistency(LessonFigure):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.order = Number(self.restart, 0, HIGHEST_ORDER, "The degree of the polynomial behind the data.")
        self.noise = Number(self.restart, 0.01, 100, "The noise's standard deviation.", 2, 0.1)
        self.count = Number(self.restart, 0, 5000, "Of each size. More take longer.", step=50)
        self.rows = Choice(self.restart, [(size, f"{size:,}") for size in SIZES])
        self.add_number("True degree", self.order, 3)
        self.add_number("Noise", self.noise, 0.5)
        self.add_number("Data sets", self.count, 50)
        self.add_control("Rows up to", self.rows)
        self.view = Choice(self.restart, [("picks", "the picks"), ("growth", "saving and price")])
        self.add_control("Show", self.view)

    def work(self) -> Work:
        settings = int(self.order.value()), self.noise.value(), int(self.count.value()), self.rows.value
        if self.view.value == "growth":
            return partial(growth_page, *settings[:2])
        return self.live(partial(simulate, *settings))

    def setters(self) -> Setters:
        return {
            "show": self.view.choose,
            "noise": setter(self.noise),
            "order": setter(self.order),
            "sets": setter(self.count),
            "rows": lambda text: self.rows.choose(int(text)),
        }
