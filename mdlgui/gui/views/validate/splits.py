"""Which rows each split holds out and what it scores; and of a bootstrap, its estimate and its spread."""

from itertools import islice

import numpy as np

from mdlgui.engine.analysis.bootstrap import (
    bootstrap_summary,
    coefficients_sheet,
    is_bootstrap,
    scores_sheet,
    seconds_to_summarise,
)
from mdlgui.engine.base.errors import InputError
from mdlgui.engine.base.formatting import figure
from mdlgui.engine.base.sheet import Cell, Sheet
from mdlgui.gui.charts.bars import histogram
from mdlgui.gui.plotting.chart import Axis, Boxes, Cells, Chart, Mark, Rule, Segments, thinned
from mdlgui.gui.plotting.page import Page
from mdlgui.gui.views.base.look import SHOW, Look, why_no_fit

HELD_OUT, ESTIMATE = "the rows held out", "the .632 estimate"
MOST_SPLITS = 100
MOST_ROWS = 900
MOST_CLASSES = 10
MOST_UNSORTED_CLASSES = 4  # a band of more, in the file's order, is only noise
MOST_DIVIDED_GROUPS = 60


def _held_out_page(look: Look) -> Page:
    results, index, data, plan = look.results, look.index, look.data, look.results.study.plan
    by_class, current = look.flag("Sort the rows by their target"), look.settings.get("split", -1)
    look.interaction.on_row = lambda row: {"split": row}
    order = np.argsort(data.y, kind="stable") if by_class else np.arange(data.rows)
    by_group = plan.grouped and not by_class and plan.scheme.name != "forward"
    if by_group:
        order = np.argsort(plan.rows.group_of, kind="stable")
    shown = order[thinned(data.rows, MOST_ROWS)]
    classes = data.classes if len(data.classes) <= MOST_CLASSES else ()
    scores = results.scores.splits
    picture, rows = [], []
    for number, split in enumerate(islice(plan, MOST_SPLITS)):
        look.monitor.check()
        held = np.full(data.rows, np.nan)  # a row in neither part stays blank
        held[split.train] = 0
        held[split.validation] = 1
        picture.append(held[shown])
        counts = np.bincount(data.y[split.validation], minlength=len(classes)).tolist() if classes else []
        score = None if scores is None else float(scores[index, number])
        row: list[Cell] = [number + 1, len(split.train), len(split.validation), score, *counts]
        rows.append(row)
    count, right = len(rows), data.rows + 0.5
    parts, extent = np.array(picture), (0.5, 0.5, right, count + 0.5)
    marks: list[Mark] = [
        Boxes([], [], [], [], colour="train", alpha=0.25, name="trains"),
        Boxes([], [], [], [], colour="validation", name="held out"),
        Cells(parts, "rows", extent=extent, alpha=0.25),
        Cells(np.where(parts == 1, 1, np.nan), "rows", extent=extent),
    ]
    if count <= 30:
        edges = np.arange(1.5, count)
        marks.append(Boxes([0.5], edges - 0.04, [right], edges + 0.04, colour="paper"))
    if by_group and len(plan.rows.group_sizes) <= MOST_DIVIDED_GROUPS:
        ends = np.cumsum(plan.rows.group_sizes)[:-1] + 0.5
        marks.append(Segments(ends, [0.5], ends, [count + 0.5], colour="paper"))
    if classes and (by_class or len(classes) <= MOST_UNSORTED_CLASSES):
        band = max(count / 14, 0.2)
        marks.append(Cells(data.y[shown][None], "classes", extent=(0.5, 0.4 - band, right, 0.4)))
        marks += [Boxes([], [], [], [], colour=at, name=f"class {name}") for at, name in enumerate(classes)]
    if 0 <= current < count:
        marks.append(Boxes([0.5], [current + 0.5], [right], [current + 1.5], "ink", 2.5, alpha=0))
    across = "row"
    if by_class:
        across += f", sorted by {data.target}"
    elif by_group:
        across += f", grouped by {results.experiment.groups}"
    elif results.experiment.order_by:
        across += f", in order of {results.experiment.order_by}"
    if len(shown) < data.rows:
        across += f" ({len(shown):,} of {data.rows:,} drawn)"
    stride = 1 if count <= 20 else 5 if count <= 50 else 10
    ticks = [(number, str(number)) for number in range(stride, count + 1, stride)]
    chart = Chart(
        plan.description + (f": the first {count} of {plan.count:,} splits" if count < plan.count else ""),
        Axis(across, whole=True),
        Axis("split", ticks=ticks, inverted=True),
        marks,
    )
    title = f"validation {results.score.title} of {results.label(index)}"
    header = ["split", "training rows", "held-out rows", title, *(f"held-out {name}" for name in classes)]
    sheet = Sheet("Splits", header, rows, ["", "", "", results.score.formula])
    return Page((chart,), (sheet,), f"{plan.scheme.summary} Every model is judged on the same splits.")


def _bootstrap_page(look: Look) -> Page:
    """How the score, or one coefficient, moves from one resample to the next."""
    results, index, score = look.results, look.index, look.results.score.title
    summary = look.costly(
        "Fitting every resample again", seconds_to_summarise(results, index), bootstrap_summary
    )
    if summary is None:
        raise InputError(why_no_fit(results, index))
    spreads = {one.term: one for one in summary.coefficients}
    if spread := look.choice("Spread of", {"the score": None, **spreads}):
        values, across, (low, high) = spread.values, "coefficient", spread.interval
        title = f"{spread.term}: {figure(spread.estimate)}, standard error {figure(spread.standard_error, 3)}"
        marks: list[Mark] = [
            Boxes([low], [-np.inf], [high], [np.inf], colour=0, alpha=0.1, name="middle 95%"),
            Rule(spread.estimate, style="solid", name="from all rows"),
        ]
    else:
        values = np.empty(0) if results.scores.splits is None else results.scores.splits[index]
        across, title = score, "The score on each resample's left-out rows"
        marks = [
            Rule(summary.training, colour="train", name="training rows"),
            Rule(summary.estimate_632, style="solid", name=".632"),
            Rule(summary.left_out, colour="validation", name="rows left out"),
        ]
    finite = values[np.isfinite(values)]
    low, high = (float(finite.min()), float(finite.max())) if len(finite) else (0.0, 0.0)
    margin = max(1e-9 * max(abs(low), abs(high)), 1e-300)
    counts, edges = np.histogram(finite, 20, (low - margin, high + margin))
    chart = Chart(
        title, Axis(across), Axis("resamples", whole=True), [*histogram(edges, counts, "muted"), *marks]
    )
    text = (
        f"For {look.label}, the .632 estimate of the {score} is 0.368 × {figure(summary.training)} "
        f"on all rows + 0.632 × {figure(summary.left_out)} on the rows left out = "
        f"{figure(summary.estimate_632)}. It would flatter a model that memorises its rows."
    )
    return Page((chart,), (coefficients_sheet(summary) if spreads else scores_sheet(summary, score),), text)


def splits_page(look: Look) -> Page:
    pictures = {HELD_OUT: _held_out_page} | (
        {ESTIMATE: _bootstrap_page} if is_bootstrap(look.results) else {}
    )
    return look.choice(SHOW, pictures)(look)
