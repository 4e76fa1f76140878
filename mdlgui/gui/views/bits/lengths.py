"""The part Bits: each kind's savings, or each candidate's length under one code, as model and data."""

from functools import partial

import numpy as np

from mdlgui.engine.analysis.messages import own_bits, plain_bits
from mdlgui.engine.base.monitor import Monitor
from mdlgui.engine.criteria import CRITERIA
from mdlgui.engine.criteria.compression import COMPRESSION
from mdlgui.engine.reporting.bits import in_bits
from mdlgui.engine.run.results import Results
from mdlgui.gui.charts.line_up import along_sweep
from mdlgui.gui.plotting.page import Page
from mdlgui.gui.session import Session
from mdlgui.gui.views.base.sliders import Sliders
from mdlgui.gui.views.base.view import Work
from mdlgui.gui.views.bits.code_file import CodeFileDialog
from mdlgui.gui.views.bits.criterion_view import (
    CriterionView,
    LineUpPage,
    criterion_sheet,
    finding,
    part_values,
    trade_off,
    why_none,
)
from mdlgui.gui.views.bits.lecture_formula import FormulaControls, formula_page
from mdlgui.gui.views.bits.savings import SavingsPage, savings_page
from mdlgui.gui.widgets.fields import Choice, check_box, link_button, small_button

CODES = {
    COMPRESSION: "bits saved as the rows are sent",
    "mdl": "the two-part code: model, then data",
    "prequential": "the prequential code of every candidate",
    "asymptotic": "(k/2) log₂ N − log₂ L",
    "textbook": "the lecture's formula: M·B + errors",
}
FILES = {COMPRESSION: COMPRESSION, "mdl": "two-part", "prequential": "prequential"}
PARTS = {
    "data": "The targets, given the model.",
    "model": "The model itself.",
    "prior": "−log₂ p(w), for a Gaussian prior on the weights.",
}


def lengths_page(results: Results, index: int, code: str, monitor: Monitor) -> Page:
    if code not in results.choice:
        return Page(text=why_none(results, code, index))
    found = own_bits(results, code) if code in FILES else {p: part_values(results, code, p) for p in PARTS}
    parts = {
        part: found[part] for part in PARTS if np.any(np.nan_to_num(found.get(part, 0))) or part == "data"
    }
    totals, best = np.sum(list(parts.values()), axis=0), results.choice[code]
    columns = [("total bits", CRITERIA[code].formula, totals)]
    columns += [(f"{part} bits", PARTS[part], values) for part, values in parts.items()]
    sentences = [
        finding(results, code, f"The shortest is {results.label(best)}, at {in_bits(totals[best])}.")
    ]
    if len(results.candidates) == 1:
        sentences = [f"The message takes {in_bits(totals[best])}."]
    plain = plain_bits(results) if code in FILES else None
    if plain is None:
        sentences.append("For numbers L is a density, so only differences count.")
    else:
        useless = ": these rows are too few to repay what a model costs" if totals[best] >= plain else ""
        sentences.append(f"With no model the targets take {in_bits(plain)}{useless}.")
        if not useless and totals[index] > plain:
            sentences.append(
                f"Above that line, as with {results.label(index)}, a model costs more than it saves."
            )
        columns.append(
            ("bits saved", "Against sending the targets without using the inputs.", plain - totals)
        )
        columns.append(
            ("whole file, bits", "With the names and other things that all pay alike.", results.totals(code))
        )
    if reason := why_none(results, code, index):
        named = results.family(index).title in reason
        sentences.append(reason if named else f"{results.label(index)} is not drawn. {reason}")
    line = along_sweep(results, index, totals)
    chart = trade_off(line, "Description length", "bits", parts, plain)
    return LineUpPage((chart,), (criterion_sheet(results, code, columns),), " ".join(sentences), (line,))


class BitsView(CriterionView):
    title = "Bits"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._asked_for: str | None = None
        self.code = Choice(self.show_code)
        self.add_control("Show", self.code)
        self.formula = FormulaControls(self)
        self.prior = check_box(
            "Add the prior's −log₂ p(w)",
            lambda on: session.apply(asymptotic_prior=on),
            "For w ~ N(0, I/α), where α is 1 unless it is fixed under Evidence.",
        )
        self._prior = self.add_control("", self.prior)
        self.add_control("", self.compute)
        self.files = CodeFileDialog(session, self)
        self.write_button = small_button(
            "Write the file…",
            lambda: self.files.ask_to_write(FILES[self.code.value]),
            "Save the targets with the help of the selected model, and decode them again.",
        )
        self.decode_button = link_button(
            "Decode a file…",
            self.files.ask_to_decode,
            "Recover its targets from the inputs of the open data.",
        )
        self._file_controls = [self.add_control("", one) for one in (self.write_button, self.decode_button)]
        self.sliders = Sliders(session)
        self.column.addWidget(self.sliders)
        session.edited.connect(self._follow)
        session.opened.connect(lambda _: self.show_code(None))
        self._follow()

    def show_code(self, code: str | None) -> None:
        """None is the one that speaks for MDL in this run."""
        self._asked_for = code
        self.refresh()

    def follow_link(self, name: str) -> None:
        self.show_code(None)

    def _follow(self) -> None:
        self.prior.setChecked(self.session.experiment.asymptotic_prior)

    def criteria(self) -> list[str]:
        return [self.code.value] if self.code.value else []

    def plan(self, results: Results, index: int) -> Work:
        codes = [code for code in CODES if code != COMPRESSION or results.study.plan.count]
        several = len({candidate.family for candidate in results.candidates}) > 1
        by_kind = several or (results.compression is not None and "mdl" not in results.choice)
        usual = codes[0] if by_kind else "mdl"
        code = self._asked_for if self._asked_for in codes else usual
        self.code.offer((name, CODES[name]) for name in codes)
        self.code.show_value(code)
        for group in self.formula.groups:
            group.setVisible(code == "textbook")
        for group in self._file_controls:
            group.setVisible(code in FILES)
        self._prior.setVisible(code == "asymptotic")
        self.sliders.setVisible(code != COMPRESSION)
        counted = results.compression is not None or code != COMPRESSION
        self.write_button.setEnabled(results.stage != "validating" and counted)
        pages = {COMPRESSION: savings_page, "textbook": formula_page}
        return (
            partial(pages[code], results, index)
            if code in pages
            else partial(lengths_page, results, index, code)
        )

    def _pick_at(self, chart: int, x: float, y: float) -> None:
        page, results = self.page, self.session.results
        if isinstance(page, SavingsPage) and results and page.compression is results.compression:
            self.session.pick(page.candidate_at(x, y))
        else:
            super()._pick_at(chart, x, y)
