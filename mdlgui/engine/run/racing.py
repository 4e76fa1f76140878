"""Racing: a candidate that is clearly behind after the first splits is not given the rest.

On a large table one split already tells most candidates from the leader (Maron and Moore, 1994). Both are
scored on the same rows, in blocks. A candidate stops if its mean gap over the blocks exceeds the margin
within which a finer loss could still choose it, by three standard errors. It then could not have won, so
the choice and its correction for luck are those of the full run. Only scores decide, never a clock.
"""

import math
from collections.abc import Mapping

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.run.auto import needs_logarithm, planned_grids
from mdlgui.engine.run.choosing import STANDARD_ERRORS
from mdlgui.engine.run.study import Study

FEWEST_ROWS = 1000  # held out by one split; on fewer, a run is quick and little is clear
WORTH_RACING = 1.0  # forecast seconds
MOST_ROUNDS = 3
BLOCKS, SURE = 40, 3.0


def raced_grids(study: Study) -> list[int]:
    """Auto's slow grids, but for the first, which gives an early answer. Forward splits are not raced."""
    experiment, plan = study.experiment, study.plan
    large = plan.held_out >= FEWEST_ROWS and len(plan.rows.group_sizes) >= FEWEST_ROWS
    if not (large and plan.scheme.partitions and plan.count > 2):
        return []
    return [
        entry
        for entry, grid in enumerate(planned_grids(experiment))
        if entry and study.costs[entry].seconds > WORTH_RACING and grid.family not in experiment.finish
    ]


def clearly_behind(study: Study, rows: Array, outputs: Mapping[int, Array]) -> set[int]:
    """`outputs` are the candidates' predictions for the `rows` that have been held out so far."""
    job, y, score = study.job([0]), study.data.y[rows], study.score
    block_of = np.unique(study.plan.rows.group_of[rows], return_inverse=True)[1] % BLOCKS
    blocks = [np.flatnonzero(block_of == block) for block in np.unique(block_of)]
    by_block = [job.statistics(y[at], np.stack([own[at] for own in outputs.values()])) for at in blocks]
    losses = score.sign * score.value(np.array(by_block))  # (blocks, candidates)
    if not np.isfinite(means := losses.mean(axis=0)).any():
        return set()
    leader = losses[:, np.nanargmin(means)]
    gaps = losses - leader[:, None]
    final_error = leader.std(ddof=1) * math.sqrt(len(rows) / study.data.rows / len(blocks))
    chooses_finely = study.data.classes or needs_logarithm(study.experiment.auto_plan)
    margin = STANDARD_ERRORS.get(score.name, 0) * final_error if chooses_finely else 0.0
    with np.errstate(over="ignore", invalid="ignore"):
        behind = gaps.mean(axis=0) > margin + SURE * gaps.std(axis=0, ddof=1) / math.sqrt(len(blocks))
    return {index for index, out in zip(outputs, behind.tolist(), strict=True) if out}
