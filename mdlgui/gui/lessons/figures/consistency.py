"""Consistency: how often each criterion finds the true degree, as the data grows."""

from collections.abc import Iterator

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.monitor import Monitor
from mdlgui.engine.demonstrations.consistency import HIGHEST_ORDER, JUDGES, SIZES, trials
from mdlgui.engine.demonstrations.teaching_data import generated
from mdlgui.engine.experiment import GeneratorOptions
from mdlgui.engine.reporting.picks import short_title
from mdlgui.files.lessons.live_numbers import FactTable
from mdlgui.gui.lessons.figure import LessonFigure, LessonPage
from mdlgui.gui.plotting.chart import SYMBOLS, Axis, Boxes, Chart, Line, Mark, Points
from mdlgui.gui.plotting.page import Page
from mdlgui.gui.theme import Colour

COLOURS: tuple[Colour, ...] = (2, 0, "ink", "train", "muted")  # of the judges, none of them pale
OUTCOMES: tuple[tuple[str, Colour], ...] = (
    ("too simple", "faint"),
    ("true degree", "total"),
    ("too complex", 0),
)


def consistency_page(picks: Array, order: int) -> LessonPage:
    """`picks` is (trials, sizes, judges) degrees. The bars are about the largest size."""
    sizes = SIZES[: picks.shape[1]]
    shares = 100 * np.stack([picks < order, picks == order, picks > order]).mean(axis=1)
    titles, right, up = [short_title(judge) for judge in JUDGES], shares[1], (-3, 103)
    outcomes = shares[:, -1]
    curves: list[Mark] = []
    for at, title in enumerate(titles):
        curves.append(Line(sizes, right[:, at], colour=COLOURS[at]))
        curves.append(Points(sizes, right[:, at], 10, SYMBOLS[at], True, colour=COLOURS[at], name=title))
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
    facts: FactTable = {"sets": len(picks), "rows": sizes[-1]}
    facts["margin"] = round(100 / len(picks) ** 0.5)  # two standard errors of a share, at most
    for at, judge in enumerate(JUDGES):
        for name, share in zip(("under", "right", "over"), outcomes[:, at], strict=True):
            facts[f"{judge}.{name}"] = share / 100
    return LessonPage(charts, text="CV is leave-one-out cross-validation.", facts=facts)


def sample_page(order: int, noise: float, rows: int) -> LessonPage:
    x, t = generated("polynomial", GeneratorOptions(rows, noise, 0, order))
    title = f"One data set: {rows:,} rows from a polynomial of degree {order}"
    return LessonPage((Chart(title, Axis("x"), Axis("t"), [Points(x, t, colour="train")]),))


def growth_page(order: int, noise: float) -> LessonPage:
    """What the true degree's last weight saves in expectation, (N/2) log₂ of the errors' ratio, and costs."""
    x, t = generated("polynomial", GeneratorOptions(2000, 0, 0, order))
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
    order: int, noise: float, count: int, most_rows: int, show: str, monitor: Monitor
) -> Iterator[LessonPage]:
    if show == "growth":
        yield growth_page(order, noise)
    elif count == 0:
        yield sample_page(order, noise, most_rows)
    else:
        for picks in trials(order, noise, count, most_rows, monitor):
            yield consistency_page(picks, order)


class Consistency(LessonFigure):
    page_of = simulate
    slow = True

    def add_controls(self) -> None:
        self.add_number("order", "True degree", 3, (0, HIGHEST_ORDER), 1, "Of the curve behind the data.")
        self.add_number("noise", "Noise", 0.5, (0.01, 100), 0.1, "Its standard deviation.")
        self.add_number("sets", "Data sets", 50, (0, 5000), 50, "Of each size. More take longer.")
        self.add_choice("rows", "Rows up to", {size: f"{size:,}" for size in SIZES})
        self.add_choice("show", "Show", {"picks": "the picks", "growth": "saving and price"})

    def draw(self, page: Page) -> None:
        super().draw(page)
        for name in ("sets", "rows"):
            self.offer(name, self.values["show"] == "picks")
