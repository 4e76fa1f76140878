"""Choosing the way through the splits for a regression family.

The shortcuts give the numbers of refitting. A split that they cannot serve is refitted, such as one that
holds out a far outlier or the only row of a category. So is every split when missing values are imputed.
"""

from collections.abc import Callable

import numpy as np

from mdlgui.engine.fitting.cross_validation import CrossValidator, Job, shape_of
from mdlgui.engine.models.regression.bases.basis import Basis
from mdlgui.engine.models.regression.shortcuts.folds import FoldCrossValidator
from mdlgui.engine.models.regression.shortcuts.leave_one_out import ClosedFormLeaveOneOut
from mdlgui.engine.models.regression.shortcuts.splits import SQUARED_SCORES
from mdlgui.engine.models.regression.solvers.penalty import Penalty
from mdlgui.engine.models.regression.solvers.sweep import EXACT_ROWS, MAX_TERMS, sweeps_of
from mdlgui.engine.steps.preparation import learn_preparation


def shortcut_for(job: Job, bases_for: Callable[..., list[Basis]]) -> CrossValidator | None:
    """`bases_for(x, one_hot=...)` gives each candidate's basis for the prepared inputs."""
    data, plan = job.data, job.plan
    if not plan.scheme.complementary:  # the shortcuts take the held-out rows away from all rows
        return None
    # Imputed gaps differ from split to split, and with more inputs than rows there is nothing to reduce.
    if plan.count < 2 or data.x.dtype == np.uint8 or np.isnan(data.x).any():
        return None
    if shape_of(data).inputs >= min(plan.trained, MAX_TERMS):
        return None
    whole, rows = learn_preparation(data, job.scale)
    x = rows.expanded()
    bases = bases_for(x, one_hot=rows.one_hot)
    sweeps, failures = sweeps_of(bases, list(map(Penalty.of, job.grid)), plan.trained)
    if not sweeps:
        return None
    rescaled = job.scale == "standard" and data.rows <= EXACT_ROWS
    closed = (
        plan.leaves_one_out
        and job.score.name in SQUARED_SCORES
        and not any(sweep.paths or (rescaled and sweep.penalised) for sweep in sweeps)
    )
    return (ClosedFormLeaveOneOut if closed else FoldCrossValidator)(job, x, whole, sweeps, failures)
