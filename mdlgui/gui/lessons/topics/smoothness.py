"""Smoothness and sparsity: the matrix P, the Lp ball, and the zeros of L1."""

from functools import cache, partial

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSlider

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.formatting import figure
from mdlgui.engine.base.monitor import SILENT, Monitor
from mdlgui.engine.demonstrations import penalties
from mdlgui.engine.experiment import DataRef
from mdlgui.files.sources import load_table
from mdlgui.gui.lessons.lesson import FigureLesson, LessonPage, Steps
from mdlgui.gui.plotting.chart import Axis, Band, Cells, Chart, Line, Mark, Points, Rule
from mdlgui.gui.session import Session
from mdlgui.gui.views.base.view import Work
from mdlgui.gui.widgets.fields import Entry

CURVES = {"A": "0.1 0.5 0.4 -0.2", "B": "0.1 9 -24 15.7"}
TENTHS = 10  # the slider counts p in tenths
BALL_CHART = 2


@cache
def _zeros() -> tuple[int, dict[str, Array]]:
    table = load_table(DataRef("builtin:diabetes"), SILENT)
    return len(table.columns) - 1, {
        name: penalties.zero_weights(table, name, SILENT) for name in ("l1", "l2")
    }


def _curves(weights: dict[str, Array]) -> Chart:
    x = np.linspace(0, 1, 200)
    marks = [
        Line(
            x,
            np.polyval(w[::-1], x),
            2.5,
            colour=at,
            name=f"{name}: roughness {figure(penalties.roughness(w), 3)}",
        )
        for at, (name, w) in enumerate(weights.items())
    ]
    return Chart("Two polynomials", Axis("x"), Axis("y"), marks)


def _matrix(size: int) -> Chart:
    matrix = penalties.smoothness_matrix(size)
    texts = [[f"{value:.3g}" for value in row] for row in matrix.tolist()]
    axes = (Axis(name, ticks=[(at, str(at)) for at in range(size)], inverted=name == "j") for name in "ij")
    cells = Cells(matrix, limits=(0, max(matrix.max(), 1)), texts=texts)
    return Chart("The matrix P", next(axes), next(axes), [cells])


def _ball(free: Array, best: Array, p: float) -> Chart:
    edge, excess = penalties.ball(p)[::8], float(penalties.excess_error(best, free))
    upper = edge[edge[:, 1] >= 0]
    upper = upper[upper[:, 0].argsort()]
    marks: list[Mark] = [
        *(Rule(0, vertical, style="solid", colour="faint") for vertical in (True, False)),
        Band(upper[:, 0], -upper[:, 1], upper[:, 1], colour="train", alpha=0.35, name="allowed"),
    ]
    for share in (0.15, 0.5, 1):
        x, y = penalties.contour(free, share * excess).T
        marks.append(Line(x, y, 1 + (share == 1), colour="validation", name="equal error"))
    marks.append(Points(free[:1], free[1:], 8, colour="validation"))
    marks.append(Points(best[:1], best[1:], 15, "star", name="best allowed"))
    axes = Axis("w₁", limits=(-1.5, 2)), Axis("w₂", limits=(-1.15, 2.6))
    return Chart(f"The ball of p = {p:g}", *axes, marks, square=True)


def smoothness_page(typed: dict[str, str], free: Array, p: float, _: Monitor) -> LessonPage:
    weights = {name: penalties.read_weights(text) for name, text in typed.items()}
    best, (inputs, zeros) = penalties.best_in_ball(free, p), _zeros()
    marks: list[Mark] = []
    for at, (name, counts) in enumerate(zeros.items()):
        marks.append(Line(penalties.STRENGTHS, counts, colour=at, name=name.upper()))
        marks.append(Points(penalties.STRENGTHS, counts, 6, colour=at))
    title = f"Zeros among the {inputs} weights of a linear model of Diabetes"
    sparsity = Chart(title, Axis("λ", log=True), Axis("weights at 0", whole=True), marks)
    facts = {
        **{name: {"size": len(w), "roughness": penalties.roughness(w)} for name, w in weights.items()},
        "p": p,
        "w": best.tolist(),
        "inside": best is free,
        "inputs": inputs,
        **{name: int(counts.max()) for name, counts in zeros.items()},
    }
    charts = _curves(weights), _matrix(max(map(len, weights.values()))), _ball(free, best, p), sparsity
    return LessonPage(charts, facts=facts)


class Smoothness(FigureLesson):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.free = np.array([0.4, 1.7])
        self.weights = {name: Entry(self.refresh, "w₀ w₁ w₂ …, with spaces between them.") for name in CURVES}
        for name, entry in self.weights.items():
            entry.show_value(CURVES[name])
            entry.setMinimumWidth(170)
            self.add_control(f"Weights of {name}", entry)
        self.p = QSlider(Qt.Orientation.Horizontal)
        self.p.setRange(3, 4 * TENTHS)
        self.p.setValue(2 * TENTHS)
        self.p.setMinimumWidth(220)
        self.p.valueChanged.connect(self.refresh)
        self.add_control("p", self.p)
        self.page_widget.clicked.connect(self._clicked)

    def work(self) -> Work:
        typed = {name: entry.text() for name, entry in self.weights.items()}
        return partial(smoothness_page, typed, self.free, self.p.value() / TENTHS)

    def steps(self) -> Steps:
        return {"p": lambda p: self.p.setValue(round(float(p) * TENTHS)), "weights": self._type}

    def _type(self, *weights: str) -> None:
        self.weights["B"].setText(" ".join(weights))
        self.refresh()

    def _clicked(self, chart: int, x: float, y: float) -> None:
        if chart == BALL_CHART:
            self.free = np.array([x, y])
            self.refresh()
