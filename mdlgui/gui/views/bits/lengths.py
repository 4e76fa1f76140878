"""Each candidate's description length under one code, as its model bits and its data bits."""

from functools import partial

import numpy as np

from mdlgui.engine.analysis.messages import no_model_bits
from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.monitor import Monitor
from mdlgui.engine.criteria import CRITERIA
from mdlgui.engine.run.results import Results
from mdlgui.gui.charts.line_up import LineUp, along_sweep, each_at_its_best
from mdlgui.gui.plotting.chart import Axis, Chart, Line, Mark, Points, Rule, Texts
from mdlgui.gui.plotting.page import Page
from mdlgui.gui.session import Session
from mdlgui.gui.views.base.view import Work
from mdlgui.gui.views.bits.criterion_view import (
    CriterionView,
    LineUpPage,
    TextbookSettings,
    criterion_sheet,
    finding,
    part_values,
    stars,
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
    "model": ("model", "The model itself."),
    "prior": ("truth", "−log₂ p(w), for a Gaussian prior on the weights."),
    "data": ("data", "The targets, given the model."),
}


def _stacked(line: LineUp, parts: dict[str, Array], unit: str) -> list[Mark]:
    """A negative part hangs below the axis."""
    marks: list[Mark] = []
    above, below = np.zeros((2, len(line.indices)))
    for part, values in parts.items():
        sizes = values[line.indices]
        start = np.where(sizes < 0, below, above)
        marks.append(line.bars(start, start + sizes, PARTS[part][0], f"{part} {unit}".strip()))
        above, below = above + sizes.clip(min=0), below + sizes.clip(max=0)
    return marks


def _ranking(line: LineUp, totals: Array, unit: str, bars: list[Mark], plain: float) -> Chart:
    """Lying bars, each with its total. One far longer than the shortest would squeeze the others."""
    shown = totals[line.indices]
    farthest = max(shown.max(), plain)
    if shown.min() > 0:
        farthest = min(farthest, 3 * max(shown.min(), plain))
    labels = [f" {total:,.1f} " for total in shown.tolist()]
    ends = Texts(np.clip(shown, 0, farthest), line.positions, labels, (-0.15, 0.5), card="paper")
    limits = (0, 1.3 * farthest) if shown.min() > 0 else None
    return line.chart("Each model's shortest description", Axis(unit, limits=limits), [*bars, ends])


def _trade_off(line: LineUp, code: str, parts: dict[str, Array]) -> Chart:
    """Most data bits are noise that no candidate explains. Left in, they would flatten the minimum."""
    results, unit = line.results, CRITERIA[code].unit
    shared = {"data": parts["data"], "model": np.nan_to_num(part_values(results, code, "names"))}
    floors = {part: float(np.nanmin(values[line.indices])) for part, values in shared.items()}
    beyond = {part: values - floors.get(part, 0.0) for part, values in parts.items()}
    total = results.totals(code) - sum(floors.values())
    marks: list[Mark] = []
    for part, values in (beyond | {"total": total}).items():
        colour, width = (PARTS[part][0], 1.8) if part in PARTS else ("total", 2.8)
        marks.append(Line(line.positions, values[line.indices], width, colour=colour, name=part))
        marks.append(Points(line.positions, values[line.indices], 6, colour=colour))
    up = f"{unit or 'length'} beyond the {sum(floors.values()):,.0f} that all of these pay"
    return line.chart("Model, data and total", Axis(up), marks + stars(line, code, total, "shortest"))


def lengths_page(results: Results, index: int, code: str, monitor: Monitor) -> Page:
    criterion = CRITERIA[code]
    if code not in results.choice:
        return Page(text=f"{criterion.title}: {why_none(results, code, index)}")
    totals, best, unit = results.totals(code), results.choice[code], criterion.unit
    sweep, ranked = along_sweep(results, index, totals), each_at_its_best(results, index, totals)
    line = ranked if len(ranked.indices) > 1 else sweep
    parts = {p: values for p in PARTS if np.isfinite(values := part_values(results, code, p)).any()}
    columns = [(f"total {unit}".strip(), criterion.formula, totals)]
    columns += [(f"{part} {unit}".strip(), PARTS[part][1], parts[part]) for part in parts]
    bars, plain = _stacked(line, parts, unit), 0.0
    length = f"{totals[best]:,.1f} {unit}".strip()
    sentences = [finding(results, code, f"The shortest is {results.label(best)}, at {length}.")]
    if code in FILES:
        plain = no_model_bits(results)
        bars.append(Rule(plain, vertical=line.downwards, width=1.6, colour="no_model", name="with no model"))
        columns.append(
            ("bits saved", "Against sending the targets without using the inputs.", plain - totals)
        )
        useless = ", so none of these pays for itself" if totals[best] >= plain else ""
        sentences.append(f"With no model the targets take {plain:,.1f} bits{useless}.")
    if line.downwards:
        drawn = [(_ranking(line, totals, unit or "length", bars, plain), line)]
    else:
        drawn = [(line.chart(f"Description length: {CODES[code][0]}", Axis(unit or "length"), bars), line)]
    if np.isfinite(totals[sweep.indices]).sum() > 1:
        drawn.insert(int(line.downwards), (_trade_off(sweep, code, parts), sweep))
    charts, lines = zip(*drawn, strict=True)
    sentences.append(CODES[code][1])
    if reason := why_none(results, code, index):
        named = results.family(index).title in reason
        sentences.append(reason if named else f"{results.label(index)} has no bar. {reason}")
    return LineUpPage(charts, (criterion_sheet(results, code, columns),), " ".join(sentences), lines)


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
