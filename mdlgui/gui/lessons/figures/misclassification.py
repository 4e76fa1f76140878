"""Minimum misclassification: a boundary between two joint densities, and the areas on its wrong sides."""

import numpy as np

from mdlgui.engine.base.monitor import Monitor
from mdlgui.engine.base.sheet import Cell, Sheet
from mdlgui.engine.demonstrations.boundary import TwoClasses
from mdlgui.gui.lessons.figure import LessonFigure, LessonPage
from mdlgui.gui.plotting.chart import Axis, Band, Chart, Line, Mark, Points, Rule, Texts

REACH = 6.0  # holds the best boundary of every setting


def boundary_page(boundary: float, prior: float, distance: float, show: str, _: Monitor) -> LessonPage:
    classes = TwoClasses(prior, distance)
    best, across = classes.best_boundary, Axis("x", limits=(-REACH, REACH))
    x = np.sort([*np.linspace(-REACH, REACH, 400), best])
    between = np.linspace(min(best, boundary), max(best, boundary), 200)
    first, second = classes.joint(x)
    marks: list[Mark] = [
        Band(x, 0 * x, np.minimum(first, second), colour="muted", alpha=0.45, name="no boundary removes it"),
        Band(between, *np.sort(classes.joint(between), axis=0), colour=4, alpha=0.7, name="avoidable"),
        Line(x, first, colour=0, name="p(x, C₁)"),
        Line(x, second, colour=1, name="p(x, C₂)"),
        Rule(boundary, width=2, style="solid", movable=True),
        Texts([boundary], [np.inf], ["say C₁  "], (1, 0), colour=0, bold=True),
        Texts([boundary], [np.inf], ["  say C₂"], (0, 0), colour=1, bold=True),
    ]
    error, least = classes.error(boundary), classes.error(best)
    errors = [classes.error(at) for at in x]
    curve: list[Mark] = [
        Line(x, errors, colour="muted"),
        Rule(boundary, style="dotted", movable=True),
        Points([best], [least], 20, "star", hollow=True, colour="truth", name="least"),
        Points([boundary], [error], 9, name="your boundary"),
    ]
    height = 1.15 * max(first.max(), second.max())
    charts = (
        Chart("The shaded area is the error", across, Axis("joint density", limits=(0, height)), marks),
        Chart(
            "The error of every boundary", across, Axis("error rate", limits=(0, max(errors) * 1.05)), curve
        ),
    )
    rows: list[list[Cell]] = [
        [name, at, *classes.mistakes(at), classes.error(at)]
        for name, at in (("yours", boundary), ("best", best))
    ]
    sheet = Sheet("Errors", ["boundary", "at x", "C₁ called C₂", "C₂ called C₁", "error rate"], rows)
    facts = {"best": best, "error": error, "least": least, "avoidable": error - least}
    return LessonPage(charts, (sheet,), "", facts) if show == "all" else LessonPage(charts[:1], facts=facts)


class Misclassification(LessonFigure):
    page_of = boundary_page
    widths = (3, 2)

    def add_controls(self) -> None:
        self.add_number("boundary", "Boundary", 1.2, (-REACH, REACH), 0.1, "Left of it, say C₁.")
        self.add_number("prior", "Prior p(C₁)", 0.5, (0.05, 0.95), 0.05, "The share of C₁ in all examples.")
        self.add_number("distance", "Distance", 2.0, (0.5, 6), 0.25, "Of the means, in standard deviations.")
        self.add_choice("show", "Show", {"one": "this boundary", "all": "every boundary"})

    def set(self, name: str, text: str) -> None:
        if (name, text) == ("boundary", "best"):
            text = str(TwoClasses(self.values["prior"], self.values["distance"]).best_boundary)
        super().set(name, text)

    def clicked(self, chart: int, x: float, y: float) -> None:
        self.set("boundary", str(x))
