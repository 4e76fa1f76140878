"""Bayesian comparison: how three models share out their evidence among all possible data sets."""

import numpy as np

from mdlgui.engine.base.monitor import Monitor
from mdlgui.engine.base.sheet import Cell, Sheet
from mdlgui.engine.demonstrations.evidence_spread import LETTERS, MOST_CHANGES, POINTS, EvidenceSpread, spread
from mdlgui.files.lessons.live_numbers import FactTable
from mdlgui.gui.charts.bars import histogram
from mdlgui.gui.lessons.figure import LessonFigure, LessonPage
from mdlgui.gui.plotting.chart import Axis, Boxes, Cells, Chart, Mark, Points, Rule
from mdlgui.gui.theme import Colour

COLOURS: tuple[Colour, ...] = (2, 3, "muted")  # after those of the two classes


def _word(labels: list[int]) -> str:
    return "".join(LETTERS[label] for label in labels)


def _evidence_chart(found: EvidenceSpread, position: int) -> Chart:
    count = len(found.labels)
    marks: list[Mark] = []
    for name, evidence, colour in zip(MOST_CHANGES, found.evidence, COLOURS, strict=True):
        marks += histogram(np.arange(count + 1) + 0.5, evidence, colour, name)
        marks.append(Points([position + 1], [evidence[position]], 10, colour=colour))
    marks.append(Rule(position + 1, movable=True, name="your data"))
    return Chart(
        f"The evidence for each of the {count} possible data sets",
        Axis("data set D, from tidy to jumbled", whole=True, limits=(-1, count + 2)),
        Axis("p(D | model)", limits=(0, 1.08 * found.evidence.max())),
        marks,
        lambda x, _: _word(found.labels[np.clip(round(x) - 1, 0, count - 1)].tolist()),
    )


def _rules_chart(found: EvidenceSpread, position: int) -> Chart:
    rows = found.labels[[position, *found.best[:, position]]]
    cells = Cells(rows, "classes", texts=[_word(row) for row in rows.tolist()], alpha=0.55)
    edges = np.arange(0.5, len(rows) - 1)
    gap = Boxes([-0.5], edges - 0.12, [POINTS - 0.5], edges + 0.12, colour="paper")
    return Chart(
        "Your data, and each model's best rule",
        Axis("point", ticks=[(at, str(at + 1)) for at in range(POINTS)], zooms=False),
        Axis(ticks=list(enumerate(("data", *MOST_CHANGES))), inverted=True, zooms=False),
        [cells, gap],
    )


def bayes_page(word: str, noise: float, show: str, _: Monitor) -> LessonPage:
    found = spread(noise)
    position = found.position_by(word)
    evidence, fit = found.evidence[:, position], found.fit[:, position]
    shares, names = evidence / evidence.sum(), list(MOST_CHANGES)
    numbers = np.column_stack([fit, evidence, shares, found.evidence.sum(axis=1)]).tolist()
    rows: list[list[Cell]] = [
        [name, most, int(found.rules[at]), *numbers[at]]
        for at, (name, most) in enumerate(MOST_CHANGES.items())
    ]
    header = [
        "model",
        "most changes",
        "rules",
        "best rule's fit",
        "evidence",
        "p(model | D)",
        "sum over all D",
    ]
    winner = int(evidence.argmax())
    sheet = Sheet("Evidence", header, rows, marked=frozenset({(winner, 0), (winner, 4)}))
    facts: FactTable = {"labels": _word(found.labels[position].tolist()), "winner": names[winner]}
    for name, at in (*zip(names, range(len(names)), strict=True), ("winner", winner)):
        facts[f"{name}.rules"], facts[f"{name}.fit"] = int(found.rules[at]), fit[at]
        facts[f"{name}.evidence"], facts[f"{name}.share"] = evidence[at], shares[at]
    if show == "rules":
        return LessonPage((_rules_chart(found, position),), facts=facts)
    return LessonPage((_evidence_chart(found, position), _rules_chart(found, position)), (sheet,), "", facts)


class Bayes(LessonFigure):
    page_of = bayes_page
    widths = (5, 3)

    def add_controls(self) -> None:
        self.add_entry("labels", "Your data", "AABBBAA", f"{POINTS} letters, each A or B.")
        self.add_number("noise", "Chance of a wrong label", 0.05, (0.01, 0.4), 0.01)
        self.add_choice("show", "Show", {"evidence": "the evidence", "rules": "the rules alone"})

    def clicked(self, chart: int, x: float, y: float) -> None:
        """On the evidence it chooses a data set, and on the rules it flips a letter."""
        if chart == 0 and self.values["show"] == "evidence":
            labels = spread(self.values["noise"]).labels
            self.set("labels", _word(labels[np.clip(round(x) - 1, 0, len(labels) - 1)].tolist()))
        elif self.facts:
            letters = enumerate(str(self.facts["labels"]))
            self.set("labels", _word([LETTERS.index(letter) ^ (at == round(x)) for at, letter in letters]))
