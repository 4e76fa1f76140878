"""Tests between nested fits: does the larger model explain more than its extra weights would by chance?

For least squares, F = (fall in RSS / extra weights) / σ², with σ² from the largest model of the table, as
in R's anova. For logistic regression the fall in deviance is compared with χ² (the likelihood-ratio test).
See James and others, An Introduction to Statistical Learning, 3.2.2 and 7.8.1.
"""

from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from mdlgui.engine.analysis.inference.coefficients import NO_NOISE
from mdlgui.engine.analysis.inference.design import (
    Design,
    design_of,
    is_unpenalised,
    why_no_p_values,
    why_no_tests,
)
from mdlgui.engine.analysis.inference.estimation import Estimate, estimate
from mdlgui.engine.base.errors import InputError
from mdlgui.engine.base.monitor import SILENT, Monitor
from mdlgui.engine.run.results import Results

MOST_COMPARED = 30
SAME_FUNCTION = 1e-7
SEPARATED = "The inputs separate some rows' classes with certainty, so the test's χ² does not hold."


@dataclass(frozen=True)
class NestedTest:
    """One line of a table: a fit's `weights` and `deviance`, and its test, which has `extra` weights."""

    name: str
    weights: int
    deviance: float
    extra: int = 0
    statistic: float = np.nan
    p: float = np.nan


def _test(
    name: str, shown: Estimate, small: Estimate, large: Estimate, largest: Estimate, classes: bool
) -> NestedTest:
    from scipy.special import chdtrc, fdtrc

    extra, fall = large.weights.size - small.weights.size, max(small.deviance - large.deviance, 0.0)
    statistic = p = np.nan
    if extra > 0 and classes:
        statistic, p = fall, chdtrc(extra, fall)
    elif extra > 0:
        statistic = fall / extra / (largest.deviance / largest.freedom)
        p = fdtrc(extra, largest.freedom, statistic)
    return NestedTest(name, shown.weights.size, shown.deviance, extra, float(statistic), float(p))


def _testable(results: Results, index: int, monitor: Monitor) -> tuple[Design, Estimate]:
    design = design_of(results, index)
    if objection := why_no_tests(results, index):
        raise InputError(objection)
    fit = estimate(design, monitor)
    if fit.exact or fit.unbounded.any():
        raise InputError(NO_NOISE if fit.exact else SEPARATED)
    return design, fit


def _constant(design: Design, monitor: Monitor) -> Estimate:
    return estimate(design.without(np.arange(design.x.shape[1])), monitor)


def input_tests(results: Results, index: int, monitor: Monitor = SILENT) -> list[NestedTest]:
    """The candidate against itself without each input in turn, and last without them all."""
    design, whole = _testable(results, index, monitor)
    if objection := why_no_p_values(results, index):
        raise InputError(objection)
    sources, smaller = design.sources(), []
    for done, (name, columns) in enumerate(sources.items()):
        monitor.advance(done / len(sources))
        smaller.append((name, estimate(design.without(columns), monitor)))
    if len(sources) > 1:
        smaller.append(("every input", _constant(design, monitor)))
    return [_test(name, fit, fit, whole, whole, bool(results.data.classes)) for name, fit in smaller]


def rivals_of(results: Results, index: int) -> list[int]:
    """The other unpenalised candidates of its grid, or if there are none of the run; the nearest first."""
    others = [at for at in range(len(results.candidates)) if at != index and is_unpenalised(results, at)]
    own = [at for at in others if results.candidates[at].entry == results.candidates[index].entry]
    return sorted(own or others, key=lambda at: abs(at - index))[:MOST_COMPARED]


def sequential_tests(results: Results, index: int, monitor: Monitor = SILENT) -> list[NestedTest]:
    """From the constant up, a chain of fits through this candidate, each tested against the one before.

    Each can draw every function that the one before can. A rival that breaks the chain is left out.
    """
    design, own = _testable(results, index, monitor)
    fits, rivals = {index: own}, rivals_of(results, index)
    for done, at in enumerate(rivals):
        monitor.advance(0.7 * done / len(rivals))
        with suppress(InputError):
            fits[at] = _testable(results, at, monitor)[1]

    chain = [index]
    by_size = sorted(fits, key=lambda at: (len(fits[at].kept), at))
    for at in by_size:
        if len(fits[at].kept) > len(fits[chain[-1]].kept) and _contains(results, at, chain[-1], monitor):
            chain.append(at)
    for at in reversed(by_size):
        if len(fits[at].kept) < len(fits[chain[0]].kept) and _contains(results, chain[0], at, monitor):
            chain.insert(0, at)

    steps = [(results.label(at), fits[at]) for at in chain]
    if len(steps[0][1].kept) > 1:
        steps.insert(0, ("a constant", _constant(design, monitor)))
    tests = [NestedTest(steps[0][0], steps[0][1].weights.size, steps[0][1].deviance)]
    for (_, small), (name, large) in pairwise(steps):
        tests.append(_test(name, large, small, large, steps[-1][1], bool(results.data.classes)))
    return tests


def _contains(results: Results, large: int, small: int, monitor: Monitor) -> bool:
    """Whether the larger design can fit a random function of the smaller one exactly."""
    inner, outer = design_of(results, small), design_of(results, large)
    weights = np.random.default_rng(0).normal(size=inner.basis.size)
    function = inner.basis.design(inner.x) @ weights
    fit = estimate(replace(outer, data=replace(outer.data, y=function, classes=())), monitor)
    return bool(fit.deviance <= SAME_FUNCTION**2 * (function @ function))
