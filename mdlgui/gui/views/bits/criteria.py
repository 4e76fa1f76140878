"""What the pages of criteria share: a row per candidate, a picture, and computing costly ones."""

from dataclasses import replace
from functools import partial

import numpy as np

from mdlgui.engine.analysis.leaderboard import leaderboard
from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.sheet import Cell, Sheet
from mdlgui.engine.criteria import CRITERIA
from mdlgui.engine.criteria.compression import COMPRESSION
from mdlgui.engine.criteria.criterion import ON_REQUEST, Assessment, Unavailable, is_on_request
from mdlgui.engine.reporting.picks import pick_of, picked
from mdlgui.engine.reporting.tables import distance_column
from mdlgui.engine.run.results import Results
from mdlgui.gui.charts.line_up import LineUp
from mdlgui.gui.plotting.chart import Axis, Chart, Line, Mark, Points, Rule
from mdlgui.gui.session import Session
from mdlgui.gui.views.base.look import Look

PRESS_COMPUTE = "It has not been computed, as that can take a while. Press Compute."


def uncomputed(results: Results, name: str) -> bool:
    if name == COMPRESSION:
        counted = results.compression.lengths if results.compression else {}
        return results.chosen_by == "cv" and len(counted) < len(leaderboard(results))
    return any(map(is_on_request, results.assessments.get(name, (ON_REQUEST,))))


def offer_computing(look: Look, *names: str) -> None:
    """A button for those of these criteria that were too slow to run unasked."""
    wanted = tuple(name for name in names if uncomputed(look.results, name))
    if wanted and look.results.stage != "validating" and not look.running:
        tip = "Work out what is too slow to run unasked."
        look.button("Compute", partial(Session.request_criteria, names=wanted), tip)


def why_none(results: Results, name: str, index: int) -> str:
    """Why a candidate has no value of a criterion; empty if it has one."""
    answer = results.assessments[name][index] if name in results.assessments else None
    if answer is None and results.stage != "done":
        return "It follows when the models are trained."
    if answer is None or answer == ON_REQUEST:
        return PRESS_COMPUTE
    return answer.reason if isinstance(answer, Unavailable) else ""


def part_values(results: Results, name: str, part: str) -> Array:
    """(candidates,) one part or detail of a criterion, NaN where there is none."""
    return np.array(
        [
            (answer.details | answer.parts).get(part, np.nan) if isinstance(answer, Assessment) else np.nan
            for answer in results.assessments[name]
        ]
    )


def criterion_sheet(look: Look, name: str, columns: list[tuple[str, str, Array]]) -> Sheet:
    """A row per candidate, from (title, tip, values) columns. The first is the criterion's total."""
    results = look.results
    look.select_by_rows()
    columns = [columns[0], distance_column(results, name), *columns[1:]]
    numbers = np.column_stack([values for _, _, values in columns]).tolist()
    rows: list[list[Cell]] = [[results.label(at), *row] for at, row in enumerate(numbers)]
    reasons = {(at, 1): reason for at in range(len(rows)) if (reason := why_none(results, name, at))}
    header, tips = (["candidate", *(c[0] for c in columns)], ["", *(c[1] for c in columns)])
    marked = frozenset((at, column) for at in picked(results, name) for column in (0, 1))
    return Sheet(CRITERIA[name].title, header, rows, tips, reasons, marked, digits=6)


def trade_off(
    line: LineUp, title: str, unit: str, parts: dict[str, Array], plain: float | None = None
) -> Chart:
    """The (candidates,) parts stacked on the first, which is the data's, with a star on the lowest total.

    Along a sweep the axis need not begin at 0, where the noise that no model explains would flatten the rest.
    """
    edges = np.cumsum([values[line.indices] for values in parts.values()], axis=0)
    x, total, (data, *others) = line.positions, edges[-1], parts
    marks: list[Mark] = []
    if len(x) == 1:
        marks.append(line.bars(0 * total, edges[0], "data", data))
    else:
        marks += [Line(x, edges[0], colour="data", name=data), Points(x, edges[0], 5, "s", colour="data")]
        marks += [Line(x, total, 2.8, colour="total", name="total"), Points(x, total, 6, colour="total")]
    for name, colour, low, high in zip(others, ("model", "truth"), edges, edges[1:], strict=False):
        marks.insert(0, replace(line.bars(low, high, colour, name), alpha=0.25))
    if plain is not None:
        marks.append(Rule(plain, vertical=False, width=1.6, colour="no_model", name="no model"))
    if len(x) > 1:
        best = total <= np.nanmin(total) + 1e-9
        marks.append(Points(x[best], total[best], 16, "star", shift=(0, -15), name="shortest of these"))
    return line.chart(title, Axis(unit), marks)


def finding(results: Results, name: str, claim: str) -> str:
    """The `claim` about the criterion's pick, unless it has no pick of its own. Then why, and any caution."""
    pick, alone = pick_of(results, name), len(picked(results, name)) == 1
    said = f"{claim} {pick.remark}" if alone else pick.sentence
    return f"{said.strip()} {pick.caution}".strip()
