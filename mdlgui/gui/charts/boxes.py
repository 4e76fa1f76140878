"""Box plots of the splits' scores, and two models' differences split by split."""

import numpy as np

from mdlgui.engine.analysis.contenders import Contender
from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.formatting import significant
from mdlgui.gui.plotting.chart import (
    Axis,
    Boxes,
    Chart,
    Mark,
    Points,
    Rule,
    Segments,
    Texts,
    sample_note,
    thinned,
)
from mdlgui.gui.theme import Colour

MOST_DOTS = 300
LONGEST_NAME = 28  # characters
HALF = 0.28  # of a box's height


def five_numbers(scores: Array) -> tuple[float, float, float, float, float]:
    """The quartiles, between whiskers that end at the last scores within 1.5 boxes, as matplotlib's do."""
    first, median, third = np.percentile(scores, [25, 50, 75]).tolist()
    reach = 1.5 * (third - first)
    inside = scores[(scores >= first - reach) & (scores <= third + reach)]
    return float(inside.min(initial=first)), first, median, third, float(inside.max(initial=third))


def box_outline(scores: Array, y: float, colour: Colour) -> list[Mark]:
    low, first, median, third, high = five_numbers(scores)
    return [
        Segments([low, third], [y, y], [first, high], [y, y], colour=colour),
        Segments([low, high], [y - HALF / 2], [low, high], [y + HALF / 2], colour=colour),
        Boxes([first], [y - HALF], [third], [y + HALF], colour, colour=colour, alpha=0.18),
        Segments([median], [y - HALF], [median], [y + HALF], 2.5, colour=colour),
    ]


def box_marks(scores: Array, y: float, colour: Colour) -> list[Mark]:
    """With its dots, which are spread so that equal scores do not hide each other."""
    shown = scores[thinned(len(scores), MOST_DOTS)]
    heights, size = y + np.linspace(-0.7 * HALF, 0.7 * HALF, len(shown)), 5.5 if len(shown) <= 30 else 3.5
    return [*box_outline(scores, y, colour), Points(shown, heights, size, colour=colour, alpha=0.75)]


def short_name(one: Contender, field: list[Contender]) -> str:
    """Long settings would be cut short. They are left to the tooltip where the kind alone tells it apart."""
    if one.index is None or max(len(other.label) for other in field) <= LONGEST_NAME:
        return one.label
    kinds = [other.run.family(other.index) for other in field if other.index is not None]
    kind, one_run = one.run.family(one.index), all(other.run is one.run for other in field)
    return kind.title if one_run and kinds.count(kind) == 1 else one.label


def box_chart(field: list[Contender], a: Contender | None, b: Contender | None) -> Chart:
    """A row per contender, from the top. `a` and `b` are those under test."""
    score, positions = field[0].run.score, np.arange(len(field))
    known = [one.splits[np.isfinite(one.splits)] for one in field]
    stripes = positions[::2]
    marks: list[Mark] = [Boxes([-np.inf], stripes - 0.5, [np.inf], stripes + 0.5, colour="faint", alpha=0.2)]
    for y, (one, scores) in enumerate(zip(field, known, strict=True)):
        if len(scores) > 1:
            marks += box_marks(scores, y, 0 if one is a else 1 if one is b else "muted")
    if (most := max(map(len, known))) > 1:
        marks.append(Points([], [], 6, colour="muted", name="one split"))
        marks.append(Boxes([], [], [], [], "muted", colour="muted", alpha=0.18, name="quartiles and median"))
    names = [
        f"{'A: ' if one is a else ''}{'B: ' if one is b else ''}{short_name(one, field)}" for one in field
    ]
    means = [one.validation for one in field]
    marks.append(Points(means, positions, 10, "d", name="mean"))
    spans = [np.append(scores, mean) for scores, mean in zip(known, means, strict=True)]
    values, limits = np.concatenate(spans), None
    if field[-1].index is None and field[-1] not in (a, b):
        models = np.concatenate(spans[:-1])
        low, high = float(models.min()), float(models.max())
        if 0 < 1.5 * (high - low) < max(means[-1] - high, low - means[-1]):  # it would squeeze the others
            limits = low - 0.05 * (high - low), high + 0.05 * (high - low)
            beyond = f"mean {significant(means[-1])}, off the scale"
            side = int(means[-1] > high)
            marks.append(
                Texts([np.inf if side else -np.inf], positions[-1:], [beyond], (side, 0.5), card="muted")
            )

    def tip(x: float, y: float) -> str:
        at = int(np.clip(round(y), 0, len(field) - 1))
        lines = [field[at].label, f"mean {significant(field[at].validation)}"]
        if len(known[at]) > 1:
            lines.append("quartiles " + ", ".join(map(significant, five_numbers(known[at])[1:4])))
        return "\n".join(lines)

    log = not limits and score.name in ("mse", "log-loss") and bool(0 < 100 * values.min() < values.max())
    across = Axis(f"validation {score.title}" + (" (log scale)" if log else ""), log, limits)
    down = Axis(ticks=list(enumerate(names)), limits=(-0.5, len(field) - 0.5), inverted=True, zooms=False)
    drawn = sample_note(most, MOST_DOTS).replace("rows", "splits")
    return Chart(
        f"{score.title[0].upper()}{score.title[1:]} on each split, best score first{drawn}",
        across,
        down,
        marks,
        tip,
    )


def differences_chart(a: Contender, b: Contender) -> Chart:
    """Of two that were scored on the same splits."""
    score, shown = a.run.score, thinned(len(a.splits), MOST_DOTS)
    differences = a.splits - b.splits
    losses = score.sign * differences
    marks: list[Mark] = [Rule(0, vertical=False, style="solid", colour="faint")]
    for name, colour, symbol, wins in (
        ("A wins", 0, "o", losses < 0),
        ("B wins", 1, "t1", losses > 0),
        ("tied", "muted", "s", losses == 0),
    ):
        at = shown[wins[shown]]
        marks.append(Segments(at + 1, [0], at + 1, differences[at], colour=colour))
        marks.append(
            Points(
                at + 1,
                differences[at],
                symbol=symbol,
                colour=colour,
                name=f"{name} {wins.sum():,}" if wins.any() else "",
            )
        )
    marks.append(Rule(float(differences.mean()), vertical=False, name="mean"))
    drawn = sample_note(len(differences), MOST_DOTS).replace("rows", "splits")

    def tip(x: float, y: float) -> str:
        at = int(np.clip(round(x) - 1, 0, len(differences) - 1))
        return f"split {at + 1}\nA {significant(a.splits[at])}\nB {significant(b.splits[at])}"

    axes = Axis("split", whole=True), Axis(f"difference in {score.title}")
    return Chart(f"A minus B{drawn}", *axes, marks, tip)
