"""Ridge fits that differ only in degree or λ can share one factorisation of the rows.

A sweep is such a group of candidates. This module sorts a grid into sweeps, and solves each: quadratic
penalties in closed form (`ridge.py`), the others along a path (`power_penalty.py`).
"""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.monitor import Monitor
from mdlgui.engine.base.stoppable import stoppable
from mdlgui.engine.models.regression.bases.basis import Basis
from mdlgui.engine.models.regression.bases.powers import LinearBasis
from mdlgui.engine.models.regression.model import BasisModel
from mdlgui.engine.models.regression.solvers.penalty import Penalty
from mdlgui.engine.models.regression.solvers.power_penalty import PowerPath
from mdlgui.engine.models.regression.solvers.problem import Problem, reduce_rows, squared_errors
from mdlgui.engine.models.regression.solvers.ridge import PenaltyPath, Ridge, penalty_paths

MAX_TERMS = 2000
REFINED_WORK = 100_000  # rows × weights, since extended precision is slow
EXACT_ROWS = 2000  # up to here, leave-one-out standardises anew for every row left out
MAX_DECADES = 120  # so that squares, times any λ, stay below the largest float


@dataclass(frozen=True, eq=False)
class Solution:
    """`weights` is (splits, members, size), for the design; `counts` is (splits, members).

    `exact` holds, by member, the first split's weights of the functions where their zeros matter.
    """

    weights: Array
    counts: Array
    exact: dict[int, Array]
    cautions: dict[int, str]


@dataclass(frozen=True, eq=False)
class Sweep:
    """Per member: its place in the grid, its basis and its penalty."""

    positions: Sequence[int]
    bases: Sequence[Basis]
    penalties: Sequence[Penalty]

    @cached_property
    def sizes(self) -> Array:
        size = {basis: basis.size for basis in set(self.bases)}
        return np.array([size[basis] for basis in self.bases])

    @cached_property
    def basis(self) -> Basis:
        """The largest, whose design holds those of the others."""
        return self.bases[int(self.sizes.argmax())]

    @cached_property
    def by_penalty(self) -> dict[Penalty, list[int]]:
        members: dict[Penalty, list[int]] = {}
        for member, penalty in enumerate(self.penalties):
            members.setdefault(penalty, []).append(member)
        return members

    @cached_property
    def ridge_paths(self) -> list[PenaltyPath]:
        return penalty_paths(
            {p: members for p, members in self.by_penalty.items() if p.quadratic}, self.sizes
        )

    @cached_property
    def paths(self) -> dict[tuple[int, Penalty], list[int]]:
        """The members with no closed form, by their size and quadratic part, the strongest l1 first."""
        paths: dict[tuple[int, Penalty], list[int]] = {}
        for penalty in sorted((p for p in self.by_penalty if not p.quadratic), key=lambda p: -p.l1 - p.lp):
            quadratic = Penalty(penalty.l2, penalty.smoothness, first=penalty.first)
            for member in self.by_penalty[penalty]:
                paths.setdefault((int(self.sizes[member]), quadratic), []).append(member)
        return paths

    @property
    def smooths(self) -> bool:
        return any(penalty.smoothness for penalty in self.by_penalty)

    @property
    def penalised(self) -> bool:
        return not all(penalty.absent for penalty in self.by_penalty)

    def problem(self, x: Array, y: Array, monitor: Monitor) -> Problem:
        """For the very rows that the basis was made for."""
        basis, conversion, roughness = self.basis, self.basis.conversion(), None
        if self.smooths:
            roughness = basis.roughness(basis.low, basis.high, np.ones(len(basis.low)))[None]
        return Problem(
            reduce_rows(basis.design, x, y, basis.size, monitor)[None],
            None if conversion is None else conversion[None],
            roughness,
            basis.bounded,
            (basis.design(x), y) if len(y) * self.sizes.sum() <= REFINED_WORK else None,
            basis.magnifies_rounding,
        )

    def models(self, x: Array, y: Array, monitor: Monitor, replayed: bool = False) -> list[BasisModel]:
        """Every member, fitted to the very rows that the basis was made for."""
        return stoppable(partial(self._models, x, y, monitor, replayed), self.basis.size, monitor)

    @np.errstate(all="ignore")
    def _models(self, x: Array, y: Array, monitor: Monitor, replayed: bool) -> list[BasisModel]:
        problem = self.problem(x, y, monitor)
        if replayed:
            problem = replace(problem, noisy=False)
        solution = self.solve(problem, monitor)
        weights, counts = solution.weights[0], solution.counts[0].tolist()
        errors = squared_errors(problem.factor, solution.weights)[0].tolist()
        converted = weights if problem.conversion is None else weights @ problem.conversion[0].T
        return [
            BasisModel(
                self.bases[member],
                weights[member, :size],
                solution.exact.get(member, converted[member, :size]),
                counts[member],
                errors[member],
                not self.penalties[member].first,
                solution.cautions.get(member, ""),
            )
            for member, size in enumerate(self.sizes.tolist())
        ]

    def solve(self, problem: Problem, monitor: Monitor) -> Solution:
        shape = (len(problem.factor), len(self.positions))
        found = Solution(np.zeros((*shape, self.basis.size)), np.zeros(shape), {}, {})
        for path in self.ridge_paths:
            monitor.check()
            ridge = Ridge(problem, path)
            weights, found.counts[:, path.members] = ridge.solve(monitor)
            if path.strongest.absent and problem.rows is not None:
                ridge.refine(weights[0], *problem.rows)
            found.weights[:, path.members, : ridge.size] = weights
        if self.paths:
            self._solve_paths(problem, found, monitor)
        return found

    def _solve_paths(self, problem: Problem, found: Solution, monitor: Monitor) -> None:
        # These penalties are not quadratic, so they must be solved in the weights that they apply to.
        inverse = None if problem.conversion is None else np.linalg.inv(problem.conversion)
        for (size, quadratic), members in self.paths.items():
            targets = problem.factor[:, :size, -1]
            for split, stack in enumerate(problem.stacked(size, quadratic)):
                back = None if inverse is None else inverse[split, :size, :size]
                target = np.append(targets[split], np.zeros(len(stack) - targets.shape[1]))
                path = PowerPath(stack if back is None else stack @ back, target, targets.shape[1], monitor)
                for member in members:
                    weights, found.counts[split, member], caution = path.fit(self.penalties[member])
                    found.weights[split, member, :size] = weights if back is None else back @ weights
                    found.exact.setdefault(member, weights)
                    if caution:
                        found.cautions[member] = caution


def _solved_through_rows(basis: Basis, penalty: Penalty, rows: int) -> bool:
    """Ridge and lasso on few rows never need a matrix of inputs by inputs, so they may be wider."""
    square = penalty.smoothness or penalty.lp or (penalty.l1 and penalty.l2)
    return isinstance(basis, LinearBasis) and rows <= MAX_TERMS and not square


def sweeps_of(
    bases: Sequence[Basis], penalties: Sequence[Penalty], rows: int
) -> tuple[list[Sweep], dict[int, str]]:
    """The sweeps of a grid for so many training rows, and why the other candidates cannot be fitted."""
    traits = {basis: (basis.size, basis.series, basis.decades) for basis in set(bases)}
    by_series: dict[Hashable, list[int]] = {}
    failures = {}
    for position, (basis, penalty) in enumerate(zip(bases, penalties, strict=True)):
        size, series, decades = traits[basis]
        if size > MAX_TERMS and not _solved_through_rows(basis, penalty, rows):
            failures[position] = (
                f"It has over {MAX_TERMS:,} weights, which is the limit. Use a smaller model or fewer inputs."
            )
        elif decades > MAX_DECADES:
            failures[position] = (
                "Its terms are too large to compute with. Use standard scaling or a smaller model."
            )
        elif size > rows and penalty.absent:
            failures[position] = (
                f"It has more weights than the {rows:,} training rows, so countless curves fit them exactly. "
                "Use a smaller model, or add a penalty such as l2=0.001."
            )
        else:
            by_series.setdefault(series, []).append(position)
    sweeps = [Sweep(at, [bases[i] for i in at], [penalties[i] for i in at]) for at in by_series.values()]
    return sweeps, failures
