"""The Bayesian evidence: its two parts, the models' posterior probabilities, and the predictive band."""

from dataclasses import replace
from functools import partial

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.monitor import Monitor
from mdlgui.engine.criteria import CRITERIA
from mdlgui.engine.criteria.criterion import Assessment
from mdlgui.engine.criteria.evidence import model_probabilities
from mdlgui.engine.run.results import Results
from mdlgui.gui.charts.fit import band_marks, curve_chart, drawable
from mdlgui.gui.charts.line_up import LineUp, along_sweep, each_at_its_best
from mdlgui.gui.plotting.chart import Axis, Chart, Line, Mark, Points, Texts
from mdlgui.gui.plotting.page import Page
from mdlgui.gui.session import Session
from mdlgui.gui.views.base.view import Work
from mdlgui.gui.views.bits.criterion_view import (
    CriterionView,
    LineUpPage,
    criterion_sheet,
    finding,
    part_values,
    stars,
    uncomputed,
    why_none,
)
from mdlgui.gui.widgets.fields import Number, check_box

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
    axis = Axis("P(model | data)", limits=(0, 1.19) if line.downwards else None)
    return line.chart("Posterior probabilities", axis, [line.bars(0 * shares, shares, "total"), *labels])


def evidence_page(results: Results, index: int, monitor: Monitor) -> Page:
    if NAME not in results.choice:
        return Page(text=f"Evidence: {why_none(results, NAME, index)}")
    totals, best = results.totals(NAME), results.choice[NAME]
    line, ranked = along_sweep(results, index, -totals), each_at_its_best(results, index, -totals)
    posterior = ranked if len(ranked.indices) > 1 else line
    values, probabilities = (
        {part: part_values(results, NAME, part) for part in COLUMNS},
        model_probabilities(totals),
    )
    marks: list[Mark] = []
    for name, colour, series in (
        ("fit", "data", values["fit"]),
        ("Occam factor", "model", values["occam"]),
        ("their sum: ln evidence", "total", totals),
    ):
        marks.append(
            Line(
                line.positions,
                series[line.indices],
                2.5 if colour == "total" else 1.5,
                colour=colour,
                name=name,
            )
        )
        marks.append(Points(line.positions, series[line.indices], 6, colour=colour))
    marks += stars(line, NAME, totals, "highest")
    charts = [
        line.chart("ln evidence and its parts", Axis("natural logarithm"), marks),
        _posterior_chart(posterior, probabilities),
    ]
    if drawable(results.data) and not results.data.classes:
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
    text += " More weights improve the fit, but spread the prior thinner, which the Occam factor charges for."
    if reason := why_none(results, NAME, index):
        text += f" {results.label(index)} has none. {reason}"
    return LineUpPage(tuple(charts), (criterion_sheet(results, NAME, columns),), text, (line, posterior))


class EvidenceView(CriterionView):
    title = "Evidence"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.fixed = check_box(
            "Fix α and β", self._fix, "Otherwise the targets say what is likely for each candidate."
        )
        self.alpha, self.beta = (
            Number(self._set, LEAST, GREATEST, COLUMNS[part][1], decimals=15) for part in ("alpha", "beta")
        )
        self.add_control("", self.fixed)
        self._groups = self.add_control("α", self.alpha), self.add_control("β", self.beta)
        self.add_control("", self.compute)
        session.edited.connect(self._follow)
        self._follow()

    @staticmethod
    def unavailable(results: Results) -> str:
        """A prior that was fixed here can be freed only here."""
        hopeless = not uncomputed(results, NAME) and not np.isfinite(results.totals(NAME)).any()
        return (
            why_none(results, NAME, results.selected) if hopeless and results.experiment.prior is None else ""
        )

    def _follow(self) -> None:
        prior = self.session.experiment.prior
        self.fixed.setChecked(prior is not None)
        for group in self._groups:
            group.setVisible(prior is not None)
        for field, value in zip((self.alpha, self.beta), prior or (), strict=False):
            field.show_value(value)

    def _fix(self, fixed: bool) -> None:
        """They start from the selected candidate's estimates."""
        results = self.session.results
        answer = (
            results.assessments[NAME][self.session.selected]
            if results and NAME in results.assessments
            else None
        )
        known = answer.details if isinstance(answer, Assessment) else {}
        start = (min(max(float(f"{known.get(part, 1):.3g}"), LEAST), GREATEST) for part in ("alpha", "beta"))
        self.session.apply(prior=tuple(start) if fixed else None)

    def _set(self, _: float) -> None:
        self.session.apply(prior=(self.alpha.value(), self.beta.value()))

    def criteria(self) -> list[str]:
        return [NAME]

    def plan(self, results: Results, index: int) -> Work:
        return partial(evidence_page, results, index)
