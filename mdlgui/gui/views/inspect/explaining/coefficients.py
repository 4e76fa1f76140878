"""The tables of a statistics course: coefficients with their p-values, and tests between nested fits."""

from functools import partial

import numpy as np

from mdlgui.engine.analysis.inference.coefficients import Coefficients, coefficient_table
from mdlgui.engine.analysis.inference.design import assumptions, design_seconds, is_linear_in_weights
from mdlgui.engine.analysis.inference.nested_tests import NestedTest, input_tests, rivals_of, sequential_tests
from mdlgui.engine.base.formatting import figure, p_cell
from mdlgui.engine.base.monitor import Monitor
from mdlgui.engine.base.sheet import Cell, Sheet
from mdlgui.engine.data.dataset import Dataset
from mdlgui.engine.fitting.model import Model
from mdlgui.engine.fitting.pipeline import Pipeline
from mdlgui.engine.models.regression.bases.additive import AdditiveBasis
from mdlgui.engine.models.regression.model import BasisModel
from mdlgui.engine.run.results import Results
from mdlgui.gui.plotting.page import Page
from mdlgui.gui.session import Session
from mdlgui.gui.views.base.costly import CostlyView, CostlyWork, Need
from mdlgui.gui.views.base.parts import ModelView
from mdlgui.gui.views.base.view import Work
from mdlgui.gui.widgets.fields import Choice

LEVEL = 0.05
TABLES = {
    "terms": "each coefficient",
    "inputs": "each input as a whole",
    "nested": "each fit against the one before",
}
P_TIP = "The chance of so large a statistic if the true effect were 0. Below 0.05 it is in bold."


def _marked(rows: list[list[Cell]], column: int) -> frozenset[tuple[int, int]]:
    cells = (row[column] for row in rows)
    return frozenset(
        (at, column) for at, p in enumerate(cells) if isinstance(p, str) or (p or np.nan) < LEVEL
    )


def _coefficients_sheet(found: Coefficients, title: str) -> Sheet:
    header = ["term", "estimate", "standard error", "z" if found.baseline else "t", "p", "95% from", "to"]
    tips = ["", "In the file's own units.", "", "The estimate over its standard error.", P_TIP, "", ""]
    rows: list[list[Cell]] = []
    for output, label in enumerate(found.outputs):
        numbers = (found.estimate, found.standard_error, found.statistic, found.p, found.low, found.high)
        for position, (estimate, error, statistic, p, low, high) in enumerate(
            np.array(numbers)[:, output].T.tolist()
        ):
            term = found.terms[position]
            if position in found.references:
                term += f" (against {found.references[position]})"
            if len(found.outputs) > 1:
                term = f"{label}: {term}"
            rows.append([term, estimate, error, statistic, p_cell(p), low, high])
    return Sheet(title, header, rows, tips, marked=_marked(rows, 4), digits=5)


def _fit_in_words(data: Dataset, found: Coefficients) -> str:
    fit, y = found.fit, data.y
    if found.baseline:
        outputs = found.outputs[0] if len(found.outputs) == 1 else "each class"
        return f"The coefficients are for the log odds of {outputs} against {found.baseline}."
    if fit.exact:
        return ""
    share, noise = 1 - fit.deviance / (len(y) * y.var()), np.sqrt(fit.deviance / fit.freedom)
    adjusted = 1 - (1 - share) * (len(y) - 1) / fit.freedom
    return (
        f"For {data.target} on the {len(y):,} training rows, R² is {figure(share)} "
        f"(adjusted {figure(adjusted)}), "
        f"and the residual standard error is {figure(noise)} on {fit.freedom:,} degrees of freedom."
    )


def coefficients_page(results: Results, index: int, need: Need[Coefficients], monitor: Monitor) -> Page:
    found = need.get(monitor)
    sentences = [*found.notes, _fit_in_words(results.modelled(index), found)]
    if np.isfinite(found.p).any():
        sentences.append(f"Each p is for its term with all the others in the model. {assumptions(results)}")
    sheet = _coefficients_sheet(found, f"{results.label(index)}: coefficients")
    return Page(sheets=(sheet,), text=" ".join(filter(None, sentences)))


def tests_page(
    results: Results, index: int, need: Need[list[NestedTest]], nested: bool, monitor: Monitor
) -> Page:
    tests, classes = need.get(monitor), bool(results.data.classes)
    rows: list[list[Cell]] = [
        [test.name, test.weights, test.deviance, test.extra or None, test.statistic, p_cell(test.p)]
        for test in tests
    ]
    deviance, statistic = ("deviance", "χ²") if classes else ("RSS", "F")
    header = ["fit" if nested else "without", "weights", deviance, "weights tested", statistic, "p"]
    tips = ["", "", "−2 ln likelihood." if classes else "The residual sum of squares.", "", "", P_TIP]
    kind = "likelihood-ratio test" if classes else "F test"
    if not nested:
        text = f"Each line's {kind} compares {results.label(index)} with a refit without that input."
    else:
        text = f"Each line's {kind} compares it with the line above, which it contains."
        if not classes:
            text += f" The noise σ² is estimated from {tests[-1].name}."
        if not {results.label(at) for at in rivals_of(results, index)} <= {test.name for test in tests}:
            text += (
                f" Candidates that are not nested with {results.label(index)} and each other are left out."
            )
    title = "Nested fits" if nested else f"{results.label(index)}: each input left out"
    sheet = Sheet(title, header, rows, tips, marked=_marked(rows, 5), digits=5)
    return Page(sheets=(sheet,), text=f"{text} A small p favours the larger fit. {assumptions(results)}")


class CoefficientsView(ModelView, CostlyView):
    title = "Coefficients"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.table = Choice(self.refresh)
        self.add_control("Test", self.table)

    @staticmethod
    def suits(results: Results, model: Model) -> bool:
        fits = enumerate(results.fits)
        return any(fit and fit.model is model and is_linear_in_weights(results, at) for at, fit in fits)

    def plan_fit(self, results: Results, index: int, fit: Pipeline) -> Work:
        curves = isinstance(fit.model, BasisModel) and isinstance(fit.model.basis, AdditiveBasis)
        self.table.offer(list(TABLES.items())[curves:])  # one weight of a curve means nothing
        table, seconds = self.table.value, design_seconds(results, index)
        if table == "terms":
            terms = Need(results, (table, index), seconds, partial(coefficient_table, results, index))
            return CostlyWork(partial(coefficients_page, results, index, terms), [terms], "The table")
        if table == "nested":
            seconds += 2 * sum(design_seconds(results, at) for at in rivals_of(results, index))
        else:
            seconds *= len(fit.kept_inputs()) + 1
        tests = sequential_tests if table == "nested" else input_tests
        need = Need(results, (table, index), seconds, partial(tests, results, index))
        return CostlyWork(partial(tests_page, results, index, need, table == "nested"), [need], "Refitting")
