"""Regularisation: one slider, λ, tames a polynomial or a perceptron."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from mdlgui.engine.base.formatting import figure
from mdlgui.engine.base.monitor import Monitor
from mdlgui.engine.base.parameters import value_text
from mdlgui.engine.demonstrations import regularisation
from mdlgui.engine.demonstrations.regularisation import PERCEPTRON_STRENGTHS, RIDGE_STRENGTHS, PenalisedFit
from mdlgui.gui.lessons.figure import LessonFigure, LessonPage, Setters
from mdlgui.gui.plotting.chart import Axis, Boxes, Chart, Line, Mark, Points, Rule, Texts
from mdlgui.gui.session import Session
from mdlgui.gui.views.base.view import Work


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


def _facts(strength: float, fit: PenalisedFit, free: PenalisedFit) -> dict[str, str | int | float]:
    facts: dict[str, str | int | float] = {"lambda": strength}
    for prefix, found in (("", fit), ("unpenalised.", free)):
        facts[f"{prefix}train"], facts[f"{prefix}true-error"] = found.training_error, found.new_error
        facts[f"{prefix}largest-weight"] = float(np.abs(found.weights).max())
    return facts


def ridge_page(position: int, _: Monitor) -> LessonPage:
    strength, grid = RIDGE_STRENGTHS[position], regularisation.GRID
    fit = regularisation.ridge_fit(strength)
    curve = regularisation.polynomial_at(grid, fit.intercept, fit.weights)
    marks: list[Mark] = [
        Line(grid, regularisation.SINE, 1.5, "dashed", colour="muted", name="truth"),
        Line(grid, curve, 2.5, colour="fit", name="fit"),
        Points(*regularisation.sine_sample(), colour="train"),
    ]
    title = f"Degree {regularisation.DEGREE}: the largest weight is {figure(np.abs(fit.weights).max(), 3)}"
    chart = Chart(title, Axis("x", limits=(0, 1)), Axis("t", limits=(-2, 2)), marks)
    facts = _facts(strength, fit, regularisation.ridge_fit(0))
    return LessonPage((chart, _errors_chart(fit, "mean squared error", 0.8)), facts=facts)


def perceptron_page(position: int, _: Monitor) -> LessonPage:
    fits = regularisation.perceptron_fits()
    fit, at = fits[position], np.arange(1, regularisation.INPUTS + 1)
    marks: list[Mark] = [Rule(0, vertical=False, style="solid", colour="faint")]
    useful = at <= regularisation.USEFUL_INPUTS
    for name, colour, these in (("useful inputs", 2, useful), ("noise", "muted", ~useful)):
        left, top = at[these] - 0.4, fit.weights[these]
        marks.append(Boxes(left, 0 * top, left + 0.8, top, colour=colour, name=name))
    up = Axis("weight", limits=(1.1 * fits[0].weights.min(), 1.1 * fits[0].weights.max()))
    chart = Chart("The perceptron's weights", Axis("input", whole=True), up, marks)
    facts = _facts(PERCEPTRON_STRENGTHS[position], fit, fits[0])
    return LessonPage((chart, _errors_chart(fit, "error rate", 0.55)), facts=facts)


class _PenaltyFigure(LessonFigure):
    def __init__(
        self, session: Session, strengths: Sequence[float], page: Callable[[int, Monitor], LessonPage]
    ) -> None:
        super().__init__(session)
        self._strengths, self._page_at = list(strengths), page
        self.strength = self.add_slider("λ", 0, len(strengths) - 1, 0, lambda at: value_text(strengths[at]))
        self.page_widget.share_width((2, 1), ())

    def work(self) -> Work:
        return partial(self._page_at, self.strength.value())

    def setters(self) -> Setters:
        return {"lambda": lambda text: self.strength.setValue(self._strengths.index(float(text)))}


class PenalisedPolynomial(_PenaltyFigure):
    def __init__(self, session: Session) -> None:
        super().__init__(session, RIDGE_STRENGTHS, ridge_page)


class PenalisedPerceptron(_PenaltyFigure):
    def __init__(self, session: Session) -> None:
        super().__init__(session, PERCEPTRON_STRENGTHS, perceptron_page)
