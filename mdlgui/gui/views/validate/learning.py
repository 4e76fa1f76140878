"""The learning curve: would more rows help?"""

import numpy as np

from mdlgui.engine.analysis.learning_curve import (
    EVEN_UP_TO,
    LearningCurve,
    learning_curve,
    seconds_to_learn,
)
from mdlgui.engine.base.errors import InputError
from mdlgui.engine.base.formatting import significant
from mdlgui.engine.base.sheet import Sheet
from mdlgui.engine.fitting.uncertainty import standard_error
from mdlgui.engine.scores import Score
from mdlgui.gui.charts.selection_curve import score_axis
from mdlgui.gui.plotting.chart import Axis, Band, Chart, Line, Mark, Points, Style
from mdlgui.gui.plotting.page import Page, named_rows
from mdlgui.gui.views.base.look import Look


def _marks(curve: LearningCurve, style: Style, suffix: str) -> list[Mark]:
    marks: list[Mark] = []
    for name, colour, scores in (
        ("training rows", "train", curve.train),
        ("held-out rows", "validation", curve.validation),
    ):
        mean, error = scores.mean(axis=1), standard_error(scores, curve.plan)
        marks += [
            Band(curve.sizes, mean - error, mean + error, colour=colour, alpha=0.13),
            Line(curve.sizes, mean, 2, style, colour=colour, name=name + suffix),
            Points(curve.sizes, mean, 6, hollow=style != "solid", colour=colour),
        ]
    return marks


def _sheet(curve: LearningCurve, label: str, score: Score) -> Sheet:
    columns = (
        curve.train.mean(axis=1),
        curve.validation.mean(axis=1),
        standard_error(curve.validation, curve.plan),
    )
    sizes = curve.sizes.tolist()
    rows = named_rows(sizes, np.transpose(columns))
    tips = [
        "Training rows used.",
        *(f"{label}: {score.title} on {rows} rows." for rows in ("those", "held-out")),
    ]
    remarks = {(sizes.index(size), at): reason for size, reason in curve.failures.items() for at in (1, 2)}
    return Sheet(
        f"Learning curve of {label}", ["rows", "training", "held-out", "± s.e."], rows, tips, remarks
    )


def _reading(curve: LearningCurve, score: Score) -> str:
    """What the last doubling of the rows brought, judged split by split."""
    half = int(np.abs(curve.sizes - curve.sizes[-1] / 2).argmin())
    before, after = curve.validation[[half, -1]]
    gains = score.sign * (before - after)
    if half == len(curve.sizes) - 1 or not np.isfinite(gains).all():
        return ""
    change = (
        f"From {curve.sizes[half]:,} to {curve.sizes[-1]:,} rows the held-out {score.title} goes from "
        f"{significant(before.mean())} to {significant(after.mean())}"
    )
    if len(gains) == 1:
        return f"{change}, on a single split."
    if curve.plan.scheme.name == "forward":
        return f"{change}. It ends at the size of the first split, and so says little about more data."
    # A few wild fits on half the rows swell the standard error, so the splits' votes are counted as well.
    helped = int((gains > 0).sum())
    if gains.mean() > 2 * standard_error(gains, curve.plan):
        return f"{change}, a gain of over two standard errors: more rows are likely to help."
    if helped >= 0.8 * len(gains) and len(gains) >= 5:
        return f"{change}, with a gain in {helped} of {len(gains)} splits: more rows are likely to help."
    if gains.mean() > 0.25 * abs(after.mean()):
        return (
            f"{change}. That gain is large but uneven, in {helped} of {len(gains)} splits: "
            "with few rows this model sometimes goes badly wrong."
        )
    return f"{change}, which is no clear gain: these splits do not show that more rows would help."


def learning_page(look: Look) -> Page:
    """Of one or two candidates. The bands are ± one standard error."""
    field = look.contenders("Draw a second model's curves, dashed.")
    if look.results.stage == "validating":
        return Page(text="The learning curve is drawn when the run ends.")
    run, score, count = field[0].run, field[0].run.score, len(field)
    if field[-1].run.score is not score:
        raise InputError(f"That run was scored by {field[-1].run.score.title}. Choose the same score.")
    curves = [
        look.costly("This learning curve", seconds_to_learn(one.run, one.index or 0), learning_curve, one)
        for one in field
    ]
    first = curves[0]
    if len(first.failures) == len(first.sizes):
        raise InputError(first.failures[int(first.sizes[-1])])
    styles: tuple[Style, ...] = ("solid", "dashed")
    marks = [
        mark
        for one, curve, style in zip(field, curves, styles, strict=False)
        for mark in _marks(curve, style, f", {one.label}" if count > 1 else "")
    ]
    log = bool(first.sizes[-1] > EVEN_UP_TO)
    means = np.concatenate([scores.mean(axis=1) for c in curves for scores in (c.train, c.validation)])
    across = Axis("training rows" + (" (log scale)" if log else ""), log=log, whole=True)
    chart = Chart(
        f"Learning curve: {' and '.join(one.label for one in field)}", across, score_axis(run, means), marks
    )
    missing = [f"It cannot be fitted to {max(first.failures):,} rows."] if first.failures else []
    sheets = tuple(_sheet(curve, one.label, score) for one, curve in zip(field, curves, strict=True))
    sentences = (_reading(first, score), *missing, "Bands are ± one standard error.", *first.notes)
    return Page((chart,), sheets, " ".join(filter(None, sentences)))
