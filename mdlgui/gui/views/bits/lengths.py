"""Each candidate's description length under one code, as model bits stacked on data bits."""

from functools import partial

import numpy as np

from mdlgui.engine.analysis.messages import no_model_bits
from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.monitor import Monitor
from mdlgui.engine.criteria import CRITERIA
from mdlgui.engine.run.results import Results
from mdlgui.gui.charts.line_up import LineUp, line_up
from mdlgui.gui.plotting.chart import Boxes, Chart, Line, Mark, Points, Rule
from mdlgui.gui.plotting.page import Page
from mdlgui.gui.session import Session
from mdlgui.gui.views.base.view import Work
from mdlgui.gui.views.bits.criterion_view import (
    CriterionView,
    LineUpPage,
    TextbookSettings,
    criterion_sheet,
    part_values,
    why_none,
)
from mdlgui.gui.widgets.fields import Choice, check_box

CODES = {
    "mdl": ("two-part (a real file)", "The model is sent first, and then the targets with its help."),
    "prequential": (
        "prequential (a real file)",
        "No weights are sent: the receiver trains the model on the rows that it has so far.",
    ),
    "asymptotic": (
        "asymptotic (a formula)",
        "It is (k/2) log₂ N − log₂ L. For numbers L is a density, so only differences count.",
    ),
    "textbook": ("textbook (a formula)", "It adds the weights' price to the errors, as in hand exercises."),
}
FILES = ("mdl", "prequential")
PARTS = {
    "data": ("validation", "The targets, given the model."),
    "model": ("train", "The model itself."),
    "prior": ("truth", "−log₂ p(w), for a Gaussian prior on the weights."),
}


def _stacked(line: LineUp, parts: dict[str, Array], unit: str) -> list[Mark]:
    """A negative part hangs below the axis."""
    marks: list[Mark] = []
    above, below = np.zeros((2, len(line.x)))
    for part, values in parts.items():
        sizes = values[line.indices]
        start = np.where(sizes < 0, below, above)
        name = f"{part} {unit}".strip()
        marks.append(
            Boxes(line.x - 0.38, start, line.x + 0.38, start + sizes, colour=PARTS[part][0], name=name)
        )
        above, below = above + sizes.clip(min=0), below + sizes.clip(max=0)
    return marks


def _close_up(line: LineUp, totals: Array, up: str, marks: list[Mark]) -> Chart:
    """The data bits are mostly the same for all, and hide the differences in the bars."""
    shown = totals[line.indices]
    series: list[Mark] = [
        Line(*line.joined(totals), colour="muted", width=1.5),
        Points(line.x, shown, 6, name="total"),
    ]
    return line.chart("The totals, close up", up, series + marks)


def lengths_page(results: Results, index: int, code: str, monitor: Monitor) -> Page:
    criterion = CRITERIA[code]
    if code not in results.choice:
        return Page(text=f"{criterion.title}: {why_none(results, code, index)}")
    totals, best, unit = results.totals(code), results.choice[code], criterion.unit
    line = line_up(results, index, totals)
    parts = {p: values for p in PARTS if np.isfinite(values := part_values(results, code, p)).any()}
    columns = [(f"total {unit}".strip(), criterion.formula, totals)]
    columns += [
        (f"{part} {unit}".strip(), PARTS[part][1], parts[part]) for part in sorted(parts, key="data".__eq__)
    ]
    bars, marks = _stacked(line, parts, unit), list[Mark]()
    text = f"The shortest is {results.label(best)}, at {f'{totals[best]:,.1f} {unit}'.strip()}"
    if np.isfinite(shown := totals[line.indices]).any():
        among = best in line.indices  # equal totals go to the simpler candidate, wherever it stands
        lowest = int(np.argmax(line.indices == best) if among else np.nanargmin(shown))
        name = "shortest" if among else "shortest of these"
        marks.append(Points([lowest], [shown[lowest]], 16, "star", name=name))
    if code in FILES:
        plain = no_model_bits(results)
        bars.append(Rule(plain, vertical=False, width=1.6, name="with no model"))
        columns.append(("bits saved", "Against sending the targets with no model.", plain - totals))
        text += f", against {plain:,.1f} with no model" + (
            ": none of these pays for itself" if totals[best] >= plain else ""
        )
    up = unit or "length"
    charts = (
        line.chart(f"Description length: {CODES[code][0]}", up, bars + marks),
        _close_up(line, totals, up, marks),
    )
    text += f". {CODES[code][1]}"
    if reason := why_none(results, code, index):
        text += f" {results.label(index)} has no bar. {reason}"
    return LineUpPage(charts[: len(line.x)], (criterion_sheet(results, code, columns),), text, line)


class LengthsView(CriterionView):
    title = "Lengths"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.code = Choice(self.refresh, [(name, title) for name, (title, _) in CODES.items()])
        self.add_control("Code", self.code)
        self.textbook = TextbookSettings(self)
        self.prior = check_box(
            "Add the prior's −log₂ p(w)",
            lambda on: session.apply(asymptotic_prior=on),
            "For w ~ N(0, I/α), where α is 1 unless it is fixed under Evidence.",
        )
        self._prior = self.add_control("", self.prior)
        self.add_control("", self.compute)
        session.edited.connect(self._follow)
        self._follow()

    def _follow(self) -> None:
        self.prior.setChecked(self.session.experiment.asymptotic_prior)

    def criteria(self) -> list[str]:
        return [self.code.value]

    def plan(self, results: Results, index: int) -> Work:
        self.textbook.set_visible(self.code.value == "textbook")
        self._prior.setVisible(self.code.value == "asymptotic")
        return partial(lengths_page, results, index, self.code.value)
