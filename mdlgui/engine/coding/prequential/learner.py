"""What the sender and the receiver of a prequential message do alike: take the rows in blocks, and train."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.monitor import Monitor
from mdlgui.engine.base.parameters import Params
from mdlgui.engine.coding.prequential.schedule import Schedule
from mdlgui.engine.coding.targets import Alphabet
from mdlgui.engine.data.dataset import Dataset
from mdlgui.engine.experiment import Scale
from mdlgui.engine.fitting.family import Family
from mdlgui.engine.fitting.pipeline import Pipeline, fit_grid, output_blocks
from mdlgui.engine.steps import target_step_for

BATCH_VALUES = 4_000_000


def block_ends(rows: int, fine: bool = False) -> list[int]:
    """Blocks grow by half, and from 256 rows on by a quarter: about four trainings on all rows in total.

    `fine` ones are for models that train quickly: single rows up to 16, and then an eighth more each time.
    """
    ends = [0]
    while (sent := ends[-1]) < rows:
        if sent >= 256:
            size = sent // 4
        elif fine:
            size = max(sent // 8, 1)
        else:
            size = max(sent // 2, 2)
        ends.append(min(sent + size, rows))
    return ends


def sending_order(rows: int, seed: int, schedule: Schedule | None) -> Array:
    """(rows,) at random unless the blocks are listed, as files are often sorted."""
    if schedule is None or schedule.listed is None:
        return np.random.RandomState(seed).permutation(rows)
    return np.argsort(schedule.listed, kind="stable")


class Block(NamedTuple):
    """The rows that both ends know, and those to be sent next."""

    sent: Array
    rows: Array
    monitor: Monitor


@dataclass(frozen=True, eq=False)
class Learner:
    """It never reads `data.y`."""

    family: Family
    data: Dataset
    alphabet: Alphabet
    scale: Scale
    seed: int
    schedule: Schedule | None = None  # in place of `block_ends`

    def blocks(self, monitor: Monitor, fine: bool = False) -> Iterator[Block]:
        rows, schedule = self.data.rows, self.schedule
        order = sending_order(rows, self.seed, schedule)
        ends = block_ends(rows, fine) if schedule is None else schedule.ends(rows)
        work = (np.cumsum([0, *ends[1:]]) / sum(ends)).tolist()
        for (sent, end), (begin, finish) in zip(pairwise(ends), pairwise(work), strict=True):
            part = monitor.part(begin, finish, f"{sent:,} of {self.data.rows:,} rows sent")
            part.advance(0)
            yield Block(order[:sent], order[sent:end], part)

    def train(self, grid: Sequence[Params], block: Block, known: Array) -> dict[int, Pipeline]:
        """By place in the grid, given the symbols of the rows sent. What cannot be fitted yet is left out."""
        classes = self.alphabet.classes
        if not len(known) or (classes and (known == known[0]).all()):
            return {}
        rows = replace(self.data.take(block.sent), y=self.alphabet.values(known))
        if not classes and target_step_for(grid[0]):  # a target above zero may lie in the cell of zero
            rows = replace(rows, y=np.maximum(rows.y, self.alphabet.cell / 4))
        monitor = block.monitor.part(0, 0.9)
        fits = fit_grid(self.family, grid, rows, self.scale, self.seed, monitor, replayed=True)
        return {position: fit for position, fit in enumerate(fits) if isinstance(fit, Pipeline)}

    def outputs(self, fits: Mapping[int, Pipeline], block: Block) -> Iterator[tuple[list[int], Array]]:
        """In batches: places, and their (places, rows[, classes]) outputs on the block."""
        classes, positions, x = self.alphabet.classes, list(fits), self.data.x[block.rows]
        size = BATCH_VALUES // (len(x) * max(classes, 1)) + 1
        for start in range(0, len(positions), size):
            batch = positions[start : start + size]
            found = output_blocks(self.family, [fits[at] for at in batch], x, classes, block.monitor.quiet())
            yield batch, np.concatenate([part for _, part in found], axis=1, dtype=float)
