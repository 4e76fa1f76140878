"""Leave-one-out in closed form, from the one fit to all rows.

The fitted values are H·t. Leaving out row i turns its residual e_i into ẽ_i = e_i / (1 − H_ii), and
every other row's into e_j + H_ji·ẽ_i, so that split's training error is
Σe² + 2ẽ_i·(He)_i + ẽ_i²·((H²)_ii − 1). In a Spectrum's directions H is diagonal for every λ, and each
of these terms is one matrix product.

Let p_k be the k-th direction's values on the rows, c_k² = ‖p_k‖² and g_k its gain under the penalty. The p_k
are orthogonal, H = Σ g_k p_k p_kᵀ, and the fit's weight on p_k is a_k = g_k p_kᵀt. For row i:

    e_i          = t_i − Σ a_k p_ik
    1 − H_ii     = 1 − Σ g_k p_ik²
    2 (He)_i     = Σ 2 a_k (1 − g_k c_k²) p_ik      because p_kᵀe = p_kᵀt − a_k c_k²
    (H²)_ii − 1  = Σ g_k² c_k² p_ik² − 1
"""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.monitor import Monitor
from mdlgui.engine.base.stoppable import stoppable
from mdlgui.engine.fitting.cross_validation import SplitScores
from mdlgui.engine.models.regression.shortcuts.splits import SharedRows, squared_statistics
from mdlgui.engine.models.regression.solvers.problem import squared_errors
from mdlgui.engine.models.regression.solvers.ridge import Ridge
from mdlgui.engine.models.regression.solvers.sweep import EXACT_ROWS, Sweep

LEAST_DIVISOR = 1e-6  # dividing by a smaller 1 − H_ii would magnify rounding, so that row is refitted
SCALED_ONCE = (
    f"Leave-one-out on more than {EXACT_ROWS:,} rows standardises the inputs once, on all rows, and not "
    "anew for each row left out. Under a penalty that changes the scores slightly; k-fold is exact."
)


class HatTerms(NamedTuple):
    """The candidates at `positions`, which differ in λ alone, and their (candidates,) squared errors.

    With P = Φ·directions, of shape (rows, k), each other field times [P t]ᵀ or [P² 1]ᵀ gives one term.
    """

    positions: Array
    errors: Array
    directions: Array
    residual: Array  # e
    divisor: Array  # 1 − H_ii
    cross: Array  # 2·He
    square: Array  # (H²)_ii − 1


class ClosedFormLeaveOneOut(SharedRows):
    def split_scores(self, monitor: Monitor) -> Iterator[SplitScores]:
        count, refitted = len(self.x), self._rows_that_move_the_basis()
        hats: list[list[HatTerms]] = []
        for done, sweep in enumerate(self.sweeps):
            monitor.advance(0.2 * done / len(self.sweeps))
            hats.append(
                stoppable(partial(list, self._hats(sweep, refitted, monitor)), sweep.basis.size, monitor)
            )
        step = int(np.clip(450_000 // len(self.job.grid), 256, 2048))
        for start in range(0, count, step):
            monitor.advance(0.2 + 0.8 * start / count, f"split {start + 1:,} of {count:,}")
            rows = np.arange(start, min(start + step, count))
            with np.errstate(all="ignore"):
                scored = self._scored(hats, rows, refitted[rows], monitor)
            yield scored

    def _hats(self, sweep: Sweep, refitted: Array, monitor: Monitor) -> Iterator[HatTerms]:
        """It also marks in `refitted` the rows whose H_ii comes too near to 1."""
        problem, positions = sweep.problem(self.x, self.job.data.y, monitor), np.array(sweep.positions)
        for path in sweep.ridge_paths:
            ridge = Ridge(problem, path)
            for size in np.unique(path.sizes).tolist():
                monitor.check()
                chosen, spectrum = path.sizes == size, ridge.spectrum(size)
                gains, squared_lengths = spectrum.gains(path.ratios[chosen])[0], spectrum.squared_lengths[0]
                directions, weights = spectrum.directions[0], gains * spectrum.projections[0]
                factor = problem.factor[..., [*range(size), -1]]
                # The four sums in this module's docstring. The last column multiplies t_i, or 1.
                ones, zeros = np.ones((len(gains), 1)), np.zeros((len(gains), 1))
                yield HatTerms(
                    positions=positions[path.members[chosen]],
                    errors=squared_errors(factor, (weights @ directions.T)[None])[0],
                    directions=directions,
                    residual=np.hstack([-weights, ones]),
                    divisor=np.hstack([-gains, ones]),
                    cross=np.hstack([2 * weights * (1 - gains * squared_lengths), zeros]),
                    square=np.hstack([gains**2 * squared_lengths, -ones]),
                )
            # No H_ii exceeds that of the largest model, the last above, under the weakest penalty.
            weakest = spectrum.gains(path.ratios.min(keepdims=True))[0, 0]
            for start in range(0, len(self.x), 2048):
                monitor.check()
                values = sweep.basis.design(self.x[start : start + 2048])[:, :size] @ directions
                refitted[start : start + 2048] |= 1 - values**2 @ weakest < LEAST_DIVISOR

    def _rows_that_move_the_basis(self) -> Array:
        """(rows,) bool: rows without which an input's range is smaller, where that matters."""
        x, moved = self.x, np.zeros(len(self.x), dtype=bool)
        # Each column's two lowest and two highest values. Without an extreme, the one beside it is the end.
        ends = np.partition(x, (0, 1, len(x) - 2, len(x) - 1), axis=0)[[0, 1, -2, -1]]
        rows = np.unique(np.append(x.argmin(axis=0), x.argmax(axis=0)))
        low, high = (
            np.where(x[rows] == ends[0], ends[1], ends[0]),
            np.where(x[rows] == ends[3], ends[2], ends[3]),
        )
        for sweep in self.sweeps:
            moved[rows] |= ~sweep.basis.serves(low, high)
            if sweep.smooths or (sweep.penalised and self.job.scale == "minmax"):
                moved[rows] |= ((low != ends[0]) | (high != ends[3])).any(axis=1)
        return moved

    def _scored(
        self, hats: list[list[HatTerms]], rows: Array, refitted: Array, monitor: Monitor
    ) -> SplitScores:
        job, failures = self.job, dict(self.failures)
        y, shape = job.data.y[rows], (len(job.grid), len(rows))
        # A mean of MSEs needs only sums over the splits, which spares several passes over large arrays.
        summed = job.score.name == "mse"
        validation, train = np.empty(shape), np.empty((len(job.grid), 1) if summed else shape)
        outputs = np.full(shape, np.nan) if job.keep_outputs else None
        validation[list(failures)] = train[list(failures)] = np.nan
        skipped = np.flatnonzero(refitted)
        for sweep, some in zip(self.sweeps, hats, strict=True):
            design = sweep.basis.design(self.x[rows]).T
            for hat in some:
                monitor.check()
                # `values` is [P t]ᵀ for these rows, and `squares` is [P² 1]ᵀ.
                values = np.empty((hat.directions.shape[1] + 1, len(rows)))
                np.matmul(hat.directions.T, design[: len(hat.directions)], out=values[:-1])
                values[-1] = y
                values[:, skipped] = 0
                squares = values**2
                squares[-1] = 1

                # The miss on a row that is left out: ẽ_i = e_i / (1 − H_ii).
                misses, divisor = hat.residual @ values, hat.divisor @ squares
                misses /= divisor
                validation[hat.positions] = squared = np.square(misses, out=divisor)

                # The other rows' squared error: Σe² + 2ẽ_i·(He)_i + ẽ_i²·((H²)_ii − 1).
                if summed:
                    change = np.vecdot(hat.cross, misses @ values.T) + np.vecdot(
                        hat.square, squared @ squares.T
                    )
                    train[hat.positions, 0] = hat.errors * (len(rows) - len(skipped)) + change
                else:
                    change = misses * (hat.cross @ values) + squared * (hat.square @ squares)
                    train[hat.positions] = hat.errors[:, None] + change
                if outputs is not None:
                    outputs[hat.positions] = y - misses
        train, centred = np.maximum(train, 0), y - job.centre
        if summed:
            train /= len(rows) * (len(self.x) - 1)
        else:
            left_out = np.column_stack([np.ones(len(y)), centred, centred**2])
            train = job.score.value(squared_statistics(train, _moments(job.data.y - job.centre) - left_out))

        # The rows that the formula does not serve are refitted.
        for at in skipped:
            plain = self.plain(rows[at : at + 1], monitor)
            assert plain.statistics is not None
            validation[:, at], failures = plain.statistics[:, 0], plain.failures | failures
            if summed:
                train += plain.train / len(rows)
            else:
                train[:, at] = plain.train[:, 0]
            if outputs is not None and plain.outputs is not None:
                outputs[:, at] = plain.outputs[:, 0]
        statistics = squared_statistics(validation.sum(axis=1), _moments(centred)) if job.pooled else None
        inexact = job.scale == "standard" and any(sweep.penalised for sweep in self.sweeps)
        return SplitScores(
            train, validation, statistics, outputs, failures, notes=(SCALED_ONCE,) if inexact else ()
        )


def _moments(targets: Array) -> Array:
    return np.array([len(targets), targets.sum(), targets @ targets])
