"""The tables of a statistics course: coefficients with their p-values, and tests between nested fits."""

from collections.abc import Callable
from functools import partial

import numpy as np

from mdlgui.engine.analysis.inference.coefficients import Coefficients, coefficient_table
from mdlgui.engine.analysis.inference.design import (
    PENALTY_NAMES,
    assumptions,
    design_seconds,
    is_linear_in_weights,
    is_unpenalised,
)
from mdlgui.engine.analysis.inference.nested_tests import input_tests, rivals_of, sequential_tests
from mdlgui.engine.base.formatting import figure, p_cell
from mdlgui.engine.base.sheet import Cell, Sheet
from mdlgui.engine.data.dataset import Dataset
from mdlgui.engine.experiment import ModelGrid
from mdlgui.engine.fitting.shared_parameters import default_params
from mdlgui.engine.models.regression.bases.additive import AdditiveBasis
from mdlgui.engine.models.regression.model import BasisModel
from mdlgui.gui.plotting.page import Page
from mdlgui.gui.views.base.look import Look, edit

LEVEL = 0.05
P_VALUES = "coefficients with p-values"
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


def _offer_no_penalty(look: Look) -> None:
    """The tables need an unpenalised fit, and auto tries none."""
    if is_unpenalised(look.results, look.index):
        return
    candidate, usual = look.results.candidates[look.index], default_params(look.results.family(look.index))
    params = {name: 0 if name in PENALTY_NAMES else value for name, value in candidate.params.items()}
    settings = {
        name: str(value).replace("None", "none") for name, value in params.items() if value != usual[name]
    }
    tip = "Try this model alone, without its penalty. Undo brings the others back."
    look.button("Fit it with no penalty", edit(models=(ModelGrid.of(candidate.family, **settings),)), tip)


def _coefficients_page(look: Look) -> Page:
    results, index = look.results, look.index
    _offer_no_penalty(look)
    found = look.costly("The table", design_seconds(results, index), coefficient_table)
    sentences = [*found.notes, _fit_in_words(results.modelled(index), found)]
    if np.isfinite(found.p).any():
        sentences.append(f"Each p is for its term with all the others in the model. {assumptions(results)}")
    sheet = _coefficients_sheet(found, f"{results.label(index)}: coefficients")
    return Page(sheets=(sheet,), text=" ".join(filter(None, sentences)))


def _tests_page(look: Look, nested: bool) -> Page:
    results, index, classes = look.results, look.index, bool(look.data.classes)
    _offer_no_penalty(look)
    seconds = design_seconds(results, index)
    if nested:
        seconds += 2 * sum(design_seconds(results, at) for at in rivals_of(results, index))
        tests = look.costly("Refitting the nested models", seconds, sequential_tests)
    else:
        tests = look.costly(
            "Refitting without each input", seconds * (len(look.fit.kept_inputs()) + 1), input_tests
        )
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
    if look.fit.target_step:
        text += f" The RSS is that of {results.modelled(index).target}."
    title = "Nested fits" if nested else f"{results.label(index)}: each input left out"
    sheet = Sheet(title, header, rows, tips, marked=_marked(rows, 5), digits=5)
    return Page(sheets=(sheet,), text=f"{text} A small p favours the larger fit. {assumptions(results)}")


def tests_of(look: Look) -> dict[str, Callable[[Look], Page]]:
    """The tables that suit the selected candidate."""
    model = look.fit.model
    if look.results.fits[look.index] is None or not is_linear_in_weights(look.results, look.index):
        return {}
    curves = isinstance(model, BasisModel) and isinstance(model.basis, AdditiveBasis)
    return {
        **({} if curves else {P_VALUES: _coefficients_page}),  # one weight of a curve means nothing
        "a test of each input": partial(_tests_page, nested=False),
        "tests between nested fits": partial(_tests_page, nested=True),
    }
