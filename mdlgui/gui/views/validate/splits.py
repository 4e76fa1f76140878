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
from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.errors import InputError
from mdlgui.engine.base.formatting import figure
from mdlgui.engine.base.sheet import Cell, Sheet, cell_text
from mdlgui.gui.charts.bars import histogram
from mdlgui.gui.plotting.chart import Axis, Boxes, Cells, Chart, Mark, Rule, thinned
from mdlgui.gui.plotting.page import Page
from mdlgui.gui.views.base.look import SHOW, Look, why_no_fit

HELD_OUT, ESTIMATE = "the rows held out", "the .632 estimate"
MOST_SPLITS = 100
MOST_ROWS = 900
MOST_CLASSES = 10


def _orders(look: Look) -> dict[str, Array]:
    """Ways to line the rows up. Shuffled folds come one after another, to show that they never overlap."""
    data, plan, order_by = look.data, look.results.study.plan, look.results.experiment.order_by
    first_held = np.full(data.rows, MOST_SPLITS)
    for number, split in enumerate(islice(plan, MOST_SPLITS)):
        first_held[split.validation] = np.minimum(first_held[split.validation], number)
    within = plan.rows.group_of if plan.grouped else data.y
    by_split = {"sorted by split": np.lexsort((within, first_held))}
    in_file = {f"in order of {order_by}" if order_by else "in the file's order": np.arange(data.rows)}
    by_target = {f"sorted by {data.target}": np.argsort(data.y, kind="stable")}
    return (
        by_split | in_file if plan.shuffle and plan.scheme.name != "forward" else in_file | by_split
    ) | by_target


def _held_out_page(look: Look) -> Page:
    results, index, data, plan = look.results, look.index, look.data, look.results.study.plan
    count, current = min(plan.count, MOST_SPLITS), look.settings.get("split", -1)
    look.interaction.on_row = lambda row: {"split": row}
    orders = _orders(look)
    across, order = look.choice("Rows", {name: (name, order) for name, order in orders.items()})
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
    right = data.rows + 0.5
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
    if classes:
        band = max(count / 14, 0.2)
        marks.append(Cells(data.y[shown][None], "classes", extent=(0.5, 0.4 - band, right, 0.4)))
        marks += [Boxes([], [], [], [], colour=at, name=f"class {name}") for at, name in enumerate(classes)]
    if 0 <= current < count:
        marks.append(Boxes([0.5], [current + 0.5], [right], [current + 1.5], "ink", 2.5, alpha=0))
    if len(shown) < data.rows:
        across += f" ({len(shown):,} of {data.rows:,} drawn)"
    stride = 1 if count <= 20 else 5 if count <= 50 else 10
    scored = scores is not None and stride == 1
    labels = [f"{row[0]}:  {cell_text(row[3], 3)}" if scored else str(row[0]) for row in rows]
    ticks = list(enumerate(labels, 1))[stride - 1 :: stride]
    chart = Chart(
        plan.description + (f": the first {count} of {plan.count:,} splits" if count < plan.count else ""),
        Axis(f"rows {across}", whole=True),
        Axis("split" + f", and its {results.score.title}" * scored, ticks=ticks, inverted=True),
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
