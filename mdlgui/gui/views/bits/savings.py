"""Learning is compression: the bits that each kind of model has saved, against the rows sent so far."""

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.sheet import Cell, Sheet
from mdlgui.engine.criteria.compression import Compression
from mdlgui.engine.reporting.bits import LOG_SCALE, in_bits, outlook, rows_coded, whole
from mdlgui.engine.reporting.naming import has_log_target
from mdlgui.engine.run.results import Results
from mdlgui.gui.plotting.chart import Axis, Chart, Line, Mark, Segments, Texts
from mdlgui.gui.plotting.page import Page
from mdlgui.gui.views.base.look import Look
from mdlgui.gui.views.bits.criteria import PRESS_COMPUTE

LABEL_LINES = 17  # that fit one above the other
LABEL_ROOM = 0.36  # beside the lines, as a share of their length


def _spread(heights: Array, gap: float) -> Array:
    """The nearest places to these heights that keep their order and are a `gap` apart."""
    from scipy.optimize import isotonic_regression

    order, steps = np.argsort(-heights, kind="stable"), gap * np.arange(len(heights))
    places = np.empty(len(heights))
    places[order] = isotonic_regression(heights[order] + steps, increasing=False).x - steps
    return places


def _sheet(results: Results, found: Compression) -> Sheet:
    """A row for each kind. What it saved on the last block shows how well the finished model does."""
    last = found.rows - int(np.append(0, found.sent)[-2])
    rows: list[list[Cell]] = [
        [
            results.label(index),
            found.bits(index),
            found.saved(index)[-1],
            np.diff(found.saved(index), prepend=0)[-1],
        ]
        for index in found.ranking
    ]
    header = ["model", "bits", "bits saved", f"of those, on the last {last:,} rows"]
    return Sheet("Bits of each kind", header, [*rows, ["no model", found.no_model_bits, 0.0, 0.0]])


def savings_page(look: Look) -> Page:
    results, index = look.results, look.index
    if (found := results.compression) is None or not found.lengths:
        return Page(text=PRESS_COMPUTE if results.stage == "done" else "The bits follow the answer.")
    kinds, sent = found.ranking, np.append(0, found.sent)
    saved = np.array([np.append(0, found.saved(kind)) for kind in kinds])
    # One kind that loses a great deal would squeeze the others together.
    top = max(float(saved.max()), 1.0)
    bottom = max(float(saved.min()), min(-top / 2, 2 * float(saved[0].min())))
    ends = np.append(np.maximum(saved[:, -1], bottom), 0)
    places = _spread(ends, gap := (top - bottom) / LABEL_LINES)
    beside = found.rows * 1.03

    marks: list[Mark] = [
        Line([0, found.rows], [0, 0], 1.2, "dashed", colour="no_model"),
        Segments(
            np.full(len(ends), found.rows), ends, np.full(len(ends), beside), places, 0.8, colour="faint"
        ),
        Texts(
            [beside], places[-1:], [f" no model: {in_bits(found.no_model_bits)}"], (0, 0.5), colour="muted"
        ),
    ]
    for row, kind in reversed(list(enumerate(kinds))):
        chosen = results.candidates[kind].family == results.candidates[index].family
        colour = "total" if kind == found.pick else "ink" if chosen else "muted"
        stands_out = colour != "muted"
        symbol = "■ " if kind == found.pick else ""
        name = f" {symbol}{results.family(kind).title}  {whole(found.whole_saving(kind))}"
        marks += [
            Line(sent, saved[row], 2.8 if stands_out else 1.3, colour=colour, alpha=1 if stands_out else 0.6),
            Texts([beside], [places[row]], [name], (0, 0.5), bold=stands_out, colour=colour),
        ]
    step = max(int(float(f"{found.rows / 5:.0e}")), 1)
    across = Axis(
        "rows sent",
        limits=(0, found.rows * (1 + LABEL_ROOM)),
        ticks=[(rows, f"{rows:,}") for rows in range(0, found.rows + 1, step)],
    )
    up = Axis("bits saved", limits=(min(bottom, places.min()) - gap, max(top, places.max()) + gap))
    title = f"Learning is compression: bits saved as the rows are sent{rows_coded(results, found)}"

    def candidate_at(x: float, y: float) -> int:
        """The nearest line, or beyond their ends the nearest name."""
        heights = places[:-1] if x > sent[-1] else np.array([np.interp(x, sent, line) for line in saved])
        return kinds[int(np.abs(heights - y).argmin())]

    text = f"Each row is sent with a model trained on those before it. {outlook(results, found)}"
    if found.pick is not None and has_log_target(results, found.pick):
        text += f" {LOG_SCALE}"
    return Page(
        (Chart(title, across, up, marks, candidate_at=candidate_at),), (_sheet(results, found),), text
    )
