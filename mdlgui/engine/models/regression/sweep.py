"""Sorting a grid into sweeps, whose candidates share one design, and solving a sweep."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mdlgui.engine.arrays import Array
from mdlgui.engine.models.regression.basis import Basis
from mdlgui.engine.models.regression.penalty import Penalty
from mdlgui.engine.models.regression.problem import Problem
from mdlgui.engine.models.regression.ridge import Ray, Ridge, rays_of
from mdlgui.engine.monitor import Monitor

MAX_TERMS = 2000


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

    places: Sequence[int]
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
    def rays(self) -> list[Ray]:
        return rays_of({p: members for p, members in self.by_penalty.items() if p.quadratic}, self.sizes)

    def problem(self, factor: Array) -> Problem:
        """For the (any, size + 1) factor of the very rows that the basis was made for."""
        basis, conversion, roughness = self.basis, self.basis.conversion(), None
        if any(penalty.smoothness for penalty in self.by_penalty):
            roughness = basis.roughness(basis.low, basis.high, np.ones(len(basis.low)))[None]
        return Problem(
            factor[None], None if conversion is None else conversion[None], roughness, basis.bounded
        )

    def solve(self, problem: Problem, monitor: Monitor) -> Solution:
        shape = (len(problem.factor), len(self.places))
        found = Solution(np.zeros((*shape, self.basis.size)), np.zeros(shape), {}, {})
        for ray in self.rays:
            monitor.check()
            ridge = Ridge(problem, ray)
            found.weights[:, ray.members, : ridge.size], found.counts[:, ray.members] = ridge.solve(monitor)
        return found


def sweeps_of(
    bases: Sequence[Basis], penalties: Sequence[Penalty], rows: int
) -> tuple[list[Sweep], dict[int, str]]:
    """The sweeps of a grid for so many training rows, and why the other candidates cannot be fitted."""
    traits = {basis: (basis.size, basis.nest, basis.bounded) for basis in set(bases)}
    nests: dict[Hashable, list[int]] = {}
    failures = {}
    for place, (basis, penalty) in enumerate(zip(bases, penalties, strict=True)):
        size, nest, bounded = traits[basis]
        if size > MAX_TERMS and (bounded or penalty.smoothness or penalty.lp or rows > MAX_TERMS):
            failures[place] = (
                f"It has over {MAX_TERMS:,} weights, which is the limit. Use a smaller model or fewer inputs."
            )
        elif size > rows and penalty.absent:
            failures[place] = (
                f"It has more weights than the {rows:,} training rows, so countless curves fit them exactly. "
                "Use a smaller model, or add a penalty such as l2=0.001."
            )
        else:
            nests.setdefault(nest, []).append(place)
    sweeps = [Sweep(at, [bases[i] for i in at], [penalties[i] for i in at]) for at in nests.values()]
    return sweeps, failures
