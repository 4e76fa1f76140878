"""The part Bits: each kind's savings, or each candidate's length under one code, as model and data."""

from functools import partial
from typing import ClassVar

import numpy as np

from mdlgui.engine.analysis.messages import own_bits, plain_bits
from mdlgui.engine.criteria import CRITERIA
from mdlgui.engine.criteria.compression import COMPRESSION
from mdlgui.engine.reporting.bits import across_kinds, in_bits
from mdlgui.gui.charts.line_up import along_sweep
from mdlgui.gui.plotting.page import Page
from mdlgui.gui.views.base.look import SHOW, Look
from mdlgui.gui.views.base.part import PartView
from mdlgui.gui.views.bits.code_file import ask_to_decode, ask_to_write
from mdlgui.gui.views.bits.criteria import (
    criterion_sheet,
    finding,
    offer_computing,
    part_values,
    trade_off,
    why_none,
)
from mdlgui.gui.views.bits.lecture_formula import formula_page
from mdlgui.gui.views.bits.savings import savings_page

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


def lengths_page(look: Look, code: str) -> Page:
    results, index = look.results, look.index
    if code == "asymptotic":
        tip = "For w ~ N(0, I/α), where α is 1 unless it is fixed under Evidence."
        look.option_flag("Add the prior's −log₂ p(w)", "asymptotic_prior", tip)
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
    elif in_bits(totals[best]) not in sentences[0]:
        sentences.append(f"The shortest takes {in_bits(totals[best])}.")
    plain = plain_bits(results) if code in FILES else None
    if plain is None and not results.data.classes:
        sentences.append("For numbers L is a density, so only differences count.")
    elif plain is not None:
        useless = ": these rows are too few to repay what a model costs" if totals[best] >= plain else ""
        other = across_kinds(results)  # whose no-model line is of another code
        here = " in this code" * (other is not None and round(other.no_model_bits) != round(plain))
        sentences.append(f"With no model the targets take {in_bits(plain)}{here}{useless}.")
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
    return Page((chart,), (criterion_sheet(look, code, columns),), " ".join(sentences))


def bits_page(look: Look) -> Page:
    """The usual code is the one that speaks for MDL in this run."""
    results = look.results
    codes = {text: code for code, text in CODES.items() if code != COMPRESSION or results.study.plan.count}
    several = len({candidate.family for candidate in results.candidates}) > 1
    by_kind = several or (results.compression is not None and "mdl" not in results.choice)
    code = look.choice(SHOW, codes, usual="" if by_kind else CODES["mdl"])
    offer_computing(look, code)
    if code in FILES:
        if results.stage != "validating" and (results.compression is not None or code != COMPRESSION):
            tip = "Save the targets with the help of the selected model, and decode them again."
            look.button("Write the file…", partial(ask_to_write, look, FILES[code]), tip)
        look.button("Decode a file…", ask_to_decode, "Recover its targets from the inputs of the open data.")
    pages = {COMPRESSION: savings_page, "textbook": formula_page}
    return pages[code](look) if code in pages else lengths_page(look, code)


class BitsView(PartView):
    title = "Bits"
    page_of = staticmethod(bits_page)
    links: ClassVar = {"bits": {SHOW: None}} | {
        name: {SHOW: CODES["mdl"]} for name in ("lengths", "file", "networks")
    }
    caption_lines = 2
