"""Regularisation: one slider, λ, tames a polynomial or a perceptron."""

import numpy as np

from mdlgui.engine.base.formatting import figure
from mdlgui.engine.base.monitor import Monitor
from mdlgui.engine.demonstrations import regularisation
from mdlgui.engine.demonstrations.regularisation import PERCEPTRON_STRENGTHS, RIDGE_STRENGTHS, PenalisedFit
from mdlgui.files.lessons.live_numbers import FactTable
from mdlgui.gui.lessons.figure import LessonFigure, LessonPage
from mdlgui.gui.plotting.chart import Axis, Boxes, Chart, Line, Mark, Points, Rule, Texts


def _errors_chart(fit: PenalisedFit, unit: str, reach: float) -> Chart:
    """The axis stays put while λ moves, and a bar that is taller than it is cut."""
    marks: list[Mark] = []
    for at, (error, colour) in enumerate(((fit.training_error, "train"), (fit.new_error, "validation"))):
        top = min(error, 0.93 * reach)
        text = figure(error, 3) + (" ↑" if top < error else "")
        marks.append(Boxes([at - 0.35], [0], [at + 0.35], [top], colour=colour))
        marks.append(Texts([at], [top], [text], (0.5, 1), colour=colour, bold=True))
    across = Axis(ticks=[(0, "training rows"), (1, "new rows")], limits=(-0.6, 1.6))
    return Chart("The error", across, Axis(unit, limits=(0, reach)), marks)


def _facts(fit: PenalisedFit, free: PenalisedFit) -> FactTable:
    facts: FactTable = {}
    for prefix, found in (("", fit), ("unpenalised.", free)):
        facts[f"{prefix}train"], facts[f"{prefix}true-error"] = found.training_error, found.new_error
        facts[f"{prefix}largest-weight"] = float(np.abs(found.weights).max())
    return facts


def ridge_page(strength: float, _: Monitor) -> LessonPage:
    fit, grid = regularisation.ridge_fit(strength), regularisation.GRID
    curve = np.polynomial.polynomial.polyval(grid, [fit.intercept, *fit.weights])
    marks: list[Mark] = [
        Line(grid, regularisation.SINE, 1.5, "dashed", colour="muted", name="truth"),
        Line(grid, curve, 2.5, colour="fit", name="fit"),
        Points(*regularisation.SAMPLE, colour="train"),
    ]
    title = f"Degree {regularisation.DEGREE}: the largest weight is {figure(np.abs(fit.weights).max(), 3)}"
    chart = Chart(title, Axis("x", limits=(0, 1)), Axis("t", limits=(-2, 2)), marks)
    facts = _facts(fit, regularisation.ridge_fit(0))
    return LessonPage((chart, _errors_chart(fit, "mean squared error", 0.8)), facts=facts)


def perceptron_page(strength: float, _: Monitor) -> LessonPage:
    fits = regularisation.perceptron_fits()
    fit, at = fits[PERCEPTRON_STRENGTHS.index(strength)], np.arange(1, regularisation.INPUTS + 1)
    marks: list[Mark] = [Rule(0, vertical=False, style="solid", colour="faint")]
    useful = at <= regularisation.USEFUL_INPUTS
    for name, colour, these in (("useful inputs", 2, useful), ("noise", "muted", ~useful)):
        left, top = at[these] - 0.4, fit.weights[these]
        marks.append(Boxes(left, 0 * top, left + 0.8, top, colour=colour, name=name))
    up = Axis("weight", limits=(1.1 * fits[0].weights.min(), 1.1 * fits[0].weights.max()))
    chart = Chart("The perceptron's weights", Axis("input", whole=True), up, marks)
    facts = _facts(fit, fits[0])
    return LessonPage((chart, _errors_chart(fit, "error rate", 0.55)), facts=facts)


class PenalisedPolynomial(LessonFigure):
    page_of = ridge_page
    widths = (2, 1)

    def add_controls(self) -> None:
        self.add_slider("lambda", "λ", RIDGE_STRENGTHS)


class PenalisedPerceptron(LessonFigure):
    page_of = perceptron_page
    widths = (2, 1)

    def add_controls(self) -> None:
        self.add_slider("lambda", "λ", PERCEPTRON_STRENGTHS)
