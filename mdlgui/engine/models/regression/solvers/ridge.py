"""Least squares with no penalty or a quadratic one, for every size and strength at once.

Stack the data's factor R on the penalty's rows and factor again: [R; P] = [Q₁; Q₂]·T. In the
coordinates v = T·w the penalised error is ‖r − Q₁v‖² + ‖Q₂v‖², which is least at v = Q₁ᵀr. T is
triangular, so a smaller model is a leading block of all this. With the penalty scaled by ρ, and
Q₁ = U·diag(c)·Vᵀ, the minimum is at Vᵀv = c·Uᵀr / (c² + ρ(1 − c²)): one SVD serves every strength.
This is the generalised SVD (Golub and Van Loan, Matrix Computations, 6.1). It never forms ΦᵀΦ, and
never leaves the well-conditioned design.
"""

from dataclasses import dataclass, replace

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.monitor import Monitor
from mdlgui.engine.models.regression.solvers.penalty import Penalty
from mdlgui.engine.models.regression.solvers.problem import Problem

COLLINEAR = 1e-12  # a combination of columns this much shorter than they are is rounding
# A file holds about seven digits. Where columns determine each other to that many, a curve can fit their
# rounding, with huge weights that explode on the next row. scikit-learn's LinearRegression cuts here too.
NEARLY_COLLINEAR = 1e-6
REFINABLE = 1e6  # past this condition number, refinement adds more rounding than it removes
LEAST_RATIO = 1e-12  # rounding in c grows by 1/√ρ, so weaker penalties get a factorisation of their own


@dataclass(frozen=True, eq=False)
class PenaltyPath:
    """Candidates whose penalties are multiples of `strongest`. The arrays are (members,)."""

    strongest: Penalty
    members: Array
    sizes: Array
    ratios: Array


def penalty_paths(penalties: dict[Penalty, list[int]], sizes: Array) -> list[PenaltyPath]:
    """`penalties` lists the candidates under each quadratic penalty; `sizes` is (candidates,)."""
    groups: dict[tuple[float, int] | None, list[list[tuple[float, Penalty]]]] = {}
    for strength, penalty in sorted(((p.l2 + p.smoothness, p) for p in penalties), reverse=True):
        runs = groups.setdefault((penalty.l2 / strength, penalty.first) if strength else None, [])
        if not runs or strength < LEAST_RATIO * runs[-1][0][0]:
            runs.append([])
        runs[-1].append((strength or 1.0, penalty))
    ridge_paths = []
    for run in (run for runs in groups.values() for run in runs):
        members = np.array([member for _, penalty in run for member in penalties[penalty]])
        ratios = np.repeat([s / run[0][0] for s, _ in run], [len(penalties[p]) for _, p in run])
        ridge_paths.append(PenaltyPath(run[0][1], members, sizes[members], ratios))
    return ridge_paths


@dataclass(frozen=True, eq=False)
class Spectrum:
    """One size of model, in directions that the data and the penalty both treat apart.

    `directions` is (splits, size, k). Over the training rows the functions Φ·directions are orthogonal,
    with (splits, k) `squared_lengths` (c²) and `projections` (c·Uᵀr), their products with the targets.
    """

    directions: Array
    squared_lengths: Array
    projections: Array

    def gains(self, ratios: Array) -> Array:
        """(splits, ratios, k): a direction's weight is its gain times its projection."""
        squared_lengths = self.squared_lengths[:, None]
        return np.asarray(1 / (squared_lengths + ratios[:, None] * (1 - squared_lengths)))


class Ridge:
    """The factorisation for one PenaltyPath. The first `sound` columns are independent in every split."""

    def __init__(self, problem: Problem, path: PenaltyPath) -> None:
        self.path, self.size = path, int(path.sizes.max())
        self.span: Array | None = None
        self.least = NEARLY_COLLINEAR if problem.noisy and path.strongest.absent else COLLINEAR
        rows = problem.factor.shape[1]
        wide = path.sizes.min() == self.size > rows + 1
        if wide and problem.conversion is None and not path.strongest.smoothness:
            problem = self._narrowed(problem)
        self.problem = problem
        size = self.size if self.span is None else rows + 1
        self.target = problem.factor[:, :size, -1]
        stack = problem.stacked(size, path.strongest)
        if path.strongest.absent:
            self.q, self.triangle = np.eye(size)[None], stack
        else:
            q, self.triangle = np.linalg.qr(stack)
            self.q = q[:, : self.target.shape[1]]
        lengths = np.sqrt(np.einsum("smk,smk->sk", self.triangle, self.triangle))
        self.scale = np.maximum(lengths, np.abs(problem.factor[:, :1, 0]) if problem.bounded else 0)
        self.scale[self.scale == 0] = 1
        self.triangle /= self.scale[:, None]
        guarded, diagonal = self.triangle.copy(), np.arange(size)
        pivots = guarded[:, diagonal, diagonal]
        guarded[:, diagonal, diagonal] = np.where(np.abs(pivots) > COLLINEAR / 2, pivots, COLLINEAR / 2)
        inverse = np.linalg.inv(guarded)
        growth = np.einsum("smk,smk->sk", inverse, inverse).cumsum(axis=1)
        self.sound = int((growth < self.least**-2).all(axis=0).sum())
        self.refinable = int((growth < REFINABLE**2).all(axis=0).sum())
        self.back = inverse / self.scale[..., None]

    def _narrowed(self, problem: Problem) -> Problem:
        """With more inputs than rows, ridge weights are a combination of the rows: solve for that."""
        factor = problem.factor
        self.span, inside = np.linalg.qr(factor[..., 1 : self.size].mT)
        return replace(problem, factor=np.concatenate([factor[..., :1], inside.mT, factor[..., -1:]], axis=2))

    def solve(self, monitor: Monitor) -> tuple[Array, Array]:
        """(splits, members, size) weights and (splits, members) effective numbers of parameters."""
        path, splits = self.path, len(self.target)
        weights, counts = np.zeros((splits, len(path.sizes), self.size)), np.zeros((splits, len(path.sizes)))
        left = np.ones(len(path.sizes), dtype=bool)
        if self.span is None and path.ratios.min() == 1:
            # One strength needs no SVD: each further column adds one term to w = T⁻¹Q₁ᵀr.
            left = path.sizes > self.sound
            last, q = path.sizes[~left] - 1, self.q[..., : self.sound]
            terms = self.back[..., : self.sound] * (self.target[:, None] @ q)
            weights[:, ~left] = terms.cumsum(axis=2).mT[:, last]
            counts[:, ~left] = np.einsum("smk,smk->sk", q, q).cumsum(axis=1)[:, last]
        for size in sorted(set(path.sizes[left].tolist())):
            monitor.check()
            chosen, spectrum = np.flatnonzero(path.sizes == size), self.spectrum(size)
            gains = spectrum.gains(path.ratios[chosen])
            weights[:, chosen, :size] = (gains * spectrum.projections[:, None]) @ spectrum.directions.mT
            counts[:, chosen] = (gains @ spectrum.squared_lengths[..., None])[..., 0]
        return weights, counts.round() if path.strongest.absent else counts

    def refine(self, weights: Array, design: Array, y: Array) -> None:
        """Improve, in place, the (members, size) weights of one split's unpenalised fits to these rows.

        With large residuals QR's rounding costs about a digit. Φᵀ(t − Φw) is 0 at the minimum, so worked
        out in extended precision it shows what is left.
        """
        size, back = self.refinable, self.back[0, : self.refinable, : self.refinable]
        chosen, precise = self.path.sizes <= size, design[:, :size].astype(np.longdouble)
        slopes = ((y - weights[chosen, :size] @ precise.T) @ precise).astype(float)
        weights[chosen, :size] += (slopes @ back * (np.arange(size) < self.path.sizes[chosen, None])) @ back.T

    def spectrum(self, size: int) -> Spectrum:
        size = min(size, self.triangle.shape[2])
        q, back = self.q[:, :size, :size], self.back[:, :size, :size]
        if size > self.sound:
            q, back = self._without_collinear(q, size)
        if self.path.strongest.absent:
            squared_lengths = np.broadcast_to(np.einsum("smk,smk->sk", q, q), (len(back), size))
            return Spectrum(back, squared_lengths, (self.target[:, None, :size] @ q)[:, 0])
        u, c, vt = np.linalg.svd(q, full_matrices=False)
        back = back @ vt.mT
        if self.span is not None:
            back = np.concatenate([back[:, :1], self.span @ back[:, 1:]], axis=1)
        return Spectrum(back, c**2, c * (self.target[:, None, :size] @ u)[:, 0])

    def _without_collinear(self, q: Array, size: int) -> tuple[Array, Array]:
        """Q₁ and T⁻¹ for the directions that rows can tell apart; the rest keep the weights smallest."""
        u, lengths, vt = np.linalg.svd(self.triangle[:, :size, :size])
        kept, directions = (lengths > self.least)[:, None], vt.mT / self.scale[:, :size, None]
        back = directions * (kept / np.maximum(lengths, COLLINEAR)[:, None])
        if (fewest := int(kept.sum(axis=2).min())) < size:
            free, penalised = (directions * ~kept)[..., fewest:], self.problem.penalised(size, 1)
            back -= free @ (np.linalg.pinv(penalised @ free) @ (penalised @ back))
        return q @ u * kept, back
