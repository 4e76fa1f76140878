"""Cross-validation that reads each row once.

Each fold is reduced to its triangle R, and a split's training rows are the other folds' triangles
stacked. Rescaling the inputs per split changes only what the penalty sees, not the functions that the
basis spans, so it enters through a small conversion matrix. The result is that of refitting each split.

Why a triangle stands for its rows: if [Φ t] = QR, then Q keeps lengths, so ‖t − Φw‖² = ‖R·(−w, 1)‖² for every
w. That gives the training error from the stacked triangles, and the held-out error from the fold's own.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import islice
from typing import NamedTuple

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.monitor import Monitor
from mdlgui.engine.base.stoppable import stoppable
from mdlgui.engine.fitting.cross_validation import SplitScores
from mdlgui.engine.models.regression.bases.basis import Basis
from mdlgui.engine.models.regression.shortcuts.splits import SQUARED_SCORES, SharedRows, squared_statistics
from mdlgui.engine.models.regression.solvers.problem import (
    BLOCK_VALUES,
    Problem,
    reduce_rows,
    squared_errors,
    triangle_of,
)
from mdlgui.engine.models.regression.solvers.sweep import Sweep
from mdlgui.engine.schemes.scheme import Split
from mdlgui.engine.steps.scale import mean_and_deviation, scaling_from

GROUP = 32  # splits that are reported together
BATCH_WORK = 30_000_000  # splits × size³ in one numpy call


class FoldScalings(NamedTuple):
    """(splits, columns) each: the training rows' range, and their scaling, in the shared x's units."""

    low: Array
    high: Array
    offset: Array
    spread: Array


@dataclass(frozen=True, eq=False)
class FoldStatistics:
    """(candidates, splits, sums) statistics being filled in, and per split the held-out outputs, if kept."""

    train: Array
    validation: Array
    outputs: list[Array]
    cautions: dict[int, str]


class FoldCrossValidator(SharedRows):
    def split_scores(self, monitor: Monitor) -> Iterator[SplitScores]:
        plan = self.job.plan
        splits, done, round_length = iter(plan), 0, plan.folds or plan.count
        while done < plan.count:
            count = min(GROUP, round_length - done % round_length, max(20_000_000 // plan.held_out, 1))
            text = f"splits {done + 1:,} to {done + count:,} of {plan.count:,}"
            step = monitor.part(done / plan.count, (done + count) / plan.count, text)
            step.advance(0)
            held, scalings = [], []
            for split in islice(splits, count):
                step.check()
                held.append(split.validation)
                scalings.append(self._scaling(split))
            with np.errstate(all="ignore"):
                scored = self._scored(held, FoldScalings(*np.array(scalings).swapaxes(0, 1)), step)
            yield scored
            done += count

    @cached_property
    def _extreme_rows(self) -> Array:
        """(2, columns): a row with each column's least value, and one with its greatest."""
        columns = np.ascontiguousarray(self.x.T)
        return np.array([columns.argmin(axis=1), columns.argmax(axis=1)])

    def _scaling(self, split: Split) -> tuple[Array, ...]:
        """A column has the range of all rows unless the split holds out one of its extremes."""
        low, high = np.take_along_axis(self.x, self._extreme_rows, axis=0)
        held = np.zeros(len(self.x), bool)
        held[split.validation] = True
        if len(moved := np.flatnonzero(held[self._extreme_rows].any(axis=0))):
            values = self.x.T[moved].take(split.train, axis=1)
            low[moved], high[moved] = values.min(axis=1), values.max(axis=1)
        standard = self.job.scale == "standard"
        moments = mean_and_deviation(self.x.take(split.train, axis=0)) if standard else ()
        offset, spread = scaling_from(self.job.scale, low, high, *moments)
        return low, high, offset * self.scaled, np.where(self.scaled, spread, 1.0)

    def _scored(self, held: list[Array], scalings: FoldScalings, monitor: Monitor) -> SplitScores:
        job, failures = self.job, dict(self.failures)
        sums = job.statistics(job.data.y[:1], np.ones((1, 1))).shape[1]
        train, validation = np.full((2, len(job.grid), len(held), sums), np.nan)
        outputs = [np.full((len(job.grid), len(rows)), np.nan) for rows in held if job.keep_outputs]
        filled = FoldStatistics(train, validation, outputs, {})
        # A basis that is placed by the inputs' range serves only the splits that have the same range.
        serves = np.all([sweep.basis.serves(scalings.low, scalings.high) for sweep in self.sweeps], axis=0)
        served, share = np.flatnonzero(serves), float(serves.mean())
        for done, sweep in enumerate(self.sweeps if len(served) else ()):
            step = monitor.part(share * done / len(self.sweeps), share * (done + 1) / len(self.sweeps))
            stoppable(
                partial(self._fill, filled, sweep, held, scalings, served, step), sweep.basis.size, step
            )
        train_scores = job.score.value(train)
        for done, at in enumerate(np.flatnonzero(~serves)):
            monitor.advance(share + done / len(held))
            plain = self.plain(held[at], monitor)
            train_scores[:, at], validation[:, at] = plain.train[:, 0], plain.statistics
            failures = plain.failures | failures
            filled.cautions.update(plain.cautions)
            if plain.outputs is not None:
                outputs[at] = plain.outputs
        kept = np.concatenate(outputs, axis=1) if outputs else None
        return SplitScores(
            train_scores, job.score.value(validation), validation.sum(axis=1), kept, failures, filled.cautions
        )

    def _fill(
        self,
        filled: FoldStatistics,
        sweep: Sweep,
        held: list[Array],
        scalings: FoldScalings,
        served: Array,
        monitor: Monitor,
    ) -> None:
        job, basis, positions = self.job, sweep.basis, np.array(sweep.positions)
        triangles = self._triangles(basis, held, monitor.part(0, 0.4))
        if job.plan.folds:
            stack, owners = self._stacked_rows(basis, held, triangles, monitor)
        step = max(BATCH_WORK // max(basis.size**3, 10 * basis.size * len(positions)), 1)
        for start in range(0, len(served), step):
            monitor.advance(0.4 + 0.6 * start / len(served))
            batch = served[start : start + step]

            # One triangle for each split's training rows.
            if job.plan.folds:
                factor = _without_each(stack, owners, batch, monitor)
            else:
                factor = self._triangles(basis, [self._others(held[at]) for at in batch], monitor.quiet())

            # Solve for all candidates, with the penalty as each split's own scaling would have it.
            low, high, offset, spread = (part[batch] for part in scalings)
            roughness = np.array(list(map(basis.roughness, low, high, spread))) if sweep.smooths else None
            conversion = basis.conversion(offset, spread)
            problem = Problem(factor, conversion, roughness, basis.bounded, noisy=basis.magnifies_rounding)
            solution = sweep.solve(problem, monitor)
            filled.cautions.update(
                {sweep.positions[member]: text for member, text in solution.cautions.items()}
            )

            # Squared errors follow from the triangles. Other scores need the predictions.
            cells = np.ix_(positions, batch)
            if job.score.name in SQUARED_SCORES:
                filled.train[cells] = self._statistics(factor, solution.weights)
                filled.validation[cells] = self._statistics(triangles[batch], solution.weights)
            for at, weights in zip(batch, solution.weights, strict=True):
                if job.score.name not in SQUARED_SCORES:
                    for statistics, rows in (
                        (filled.train, self._others(held[at])),
                        (filled.validation, held[at]),
                    ):
                        blocks = self._outputs(basis, weights, rows, monitor)
                        statistics[positions, at] = sum(job.statistics(y, outputs) for y, outputs in blocks)
                if filled.outputs:
                    blocks = self._outputs(basis, weights, held[at], monitor)
                    filled.outputs[at][positions] = np.hstack([outputs for _, outputs in blocks])

    def _stacked_rows(
        self, basis: Basis, held: list[Array], triangles: Array, monitor: Monitor
    ) -> tuple[Array, Array]:
        """The (rows, size + 1) stack of factors that stands for all rows, and the fold of each, or −1."""
        real = np.arange(triangles.shape[1]) < np.array([len(rows) for rows in held])[:, None]
        others = self._others(*held)
        outside = reduce_rows(basis.design, self.x[others], self.job.data.y[others], basis.size, monitor)
        return np.vstack([triangles[real], outside]), np.append(real.nonzero()[0], np.full(len(outside), -1))

    def _others(self, *parts: Array) -> Array:
        others = np.ones(len(self.x), dtype=bool)
        others[np.concatenate(parts)] = False
        return np.flatnonzero(others)

    def _triangles(self, basis: Basis, parts: list[Array], monitor: Monitor) -> Array:
        """(parts, any, size + 1): the factor of each set of rows, padded with rows of zeros."""
        y, lengths = self.job.data.y, np.array([len(rows) for rows in parts])
        if lengths.max() * (basis.size + 1) <= BLOCK_VALUES:
            rows, table = np.concatenate(parts), np.zeros((len(parts), lengths.max(), basis.size + 1))
            table[np.arange(lengths.max()) < lengths[:, None]] = np.column_stack(
                [basis.design(self.x[rows]), y[rows]]
            )
            return triangle_of(table)
        found = np.zeros((len(parts), min(lengths.max(), basis.size + 1), basis.size + 1))
        for done, rows in enumerate(parts):
            monitor.advance(done / len(parts))
            factor = reduce_rows(basis.design, self.x.take(rows, axis=0), y[rows], basis.size, monitor)
            found[done, : len(factor)] = factor
        return found

    def _statistics(self, factor: Array, weights: Array) -> Array:
        # A factor keeps the inner products of its columns, and the first column is all ones.
        ones = factor[..., 0]
        targets = factor[..., -1] - self.job.centre * ones
        moments = np.stack(
            [np.vecdot(ones, ones).round(), np.vecdot(ones, targets), np.vecdot(targets, targets)]
        )
        return squared_statistics(squared_errors(factor, weights).T, moments.T)

    def _outputs(
        self, basis: Basis, weights: Array, rows: Array, monitor: Monitor
    ) -> Iterator[tuple[Array, Array]]:
        """The targets and the (candidates, rows) outputs, in blocks of bounded size."""
        step = 1_000_000 // max(weights.shape)
        for start in range(0, len(rows), step):
            monitor.check()
            block = rows[start : start + step]
            yield self.job.data.y[block], weights @ basis.design(self.x[block]).T


def _without_each(stack: Array, owners: Array, folds: Array, monitor: Monitor) -> Array:
    """For each of `folds`, the factor of the stack's rows that it does not own.

    Half of the folds all train on the other half's rows, so where those are many they are factored once.
    """
    if len(folds) > 2 and stack.size > BLOCK_VALUES:
        halves = []
        for half in np.array_split(folds, 2):
            own = np.isin(owners, half)
            shared = _without_each(stack[~own], owners[~own], half[:1], monitor)[0]
            kept, keepers = np.vstack([shared, stack[own]]), np.append(np.full(len(shared), -1), owners[own])
            halves.append(_without_each(kept, keepers, half, monitor))
        return np.concatenate(halves)
    factor = np.zeros((len(folds), 0, stack.shape[1]))
    for start in range(0, len(owners), 2048):
        monitor.check()
        block = slice(start, start + 2048)
        rows = stack[block] * (owners[block] != folds[:, None])[..., None]
        factor = triangle_of(np.concatenate([factor, rows], axis=1) if start else rows)
    return factor
