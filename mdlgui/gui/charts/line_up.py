"""Candidates standing in a row or a column, for charts with a bar or a point for each."""

from dataclasses import dataclass

import numpy as np

from mdlgui.engine.analysis.neighbourhood import slice_through
from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.parameters import value_text
from mdlgui.engine.run.candidates import settings_text
from mdlgui.engine.run.results import Results
from mdlgui.gui.plotting.chart import Axis, Boxes, Chart, Mark

FEWEST_PLACES = 4  # one or two bars keep the width that they have among more


@dataclass(frozen=True, eq=False)
class LineUp:
    """Candidate `indices[i]` stands at place i of the `axis`, which runs across or `downwards`.

    The place of the `selected` candidate is shaded.
    """

    results: Results
    indices: Array
    axis: Axis
    selected: Array  # (places,) bool
    downwards: bool = False

    @property
    def positions(self) -> Array:
        return np.arange(len(self.indices))

    def candidate_at(self, x: float, y: float) -> int:
        return int(self.indices[np.abs(self.positions - (y if self.downwards else x)).argmin()])

    def bars(self, start: Array, end: Array, colour: str, name: str = "") -> Boxes:
        """From (places,) values to others."""
        near, far = self.positions - 0.38, self.positions + 0.38
        sides = (start, near, end, far) if self.downwards else (near, start, far, end)
        return Boxes(*sides, colour=colour, name=name)

    def chart(self, title: str, values: Axis, marks: list[Mark]) -> Chart:
        def tip(x: float, y: float) -> str:
            return self.results.label(self.candidate_at(x, y))

        at, far = np.flatnonzero(self.selected), np.array([np.inf])
        sides = (-far, at - 0.5, far, at + 0.5) if self.downwards else (at - 0.5, -far, at + 0.5, far)
        marks = [Boxes(*sides, colour="tint", framed=False), *marks]
        if self.downwards:
            return Chart(title, values, self.axis, marks, tip, candidate_at=self.candidate_at)
        if len(self.results.sweeps) > 1:
            title += f": {self.results.family(int(self.indices[0])).title}"
        return Chart(title, self.axis, values, marks, tip, candidate_at=self.candidate_at)


def along_sweep(results: Results, index: int, losses: Array) -> LineUp:
    """The grid of the candidate `index`, along its first swept parameter.

    If that grid has none of the (candidates,) `losses`, the one with the lowest stands in for it.
    """
    members = list(results.study.members(results.candidates[index].entry))
    anchor = index if np.isfinite(losses[members]).any() else int(np.nanargmin(losses))
    indices, ticks, label = np.array([anchor]), [results.label(anchor)], ""
    if sweeps := results.sweeps[results.candidates[anchor].entry]:
        along, *held = sweeps
        indices = slice_through(results, anchor, along)
        ticks = [value_text(results.candidates[at].params[along.name]) for at in indices]
        label = along.label + (f" at {settings_text(results.candidates[anchor], held)}" if held else "")
    spare = max(FEWEST_PLACES - len(indices), 0) / 2
    axis = Axis(label, limits=(-0.6 - spare, len(indices) - 0.4 + spare), ticks=list(enumerate(ticks)))
    return LineUp(results, indices, axis, indices == index)


def each_at_its_best(results: Results, index: int, losses: Array) -> LineUp:
    """The lowest of the (candidates,) `losses` in each grid that has any, from the best down."""
    bests: dict[int, int] = {}
    for at in np.argsort(losses, kind="stable").tolist():
        if np.isfinite(losses[at]):
            bests.setdefault(results.candidates[at].entry, at)
    titles = [results.family(at).title for at in bests.values()]
    names = [
        title if titles.count(title) == 1 else results.label(at)
        for title, at in zip(titles, bests.values(), strict=True)
    ]
    limits = (-0.6, max(len(names), FEWEST_PLACES) - 0.4)
    axis = Axis(ticks=list(enumerate(names)), limits=limits, inverted=True, zooms=False)
    selected = np.array(list(bests)) == results.candidates[index].entry
    return LineUp(results, np.array(list(bests.values())), axis, selected, downwards=True)
