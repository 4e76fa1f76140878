"""Three figures about penalties: the roughness matrix P, the Lp ball, and weights as λ grows."""

from functools import cache

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.errors import InputError
from mdlgui.engine.base.formatting import figure
from mdlgui.engine.base.monitor import SILENT, Monitor
from mdlgui.engine.demonstrations import penalties
from mdlgui.engine.experiment import DataRef
from mdlgui.files.lessons.live_numbers import FactTable
from mdlgui.files.sources import load_table
from mdlgui.gui.lessons.figure import LessonFigure, LessonPage
from mdlgui.gui.plotting.chart import Axis, Band, Cells, Chart, Line, Mark, Points, Rule

CURVES = {"A": "0.1 0.5 0.4 -0.2", "B": "0.1 9 -24 15.7"}


@cache
def _paths() -> dict[str, Array]:
    table = load_table(DataRef("builtin:diabetes"), SILENT)
    return {name: penalties.weight_paths(table, name, SILENT) for name in ("l2", "l1")}


def _curves(weights: dict[str, Array]) -> Chart:
    x = np.linspace(0, 1, 200)
    marks = []
    for at, (name, w) in enumerate(weights.items()):
        label = f"{name}: roughness {figure(penalties.roughness(w), 3)}"
        marks.append(Line(x, np.polyval(w[::-1], x), 2.5, colour=at, name=label))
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


def roughness_page(a: str, b: str, _: Monitor) -> LessonPage:
    weights = {"A": penalties.read_weights(a), "B": penalties.read_weights(b)}
    facts = {name: penalties.roughness(found) for name, found in weights.items()}
    return LessonPage((_curves(weights), _matrix(max(map(len, weights.values())))), facts=facts)


class Roughness(LessonFigure):
    page_of = roughness_page
    widths = (3, 2)

    def add_controls(self) -> None:
        for name, weights in CURVES.items():
            self.add_entry(name.lower(), f"Weights of {name}", weights, "w₀ w₁ w₂ …, parted by spaces.")


def budget_page(p: float, centre: str, _: Monitor) -> LessonPage:
    free = penalties.read_weights(centre)
    if len(free) != 2:
        raise InputError("Type two weights, with a space between them.")
    best = penalties.best_in_ball(free, p)
    return LessonPage((_ball(free, best, p),), facts={"w1": best[0], "w2": best[1]})


class Budget(LessonFigure):
    page_of = budget_page

    def add_controls(self) -> None:
        self.add_slider("p", "p", [tenths / 10 for tenths in range(3, 41)], 2)
        self.add_entry("centre", "Least error at", "0.4 1.7", "w₁ and w₂. A click on the plot sets them too.")

    def clicked(self, chart: int, x: float, y: float) -> None:
        self.set("centre", f"{x:.2f} {y:.2f}")


def paths_page(strength: float, show: str, _: Monitor) -> LessonPage:
    strengths, charts = penalties.STRENGTHS, []
    reach = 1.1 * max(float(np.abs(paths).max()) for paths in _paths().values())
    facts: FactTable = {}
    for name in ("l2", "l1") if show == "both" else ("l2",):
        weights = _paths()[name][strengths.tolist().index(strength)]
        zeros, across = int(np.sum(weights == 0)), np.full(len(weights), strength)
        marks: list[Mark] = [
            Line(strengths, path, 1.6, colour=at) for at, path in enumerate(_paths()[name].T)
        ]
        marks += [Rule(strength, colour="muted"), Points(across, weights, 7)]
        if show != "both":
            title = "the weights shrink as λ grows"
        elif zeros:
            title = f"{zeros} of {len(weights)} weights {'is' if zeros == 1 else 'are'} exactly 0"
        else:
            title = f"no weight is 0; the smallest is {figure(np.abs(weights).min(), 2)}"
        axes = Axis("λ", log=True), Axis("weight", limits=(-reach, reach))
        charts.append(Chart(f"{name.upper()}: {title}", *axes, marks))
        facts |= {"weights": len(weights), f"{name}.zeros": zeros}
    text = "Each line is one input's weight in a linear model of Diabetes."
    return LessonPage(tuple(charts), text=text, facts=facts)


class WeightPaths(LessonFigure):
    page_of = paths_page

    def add_controls(self) -> None:
        self.add_slider("lambda", "λ", penalties.STRENGTHS.tolist())
        self.add_choice("show", "Show", {"l2": "L2", "both": "L2 and L1"})
