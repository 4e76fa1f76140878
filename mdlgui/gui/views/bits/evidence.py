"""The Bayesian evidence: its two parts, the models' posterior probabilities, and the predictive band."""

from dataclasses import replace

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.criteria import CRITERIA
from mdlgui.engine.criteria.criterion import Assessment
from mdlgui.engine.criteria.evidence import model_probabilities
from mdlgui.engine.reporting.picks import picked
from mdlgui.engine.run.results import Results
from mdlgui.gui.charts.fit import band_marks, curve_chart, drawable
from mdlgui.gui.charts.line_up import LineUp, along_sweep, each_at_its_best
from mdlgui.gui.plotting.chart import Axis, Chart, Line, Mark, Points, Texts
from mdlgui.gui.plotting.page import Change, Control, Page
from mdlgui.gui.views.base.look import Look, edit, typed_number
from mdlgui.gui.views.base.part import PartView
from mdlgui.gui.views.bits.criteria import (
    criterion_sheet,
    finding,
    offer_computing,
    part_values,
    uncomputed,
    why_none,
)

NAME = "evidence"
COLUMNS = {
    "fit": ("fit", "ln p(t | w) at the likeliest weights."),
    "occam": ("Occam factor", "ln of the share of the prior that the data leaves plausible."),
    "alpha": ("α", "The precision of the prior on the weights of the scaled inputs."),
    "beta": ("β", "The precision of the noise: 1/σ²."),
    "parameters": ("effective weights", "γ: how many weights the data, and not the prior, has settled."),
}
LEAST, GREATEST = 1e-15, 1e15


def _posterior_chart(line: LineUp, probabilities: Array) -> Chart:
    """Among several models, each has the probabilities of all its candidates."""
    shares = probabilities[line.indices]
    labels: list[Mark] = []
    if line.downwards:
        entries = np.array([candidate.entry for candidate in line.results.candidates])
        shares = np.bincount(entries, np.nan_to_num(probabilities))[entries[line.indices]]
        labels = [Texts(shares, line.positions, [f" {share:.1%}" for share in shares.tolist()], (0, 0.5))]
    axis = Axis("P(model | data)", limits=(0, 1.35) if line.downwards else None)
    return line.chart("Posterior probabilities", axis, [line.bars(0 * shares, shares, "total"), *labels])


def _offer_prior(look: Look) -> None:
    """When they are fixed, α and β start from the selected candidate's estimates."""
    results, prior = look.results, look.results.experiment.prior
    answer = results.assessments[NAME][look.index] if NAME in results.assessments else None
    known = answer.details if isinstance(answer, Assessment) else {}
    alpha, beta = prior or (float(f"{known.get(part, 1):.3g}") for part in ("alpha", "beta"))

    def fix(*precisions: float) -> Change:
        valid = all(precision > 0 for precision in precisions)
        return edit(prior=tuple(np.clip(precisions, LEAST, GREATEST).tolist())) if valid else {}

    tip = "Otherwise the targets say what is likely for each candidate."
    look.ask(
        Control(
            "flag", "Fix α and β", bool(prior), lambda on: fix(alpha, beta) if on else edit(prior=None), tip
        )
    )
    if prior:
        look.ask(
            Control(
                "entry", "α", f"{alpha:.10g}", lambda text: fix(typed_number(text), beta), COLUMNS["alpha"][1]
            )
        )
        look.ask(
            Control(
                "entry", "β", f"{beta:.10g}", lambda text: fix(alpha, typed_number(text)), COLUMNS["beta"][1]
            )
        )


def evidence_page(look: Look) -> Page:
    results, index, monitor = look.results, look.index, look.monitor
    _offer_prior(look)
    offer_computing(look, NAME)
    if NAME not in results.choice:
        return Page(text=f"Evidence: {why_none(results, NAME, index)}")
    totals, best = results.totals(NAME), results.choice[NAME]
    line, ranked = along_sweep(results, index, -totals), each_at_its_best(results, index, -totals)
    posterior = ranked if len(ranked.indices) > 1 else line
    values, probabilities = (
        {part: part_values(results, NAME, part) for part in COLUMNS},
        model_probabilities(totals),
    )
    x, fits, y = line.positions, values["fit"][line.indices], totals[line.indices]
    marks: list[Mark] = [replace(line.bars(y, fits, "model", "Occam factor"), alpha=0.25)]
    marks += [Line(x, fits, colour="data", name="fit"), Points(x, fits, 5, "s", colour="data")]
    marks += [Line(x, y, 2.8, colour="total", name="ln evidence"), Points(x, y, 6, colour="total")]
    if (highest := np.isin(line.indices, picked(results, NAME))).any():
        marks.append(Points(x[highest], y[highest], 16, "star", shift=(0, -15), name="highest"))
    charts = [
        line.chart("ln evidence and its parts", Axis("natural logarithm"), marks),
        _posterior_chart(posterior, probabilities),
    ]
    if drawable(results.data) and not results.data.classes and look.flag("Predictive band"):
        fit = curve_chart(results, index, monitor, extras=False)
        if band := band_marks(results, index, monitor, with_mean=True):
            charts.append(
                replace(fit, title=f"Predictive band: {results.label(index)}", marks=[*band, *fit.marks])
            )
    columns = [
        ("ln evidence", CRITERIA[NAME].formula, totals),
        (
            "probability",
            "If all candidates that have an evidence were equally likely beforehand.",
            probabilities,
        ),
        *((*COLUMNS[part], values[part]) for part in COLUMNS if np.isfinite(values[part]).any()),
    ]
    text = finding(
        results, NAME, f"The most probable is {results.label(best)}, at {probabilities[best]:.1%}."
    )
    if posterior.downwards:
        text += " A bar on the right adds up a whole sweep."
    if why_none(results, NAME, index):
        text += f" {results.label(index)} has none."
    else:
        text += " A freer model fits better, and pays for that in the Occam factor."
    return Page(tuple(charts), (criterion_sheet(look, NAME, columns),), text)


class EvidenceView(PartView):
    title = "Evidence"
    page_of = staticmethod(evidence_page)
    caption_lines = 2

    @staticmethod
    def unavailable(results: Results) -> str:
        """A prior that was fixed here can be freed only here."""
        hopeless = not uncomputed(results, NAME) and not np.isfinite(results.totals(NAME)).any()
        return (
            why_none(results, NAME, results.selected) if hopeless and results.experiment.prior is None else ""
        )
