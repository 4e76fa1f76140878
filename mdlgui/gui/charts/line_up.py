"""Candidates standing in a row, for charts with a bar or a point for each."""

from dataclasses import dataclass, replace

import numpy as np

from mdlgui.engine.analysis.neighbourhood import slice_through
from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.parameters import value_text
from mdlgui.engine.run.candidates import settings_text
from mdlgui.engine.run.results import Results
from mdlgui.gui.plotting.axes import framing
from mdlgui.gui.plotting.chart import Axis, Boxes, Chart, Mark, Rule, Texts

MOST_SIDE_BY_SIDE = 60


@dataclass(frozen=True, eq=False)
class LineUp:
    """Candidate `indices[i]` stands at x = i. `backdrop` shades the selected one and parts the models."""

    results: Results
    indices: Array
    axis: Axis
    backdrop: list[Mark]

    @property
    def x(self) -> Array:
        return np.arange(len(self.indices))

    def candidate_at(self, x: float) -> int:
        return int(self.indices[np.abs(self.x - x).argmin()])

    def chart(self, title: str, up: str, marks: list[Mark]) -> Chart:
        def tip(x: float, _: float) -> str:
            return self.results.label(self.candidate_at(x))

        chart = Chart(title, self.axis, Axis(up), [*self.backdrop, *marks], tip)
        if any(isinstance(mark, Texts) for mark in self.backdrop):  # the models' names need room on top
            low, high = framing(chart, 1)
            return replace(chart, y=Axis(up, limits=(low, high + (high - low) / 10)))
        return chart

    def joined(self, values: Array) -> tuple[Array, Array]:
        """The x and y of a line through (candidates,) values that breaks between models."""
        breaks = 1 + np.flatnonzero(np.diff([self.results.candidates[at].entry for at in self.indices]))
        return np.insert(self.x.astype(float), breaks, np.nan), np.insert(
            values[self.indices], breaks, np.nan
        )


def line_up(results: Results, index: int, losses: Array) -> LineUp:
    """Each grid that has any of the (candidates,) `losses` stands along its first swept parameter.

    Its other parameters are those of its lowest loss, or in the grid of `index` those of that candidate.
    When there are too many, the other grids stand by their lowest alone.
    """
    entries = np.array([candidate.entry for candidate in results.candidates])
    anchors = {
        entry: index
        if entry == entries[index]
        else int(np.nanargmin(np.where(entries == entry, losses, np.nan)))
        for entry in np.unique(entries[np.isfinite(losses)]).tolist()
    }
    crowded = sum(len(next(iter(results.sweeps[e].values()), [0])) for e in anchors) > MOST_SIDE_BY_SIDE
    indices, ticks, labels, backdrop = list[int](), list[str](), list[str](), list[Mark]()
    for entry, anchor in anchors.items():
        if indices:
            backdrop += [Rule(len(indices) - 0.5, style="solid", colour="faint")]
        if not results.sweeps[entry] or (crowded and anchor != index):
            indices.append(anchor)
            ticks.append(results.label(anchor))
            continue
        along, *held = results.sweeps[entry]
        members = slice_through(results, anchor, along).tolist()
        labels.append(
            along.label + (f" at {settings_text(results.candidates[anchor], held)}" if held else "")
        )
        if len(results.sweeps) > 1:
            middle, room = len(indices) + (len(members) - 1) / 2, (len(members), np.inf)
            backdrop.append(
                Texts([middle], [np.inf], [results.family(anchor).title], (0.5, 0), room, colour="muted")
            )
        indices += members
        ticks += [value_text(results.candidates[at].params[along.name]) for at in members]
    place = np.flatnonzero(np.array(indices) == index)
    shade = Boxes(place - 0.5, [-np.inf], place + 0.5, [np.inf], colour="muted", alpha=0.14, framed=False)
    spare = max(3 - len(indices), 0) / 2
    axis = Axis(
        "  |  ".join(labels), limits=(-0.6 - spare, len(indices) - 0.4 + spare), ticks=list(enumerate(ticks))
    )
    return LineUp(results, np.array(indices), axis, [shade, *backdrop])
