"""MNIST's digits, and the paradox of deep learning: a network's two-part message, live as it learns."""

from collections.abc import Callable
from functools import cache, partial

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.monitor import Monitor
from mdlgui.engine.demonstrations.paradox import DIGITS, HIDDEN, STEP, PricedNetwork, learning
from mdlgui.engine.experiment import DataRef
from mdlgui.files.sources import load_table
from mdlgui.gui.charts.image_grid import image_grid
from mdlgui.gui.lessons.figure import LessonFigure, LessonPage, Setters, setter
from mdlgui.gui.plotting.chart import Axis, Boxes, Cells, Chart, Mark, Rule, Texts
from mdlgui.gui.plotting.page import Page
from mdlgui.gui.session import Session
from mdlgui.gui.views.base.view import Work
from mdlgui.gui.widgets.fields import Number

ROWS, USUAL_EPOCHS, SIDE = 5000, 10, 28
EXAMPLES, BITS_PER_WEIGHT = 5, 8
STRONGEST = 0.2  # the weight that has the fullest colour


@cache
def _sample() -> tuple[Array, Array]:
    table = load_table(DataRef("builtin:mnist"))
    assert table.pixels is not None and table.target is not None
    return table.pixels[:ROWS].copy(), table.column(table.target).values[:ROWS].astype(int)


def _bits_chart(history: list[PricedNetwork], epochs: int, plain: float) -> Chart:
    at, last = np.arange(len(history)), max(epochs, USUAL_EPOCHS)
    model = np.array([priced.model_bits for priced in history])
    total = np.array([priced.total for priced in history])
    marks: list[Mark] = [
        Boxes(at - 0.4, 0 * model, at + 0.4, model, colour="model", name="weights"),
        Boxes(at - 0.4, model, at + 0.4, total, colour="data", name="labels"),
        Rule(plain, vertical=False, width=2, colour="no_model"),
        Texts([last + 0.5], [plain], ["with no model"], (1, 1.1), colour="no_model", bold=True, card="paper"),
    ]
    across = Axis("epochs of learning", whole=True, limits=(-0.6, last + 0.6))
    return Chart(
        f"Weights and labels: {total[-1]:,.0f} bits",
        across,
        Axis("bits", limits=(0, 1.15 * total.max())),
        marks,
    )


def _weights_chart(priced: PricedNetwork) -> Chart:
    """Each hidden unit's weights as a picture, in a square of pictures."""
    across = round(HIDDEN**0.5)
    pictures = priced.network.weights[0].T.reshape(across, across, SIDE, SIDE)
    framed = np.pad(pictures, ((0, 0), (0, 0), (1, 1), (1, 1)), constant_values=np.nan)
    tiled = framed.transpose(0, 2, 1, 3).reshape(across * (SIDE + 2), -1)
    marks: list[Mark] = [Cells(tiled, "diverging", (-STRONGEST, STRONGEST))]
    if priced.zero_share > 0.99:
        middle = [len(tiled) / 2]
        marks.append(Texts(middle, middle, [f"{priced.zero_share:.1%} of the weights have rounded to 0"]))
    return Chart(
        f"The weights: {priced.model_bits:,.0f} bits",
        Axis(hidden=True, zooms=False),
        Axis(hidden=True, zooms=False, inverted=True),
        marks,
        square=True,
    )


def paradox_page(history: list[PricedNetwork], l1: float, epochs: int) -> LessonPage:
    now, plain = history[-1], ROWS * np.log2(DIGITS)
    price = round(BITS_PER_WEIGHT * float(np.abs(now.network.flat_weights()).sum()))
    facts = {
        "rows": ROWS,
        "weights": len(now.network.flat_weights()),
        "no-model": round(plain),
        "l1": l1,
        "epochs": len(history) - 1,
        "model": round(now.model_bits),
        "data": round(now.data_bits),
        "total": round(now.model_bits) + round(now.data_bits),
        "price": price,
        "untrained.price": round(BITS_PER_WEIGHT * float(np.abs(history[0].network.flat_weights()).sum())),
        "zeros": now.zero_share,
        "accuracy": now.accuracy,
        "untrained.model": round(history[0].model_bits),
    }
    text = (
        f"Each square holds one hidden unit's weights, rounded to multiples of 1/{1 / STEP:.0f}. Blank is 0. "
        "A value that a share p of the weights have costs −log₂ p bits. "
        f"The lecture's estimate, ‖w‖₁·B with B = {BITS_PER_WEIGHT}, is {price:,}."
    )
    return LessonPage((_weights_chart(now), _bits_chart(history, epochs, plain)), text=text, facts=facts)


def train(l1: float, epochs: int, show: Callable[[Page], None], monitor: Monitor) -> Page:
    pixels, digits = _sample()
    history: list[PricedNetwork] = []
    for priced in learning(pixels.astype(np.float32) / 255, digits, l1, epochs, monitor):
        history.append(priced)
        show(paradox_page(history, l1, epochs))
    return paradox_page(history, l1, epochs)


def digits_page(_: Monitor) -> LessonPage:
    pixels, digits = _sample()
    shown = np.array([np.flatnonzero(digits == digit)[:EXAMPLES] for digit in range(DIGITS)]).T.ravel()
    images = pixels[shown].reshape(-1, SIDE, SIDE)
    return LessonPage((image_grid("Some of each digit", images, [""] * len(shown), columns=DIGITS),))


class Digits(LessonFigure):
    def work(self) -> Work:
        return digits_page

    def setters(self) -> Setters:
        return {}


class Paradox(LessonFigure):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.epochs = self.add_number(
            "Epochs", Number(self.restart, 0, 100, "Passes over the pictures.", step=5), 0
        )
        self.l1 = self.add_number("L1 λ", Number(self.restart, 0, 10_000, "0 is no penalty.", 1, 5), 0)

    def work(self) -> Work:
        return self.live(partial(train, self.l1.value(), int(self.epochs.value())))

    def setters(self) -> Setters:
        return {"epochs": setter(self.epochs), "l1": setter(self.l1)}
