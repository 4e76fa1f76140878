"""Three figures about penalties: the roughness matrix P, the Lp ball, and weights as λ grows."""

from functools import cache, partial

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.formatting import figure
from mdlgui.engine.base.monitor import SILENT, Monitor
from mdlgui.engine.demonstrations import penalties
from mdlgui.engine.experiment import DataRef
from mdlgui.files.sources import load_table
from mdlgui.gui.lessons.figure import LessonFigure, LessonPage, Setters
from mdlgui.gui.plotting.chart import Axis, Band, Cells, Chart, Line, Mark, Points, Rule
from mdlgui.gui.session import Session
from mdlgui.gui.views.base.view import Work
from mdlgui.gui.widgets.fields import Choice, Entry

CURVES = {"A": "0.1 0.5 0.4 -0.2", "B": "0.1 9 -24 15.7"}
TENTHS = 10  # the slider counts p in tenths


@cache
def _paths() -> dict[str, Array]:
    table = load_table(DataRef("builtin:diabetes"), SILENT)
    return {name: penalties.weight_paths(table, name, SILENT) for name in ("l2", "l1")}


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
        Band(upper[:, 0], -upper[:, 1], upper[:, 1], colour=0, alpha=0.35, name="allowed"),
    ]
    for share in (0.15, 0.5, 1):
        x, y = penalties.contour(free, share * excess).T
        marks.append(Line(x, y, 1 + (share == 1), colour=1, name="equal error"))
    marks.append(Points(free[:1], free[1:], 8, colour=1))
    marks.append(Points(best[:1], best[1:], 20, "star", hollow=True, name="best allowed"))
    axes = Axis("w₁", limits=(-1.5, 2)), Axis("w₂", limits=(-1.15, 2.8))
    return Chart(f"The ball of p = {p:g}", *axes, marks, square=True)


def roughness_page(typed: dict[str, str], _: Monitor) -> LessonPage:
    weights = {name: penalties.read_weights(text) for name, text in typed.items()}
    facts = {name: penalties.roughness(found) for name, found in weights.items()}
    return LessonPage((_curves(weights), _matrix(max(map(len, weights.values())))), facts=facts)


class Roughness(LessonFigure):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.weights = {name: Entry(self.refresh, "w₀ w₁ w₂ …, with spaces between them.") for name in CURVES}
        for name, entry in self.weights.items():
            entry.show_value(CURVES[name])
            entry.setMinimumWidth(170)
            self.add_control(f"Weights of {name}", entry)
        self.page_widget.share_width((3, 2), ())

    def work(self) -> Work:
        return partial(roughness_page, {name: entry.text() for name, entry in self.weights.items()})

    def setters(self) -> Setters:
        return {name.lower(): partial(self._type, name) for name in CURVES}

    def _type(self, name: str, weights: str) -> None:
        self.weights[name].setText(weights.replace(",", " "))
        self.refresh()


def budget_page(free: Array, p: float, _: Monitor) -> LessonPage:
    best = penalties.best_in_ball(free, p)
    return LessonPage((_ball(free, best, p),), facts={"p": p, "w1": best[0], "w2": best[1]})


class Budget(LessonFigure):
    """A click moves the weights of least error."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.free = np.array([0.4, 1.7])
        self.p = self.add_slider("p", 3, 4 * TENTHS, 2 * TENTHS, lambda tenths: f"{tenths / TENTHS:g}")
        self.page_widget.clicked.connect(self._clicked)

    def work(self) -> Work:
        return partial(budget_page, self.free, self.p.value() / TENTHS)

    def setters(self) -> Setters:
        return {"p": lambda p: self.p.setValue(round(float(p) * TENTHS))}

    def _clicked(self, _: int, x: float, y: float) -> None:
        self.free = np.array([x, y])
        self.refresh()


def paths_page(position: int, both: bool, _: Monitor) -> LessonPage:
    strengths, charts = penalties.STRENGTHS, []
    facts: dict[str, str | int | float] = {"lambda": strengths[position]}
    for name, paths in list(_paths().items())[: 1 + both]:
        zero, inputs = paths[position] == 0, paths.shape[1]
        marks: list[Mark] = [Line(strengths, path, 1.6, colour=at) for at, path in enumerate(paths.T)]
        marks.append(Rule(strengths[position], colour="muted"))
        marks.append(Points(np.full(inputs, strengths[position]), paths[position], 7))
        title = f"{name.upper()}: {zero.sum()} of {inputs} weights are exactly 0" if both else "Under L2"
        if both and not zero.any():
            title = (
                f"{name.upper()}: no weight is 0; the smallest is {figure(np.abs(paths[position]).min(), 2)}"
            )
        reach = 1.1 * max(float(np.abs(found).max()) for found in _paths().values())
        charts.append(Chart(title, Axis("λ", log=True), Axis("weight", limits=(-reach, reach)), marks))
        facts |= {"weights": inputs, f"{name}.zeros": int(zero.sum())}
    return LessonPage(
        tuple(charts), text="Each line is one input's weight in a linear model of Diabetes.", facts=facts
    )


class WeightPaths(LessonFigure):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        strengths = penalties.STRENGTHS
        self.strength = self.add_slider("λ", 0, len(strengths) - 1, 0, lambda at: figure(strengths[at], 3))
        self.view = Choice(self.refresh, [("l2", "L2"), ("both", "L2 and L1")])
        self.add_control("Show", self.view)

    def work(self) -> Work:
        return partial(paths_page, self.strength.value(), self.view.value == "both")

    def setters(self) -> Setters:
        return {"lambda": self._set_strength, "show": self.view.choose}

    def _set_strength(self, text: str) -> None:
        self.strength.setValue(int(np.abs(penalties.STRENGTHS - float(text)).argmin()))
