"""How far a new row lies from those that a regression was fitted to.

The error of a least-squares prediction at φ has the variance σ²(1 + h), where h = φᵀ(ΦᵀΦ)⁻¹φ is the
leverage (Bishop, PRML, 3.59). It is small among the rows and huge beyond them. A penalised fit is taken for
the ridge that has as many effective weights, with ΦᵀΦ + λI.
"""

from collections.abc import Hashable, Sequence
from typing import cast

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.monitor import Monitor
from mdlgui.engine.fitting.pipeline import Pipeline
from mdlgui.engine.models.regression.model import BasisModel
from mdlgui.engine.models.regression.solvers.problem import reduce_rows

LOG_RIDGES = np.arange(14.0, -34, -1)  # the λ to choose among, against the largest squared singular value


def leverages(fits: Sequence[Pipeline], fitted_to: Array, new: Array, monitor: Monitor) -> Array:
    """(fits, new rows), for regressions on a basis. Both sets of rows are unscaled inputs."""
    models = [cast(BasisModel, fit.model) for fit in fits]
    by_series: dict[Hashable, dict[int, list[int]]] = {}
    for position, (fit, model) in enumerate(zip(fits, models, strict=True)):
        sizes = by_series.setdefault((id(fit.preparation), model.basis.series), {})
        sizes.setdefault(len(model.weights), []).append(position)
    found = np.empty((len(fits), len(new)))
    for sizes in by_series.values():
        largest = sizes[max(sizes)][0]
        prepare, basis = fits[largest].preparation.transform, models[largest].basis
        x = prepare(fitted_to).astype(float)
        factor = reduce_rows(basis.design, x, np.zeros(len(x)), basis.size, monitor)[:, :-1]
        # The first column is constant, so below its row the factor is that of the centred columns.
        centred = basis.design(prepare(new).astype(float)) - factor[0] / factor[0, 0]
        for size, positions in sizes.items():
            monitor.check()
            slopes = np.array([models[at].parameter_count - 1 for at in positions])
            found[positions] = 1 / len(x) + _of_slopes(factor[1:size, 1:size], centred[:, 1:size], slopes)
    return found


def _of_slopes(factor: Array, new: Array, effective_counts: Array) -> Array:
    """(counts, new rows): the part of h that is due to the weights other than the intercept."""
    if not factor.size:
        return np.zeros((len(effective_counts), len(new)))
    _, singular, directions = np.linalg.svd(factor, full_matrices=False)
    squares = singular**2
    unit = max(float(squares[0]), 1e-12)
    counts = (squares / (squares + unit * np.exp(LOG_RIDGES)[:, None])).sum(axis=1)
    ridges = unit * np.exp(np.interp(effective_counts - 1e-6, counts, LOG_RIDGES))[:, None]
    along = new @ directions.T
    unseen = np.square(new - along @ directions).sum(axis=1)
    return np.asarray((1 / (squares + ridges)) @ np.square(along).T + unseen / ridges)
