"""Minimum misclassification: a boundary between two joint densities, and the areas on its wrong sides."""

from functools import partial

import numpy as np

from mdlgui.engine.base.monitor import Monitor
from mdlgui.engine.base.sheet import Cell, Sheet
from mdlgui.engine.demonstrations.boundary import TwoClasses
from mdlgui.gui.lessons.figure import LessonFigure, LessonPage, Setters, setter
from mdlgui.gui.plotting.chart import Axis, Band, Chart, Line, Mark, Points, Rule, Texts
from mdlgui.gui.session import Session
from mdlgui.gui.views.base.view import Work
from mdlgui.gui.widgets.fields import Choice, Number

REACH = 6.0  # holds the best boundary of every setting


def boundary_page(classes: TwoClasses, boundary: float, distinguishing: bool, _: Monitor) -> LessonPage:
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
    facts = {"boundary": boundary, "best": best, "error": error, "least": least, "prior": classes.prior}
    facts["avoidable"] = error - least
    return LessonPage(charts, (sheet,), "", facts) if distinguishing else LessonPage(charts[:1], facts=facts)


class Misclassification(LessonFigure):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.boundary = Number(self.refresh, -REACH, REACH, "Left of it, say C₁.", 3, 0.1)
        self.prior = Number(self.refresh, 0.05, 0.95, "The share of all examples that are C₁.", 2, 0.05)
        self.distance = Number(self.refresh, 0.5, 6, "Between the means, in standard deviations.", 2, 0.25)
        self.add_number("Boundary", self.boundary, 1.2)
        self.add_number("Prior p(C₁)", self.prior, 0.5)
        self.add_number("Distance", self.distance, 2)
        self.view = Choice(self.refresh, [("one", "this boundary"), ("all", "every boundary")])
        self.add_control("Show", self.view)
        for position in (0, 1):
            self.page_widget.plot(position).rule_moved.connect(self.boundary.setValue)
        self.page_widget.clicked.connect(lambda _, x, y: self.boundary.setValue(x))
        self.page_widget.share_width((3, 2), ())
        self.page_widget.splitter.setSizes([8200, 1800])

    @property
    def classes(self) -> TwoClasses:
        return TwoClasses(self.prior.value(), self.distance.value())

    def work(self) -> Work:
        return partial(boundary_page, self.classes, self.boundary.value(), self.view.value == "all")

    def setters(self) -> Setters:
        return {
            "boundary": self._place,
            "show": self.view.choose,
            "prior": setter(self.prior),
            "distance": setter(self.distance),
        }

    def _place(self, text: str) -> None:
        self.boundary.setValue(self.classes.best_boundary if text == "best" else float(text))
