"""Occam's razor: the curve that is sent, its residuals, and the two parts of its message."""

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.monitor import Monitor
from mdlgui.engine.demonstrations.razor import PolynomialMessage, polynomial_message
from mdlgui.engine.demonstrations.teaching_data import generated
from mdlgui.engine.experiment import GeneratorOptions
from mdlgui.files.lessons.live_numbers import FactTable
from mdlgui.gui.lessons.figure import LessonFigure, LessonPage
from mdlgui.gui.plotting.chart import Axis, Boxes, Chart, Line, Mark, Points, Segments, Texts
from mdlgui.gui.plotting.page import Page

ROWS, NOISE, HIGHEST_DEGREE, MOST_BITS = 30, 0.12, 20, 16
VIEWS = {"one": "this message", "all": "every degree", "three": "three side by side"}


def _curve(title: str, message: PolynomialMessage, x: Array, t: Array) -> Chart:
    grid = np.linspace(x.min(), x.max(), 400)
    marks: list[Mark] = [
        Segments(x, t, x, message.curve(x), 1.6, colour="data"),
        Line(grid, message.curve(grid), 2.5, colour="model"),
        Points(x, t, colour="data"),
    ]
    return Chart(title, Axis("x", limits=(0, 1)), Axis("t", limits=(-1.7, 1.7)), marks)


def _stacked(messages: list[PolynomialMessage], alpha: float, lower: str = "", upper: str = "") -> list[Mark]:
    at = np.array([message.degree for message in messages])
    model = np.array([message.model_bits for message in messages])
    total = np.array([message.total for message in messages])
    return [
        Boxes(at - 0.4, 0 * model, at + 0.4, model, colour="model", alpha=alpha, name=lower),
        Boxes(at - 0.4, model, at + 0.4, total, colour="data", alpha=alpha, name=upper),
    ]


def _one_bar(message: PolynomialMessage, reach: float) -> Chart:
    at, model = message.degree, message.model_bits
    labels = [f" model: {at + 1} × {message.bits_per_weight} = {model}", f" data: {message.data_bits:.0f}"]
    marks = [
        *_stacked([message], 1),
        Texts([at + 0.45], [max(model / 2, reach / 25)], labels[:1], (0, 0.5), colour="model", bold=True),
        Texts([at + 0.45], [model + message.data_bits / 2], labels[1:], (0, 0.5), colour="data", bold=True),
    ]
    across = Axis(ticks=[], limits=(at - 0.6, at + 2.6))
    return Chart(f"{message.total:.0f} bits in all", across, Axis("bits", limits=(0, reach)), marks)


def _all_bars(messages: list[PolynomialMessage], sent: PolynomialMessage, best: int, reach: float) -> Chart:
    marks = [
        *_stacked(messages, 0.35),
        *_stacked([sent], 1, "model", "data"),
        Points([best], [messages[best].total + reach / 30], 13, "star", name="shortest"),
    ]
    return Chart(
        "The message of every degree", Axis("degree", whole=True), Axis("bits", limits=(0, reach)), marks
    )


def razor_page(degree: int, bits: int, view: str, _: Monitor) -> LessonPage:
    x, measured = generated("sine", GeneratorOptions(ROWS, NOISE))
    t = measured.round(2)
    messages = [polynomial_message(x, t, each, bits) for each in range(HIGHEST_DEGREE + 1)]
    sent, best = messages[degree], min(messages, key=lambda message: message.total)
    reach = max(400.0, 1.1 * max(message.total for message in messages))
    shown = {"sent": sent, "best": best, "simplest": messages[0], "richest": messages[-1]}
    precisions = [polynomial_message(x, t, degree, each) for each in range(1, MOST_BITS + 1)]
    best_bits = min(precisions, key=lambda message: message.total).bits_per_weight
    facts: FactTable = {"best-bits": best_bits, "rows": ROWS}
    for name, message in shown.items():
        facts[f"{name}.degree"], facts[f"{name}.weights"] = message.degree, message.degree + 1
        facts[f"{name}.model"], facts[f"{name}.data"] = message.model_bits, round(message.data_bits)
        facts[f"{name}.total"] = message.model_bits + round(message.data_bits)
    if view == "three":
        trio = (("Too simple", messages[0]), ("Shortest", best), ("Too complex", messages[-1]))
        curves = [_curve(f"{role}: degree {message.degree}", message, x, t) for role, message in trio]
        return LessonPage((*curves, *(_one_bar(message, reach) for _, message in trio)), facts=facts)
    bars = _all_bars(messages, sent, best.degree, reach) if view == "all" else _one_bar(sent, reach)
    return LessonPage((_curve("The curve that is sent, and the residuals", sent, x, t), bars), facts=facts)


class Razor(LessonFigure):
    page_of = razor_page

    def add_controls(self) -> None:
        self.add_slider("degree", "Degree", range(HIGHEST_DEGREE + 1))
        self.add_slider("bits", "Bits per weight B", range(1, MOST_BITS + 1), 8)
        self.add_choice("show", "Show", VIEWS)

    def draw(self, page: Page) -> None:
        super().draw(page)
        self.offer("degree", self.values["show"] != "three")
