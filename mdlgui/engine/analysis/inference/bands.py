"""Confidence and prediction intervals of a least-squares fit, at any inputs.

The fitted mean at x has the variance σ²·φ(x)ᵀ(ΦᵀΦ)⁻¹φ(x). A new row there adds its own noise σ², so its
prediction interval is much wider than the confidence interval of the mean.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mdlgui.engine.analysis.inference.coefficients import NO_NOISE
from mdlgui.engine.analysis.inference.design import Design, design_of, why_no_tests
from mdlgui.engine.analysis.inference.estimation import Estimate, estimate, uneven_noise
from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.errors import InputError
from mdlgui.engine.base.monitor import SILENT, Monitor
from mdlgui.engine.run.results import Results


@dataclass(frozen=True, eq=False)
class MeanIntervals:
    design: Design
    fit: Estimate

    @cached_property
    def doubt(self) -> str:
        """To be said wherever an interval is."""
        return uneven_noise(self.design, self.fit)

    def half_widths(self, x: Array) -> tuple[Array, Array]:
        """The (rows,) half-widths at 95%, for the mean and for a new row, at inputs in the file's units.

        They are NaN where the rows do not settle the mean, as between two knots with no row between them.
        """
        from scipy.special import stdtrit

        fit, terms = self.fit, self.design.at(x)
        variance = np.square(terms[:, fit.kept] @ fit.root).sum(axis=1)
        # On the rows, the terms left out are combinations of those kept. At x they must be the same ones.
        combinations = np.linalg.lstsq(fit.factor[:, fit.kept], fit.factor[:, :-1], rcond=1e-15)[0]
        misfit = np.abs(terms[:, fit.kept] @ combinations - terms).max(axis=1)
        variance[misfit > 1e-6 * np.abs(terms).max(axis=1)] = np.nan
        reach = stdtrit(fit.freedom, 0.975)
        return reach * np.sqrt(variance), reach * np.sqrt(variance + fit.deviance / fit.freedom)


def mean_intervals(results: Results, index: int, monitor: Monitor = SILENT) -> MeanIntervals:
    """Of a regression candidate. Raises InputError, with the reason, if it has none."""
    design = design_of(results, index)
    if objection := why_no_tests(results, index):
        raise InputError(objection)
    fit = estimate(design, monitor)
    if fit.exact:
        raise InputError(NO_NOISE)
    return MeanIntervals(design, fit)
