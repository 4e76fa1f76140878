"""MNIST's digits, and the paradox of deep learning: a network's two-part message, live as it learns."""

from collections.abc import Iterator
from functools import cache

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.monitor import Monitor
from mdlgui.engine.demonstrations.paradox import (
    BITS_PER_WEIGHT,
    DIGITS,
    HIDDEN,
    STEP,
    PricedNetwork,
    learning,
)
from mdlgui.engine.experiment import DataRef
from mdlgui.files.sources import load_table
from mdlgui.gui.charts.image_grid import image_grid
from mdlgui.gui.lessons.figure import LessonFigure, LessonPage
from mdlgui.gui.plotting.chart import Axis, Boxes, Cells, Chart, Mark, Rule, Texts

ROWS, USUAL_EPOCHS, SIDE = 5000, 10, 28
EXAMPLES = 5  # of each digit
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
    left, top = (SIDE + 2) * np.indices((across, across)).reshape(2, -1) + 0.5
    marks: list[Mark] = [
        Cells(tiled, "diverging", (-STRONGEST, STRONGEST)),
        Boxes(left, top, left + SIDE, top + SIDE, "faint", alpha=0),
    ]
    if priced.zero_share > 0.99:
        middle = [len(tiled) / 2]
        remark = f"{priced.zero_share:.1%} of the weights have rounded to 0"
        marks.append(Texts(middle, middle, [remark], bold=True, card="paper"))
    return Chart(
        f"The weights: {priced.model_bits:,.0f} bits",
        Axis(hidden=True, zooms=False),
        Axis(hidden=True, zooms=False, inverted=True),
        marks,
        square=True,
    )


def paradox_page(history: list[PricedNetwork], epochs: int) -> LessonPage:
    now, plain = history[-1], ROWS * np.log2(DIGITS)
    facts = {
        "rows": ROWS,
        "weights": len(now.network.flat_weights()),
        "no-model": round(plain),
        "epochs": len(history) - 1,
        "model": round(now.model_bits),
        "data": round(now.data_bits),
        "total": round(now.model_bits) + round(now.data_bits),
        "price": now.estimate,
        "untrained.price": history[0].estimate,
        "zeros": now.zero_share,
        "accuracy": now.accuracy,
        "untrained.model": round(history[0].model_bits),
    }
    text = (
        f"Each square holds one hidden unit's weights, rounded to multiples of 1/{1 / STEP:.0f}. Blank is 0. "
        "A value that a share p of the weights have costs −log₂ p bits. "
        f"The lecture's estimate, ‖w‖₁·B with B = {BITS_PER_WEIGHT}, is {now.estimate:,}."
    )
    return LessonPage((_weights_chart(now), _bits_chart(history, epochs, plain)), text=text, facts=facts)


def train(epochs: int, l1: float, monitor: Monitor) -> Iterator[LessonPage]:
    pixels, digits = _sample()
    history: list[PricedNetwork] = []
    for priced in learning(pixels.astype(np.float32) / 255, digits, l1, epochs, monitor):
        history.append(priced)
        yield paradox_page(history, epochs)


def digits_page(_: Monitor) -> LessonPage:
    pixels, digits = _sample()
    shown = np.array([np.flatnonzero(digits == digit)[:EXAMPLES] for digit in range(DIGITS)]).T.ravel()
    images = pixels[shown].reshape(-1, SIDE, SIDE)
    return LessonPage((image_grid("Some of each digit", images, [""] * len(shown), columns=DIGITS),))


class Digits(LessonFigure):
    page_of = digits_page


class Paradox(LessonFigure):
    page_of = train
    slow = True

    def add_controls(self) -> None:
        self.add_number("epochs", "Epochs", 0, (0, 100), 5, "Passes over the pictures.")
        self.add_number("l1", "L1 λ", 0.0, (0, 10_000), 5, "0 is no penalty.")
