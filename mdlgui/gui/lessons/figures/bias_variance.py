"""Bias and variance: one kind of curve fitted to many samples, and the two parts of its error."""

from dataclasses import replace

import numpy as np

from mdlgui.engine.base.monitor import Monitor
from mdlgui.engine.demonstrations.bias_variance import GRID, HIGHEST_DEGREE, SAMPLES, SINE, many_fits
from mdlgui.gui.charts.bars import named_bars
from mdlgui.gui.lessons.figure import LessonFigure, LessonPage
from mdlgui.gui.plotting.chart import Axis, Chart, Line, Mark, Rule

DRAWN = 25
BIAS, VARIANCE = 1, 0  # series colours that stay apart under deuteranopia


def bias_variance_page(degree: int, rows: int, noise: float, view: str, _: Monitor) -> LessonPage:
    fits = many_fits(rows, noise)
    bias, variance = fits.squared_bias, fits.variance
    total = bias + variance + noise**2
    marks: list[Mark] = [
        Line(GRID, curve, 1, colour=VARIANCE, alpha=0.35) for curve in fits.curves[degree, :DRAWN]
    ]
    marks.append(Line(GRID, fits.average[degree], 3, colour=BIAS, name="average"))
    marks.append(Line(GRID, SINE, 2, "dashed", colour="ink", name="truth"))
    title = f"Degree {degree}, fitted to {DRAWN} of the {SAMPLES} samples"
    curves = Chart(title, Axis("x", limits=(0, 1)), Axis("t", limits=(-2, 2)), marks)
    amounts = [bias[degree], variance[degree], noise**2]
    if view == "one":
        texts = [f"{amount:.3f}" for amount in amounts]
        names = ["bias²", "variance", "noise"]
        parts = named_bars(
            "The parts of the true error", "squared error", names, amounts, [BIAS, VARIANCE, "muted"], texts
        )
        # One scale for every degree, so that a bar's length can be compared with what it was.
        parts = replace(parts, x=replace(parts.x, limits=(0, 1.25 * max(bias[0], *amounts))))
    else:
        degrees = np.arange(HIGHEST_DEGREE + 1)
        lines: list[Mark] = [
            Line(degrees, bias, colour=BIAS, name="bias²"),
            Line(degrees, variance, colour=VARIANCE, name="variance"),
            Line(degrees, total, 3, name="true error"),
            Rule(degree, colour="muted"),
        ]
        up = Axis("squared error", limits=(0, 1.05 * total[0]))
        parts = Chart("bias² + variance + noise", Axis("degree", whole=True), up, lines)
    facts = {
        "samples": SAMPLES,
        **dict(zip(("bias", "variance", "noise-variance"), amounts, strict=True)),
        "true-error": total[degree],
        "best.degree": int(total.argmin()),
        "best.true-error": total.min(),
    }
    return LessonPage((curves, parts), facts=facts)


class BiasVariance(LessonFigure):
    page_of = bias_variance_page
    widths = (3, 2)

    def add_controls(self) -> None:
        self.add_slider("degree", "Degree", range(HIGHEST_DEGREE + 1), 1)
        self.add_number("rows", "Rows", 15, (12, 500), 5, "In each sample.")
        self.add_number("noise", "Noise", 0.3, (0, 2), 0.05, "Its standard deviation.")
        self.add_choice("show", "Show", {"one": "this degree", "all": "every degree"})
